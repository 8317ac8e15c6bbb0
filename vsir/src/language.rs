//! What a shader is translated to.

use crate::Target;

shader_common::named_enum! {
    /// The language of a translation's code.
    #[derive(Default)]

    #[non_exhaustive]
    pub enum Language {
        /// A module for the options' target.
        #[default]
        Spirv = "spirv",
        /// Text for WebGPU.
        Wgsl = "wgsl",
        /// Text for a Direct3D compiler, from a Direct3D shader.
        Hlsl = "hlsl",
    }
}

impl Language {
    /// What its files are called.
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Spirv => "spv",
            Self::Wgsl | Self::Hlsl => self.name(),
        }
    }

    /// The target that it implies.
    pub const fn target(self) -> Option<Target> {
        match self {
            Self::Spirv | Self::Hlsl => None,
            Self::Wgsl => Some(Target::Wgpu),
        }
    }
}
