//! Stages agree on their Locations, with a link or without.

use shader_common::{Interpolation, ScalarType, Varying};
use vsir::{ErrorKind, Options, Target};

use crate::{translate, validate_with_naga};

fn located(varyings: &[Varying]) -> Vec<(String, u32)> {
    let name = |v: &Varying| {
        format!(
            "{}{}",
            v.semantic.as_deref().unwrap_or("-"),
            v.semantic_index.unwrap_or(0)
        )
    };
    let mut all: Vec<_> = varyings
        .iter()
        .filter_map(|v| Some((name(v), v.location?)))
        .collect();
    all.sort_by_key(|&(_, location)| location);
    all
}

fn named<const N: usize>(all: [(&str, u32); N]) -> [(String, u32); N] {
    all.map(|(name, location)| (name.to_owned(), location))
}

#[test]
fn unlinked_stages_agree_whatever_their_registers() {
    let vertex = "VERT\nDCL OUT[0], GENERIC[9]\nDCL OUT[1], TEXCOORD[2]\nDCL OUT[2], COLOR[1]\nEND";
    let fragment = "FRAG\nDCL IN[0], COLOR[1], COLOR\nDCL IN[1], GENERIC[9]\nDCL IN[4].x, TEXCOORD[2]\nEND";
    let expected = named([("GENERIC9", 9), ("TEXCOORD2", 24), ("COLOR1", 30)]);
    assert_eq!(
        located(&translate(vertex, &Options::default()).interface.outputs),
        expected
    );
    assert_eq!(
        located(&translate(fragment, &Options::default()).interface.inputs),
        expected
    );
}

const VERTEX: &str = "VERT\nDCL IN[0]\nDCL OUT[0], POSITION\nDCL OUT[1], GENERIC[40]\nDCL OUT[2], GENERIC[1]
                      DCL OUT[3], COLOR\nMOV OUT[1], IN[0]\nMOV OUT[3], IN[0]\nEND";
const FRAGMENT: &str =
    "FRAG\nDCL IN[0], COLOR, LINEAR\nDCL IN[1], GENERIC[40], CONSTANT\nDCL IN[2], FOG, PERSPECTIVE
                        DCL OUT[0], COLOR\nMAD OUT[0], IN[0], IN[1], IN[2]\nEND";

#[test]
fn a_semantic_with_no_location_asks_for_a_link() {
    let clash = "FRAG\nDCL IN[0], COLOR\nDCL IN[1], GENERIC[31]\nEND";
    for (text, wanted) in [(VERTEX, "next_stage"), (FRAGMENT, "linked"), (clash, "linked")] {
        let error = vsir::translate(text.as_bytes(), &Options::default()).unwrap_err();
        assert!(
            matches!(error.kind(), ErrorKind::NeedsOption { option, .. } if *option == wanted),
            "{error}"
        );
    }
}

#[test]
fn a_linked_producer_writes_exactly_what_is_read() {
    for target in [Target::Vulkan11, Target::Wgpu] {
        let fragment = translate(
            FRAGMENT,
            &Options {
                linked: true,
                ..Options::new(target)
            },
        );
        let next_stage = Some(fragment.interface.clone());
        let vertex = translate(
            VERTEX,
            &Options {
                next_stage,
                ..Options::new(target)
            },
        );
        let (inputs, outputs) = (&fragment.interface.inputs, &vertex.interface.outputs);
        assert_eq!(
            located(inputs),
            named([("COLOR0", 0), ("GENERIC40", 1), ("FOG0", 2)])
        );
        assert_eq!(
            located(outputs),
            named([("COLOR0", 0), ("GENERIC40", 1), ("-0", 2)])
        );
        let at = |location| {
            outputs
                .iter()
                .find(|output| output.location == Some(location))
                .unwrap()
        };
        assert_eq!(
            (inputs[1].scalar, at(1).scalar),
            (ScalarType::U32, ScalarType::U32)
        );
        if target == Target::Wgpu {
            assert_eq!(
                [0, 1].map(|n| at(n).interpolation),
                [Interpolation::Linear, Interpolation::Flat].map(Some)
            );
            assert_eq!([&vertex, &fragment].map(validate_with_naga), [Ok(()), Ok(())]);
        }
    }
}

#[test]
fn a_control_shader_keeps_what_only_it_reads() {
    let evaluation =
        "TESS_EVAL\nPROPERTY TES_PRIM_MODE 4\nDCL IN[0], PATCH[20]\nDCL IN[][1], GENERIC[16]\nEND";
    let control = "TESS_CTRL\nPROPERTY TCS_VERTICES_OUT 3
                   DCL OUT[][0], GENERIC[0]\nDCL OUT[][1], GENERIC[16]\nDCL OUT[2], PATCH[20]\nEND";
    let next_stage = Some(
        translate(
            evaluation,
            &Options {
                linked: true,
                ..Options::default()
            },
        )
        .interface,
    );
    let outputs = translate(
        control,
        &Options {
            next_stage,
            ..Options::default()
        },
    )
    .interface
    .outputs;
    assert_eq!(
        located(&outputs),
        named([("PATCH20", 0), ("GENERIC16", 1), ("GENERIC0", 2)])
    );
}

#[test]
fn a_geometry_shader_reads_the_position_as_it_was_written() {
    let vertex = |outputs: &str| format!("VERT\nDCL OUT[0], POSITION\n{outputs}\nEND");
    let geometry = "GEOM\nPROPERTY GS_INPUT_PRIMITIVE POINTS\nPROPERTY GS_OUTPUT_PRIMITIVE POINTS\nDCL IN[][0], POSITION\nEND";
    let default = Options::default();
    let expected = named([("POSITION0", 8)]);
    assert_eq!(
        located(&translate(&vertex(""), &default).interface.outputs),
        expected
    );
    assert_eq!(located(&translate(geometry, &default).interface.inputs), expected);

    let next_stage = Some(
        translate(
            geometry,
            &Options {
                linked: true,
                ..Options::default()
            },
        )
        .interface,
    );
    let linked = translate(
        &vertex(""),
        &Options {
            next_stage,
            ..Options::default()
        },
    );
    assert_eq!(located(&linked.interface.outputs), []);

    let crowded = translate(&vertex("DCL OUT[1], GENERIC[8]"), &default).interface;
    assert_eq!(crowded.warnings[0].code.as_str(), "position-has-no-location");
}
