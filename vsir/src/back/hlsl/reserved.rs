//! The words that a name from a shader must not be.

use std::sync::LazyLock;

use foldhash::HashSet;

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

fn number_types() -> impl Iterator<Item = String> {
    let vectors = (1..=4).map(|count| count.to_string());
    let matrices = (1..=4).flat_map(|rows| (1..=4).map(move |columns| format!("{rows}x{columns}")));
    let counts = vectors.chain(matrices).chain([String::new()]);
    counts.flat_map(|count| NUMBERS.map(|number| format!("{number}{count}")))
}

fn resource_types() -> impl Iterator<Item = String> {
    let shapes = ["1D", "2D", "2DMS", "3D", "Cube", "CUBE"].into_iter();
    let textures = shapes.flat_map(|shape| ["", "Array"].map(|layers| format!("{shape}{layers}")));
    let textures = textures.flat_map(|shape| ["Texture", "texture"].map(|word| format!("{word}{shape}")));
    let kinds = textures.chain(["Buffer", "ByteAddressBuffer", "StructuredBuffer"].map(str::to_owned));
    kinds.flat_map(|kind| ["", "RW", "RasterizerOrdered"].map(|access| format!("{access}{kind}")))
}

pub(super) fn is_reserved(word: &str) -> bool {
    static WORDS: LazyLock<HashSet<String>> = LazyLock::new(|| {
        let plain = KEYWORDS
            .split(' ')
            .chain(Function::ALL.iter().map(|function| function.name()));
        plain
            .map(str::to_owned)
            .chain(number_types())
            .chain(resource_types())
            .collect()
    });
    WORDS.contains(word)
}
