//! The edges of single operations, on operands that are loaded and on constants that are folded.

use spirv_run::{Job, Kind, Shader, spirv_types::Module};

/// The type of the operands and of the result, the instruction, its operands' bits and the result's.
/// `None` is a result that SPIR-V leaves open.
type Case = (
    &'static str,
    &'static str,
    &'static str,
    &'static [u64],
    Option<u64>,
);

const fn f(value: f32) -> u64 {
    value.to_bits() as u64
}

const fn i(value: i32) -> u64 {
    value as u32 as u64
}

const NAN: u64 = 0x7fc0_0000;

#[rustfmt::skip]
const CASES: &[Case] = &[
    ("u32", "u32", "OpSDiv", &[i(-7), 2], Some(i(-3))),
    ("u32", "u32", "OpSRem", &[i(-7), 2], Some(i(-1))),
    ("u32", "u32", "OpSMod", &[i(-7), 2], Some(1)),
    ("u32", "u32", "OpSDiv", &[i(i32::MIN), i(-1)], None),
    ("u32", "u32", "OpUMod", &[7, 0], None),
    ("u16", "u16", "OpIMul", &[300, 300], Some(24464)),
    ("u16", "u16", "OpShiftRightArithmetic", &[0x8000, 3], Some(0xf000)),
    ("u32", "u32", "OpShiftRightArithmetic", &[i(-9), 1], Some(i(-5))),
    ("u64", "u64", "OpShiftLeftLogical", &[3, 62], Some(3 << 62)),
    ("u32", "u32", "OpBitFieldSExtract", &[0xf00, 8, 4], Some(i(-1))),
    ("u32", "u32", "OpBitFieldUExtract", &[u32::MAX as u64, 0, 32], Some(u32::MAX as u64)),
    ("u32", "u32", "OpBitFieldUExtract", &[1, 30, 3], None),
    ("u32", "u32", "OpBitFieldInsert", &[0xffff, 0, 4, 8], Some(0xf00f)),
    ("u16", "u16", "OpBitReverse", &[1], Some(0x8000)),
    ("u16", "u64", "OpSConvert", &[0xffff], Some(u64::MAX)),
    ("u64", "u16", "OpUConvert", &[0x1_0001_0002], Some(2)),
    ("u32", "u32", "FindSMsb", &[i(-256)], Some(7)),
    ("u32", "u32", "FindUMsb", &[0], Some(i(-1))),
    ("u32", "u32", "SClamp", &[i(-5), i(-2), 9], Some(i(-2))),

    ("f32", "u32", "OpConvertFToS", &[f(-2147483648.0)], Some(1 << 31)),
    ("f32", "u32", "OpConvertFToS", &[f(2147483648.0)], None),
    ("f32", "u32", "OpConvertFToU", &[f(-0.5)], Some(0)),
    ("f32", "u32", "OpConvertFToU", &[NAN], None),
    ("f64", "u64", "OpConvertFToS", &[(i64::MIN as f64).to_bits()], Some(1 << 63)),
    ("u64", "f32", "OpConvertUToF", &[(1 << 60) + (1 << 36) + 1], Some(f(1152921642045800448.0))),
    ("f64", "f16", "OpFConvert", &[0x3ff0_0200_0000_0001], Some(0x3c01)),
    ("f32", "f16", "OpFConvert", &[f(65520.0)], Some(0x7c00)),
    ("f32", "f32", "OpQuantizeToF16", &[f(-1e-5)], Some(f(-0.0))),

    ("f32", "f32", "OpFAdd", &[1, 1], Some(2)),
    ("f16", "f16", "OpFAdd", &[0x6800, 0x3c00], Some(0x6800)),
    ("f32", "f32", "OpFMod", &[f(-1.0), f(4.0)], Some(f(3.0))),
    ("f32", "f32", "OpFRem", &[f(-1.0), f(4.0)], Some(f(-1.0))),
    ("f32", "f32", "OpFNegate", &[0x7f80_0001], Some(0xff80_0001)),
    // The product is 2^-24 - 2^-70. Rounded twice, the sum would go up from just below a tie.
    ("f32", "f32", "Fma", &[0x3f80_0001, 0x337f_fffe, 0x3f80_0001], Some(0x3f80_0001)),
    ("f32", "f32", "RoundEven", &[f(2.5)], Some(f(2.0))),
    ("f32", "f32", "Round", &[f(2.5)], Some(f(3.0))),
    ("f32", "f32", "Ceil", &[f(-0.5)], Some(f(-0.0))),
    ("f32", "f32", "Floor", &[f(-0.5)], Some(f(-1.0))),
    ("f32", "f32", "Trunc", &[f(-1.9)], Some(f(-1.0))),
    ("f32", "f32", "NMin", &[NAN, f(2.0)], Some(f(2.0))),
    ("f32", "f32", "FMin", &[f(2.0), NAN], Some(NAN)),
    ("f32", "f32", "NClamp", &[NAN, f(0.0), f(1.0)], Some(f(0.0))),
    ("f32", "f32", "Pow", &[f(3.0), f(4.0)], Some(f(81.0))),
    ("f32", "f32", "Pow", &[f(0.0), f(2.0)], Some(f(0.0))),
    ("f32", "f32", "Sqrt", &[f(-1.0)], Some(NAN)),
    ("f32", "f32", "SmoothStep", &[f(0.0), f(4.0), f(1.0)], Some(f(0.15625))),
];

