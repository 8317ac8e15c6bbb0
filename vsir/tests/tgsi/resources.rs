//! Which lane means what to each texture opcode, and what an indirect number can reach.

use shader_common::Dimension;
use vsir::Options;

use crate::{
    execute::{color, with_constants},
    lifted, translate,
};

const HEAD: &str =
    "FRAG\nDCL IN[0..2], GENERIC[0], LINEAR\nDCL OUT[0], COLOR\nDCL ADDR[0]\nIMM[0] INT32 {1, 2, 3, 4}";

#[test]
fn each_target_leaves_other_lanes_free() {
    for (code, expected) in [
        ("TEX OUT[0], IN[0], SAMP[0], SHADOW1D", "in0, reference=in0.z"),
        (
            "TEX OUT[0], IN[0], SAMP[0], SHADOW1D_ARRAY",
            "in0, reference=in0.z",
        ),
        (
            "TEX OUT[0], IN[0], SAMP[0], SHADOW2D_ARRAY",
            "in0, reference=in0.w",
        ),
        ("TEX OUT[0], IN[0], SAMP[0], SHADOWCUBE", "in0, reference=in0.w"),
        (
            "TEX2 OUT[0], IN[0], IN[1], SAMP[0], SHADOWCUBEARRAY",
            "in0, reference=in1.x",
        ),
        (
            "TXB OUT[0], IN[0], SAMP[0], SHADOW2D",
            "in0, reference=in0.z, bias=in0.w",
        ),
        (
            "TXB2 OUT[0], IN[0], IN[1], SAMP[0], SHADOWCUBE",
            "in0, reference=in0.w, bias=in1.x",
        ),
        (
            "TXL2 OUT[0], IN[0], IN[1], SAMP[0], CUBEARRAY",
            "in0, level=in1.x",
        ),
        (
            "TXL2 OUT[0], IN[0], IN[1], SAMP[0], SHADOWCUBEARRAY",
            "in0, reference=in1.x, level=in1.y",
        ),
        (
            "TXD OUT[0], IN[0], IN[1], IN[2], SAMP[0], 3D",
            "in0, dx=in1, dy=in2",
        ),
        (
            "TG4 OUT[0], IN[0], IN[1], SAMP[0], SHADOWCUBEARRAY",
            "in0, reference=in1.x",
        ),
        ("TG4 OUT[0], IN[0], IMM[0].yyyy, SAMP[0], 2D", "res0.z, in0"),
        ("TG4 OUT[0], IN[0], NULL[0], SAMP[0].wwww, 2D", "res0.w, in0"),
        ("TXF OUT[0], IN[0], SAMP[0], 2D_ARRAY", "in0, level=in0.w"),
        ("TXF OUT[0], IN[0], SAMP[0], 2D_MSAA", "in0, sample=in0.w"),
        ("TXF OUT[0], IN[0], SAMP[0], RECT", "res1, in0"),
        ("TXF OUT[0], IN[0], SAMP[0], BUFFER", "res1, in0"),
    ] {
        let text = format!("{HEAD}\nDCL SAMP[0]\n{code}\nEND");
        translate(&text, &Options::default());
        let program = lifted(&text, &Options::default());
        assert!(
            program.lines().any(|line| line.ends_with(expected)),
            "{code}\n{program}"
        );
    }
}

#[test]
fn a_cube_that_is_fetched_from_is_bound_as_layers() {
    let text =
        format!("{HEAD}\nDCL SVIEW[0], CUBE, UINT\nDCL SAMP[0]\nTXF OUT[0], IN[0], SAMP[0], CUBE\nEND");
    let view = &translate(&text, &Options::default()).interface.bindings[0];
    assert_eq!((view.dimension, view.arrayed), (Some(Dimension::D2), Some(true)));
}

fn used(lines: &str) -> Vec<String> {
    let bindings = translate(&format!("{HEAD}\n{lines}\nEND"), &Options::default())
        .interface
        .bindings;
    bindings
        .iter()
        .filter(|it| it.used)
        .map(|it| it.register.unwrap().to_string())
        .collect()
}

