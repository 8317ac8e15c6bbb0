//! The enumerations of modern TGSI, with Mesa 22.3's numbers and spellings.

use shader_common::{Dimension, Stage, named_enum, open_enum};

named_enum! {
    /// The stage that a program is for. The order is that of the numbers in tokens.
    #[derive(Default)]
    pub enum Processor {
        #[default]
        Vertex = "VERT",
        TessControl = "TESS_CTRL",
        TessEvaluation = "TESS_EVAL",
        Geometry = "GEOM",
        Fragment = "FRAG",
        Compute = "COMP",
    }
}

impl Processor {
    /// The processor with this number, in a header or in the property `NEXT_SHADER`.
    pub fn from_number(number: u32) -> Option<Self> {
        Self::ALL.get(number as usize).copied()
    }

    /// The stage, in the words that all formats share.
    pub const fn stage(self) -> Stage {
        match self {
            Self::Vertex => Stage::Vertex,
            Self::TessControl => Stage::Hull,
            Self::TessEvaluation => Stage::Domain,
            Self::Geometry => Stage::Geometry,
            Self::Fragment => Stage::Pixel,
            Self::Compute => Stage::Compute,
        }
    }

    /// Whether operands in this file can have a vertex number as their dimension.
    pub const fn has_vertex_arrays(self, file: File) -> bool {
        matches!(
            (self, file),
            (
                Self::Geometry | Self::TessControl | Self::TessEvaluation,
                File::IN
            ) | (Self::TessControl, File::OUT)
        )
    }
}

open_enum! {
    /// A register file.
    pub struct File(u8) {
        NULL = 0 => "NULL",
        CONST = 1 => "CONST",
        IN = 2 => "IN",
        OUT = 3 => "OUT",
        TEMP = 4 => "TEMP",
        SAMP = 5 => "SAMP",
        ADDR = 6 => "ADDR",
        IMM = 7 => "IMM",
        SV = 8 => "SV",
        IMAGE = 9 => "IMAGE",
        SVIEW = 10 => "SVIEW",
        BUFFER = 11 => "BUFFER",
        MEMORY = 12 => "MEMORY",
        CONSTBUF = 13 => "CONSTBUF",
        HWATOMIC = 14 => "HWATOMIC",
    }
}

open_enum! {
    /// What an input, an output or a system value means.
    pub struct SemanticName(u8) {
        POSITION = 0 => "POSITION",
        COLOR = 1 => "COLOR",
        BCOLOR = 2 => "BCOLOR",
        FOG = 3 => "FOG",
        PSIZE = 4 => "PSIZE",
        GENERIC = 5 => "GENERIC",
        NORMAL = 6 => "NORMAL",
        FACE = 7 => "FACE",
        EDGEFLAG = 8 => "EDGEFLAG",
        PRIM_ID = 9 => "PRIM_ID",
        INSTANCEID = 10 => "INSTANCEID",
        VERTEXID = 11 => "VERTEXID",
        STENCIL = 12 => "STENCIL",
        CLIPDIST = 13 => "CLIPDIST",
        CLIPVERTEX = 14 => "CLIPVERTEX",
        GRID_SIZE = 15 => "GRID_SIZE",
        BLOCK_ID = 16 => "BLOCK_ID",
        BLOCK_SIZE = 17 => "BLOCK_SIZE",
        THREAD_ID = 18 => "THREAD_ID",
        TEXCOORD = 19 => "TEXCOORD",
        PCOORD = 20 => "PCOORD",
        VIEWPORT_INDEX = 21 => "VIEWPORT_INDEX",
        LAYER = 22 => "LAYER",
        SAMPLEID = 23 => "SAMPLEID",
        SAMPLEPOS = 24 => "SAMPLEPOS",
        SAMPLEMASK = 25 => "SAMPLEMASK",
        INVOCATIONID = 26 => "INVOCATIONID",
        VERTEXID_NOBASE = 27 => "VERTEXID_NOBASE",
        BASEVERTEX = 28 => "BASEVERTEX",
        PATCH = 29 => "PATCH",
        TESSCOORD = 30 => "TESSCOORD",
        TESSOUTER = 31 => "TESSOUTER",
        TESSINNER = 32 => "TESSINNER",
        VERTICESIN = 33 => "VERTICESIN",
        HELPER_INVOCATION = 34 => "HELPER_INVOCATION",
        BASEINSTANCE = 35 => "BASEINSTANCE",
        DRAWID = 36 => "DRAWID",
        WORK_DIM = 37 => "WORK_DIM",
        SUBGROUP_SIZE = 38 => "SUBGROUP_SIZE",
        SUBGROUP_INVOCATION = 39 => "SUBGROUP_INVOCATION",
        SUBGROUP_EQ_MASK = 40 => "SUBGROUP_EQ_MASK",
        SUBGROUP_GE_MASK = 41 => "SUBGROUP_GE_MASK",
        SUBGROUP_GT_MASK = 42 => "SUBGROUP_GT_MASK",
        SUBGROUP_LE_MASK = 43 => "SUBGROUP_LE_MASK",
        SUBGROUP_LT_MASK = 44 => "SUBGROUP_LT_MASK",
        CS_USER_DATA_AMD = 45 => "CS_USER_DATA_AMD",
        VIEWPORT_MASK = 46 => "VIEWPORT_MASK",
    }
}