fn module(&(from, to, operation, operands, _): &Case, folds: bool) -> Shader {
    let bits = &from[1..];
    let mut constants = String::new();
    let mut code = String::new();
    for (index, operand) in operands.iter().enumerate() {
        constants += &format!(
            "%index{index} = OpConstant %u32 {index}\n%bits{index} = OpConstant %u{bits} {operand}\n"
        );
        code += &format!("%place{index} = OpAccessChain %to_u{bits} %operands %zero %index{index}\n");
        code += &format!("%loaded{index} = OpLoad %u{bits} %place{index}\n");
        code += &format!(
            "%operand{index} = OpBitcast %{from} %{}{index}\n",
            if folds { "bits" } else { "loaded" }
        );
    }
    let instruction = if operation.starts_with("Op") {
        format!("{operation} %{to}")
    } else {
        format!("OpExtInst %{to} %glsl {operation}")
    };
    let operands: String = (0..operands.len())
        .map(|index| format!(" %operand{index}"))
        .collect();
    let text = format!(
        r#"OpCapability Shader
        %glsl = OpExtInstImport "GLSL.std.450"
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize 1 1 1
        OpDecorate %list ArrayStride 8
        OpMemberDecorate %Operands 0 Offset 0
        OpMemberDecorate %Result 0 Offset 0
        OpDecorate %Operands Block
        OpDecorate %Result Block
        OpDecorate %operands Binding 0
        OpDecorate %result Binding 1
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %u16 = OpTypeInt 16 0
        %u32 = OpTypeInt 32 0
        %u64 = OpTypeInt 64 0
        %f16 = OpTypeFloat 16
        %f32 = OpTypeFloat 32
        %f64 = OpTypeFloat 64
        %list = OpTypeRuntimeArray %u{bits}
        %Operands = OpTypeStruct %list
        %Result = OpTypeStruct %{to}
        %to_u{bits} = OpTypePointer StorageBuffer %u{bits}
        %to_Operands = OpTypePointer StorageBuffer %Operands
        %to_Result = OpTypePointer StorageBuffer %Result
        %zero = OpConstant %u32 0
        {constants}
        %operands = OpVariable %to_Operands StorageBuffer
        %result = OpVariable %to_Result StorageBuffer
        %main = OpFunction %void None %signature
        %entry = OpLabel
        {code}
        %value = {instruction}{operands}
        %whole = OpCompositeConstruct %Result %value
        OpStore %result %whole
        OpReturn
        OpFunctionEnd"#
    );
    Module::assemble(&text).unwrap().into()
}

#[test]
fn operations_keep_their_edges() {
    for case @ &(.., operands, expected) in CASES {
        for folds in [false, true] {
            let outcome = module(case, folds)
                .run(&Job::new().resource("0.0", operands).resource("0.1", [0u64]))
                .unwrap();
            let is_open = outcome
                .reports
                .iter()
                .any(|report| report.kind == Kind::Uninitialized);
            let result = outcome.resource("0.1").unwrap().to_vec::<u64>()[0];
            assert_eq!((!is_open).then_some(result), expected, "{case:x?}");
            assert!(
                !is_open || ![0, u32::MAX.into()].contains(&result),
                "{case:x?} is right by luck"
            );
        }
    }
}

#[test]
fn an_instruction_that_is_not_built_is_refused_by_name() {
    let error = module(&("u32", "u32", "OpColorAttachmentReadEXT", &[0], None), false)
        .run(&Job::new())
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot run the instruction OpColorAttachmentReadEXT"
    );
    let error = module(&("u32", "u32", "IMix", &[0, 0, 0], None), false)
        .run(&Job::new())
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "cannot run the instruction IMix of GLSL.std.450"
    );
}
