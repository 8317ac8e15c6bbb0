//! WGSL output reads back, and keeps what the `Interface` says.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use vsir::{Options, Target, Translation, WgslError};

const PIXEL: &[u8] = b"ps_5_0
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

fn for_wgpu(source: &[u8]) -> Translation {
    vsir::translate(source, &Options::new(Target::Wgpu)).unwrap()
}

/// Gives the WGSL, once it is known to be valid and to have the interface's entry point and bindings.
#[track_caller]
fn checked_wgsl(translation: &Translation) -> String {
    let (text, interface) = (translation.to_wgsl().unwrap(), &translation.interface);
    let module =
        naga::front::wgsl::parse_str(&text).unwrap_or_else(|error| panic!("{}", error.emit_to_string(&text)));
    Validator::new(ValidationFlags::all(), Capabilities::all())
        .validate(&module)
        .unwrap();

    let entry_points: Vec<_> = module.entry_points.iter().map(|entry| &entry.name).collect();
    assert_eq!(entry_points, [&interface.entry_point], "{text}");
    let bound = module
        .global_variables
        .iter()
        .filter_map(|(_, variable)| variable.binding);
    let mut found: Vec<_> = bound.map(|slot| (Some(slot.group), Some(slot.binding))).collect();
    let mut listed: Vec<_> = interface
        .bindings
        .iter()
        .map(|binding| (binding.set, binding.binding))
        .collect();
    found.sort_unstable();
    listed.sort_unstable();
    assert_eq!(found, listed);
    text
}

#[test]
fn each_stage_reads_back() {
    let vertex = b"vs_4_0\ndcl_input_sgv v0.x, vertex_id\ndcl_output_siv o0.xyzw, position\nutof o0.xyzw, v0.xxxx\nret";
    let compute = b"cs_5_0\ndcl_uav_raw u0\ndcl_thread_group 4, 2, 1\natomic_iadd u0, l(0), l(1)\nret";
    assert!(checked_wgsl(&for_wgpu(vertex)).contains("@builtin(vertex_index)"));
    assert!(checked_wgsl(&for_wgpu(PIXEL)).contains("textureSample("));
    assert!(checked_wgsl(&for_wgpu(compute)).contains("atomicAdd("));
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
        let pixel = for_wgpu(pixel.as_bytes());
        let linked = Options {
            next_stage: Some(pixel.interface.clone()),
            ..Options::new(Target::Wgpu)
        };
        let vertex = vsir::translate(b"vs_4_1\ndcl_output o1.x\nmov o1.x, l(1.0)\nret", &linked).unwrap();
        for text in [&vertex, &pixel].map(checked_wgsl) {
            assert!(
                text.contains(&format!("@location(1) @interpolate({attribute})")),
                "{text}"
            );
        }
    }
}

#[test]
fn a_pixel_shader_may_sample_inside_a_branch() {
    assert!(checked_wgsl(&for_wgpu(PIXEL)).starts_with("diagnostic(off, derivative_uniformity);"));
}

#[test]
fn names_from_a_shader_stay_identifiers() {
    let named = |name: &str| {
        let options = Options::new(Target::Wgpu);
        let mut program = vsir::lift(PIXEL, &options).unwrap();
        let all = &mut program.declarations;
        all.resources
            .iter_mut()
            .for_each(|resource| resource.name = Some(name.into()));
        all.inputs
            .iter_mut()
            .for_each(|input| input.semantic = Some(name.into()));
        checked_wgsl(&vsir::compile(program, &options).unwrap())
    };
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
        "gl_PerVertex",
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
    for name in [&entry_point[..], &reserved, &malformed, &code].concat() {
        let text = named(name);
        assert_eq!(text.lines().count(), lines, "{name:?} gives\n{text}");
        assert!(
            text.bytes().all(|byte| matches!(byte, b'\n' | b' '..=b'~')),
            "{name:?} gives\n{text}"
        );
    }
}

#[test]
fn a_long_chain_of_arithmetic_does_not_overflow_the_stack() {
    let chain = "add r0.x, r0.x, v0.y\n".repeat(5000);
    let source = format!(
        "ps_4_0\ndcl_input_ps linear v0.xy\ndcl_output o0.x\ndcl_temps 1\nmov r0.x, v0.x\n{chain}mov o0.x, r0.x\nret"
    );
    assert_eq!(
        checked_wgsl(&for_wgpu(source.as_bytes())).matches(" + ").count(),
        5000
    );
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let nested = |depth| {
        let (open, close) = ("if_nz v0.x\n".repeat(depth), "endif\n".repeat(depth));
        let head = "ps_4_0\ndcl_input_ps constant v0.x\ndcl_output o0.x";
        for_wgpu(format!("{head}\n{open}mov o0.x, l(1.0)\n{close}ret").as_bytes())
    };
    // 64 levels are the most that Direct3D allows.
    assert_eq!(nested(64).to_wgsl().unwrap().matches("if ").count(), 64);
    let error = nested(255).to_wgsl().unwrap_err();
    assert_eq!(
        error.to_string(),
        "WGSL cannot express this shader: its blocks nest more than 127 deep"
    );
}

#[test]
fn a_translation_for_vulkan_is_refused() {
    for target in [Target::Vulkan11, Target::Vulkan13] {
        let error = vsir::translate(PIXEL, &Options::new(target))
            .unwrap()
            .to_wgsl()
            .unwrap_err();
        assert_eq!(error, WgslError::WrongTarget);
    }
}

#[test]
fn a_case_may_leave_on_a_condition() {
    let text = b"ps_5_0
        dcl_input_ps constant v0.xy
        dcl_output o0.x
        switch v0.x
          case l(1)
            breakc_nz v0.y
            mov o0.x, l(2.0)
            break
          default
            mov o0.x, l(3.0)
        endswitch";
    assert!(checked_wgsl(&for_wgpu(text)).contains("case 1"));
}

#[test]
fn a_small_integer_in_a_float_register_is_no_float_literal() {
    let text = checked_wgsl(&for_wgpu(b"ps_5_0\ndcl_output o0.x\nmov o0.x, l(7)\nret"));
    assert!(text.contains("7u") && text.contains("bitcast<f32>"), "{text}");
}
