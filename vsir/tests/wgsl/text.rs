//! What the text says, and what it warns of.

use vsir::{Options, Target};

use crate::{read_back, translate};

pub const PIXEL: &str = "ps_5_0
dcl_constantbuffer cb0[2], immediateIndexed
dcl_constantbuffer cb1[2], immediateIndexed
dcl_sampler s0, mode_default
dcl_resource_texture2d (float,float,float,float) t0
dcl_resource_raw t1
dcl_input_ps linear v1.xy
dcl_output o0.xyzw
dcl_temps 2
ld_raw r0.xyzw, l(0), t1.xyzw
lt r1.x, v1.x, cb0[0].x
if_nz r1.x
  sample r0.xyzw, v1.xyxx, t0.xyzw, s0
endif
max o0.xyzw, r0.xyzw, cb1[1].xyzw
ret";

/// The inputs of the other back end's snapshots, and those that only WGSL finds hard.
#[test]
fn snapshots() {
    let options = Options {
        runtime_formats: true,
        ..Options::default()
    };
    let inputs = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs");
    let folders = [
        "sm4",
        "wgsl",
        #[cfg(feature = "tgsi")]
        "tgsi",
    ];
    let mut written = 0;
    for folder in folders {
        for entry in std::fs::read_dir(inputs.join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if let Ok(source) = vsir::translate_to_wgsl(&std::fs::read(&path).unwrap(), &options) {
                read_back(&source.text, &source.interface);
                insta::assert_snapshot!(
                    format!("{folder}-{}", path.file_stem().unwrap().display()),
                    source.text
                );
                written += 1;
            }
        }
    }
    assert!(written >= 6, "only {written} inputs translate");
}

#[test]
fn both_ends_of_a_varying_keep_its_sampling() {
    let modes = [
        ("linear centroid", "perspective, centroid"),
        ("linear sample", "perspective, sample"),
        ("linear noperspective centroid", "linear, centroid"),
        ("constant", "flat"),
    ];
    for (mode, attribute) in modes {
        let pixel = format!("ps_4_1\ndcl_input_ps {mode} v1.x\ndcl_output o0.x\nmov o0.x, v1.x\nret");
        let pixel = translate(&pixel, &Options::default());
        let linked = Options {
            next_stage: Some(pixel.interface.clone()),
            ..Options::default()
        };
        let vertex = translate("vs_4_1\ndcl_output o1.x\nmov o1.x, l(1.0)\nret", &linked);
        for text in [vertex.text, pixel.text] {
            assert!(
                text.contains(&format!("@location(1) @interpolate({attribute})")),
                "{text}"
            );
        }
    }
}

#[test]
fn a_colour_has_four_lanes() {
    let source = translate("ps_4_0\ndcl_output o0.xy\nmov o0.xy, l(1.0)", &Options::default());
    assert_eq!(source.interface.outputs[0].components, 4);
}

#[test]
fn what_is_lost_is_warned_of() {
    let cases = [
        (
            "ps_5_0\ndcl_input_ps linear v0.x\ndcl_output o0.x\nmul [precise(x)] o0.x, v0.x, v0.x",
            "lost-precise",
        ),
        (
            "vertex\nout0 place=PointSize components=1\nf0:\nmov out0.x, (2.0)",
            "point-size-dropped",
        ),
    ];
    for (shader, code) in cases {
        let warnings = translate(shader, &Options::default()).interface.warnings;
        assert_eq!(
            warnings.iter().map(|it| it.code.as_str()).collect::<Vec<_>>(),
            [code]
        );
    }
}

#[test]
fn early_depth_tests_that_matter_need_native_wgpu() {
    let head = "ps_5_0\ndcl_globalFlags forceEarlyDepthStencil\ndcl_uav_raw u1\n";
    assert!(
        !translate(&format!("{head}ret"), &Options::default())
            .needs
            .early_depth_test
    );

    let shader = format!("{head}store_raw u1.x, l(0), l(1)");
    let error = vsir::translate_to_wgsl(shader.as_bytes(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("`native_wgsl`"), "{error}");
    assert!(
        translate(
            &shader,
            &Options {
                native_wgsl: true,
                ..Options::default()
            }
        )
        .needs
        .early_depth_test
    );
}

#[test]
fn a_long_chain_of_arithmetic_is_broken_up() {
    let chain = "add r0.x, r0.x, v0.y\n".repeat(2000);
    let shader =
        format!("ps_4_0\ndcl_input_ps linear v0.xy\ndcl_output o0.x\ndcl_temps 1\n{chain}mov o0.x, r0.x");
    let text = translate(&shader, &Options::default()).text;
    assert_eq!(text.matches(" + ").count(), 2000);
    assert!(text.lines().all(|line| line.len() < 300));
}

#[test]
fn names_from_a_shader_stay_identifiers() {
    let named = |name: &str| {
        let options = Options::new(Target::Wgpu);
        let mut program = vsir::lift(PIXEL.as_bytes(), &options).unwrap();
        let all = &mut program.declarations;
        all.resources
            .iter_mut()
            .for_each(|resource| resource.name = Some(name.into()));
        all.inputs
            .iter_mut()
            .for_each(|input| input.semantic = Some(name.into()));
        let source = vsir::compile_to_wgsl(program, &options).unwrap();
        read_back(&source.text, &source.interface);
        source.text
    };
    assert!(named("Material").contains("var<uniform> Material: "));
    let lines = named("Material").lines().count();
    let long = "x".repeat(5000);
    let entry_point = ["main", "main_", "1main", "main:", "main_1", "mainBlock"];
    let reserved = [
        "fn",
        "let",
        "class",
        "vec4",
        "f32",
        "max",
        "select",
        "textureSample",
        "Input",
        "input",
        "v0",
        "_word_t1",
        "_max_vec4f",
        "storage",
        "at",
    ];
    let malformed = [
        "",
        "_",
        "__x",
        "9",
        "$Globals",
        "a.b[3]",
        "größe",
        "\u{202e}x",
        "a\0b",
        "\x1b[2J",
        &long,
    ];
    let code = [
        "x: f32;\n@compute @workgroup_size(1) fn evil() {}\nvar y",
        "/*",
        "*/",
        "//",
        "\"",
        "}",
    ];
    for name in [
        &entry_point[..],
        &reserved,
        naga::keywords::wgsl::RESERVED,
        &malformed,
        &code,
    ]
    .concat()
    {
        let text = named(name);
        assert_eq!(text.lines().count(), lines, "{name:?} gives\n{text}");
        assert!(
            text.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')),
            "{name:?} gives\n{text}"
        );
    }
}
