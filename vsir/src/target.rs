//! What each target lets the back end use.

use shader_common::{BuiltIn, Stage};
use spirv_types::{builder::Version, spirv::Capability};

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

/// Makes [`Profile`] out of rows that are `fact: type = on Vulkan, on wgpu;`.
macro_rules! profiles {
    ($($(#[$meta:meta])* $fact:ident: $type:ty = $vulkan:expr, $wgpu:expr;)*) => {
        /// What the back end may use. Each field is one fact. Where a fact is false, the back end goes
        /// another way, or refuses the shader by name.
        #[derive(Clone, Copy, Debug)]
        pub(crate) struct Profile { $($(#[$meta])* pub $fact: $type,)* }

        const VULKAN_1_1: Profile = Profile { $($fact: $vulkan,)* };
        const WGPU: Profile = Profile { $($fact: $wgpu,)* };
    };
}

profiles! {
    /// The version of SPIR-V.
    version: Version = Version::new(1, 3), Version::new(1, 3);
    /// The header's generator word. Its low half, a tool's own to use, tells a module for wgpu from others.
    generator: u32 = 0, 1;
    /// The only capabilities that a module may declare; `None` for all of Vulkan's.
    capabilities: Option<&'static [Capability]> = None, Some(NAGA_CAPABILITIES);

    // Stages.
    /// There are more stages than vertex, pixel and compute.
    optional_stages: bool = true, false;
    /// The most invocations along one side of a workgroup.
    workgroup_side: u32 = u32::MAX, 16_384;
    /// A lane's index is a built-in in a workgroup of several rows too.
    lanes_among_rows: bool = true, false;
    /// A stage with a workgroup can take derivatives, with quads of either shape.
    workgroup_derivatives: bool = true, false;
    /// Every stage has subgroups, with all of SPIR-V's operations on them, and a size that can be required.
    /// Otherwise only compute shaders have, and quads and elections are made of shuffles and sums.
    whole_subgroups: bool = true, false;
    /// A pixel shader can promise which way it moves the depth. wgpu wants a feature for that.
    depth_bounds: bool = true, false;
    /// The depth that a shader writes is always clamped to the viewport's range.
    clamps_depth: bool = false, true;
    /// Shared memory starts as zero.
    zeroes_shared_memory: bool = false, true;

    // Inputs and outputs.
    /// The only built-ins that a module may name; `None` for all of Vulkan's.
    builtins: Option<&'static [BuiltIn]> = None, Some(NAGA_BUILTINS);
    /// `BaseVertex` and `BaseInstance` are variables, and not driver values.
    draw_parameters: bool = true, false;
    /// A pixel shader can read the clip distances.
    distance_inputs: bool = true, false;
    /// `FragCoord` can be the position of the sample.
    sample_positions: bool = true, false;
    /// An input with perspective can be taken at the centroid or at each sample. naga forgets where.
    perspective_sampling: bool = true, false;
    /// Several variables may share a Location.
    components: bool = true, false;
    /// A colour output may have fewer lanes than its target has channels.
    narrow_targets: bool = true, true;
    /// An output need not say how the next stage interpolates it.
    free_interpolation: bool = true, false;
    /// The Locations between stages are below this.
    locations: u32 = 32, 16;

    // Arithmetic.
    /// The instructions that single out NaN, such as `NMin` and `OpIsNan`, keep their meaning.
    nan_operations: bool = true, false;
    /// A constant expression may overflow, or be infinite or NaN.
    any_constants: bool = true, false;
    /// `OpUMulExtended` and `OpSMulExtended` exist.
    extended_multiply: bool = true, false;
    /// `OpLogicalAnd` and `OpLogicalOr` take vectors.
    vector_logic: bool = true, false;
    /// `NoContraction` keeps arithmetic from being fused or reordered.
    precise: bool = true, false;
    /// Execution modes say what becomes of denormals, NaN, infinities and the sign of zero.
    float_controls: bool = true, false;
    /// `FrexpStruct` exists.
    frexp: bool = true, false;

    // Control flow.
    /// `OpDemoteToHelperInvocation` exists.
    demote: bool = true, false;
    /// A case may fall through into the next.
    fall_through: bool = true, false;
    /// `OpUnreachable` ends a case. naga takes such a case to fall through.
    unreachable: bool = true, false;
    /// A barrier can order memory without waiting for the workgroup.
    memory_barriers: bool = true, false;

    // Buffers.
    /// The device gives 0 outside buffers and images. wgpu clamps the address instead.
    robust_access: bool = true, false;
    /// A binding can be an array of resources.
    resource_arrays: bool = true, false;
    /// Several variables can see one binding as different types.
    shared_bindings: bool = true, false;
    /// 16-bit integers are sure to exist wherever halves do.
    short_words: bool = true, false;
    /// A constant buffer may be declared larger than the buffer that is bound.
    oversized_blocks: bool = true, false;
    /// Root constants can be push constants.
    #[cfg_attr(not(feature = "sm4"), allow(dead_code, reason = "only a root signature pushes constants"))]
    push_constants: bool = true, false;
    /// The most bytes of a structure or of shared memory. naga panics near the size of an address space.
    type_bytes: u32 = u32::MAX, 1 << 24;
    /// The opcode alone gives an atomic minimum or maximum its sign.
    untyped_atomics: bool = true, false;
    /// A barrier shows the workgroup only the writes to `Coherent` resources.
    barriers_need_coherent: bool = true, false;
    /// Two writable resources can be bound to the same memory.
    aliasing: bool = true, false;

    // Images.
    /// Texel buffers exist.
    texel_buffers: bool = true, false;
    /// The code can find a buffer's texels by driver values: its format, or the size of the texture that it stands for.
    runtime_formats: bool = false, false;
    /// 1D images have levels and layers, as 2D images do.
    full_1d_images: bool = true, false;
    /// A storage image need not state its format.
    formatless_images: bool = true, false;
    /// A multisampled image can have layers.
    multisampled_arrays: bool = true, false;
    /// A cube can be a storage image.
    storage_cubes: bool = true, false;
    /// A storage image can be `Coherent`.
    coherent_images: bool = true, false;
    /// A barrier may order images in a module that has no storage image.
    idle_image_barriers: bool = true, false;
    /// A texel's coordinates, level and sample may be unsigned. naga's `Restrict` policy clamps them
    /// with signed constants, and so writes an invalid module.
    unsigned_coordinates: bool = true, false;
    /// Atomics work on images.
    image_atomics: bool = true, false;
    /// An image of integers can be sampled.
    integer_sampling: bool = true, false;
    /// A depth comparison can choose its level.
    comparison_levels: bool = true, false;
    /// `OpImageQueryLod` exists.
    level_query: bool = true, false;
    /// An image's size includes its layers.
    layer_query: bool = true, false;
    /// Sampling rounds the layer to the nearest. naga truncates it.
    rounded_layers: bool = true, false;
    /// An arrayed image needs no type for its coordinates without the layer. naga panics if it finds none.
    layerless_types_optional: bool = true, false;
}

const NAGA_CAPABILITIES: &[Capability] = &[
    Capability::Shader,
    Capability::Geometry,
    Capability::ClipDistance,
    Capability::SampleRateShading,
    Capability::DerivativeControl,
    Capability::ImageQuery,
    Capability::SampledCubeArray,
    Capability::ImageCubeArray,
    Capability::StorageImageExtendedFormats,
    Capability::Float16,
    Capability::Int16,
    Capability::StorageBuffer16BitAccess,
    Capability::GroupNonUniform,
    Capability::GroupNonUniformVote,
    Capability::GroupNonUniformBallot,
    Capability::GroupNonUniformShuffle,
    Capability::GroupNonUniformArithmetic,
];

/// WGSL's built-ins. naga reads all but the first from SPIR-V too.
const WGSL_BUILTINS: &[BuiltIn] = &[
    BuiltIn::SAMPLE_MASK,
    BuiltIn::SUBGROUP_SIZE,
    BuiltIn::SUBGROUP_LOCAL_INVOCATION_ID,
    BuiltIn::POSITION,
    BuiltIn::CLIP_DISTANCE,
    BuiltIn::VERTEX_INDEX,
    BuiltIn::INSTANCE_INDEX,
    BuiltIn::BASE_VERTEX,
    BuiltIn::BASE_INSTANCE,
    BuiltIn::PRIMITIVE_ID,
    BuiltIn::FRAG_COORD,
    BuiltIn::FRONT_FACING,
    BuiltIn::SAMPLE_ID,
    BuiltIn::FRAG_DEPTH,
    BuiltIn::NUM_WORKGROUPS,
    BuiltIn::WORKGROUP_ID,
    BuiltIn::LOCAL_INVOCATION_ID,
    BuiltIn::GLOBAL_INVOCATION_ID,
    BuiltIn::LOCAL_INVOCATION_INDEX,
];

const NAGA_BUILTINS: &[BuiltIn] = WGSL_BUILTINS.split_at(1).1;

/// What differs where the wgpu target is written as WGSL, and so naga's reader of SPIR-V has no part.
pub(crate) const WGSL: Profile = Profile {
    builtins: Some(WGSL_BUILTINS),
    untyped_atomics: true,
    narrow_targets: false,
    runtime_formats: true,
    ..WGPU
};

const VULKAN_1_3: Profile = Profile {
    version: Version::new(1, 6),
    ..VULKAN_1_1
};

/// Mesh shading needs SPIR-V 1.4, which Vulkan 1.1 has as an extension.
const VULKAN_1_1_WITH_MESHES: Profile = Profile {
    version: Version::new(1, 4),
    ..VULKAN_1_1
};

impl Target {
    /// The profile for one program.
    #[inline]
    pub(crate) fn profile_for(self, program: &crate::ir::Declarations) -> &'static Profile {
        let has_meshes = matches!(program.stage, Stage::Mesh | Stage::Amplification)
            || program.inputs.iter().any(|input| input.per_primitive);
        if self == Self::Vulkan11 && has_meshes {
            &VULKAN_1_1_WITH_MESHES
        } else {
            self.profile()
        }
    }

    pub(crate) const fn profile(self) -> &'static Profile {
        match self {
            Self::Vulkan11 => &VULKAN_1_1,
            Self::Vulkan13 => &VULKAN_1_3,
            Self::Wgpu => &WGPU,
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

    /// Refuses `what` unless the target has it.
    #[inline]
    pub(crate) fn demand(self, has_it: bool, what: &'static str) -> crate::Result<()> {
        if has_it { Ok(()) } else { Err(self.lacks(what)) }
    }
}
