//! The words that the printer writes and the assembler reads, beyond the names of opcodes and values.

use shader_common::Stage;

use super::{GlobalFlags, OperandKind, SyncFlags, UavFlags, Version};
use crate::parts::{
    features::Features,
    signature::{ComponentType, MinPrecision, SignatureKind, SystemValue},
};

/// The statement that gives an instruction as its words.
pub const WORDS: &str = "words";

/// Opens the comment that holds an instruction's words, where its text would assemble to others.
pub const ENCODED_AS: &str = "// encoded as";

pub const IMMEDIATE_CONSTANT_BUFFER: &str = "dcl_immediateConstantBuffer";

/// How a constant buffer is indexed: by constants alone, or by registers too.
pub const INDEXING: [(bool, &str); 2] = [(false, "immediateIndexed"), (true, "dynamicIndexed")];

pub const GLOBAL_FLAGS: [(GlobalFlags, &str); 9] = [
    (GlobalFlags::REFACTORING_ALLOWED, "refactoringAllowed"),
    (GlobalFlags::DOUBLES, "enableDoublePrecisionFloatOps"),
    (GlobalFlags::EARLY_DEPTH_STENCIL, "forceEarlyDepthStencil"),
    (
        GlobalFlags::RAW_AND_STRUCTURED_BUFFERS,
        "enableRawAndStructuredBuffers",
    ),
    (GlobalFlags::SKIP_OPTIMIZATION, "skipOptimization"),
    (GlobalFlags::MIN_PRECISION, "enableMinimumPrecision"),
    (GlobalFlags::DOUBLE_EXTENSIONS, "enable11_1DoubleExtensions"),
    (GlobalFlags::SHADER_EXTENSIONS, "enable11_1ShaderExtensions"),
    (GlobalFlags::ALL_RESOURCES_BOUND, "allResourcesBound"),
];

pub const UAV_FLAGS: [(UavFlags, &str); 3] = [
    (UavFlags::GLOBALLY_COHERENT, "glc"),
    (UavFlags::RASTERIZER_ORDERED, "rov"),
    (UavFlags::COUNTER, "opc"),
];

pub const SYNC_FLAGS: [(SyncFlags, &str); 4] = [
    (SyncFlags::UAV_GLOBAL, "uglobal"),
    (SyncFlags::UAV_GROUP, "ugroup"),
    (SyncFlags::SHARED_MEMORY, "g"),
    (SyncFlags::THREADS, "t"),
];

pub const FEATURES_TITLE: &str = "Note: shader requires additional functionality:";

/// Above the flags that the code seems to need and the container lacks, which the assembler would add.
pub const WITHHELD_TITLE: &str = "Note: shader does not declare this functionality:";

pub const FEATURES: [(Features, &str); 14] = [
    (Features::DOUBLES, "Double-precision floating point"),
    (Features::RAW_AND_STRUCTURED_BUFFERS, "Raw and Structured buffers"),
    (Features::UAVS_AT_EVERY_STAGE, "UAVs at every shader stage"),
    (Features::UAVS_64, "64 UAV slots"),
    (Features::MINIMUM_PRECISION, "Minimum-precision data types"),
    (
        Features::DOUBLE_EXTENSIONS_11_1,
        "Double-precision extensions for 11.1",
    ),
    (Features::SHADER_EXTENSIONS_11_1, "Shader extensions for 11.1"),
    (
        Features::LEVEL_9_COMPARISON_FILTERING,
        "Comparison filtering for feature level 9",
    ),
    (Features::TILED_RESOURCES, "Tiled resources"),
    (Features::STENCIL_REF, "PS Output Stencil Ref"),
    (Features::INNER_COVERAGE, "PS Inner Coverage"),
    (
        Features::TYPED_UAV_LOAD_ADDITIONAL_FORMATS,
        "Typed UAV Load Additional Formats",
    ),
    (Features::ROVS, "Raster Ordered UAVs"),
    (
        Features::VIEWPORT_AND_RT_ARRAY_INDEX_FROM_ANY_SHADER,
        "SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer",
    ),
];

/// The titles of the signature tables, in the order of a listing.
pub const SIGNATURES: [(SignatureKind, &str); 3] = [
    (SignatureKind::PatchConstant, "Patch Constant signature:"),
    (SignatureKind::Input, "Input signature:"),
    (SignatureKind::Output, "Output signature:"),
];

