//! SPIR-V modules.

use harness::Format::Spirv;
use shader_common::Limit::*;

use super::{Endless, Make::*, Reader::*, Shape, assembled, comments, each, links_for};

/// A little less than what a row of a layout's table counts as.
const ROW_BYTES: usize = 192;

#[rustfmt::skip]
pub(super) const GROWING: &[Shape] = &[
    Shape { name: "comments", format: Spirv, limit: InputBytes, usual: 100_000,
        make: Text(|size| comments(";", size) + &shader("", "", "")),
        readers: &[SpirvCheck] },
    Shape { name: "long strings", format: Spirv, limit: InputBytes, usual: 100_000,
        make: Binary(|size| {
            let source = format!("OpSourceExtension \"{}\"\n", "s".repeat(8187));
            assembled(Spirv, &shader(&source.repeat(size.div_ceil(8192)), "", ""))
        }),
        readers: &[SpirvCheck, SpirvReflect, SpirvDump, SpirvLower] },
    Shape { name: "straight code", format: Spirv, limit: Instructions, usual: 2000,
        make: Both(|count| shader("", "", &each(count, |at| format!("%{} = OpIAdd %uint %one %one\n", at + 100)))),
        readers: &[SpirvCheck, SpirvReflect, SpirvDump] },
    Shape { name: "calls of a builtin", format: Spirv, limit: Instructions, usual: 2000,
        make: Binary(|count| assembled(Spirv, &kernel(count))),
        readers: &[SpirvLower] },
    Shape { name: "nested structs", format: Spirv, limit: TypeDepth, usual: 6,
        make: Both(|depth| block(&(0..depth).map(|at| vec![at]).collect::<Vec<_>>())),
        readers: &[SpirvCheck, SpirvReflect, SpirvReport, SpirvRust] },
    Shape { name: "a ring of structs and pointers", format: Spirv, limit: Types, usual: 200,
        make: Binary(|count| assembled(Spirv, &ring(count.div_ceil(2)))),
        readers: &[SpirvCheck, SpirvReflect] },
    Shape { name: "shared structs", format: Spirv, limit: OutputBytes, usual: 100_000,
        make: Both(|size| block(&pairs(size / ROW_BYTES))),
        readers: &[SpirvReport] },
    Shape { name: "entry points that share a long name", format: Spirv, limit: OutputBytes, usual: 100_000,
        make: Both(|size| inputs(size.div_ceil(20_000), 1)
            .replace("OpDecorate", &format!("OpName %input \"{}\" OpDecorate", "n".repeat(20_000)))),
        readers: &[SpirvReflect] },
    Shape { name: "inputs", format: Spirv, limit: Registers, usual: 32,
        make: Both(|count| inputs(1, count)),
        readers: &[SpirvCheck, SpirvReflect] },
    Shape { name: "samplers", format: Spirv, limit: Resources, usual: 50,
        make: Both(|count| shader(
            &each(count, |at| format!("OpDecorate %s{at} Binding {at}\n")),
            &("%sampler = OpTypeSampler %handle = OpTypePointer UniformConstant %sampler\n".to_owned()
                + &each(count, |at| format!("%s{at} = OpVariable %handle UniformConstant\n"))),
            &each(count, |at| format!("%l{at} = OpLoad %sampler %s{at}\n")))),
        readers: &[SpirvCheck, SpirvReflect] },
    Shape { name: "entry points", format: Spirv, limit: Resources, usual: 50,
        make: Both(|count| inputs(count, 1)),
        readers: &[SpirvCheck, SpirvReflect] },
];

#[rustfmt::skip]
pub(super) const ENDLESS: &[Endless] = &[
    Endless { name: "spirv: structs that double 28 times", limit: OutputBytes,
        make: || Ok(block(&pairs(1 << 29)).into()), readers: &[SpirvReport] },
    Endless { name: "spirv: 10,000 entry points with 10,000 inputs each", limit: OutputBytes,
        make: || Ok(inputs(10_000, 10_000).into()), readers: &[SpirvCheck, SpirvReflect] },
    Endless { name: "spirv: an array of four billion inputs", limit: Registers,
        make: || Ok(inputs(1, 4_000_000_000).into()), readers: &[SpirvCheck, SpirvReflect] },
];

fn shader(annotations: &str, globals: &str, code: &str) -> String {
    format!(
        "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"
         {annotations}
         %void = OpTypeVoid %signature = OpTypeFunction %void %uint = OpTypeInt 32 0 %one = OpConstant %uint 1
         {globals}
         %main = OpFunction %void None %signature %start = OpLabel {code} OpReturn OpFunctionEnd"
    )
}

fn kernel(calls: usize) -> String {
    let import =
        "%max = OpFunction %uint None %two %a = OpFunctionParameter %uint %b = OpFunctionParameter %uint";
    let code = each(calls, |at| {
        format!("%{} = OpFunctionCall %uint %max %one %one\n", at + 100)
    });
    let globals = format!("%two = OpTypeFunction %uint %uint %uint {import} OpFunctionEnd");
    shader(
        "OpDecorate %max LinkageAttributes \"_Z3maxjj\" Import",
        &globals,
        &code,
    )
    .replace("Shader", "Kernel")
    .replace("Logical GLSL450", "Physical64 OpenCL")
    .replace("GLCompute", "Kernel")
}

fn inputs(entry_points: usize, length: usize) -> String {
    let entries = each(entry_points, |at| {
        format!("OpEntryPoint Vertex %main \"e{at}\" %input\n")
    });
    let globals = format!(
        "%length = OpConstant %uint {length} %array = OpTypeArray %uint %length
         %in = OpTypePointer Input %array %input = OpVariable %in Input"
    );
    shader(&(entries + "OpDecorate %input Location 0"), &globals, "")
}

/// Structs that each hold the address of the one before, the first that of the last.
fn ring(length: usize) -> String {
    let offsets = each(length, |at| format!("OpMemberDecorate %s{at} 0 Offset 0\n"));
    let link = |at| {
        let next = (at + 1) % length;
        format!("%s{at} = OpTypeStruct %p{at} %p{next} = OpTypePointer PhysicalStorageBuffer %s{at}\n")
    };
    shader(
        &offsets,
        &format!(
            "OpTypeForwardPointer %p0 PhysicalStorageBuffer\n{}",
            each(length, link)
        ),
        "",
    )
}

/// Structs whose last spells out to `count` members.
fn pairs(count: usize) -> Vec<Vec<usize>> {
    let links = links_for(count);
    (0..links[0]).map(|at| vec![at; 2]).chain([links]).collect()
}

/// A storage buffer of the last of these structs. Each is given as its members: 0 for a word, or a struct from 1.
fn block(structs: &[Vec<usize>]) -> String {
    let (mut sizes, mut offsets) = (vec![4], String::new());
    let mut types = "%t0 = OpTypeFloat 32\n".to_owned();
    for (number, members) in (1..).zip(structs) {
        let mut size = 0_u64;
        types += &format!("%t{number} = OpTypeStruct ");
        for (index, &member) in members.iter().enumerate() {
            offsets += &format!("OpMemberDecorate %t{number} {index} Offset {size}\n");
            types += &format!("%t{member} ");
            size += sizes[member];
        }
        sizes.push(size);
    }
    let last = structs.len();
    shader(
        &format!("OpDecorate %t{last} Block OpDecorate %buffer Binding 0 {offsets}"),
        &format!("{types} %to = OpTypePointer StorageBuffer %t{last} %buffer = OpVariable %to StorageBuffer"),
        "",
    )
}
