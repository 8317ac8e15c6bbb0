//! What a file is. Serialised, an [`Inspection`] is a line of `shaderlith inspect --json`.

use dxcontainer::{Container, Summary, rootsig::RootSignature};
use serde::Serialize;
use shader_common::{Interface, Limits};
use spirv_types::{
    ByteOrder, Module,
    layout::{BlockReport, Report},
};

pub use crate::direct3d9::{D3d9Facts, EffectFacts, EffectShader};
use crate::{Format, Kind, Result, Source, direct3d9, members};

/// All that can be said of a file. Each variant has the keys `format` and `interfaces`.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Inspection {
    /// DXBC or DXIL, or a root signature in a container.
    Container(Box<Summary>),
    /// Assembly text. The parts and the checksum are those that assembling it gives.
    Listing(Box<Summary>),
    /// A Direct3D 9 shader or its assembly.
    D3d9(Box<D3d9Facts>),
    /// A Direct3D 9 effect.
    Effect(Box<EffectFacts>),
    /// A root signature outside a container.
    RootSignature(RootSignatureFacts),
    /// A module or its assembly.
    Spirv(SpirvFacts),
    /// TGSI.
    Tgsi(TgsiFacts),
    /// A shader pack, or a C header with several shaders.
    Collection(CollectionFacts),
}

/// A root signature outside a container.
#[derive(Clone, Debug, Serialize)]
pub struct RootSignatureFacts {
    /// [`Format::RootSignature`].
    pub format: Format,
    interfaces: [Interface; 0],
    /// Valid or not.
    pub root_signature: RootSignature,
}

/// A SPIR-V module.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct SpirvFacts {
    /// [`Format::Spirv`].
    pub format: Format,
    /// Such as `1.3`.
    pub spirv_version: String,
    /// The order in which it was saved.
    pub byte_order: ByteOrder,
    /// The header's word for the tool that made it.
    pub generator: u32,
    /// The capabilities that it declares.
    pub capabilities: Vec<String>,
    /// The extensions that it declares.
    pub extensions: Vec<String>,
    /// One for each entry point.
    pub interfaces: Vec<Interface>,
    /// The layouts of its buffers.
    pub blocks: Vec<BlockReport>,
}

/// A TGSI program.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TgsiFacts {
    /// [`Format::Tgsi`].
    pub format: Format,
    /// Text or tokens, and of which era.
    pub form: tgsi::Form,
    /// Its entry point.
    pub interfaces: [Interface; 1],
}

/// A file of named shaders.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct CollectionFacts {
    /// [`Format::Pack`] or [`Format::CHeader`].
    pub format: Format,
    /// One for each of the `interfaces`.
    pub entries: Vec<Entry>,
    /// The entry points, in the file's order.
    pub interfaces: Vec<Interface>,
}

/// A shader in a file of several.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Entry {
    /// What the file calls it.
    pub name: String,
    /// In a pack, the key of its source and options.
    pub key: Option<String>,
    /// The bytes of its code.
    pub size: usize,
}

impl Inspection {
    /// One for each entry point, in the file's order.
    pub fn interfaces(&self) -> &[Interface] {
        match self {
            Self::Container(summary) | Self::Listing(summary) => &summary.interfaces,
            Self::D3d9(facts) => &facts.interfaces,
            Self::Effect(facts) => &facts.interfaces,
            Self::RootSignature(facts) => &facts.interfaces,
            Self::Spirv(facts) => &facts.interfaces,
            Self::Tgsi(facts) => &facts.interfaces,
            Self::Collection(facts) => &facts.interfaces,
        }
    }
}

/// Reads all that a file says of itself. A wrong checksum is reported, and is no error.
pub fn inspect(bytes: &[u8]) -> Result<Inspection> {
    let source = Source::new(bytes)?;
    Ok(match source.kind() {
        Kind::Container => Inspection::Container(summary(&source)?),
        Kind::Listing | Kind::DxilListing => Inspection::Listing(summary(&source)?),
        Kind::Spirv | Kind::SpirvText => Inspection::Spirv(spirv(&source.module()?)?),
        Kind::Tgsi(form) => Inspection::Tgsi(TgsiFacts {
            format: Format::Tgsi,
            form,
            interfaces: [source.tgsi()?.interface()?],
        }),
        Kind::RootSignature(_) => Inspection::RootSignature(RootSignatureFacts {
            format: Format::RootSignature,
            interfaces: [],
            root_signature: source.root_signature()?.signature,
        }),
        #[cfg(feature = "bincode")]
        Kind::Pack => Inspection::Collection(pack(source.bytes())?),
        Kind::CHeader => Inspection::Collection(header(source.bytes())?),
        Kind::Direct3d9(form) => direct3d9::inspect(source.bytes(), form)?,
    })
}

/// As [`Inspection::interfaces`], without the work for the rest.
pub(crate) fn interfaces(bytes: &[u8]) -> Result<Vec<Interface>> {
    match Container::parse(bytes) {
        Ok(container) if container.format() == dxcontainer::Format::Dxil => {
            crate::bitcode::interfaces(&container)
        }
        Ok(container) => Ok(container.interfaces(&Limits::DEFAULT)?),
        Err(_) => Ok(inspect(bytes)?.interfaces().to_vec()),
    }
}

fn summary(source: &Source<'_>) -> Result<Box<Summary>> {
    let bytes = source.to_container()?;
    let container = Container::parse(&bytes)?;
    Ok(Box::new(match container.format() {
        dxcontainer::Format::Dxil => crate::bitcode::summary(&container)?,
        _ => container.summary(&Limits::DEFAULT)?,
    }))
}

fn spirv(module: &Module<'_>) -> Result<SpirvFacts> {
    let reflection = module.reflect()?;
    Ok(SpirvFacts {
        format: Format::Spirv,
        spirv_version: module.version().to_string(),
        byte_order: module.byte_order(),
        generator: module.generator(),
        capabilities: reflection
            .capabilities()
            .iter()
            .map(ToString::to_string)
            .collect(),
        extensions: reflection.extensions().to_vec(),
        interfaces: reflection.interfaces()?,
        blocks: Report::new(&reflection.blocks(), None)?.blocks,
    })
}

impl CollectionFacts {
    fn new(format: Format) -> Self {
        Self {
            format,
            entries: Vec::new(),
            interfaces: Vec::new(),
        }
    }
}

#[cfg(feature = "bincode")]
fn pack(bytes: &[u8]) -> Result<CollectionFacts> {
    let mut facts = CollectionFacts::new(Format::Pack);
    for entry in vsir::pack::Pack::open(bytes)?.entries() {
        let contents = entry.contents()?;
        facts.entries.push(Entry {
            name: entry.name().to_owned(),
            key: entry.key().map(|key| key.to_string()),
            size: contents.code.len(),
        });
        facts.interfaces.push(contents.interface);
    }
    Ok(facts)
}

fn header(bytes: &[u8]) -> Result<CollectionFacts> {
    let mut facts = CollectionFacts::new(Format::CHeader);
    for member in members::arrays(bytes) {
        for interface in inspect(&member.bytes)?.interfaces() {
            facts.entries.push(Entry {
                name: member.name.clone().unwrap_or_default(),
                key: None,
                size: member.bytes.len(),
            });
            facts.interfaces.push(interface.clone());
        }
    }
    Ok(facts)
}
