//! The names that a shader's own must not take.

/// Whether a structure's member cannot have this name: WGSL's keywords and reserved words.
pub(super) fn is_keyword(name: &str) -> bool {
    starts_small(name) && KEYWORDS.binary_search(&name).is_ok() || matches!(name, "NULL" | "Self")
}

/// Whether a global cannot have this name. It would hide a built-in that the code uses, or be hidden by a local.
pub(super) fn is_taken(name: &str) -> bool {
    let stem = name.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let is_numbered = stem.len() < name.len() && matches!(stem, "v" | "x" | "shared" | "routine");
    let is_format = ["norm", "int", "float"].iter().any(|kind| name.ends_with(kind)) && name.starts_with('r');
    is_keyword(name)
        || matches!(name, "Input" | "Output")
        || starts_small(name) && (is_numbered || is_format || IN_USE.binary_search(&name).is_ok())
}

fn starts_small(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
}

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "abstract", "active", "alias", "alignas", "alignof", "as", "asm", "asm_fragment", "async", "attribute",
    "auto", "await", "become", "binding_array", "break", "case", "cast", "catch", "class", "co_await",
    "co_return", "co_yield", "coherent", "column_major", "common", "compile", "compile_fragment", "concept",
    "const", "const_assert", "const_cast", "consteval", "constexpr", "constinit", "continue", "continuing",
    "crate", "debugger", "decltype", "default", "delete", "demote", "demote_to_helper", "diagnostic",
    "discard", "do", "dynamic_cast", "else", "enable", "enum", "explicit", "export", "extends", "extern",
    "external", "fallthrough", "false", "filter", "final", "finally", "fn", "for", "friend", "from",
    "fxgroup", "get", "goto", "groupshared", "highp", "if", "impl", "implements", "import", "inline",
    "instanceof", "interface", "layout", "let", "loop", "lowp", "macro", "macro_rules", "match", "mediump",
    "meta", "mod", "module", "move", "mut", "mutable", "namespace", "new", "nil", "noexcept", "noinline",
    "nointerpolation", "non_coherent", "noncoherent", "noperspective", "null", "nullptr", "of", "operator",
    "override", "package", "packoffset", "partition", "pass", "patch", "pixelfragment", "precise",
    "precision", "premerge", "priv", "protected", "pub", "public", "readonly", "ref", "regardless",
    "register", "reinterpret_cast", "require", "requires", "resource", "restrict", "return", "self", "set",
    "shared", "sizeof", "smooth", "snorm", "static", "static_assert", "static_cast", "std", "struct",
    "subroutine", "super", "switch", "target", "template", "this", "thread_local", "throw", "trait", "true",
    "try", "type", "typedef", "typeid", "typename", "typeof", "union", "unless", "unorm", "unsafe",
    "unsized", "use", "using", "var", "varying", "virtual", "volatile", "wgsl", "where", "while", "with",
    "writeonly", "yield",
];

/// The predeclared names that the back end writes, and those of its own locals and globals.
#[rustfmt::skip]
const IN_USE: &[&str] = &[
    "a", "abs", "acos", "all", "any", "array", "arrayLength", "asin", "at", "atan", "atomic", "atomicAdd",
    "atomicAnd", "atomicCompareExchangeWeak", "atomicExchange", "atomicLoad", "atomicMax", "atomicMin",
    "atomicOr", "atomicStore", "atomicXor", "axis", "b", "bitcast", "bits", "bool", "c", "ceil", "clamp",
    "cos", "cosh", "countOneBits", "d", "dot", "dpdx", "dpdxCoarse", "dpdxFine", "dpdy", "dpdyCoarse",
    "dpdyFine", "driver", "dx", "dy", "element", "exp2", "extractBits", "f16", "f32", "firstLeadingBit",
    "firstTrailingBit", "floor", "fma", "fract", "frexp", "function", "global_invocation_id", "i32",
    "input", "insertBits", "inverseSqrt", "ldexp", "length", "level", "local_invocation_id",
    "local_invocation_index", "log2", "main", "max", "min", "num_workgroups", "offset", "old", "output",
    "place", "pow", "private", "quadBroadcast", "quadSwapDiagonal", "quadSwapX", "quadSwapY",
    "quantizeToF16", "read", "read_write", "result", "reverseBits", "round", "sampler",
    "sampler_comparison", "saturate", "select", "sign", "sin", "sinh", "size", "sqrt", "storage",
    "storageBarrier", "subgroupAdd", "subgroupAll", "subgroupAnd", "subgroupAny", "subgroupBallot",
    "subgroupBroadcastFirst", "subgroupExclusiveAdd", "subgroupExclusiveMul", "subgroupMax", "subgroupMin",
    "subgroupMul", "subgroupOr", "subgroupShuffle", "subgroupXor", "subgroup_invocation_id",
    "subgroup_size", "tan", "tanh", "textureBarrier", "textureDimensions", "textureGather",
    "textureGatherCompare", "textureLoad", "textureNumLayers", "textureNumLevels", "textureNumSamples",
    "textureSample", "textureSampleBias", "textureSampleCompare", "textureSampleCompareLevel",
    "textureSampleGrad", "textureSampleLevel", "textureStore", "texture_2d", "texture_2d_array",
    "texture_3d", "texture_cube", "texture_cube_array", "texture_depth_2d", "texture_depth_2d_array",
    "texture_depth_cube", "texture_depth_cube_array", "texture_multisampled_2d", "texture_storage_2d",
    "texture_storage_2d_array", "texture_storage_3d", "trunc", "u32", "uniform", "value", "vec2", "vec2f",
    "vec2i", "vec2u", "vec3", "vec3f", "vec3i", "vec3u", "vec4", "vec4f", "vec4i", "vec4u", "word",
    "workgroup", "workgroupBarrier", "workgroupUniformLoad", "workgroup_id", "write",
];

#[test]
fn the_lists_can_be_searched() {
    assert!(KEYWORDS.is_sorted() && IN_USE.is_sorted());
}
