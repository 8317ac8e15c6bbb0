//! The fixed-function stages around a shader, and the options that add them.

use vsir::{
    D3d9Options, Options, SamplerChoice,
    shader_common::{BuiltIn, DriverValueKind::*, ScalarType},
};

use crate::{
    device::{State, assert_near, check, run, run_job},
    with,
};

const POSITION: &str = "vs_2_0 dcl_position v0 mov oPos, v0";

#[test]
fn varyings_are_clamped_before_model_3_and_have_defaults() {
    let cases: [(&str, &str, [f32; 4]); 6] = [
        ("vs_2_0 mov oD1, c1", "COLOR1", [0.5, 0.0, 1.0, 0.0]),
        (
            "vs_3_0 dcl_color1 o3 mov o3, c1",
            "COLOR1",
            [0.5, -0.25, 8.0, -2.0],
        ),
        ("vs_2_0 mov oD0.x, c1", "COLOR0", [0.5, 1.0, 1.0, 1.0]),
        (POSITION, "COLOR0", [1.0; 4]),
        (POSITION, "TEXCOORD5", [0.0; 4]),
        (
            "vs_3_0 dcl_texcoord o1.xy dcl_texcoord1 o1.zw mov o1, c0",
            "TEXCOORD1",
            [0.0, 0.0, 3.0, 4.0],
        ),
    ];
    for (text, output, expected) in cases {
        assert_near(&run(text, &Options::default(), &[], output), &expected, text);
    }
}

#[test]
fn fog_has_each_mode() {
    let options = with(D3d9Options {
        fog: true,
        ..D3d9Options::default()
    });
    // The pixel's z is 0.5, and its w is 2.
    let triangle = [
        [-4.0, -4.0, 0.5, 2.0],
        [12.0, -4.0, 0.5, 2.0],
        [-4.0, 12.0, 0.5, 2.0],
    ];
    let modes = [
        (0.0, 0.0, 0.25),
        (1.0, 0.0, 0.223_130),
        (2.0, 0.0, 0.105_399),
        (3.0, 0.0, 1.0),
        (3.0, 1.0, 0.75),
        (4.0, 0.0, 1.0),
    ];
    for (mode, uses_w, visibility) in modes {
        let state: State<'_> = &[
            (FogMode, &[mode]),
            (FogUsesW, &[uses_w]),
            (FogDensity, &[3.0]),
            (FogStart, &[1.0]),
            (FogEnd, &[5.0]),
            (FogColor, &[0.0, 1.0, 0.0, 0.0]),
        ];
        let outcome = run_job("ps_1_1 mov r0, v1", &options, state, |job| {
            job.triangles(&triangle)
        });
        let color = outcome.output("COLOR0").unwrap().get(0).unwrap();
        assert_near(
            &color,
            &[visibility, 1.0 - visibility, 0.5 * visibility, 0.25],
            &format!("mode {mode}"),
        );
    }

    check("ps_3_0 mov r0, c0", &options, &[1.0, 2.0, 3.0, 4.0]);
    assert_eq!(run("vs_2_0 mov oD1, c3.x", &options, &[], "FOG0")[0], 0.25);
    assert_eq!(
        run("vs_2_0 mov oD1, c3.x mov oFog, c0.w", &options, &[], "FOG0")[0],
        1.0
    );
}

#[test]
fn the_alpha_test_compares_eight_bits() {
    let options = with(D3d9Options {
        alpha_test: true,
        ..D3d9Options::default()
    });
    // 0.25 is 63.75 of 255, so it equals 64.
    let passes = |function: u8, reference| {
        let state: State<'_> = &[
            (AlphaFunction, &[function.into()]),
            (AlphaReference, &[reference]),
        ];
        !run("ps_3_0 mov oC0, c3.x", &options, state, "COLOR0").is_empty()
    };
    let passing = |reference| {
        (1..=8)
            .filter(|&function| passes(function, reference))
            .collect::<Vec<u8>>()
    };
    assert_eq!(passing(65.0), [2, 4, 6, 8]);
    assert_eq!(passing(64.0), [3, 4, 7, 8]);
    assert_eq!(passing(63.0), [5, 6, 7, 8]);
}

#[test]
fn planes_clip_the_position_before_it_is_moved() {
    let options = with(D3d9Options {
        clip_planes: 0b10010,
        half_pixel: true,
        ..D3d9Options::default()
    });
    let state: State<'_> = &[
        (ClipPlane, &[1.0, 0.0, 0.0, 1.0]),
        (ViewportWidth, &[8.0]),
        (ViewportHeight, &[4.0]),
    ];
    let outcome = run_job(POSITION, &options, state, |job| job);
    assert_eq!(
        outcome.output("POSITION0").unwrap().get::<f32>(0).unwrap(),
        [0.75, -1.0, 0.25, 2.0]
    );
    let distances = outcome
        .outputs
        .iter()
        .filter(|output| output.builtin == Some(BuiltIn::CLIP_DISTANCE));
    assert_eq!(
        distances
            .flat_map(|output| output.get::<f32>(0).unwrap())
            .collect::<Vec<_>>(),
        [2.5, 2.5]
    );
}

#[test]
fn the_point_size_is_clamped_only_with_the_option() {
    let size = |text: &str, point_size| {
        let state: State<'_> = &[
            (PointSize, &[3.0]),
            (PointSizeMin, &[2.0]),
            (PointSizeMax, &[6.0]),
        ];
        let outcome = run_job(
            text,
            &Options {
                point_size,
                ..Options::default()
            },
            state,
            |job| job,
        );
        let output = outcome
            .outputs
            .iter()
            .find(|output| output.builtin == Some(BuiltIn::POINT_SIZE));
        output.unwrap().get::<f32>(0).unwrap()[0]
    };
    assert_eq!(size("vs_2_0 mov oPts, c1.z", false), 8.0);
    assert_eq!(size("vs_2_0 mov oPts, c1.z", true), 6.0);
    assert_eq!(size("vs_3_0 dcl_psize o2 mov o2, c1.x", true), 2.0);
    assert_eq!(size(POSITION, true), 3.0);
}

#[test]
fn a_projected_stage_divides_only_up_to_1_3() {
    let samplers = vec![SamplerChoice {
        projected: true,
        ..SamplerChoice::default()
    }];
    let options = with(D3d9Options {
        samplers,
        ..D3d9Options::default()
    });
    check("ps_1_3 tex t0 mov r0, t0", &options, &[0.125, 0.375, 0.5, 0.875]);
    check("ps_1_4 texld r0, t0", &options, &[0.375, 0.625, 0.5, 0.875]);
}

#[test]
fn integer_attributes_become_floats() {
    let options = with(D3d9Options {
        attribute_types: vec![ScalarType::F32, ScalarType::I32],
        ..D3d9Options::default()
    });
    let outcome = run_job(
        "vs_2_0 dcl_normal v1 mul oT0, v1, c3.y",
        &options,
        &[],
        |mut job| {
            job.inputs.clear();
            job.input("NORMAL0", [-5_i32, 6, 7, 8])
        },
    );
    assert_eq!(
        outcome.output("TEXCOORD0").unwrap().get::<f32>(0).unwrap(),
        [-2.5, 3.0, 3.5, 4.0]
    );
}

#[test]
fn software_shaders_can_have_8192_constants() {
    let options = with(D3d9Options {
        vertex_constants: 8192,
        ..D3d9Options::default()
    });
    check(
        "vs_3_sw mova a0.x, c0.x add r0, c8190[a0.x], c5000",
        &options,
        &[13191.0, 0.0, 2.0, 4.0],
    );
}
