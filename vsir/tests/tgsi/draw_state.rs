//! Where Gallium's conventions differ from Vulkan's, and the options that depend on the draw.

use shader_common::{BuiltIn, DriverValueKind, Interpolation, ScalarType};
use spirv_run::Job;
use vsir::{DepthRange, Options, Target, TgsiOptions};

use crate::{
    disassemble,
    execute::{Vector, builtin, color, color_if_kept, execute, with_constants, with_driver_values},
    translate, with_state,
};

/// The built-in position that a value becomes, on a target of 16 by 8 pixels.
fn position(properties: &str, options: &Options, value: Vector) -> Vec<f32> {
    let text = format!("VERT\n{properties}\nDCL CONST[0]\nDCL OUT[0], POSITION\nMOV OUT[0], CONST[0]\nEND");
    let translation = translate(&text, options);
    let size = |kind, _| {
        vec![
            if kind == DriverValueKind::TargetWidth {
                16_f32
            } else {
                8.0
            }
            .to_bits(),
        ]
    };
    let job = with_driver_values(with_constants(&[value]), &translation, size);
    builtin(&execute(&translation, &job), BuiltIn::POSITION)
}

#[test]
fn depth_moves_to_vulkans_range_in_the_last_stage_only() {
    let near = [1.0, 2.0, -4.0, 4.0];
    let default = Options::default();
    assert_eq!(position("", &default, near), [1.0, 2.0, 0.0, 4.0]);
    assert_eq!(position("", &default, [1.0, 2.0, 4.0, 4.0]), [1.0, 2.0, 4.0, 4.0]);
    assert_eq!(position("PROPERTY NEXT_SHADER GEOM", &default, near), near);
    assert_eq!(
        position(
            "",
            &Options {
                rasterized: false,
                ..default
            },
            near
        ),
        near
    );
    let half = with_state(TgsiOptions {
        depth_range: DepthRange::ZeroToOne,
        ..TgsiOptions::default()
    });
    assert_eq!(position("", &half, near), near);
}

#[test]
fn a_window_position_undoes_the_viewport() {
    let (property, window) = ("PROPERTY VS_WINDOW_SPACE_POSITION 1", [12.0, 2.0, 0.25, 0.5]);
    assert_eq!(
        position(property, &Options::default(), window),
        [1.0, -1.0, 0.5, 2.0]
    );
    assert_eq!(
        position(property, &Options::new(Target::Wgpu), window),
        [1.0, 1.0, 0.5, 2.0]
    );
}

#[test]
fn the_fragment_position_follows_its_origin_and_centre() {
    for (origin, centre, [x, y]) in [
        ("UPPER_LEFT", "HALF_INTEGER", [3.5, 1.5]),
        ("UPPER_LEFT", "INTEGER", [3.0, 1.0]),
        ("LOWER_LEFT", "HALF_INTEGER", [3.5, 6.5]),
        ("LOWER_LEFT", "INTEGER", [3.0, 6.0]),
    ] {
        let text = format!(
            "FRAG\nPROPERTY FS_COORD_ORIGIN {origin}\nPROPERTY FS_COORD_PIXEL_CENTER {centre}
             DCL IN[0], POSITION, LINEAR\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND"
        );
        let outcome = execute(
            &translate(&text, &Options::default()),
            &Job::new().target([16, 8]),
        );
        let pixel = outcome.output("COLOR0").unwrap().get::<f32>(16 + 3).unwrap();
        assert_eq!(pixel[..2], [x, y], "{origin} {centre}");
    }
}

