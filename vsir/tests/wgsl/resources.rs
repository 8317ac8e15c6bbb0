//! What WebGPU has no binding or no operation for.

use shader_common::{BindingKind, DriverValueKind, ImageFormat, Register, RegisterClass, SampledPair};
use spirv_run::{Data, Job, Resource};
use vsir::{FormatChoice, Options, Target};

use crate::{run, run_as_spirv, translate, words};

fn compute(declarations: &str, code: &str) -> String {
    format!(
        "compute temps=2 workgroup_size=1x1x1\n{}\nf0:\n{}",
        declarations.replace("; ", "\n"),
        code.replace("; ", "\n")
    )
}

#[test]
fn whole_words_keep_their_bits_under_a_format_of_another_type() {
    let program = compute(
        "res0 image register=t0 dimension=buffer scalar=u32; res1 buffer register=u0",
        "fetch r0, res0, (0); store res1, (0), (0), r0",
    );
    let register = Register::new(RegisterClass::ShaderResource, 0);
    let options = Options {
        formats: vec![FormatChoice {
            register,
            format: ImageFormat::RGBA32F,
        }],
        ..Options::default()
    };
    let texel = [1_u32, 1.5_f32.to_bits(), u32::MAX, 0];
    let job = Job::new()
        .resource("t0", texel)
        .resource("u0", Data::zeros::<u32>(4));
    let source = translate(&program, &options);
    assert_eq!(words(&run(&source, &job), "u0"), texel);
    assert_eq!(source.interface.bindings[0].format, Some(ImageFormat::RGBA32F));
}

#[test]
fn a_typed_buffer_is_decoded_as_a_device_would() {
    let texels: Vec<u32> = (1..=12_u32)
        .map(|number| number.wrapping_mul(0x9e37_79b9) & 0xbbff_bbff)
        .collect();
    let formats = [
        (ImageFormat::RGBA8, "f32"),
        (ImageFormat::RG16_SNORM, "f32"),
        (ImageFormat::RGBA16F, "f32"),
        (ImageFormat::R8I, "i32"),
        (ImageFormat::RGB10_A2UI, "u32"),
        (ImageFormat::RGBA32UI, "u32"),
    ];
    for (format, scalar) in formats {
        let program = compute(
            &format!("res0 image register=u0 dimension=buffer scalar={scalar}; res1 buffer register=u1"),
            "fetch r0, res0, (1); store res1, (0), (0), r0; image_size r1.x, res0; store res1.x, (0), (16), r1.x
            write_texel res0, (2), r0; write_texel res0, (1000), r0",
        );
        let results = || Job::new().resource("u1", Data::zeros::<u32>(5));
        let on_device = results().resource("u0", Resource::from(texels.clone()).format(format));
        let expected = run_as_spirv(&program, &Options::default(), &on_device);

        let register = Register::new(RegisterClass::UnorderedAccess, 0);
        let told = Options {
            formats: vec![FormatChoice { register, format }],
            ..Options::default()
        };
        let told_later = Options {
            runtime_formats: true,
            ..Options::default()
        };
        for options in [told, told_later] {
            let source = translate(&program, &options);
            let mut job = results().resource("u0", texels.clone());
            if options.runtime_formats {
                let value = source.interface.driver_values[0];
                assert_eq!(
                    (value.name, value.register),
                    (DriverValueKind::Format, Some(register))
                );
                job = job.resource("driver0", [format.0, 0, 0, 0]);
            }
            let found = run(&source, &job);
            for resource in ["u0", "u1"] {
                assert_eq!(
                    words(&found, resource),
                    words(&expected, resource),
                    "{format}:\n{}",
                    source.text
                );
            }
        }
    }
}

