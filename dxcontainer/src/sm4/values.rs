//! The small sets of values that declarations and controls hold, with fxc's spellings.

use shader_common::open_enum;

open_enum! {
    /// The stage that code is for, as the version word gives it.
    pub struct ProgramType(u16) {
        PIXEL = 0 => "ps",
        VERTEX = 1 => "vs",
        GEOMETRY = 2 => "gs",
        HULL = 3 => "hs",
        DOMAIN = 4 => "ds",
        COMPUTE = 5 => "cs",
        LIBRARY = 0xfff0 => "lib",
    }
}

open_enum! {
    /// The shape of a resource.
    pub struct ResourceDimension(u8) {
        UNKNOWN = 0 => "unknown",
        BUFFER = 1 => "buffer",
        TEXTURE_1D = 2 => "texture1d",
        TEXTURE_2D = 3 => "texture2d",
        TEXTURE_2D_MS = 4 => "texture2dms",
        TEXTURE_3D = 5 => "texture3d",
        TEXTURE_CUBE = 6 => "texturecube",
        TEXTURE_1D_ARRAY = 7 => "texture1darray",
        TEXTURE_2D_ARRAY = 8 => "texture2darray",
        TEXTURE_2D_MS_ARRAY = 9 => "texture2dmsarray",
        TEXTURE_CUBE_ARRAY = 10 => "texturecubearray",
        RAW_BUFFER = 11 => "raw_buffer",
        STRUCTURED_BUFFER = 12 => "structured_buffer",
    }
}

open_enum! {
    /// The type of one component of a texel.
    pub struct ReturnType(u8) {
        UNORM = 1 => "unorm",
        SNORM = 2 => "snorm",
        SINT = 3 => "sint",
        UINT = 4 => "uint",
        FLOAT = 5 => "float",
        MIXED = 6 => "mixed",
        DOUBLE = 7 => "double",
        CONTINUED = 8 => "<continued>",
        UNUSED = 9 => "<unused>",
    }
}

open_enum! {
    /// How a pixel shader's input is interpolated.
    pub struct InterpolationMode(u8) {
        UNDEFINED = 0 => "undefined",
        CONSTANT = 1 => "constant",
        LINEAR = 2 => "linear",
        LINEAR_CENTROID = 3 => "linear centroid",
        NOPERSPECTIVE = 4 => "linear noperspective",
        NOPERSPECTIVE_CENTROID = 5 => "linear noperspective centroid",
        LINEAR_SAMPLE = 6 => "linear sample",
        NOPERSPECTIVE_SAMPLE = 7 => "linear noperspective sample",
    }
}

open_enum! {
    /// What an `_sgv` or `_siv` declaration names. Signatures number the tessellation factors otherwise.
    pub struct SystemName(u32) {
        UNDEFINED = 0 => "undefined",
        POSITION = 1 => "position",
        CLIP_DISTANCE = 2 => "clip_distance",
        CULL_DISTANCE = 3 => "cull_distance",
        RENDER_TARGET_ARRAY_INDEX = 4 => "rendertarget_array_index",
        VIEWPORT_ARRAY_INDEX = 5 => "viewport_array_index",
        VERTEX_ID = 6 => "vertex_id",
        PRIMITIVE_ID = 7 => "primitive_id",
        INSTANCE_ID = 8 => "instance_id",
        IS_FRONT_FACE = 9 => "is_front_face",
        SAMPLE_INDEX = 10 => "sampleIndex",
        QUAD_U0_EDGE = 11 => "finalQuadUeq0EdgeTessFactor",
        QUAD_V0_EDGE = 12 => "finalQuadVeq0EdgeTessFactor",
        QUAD_U1_EDGE = 13 => "finalQuadUeq1EdgeTessFactor",
        QUAD_V1_EDGE = 14 => "finalQuadVeq1EdgeTessFactor",
        QUAD_U_INSIDE = 15 => "finalQuadUInsideTessFactor",
        QUAD_V_INSIDE = 16 => "finalQuadVInsideTessFactor",
        TRI_U0_EDGE = 17 => "finalTriUeq0EdgeTessFactor",
        TRI_V0_EDGE = 18 => "finalTriVeq0EdgeTessFactor",
        TRI_W0_EDGE = 19 => "finalTriWeq0EdgeTessFactor",
        TRI_INSIDE = 20 => "finalTriInsideTessFactor",
        LINE_DETAIL = 21 => "finalLineDetailTessFactor",
        LINE_DENSITY = 22 => "finalLineDensityTessFactor",
    }
}

open_enum! {
    /// What a sampler is used for.
    pub struct SamplerMode(u8) {
        DEFAULT = 0 => "mode_default",
        COMPARISON = 1 => "mode_comparison",
        MONO = 2 => "mode_mono",
    }
}

open_enum! {
    /// What a geometry shader reads. 8 to 39 are [patches](Self::patch).
    pub struct InputPrimitive(u8) {
        UNDEFINED = 0 => "undefined",
        POINT = 1 => "point",
        LINE = 2 => "line",
        TRIANGLE = 3 => "triangle",
        LINE_ADJACENCY = 6 => "lineadj",
        TRIANGLE_ADJACENCY = 7 => "triangleadj",
    }
}

impl InputPrimitive {
    /// A patch of 1 to 32 control points.
    pub const fn patch(control_points: u32) -> Option<Self> {
        if matches!(control_points, 1..=32) {
            Some(Self(control_points as u8 + 7))
        } else {
            None
        }
    }

