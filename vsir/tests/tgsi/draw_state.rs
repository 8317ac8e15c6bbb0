//! Where Gallium's conventions differ from Vulkan's, and the options that depend on the draw.

use shader_common::{BuiltIn, DriverValueKind, Interpolation, ScalarType};
use vsir::{DepthRange, Options, Target, TgsiOptions, ir::Place};

use crate::{
    disassemble,
    evaluate::{Given, Vector, first, run},
    translate, with_state,
};

const SIZE: &[(DriverValueKind, &[Vector])] = &[
    (DriverValueKind::TargetWidth, &[[16.0; 4]]),
    (DriverValueKind::TargetHeight, &[[8.0; 4]]),
];

fn position(properties: &str, options: &Options, value: Vector) -> Vec<f32> {
    let text = format!("VERT\n{properties}\nDCL IN[0]\nDCL OUT[0], POSITION\nMOV OUT[0], IN[0]\nEND");
    first(
        &text,
        options,
        &Given {
            inputs: &[(Place::Location(0), value)],
            driver: SIZE,
            ..Given::default()
        },
    )
}

#[test]
fn depth_moves_to_vulkans_range_in_the_last_stage_only() {
    let (near, default) = ([1.0, 2.0, -4.0, 4.0], Options::default());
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
    let inputs = &[(Place::BuiltIn(BuiltIn::FRAG_COORD), [3.5, 1.5, 0.25, 0.5])];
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
        let given = Given {
            inputs,
            driver: SIZE,
            ..Given::default()
        };
        assert_eq!(
            first(&text, &Options::default(), &given),
            [x, y, 0.25, 0.5],
            "{origin} {centre}"
        );
    }
}

/// The clip distances and the cull distances of a vertex shader that has these lines.
fn distances(lines: &str, clip_planes: Option<u8>) -> [Vec<f32>; 2] {
    let text = format!("VERT\nDCL CONST[0..1]\nDCL OUT[0], POSITION\n{lines}\nMOV OUT[0], CONST[0]\nEND");
    let planes = [[1.0, 0.0, 0.0, 0.0], [0.0, 1.0, 0.0, 0.0], [0.0, 0.0, 1.0, 10.0]];
    let constants = &[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]];
    let given = Given {
        constants,
        driver: &[(DriverValueKind::ClipPlane, &planes)],
        ..Given::default()
    };
    let outputs = run(
        &text,
        &with_state(TgsiOptions {
            clip_planes,
            ..TgsiOptions::default()
        }),
        &given,
    );
    [BuiltIn::CLIP_DISTANCE, BuiltIn::CULL_DISTANCE].map(|builtin| {
        let own = outputs
            .iter()
            .filter(|(place, _)| *place == Place::BuiltIn(builtin));
        own.flat_map(|(_, lanes)| lanes.clone()).collect()
    })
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
    for (facing, expected) in [(f32::from_bits(u32::MAX), 1.0), (0.0, 2.0)] {
        let inputs = &[
            (Place::Location(31), [1.0; 4]),
            (Place::Location(29), [2.0; 4]),
            (Place::BuiltIn(BuiltIn::FRONT_FACING), [facing; 4]),
        ];
        assert_eq!(
            first(
                COLOR,
                &options,
                &Given {
                    inputs,
                    ..Given::default()
                }
            ),
            [expected; 4]
        );
    }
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
