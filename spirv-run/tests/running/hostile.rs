//! Modules that no compiler would write get an error or a result, and never a panic or a hang.

use spirv_run::{Checks, Job, Options, Shader, spirv_types::Module};

use crate::module;

/// Names how many damaged copies of each module are tried.
const ROUNDS_VARIABLE: &str = "SHADERLITH_MUTATIONS";

#[test]
fn damaged_modules_do_not_panic() {
    let rounds = std::env::var(ROUNDS_VARIABLE).map_or(60, |rounds| rounds.parse().unwrap());
    let names = [
        "flow.opt.spv",
        "together.spv",
        "layouts.spv",
        "sampling.spv",
        "shade.spv",
        "place.spv",
        "stepping.spv",
        "kernel.spvasm",
    ];
    let mut results = 0;
    for (name, round) in names
        .into_iter()
        .flat_map(|name| (0..rounds).map(move |round| (name, round)))
    {
        let module = module(name);
        let mut random = fastrand::Rng::with_seed(round);
        let mut words = module.words().to_vec();
        let instructions: Vec<_> = module
            .instructions()
            .filter(|instruction| !instruction.operands.is_empty())
            .collect();
        for _ in 0..random.u32(1..3) {
            let instruction = instructions[random.usize(..instructions.len())];
            let start = instruction.offset as usize / 4;
            let operand = start + 1 + random.usize(..instruction.operands.len());
            match random.u32(..8) {
                0 => words[start] = words[start] & !0xffff | random.u32(..370),
                1 => words[operand] = [0, u32::MAX, 1 << 31, 1 << 16][random.usize(..4)],
                _ => words[operand] = random.u32(..module.bound()),
            }
        }

        let Ok(shader) = Shader::new(&words) else { continue };
        let mut options = Options::with_checks(if round % 3 == 0 { Checks::NONE } else { Checks::ALL });
        options.max_steps = 500;
        options.max_total_steps = 1;
        let job = Job::new();
        let outcome = if round % 3 == 1 {
            shader.trace(&job, &options, drop)
        } else {
            shader.run_with(&job, &options)
        };
        results += u64::from(outcome.is_ok());
    }
    assert!(
        results > rounds,
        "too few damaged modules ran for this to test much"
    );
}

/// A module whose functions each call the next `calls` times. The last calls `last`.
fn calling(functions: usize, calls: usize, last: &str) -> Shader {
    let mut text = String::from(
        "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %f0 \"main\"\n\
         OpExecutionMode %f0 LocalSize 1 1 1\nOpName %f0 \"first\"\n%void = OpTypeVoid\n%signature = OpTypeFunction %void\n",
    );
    for number in 0..functions {
        text += &format!("%f{number} = OpFunction %void None %signature\n%entry{number} = OpLabel\n");
        let callee = if number + 1 < functions {
            format!("%f{}", number + 1)
        } else {
            last.to_owned()
        };
        for call in (0..calls).filter(|_| !callee.is_empty()) {
            text += &format!("%call{number}_{call} = OpFunctionCall %void {callee}\n");
        }
        text += "OpReturn\nOpFunctionEnd\n";
    }
    Module::assemble(&text).unwrap().into()
}

#[test]
fn calls_are_bounded() {
    let refusal = |shader: Shader| shader.run(&Job::new()).unwrap_err().to_string();
    assert_eq!(refusal(calling(2, 1, "%f0")), "cannot run recursion, in `first`");
    assert_eq!(refusal(calling(100, 1, "")), "more than 64 levels of calls");
    assert_eq!(
        refusal(calling(60, 2, "")),
        "more than 65536 calls once all are inlined"
    );
}

#[test]
fn a_huge_buffer_is_not_made_up() {
    let text = "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1\nOpDecorate %Block Block\nOpMemberDecorate %Block 0 Offset 268435456
        OpDecorate %block DescriptorSet 0\nOpDecorate %block Binding 0
        %void = OpTypeVoid\n%signature = OpTypeFunction %void\n%uint = OpTypeInt 32 0\n%Block = OpTypeStruct %uint
        %pointer = OpTypePointer Uniform %Block\n%block = OpVariable %pointer Uniform
        %main = OpFunction %void None %signature\n%entry = OpLabel\n%value = OpLoad %Block %block\nOpReturn\nOpFunctionEnd";
    let shader = Shader::from(Module::assemble(text).unwrap());
    assert_eq!(
        shader.run(&Job::new()).unwrap_err().to_string(),
        "more than 67108864 bytes of buffers that the job does not give"
    );
}