/// The clip distances and the cull distances of a vertex shader that has these lines.
fn distances(lines: &str, clip_planes: Option<u8>) -> [Vec<f32>; 2] {
    let text = format!("VERT\nDCL CONST[0..1]\nDCL OUT[0], POSITION\n{lines}\nMOV OUT[0], CONST[0]\nEND");
    let translation = translate(
        &text,
        &with_state(TgsiOptions {
            clip_planes,
            ..TgsiOptions::default()
        }),
    );

    let planes: [Vector; 3] = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 10.0]];
    let plane = |_, slot| {
        planes
            .get(slot as usize)
            .map_or(Vec::new(), |plane| plane.map(f32::to_bits).into())
    };
    let job = with_constants(&[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]]);
    let outcome = execute(&translation, &with_driver_values(job, &translation, plane));
    [BuiltIn::CLIP_DISTANCE, BuiltIn::CULL_DISTANCE].map(|distances| builtin(&outcome, distances))
}

#[test]
fn cull_distances_follow_the_clip_distances() {
    let lines = "PROPERTY NUM_CLIPDIST_ENABLED 3\nPROPERTY NUM_CULLDIST_ENABLED 2
                 DCL OUT[1], CLIPDIST\nDCL OUT[2], CLIPDIST[1]\nMOV OUT[1], CONST[0]\nMOV OUT[2], CONST[1]";
    assert_eq!(distances(lines, None), [vec![1.0, 2.0, 3.0], vec![4.0, 5.0]]);
    assert_eq!(
        distances(lines, Some(0b101)),
        [vec![1.0, 0.0, 3.0], vec![4.0, 5.0]]
    );
}

#[test]
fn user_planes_clip_the_clip_vertex_or_else_the_position() {
    assert!(distances("", None)[0].is_empty());
    assert_eq!(distances("", Some(0b101))[0], [1.0, 43.0]);
    assert_eq!(
        distances("DCL OUT[1], CLIPVERTEX\nMOV OUT[1], CONST[1]", Some(0b110))[0],
        [6.0, 87.0]
    );
    assert!(distances("PROPERTY VS_PROHIBIT_UCPS 1", Some(1))[0].is_empty());
}

const COLOR: &str = "FRAG\nPROPERTY FS_COLOR0_WRITES_ALL_CBUFS 1
                     DCL IN[0], COLOR, COLOR\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND";

#[test]
fn back_faces_read_the_back_colour() {
    let options = with_state(TgsiOptions {
        two_sided_color: true,
        ..TgsiOptions::default()
    });
    let [a, b, c] = [
        [-1.0, -1.0, 0.0, 1.0],
        [3.0, -1.0, 0.0, 1.0],
        [-1.0, 3.0, 0.0, 1.0],
    ];
    for triangle in [[a, b, c], [a, c, b]] {
        let job = Job::new()
            .input("COLOR0", [1.0_f32; 4])
            .input("BCOLOR0", [2.0_f32; 4])
            .triangles(&triangle);
        let face = color(
            "FRAG\nDCL IN[0], FACE, CONSTANT\nDCL OUT[0], COLOR\nMOV OUT[0], IN[0]\nEND",
            &options,
            &job,
        )[0];
        assert_eq!(
            color(COLOR, &options, &job),
            [if face > 0.0 { 1.0 } else { 2.0 }; 4]
        );
    }
}

#[test]
fn the_alpha_test_has_opengls_eight_functions() {
    let translation = translate(
        COLOR,
        &with_state(TgsiOptions {
            alpha_test: true,
            ..TgsiOptions::default()
        }),
    );
    // For an alpha that is below the threshold, at it, above it, and NaN.
    let outcomes = ["....", "x...", ".x..", "xx..", "..x.", "x.xx", ".xx.", "xxxx"];
    for (function, expected) in (1..).zip(outcomes) {
        let value = |kind, _| {
            vec![if kind == DriverValueKind::AlphaFunction {
                function
            } else {
                0.5_f32.to_bits()
            }]
        };
        let passes = [0.25, 0.5, 0.75, f32::NAN].map(|alpha| {
            let job = with_driver_values(
                Job::new().input("COLOR0", [0.5, 0.5, 0.5, alpha]),
                &translation,
                value,
            );
            if color_if_kept(&translation, &job).is_some() {
                'x'
            } else {
                '.'
            }
        });
        assert_eq!(String::from_iter(passes), expected, "function {function}");
    }
}

