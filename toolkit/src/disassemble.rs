//! A file as text: its format's own, or a step of its translation.

use dxcontainer::{Container, rootsig, sm4};
use shader_common::text::Printable;
use tgsi::FloatStyle;
use vsir::{
    ir::Dot,
    pass::{flatten, flatten::Names},
};

use crate::{Error, Kind, Member, Result, Source, Warned, direct3d9, members, translate};

/// Which text to print.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum View {
    /// The format's own text.
    #[default]
    Source,
    /// Structured VSIR.
    Vsir,
    /// VSIR in block form.
    Blocks,
    /// The graph of the blocks, for Graphviz.
    Dot,
}

impl View {
    /// Every view.
    pub const ALL: &[Self] = &[Self::Source, Self::Vsir, Self::Blocks, Self::Dot];

    /// Its spelling in JSON and on the command line.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Source => "source",
            Self::Vsir => "vsir",
            Self::Blocks => "blocks",
            Self::Dot => "dot",
        }
    }
}

/// What [`disassemble`] takes beside the file. In JSON, keys that are left out take their defaults.
#[derive(Clone, Debug, Default, serde::Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DisassembleOptions {
    /// Which text to print.
    #[serde(rename = "as")]
    pub view: View,
    /// Print every float as its bits. Otherwise only those are that decimals would change.
    pub hex_floats: bool,
    /// In Direct3D assembly, end each line with the names of its constants, resources and semantics.
    pub names: bool,
    /// For the views other than the source. A wrong checksum is always accepted.
    pub translation: vsir::Options,
}

/// The text of a file. The warnings tell of what the file has and the text cannot say.
pub fn disassemble(bytes: &[u8], options: &DisassembleOptions) -> Result<Warned<String>> {
    let source = Source::new(bytes)?;
    // An effect has a listing of its own, but only its shaders are translated.
    if (source.kind() == Kind::CHeader || options.view != View::Source)
        && let Some(shaders) = members(bytes)?
    {
        return each_member(shaders, options);
    }

    let structured = || {
        let lenient = vsir::Options {
            ignore_checksum: true,
            ..options.translation.clone()
        };
        vsir::lift(source.bytes(), &lenient).map_err(|error| translate::refusal(error, source.bytes()))
    };
    let blocks = || Ok::<_, Error>(flatten(structured()?, Names::Given, &options.translation.limits)?);
    Ok(match options.view {
        View::Source => own_text(&source, options)?,
        View::Vsir => structured()?.to_string().into(),
        View::Blocks => blocks()?.to_string().into(),
        View::Dot => Dot(&blocks()?).to_string().into(),
    })
}

fn own_text(source: &Source<'_>, options: &DisassembleOptions) -> Result<Warned<String>> {
    Ok(match source.kind() {
        Kind::Container | Kind::Listing | Kind::DxilListing | Kind::RootSignature(_) => {
            container(&Container::parse(&source.to_container()?)?, options)?.into()
        }
        Kind::Spirv | Kind::SpirvText => source.module()?.disassemble()?.into(),
        Kind::Direct3d9(form) => {
            let floats = if options.hex_floats {
                d3d9::FloatStyle::Hex
            } else {
                d3d9::FloatStyle::Exact
            };
            direct3d9::disassemble(
                source.bytes(),
                form,
                d3d9::ListingOptions {
                    floats,
                    names: options.names,
                },
            )?
            .into()
        }
        Kind::Tgsi(_) => {
            let shader = source.tgsi()?;
            let floats = if options.hex_floats {
                FloatStyle::Hex
            } else {
                FloatStyle::Exact
            };
            Warned {
                value: shader.to_text(floats),
                warnings: shader.unlisted(),
            }
        }
        other => return Err(other.is_not("one shader that has a listing")),
    })
}

fn container(container: &Container<'_>, options: &DisassembleOptions) -> Result<String> {
    match container.format() {
        dxcontainer::Format::Dxil => crate::bitcode::disassemble(container),
        dxcontainer::Format::RootSignature => {
            let loaded = rootsig::load(container.as_bytes(), &rootsig::Options::default())?;
            Ok(loaded.signature.to_hlsl("RS"))
        }
        _ => {
            let options = sm4::PrintOptions {
                names: options.names,
                hex_floats: options.hex_floats,
                ..Default::default()
            };
            Ok(sm4::disassemble(container, &options)?)
        }
    }
}

/// Each shader's text, under its name or its number.
fn each_member(shaders: Vec<Member<'_>>, options: &DisassembleOptions) -> Result<Warned<String>> {
    let mut all = Warned::from(String::new());
    for (number, member) in shaders.into_iter().enumerate() {
        let listing = disassemble(&member.bytes, options)?;
        let name = member.name.unwrap_or_else(|| format!("shader {number}"));
        all.value += &format!("// {}\n{}\n", Printable(&name), listing.value);
        all.warnings.extend(listing.warnings);
    }
    Ok(all)
}