#[test]
fn a_texture_with_atomics_can_be_a_buffer() {
    let program = compute(
        "res0 image register=u0 scalar=u32",
        "atomic_add r0.x, res0, (1, 1, 0, 0), (0), (10); atomic_add null, res0, (3, 0, 0, 0), (0), (10)
        fetch r1, res0, (2, 0, 0, 0); iadd r0, r0.x, r1.x; write_texel res0, (0), r0",
    );
    let error = vsir::compile_to_wgsl(program.parse().unwrap(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains("`textures_as_buffers`"), "{error}");

    let source = translate(
        &program,
        &Options {
            textures_as_buffers: true,
            ..Options::default()
        },
    );
    assert_eq!(source.interface.bindings[0].kind, BindingKind::StorageBuffer);
    let job = Job::new()
        .resource("u0", [0_u32, 1, 2, 3, 4, 5])
        .resource("driver0", [3_u32, 2, 1, 0]);
    assert_eq!(words(&run(&source, &job), "u0"), [6, 1, 2, 3, 14, 5]);
}

#[test]
fn one_buffer_takes_extremes_of_both_signs() {
    let program = compute(
        "res0 buffer register=u0",
        "atomic_imin null, res0, (0), (0), (-5); atomic_umin null, res0, (0), (4), (-5)
        atomic_compare_exchange r0.x, res0, (0), (8), (9), (3); store res0.x, (0), (12), r0.x",
    );
    let job = Job::new().resource("u0", [1_u32, 2, 3, 4]);
    assert_eq!(
        words(&run(&translate(&program, &Options::default()), &job), "u0"),
        [!4, 2, 9, 3]
    );
}

#[test]
fn stray_accesses_give_zero_and_change_nothing() {
    let program = compute(
        "res0 buffer register=u0 stride=8",
        "load r0.xy, res0, (0x80000001), (0); store res0.xy, (2), (0), (9); store res0.x, (0), (4), r0.y",
    );
    let job = Job::new().resource("u0", [1_u32, 2, 3, 4, 5]);
    assert_eq!(
        words(&run(&translate(&program, &Options::default()), &job), "u0"),
        [1, 0, 3, 4, 5]
    );
}

#[test]
fn short_words_leave_their_neighbours_alone() {
    let program = compute(
        "res0 buffer register=u0 word=16",
        "load r0.xy, res0, (0), (2); store res0.xy, (0), (4), r0",
    );
    let job = Job::new().resource("u0", [0x2222_1111_u32, 0x4444_3333, 0x6666_5555]);
    let found = words(&run(&translate(&program, &Options::default()), &job), "u0");
    assert_eq!(found, [0x2222_1111, 0x3333_2222, 0x6666_5555]);
}

#[test]
fn each_element_of_an_array_gets_a_binding() {
    let program = compute(
        "res0 buffer register=t4 count=3; res1 buffer register=u0",
        "load r0.x, res1, (0), (0); load r1.x, res0[r0.x+1], (0), (0); load r1.y, res0[0].x, (0), (0); store res1.xy, (0), (0), r1",
    );
    let source = translate(&program, &Options::default());
    let job = Job::new()
        .resource("t4", [40_u32])
        .resource("t5", [50_u32])
        .resource("t6", [60_u32]);
    assert_eq!(
        words(&run(&source, &job.resource("u0", [1_u32, 0])), "u0"),
        [60, 40]
    );
}

#[test]
fn the_interface_says_which_textures_meet_which_samplers() {
    let shader = "ps_4_0\ndcl_sampler s0, mode_default\ndcl_sampler s1, mode_default
        dcl_resource_texture2d (float,float,float,float) t0\ndcl_resource_texture2d (float,float,float,float) t1
        dcl_output o0.xyzw\ndcl_temps 1\nld r0.xyzw, l(0, 0, 0, 0), t0.xyzw
        sample r0.xyzw, r0.xyxx, t1.xyzw, s1\nsample r0.xyzw, r0.xyxx, t1.xyzw, s0\nsample o0.xyzw, r0.xyxx, t1.xyzw, s1";
    let expected = [0, 1].map(|sampler| SampledPair { image: 3, sampler });
    assert_eq!(
        translate(shader, &Options::default()).interface.sampled_pairs,
        expected
    );
    for &target in Target::ALL {
        let translation = vsir::translate(shader.as_bytes(), &Options::new(target)).unwrap();
        assert_eq!(translation.interface.sampled_pairs, expected);
    }
}

#[test]
fn a_texel_of_integers_is_saturated_as_bits() {
    let program = compute(
        "res0 image register=t0 scalar=u32; res1 buffer register=u0",
        "fetch.sat r0, res0, (0), level=(0); store res1, (0), (0), r0",
    );
    let texel = Resource::from([0.5_f32, 2.0, -1.0, 1.0].map(f32::to_bits))
        .format(ImageFormat::RGBA32UI)
        .size([1, 1, 1]);
    let job = Job::new()
        .resource("t0", texel)
        .resource("u0", Data::zeros::<u32>(4));
    let outcome = run(&translate(&program, &Options::default()), &job);
    assert_eq!(words(&outcome, "u0"), [0.5_f32, 1.0, 0.0, 1.0].map(f32::to_bits));
}
