//! What each target lets the back end use.

use spirv_types::builder::Version;

shader_common::named_enum! {
    /// What will consume the SPIR-V.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Target {
        /// SPIR-V 1.3, with extensions only where the shader needs them.
        #[default]
        Vulkan11 = "vulkan1.1",
        /// SPIR-V 1.6, with no extension that became core.
        Vulkan13 = "vulkan1.3",
        /// The part of SPIR-V 1.3 that naga takes, and does not change the meaning of.
        Wgpu = "wgpu",
    }
}

/// What the back end may use. Where a field is false, it goes another way or refuses by name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Profile {
    pub version: Version,
    /// The header's generator word. Its low half, a tool's own to use, tells a module for wgpu from others.
    pub generator: u32,
    /// The device gives 0 outside buffers and images. wgpu clamps the address instead.
    pub robust_access: bool,
    /// `NMin`, `NMax`, `NClamp`, `OpIsNan` and `OpFUnordNotEqual` keep their meaning for NaN.
    pub nan_operations: bool,
    /// A float constant may be infinite or NaN, and so may arithmetic on constants.
    pub any_constants: bool,
    /// `OpUMulExtended` and `OpSMulExtended`.
    pub extended_multiply: bool,
    /// `OpLogicalAnd` and `OpLogicalOr` on vectors.
    pub vector_logic: bool,
    /// `OpDemoteToHelperInvocation`.
    pub demote: bool,
    /// The opcode alone gives an atomic minimum or maximum its sign.
    pub untyped_atomics: bool,
    /// The `BaseVertex` and `BaseInstance` built-ins.
    pub draw_parameters: bool,
    /// Variables may share a Location, and differ between stages in all but their type.
    pub components: bool,
    /// Texel buffers, 1D images, storage images of no stated format, layer counts and rounded layers.
    pub all_images: bool,
    /// A constant buffer may be declared larger than the buffer that is bound.
    pub oversized_blocks: bool,
    /// Push constants may hold arrays, and need no feature.
    #[cfg_attr(
        not(feature = "sm4"),
        expect(dead_code, reason = "only a root signature pushes constants")
    )]
    pub push_constants: bool,
    /// A case may fall through into the next.
    pub fall_through: bool,
    /// `OpUnreachable` ends a case. naga takes such a case to fall through.
    pub unreachable: bool,
    /// The Locations between stages are below this.
    pub locations: u32,
    /// Every capability of Vulkan, and not only those that naga lists.
    pub all_capabilities: bool,
}

const VULKAN: Profile = Profile {
    version: Version::new(1, 3),
    generator: 0,
    robust_access: true,
    nan_operations: true,
    any_constants: true,
    extended_multiply: true,
    vector_logic: true,
    demote: true,
    untyped_atomics: true,
    draw_parameters: true,
    components: true,
    all_images: true,
    oversized_blocks: true,
    push_constants: true,
    fall_through: true,
    unreachable: true,
    locations: 32,
    all_capabilities: true,
};

const WGPU: Profile = Profile {
    version: Version::new(1, 3),
    generator: 1,
    robust_access: false,
    nan_operations: false,
    any_constants: false,
    extended_multiply: false,
    vector_logic: false,
    demote: false,
    untyped_atomics: false,
    draw_parameters: false,
    components: false,
    all_images: false,
    oversized_blocks: false,
    push_constants: false,
    fall_through: false,
    unreachable: false,
    locations: 16,
    all_capabilities: false,
};

impl Target {
    pub(crate) const fn profile(self) -> Profile {
        match self {
            Self::Vulkan11 => VULKAN,
            Self::Vulkan13 => Profile {
                version: Version::new(1, 6),
                ..VULKAN
            },
            Self::Wgpu => WGPU,
        }
    }

    /// The error for what only other targets can do.
    #[cold]
    pub(crate) fn lacks(self, what: impl Into<std::borrow::Cow<'static, str>>) -> crate::Error {
        crate::ErrorKind::NotOnTarget {
            target: self,
            what: what.into(),
        }
        .into()
    }
}