#[test]
fn an_indirect_number_reaches_only_what_suits_the_instruction() {
    let views = "DCL SAMP[0..4]\nDCL SVIEW[0], 2D, UINT\nDCL SVIEW[1..2], 2D, FLOAT\nDCL SVIEW[3], 3D, FLOAT
                 DCL SVIEW[4], SHADOW2D, FLOAT\nTEX OUT[0], IN[0], SAMP[ADDR[0].x+1], 2D";
    assert_eq!(used(views), ["s1", "s2", "t1", "t2"]);
    let images =
        "DCL IMAGE[0], 2D, PIPE_FORMAT_R8G8B8A8_UNORM, WR\nDCL IMAGE[1..2], 2D, PIPE_FORMAT_R32_UINT, WR
                  DCL IMAGE[3], BUFFER, PIPE_FORMAT_R32_UINT, WR";
    assert_eq!(
        used(&format!(
            "{images}\nATOMOR OUT[0], IMAGE[ADDR[0].x], IN[0], IN[1], 2D"
        )),
        ["u1", "u2"]
    );
    assert_eq!(
        used(&format!("{images}\nSTORE IMAGE[ADDR[0].x], IN[0], IN[1]")),
        ["u3"]
    );
    assert_eq!(
        used("DCL CONST[0]\nDCL CONST[1][0..3]\nMOV OUT[0], CONST[ADDR[0].x+1][2]"),
        ["b1"]
    );
}

#[test]
fn an_indirect_register_counts_from_its_file_and_stays_in_its_array() {
    let text = "FRAG\nDCL OUT[0], COLOR\nDCL CONST[0]\nDCL TEMP[0]\nDCL TEMP[1..2], ARRAY(1)\nDCL TEMP[3]
                DCL ADDR[0]\nIMM[0] FLT32 {7, 7, 7, 7}\nARL ADDR[0].x, CONST[0]\nMOV TEMP[ADDR[0].x+1](1), IMM[0]
                MOV OUT[0].x, TEMP[0]\nMOV OUT[0].y, TEMP[2]\nMOV OUT[0].z, TEMP[3]
                MOV OUT[0].w, TEMP[ADDR[0].x+1](1)\nEND";
    for (address, expected) in [
        (0.5, [0.0, 0.0, 0.0, 7.0]),
        (1.0, [0.0, 7.0, 0.0, 7.0]),
        (2.0, [0.0; 4]),
        (-0.5, [0.0; 4]),
    ] {
        let job = with_constants(&[[address; 4]]);
        assert_eq!(color(text, &Options::default(), &job), expected, "{address}");
    }
}

#[test]
fn an_indirect_input_past_the_last_is_zero() {
    let text = format!("{HEAD}\nDCL CONST[0]\nARL ADDR[0].x, CONST[0]\nMOV OUT[0], IN[ADDR[0].x+1]\nEND");
    for (address, expected) in [(1.0, 5.0), (2.0, 0.0)] {
        let job = with_constants(&[[address; 4]]).input("GENERIC2", [5.0_f32; 4]);
        assert_eq!(color(&text, &Options::default(), &job), [expected; 4]);
    }
}

#[test]
fn an_indirect_sampler_leaves_other_uses_their_shapes() {
    use Dimension::{Cube, D2, D3};
    let text = "FRAG\nDCL SAMP[0..4]\nDCL TEMP[0]\nDCL ADDR[0]
        TEX TEMP[0], TEMP[0], SAMP[ADDR[0].x], 2D
        TEX TEMP[0], TEMP[0], SAMP[ADDR[0].x+3], CUBE
        TEX TEMP[0], TEMP[0], SAMP[2], 3D\nEND";
    let bindings = translate(text, &Options::default()).interface.bindings;
    let mut shapes: Vec<_> = bindings
        .iter()
        .filter_map(|it| Some((it.register?.index, it.dimension?)))
        .collect();
    shapes.sort_by_key(|shape| shape.0);
    assert_eq!(shapes, [(0, D2), (1, D2), (2, D3), (3, Cube), (4, Cube)]);
}
