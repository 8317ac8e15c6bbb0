//! What a module must say, because a device may otherwise do as it likes.

use shader_common::{Feature, ImageFormat};
use spirv_run::{Data, Job, Resource, Sampler, Shader};
use vsir::{Bounds, Options, Target, Translation};

use crate::{execute, snapshots::disassemble, translate, validate_with_naga};

fn compute(declarations: &str, code: &str) -> String {
    format!(
        "cs_5_0\n{declarations}\ndcl_constantbuffer CB0[2], dynamicIndexed\ndcl_uav_raw u0\ndcl_temps 2\n\
         dcl_thread_group 1, 1, 1\n{code}\nstore_raw u0.xyzw, l(0), r0.xyzw\nret"
    )
}

/// The ends of the module's lines that have this text in them, from that text on.
fn lines_with(translation: &Translation, text: &str) -> Vec<String> {
    let module = disassemble(&translation.spirv_bytes());
    module
        .lines()
        .filter_map(|line| Some(line[line.find(text)?..].to_owned()))
        .collect()
}

fn warnings(translation: &Translation) -> Vec<String> {
    translation
        .interface
        .warnings
        .iter()
        .map(|warning| warning.code.to_string())
        .collect()
}

const MAY_REFACTOR: &str = "dcl_globalFlags refactoringAllowed";
const FLOATS: &str = "mul r0.x, cb0[0].x, l(0.0)";
const DOUBLES: &str = "dmul r0.xy, cb0[0].xyxy, cb0[1].xyxy";

#[test]
fn precise_arithmetic_keeps_its_special_values() {
    let modes = |flags, code, options: &Options| {
        lines_with(
            &translate(&compute(flags, code), options),
            "SignedZeroInfNanPreserve ",
        )
    };
    for target in [Target::Vulkan11, Target::Vulkan13] {
        let options = &Options::new(target);
        assert_eq!(modes("", FLOATS, options), ["SignedZeroInfNanPreserve 32"]);
        assert_eq!(modes("", DOUBLES, options), ["SignedZeroInfNanPreserve 64"]);
        assert_eq!(modes("", "ne r0.x, cb0[0].x, cb0[0].x", options).len(), 1);
        assert_eq!(
            modes(MAY_REFACTOR, "mul [precise(x)] r0.x, cb0[0].x, l(0.0)", options).len(),
            1
        );
        assert!(modes(MAY_REFACTOR, FLOATS, options).is_empty());
        assert!(modes("", "iadd r0.x, cb0[0].x, l(1)", options).is_empty());
    }
    let without = Options {
        float_controls: false,
        ..Options::default()
    };
    assert!(modes("", FLOATS, &without).is_empty());

    let features = translate(&compute("", FLOATS), &Options::default())
        .interface
        .features;
    assert!(features.contains(&Feature::ShaderSignedZeroInfNanPreserveFloat32));
    assert!(features.contains(&Feature::KhrShaderFloatControls));
}

#[test]
fn denormals_get_their_modes_on_request() {
    let text = compute(MAY_REFACTOR, &format!("{FLOATS}\n{DOUBLES}"));
    assert!(lines_with(&translate(&text, &Options::default()), "Denorm").is_empty());

    let asked = translate(
        &text,
        &Options {
            denormal_modes: true,
            ..Options::default()
        },
    );
    assert_eq!(lines_with(&asked, "DenormFlushToZero "), ["DenormFlushToZero 32"]);
    assert_eq!(lines_with(&asked, "DenormPreserve "), ["DenormPreserve 64"]);
    assert!(
        asked
            .interface
            .features
            .contains(&Feature::ShaderDenormFlushToZeroFloat32)
    );
    assert!(
        asked
            .interface
            .features
            .contains(&Feature::ShaderDenormPreserveFloat64)
    );
}

#[test]
fn every_kind_of_depth_is_clamped() {
    for register in ["oDepth", "oDepthGE", "oDepthLE"] {
        let text =
            format!("ps_5_0\ndcl_input_ps linear v0.x\ndcl_output {register}\nmov {register}, v0.x\nret");
        let translation = translate(&text, &Options::default());
        assert_eq!(lines_with(&translation, "NClamp").len(), 1, "{register}");
        assert!(translation.interface.features.contains(&Feature::DepthClamp));
    }
}

