//! `SFI0`: the optional features that a shader needs of a device.

use nom::number::complete::le_u64;

use crate::{Container, Part, Result, Tag};

flags! {
    /// The `SFI0` part (`D3D_SHADER_FEATURE_*`).
    pub struct Features: u64 {
        DOUBLES = 1 << 0,
        /// Compute shaders, raw buffers and structured buffers in shader model 4.
        RAW_AND_STRUCTURED_BUFFERS = 1 << 1,
        UAVS_AT_EVERY_STAGE = 1 << 2,
        UAVS_64 = 1 << 3,
        MINIMUM_PRECISION = 1 << 4,
        DOUBLE_EXTENSIONS_11_1 = 1 << 5,
        SHADER_EXTENSIONS_11_1 = 1 << 6,
        LEVEL_9_COMPARISON_FILTERING = 1 << 7,
        TILED_RESOURCES = 1 << 8,
        STENCIL_REF = 1 << 9,
        INNER_COVERAGE = 1 << 10,
        TYPED_UAV_LOAD_ADDITIONAL_FORMATS = 1 << 11,
        ROVS = 1 << 12,
        VIEWPORT_AND_RT_ARRAY_INDEX_FROM_ANY_SHADER = 1 << 13,
        WAVE_OPS = 1 << 14,
        INT64_OPS = 1 << 15,
        VIEW_ID = 1 << 16,
        BARYCENTRICS = 1 << 17,
        NATIVE_16BIT_OPS = 1 << 18,
        SHADING_RATE = 1 << 19,
        RAYTRACING_TIER_1_1 = 1 << 20,
        SAMPLER_FEEDBACK = 1 << 21,
        ATOMIC_INT64_ON_TYPED_RESOURCE = 1 << 22,
        ATOMIC_INT64_ON_GROUP_SHARED = 1 << 23,
        DERIVATIVES_IN_MESH_AND_AMPLIFICATION_SHADERS = 1 << 24,
        RESOURCE_DESCRIPTOR_HEAP_INDEXING = 1 << 25,
        SAMPLER_DESCRIPTOR_HEAP_INDEXING = 1 << 26,
        ATOMIC_INT64_ON_DESCRIPTOR_HEAP_RESOURCE = 1 << 28,
        ADVANCED_TEXTURE_OPS = 1 << 29,
        WRITEABLE_MSAA_TEXTURES = 1 << 30,
        SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 31,
        EXTENDED_COMMAND_INFO = 1 << 32,
    }
}

impl Features {
    /// Reads the part.
    #[inline]
    pub fn parse(part: Part<'_>) -> Result<Self> {
        part.read(0, "the feature word", le_u64)
            .map(Self::from_bits_retain)
    }

    /// A container's features: none if it has no `SFI0` part.
    #[inline]
    pub fn of(container: &Container<'_>) -> Result<Self> {
        container.part(Tag::SFI0).map_or(Ok(Self::empty()), Self::parse)
    }

    /// The part's data.
    pub fn to_bytes(self) -> Vec<u8> {
        self.bits().to_le_bytes().to_vec()
    }
}
