//! Each kind of sample, gather, load and query.

use shader_common::ImageFormat;
use spirv_run::{Compare, Job, Resource, Sampler};
use vsir::{Options, Target};

use crate::{Source, features, memory::put_member, put};

/// The centre of the upper left texel, and the corner that all four share.
const FIRST: &str = "%H %texture, %H %sampler, float 0.25, float 0.25, float undef, float undef";
const MIDDLE: &str = "%H %texture, %H %sampler, float 0.5, float 0.5, float undef, float undef";
const RIGHT: &str = "i32 1, i32 0, i32 undef";
const FLAT: &str = "float 0.0, float 0.0, float undef, float 0.0, float 0.0, float undef";

/// Runs a quad over a 2×2 texture whose red is 0.1 to 0.4, and whose green is ten times that.
fn floats(code: &str, sampler: Sampler, count: usize) -> Vec<f32> {
    let texels = [0.1_f32, 1.0, 0.2, 2.0, 0.3, 3.0, 0.4, 4.0];
    let image = || Resource::image(ImageFormat::RG32F, [2, 2, 1], texels);
    let job = Job::new()
        .resource("t1", image())
        .resource("u1", image())
        .resource("s0", sampler);
    Source::compute([2, 2], code)
        .words(job, count)
        .into_iter()
        .map(f32::from_bits)
        .collect()
}

fn members(calls: &[(u32, String)]) -> String {
    (0..)
        .zip(calls)
        .map(|(word, (member, call))| put_member(word, "ResRet.f32", *member, call))
        .collect()
}

#[test]
fn samples_take_their_offsets_and_channels() {
    let calls = [
        (
            0,
            format!("@Sample({FIRST}, i32 0, i32 0, i32 undef, float undef)"),
        ),
        (
            1,
            format!("@SampleBias({FIRST}, {RIGHT}, float 0.0, float undef)"),
        ),
        (
            0,
            format!("@SampleLevel({FIRST}, i32 0, i32 1, i32 undef, float 0.0)"),
        ),
        (
            1,
            format!("@SampleGrad({FIRST}, i32 1, i32 1, i32 undef, {FLAT}, float 0.0)"),
        ),
    ];
    assert_eq!(
        floats(&members(&calls), Sampler::nearest(), 4),
        [0.1, 2.0, 0.3, 4.0]
    );
}

#[test]
fn comparisons_take_their_references() {
    for (reference, expected) in [("float 0.125", 1.0), ("float 0.25", 0.0)] {
        let calls = [
            (
                0,
                format!("@SampleCmp({FIRST}, {RIGHT}, {reference}, float undef)"),
            ),
            (0, format!("@SampleCmpLevelZero({FIRST}, {RIGHT}, {reference})")),
            (
                0,
                format!("@SampleCmpLevel({FIRST}, {RIGHT}, {reference}, float 0.0)"),
            ),
            (
                0,
                format!("@SampleCmpGrad({FIRST}, {RIGHT}, {reference}, {FLAT}, float undef)"),
            ),
            (
                0,
                format!("@SampleCmpBias({FIRST}, {RIGHT}, {reference}, float 0.0, float undef)"),
            ),
            (
                2,
                format!("@TextureGatherCmp({MIDDLE}, i32 0, i32 0, i32 0, {reference})"),
            ),
        ];
        let mut sampler = Sampler::nearest();
        sampler.compare = Compare::Less;
        assert_eq!(floats(&members(&calls), sampler, 6), [expected; 6]);
    }
}

#[test]
fn gathers_go_round_from_the_lower_left() {
    let gather = |member| (member, format!("@TextureGather({MIDDLE}, i32 0, i32 0, i32 1)"));
    let raw = (3, format!("@TextureGatherRaw({MIDDLE}, i32 0, i32 0)"));
    assert_eq!(
        floats(
            &members(&[gather(0), gather(1), gather(2), gather(3), raw]),
            Sampler::nearest(),
            5
        ),
        [3.0, 4.0, 2.0, 1.0, 0.1]
    );
}

#[test]
fn texels_are_loaded_stored_and_counted() {
    let code = [
        "call void @TextureStore(%H %image, i32 1, i32 0, i32 undef, float 7.0, float 8.0, float 0.0, float 0.0, i8 15)\n".into(),
        "call void @Barrier(i32 5)\n".into(),
        members(&[
            (1, format!("@TextureLoad(%H %texture, i32 0, i32 0, i32 1, i32 undef, {RIGHT})")),
            (1, "@TextureLoad(%H %image, i32 undef, i32 1, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)".into()),
        ]),
        put_member(2, "Dimensions", 1, "@GetDimensions(%H %texture, i32 0)"),
        put_member(3, "Dimensions", 3, "@GetDimensions(%H %texture, i32 0)"),
    ];
    assert_eq!(
        floats(&code.concat(), Sampler::nearest(), 4),
        [4.0, 8.0, f32::from_bits(2), f32::from_bits(1)]
    );
}

#[test]
fn the_level_is_asked_for_clamped_or_not() {
    // The next invocation is two textures further, so four texels.
    let code = [
        "%x = call i32 @ThreadIdInGroup(i32 0)\n%twice = shl i32 %x, 1\n%u = uitofp i32 %twice to float
        %free = call float @CalculateLOD(%H %texture, %H %sampler, float %u, float 0.0, float undef, i1 false)
        %clamped = call float @CalculateLOD(%H %texture, %H %sampler, float %u, float 0.0, float undef, i1 true)\n"
            .into(),
        put(0, "float %free"),
        put(1, "float %clamped"),
    ];
    assert_eq!(floats(&code.concat(), Sampler::nearest(), 2), [2.0, 0.0]);
}

#[test]
fn a_computed_offset_needs_maintenance8() {
    let code = members(&[(
        0,
        format!("@SampleLevel({FIRST}, i32 %id, i32 0, i32 undef, float 0.0)"),
    )]);
    assert!(features(&Source::compute([1, 1], &code).translate()).contains(&"maintenance8"));
}

#[test]
fn wgpu_gets_one_channel_unless_the_shader_loads_any_format() {
    const LOADS_ANY_FORMAT: u64 = 1 << 13;
    let load = "@TextureLoad(%H %image, i32 undef, i32 1, i32 0, i32 undef, i32 undef, i32 undef, i32 undef)";
    let format = |flags, target| {
        let source = Source {
            flags,
            ..Source::compute([1, 1], &members(&[(0, load.into())]))
        };
        let bindings = source
            .translate_with(&Options::new(target))
            .ok()?
            .interface
            .bindings;
        bindings.iter().find_map(|binding| binding.format)
    };
    assert_eq!(format(0, Target::Wgpu), Some(ImageFormat::R32F));
    assert_ne!(format(LOADS_ANY_FORMAT, Target::Wgpu), Some(ImageFormat::R32F));
    assert_eq!(format(0, Target::Vulkan11), None);
}
