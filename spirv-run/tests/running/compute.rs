//! Control flow, workgroups, layouts, images and kernels.

use spirv_run::{Address, Contents, Data, Filter, ImageFormat, Job, Literal, Resource, Sampler, f16};

use crate::{run, shader};

#[test]
fn lanes_that_part_meet_again() {
    let expected = (0..200).flat_map(|i: u32| {
        let walk = std::iter::successors(Some(i + 1), |&n| {
            (n != 1).then_some(if n % 2 == 0 { n / 2 } else { 3 * n + 1 })
        });
        [
            walk.clone().count() as u32 - 1,
            walk.max().unwrap(),
            [0, 1, 1, 2, 3, 5, 8][i as usize % 7],
            [11, 10, 1000, 100][i as usize % 4],
        ]
    });
    let job = Job::new()
        .dispatch([2, 1, 1])
        .resource("0.0", Data::zeros::<u32>(800));
    for name in ["flow.spv", "flow.opt.spv"] {
        assert_eq!(
            run(&shader(name), &job).resources[0].to_vec::<u32>(),
            expected.clone().collect::<Vec<_>>(),
            "{name}"
        );
    }
}

#[test]
fn workgroups_and_subgroups_work_together() {
    for size in [8, 32, 64] {
        let job = Job::new()
            .dispatch([3, 1, 1])
            .subgroup_size(size)
            .resource("Results", Data::zeros::<u32>(1 + 6 * 384));
        let words = run(&shader("together.spv"), &job).resources[0].to_vec::<u32>();
        assert_eq!(words[0], 3 * (0..128).sum::<u32>());
        for (row, l) in words[1..].chunks(6).zip((0..128u32).cycle()) {
            let first = l - l % size;
            let odd_before = (first..l).filter(|other| other % 2 == 1).sum::<u32>();
            let ballot = (0..size.min(32))
                .filter(|lane| (first + lane) % 3 == 0)
                .map(|lane| 1 << lane)
                .sum();
            assert_eq!(
                row,
                [(127 - l).pow(2), odd_before * (l % 2), size, ballot, l ^ 5, l ^ 3],
                "{l} of {size}"
            );
        }
    }
}

#[test]
fn members_are_laid_out_as_the_shader_declares() {
    let numbers = |numbers: &[f32]| {
        Literal::List(
            numbers
                .iter()
                .map(|&number| Literal::Number(number.into()))
                .collect(),
        )
    };
    let light = |blue: f32, kind: f32| {
        Literal::Members(vec![
            ("colour".into(), numbers(&[0.0, 0.0, blue])),
            ("kind".into(), numbers(&[kind])),
        ])
    };
    let members = Literal::Members(vec![
        ("gain".into(), numbers(&[2.0])),
        (
            "lights".into(),
            Literal::List(vec![light(0.25, -3.0), light(8.0, 4.0)]),
        ),
        ("turn".into(), numbers(&[1.0, 2.0, 3.0, 4.0, 5.0, 6.0])),
    ]);
    let narrow = [
        0x0403_6401,
        f16::ONE.to_bits().into(),
        (-100_000i32) as u32,
        u32::MAX,
    ];
    let job = Job::new()
        .constant("COUNT", 2)
        .resource(
            "scene",
            Data {
                contents: Contents::Members(members),
                ..Data::default()
            },
        )
        .resource("Floats", Data::zeros::<f32>(5))
        .resource("Narrow", narrow);
    let outcome = run(&shader("layouts.spv"), &job);

    assert_eq!(
        outcome.resource("Floats").unwrap().to_vec::<f32>(),
        [-2.5, 20.0, 6.0, 5.0, 0.0]
    );
    let narrow = outcome.resource("Narrow").unwrap();
    assert_eq!(narrow.bytes[..4], [1, 44, 3, 4]);
    assert_eq!(narrow.to_vec::<u16>()[3], 0x3555);
    assert_eq!(narrow.to_vec::<i64>()[1], 10_000_000_000);
}

/// The sampled colour, the cube's face, the depth test, a fetched texel and a gather.
fn sample(at: [f32; 4], sampler: Sampler) -> Vec<f32> {
    let image = |size, texels: &[f32]| Resource::image(ImageFormat::R32F, size, texels).sampler(sampler);
    let job = Job::new()
        .resource(
            "picture",
            image([2, 2, 1], &[0.0, 8.0, 16.0, 24.0, 100.0]).levels(2),
        )
        .resource("cube", image([1, 1, 6], &[0.0, 10.0, 20.0, 30.0, 40.0, 50.0]))
        .resource("depths", image([2, 1, 1], &[0.25, 2.0]))
        .resource("Where", at)
        .resource("target", Resource::image(ImageFormat::RGBA8, [1, 1, 1], [0u8; 4]));
    let outcome = run(&shader("sampling.spv"), &job);
    assert_eq!(outcome.resource("target").unwrap().bytes, [128, 0, 255, 51]);
    outcome.resource("Results").unwrap().to_vec()
}

