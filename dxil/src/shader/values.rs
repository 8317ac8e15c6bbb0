//! The metadata's enumerations.

use shader_common::{Dimension, ScalarType, open_enum};

open_enum! {
    /// The type of a signature element's, a texel's or a variable's components.
    pub struct ComponentType(u8) {
        INVALID = 0 => "invalid",
        I1 = 1 => "bool",
        I16 = 2 => "int16_t",
        U16 = 3 => "uint16_t",
        I32 = 4 => "int",
        U32 = 5 => "uint",
        I64 = 6 => "int64_t",
        U64 = 7 => "uint64_t",
        F16 = 8 => "half",
        F32 = 9 => "float",
        F64 = 10 => "double",
        SNORM_F16 = 11 => "snorm half",
        UNORM_F16 = 12 => "unorm half",
        SNORM_F32 = 13 => "snorm float",
        UNORM_F32 = 14 => "unorm float",
        SNORM_F64 = 15 => "snorm double",
        UNORM_F64 = 16 => "unorm double",
        PACKED_S8X32 = 17 => "int8_t4_packed",
        PACKED_U8X32 = 18 => "uint8_t4_packed",
    }
}

impl ComponentType {
    /// Whether it is `unorm` or `snorm`.
    pub const fn is_normalised(self) -> bool {
        Self::SNORM_F16.0 <= self.0 && self.0 <= Self::UNORM_F64.0
    }

    /// What the code sees.
    pub const fn scalar(self) -> Option<ScalarType> {
        Some(match self {
            Self::I1 => ScalarType::Bool,
            Self::I16 => ScalarType::I16,
            Self::U16 => ScalarType::U16,
            Self::I32 => ScalarType::I32,
            Self::U32 | Self::PACKED_S8X32 | Self::PACKED_U8X32 => ScalarType::U32,
            Self::I64 => ScalarType::I64,
            Self::U64 => ScalarType::U64,
            Self::F16 | Self::SNORM_F16 | Self::UNORM_F16 => ScalarType::F16,
            Self::F32 | Self::SNORM_F32 | Self::UNORM_F32 => ScalarType::F32,
            Self::F64 | Self::SNORM_F64 | Self::UNORM_F64 => ScalarType::F64,
            _ => return None,
        })
    }
}

open_enum! {
    /// What a signature element means to the pipeline. `ISG1` and `OSG1` number these differently.
    pub struct SystemValue(u8) {
        NONE = 0 => "none",
        VERTEX_ID = 1 => "SV_VertexID",
        INSTANCE_ID = 2 => "SV_InstanceID",
        POSITION = 3 => "SV_Position",
        RENDER_TARGET_ARRAY_INDEX = 4 => "SV_RenderTargetArrayIndex",
        VIEWPORT_ARRAY_INDEX = 5 => "SV_ViewportArrayIndex",
        CLIP_DISTANCE = 6 => "SV_ClipDistance",
        CULL_DISTANCE = 7 => "SV_CullDistance",
        OUTPUT_CONTROL_POINT_ID = 8 => "SV_OutputControlPointID",
        DOMAIN_LOCATION = 9 => "SV_DomainLocation",
        PRIMITIVE_ID = 10 => "SV_PrimitiveID",
        GS_INSTANCE_ID = 11 => "SV_GSInstanceID",
        SAMPLE_INDEX = 12 => "SV_SampleIndex",
        IS_FRONT_FACE = 13 => "SV_IsFrontFace",
        COVERAGE = 14 => "SV_Coverage",
        INNER_COVERAGE = 15 => "SV_InnerCoverage",
        TARGET = 16 => "SV_Target",
        DEPTH = 17 => "SV_Depth",
        DEPTH_LESS_EQUAL = 18 => "SV_DepthLessEqual",
        DEPTH_GREATER_EQUAL = 19 => "SV_DepthGreaterEqual",
        STENCIL_REF = 20 => "SV_StencilRef",
        DISPATCH_THREAD_ID = 21 => "SV_DispatchThreadID",
        GROUP_ID = 22 => "SV_GroupID",
        GROUP_INDEX = 23 => "SV_GroupIndex",
        GROUP_THREAD_ID = 24 => "SV_GroupThreadID",
        TESS_FACTOR = 25 => "SV_TessFactor",
        INSIDE_TESS_FACTOR = 26 => "SV_InsideTessFactor",
        VIEW_ID = 27 => "SV_ViewID",
        BARYCENTRICS = 28 => "SV_Barycentrics",
        SHADING_RATE = 29 => "SV_ShadingRate",
        CULL_PRIMITIVE = 30 => "SV_CullPrimitive",
        START_VERTEX_LOCATION = 31 => "SV_StartVertexLocation",
        START_INSTANCE_LOCATION = 32 => "SV_StartInstanceLocation",
    }
}