#[test]
fn colours_are_clamped_on_request() {
    let options = with_state(TgsiOptions {
        clamp_color: true,
        ..TgsiOptions::default()
    });
    let job = Job::new().input("COLOR0", [-1.0_f32, 0.25, 3.0, 1.0]);
    assert_eq!(color(COLOR, &options, &job), [0.0, 0.25, 1.0, 1.0]);
}

#[test]
fn a_sprites_coordinates_replace_the_chosen_inputs() {
    let text = "FRAG\nDCL IN[0], TEXCOORD[1], PERSPECTIVE\nDCL IN[1], TEXCOORD[2], PERSPECTIVE\nDCL IN[2], GENERIC[1], PERSPECTIVE\nEND";
    let options = with_state(TgsiOptions {
        sprite_texcoords: 0b10,
        ..TgsiOptions::default()
    });
    let builtins: Vec<_> = translate(text, &options)
        .interface
        .inputs
        .iter()
        .map(|input| input.builtin)
        .collect();
    assert_eq!(builtins, [Some(BuiltIn::POINT_COORD), None, None]);
}

#[test]
fn nested_endless_loops_share_one_budget() {
    let text = "FRAG\nDCL OUT[0], COLOR\nIMM[0] FLT32 {1.0, 0.0, 0.0, 0.0}
        BGNLOOP\nADD OUT[0].x, OUT[0], IMM[0]\nBGNLOOP\nADD OUT[0].y, OUT[0], IMM[0].xxxx\nCONT\nENDLOOP\nENDLOOP\nEND";
    let options = with_state(TgsiOptions {
        max_loop_iterations: Some(10),
        ..TgsiOptions::default()
    });
    assert_eq!(color(text, &options, &Job::new()), [1.0, 9.0, 0.0, 0.0]);
}

#[test]
fn colours_follow_the_shade_model_and_reach_every_target() {
    let smooth = translate(COLOR, &Options::default()).interface;
    assert_eq!(
        (smooth.inputs[0].interpolation, smooth.outputs.len()),
        (Some(Interpolation::Perspective), 1)
    );
    let target_types = vec![ScalarType::F32, ScalarType::U32];
    let state = TgsiOptions {
        flat_shading: true,
        color_targets: 3,
        target_types,
        ..TgsiOptions::default()
    };
    let flat = translate(COLOR, &with_state(state)).interface;
    assert_eq!(flat.inputs[0].interpolation, Some(Interpolation::Flat));
    let targets: Vec<_> = flat
        .outputs
        .iter()
        .map(|output| (output.location.unwrap(), output.scalar))
        .collect();
    assert_eq!(
        targets,
        [(0, ScalarType::F32), (1, ScalarType::U32), (2, ScalarType::F32)]
    );
}

#[test]
fn attributes_have_the_types_that_are_given() {
    let options = with_state(TgsiOptions {
        attribute_types: vec![ScalarType::I32],
        ..TgsiOptions::default()
    });
    let interface = translate("VERT\nDCL IN[0..1]\nEND", &options).interface;
    assert_eq!(
        [0, 1].map(|at| interface.inputs[at].scalar),
        [ScalarType::I32, ScalarType::F32]
    );
}

#[test]
fn tessellated_triangles_turn_the_other_way_about_vulkans_origin() {
    for (is_clockwise, mode) in [(0, "VertexOrderCw"), (1, "VertexOrderCcw")] {
        let text =
            format!("TESS_EVAL\nPROPERTY TES_PRIM_MODE 7\nPROPERTY TES_VERTEX_ORDER_CW {is_clockwise}\nEND");
        assert!(disassemble(&translate(&text, &Options::default())).contains(mode));
    }
}