    /// The number of control points, if this is a patch.
    pub const fn control_points(self) -> Option<u32> {
        if matches!(self.0, 8..=39) {
            Some(self.0 as u32 - 7)
        } else {
            None
        }
    }

    /// The number of vertices in one primitive.
    pub const fn vertices(self) -> Option<u32> {
        match self {
            Self::POINT => Some(1),
            Self::LINE => Some(2),
            Self::TRIANGLE => Some(3),
            Self::LINE_ADJACENCY => Some(4),
            Self::TRIANGLE_ADJACENCY => Some(6),
            _ => self.control_points(),
        }
    }
}

open_enum! {
    /// What a geometry shader writes. It is undefined in a shader that emits nothing.
    pub struct OutputTopology(u8) {
        UNDEFINED = 0 => "undefined",
        POINT_LIST = 1 => "pointlist",
        LINE_LIST = 2 => "linelist",
        LINE_STRIP = 3 => "linestrip",
        TRIANGLE_LIST = 4 => "trianglelist",
        TRIANGLE_STRIP = 5 => "trianglestrip",
        LINE_LIST_ADJACENCY = 10 => "linelistadj",
        LINE_STRIP_ADJACENCY = 11 => "linestripadj",
        TRIANGLE_LIST_ADJACENCY = 12 => "trianglelistadj",
        TRIANGLE_STRIP_ADJACENCY = 13 => "trianglestripadj",
    }
}

open_enum! {
    /// The shape that the tessellator divides.
    pub struct TessDomain(u8) {
        UNDEFINED = 0 => "domain_undefined",
        ISOLINE = 1 => "domain_isoline",
        TRIANGLE = 2 => "domain_tri",
        QUAD = 3 => "domain_quad",
    }
}

open_enum! {
    /// How the tessellator rounds its factors.
    pub struct TessPartitioning(u8) {
        UNDEFINED = 0 => "partitioning_undefined",
        INTEGER = 1 => "partitioning_integer",
        POW2 = 2 => "partitioning_pow2",
        FRACTIONAL_ODD = 3 => "partitioning_fractional_odd",
        FRACTIONAL_EVEN = 4 => "partitioning_fractional_even",
    }
}

open_enum! {
    /// What the tessellator gives.
    pub struct TessOutputPrimitive(u8) {
        UNDEFINED = 0 => "output_undefined",
        POINT = 1 => "output_point",
        LINE = 2 => "output_line",
        TRIANGLE_CW = 3 => "output_triangle_cw",
        TRIANGLE_CCW = 4 => "output_triangle_ccw",
    }
}

open_enum! {
    /// The least precision that an operand needs. 32 bits are always right.
    pub struct MinPrecision(u8) {
        DEFAULT = 0 => "def32",
        FLOAT_16 = 1 => "min16f",
        FLOAT_2_8 = 2 => "min2_8f",
        SINT_16 = 4 => "min16i",
        UINT_16 = 5 => "min16u",
    }
}

open_enum! {
    /// The type of the result of `resinfo` or `sampleinfo`.
    pub struct InfoType(u8) {
        FLOAT = 0 => "float",
        RCP_FLOAT = 1 => "rcpfloat",
        UINT = 2 => "uint",
    }
}

open_enum! {
    /// What a block of custom data holds.
    pub struct CustomDataClass(u32) {
        COMMENT = 0 => "comment",
        DEBUG_INFO = 1 => "debuginfo",
        OPAQUE = 2 => "opaque",
        IMMEDIATE_CONSTANT_BUFFER = 3 => "icb",
        SHADER_MESSAGE = 4 => "message",
        CLIP_PLANE_MAPPINGS = 5 => "clipplanes",
    }
}

bitflags::bitflags! {
    /// The flags of `dcl_globalFlags`, at their places in the opcode word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct GlobalFlags: u32 {
        /// Arithmetic may be reordered, except where it is marked precise.
        const REFACTORING_ALLOWED = 1 << 11;
        /// The code uses doubles.
        const DOUBLES = 1 << 12;
        /// The depth and stencil tests run before the pixel shader.
        const EARLY_DEPTH_STENCIL = 1 << 13;
        /// Model 4 code uses raw or structured buffers.
        const RAW_AND_STRUCTURED_BUFFERS = 1 << 14;
        /// The driver is asked not to optimise.
        const SKIP_OPTIMIZATION = 1 << 15;
        /// The code uses minimum precision.
        const MIN_PRECISION = 1 << 16;
        /// The code uses the double instructions of Direct3D 11.1.
        const DOUBLE_EXTENSIONS = 1 << 17;
        /// The code uses `msad`.
        const SHADER_EXTENSIONS = 1 << 18;
        /// Every declared resource is bound.
        const ALL_RESOURCES_BOUND = 1 << 19;
    }

    /// The flags of a UAV declaration, at their places in the opcode word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct UavFlags: u32 {
        /// Writes are seen by other thread groups.
        const GLOBALLY_COHERENT = 1 << 16;
        /// Accesses are in the order of the primitives.
        const RASTERIZER_ORDERED = 1 << 17;
        /// The counter keeps its order. Append and consume buffers use a counter without this flag.
        const COUNTER = 1 << 23;
    }

    /// What `sync` waits for, at its places in the opcode word.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct SyncFlags: u32 {
        /// All threads of the group.
        const THREADS = 1 << 11;
        /// Accesses to shared memory.
        const SHARED_MEMORY = 1 << 12;
        /// Accesses to UAVs, as the group sees them.
        const UAV_GROUP = 1 << 13;
        /// Accesses to UAVs, as the device sees them.
        const UAV_GLOBAL = 1 << 14;
    }
}
