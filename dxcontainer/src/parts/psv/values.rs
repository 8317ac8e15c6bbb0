//! DXIL's enumerations, which `PSV0` and `RDAT` store.

use shader_common::{RegisterClass, open_enum};

open_enum! {
    /// The class of a resource's view.
    pub struct ResourceType(u32) {
        INVALID = 0 => "invalid",
        SAMPLER = 1 => "sampler",
        CBV = 2 => "cbv",
        SRV_TYPED = 3 => "srv_typed",
        SRV_RAW = 4 => "srv_raw",
        SRV_STRUCTURED = 5 => "srv_structured",
        UAV_TYPED = 6 => "uav_typed",
        UAV_RAW = 7 => "uav_raw",
        UAV_STRUCTURED = 8 => "uav_structured",
        UAV_STRUCTURED_WITH_COUNTER = 9 => "uav_structured_with_counter",
    }
}

impl ResourceType {
    /// The family of registers that it is bound to.
    pub const fn register_class(self) -> Option<RegisterClass> {
        match self {
            Self::SAMPLER => Some(RegisterClass::Sampler),
            Self::CBV => Some(RegisterClass::ConstantBuffer),
            Self::SRV_TYPED | Self::SRV_RAW | Self::SRV_STRUCTURED => Some(RegisterClass::ShaderResource),
            Self::UAV_TYPED | Self::UAV_RAW | Self::UAV_STRUCTURED | Self::UAV_STRUCTURED_WITH_COUNTER => {
                Some(RegisterClass::UnorderedAccess)
            }
            _ => None,
        }
    }
}

open_enum! {
    /// A resource's shape.
    pub struct ResourceKind(u32) {
        /// Not stored.
        INVALID = 0 => "invalid",
        TEXTURE_1D = 1 => "texture1d",
        TEXTURE_2D = 2 => "texture2d",
        TEXTURE_2D_MS = 3 => "texture2dms",
        TEXTURE_3D = 4 => "texture3d",
        TEXTURE_CUBE = 5 => "texturecube",
        TEXTURE_1D_ARRAY = 6 => "texture1darray",
        TEXTURE_2D_ARRAY = 7 => "texture2darray",
        TEXTURE_2D_MS_ARRAY = 8 => "texture2dmsarray",
        TEXTURE_CUBE_ARRAY = 9 => "texturecubearray",
        TYPED_BUFFER = 10 => "typed_buffer",
        RAW_BUFFER = 11 => "raw_buffer",
        STRUCTURED_BUFFER = 12 => "structured_buffer",
        CBUFFER = 13 => "cbuffer",
        SAMPLER = 14 => "sampler",
        TBUFFER = 15 => "tbuffer",
        ACCELERATION_STRUCTURE = 16 => "acceleration_structure",
        FEEDBACK_TEXTURE_2D = 17 => "feedback_texture2d",
        FEEDBACK_TEXTURE_2D_ARRAY = 18 => "feedback_texture2darray",
    }
}

flags! {
    /// How a resource is used.
    pub struct ResourceFlags: u32 {
        USED_BY_ATOMIC64 = 0x1,
    }
}

open_enum! {
    /// An element's system value. The numbers are not those of a [signature](crate::parts::signature).
    pub struct SemanticKind(u8) {
        ARBITRARY = 0 => "arbitrary",
        VERTEX_ID = 1 => "vertex_id",
        INSTANCE_ID = 2 => "instance_id",
        POSITION = 3 => "position",
        RENDER_TARGET_ARRAY_INDEX = 4 => "render_target_array_index",
        VIEWPORT_ARRAY_INDEX = 5 => "viewport_array_index",
        CLIP_DISTANCE = 6 => "clip_distance",
        CULL_DISTANCE = 7 => "cull_distance",
        OUTPUT_CONTROL_POINT_ID = 8 => "output_control_point_id",
        DOMAIN_LOCATION = 9 => "domain_location",
        PRIMITIVE_ID = 10 => "primitive_id",
        GS_INSTANCE_ID = 11 => "gs_instance_id",
        SAMPLE_INDEX = 12 => "sample_index",
        IS_FRONT_FACE = 13 => "is_front_face",
        COVERAGE = 14 => "coverage",
        INNER_COVERAGE = 15 => "inner_coverage",
        TARGET = 16 => "target",
        DEPTH = 17 => "depth",
        DEPTH_LESS_EQUAL = 18 => "depth_less_equal",
        DEPTH_GREATER_EQUAL = 19 => "depth_greater_equal",
        STENCIL_REF = 20 => "stencil_ref",
        DISPATCH_THREAD_ID = 21 => "dispatch_thread_id",
        GROUP_ID = 22 => "group_id",
        GROUP_INDEX = 23 => "group_index",
        GROUP_THREAD_ID = 24 => "group_thread_id",
        TESS_FACTOR = 25 => "tess_factor",
        INSIDE_TESS_FACTOR = 26 => "inside_tess_factor",
        VIEW_ID = 27 => "view_id",
        BARYCENTRICS = 28 => "barycentrics",
        SHADING_RATE = 29 => "shading_rate",
        CULL_PRIMITIVE = 30 => "cull_primitive",
    }
}