open_enum! {
    /// How an element is interpolated, numbered as in shader model 4.
    pub struct InterpolationMode(u8) {
        UNDEFINED = 0 => "undefined",
        CONSTANT = 1 => "nointerpolation",
        LINEAR = 2 => "linear",
        LINEAR_CENTROID = 3 => "centroid",
        NOPERSPECTIVE = 4 => "noperspective",
        NOPERSPECTIVE_CENTROID = 5 => "noperspective centroid",
        LINEAR_SAMPLE = 6 => "sample",
        NOPERSPECTIVE_SAMPLE = 7 => "noperspective sample",
    }
}

open_enum! {
    /// A resource's shape.
    pub struct ResourceKind(u8) {
        INVALID = 0 => "invalid",
        TEXTURE_1D = 1 => "Texture1D",
        TEXTURE_2D = 2 => "Texture2D",
        TEXTURE_2D_MS = 3 => "Texture2DMS",
        TEXTURE_3D = 4 => "Texture3D",
        TEXTURE_CUBE = 5 => "TextureCube",
        TEXTURE_1D_ARRAY = 6 => "Texture1DArray",
        TEXTURE_2D_ARRAY = 7 => "Texture2DArray",
        TEXTURE_2D_MS_ARRAY = 8 => "Texture2DMSArray",
        TEXTURE_CUBE_ARRAY = 9 => "TextureCubeArray",
        TYPED_BUFFER = 10 => "Buffer",
        RAW_BUFFER = 11 => "ByteAddressBuffer",
        STRUCTURED_BUFFER = 12 => "StructuredBuffer",
        CBUFFER = 13 => "cbuffer",
        SAMPLER = 14 => "SamplerState",
        TBUFFER = 15 => "tbuffer",
        ACCELERATION_STRUCTURE = 16 => "RaytracingAccelerationStructure",
        FEEDBACK_TEXTURE_2D = 17 => "FeedbackTexture2D",
        FEEDBACK_TEXTURE_2D_ARRAY = 18 => "FeedbackTexture2DArray",
    }
}

impl ResourceKind {
    /// The shape of a texture or of a buffer of texels.
    pub const fn dimension(self) -> Option<Dimension> {
        Some(match self {
            Self::TYPED_BUFFER | Self::TBUFFER => Dimension::Buffer,
            Self::TEXTURE_1D | Self::TEXTURE_1D_ARRAY => Dimension::D1,
            Self::TEXTURE_2D | Self::TEXTURE_2D_ARRAY | Self::TEXTURE_2D_MS | Self::TEXTURE_2D_MS_ARRAY => {
                Dimension::D2
            }
            Self::TEXTURE_3D => Dimension::D3,
            Self::TEXTURE_CUBE | Self::TEXTURE_CUBE_ARRAY => Dimension::Cube,
            _ => return None,
        })
    }

    /// Whether it has layers.
    pub const fn is_arrayed(self) -> bool {
        matches!(
            self,
            Self::TEXTURE_1D_ARRAY
                | Self::TEXTURE_2D_ARRAY
                | Self::TEXTURE_2D_MS_ARRAY
                | Self::TEXTURE_CUBE_ARRAY
                | Self::FEEDBACK_TEXTURE_2D_ARRAY
        )
    }

    /// Whether it has samples.
    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::TEXTURE_2D_MS | Self::TEXTURE_2D_MS_ARRAY)
    }
}