impl SemanticName {
    /// Whether a tessellation stage has one per patch rather than one per vertex.
    pub const fn is_per_patch(self) -> bool {
        matches!(
            self,
            Self::PATCH | Self::TESSINNER | Self::TESSOUTER | Self::PRIM_ID
        )
    }
}

open_enum! {
    /// How a fragment input is interpolated. `COLOR` follows the draw's flat-shading state.
    pub struct InterpolationMode(u8) {
        CONSTANT = 0 => "CONSTANT",
        LINEAR = 1 => "LINEAR",
        PERSPECTIVE = 2 => "PERSPECTIVE",
        COLOR = 3 => "COLOR",
    }
}

open_enum! {
    /// Where in the pixel a fragment input is interpolated.
    pub struct InterpolationLocation(u8) {
        CENTER = 0 => "CENTER",
        CENTROID = 1 => "CENTROID",
        SAMPLE = 2 => "SAMPLE",
    }
}

open_enum! {
    /// The address space of a `MEMORY` register.
    pub struct MemoryType(u8) {
        GLOBAL = 0 => "GLOBAL",
        SHARED = 1 => "SHARED",
        PRIVATE = 2 => "PRIVATE",
        INPUT = 3 => "INPUT",
    }
}

open_enum! {
    /// The shape of a texture or an image.
    pub struct Target(u8) {
        BUFFER = 0 => "BUFFER",
        D1 = 1 => "1D",
        D2 = 2 => "2D",
        D3 = 3 => "3D",
        CUBE = 4 => "CUBE",
        RECT = 5 => "RECT",
        SHADOW1D = 6 => "SHADOW1D",
        SHADOW2D = 7 => "SHADOW2D",
        SHADOWRECT = 8 => "SHADOWRECT",
        D1_ARRAY = 9 => "1D_ARRAY",
        D2_ARRAY = 10 => "2D_ARRAY",
        SHADOW1D_ARRAY = 11 => "SHADOW1D_ARRAY",
        SHADOW2D_ARRAY = 12 => "SHADOW2D_ARRAY",
        SHADOWCUBE = 13 => "SHADOWCUBE",
        D2_MSAA = 14 => "2D_MSAA",
        D2_ARRAY_MSAA = 15 => "2D_ARRAY_MSAA",
        CUBEARRAY = 16 => "CUBEARRAY",
        SHADOWCUBEARRAY = 17 => "SHADOWCUBEARRAY",
        UNKNOWN = 18 => "UNKNOWN",
    }
}

impl Target {
    /// The shape of one layer. A rectangle texture is two-dimensional.
    pub const fn dimension(self) -> Option<Dimension> {
        Some(match self {
            Self::BUFFER => Dimension::Buffer,
            Self::D1 | Self::SHADOW1D | Self::D1_ARRAY | Self::SHADOW1D_ARRAY => Dimension::D1,
            Self::D2 | Self::SHADOW2D | Self::D2_ARRAY | Self::SHADOW2D_ARRAY => Dimension::D2,
            Self::RECT | Self::SHADOWRECT | Self::D2_MSAA | Self::D2_ARRAY_MSAA => Dimension::D2,
            Self::D3 => Dimension::D3,
            Self::CUBE | Self::SHADOWCUBE | Self::CUBEARRAY | Self::SHADOWCUBEARRAY => Dimension::Cube,
            _ => return None,
        })
    }

