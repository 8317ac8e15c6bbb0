//! Takes any bytes through all that the libraries can do with them.
//!
//! An error from a library is a fine outcome. A panic is a finding, and so a broken round trip panics too.

#![forbid(unsafe_code)]

mod exercise;
mod mutate;
mod seeds;

use std::fmt;

pub use mutate::mutate;
use vsir::{Target, Translation};

/// A family of inputs. Each has one fuzz target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// Containers with all their parts, archives to scan, and root signatures as data.
    Container,
    /// Root signatures as text, through the preprocessor.
    Rootsig,
    /// Shader model 4 and 5 code in a container, and its assembly text.
    Sm4,
    /// DXIL in a container or bare, and its text.
    Dxil,
    /// Shaders of models 1 to 3, and their assembly text.
    D3d9,
    /// Direct3D 9 effects, with their preshaders.
    Effect,
    /// Modules, their assembly text, and mangled names.
    Spirv,
    /// Text and tokens of both eras.
    Tgsi,
    /// The text of the structured form.
    Vsir,
    /// Shaders of any format, to WGSL and to HLSL.
    Source,
    /// Shader packs.
    Pack,
    /// The three kinds of dump, and the options of a translation.
    Json,
    /// Shaders of any format to run and step, and jobs.
    Run,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// A translation that succeeded, for the caller to validate.
pub enum Translated {
    /// A module for this target.
    Spirv(Target, Box<Translation>),
    /// Source text.
    Wgsl(String),
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 13] = [
        Self::Container,
        Self::Rootsig,
        Self::Sm4,
        Self::Dxil,
        Self::D3d9,
        Self::Effect,
        Self::Spirv,
        Self::Tgsi,
        Self::Vsir,
        Self::Source,
        Self::Pack,
        Self::Json,
        Self::Run,
    ];

    /// Runs everything that takes this format. What happens depends on the bytes alone.
    pub fn exercise(self, bytes: &[u8]) -> Vec<Translated> {
        if self != Self::Source {
            exercise::verbs::run(bytes);
        }

        let mut translated = Vec::new();
        match self {
            Self::Container => exercise::container::run(bytes),
            Self::Rootsig => exercise::rootsig::run(bytes),
            Self::Sm4 => exercise::sm4::run(bytes, &mut translated),
            Self::Dxil => exercise::dxil::run(bytes, &mut translated),
            Self::D3d9 | Self::Effect => exercise::d3d9::run(bytes, &mut translated),
            Self::Spirv => exercise::spirv::run(bytes),
            Self::Tgsi => exercise::tgsi::run(bytes, &mut translated),
            Self::Vsir => exercise::translation::vsir_text(bytes, &mut translated),
            Self::Source => exercise::translation::languages(bytes, &mut translated),
            Self::Pack => exercise::pack::run(bytes),
            Self::Json => exercise::json::run(bytes, &mut translated),
            Self::Run => exercise::running::run(bytes),
        }
        translated
    }
}
