//! The words that a name from a shader must not be.

use super::syntax::Function;

/// The keywords of fxc and DXC, and those of C++ that either refuses.
const KEYWORDS: &str = "AppendStructuredBuffer BlendState Buffer ByteAddressBuffer CompileShader ComputeShader \
    ConstantBuffer ConsumeStructuredBuffer DepthStencilState DepthStencilView DomainShader GeometryShader HullShader \
    InputPatch LineStream NULL OutputPatch PixelShader PointStream RWBuffer RWByteAddressBuffer RWStructuredBuffer \
    RasterizerState RayDesc RayQuery RaytracingAccelerationStructure RenderTargetView ResourceDescriptorHeap \
    Sampler SamplerDescriptorHeap SamplerComparisonState SamplerState StructuredBuffer Texture \
    TextureBuffer TriangleStream VertexShader \
    alignas alignof asm asm_fragment auto break case catch cbuffer center centroid char class column_major compile \
    compile_fragment const const_cast constexpr continue decltype default defined delete discard do dynamic_cast else \
    enum explicit export extern false for friend fxgroup globallycoherent goto groupshared if in indices inline \
    inout interface line lineadj linear long main matrix mutable namespace new nointerpolation noperspective \
    nullptr operator out packoffset pass payload pixelfragment pixelshader point precise primitives private protected \
    public register reinterpret_cast return row_major sample sampler sampler1D sampler2D sampler3D samplerCUBE \
    sampler_state shared short signed sizeof snorm stateblock stateblock_state static static_assert static_cast \
    string struct switch tbuffer technique technique10 technique11 template texture this throw triangle \
    triangleadj true try typedef typeid typename uniform union unorm unsigned using vector vertexfragment \
    vertexshader vertices virtual void volatile while";

/// Each is also a keyword with a count, as in `float4` and `float4x3`.
const NUMBERS: [&str; 21] = [
    "bool",
    "double",
    "dword",
    "float",
    "float16_t",
    "float32_t",
    "float64_t",
    "half",
    "int",
    "int16_t",
    "int32_t",
    "int64_t",
    "min10float",
    "min12int",
    "min16float",
    "min16int",
    "min16uint",
    "uint",
    "uint16_t",
    "uint32_t",
    "uint64_t",
];

fn is_number_type(word: &str) -> bool {
    NUMBERS
        .iter()
        .filter_map(|number| word.strip_prefix(number))
        .any(|count| {
            matches!(
                count.as_bytes(),
                [] | [b'1'..=b'4'] | [b'1'..=b'4', b'x', b'1'..=b'4']
            )
        })
}

fn is_texture_type(word: &str) -> bool {
    let plain = ["RW", "RasterizerOrdered"]
        .iter()
        .find_map(|prefix| word.strip_prefix(prefix))
        .unwrap_or(word);
    let shape = plain.strip_prefix("Texture").or(plain.strip_prefix("texture"));
    let shape = shape.map(|shape| shape.strip_suffix("Array").unwrap_or(shape));
    matches!(shape, Some("1D" | "2D" | "2DMS" | "3D" | "Cube" | "CUBE"))
        || word.starts_with("RasterizerOrdered") && plain.ends_with("Buffer")
}

pub(super) fn is_reserved(word: &str) -> bool {
    static SORTED: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
        let mut words: Vec<_> = KEYWORDS.split(' ').collect();
        words.sort_unstable();
        words
    });
    SORTED.binary_search(&word).is_ok()
        || Function::from_name(word).is_some()
        || is_number_type(word)
        || is_texture_type(word)
}
