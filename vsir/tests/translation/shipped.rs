//! What breaks the specification's rules, or has no meaning there, and what Direct3D runs all the same.

use dxcontainer::{Container, Tag};
use shader_common::{BuiltIn, Location};
use vsir::{Options, ir::Op};

use crate::translate;

/// A container with the signatures of one text, and the code of another.
fn patched(signed: &str, code: &str) -> Vec<u8> {
    let [signed, code] = [signed, code].map(|text| dxcontainer::sm4::assemble(text).unwrap());
    let code = Container::parse(&code).unwrap().part(Tag::SHEX).unwrap().data;
    let mut container = dxcontainer::ContainerBuf::parse(&signed).unwrap();
    container.set(Tag::SHEX, code);
    container.to_bytes().unwrap()
}

#[test]
fn temporaries_are_counted_from_the_code() {
    let code = "dcl_output o0.x\nmov r5.x, l(7)\nmov r9.x, r5.x\nmov o0.x, r9.x";
    let counted = translate(&format!("ps_5_0\ndcl_temps 10\n{code}"), &Options::default());
    assert_eq!(
        translate(&format!("ps_5_0\ndcl_temps 1\n{code}"), &Options::default()),
        counted
    );

    let error = vsir::translate(b"ps_5_0\nmov r4000000.x, l(7)", &Options::default()).unwrap_err();
    assert!(error.to_string().contains("the limit `registers`"), "{error}");
}

#[test]
fn what_the_signatures_lack_is_taken_from_the_code() {
    let code = "ps_5_0
        dcl_input_ps_siv linear noperspective v0.xy, position
        dcl_input_ps linear v1.xyzw
        dcl_input_ps linear v2.x
        dcl_output o0.xyzw
        dcl_output o1.xy
        add o0.xyzw, v1.xyzw, v2.xxxx
        mov o1.xy, v0.xyxx";
    let bytes = patched("ps_5_0\ndcl_input_ps linear v1.xy\ndcl_output o0.xyzw", code);
    let program = vsir::lift(&bytes, &Options::default()).unwrap();
    let places = |varyings: &[vsir::ir::Varying]| -> Vec<_> {
        varyings
            .iter()
            .map(|it| (it.place, it.lanes().to_string()))
            .collect()
    };

    use vsir::ir::Place::{BuiltIn as At, Location};
    let inputs = [
        (Location(1), "xy"),
        (At(BuiltIn::FRAG_COORD), "xyzw"),
        (Location(1), "zw"),
        (Location(2), "x"),
    ];
    assert_eq!(
        places(&program.declarations.inputs),
        inputs.map(|(place, lanes)| (place, lanes.to_owned()))
    );
    let outputs = [(Location(0), "xyzw"), (Location(1), "xy")];
    assert_eq!(
        places(&program.declarations.outputs),
        outputs.map(|(place, lanes)| (place, lanes.to_owned()))
    );
    vsir::translate(&bytes, &Options::default()).unwrap();
}

#[test]
fn a_read_that_direct3d_does_not_define_gives_zero_and_a_warning() {
    for (shape, scalar, opcode, last_operands) in [
        ("texture3d", "float", "sample_c", ", s0, l(0.5)"),
        ("texture3d", "float", "sample_c_lz", ", s0, l(0.5)"),
        ("texture2d", "uint", "gather4_c", ", s0.x, l(0.5)"),
        ("texture1d", "float", "gather4", ", s0.x"),
        ("texture2dms(4)", "float", "sample", ", s0"),
        ("texturecube", "float", "ld", ""),
    ] {
        let text = reading(
            &format!("{shape} ({scalar},{scalar},{scalar},{scalar})"),
            &format!("{opcode} o0.x, l(0), t0.xxxx{last_operands}"),
        );
        let program = vsir::lift(text.as_bytes(), &Options::default()).unwrap();
        assert_eq!(program.instructions[0].op, Op::Mov);

        let warnings = translate(&text, &Options::default()).interface.warnings;
        assert_eq!(warnings[0].code.as_str(), "undefined-texture-read");
        assert!(
            matches!(warnings[0].location, Location::Text { line: 5, .. }),
            "{warnings:?}"
        );
    }
}

fn reading(texture: &str, instruction: &str) -> String {
    format!("ps_5_0\ndcl_sampler s0, mode_default\ndcl_resource_{texture} t0\ndcl_output o0.x\n{instruction}")
}

#[test]
fn a_cube_ignores_offsets_and_a_plain_texture_the_samples_number() {
    for (shape, written, meant) in [
        (
            "texturecube",
            "sample_aoffimmi(1,1,0) o0.x, l(1.0), t0.xxxx, s0",
            "sample o0.x, l(1.0), t0.xxxx, s0",
        ),
        (
            "texture2d",
            "ldms o0.x, l(0), t0.xxxx, l(1)",
            "ld o0.x, l(0), t0.xxxx",
        ),
    ] {
        let texture = format!("{shape} (float,float,float,float)");
        let [written, meant] =
            [written, meant].map(|code| translate(&reading(&texture, code), &Options::default()));
        assert_eq!(written, meant);
    }
}

#[test]
fn a_loaded_uav_has_a_format_only_where_the_target_needs_one() {
    let text = "cs_5_0\ndcl_uav_typed_texture2d (float,float,float,float) u0\ndcl_temps 1
        dcl_thread_group 1, 1, 1\nld_uav_typed r0.x, l(0), u0.xyzw";
    let format = |target| translate(text, &Options::new(target)).interface.bindings[0].format;
    assert_eq!(format(vsir::Target::Vulkan11), None);
    assert_eq!(format(vsir::Target::Wgpu), Some(shader_common::ImageFormat::R32F));
}

#[test]
fn coverage_at_sample_rate_is_warned_of() {
    let warnings = |input: &str| {
        let text = format!("ps_5_0\ndcl_input vCoverage\n{input}\ndcl_output o0.x\nmov o0.x, vCoverage.x");
        translate(&text, &Options::default()).interface.warnings.len()
    };
    assert_eq!(warnings("dcl_input_ps linear centroid v1.x"), 0);
    assert_eq!(warnings("dcl_input_ps linear sample v1.x"), 1);
    assert_eq!(warnings("dcl_input_ps_sgv constant v1.x, sampleIndex"), 1);
}
