//! Tells from the bytes which crate a file belongs to. The crates know their own marks; this is the order of asking.

use std::fmt;

use dxcontainer::{Container, rootsig, sm4};
use serde::Serialize;
use spirv_types::Module;

use crate::{Error, ErrorKind, Result, c_array};

/// How a file is saved, which decides the reader for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// DXBC, DXIL, or a root signature in a container.
    Container,
    /// Shader model 4 or 5 assembly text.
    Listing,
    /// Shader model 6 code as LLVM text.
    DxilListing,
    /// TGSI of either era, as text or as tokens.
    Tgsi(tgsi::Form),
    /// A SPIR-V module.
    Spirv,
    /// SPIR-V assembly.
    SpirvText,
    /// A root signature outside a container.
    RootSignature(rootsig::Form),
    /// A shader pack.
    #[cfg(feature = "bincode")]
    Pack,
    /// A shader of model 1 to 3, its assembly, or an effect that holds such shaders.
    Direct3d9(d3d9::Form),
    /// C source with shaders in arrays. A [`Source`](crate::Source) has this kind only if there are several.
    CHeader,
}

impl Kind {
    /// The kind of a file that shows it beyond doubt, as one that is met in a folder must.
    pub fn evident(bytes: &[u8]) -> Option<Self> {
        // A header comes before the texts, since fxc writes the listing above the array.
        Self::of_binary(bytes)
            .or_else(|| c_array::shaders(bytes).next().map(|_| Self::CHeader))
            .or_else(|| Self::of_text(bytes))
    }

    /// The kind of a file that is said to be a shader, or an error that says what it is instead.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        if let Some(kind) = Self::evident(bytes).or_else(|| Self::likely(bytes)) {
            return Ok(kind);
        }

        // The translator tells an empty file and HLSL from the rest.
        Err(match vsir::Format::of(bytes).map_err(Error::from) {
            Err(error) if error.kind() != ErrorKind::Unrecognised => error,
            _ => Error::new(
                ErrorKind::Unrecognised,
                "this is not Direct3D bytecode, a root signature, SPIR-V or TGSI",
            ),
        })
    }

    /// The kinds that the first words tell.
    pub(crate) fn of_binary(bytes: &[u8]) -> Option<Self> {
        if bytes.starts_with(&Container::MAGIC) {
            return Some(Self::Container);
        }
        if Module::has_magic(bytes) {
            return Some(Self::Spirv);
        }
        #[cfg(feature = "bincode")]
        if bytes.starts_with(&vsir::pack::MAGIC) {
            return Some(Self::Pack);
        }
        if rootsig::starts_as_data(bytes) {
            return rootsig::recognize(bytes).map(Self::RootSignature);
        }
        d3d9::Form::of_binary(bytes).map(Self::Direct3d9)
    }

    /// The kinds that take some reading. TGSI's tokens are among them, since they have no magic number.
    fn of_text(bytes: &[u8]) -> Option<Self> {
        if let Some(form) = tgsi::recognize(bytes) {
            return Some(Self::Tgsi(form));
        }
        if !c_array::starts_as_text(bytes) {
            return None;
        }
        if let Some(form) = d3d9::recognize(bytes) {
            return Some(Self::Direct3d9(form));
        }
        if sm4::is_listing(bytes) {
            return Some(Self::Listing);
        }
        if dxil::is_listing(bytes) {
            return Some(Self::DxilListing);
        }
        if Module::is_assembly(bytes) {
            return Some(Self::SpirvText);
        }
        rootsig::recognize(bytes).map(Self::RootSignature)
    }

    /// The reader that can best tell what is wrong with a file, or can find a root signature in its HLSL.
    fn likely(bytes: &[u8]) -> Option<Self> {
        if Module::may_be_assembly(bytes) {
            return Some(Self::SpirvText);
        }
        rootsig::suspect(bytes).map(Self::RootSignature)
    }

    /// Whether it is a format's own text, which [`assemble`](crate::assemble()) or a compiler makes binary.
    pub fn is_text(self) -> bool {
        matches!(
            self,
            Self::Listing
                | Self::DxilListing
                | Self::Direct3d9(d3d9::Form::Text)
                | Self::SpirvText
                | Self::Tgsi(tgsi::Form::Text | tgsi::Form::LegacyText)
                | Self::RootSignature(rootsig::Form::Text)
        )
    }

    /// The error of having this where `wanted` is needed.
    pub fn is_not(self, wanted: &str) -> Error {
        Error::new(
            ErrorKind::WrongFormat,
            format_args!("this is {self}, not {wanted}"),
        )
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Container => "a Direct3D container",
            Self::Listing => "shader model 4 or 5 assembly",
            Self::DxilListing => "DXIL as text",
            Self::Tgsi(_) => "TGSI",
            Self::Spirv => "a SPIR-V module",
            Self::SpirvText => "SPIR-V assembly",
            Self::RootSignature(_) => "a root signature",
            #[cfg(feature = "bincode")]
            Self::Pack => "a shader pack",
            Self::Direct3d9(d3d9::Form::Shader) => "a Direct3D 9 shader",
            Self::Direct3d9(d3d9::Form::Text) => "Direct3D 9 assembly",
            Self::Direct3d9(d3d9::Form::Effect) => "a Direct3D 9 effect",
            Self::CHeader => "a C header with several shaders",
        })
    }
}

/// What a file holds, however it is saved: the key `format` in JSON.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Shader model 4 or 5 code, or a container of no other kind.
    Dxbc,
    /// Shader model 6 code.
    Dxil,
    /// Shader model 1 to 3 code.
    D3d9,
    /// A compiled effect that holds such code.
    D3d9Effect,
    /// A root signature and no code.
    RootSignature,
    /// A SPIR-V module.
    Spirv,
    /// TGSI.
    Tgsi,
    /// A shader pack.
    Pack,
    /// Several shaders in C arrays.
    CHeader,
}

impl Format {
    /// Its spelling in JSON.
    pub const fn name(self) -> &'static str {
        self.spellings().0
    }

    /// What a file of this format is usually called.
    pub const fn extension(self) -> &'static str {
        self.spellings().1
    }

    const fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Dxbc => ("dxbc", "dxbc"),
            Self::Dxil => ("dxil", "dxil"),
            Self::D3d9 => ("d3d9", "d3dbc"),
            Self::D3d9Effect => ("d3d9_effect", "fxb"),
            Self::RootSignature => ("root_signature", "rootsig"),
            Self::Spirv => ("spirv", "spv"),
            Self::Tgsi => ("tgsi", "tgsi"),
            Self::Pack => ("pack", "pack"),
            Self::CHeader => ("c_header", "h"),
        }
    }
}

impl From<dxcontainer::Format> for Format {
    fn from(format: dxcontainer::Format) -> Self {
        use dxcontainer::Format as Found;

        match format {
            Found::Dxil => Self::Dxil,
            Found::RootSignature => Self::RootSignature,
            Found::Spirv => Self::Spirv,
            _ => Self::Dxbc,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Format {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}
