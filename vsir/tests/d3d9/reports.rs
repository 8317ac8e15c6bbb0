//! Faults that other translators have had, each under its public report.

use vsir::{D3d9Options, Options, SamplerChoice, shader_common::Dimension};

use crate::{device::check, translate, with};

fn sampler(choice: SamplerChoice) -> Options {
    with(D3d9Options {
        samplers: vec![choice],
        ..D3d9Options::default()
    })
}

/// <https://github.com/doitsujin/dxvk/issues/2016>
#[test]
fn a_constant_of_minus_infinity_times_zero_is_zero() {
    check(
        "vs_3_0 mad r0, -c2.y, c2.x, c0",
        &Options::default(),
        &[1.0, 2.0, 3.0, 4.0],
    );
}

/// <https://github.com/doitsujin/dxvk/pull/2294>
#[test]
fn guards_cost_time_so_they_are_left_out_where_they_can_be() {
    let is_guarded = |text: &str, options: &Options| {
        vsir::lift(text.as_bytes(), options)
            .unwrap()
            .to_string()
            .contains("_zero")
    };
    let plain = with(D3d9Options {
        zero_wins: false,
        ..D3d9Options::default()
    });
    assert!(is_guarded("vs_2_0 mul oPos, c0, c1", &Options::default()));
    assert!(!is_guarded("vs_2_0 mul oPos, c0, c1", &plain));
    assert!(!is_guarded(
        "vs_2_0 def c1, 2, 0, -3, 0 mul oPos.xz, c0, c1 dp3 oT0, c0, -c0",
        &Options::default()
    ));
    check("vs_2_0 mul r0.x, c2.x, c2.y", &plain, &[f32::NAN, 0.0, 0.0, 0.0]);
}

/// <https://github.com/doitsujin/dxvk/commit/c585ea251e>
#[test]
fn a_shadow_reference_may_lie_past_the_declared_mask() {
    let options = sampler(SamplerChoice {
        comparison: true,
        ..SamplerChoice::default()
    });
    check(
        "ps_3_0 dcl_texcoord v8.xy dcl_2d s0 texld r0, v8, s0",
        &options,
        &[1.0; 4],
    );
    check(
        "ps_3_0 dcl_color v8.xy dcl_2d s0 texld r0, v8, s0",
        &options,
        &[0.0; 4],
    );
    check("ps_3_0 dcl_2d s0 texldp r0, c0.xxxw, s0", &options, &[1.0; 4]);
}

/// <https://github.com/misyltoad/d9vk/issues/73> and <https://github.com/doitsujin/dxvk/pull/4513>
#[test]
fn the_callers_texture_type_wins() {
    let options = sampler(SamplerChoice {
        dimension: Some(Dimension::Cube),
        ..SamplerChoice::default()
    });
    check("ps_1_1 tex t0 mov r0, t0", &options, &[2.0; 4]);
    check("ps_2_0 dcl t0 dcl_2d s0 texld r0, t0, s0", &options, &[2.0; 4]);
}

/// <https://github.com/doitsujin/dxvk/commit/201d508626>
#[test]
fn texkill_tests_only_its_mask() {
    check(
        "ps_3_0 mov r0, c1 texkill r0.xz",
        &Options::default(),
        &[0.5, -0.25, 8.0, -2.0],
    );
}

/// <https://github.com/doitsujin/dxvk/pull/3764>
#[test]
fn a_relative_read_sees_exactly_the_defined_registers() {
    let run_of_four = "def c20, -1, 0, 0, 0 def c21, -2, 0, 0, 0 def c22, -3, 0, 0, 0 def c23, -4, 0, 0, 0";
    for (first, expected) in [
        (6, [7.0, -8.0, 9.0, 10.0]),
        (18, [19.0, -1.0, -2.0, -3.0]),
        (21, [-3.0, -4.0, 24.0, 25.0]),
    ] {
        let reads = ["x", "y", "z", "w"]
            .map(|lane| format!("mov r0.{lane}, c{first}[a0.{lane}].x"))
            .join(" ");
        check(
            &format!("vs_2_0 {run_of_four} mova a0, c0 {reads} def c8, -8, 0, 0, 0"),
            &Options::default(),
            &expected,
        );
    }
}

/// <https://github.com/doitsujin/dxvk/pull/2534>
#[test]
fn expp_has_one_result_from_model_2_on() {
    check("vs_2_0 expp r0, c0.z", &Options::default(), &[8.0; 4]);
}

/// <https://github.com/doitsujin/dxvk/commit/87b1f9fa2d>
#[test]
fn nrm_follows_its_mask() {
    check(
        "vs_2_0 nrm r0.zw, c5.yywx",
        &Options::default(),
        &[0.0, 0.0, 1.0, 2.5],
    );
}

/// <https://github.com/doitsujin/dxvk/commit/50c6974f3a>
#[test]
fn gradients_have_as_many_lanes_as_the_image() {
    for shape in ["2d", "cube", "volume"] {
        let text = format!("ps_3_0 dcl_{shape} s0 texldd oC0, c0, s0, c1, c3");
        let words = translate(&text, &Options::new(vsir::Target::Wgpu)).spirv;
        let module = naga::front::spv::Frontend::new(words.into_iter(), &Default::default())
            .parse()
            .unwrap();
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
        validator.validate(&module).unwrap();
    }
}

/// <https://github.com/doitsujin/dxvk/commit/b163503f7c>
#[test]
fn the_samplers_swizzle_applies_to_the_result() {
    check(
        "ps_3_0 dcl_texcoord v0 dcl_2d s0 texld r0.xyw, v0, s0.wzyx",
        &Options::default(),
        &[0.875, 0.5, 0.0, 0.375],
    );
}
