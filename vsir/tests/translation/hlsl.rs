//! Decompiling to HLSL.

use vsir::{Options, translate_to_hlsl};

use crate::inputs;

fn decompile(shader: impl AsRef<[u8]>) -> String {
    translate_to_hlsl(shader.as_ref(), &Options::default()).unwrap()
}

#[track_caller]
fn assert_says(hlsl: &str, wanted: &str) {
    assert!(hlsl.contains(wanted), "no `{wanted}` in\n{hlsl}");
}

/// A pixel shader with two inputs and one output.
fn pixel(code: &str) -> String {
    decompile(format!(
        "ps_5_0\ndcl_globalFlags refactoringAllowed\ndcl_input_ps linear v0.xyzw\ndcl_input_ps linear v1.xyzw\n\
         dcl_output o0.xyzw\ndcl_temps 2\n{code}\nret"
    ))
}

#[test]
fn every_stage() {
    for (name, text) in inputs("sm4") {
        let hlsl = translate_to_hlsl(text.as_bytes(), &Options::default());
        insta::assert_snapshot!(
            format!("hlsl-{name}"),
            hlsl.unwrap_or_else(|error| error.to_string())
        );
    }
}

#[test]
fn intrinsics_come_back() {
    for (code, wanted) in [
        (
            "add r0, -v0, v1\nmad o0, v1.w, r0, v0",
            "lerp(input.texcoord0, input.texcoord1, input.texcoord1.w)",
        ),
        (
            "dp4 r0.x, v0, v0\nrsq r0.x, r0.x\nmul o0, r0.x, v0",
            "normalize(input.texcoord0)",
        ),
        ("dp3 r0.x, v0, v0\nsqrt o0, r0.x", "length(input.texcoord0.xyz)"),
        (
            "log r0, v0\nmul r0, r0, v1\nexp o0, r0",
            "pow(input.texcoord0, input.texcoord1)",
        ),
    ] {
        assert_says(&pixel(code), wanted);
    }
}

#[test]
fn precise_code_is_not_rewritten() {
    let hlsl = pixel("add [precise] r0, -v0, v1\nmad [precise] o0, v1.w, r0, v0");
    assert_says(&hlsl, "precise float4");
    assert!(!hlsl.contains("lerp"), "{hlsl}");
}

#[test]
fn system_values_keep_their_meaning() {
    let hlsl = decompile(
        "vs_5_0\ndcl_input_sgv v0.x, vertex_id\ndcl_output_siv o0.xyzw, position\nutof o0, v0.x\nret",
    );
    assert_says(&hlsl, "return float(input.vertex_id);");
    let hlsl = decompile(
        "ps_5_0\ndcl_input_ps_siv linear noperspective v0.w, position\ndcl_output o0.x\nmov o0.x, v0.w\nret",
    );
    assert!(!hlsl.contains("rcp"), "{hlsl}");
}

#[cfg(feature = "serde")]
#[test]
fn a_variable_is_named_and_found_by_its_offset() {
    let row = [("eye", 112, 4), ("a", 116, 4), ("b", 120, 4), ("c", 124, 4)];
    let hlsl = decompile(crate::names::reader_of(
        "7",
        &[&[("fade", 28, 4)], &row[..]].concat(),
    ));
    assert_says(&hlsl, "cbuffer Scene : register(b0)");
    assert_says(&hlsl, "fade : packoffset(c1.w);");
    assert_says(&hlsl, "eye, a, b, c");

    // No variable has the last three words, and the buffer still does.
    assert_says(
        &decompile(crate::names::reader_of("7", &row[..1])),
        "u0.Store4(0u, cb0[7]);",
    );
}

#[cfg(feature = "d3d9")]
#[test]
fn direct3d_9_keeps_its_product_and_its_outputs() {
    let shader = "vs_2_0\ndcl_position v0\nmul oPos, v0, c0";
    assert_says(&decompile(shader), "return mul_zero(input.position, cb0[0]);");

    let mut options = Options::default();
    options.d3d9.zero_wins = false;
    assert_says(
        &translate_to_hlsl(shader.as_bytes(), &options).unwrap(),
        "return input.position * cb0[0];",
    );
}

#[cfg(feature = "d3d9")]
#[test]
fn each_clip_plane_has_a_semantic_of_its_own() {
    let mut options = Options::default();
    options.d3d9.clip_planes = 0b101;
    let hlsl = translate_to_hlsl(b"vs_2_0\ndcl_position v0\nmov oPos, v0", &options).unwrap();
    assert_says(&hlsl, ": SV_ClipDistance;");
    assert_says(&hlsl, ": SV_ClipDistance1;");
}

#[cfg(feature = "tgsi")]
#[test]
fn tgsi_is_refused() {
    let error = translate_to_hlsl(b"FRAG\nEND\n", &Options::default()).unwrap_err();
    assert!(error.to_string().contains("not Direct3D's"), "{error}");
}

#[test]
fn any_number_of_elements_may_claim_one_register() {
    let rows: String = (0..100)
        .map(|index| format!("// TEXCOORD {index} xyz 0 NONE float\n"))
        .collect();
    let hlsl = decompile(format!(
        "// Input signature:\n//\n// Name Index Mask Register SysValue Format Used\n// ---- ----- ---- -------- -------- ------ ----\n{rows}//\nps_5_0\nret"
    ));
    assert_says(&hlsl, ": TEXCOORD99;");
}