    /// Whether there are layers.
    pub const fn is_array(self) -> bool {
        matches!(
            self,
            Self::D1_ARRAY
                | Self::D2_ARRAY
                | Self::D2_ARRAY_MSAA
                | Self::CUBEARRAY
                | Self::SHADOW1D_ARRAY
                | Self::SHADOW2D_ARRAY
                | Self::SHADOWCUBEARRAY
        )
    }

    /// Whether sampling compares depths.
    pub const fn is_shadow(self) -> bool {
        matches!(
            self,
            Self::SHADOW1D
                | Self::SHADOW2D
                | Self::SHADOWRECT
                | Self::SHADOWCUBE
                | Self::SHADOW1D_ARRAY
                | Self::SHADOW2D_ARRAY
                | Self::SHADOWCUBEARRAY
        )
    }

    /// Whether there are samples.
    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::D2_MSAA | Self::D2_ARRAY_MSAA)
    }

    /// Whether coordinates count texels rather than run from 0 to 1.
    pub const fn is_rect(self) -> bool {
        matches!(self, Self::RECT | Self::SHADOWRECT)
    }
}

open_enum! {
    /// What reading a sampler view gives.
    pub struct ReturnType(u8) {
        UNORM = 0 => "UNORM",
        SNORM = 1 => "SNORM",
        SINT = 2 => "SINT",
        UINT = 3 => "UINT",
        FLOAT = 4 => "FLOAT",
        /// Only in the texture word of an instruction.
        UNKNOWN = 5 => "UNKNOWN",
    }
}

open_enum! {
    /// How the words of an immediate are printed. Opcodes read them as they please.
    pub struct ImmediateType(u8) {
        FLT32 = 0 => "FLT32",
        UINT32 = 1 => "UINT32",
        INT32 = 2 => "INT32",
        FLT64 = 3 => "FLT64",
        UINT64 = 4 => "UINT64",
        INT64 = 5 => "INT64",
    }
}

impl ImmediateType {
    /// The words in one value: two for the 64-bit types, low word first.
    pub const fn words(self) -> usize {
        if matches!(self, Self::FLT64 | Self::UINT64 | Self::INT64) {
            2
        } else {
            1
        }
    }
}

open_enum! {
    /// What a property sets.
    pub struct PropertyName(u8) {
        GS_INPUT_PRIMITIVE = 0 => "GS_INPUT_PRIMITIVE",
        GS_OUTPUT_PRIMITIVE = 1 => "GS_OUTPUT_PRIMITIVE",
        GS_MAX_OUTPUT_VERTICES = 2 => "GS_MAX_OUTPUT_VERTICES",
        FS_COORD_ORIGIN = 3 => "FS_COORD_ORIGIN",
        FS_COORD_PIXEL_CENTER = 4 => "FS_COORD_PIXEL_CENTER",
        FS_COLOR0_WRITES_ALL_CBUFS = 5 => "FS_COLOR0_WRITES_ALL_CBUFS",
        FS_DEPTH_LAYOUT = 6 => "FS_DEPTH_LAYOUT",
        VS_PROHIBIT_UCPS = 7 => "VS_PROHIBIT_UCPS",
        GS_INVOCATIONS = 8 => "GS_INVOCATIONS",
        VS_WINDOW_SPACE_POSITION = 9 => "VS_WINDOW_SPACE_POSITION",
        TCS_VERTICES_OUT = 10 => "TCS_VERTICES_OUT",
        TES_PRIM_MODE = 11 => "TES_PRIM_MODE",
        TES_SPACING = 12 => "TES_SPACING",
        TES_VERTEX_ORDER_CW = 13 => "TES_VERTEX_ORDER_CW",
        TES_POINT_MODE = 14 => "TES_POINT_MODE",
        NUM_CLIPDIST_ENABLED = 15 => "NUM_CLIPDIST_ENABLED",
        NUM_CULLDIST_ENABLED = 16 => "NUM_CULLDIST_ENABLED",
        FS_EARLY_DEPTH_STENCIL = 17 => "FS_EARLY_DEPTH_STENCIL",
        FS_POST_DEPTH_COVERAGE = 18 => "FS_POST_DEPTH_COVERAGE",
        NEXT_SHADER = 19 => "NEXT_SHADER",
        CS_FIXED_BLOCK_WIDTH = 20 => "CS_FIXED_BLOCK_WIDTH",
        CS_FIXED_BLOCK_HEIGHT = 21 => "CS_FIXED_BLOCK_HEIGHT",
        CS_FIXED_BLOCK_DEPTH = 22 => "CS_FIXED_BLOCK_DEPTH",
        LEGACY_MATH_RULES = 23 => "LEGACY_MATH_RULES",
        VS_BLIT_SGPRS_AMD = 24 => "VS_BLIT_SGPRS_AMD",
        CS_USER_DATA_COMPONENTS_AMD = 25 => "CS_USER_DATA_COMPONENTS_AMD",
        LAYER_VIEWPORT_RELATIVE = 26 => "LAYER_VIEWPORT_RELATIVE",
        FS_BLEND_EQUATION_ADVANCED = 27 => "FS_BLEND_EQUATION_ADVANCED",
        SEPARABLE_PROGRAM = 28 => "SEPARABLE_PROGRAM",
    }
}