#[test]
fn filters_weigh_texels_levels_and_depth_tests() {
    let linear = Sampler::default();
    let results = sample([0.375, 0.625, 1.0, 0.0], linear);
    assert_eq!((results[0], results[2], results[3]), (14.0, 0.25, 8.0));
    assert_eq!(results[4..], [16.0, 24.0, 8.0, 0.0]);
    assert_eq!(sample([0.375, 0.625, 1.0, 0.25], linear)[0], 35.5);
    assert_eq!(
        sample(
            [0.375, 0.625, 1.0, 0.25],
            Sampler {
                mip: Filter::Nearest,
                ..linear
            }
        )[0],
        14.0
    );
}

#[test]
fn each_address_mode_has_its_own_texel_past_the_edge() {
    let modes = [
        (Address::Repeat, 16.0),
        (Address::Mirror, 24.0),
        (Address::Clamp, 24.0),
        (Address::Border, 0.0),
    ];
    for (address, expected) in modes {
        assert_eq!(
            sample(
                [1.25, 0.75, 1.0, 0.0],
                Sampler {
                    address,
                    ..Sampler::nearest()
                }
            )[0],
            expected,
            "{address}"
        );
    }
    assert_eq!(
        sample(
            [-0.75, 0.25, 1.0, 0.0],
            Sampler {
                address: Address::Mirror,
                ..Sampler::nearest()
            }
        )[0],
        8.0
    );
}

#[test]
fn a_cube_has_six_faces_and_no_seams() {
    for face in 0..6 {
        let mut at = [0.1, 0.1, 0.1, 0.0];
        at[face / 2] = if face % 2 == 0 { 1.0 } else { -1.0 };
        assert_eq!(sample(at, Sampler::nearest())[1], 10.0 * face as f32);
    }
    // On the edge between +x and +z, each has half the weight.
    assert_eq!(sample([1.0, 0.0, 1.0, 0.0], Sampler::default())[1], 20.0);
}

#[test]
fn a_kernel_takes_buffers_values_and_local_memory() {
    let job = Job::new()
        .global(&[4])
        .local(&[4])
        .resource("data", [1f32, 2.0, 3.0, 4.0])
        .resource("arg1", [10f32])
        .resource("arg2", Data::zeros::<f32>(4));
    assert_eq!(
        run(&shader("kernel.spvasm"), &job).resources[0].to_vec::<f32>(),
        [46.0, 36.0, 26.0, 16.0]
    );
}

#[test]
fn a_bad_job_names_its_key() {
    let jobs = [
        (
            Job::new().resource("Valus", [1f32]),
            "`resources.Valus`: the shader has no such resource; it has: Values, 0.0",
        ),
        (
            Job::new().resource("Values", [1f32]).resource("0.0", [1f32]),
            "`resources.0.0`: it is the same resource as `Values`",
        ),
        (
            Job::new().resource("Values", Sampler::default()),
            "`resources.Values`: it is a buffer, not a sampler",
        ),
        (
            Job::new().subgroup_size(5),
            "`subgroup_size`: it must be 4, 8, 16, 32 or 64",
        ),
        (
            Job::new().entry("other"),
            "`entry`: the module has no `other`; it has: main",
        ),
        (
            Job::new().constant("N", 1),
            "`constants.N`: the shader has no such constant; it has: none",
        ),
        (
            Job::new().dispatch([u32::MAX; 3]),
            "more than 268435456 invocations in one run",
        ),
    ];
    for (job, message) in jobs {
        assert_eq!(shader("squares.spv").run(&job).unwrap_err().to_string(), message);
    }
}

#[test]
fn a_place_that_the_shader_lacks_is_a_warning_and_one_that_the_job_lacks_is_made_up() {
    let outcome = run(&shader("squares.spv"), &Job::new().resource("3.1", [1f32]));
    assert_eq!(outcome.warnings, ["the shader has no resource `3.1`"]);
    assert_eq!(outcome.made_up, ["`Values` is 4096 bytes of zeros"]);
}

#[test]
fn every_ray_misses() {
    let outcome = run(&shader("rays.spv"), &Job::new());
    assert_eq!(outcome.resources[0].to_vec::<f32>(), [1.0, 2.0, 3.0, 1.0]);
    assert_eq!(outcome.made_up[0], "`scene` is an empty scene");
}
