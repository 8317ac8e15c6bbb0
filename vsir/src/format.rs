//! Tells from the bytes what an input is.

use shader_common::text;

use crate::{ErrorKind, Result};

/// A format that can be translated, if the crate's feature for it is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A container of DXBC or DXIL.
    Container,
    /// Shader model 4 or 5 assembly text.
    Assembly,
    /// Shader model 6 code as LLVM text.
    DxilAssembly,
    /// A shader of model 1 to 3, as tokens or as assembly text.
    Direct3d9,
    /// TGSI, as text or as tokens, of today or of 2009.
    Tgsi,
}

/// An input that is recognised, and that is not translated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Foreign {
    /// Shader model 6 code, where the crate's feature `dxil` is off.
    #[error("this is DXIL (shader model 6), which needs the feature `dxil`")]
    Dxil,
    /// A compiled Direct3D 9 effect.
    #[error("this is a Direct3D 9 effect, whose shaders are translated one at a time")]
    Effect,
    /// HLSL.
    #[error("this looks like HLSL source, which must be compiled first, with fxc or vkd3d-compiler")]
    Hlsl,
    /// What a translation gives.
    #[error("this is SPIR-V already")]
    Spirv,
    /// A container with no shader of its own.
    #[error("the container holds no shader, but a root signature, an effect, a library or the like")]
    NoCode,
}

impl Format {
    /// The format of an input, or an error that says what else it is.
    ///
    /// Each format's crate knows its own marks. Binary ones are asked first, since they look at a word or two.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        #[cfg(feature = "sm4")]
        if bytes.starts_with(&dxcontainer::Container::MAGIC) {
            return Ok(Self::Container);
        }
        if spirv_types::Module::has_magic(bytes) {
            return Err(Foreign::Spirv.into());
        }
        #[cfg(feature = "d3d9")]
        match d3d9::Form::of_binary(bytes) {
            Some(d3d9::Form::Effect) => return Err(Foreign::Effect.into()),
            Some(_) => return Ok(Self::Direct3d9),
            None => {}
        }

        #[cfg(feature = "tgsi")]
        if tgsi::recognize(bytes).is_some() {
            return Ok(Self::Tgsi);
        }
        #[cfg(feature = "d3d9")]
        if d3d9::recognize(bytes).is_some() {
            return Ok(Self::Direct3d9);
        }
        #[cfg(feature = "sm4")]
        if dxcontainer::sm4::is_listing(bytes) {
            return Ok(Self::Assembly);
        }

        #[cfg(feature = "dxil")]
        if dxil::is_listing(bytes) {
            return Ok(Self::DxilAssembly);
        }
        Err(match text::decode(bytes).trim() {
            "" => ErrorKind::Empty.into(),
            text if looks_like_hlsl(text) => Foreign::Hlsl.into(),
            _ => ErrorKind::Unrecognised.into(),
        })
    }
}

fn looks_like_hlsl(text: &str) -> bool {
    const WORDS: [&str; 6] = ["SV_", "cbuffer", "[numthreads", "float4", "float3", ": register("];
    !text.contains('\0') && text.contains('{') && WORDS.iter().any(|word| text.contains(word))
}
