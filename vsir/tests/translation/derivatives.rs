//! Derivatives in control flow that varies between pixels.

use spirv_run::{Job, Shader};
use vsir::{
    Options, Target,
    ir::{self, Op, Program, Role},
    pass::derivatives::hoist_derivatives,
};

use crate::{translate, validate_with_naga};

fn shader(code: &str) -> String {
    format!(
        "ps_5_0
        dcl_globalFlags refactoringAllowed
        dcl_constantbuffer CB0[2], immediateIndexed
        dcl_sampler s0, mode_default
        dcl_sampler s1, mode_comparison
        dcl_resource_texture2d (float,float,float,float) t0
        dcl_resource_texturecubearray (float,float,float,float) t1
        dcl_resource_texture2d (float,float,float,float) t2
        dcl_input_ps_siv linear noperspective v0.xyzw, position
        dcl_input_ps linear v1.xyzw
        dcl_output o0.xyzw
        dcl_temps 3
        {code}
        ret"
    )
}

fn hoisted(code: &str, target: Target) -> Option<Program> {
    let options = Options::new(target);
    let mut program = vsir::lift(shader(code).as_bytes(), &options).unwrap();
    let has_changed = hoist_derivatives(&mut program, &options);
    ir::verify(&program).unwrap();
    has_changed.then_some(program)
}

/// Whether all derivatives are taken before the entry point's first marker or call.
fn are_all_early(program: &Program) -> bool {
    let main = program.functions[0].range();
    let is_straight = |each: &&ir::Instruction| !each.op.is_marker() && each.op != Op::Call;
    let early = program.instructions[main.clone()]
        .iter()
        .take_while(is_straight)
        .count();
    program.instructions.iter().enumerate().all(|(position, each)| {
        let has_gradients = each
            .operands
            .of(&program.operands)
            .iter()
            .any(|it| it.role == Role::GradientX);
        let takes_them =
            each.op.is_derivative() || each.op == Op::QueryLevel || each.op == Op::Sample && !has_gradients;
        !takes_them || (main.start..main.start + early).contains(&position)
    })
}

const OPERATIONS: &[&str] = &[
    "deriv_rtx_coarse o0.xy, v1.zwzz",
    "deriv_rty_fine_sat o0.x, -|v1.y|",
    "deriv_rtx o0.xw, v0.xxxw",
    "deriv_rty o0.x, cb0[1].x",
    "mov r1.xy, v1.wzww\nderiv_rtx o0.xy, r1.yxyy",
    "sample o0.xyzw, v1.xyxx, t0.xyzw, s0",
    "sample o0.xyzw, v1.xyzw, t1.xyzw, s0",
    "add r1.x, v1.z, v1.w\nsample_b o0.xyzw, v1.xyxx, t0.xyzw, s0, r1.x",
    "sample_c o0.x, v1.xyxx, t2.xxxx, s1, v1.z",
    "lod o0.x, v1.xyxx, t0.yyyy, s0",
];

#[test]
fn a_derivative_of_an_input_leaves_every_kind_of_varying_flow() {
    let flows = [
        "if_nz v1.x\n@\nendif",
        "if_nz cb0[0].x\nif_z v1.x\nelse\n@\nendif\nendif",
        "lt r0.x, v1.x, cb0[0].x\nswitch r0.x\ncase l(0)\n@\nbreak\nendswitch",
        "switch cb0[0].x\ncase l(0)\nbreakc_nz v1.x\n@\nbreak\nendswitch",
        "loop\nbreakc_nz v1.x\n@\nendloop",
        "retc_nz v1.x\n@",
        "callc_nz v1.x, l0\nret\nlabel l0\n@",
        "mov r0.x, cb0[0].x\nif_nz cb0[0].z\nif_nz cb0[0].y\nmov r0.x, v1.x\nendif\nif_nz r0.x\n@\nendif\nendif",
    ];
    for (flow, operation) in flows
        .iter()
        .flat_map(|flow| OPERATIONS.iter().map(move |each| (flow, each)))
    {
        let code = flow.replace('@', operation);
        let program = hoisted(&code, Target::Vulkan11).unwrap_or_else(|| panic!("nothing moved:\n{code}"));
        assert!(are_all_early(&program), "{program}");
        if !operation.starts_with("lod") {
            assert!(are_all_early(&hoisted(&code, Target::Wgpu).unwrap()), "{code}");
            validate_with_naga(&translate(&shader(&code), &Options::new(Target::Wgpu))).unwrap();
        }
    }
}

#[test]
fn nothing_moves_where_all_pixels_agree() {
    for flow in [
        "@",
        "if_nz v1.x\nendif\n@",
        "lt r0.x, cb0[0].x, l(1.0)\nif_nz r0.x\n@\nendif",
        "retc_nz cb0[0].x\n@",
    ] {
        for operation in OPERATIONS {
            let code = flow.replace('@', operation);
            assert!(hoisted(&code, Target::Vulkan11).is_none(), "{code}");
        }
    }
}

#[test]
fn a_value_that_may_have_changed_is_not_taken_for_the_input() {
    for code in [
        "mov r1.x, v1.x\nif_nz v1.y\nadd r1.x, r1.x, r1.x\nderiv_rtx o0.x, r1.x\nendif",
        "mov r1.x, v1.x\nloop\nbreakc_nz v1.y\nderiv_rtx o0.x, r1.x\nmov r1.x, v1.z\nendloop",
        "if_nz v1.y\nmov r1.x, v1.x\nelse\nderiv_rtx o0.x, r1.x\nendif",
        "mov r1.x, v1.x\ncall l0\nif_nz v1.y\nderiv_rtx o0.x, r1.x\nendif\nret\nlabel l0\nmov r1.x, v1.z",
    ] {
        assert!(hoisted(code, Target::Vulkan11).is_none(), "{code}");
    }
}

#[test]
fn a_pixel_that_branches_alone_gets_the_right_derivative() {
    let text = "ps_5_0\ndcl_input_ps linear v1.x\ndcl_output o0.x\ndcl_temps 1\nlt r0.x, v1.x, l(3.0)
        if_nz r0.x\nderiv_rtx o0.x, v1.x\nendif\nret";
    let translation = translate(text, &Options::default());
    let shader = Shader::translated(&translation.spirv, &translation.interface).unwrap();
    let corners = [0_f32, 0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 0.0].repeat(2);
    let outcome = shader.run(&Job::new().input("TEXCOORD1", corners)).unwrap();

    assert_eq!(outcome.errors().count(), 0);
    let colours = outcome.output("SV_Target0").unwrap();
    assert_eq!(
        [0, 1].map(|pixel| colours.get::<f32>(pixel).unwrap()[0]),
        [4.0, 0.0]
    );
}
