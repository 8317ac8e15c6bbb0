//! An input as the model that a verb needs, whether it was saved as text or as binary.

use std::borrow::Cow;

use dxcontainer::{
    Container, ContainerBuf,
    rootsig::{self, Loaded, RootSignature},
    sm4::Assembly,
};
use shader_common::{Diagnostic, Limits, text};
use spirv_types::Module;

use crate::{
    input::Input,
    kind::Kind,
    output,
    problem::Problem,
    stop::{About, Result, Stop},
};

impl Input {
    pub fn kind(&self) -> Result<Kind> {
        Kind::of(&self.bytes)
    }

    /// The bytes of a container. Assembly text and a root signature are put into one.
    pub fn container(&self) -> Result<Cow<'_, [u8]>> {
        Ok(match self.kind()? {
            Kind::Container => Cow::Borrowed(&self.bytes[..]),
            Kind::Listing => self.assembly()?.to_container()?.to_bytes()?.into(),
            Kind::RootSignature => self
                .root_signature(&Default::default())?
                .signature
                .to_container()?
                .into(),
            other => return Err(other.is_not("a Direct3D container").into()),
        })
    }

    /// A container as it was saved, for verbs that keep its bytes.
    pub fn saved_container(&self) -> Result<Container<'_>> {
        match self.kind()? {
            Kind::Container => Ok(Container::parse(&self.bytes)?),
            other => Err(other.is_not("a Direct3D container").into()),
        }
    }

    pub fn editable_container(&self) -> Result<ContainerBuf> {
        self.saved_container()?;
        Ok(ContainerBuf::parse(&self.bytes)?)
    }

    /// The root signature in text, in a container or in bare data, and every rule that it breaks.
    pub fn root_signature(&self, options: &rootsig::Options) -> Result<Loaded> {
        match Kind::evident(&self.bytes) {
            None | Some(Kind::Container | Kind::RootSignature) => Ok(rootsig::load(&self.bytes, options)?),
            Some(other) => Err(other.is_not("a root signature").into()),
        }
    }

    pub fn assembly(&self) -> Result<Assembly> {
        Ok(Assembly::parse(&self.bytes, &Limits::DEFAULT)?)
    }

    pub fn module(&self) -> Result<Module<'static>> {
        Ok(match self.kind()? {
            Kind::Spirv => Module::parse(&self.bytes)?,
            Kind::SpirvText => Module::assemble(&text::decode(&self.bytes))?,
            other => return Err(other.is_not("SPIR-V").into()),
        })
    }

    pub fn tgsi(&self) -> Result<tgsi::Shader> {
        Ok(tgsi::Shader::read(&self.bytes, &Limits::DEFAULT)?)
    }

    /// The root signature, once every rule that it breaks is reported.
    pub fn valid_root_signature(&self, options: &rootsig::Options) -> Result<RootSignature> {
        let loaded = self.root_signature(options).about(self)?;
        self.report(&loaded.diagnostics)?;
        Ok(loaded.signature)
    }

    /// Shows findings about this input, and fails if any is an error.
    pub fn report(&self, diagnostics: &[Diagnostic]) -> Result {
        output::tell(&Problem::render_all(diagnostics, self));
        if diagnostics.iter().any(Diagnostic::is_error) {
            Err(Stop::Reported)
        } else {
            Ok(())
        }
    }
}
