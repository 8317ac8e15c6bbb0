//! What cannot be translated is named, with its place.

use vsir::{D3d9Options, Options, SamplerChoice, Target, shader_common::Dimension};

use crate::with;

#[test]
fn refusals_name_the_cause() {
    let defaults = D3d9Options::default;
    let shadow_volume = SamplerChoice {
        dimension: Some(Dimension::D3),
        comparison: true,
        ..SamplerChoice::default()
    };
    let sprites = with(D3d9Options {
        point_sprite: true,
        ..defaults()
    });
    let with_options = [
        (
            "ps_1_1\ntex t0",
            with(D3d9Options {
                samplers: vec![shadow_volume],
                ..defaults()
            }),
        ),
        (
            "ps_1_1\ntex t0",
            Options {
                target: Target::Wgpu,
                ..sprites
            },
        ),
        (
            "vs_1_1\nnop",
            with(D3d9Options {
                vertex_constants: 8193,
                ..defaults()
            }),
        ),
        (
            "vs_1_1\nnop",
            with(D3d9Options {
                clip_planes: 64,
                ..defaults()
            }),
        ),
    ];
    let texts = [
        "vs_2_0\nmov oPos, c256",
        "ps_3_sw\nmov oC0, c256",
        "vs_3_0\ndcl_sample o1",
        "ps_3_0\ndcl_normal2 v1",
        "vs_2_0\nmov oPos, v3",
        "vs_3_0\nmov o1, c0",
        "vs_3_0\nmov r0, r1[aL]",
        "vs_2_0\nmov r0, i0",
        "vs_2_0\nmov r0, oPos",
        "vs_3_0\ndsx r0, r0",
        "ps_2_0\ntexld r0, t0, c0",
        "ps_1_1\ntex t0\ntexm3x3pad t1, t0\ntexm3x3tex t2, t0",
        "vs_2_0\nrep i0\nendloop",
        "vs_2_0\nif b0\nnop",
        "vs_2_0\nelse",
        "vs_2_x\nbreak",
        "vs_2_0\ncall l3",
        "vs_2_0\ncall l0\nret\nlabel l0\ncall l0\nret",
        "vs_2_0\n.words 0x63",
    ];
    let all = texts
        .map(|text| (text, Options::default()))
        .into_iter()
        .chain(with_options);
    let line = |(text, options): (&str, Options)| {
        format!(
            "{text:?}: {}\n",
            vsir::translate(text.as_bytes(), &options).unwrap_err()
        )
    };
    insta::assert_snapshot!(all.map(line).collect::<String>());
}