/// The `SysValue` column.
pub const SYSTEM_VALUES: [(SystemValue, &str); 24] = [
    (SystemValue::NONE, "NONE"),
    (SystemValue::POSITION, "POS"),
    (SystemValue::CLIP_DISTANCE, "CLIPDST"),
    (SystemValue::CULL_DISTANCE, "CULLDST"),
    (SystemValue::RENDER_TARGET_ARRAY_INDEX, "RTINDEX"),
    (SystemValue::VIEWPORT_ARRAY_INDEX, "VPINDEX"),
    (SystemValue::VERTEX_ID, "VERTID"),
    (SystemValue::PRIMITIVE_ID, "PRIMID"),
    (SystemValue::INSTANCE_ID, "INSTID"),
    (SystemValue::IS_FRONT_FACE, "FFACE"),
    (SystemValue::SAMPLE_INDEX, "SAMPLE"),
    (SystemValue::QUAD_EDGE_TESS_FACTOR, "QUADEDGE"),
    (SystemValue::QUAD_INSIDE_TESS_FACTOR, "QUADINT"),
    (SystemValue::TRI_EDGE_TESS_FACTOR, "TRIEDGE"),
    (SystemValue::TRI_INSIDE_TESS_FACTOR, "TRIINT"),
    (SystemValue::LINE_DETAIL_TESS_FACTOR, "LINEDET"),
    (SystemValue::LINE_DENSITY_TESS_FACTOR, "LINEDEN"),
    (SystemValue::TARGET, "TARGET"),
    (SystemValue::DEPTH, "DEPTH"),
    (SystemValue::COVERAGE, "COVERAGE"),
    (SystemValue::DEPTH_GREATER_EQUAL, "DEPTHGE"),
    (SystemValue::DEPTH_LESS_EQUAL, "DEPTHLE"),
    (SystemValue::STENCIL_REF, "STENCILREF"),
    (SystemValue::INNER_COVERAGE, "INNERCOV"),
];

/// The `Format` column.
pub const FORMATS: [((ComponentType, MinPrecision), &str); 8] = [
    ((ComponentType::F32, MinPrecision::DEFAULT), "float"),
    ((ComponentType::U32, MinPrecision::DEFAULT), "uint"),
    ((ComponentType::I32, MinPrecision::DEFAULT), "int"),
    ((ComponentType::UNKNOWN, MinPrecision::DEFAULT), "unknown"),
    ((ComponentType::F32, MinPrecision::F16), "min16f"),
    ((ComponentType::F32, MinPrecision::F2_8), "min2_8f"),
    ((ComponentType::I32, MinPrecision::I16), "min16i"),
    ((ComponentType::U32, MinPrecision::U16), "min16u"),
];

/// The outputs that have no numbered register, with their semantics and types.
pub const SPECIAL_OUTPUTS: [(OperandKind, SystemValue, &str, ComponentType); 5] = [
    (
        OperandKind::Depth,
        SystemValue::DEPTH,
        "SV_Depth",
        ComponentType::F32,
    ),
    (
        OperandKind::DepthGreaterEqual,
        SystemValue::DEPTH_GREATER_EQUAL,
        "SV_DepthGreaterEqual",
        ComponentType::F32,
    ),
    (
        OperandKind::DepthLessEqual,
        SystemValue::DEPTH_LESS_EQUAL,
        "SV_DepthLessEqual",
        ComponentType::F32,
    ),
    (
        OperandKind::OutputCoverage,
        SystemValue::COVERAGE,
        "SV_Coverage",
        ComponentType::U32,
    ),
    (
        OperandKind::StencilRef,
        SystemValue::STENCIL_REF,
        "SV_StencilRef",
        ComponentType::U32,
    ),
];

/// Turns an element's stored usage mask into the `Used` column, and back: an output stores the lanes that
/// are never written.
pub fn flip_usage(mask: u8, kind: SignatureKind, version: Version) -> u8 {
    let is_written = kind == SignatureKind::Output
        || (kind == SignatureKind::PatchConstant && version.stage() == Some(Stage::Hull));
    (if is_written { !mask } else { mask }) & 15
}

pub fn name_of<T: PartialEq>(table: &[(T, &'static str)], value: T) -> Option<&'static str> {
    table.iter().find(|row| row.0 == value).map(|row| row.1)
}

/// The value with this name, in any letter case.
pub fn value_of<T: Copy>(table: &[(T, &str)], name: &str) -> Option<T> {
    table
        .iter()
        .find(|row| row.1.eq_ignore_ascii_case(name))
        .map(|row| row.0)
}

/// What an operand is to its instruction. This decides what its letters mean, and what it is without any.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Declared,
    Destination,
    Source,
}