impl PropertyName {
    /// How text spells this value of the property, if not as a number.
    pub fn value_name(self, value: u32) -> Option<&'static str> {
        match self {
            Self::GS_INPUT_PRIMITIVE | Self::GS_OUTPUT_PRIMITIVE => Primitive(value).name(),
            Self::FS_COORD_ORIGIN => CoordOrigin(value).name(),
            Self::FS_COORD_PIXEL_CENTER => PixelCenter(value).name(),
            Self::NEXT_SHADER => Processor::from_number(value).map(Processor::name),
            _ => None,
        }
    }
}

open_enum! {
    /// The value of `GS_INPUT_PRIMITIVE`, `GS_OUTPUT_PRIMITIVE` and `TES_PRIM_MODE`.
    pub struct Primitive(u32) {
        POINTS = 0 => "POINTS",
        LINES = 1 => "LINES",
        LINE_LOOP = 2 => "LINE_LOOP",
        LINE_STRIP = 3 => "LINE_STRIP",
        TRIANGLES = 4 => "TRIANGLES",
        TRIANGLE_STRIP = 5 => "TRIANGLE_STRIP",
        TRIANGLE_FAN = 6 => "TRIANGLE_FAN",
        QUADS = 7 => "QUADS",
        QUAD_STRIP = 8 => "QUAD_STRIP",
        POLYGON = 9 => "POLYGON",
        LINES_ADJACENCY = 10 => "LINES_ADJACENCY",
        LINE_STRIP_ADJACENCY = 11 => "LINE_STRIP_ADJACENCY",
        TRIANGLES_ADJACENCY = 12 => "TRIANGLES_ADJACENCY",
        TRIANGLE_STRIP_ADJACENCY = 13 => "TRIANGLE_STRIP_ADJACENCY",
        PATCHES = 14 => "PATCHES",
    }
}

open_enum! {
    /// The value of `FS_COORD_ORIGIN`.
    pub struct CoordOrigin(u32) {
        UPPER_LEFT = 0 => "UPPER_LEFT",
        LOWER_LEFT = 1 => "LOWER_LEFT",
    }
}

open_enum! {
    /// The value of `FS_COORD_PIXEL_CENTER`.
    pub struct PixelCenter(u32) {
        HALF_INTEGER = 0 => "HALF_INTEGER",
        INTEGER = 1 => "INTEGER",
    }
}

open_enum! {
    /// The value of `TES_SPACING`, which text has as a number.
    pub struct Spacing(u32) {
        FRACTIONAL_ODD = 0 => "FRACTIONAL_ODD",
        FRACTIONAL_EVEN = 1 => "FRACTIONAL_EVEN",
        EQUAL = 2 => "EQUAL",
    }
}

open_enum! {
    /// The value of `FS_DEPTH_LAYOUT`, which text has as a number.
    pub struct DepthLayout(u32) {
        NONE = 0 => "NONE",
        ANY = 1 => "ANY",
        GREATER = 2 => "GREATER",
        LESS = 3 => "LESS",
        UNCHANGED = 4 => "UNCHANGED",
    }
}

crate::bits::newtype_fields!(
    File,
    SemanticName,
    InterpolationMode,
    InterpolationLocation,
    MemoryType,
    Target,
    ReturnType,
    ImmediateType,
    PropertyName
);