#[test]
fn a_gather_has_no_offset_that_a_device_may_lack() {
    for (shape, target) in [
        ("2d", Target::Vulkan11),
        ("2darray", Target::Vulkan11),
        ("2d", Target::Wgpu),
        ("2darray", Target::Wgpu),
    ] {
        let resources =
            format!("dcl_sampler s0, mode_default\ndcl_resource_texture{shape} (float,float,float,float) t0");
        let with_offset = |offset| {
            let code = format!("gather4_po r0.xyzw, cb0[1].xyzx, {offset}, t0.xyzw, s0.x");
            translate(&compute(&resources, &code), &Options::new(target))
        };
        for offset in ["cb0[0].xyxx", "l(20, -32, 0, 0)"] {
            let translation = with_offset(offset);
            assert!(!lines_with(&translation, "OpImageGather")[0].contains("Offset"));
            assert_eq!(lines_with(&translation, "OpImageQuerySizeLod").len(), 1);
            if target == Target::Wgpu {
                validate_with_naga(&translation).unwrap();
            }
        }
        assert!(lines_with(&with_offset("l(7, -8, 0, 0)"), "OpImageGather")[0].contains("ConstOffset"));
    }
}

/// Runs a shader of [`compute`] on these constants and a row of 64 texels that hold their own numbers.
fn run(text: &str, target: Target, constants: [u32; 8]) -> Vec<u32> {
    let translation = translate(text, &Options::new(target));
    let mut job = Job::new()
        .resource("b0", constants)
        .resource("u0", Data::zeros::<u32>(4));
    if text.contains("t0") {
        let texels: Vec<f32> = (0..64_u8).map(f32::from).collect();
        job = job
            .resource("t0", Resource::image(ImageFormat::R32F, [64, 1, 1], texels))
            .resource("s0", Sampler::nearest());
    }
    let outcome = Shader::translated(&translation.spirv, &translation.interface)
        .unwrap()
        .run(&job)
        .unwrap();
    assert_eq!(outcome.errors().count(), 0);
    outcome.resource("u0").unwrap().to_vec()
}

#[test]
fn a_large_gather_offset_moves_by_whole_texels() {
    let resources = "dcl_sampler s0, mode_default\ndcl_resource_texture2d (float,float,float,float) t0";
    let text = compute(
        resources,
        "gather4_po r0.xyzw, l(0.5, 0.5, 0.0, 0.0), cb0[0].xyxx, t0.xyzw, s0.x",
    );
    for target in [Target::Vulkan11, Target::Wgpu] {
        for (offset, left) in [(20, 51.0), (-31, 0.0), (31, 62.0), (64 + 3, 34.0)] {
            let texels = run(&text, target, [i32::cast_unsigned(offset), 0, 0, 0, 0, 0, 0, 0]);
            assert_eq!(texels, [left, left + 1.0, left + 1.0, left].map(f32::to_bits));
        }
    }
}

#[test]
fn a_dot_product_with_ones_and_zeros_from_an_earlier_block_is_a_selection() {
    for (ones, sum) in [
        ("movc r1.xyzw, r1.xyzw, l(0.0), l(1.0)", 3.0),
        ("and r1.xyzw, r1.xyzw, l(1.0)", 12.0),
    ] {
        let code = format!(
            "ge r1.xyzw, cb0[0].xyzw, l(3.0)\n{ones}\nif_nz cb0[1].x\ndp4 r0.x, cb0[0].xyzw, r1.xyzw\nendif"
        );
        for (flags, selections) in [(MAY_REFACTOR, 2), ("", 1)] {
            let text = compute(flags, &code);
            assert_eq!(
                lines_with(&translate(&text, &Options::default()), "OpSelect ").len(),
                selections
            );
            let constants = [1.0, 2.0, 4.0, 8.0, 1.0, 0.0, 0.0, 0.0].map(f32::to_bits);
            assert_eq!(run(&text, Target::Vulkan11, constants)[0], f32::to_bits(sum));
        }
    }
}

#[test]
fn a_half_is_rounded_towards_zero() {
    let text = compute("", "f32tof16 r0.xyzw, cb0[0].xyzw");
    let halves = |numbers: [f32; 4]| {
        run(
            &text,
            Target::Vulkan11,
            std::array::from_fn(|at| numbers[at % 4].to_bits()),
        )
    };
    assert_eq!(
        halves([1.0009, -1.0009, 1e9, f32::INFINITY]),
        [0x3c00, 0xbc00, 0x7bff, 0x7c00]
    );
    assert_eq!(
        halves([1.1e-7, -5e-8, -65_535.0, 0.5]),
        [1, 0x8000, 0xfbff, 0x3800]
    );
}

