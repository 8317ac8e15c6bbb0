//! A recognised file, as the model that a verb needs, whether it was saved as text or as binary.

use std::borrow::Cow;

use dxcontainer::{ChecksumState, Container, rootsig, sm4::Assembly};
use shader_common::{Code, Diagnostic, Limit, Limits, Location, text};
use spirv_types::Module;

use crate::{Kind, Result, c_array};

/// A file whose kind is known. A C header with one shader has become that shader.
#[derive(Clone, Debug)]
pub struct Source<'a> {
    kind: Kind,
    bytes: Cow<'a, [u8]>,
}

impl<'a> Source<'a> {
    /// Recognises a file, as [`Kind::of`] does.
    pub fn new(bytes: &'a [u8]) -> Result<Self> {
        match Self::evident(bytes) {
            Some(source) => Ok(source),
            None => {
                Limits::DEFAULT.check(Limit::InputBytes, bytes.len())?;
                Ok(Self {
                    kind: Kind::of(bytes)?,
                    bytes: bytes.into(),
                })
            }
        }
    }

    /// Recognises a file, as [`Kind::evident`] does.
    pub fn evident(bytes: &'a [u8]) -> Option<Self> {
        let kind = Kind::evident(bytes)?;
        let unwrapped = (kind == Kind::CHeader).then(|| Self::only_array(bytes)).flatten();
        Some(unwrapped.unwrap_or(Self {
            kind,
            bytes: bytes.into(),
        }))
    }

    fn only_array(header: &[u8]) -> Option<Self> {
        let mut arrays = c_array::shaders(header);
        let only = arrays.next().filter(|_| arrays.next().is_none())?;
        Some(Self {
            kind: Kind::of_binary(&only.bytes)?,
            bytes: only.bytes.into(),
        })
    }

    /// How it is saved.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The file, or the contents of its C array.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The bytes of a container. Assembly text and a root signature are put into one.
    pub fn to_container(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self.kind {
            Kind::Container => self.bytes().into(),
            Kind::Listing => self.assembly()?.to_container()?.to_bytes()?.into(),
            Kind::DxilListing => crate::bitcode::assemble(&self.bytes, None)?.value.into(),
            Kind::RootSignature(_) => self.root_signature()?.signature.to_container()?.into(),
            other => return Err(other.is_not("a Direct3D container")),
        })
    }

    /// The container as it was saved, for verbs that keep its bytes.
    pub fn container(&self) -> Result<Container<'_>> {
        match self.kind {
            Kind::Container => Ok(Container::parse(&self.bytes)?),
            other => Err(other.is_not("a Direct3D container")),
        }
    }

    /// The SPIR-V module, from words or from assembly.
    pub fn module(&self) -> Result<Module<'static>> {
        Ok(match self.kind {
            Kind::Spirv => Module::parse(&self.bytes)?,
            Kind::SpirvText => Module::assemble(&text::decode(&self.bytes))?,
            other => return Err(other.is_not("SPIR-V")),
        })
    }

    pub(crate) fn assembly(&self) -> Result<Assembly> {
        Ok(Assembly::parse(&self.bytes, &Limits::DEFAULT)?)
    }

    pub(crate) fn tgsi(&self) -> Result<tgsi::Shader> {
        Ok(tgsi::Shader::read(&self.bytes, &Limits::DEFAULT)?)
    }

    /// Without the files that a text includes, it could be another root signature than a compiler sees.
    pub(crate) fn root_signature(&self) -> Result<rootsig::Loaded> {
        let loaded = rootsig::load(&self.bytes, &rootsig::Options::default())?;
        match loaded
            .diagnostics
            .iter()
            .find(|it| it.code.as_str() == "include-not-found")
        {
            Some(include) => Err(crate::Error::unreadable(
                "this root signature includes other files; compile it first",
            )
            .at(include.location)),
            None => Ok(loaded),
        }
    }

    /// What is built from a container gets a fresh checksum. If the old one is wrong, that would hide damage.
    pub(crate) fn checksum_warning(&self) -> Option<Diagnostic> {
        let is_wrong = self.container().ok()?.checksum_state() == ChecksumState::Wrong;
        is_wrong.then(|| {
            Diagnostic::warning(
                Code::new("checksum-wrong"),
                Location::byte(Container::MAGIC.len()),
                "the checksum is wrong, so the container may be damaged; what is built from it will not show that",
            )
        })
    }
}