#[test]
fn guarded_code_sees_nothing_that_was_left_in_shared_memory() {
    let options = Options {
        bounds: Bounds::Code,
        ..Options::default()
    };
    for (memory, load) in [
        ("dcl_tgsm_raw g0, 64", "ld_raw r0.xyzw, l(48), g0.xyzw"),
        (
            "dcl_tgsm_structured g0, 32, 3",
            "ld_structured r0.xyzw, l(2), l(16), g0.xyzw",
        ),
    ] {
        let translation = translate(&compute(memory, load), &options);
        assert_eq!(execute(&translation, &[], &[9; 4]), [0; 4]);
        assert_eq!(lines_with(&translation, "OpControlBarrier").len(), 1);
    }
}

#[cfg(feature = "tgsi")]
mod tgsi {
    use super::*;

    fn with_code(code: &str) -> Translation {
        let head = "COMP\nPROPERTY CS_FIXED_BLOCK_WIDTH 1\nPROPERTY CS_FIXED_BLOCK_HEIGHT 1\nPROPERTY CS_FIXED_BLOCK_DEPTH 1\n\
            DCL BUFFER[0]\nDCL IMAGE[0], 2D, PIPE_FORMAT_R32_UINT, WR\nDCL MEMORY[0], SHARED\nDCL TEMP[0]\nIMM[0] UINT32 {0, 64, 0, 0}";
        translate(&format!("{head}\n{code}\nEND"), &Options::default())
    }

    #[test]
    fn memory_may_overlap_unless_every_access_is_restricted() {
        let accesses = |qualifier| {
            let image = format!("LOAD TEMP[0], IMAGE[0], IMM[0].xxxx{qualifier}, 2D, PIPE_FORMAT_R32_UINT");
            with_code(&format!(
                "{image}\nSTORE BUFFER[0].x, IMM[0].xxxx, TEMP[0]{qualifier}"
            ))
        };
        assert_eq!(lines_with(&accesses(""), "Aliased").len(), 2);
        assert_eq!(lines_with(&accesses(", RESTRICT"), "Aliased").len(), 0);
        assert_eq!(lines_with(&accesses(", VOLATILE"), "Volatile").len(), 2);
        assert_eq!(lines_with(&accesses(", COHERENT"), "Volatile").len(), 0);
    }

    #[test]
    fn shared_memory_starts_as_zero() {
        let translation =
            with_code("LOAD TEMP[0].x, MEMORY[0], IMM[0].yyyy\nSTORE BUFFER[0].x, IMM[0].xxxx, TEMP[0]");
        assert_eq!(execute(&translation, &[], &[9]), [0]);
    }
}

#[test]
fn what_wgpu_drops_is_said() {
    let on = |target, flags: &str, mode: &str| {
        let text =
            format!("ps_5_0\n{flags}\ndcl_input_ps {mode} v0.x\ndcl_output o0.x\nadd o0.x, v0.x, v0.x\nret");
        warnings(&translate(&text, &Options::new(target)))
    };
    assert_eq!(on(Target::Wgpu, "", "linear"), ["lost-precise"]);
    assert_eq!(
        on(Target::Wgpu, MAY_REFACTOR, "linear centroid"),
        ["lost-sampling"]
    );
    assert_eq!(on(Target::Wgpu, MAY_REFACTOR, "linear sample"), ["lost-sampling"]);
    assert!(on(Target::Wgpu, MAY_REFACTOR, "linear noperspective centroid").is_empty());
    assert!(on(Target::Vulkan11, "", "linear centroid").is_empty());
}

#[test]
fn on_wgpu_a_constant_buffer_says_how_much_must_be_bound() {
    let size = |translation: &Translation| translation.interface.bindings[0].size;
    let wgpu = Options::new(Target::Wgpu);
    assert_eq!(
        size(&translate(&compute("", "mov r0.xyzw, cb0[7].xyzw"), &wgpu)),
        Some(128)
    );

    let indexed = compute("", "mov r1.x, cb0[0].x\nmov r0.xyzw, cb0[r1.x + 0].xyzw");
    let short = translate(&indexed, &wgpu);
    assert_eq!(size(&short), Some(32));
    assert_eq!(warnings(&short), ["short-constant-buffer"]);

    let whole = translate(
        &indexed,
        &Options {
            whole_constant_buffers: true,
            ..wgpu
        },
    );
    assert_eq!(size(&whole), Some(65_536));
    assert!(warnings(&whole).is_empty());
    let rows: Vec<u32> = [7].into_iter().chain(1..32).collect();
    assert_eq!(execute(&whole, &rows, &[0; 4]), [28, 29, 30, 31]);
}
