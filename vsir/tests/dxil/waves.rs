//! Wave and quad operations, and derivatives in workgroups.

use spirv_run::Job;
use vsir::{Options, Target};

use crate::{Source, features, listing, put_own};

/// What each lane of a wave of four gives. It has `%x` = 3, -1, 3, 6, that as `%f` and as `%long` (times
/// 2³²), and `%is` = whether it is 3.
fn lanes(code: &str, target: Target) -> Vec<i32> {
    let prelude = "%at = getelementptr [4 x i32], [4 x i32]* @values, i32 0, i32 %id
        %x = load i32, i32* %at\n%f = sitofp i32 %x to float\n%is = icmp eq i32 %x, 3\n";
    let long = if code.contains("%long") {
        "%wide = sext i32 %x to i64\n%long = shl i64 %wide, 32\n"
    } else {
        ""
    };
    let to_word = match code.split(' ').nth(3).unwrap() {
        _ if code.contains("%r =") => "",
        "i1" => "%r = zext i1 %v to i32",
        "float" => "%r = fptosi float %v to i32",
        "i64" => "%high = ashr i64 %v, 32\n%r = trunc i64 %high to i32",
        "i32" => "%r = add i32 %v, 0",
        _ => "%r = extractvalue %dx.types.fouri32 %v, 0",
    };
    let source = Source::compute(
        [4, 1],
        &format!("{prelude}{long}{code}\n{to_word}{}", put_own("i32 %r")),
    );
    let source = source.with_globals("@values = internal constant [4 x i32] [i32 3, i32 -1, i32 3, i32 6]");
    let translation = source
        .translate_with(&Options::new(target))
        .unwrap_or_else(|error| panic!("{error}: {code}"));
    let outcome = crate::run(
        &translation,
        &Job::new().subgroup_size(4).resource("u0", [0_u32; 4]),
        code,
    );
    outcome
        .resource("u0")
        .unwrap()
        .to_vec::<u32>()
        .into_iter()
        .map(u32::cast_signed)
        .collect()
}

#[test]
fn each_operation_gives_each_lane_its_value() {
    let groups = "%m = select i1 %is, i32 5, i32 10\n";
    for (call, expected) in [
        ("i1 @WaveIsFirstLane()", [1, 0, 0, 0]),
        ("i32 @WaveGetLaneIndex()", [0, 1, 2, 3]),
        ("i32 @WaveGetLaneCount()", [4; 4]),
        ("i1 @WaveAnyTrue(i1 %is)", [1; 4]),
        ("i1 @WaveAllTrue(i1 %is)", [0; 4]),
        ("i1 @WaveActiveAllEqual(float %f)", [0; 4]),
        ("i1 @WaveActiveAllEqual(i32 7)", [1; 4]),
        ("%dx.types.fouri32 @WaveActiveBallot(i1 %is)", [5; 4]),
        ("i64 @WaveReadLaneAt(i64 %long, i32 1)", [-1; 4]),
        ("float @WaveReadLaneFirst(float %f)", [3; 4]),
        ("i32 @WaveActiveOp(i32 %x, i8 0, i8 0)", [11; 4]),
        ("i32 @WaveActiveOp(i32 %x, i8 1, i8 0)", [-54; 4]),
        ("i32 @WaveActiveOp(i32 %x, i8 2, i8 0)", [-1; 4]),
        ("i32 @WaveActiveOp(i32 %x, i8 2, i8 1)", [3; 4]),
        ("i64 @WaveActiveOp(i64 %long, i8 3, i8 0)", [6; 4]),
        ("i32 @WaveActiveOp(i32 %x, i8 3, i8 1)", [-1; 4]),
        ("float @WaveActiveOp(float %f, i8 0, i8 0)", [11; 4]),
        ("float @WaveActiveOp(float %f, i8 2, i8 0)", [-1; 4]),
        ("float @WaveActiveOp(float %f, i8 3, i8 0)", [6; 4]),
        ("i32 @WaveActiveBit(i32 %x, i8 0)", [2; 4]),
        ("i32 @WaveActiveBit(i32 %x, i8 1)", [-1; 4]),
        ("i64 @WaveActiveBit(i64 %long, i8 2)", [-7; 4]),
        ("i32 @WavePrefixOp(i32 %x, i8 0, i8 0)", [0, 3, 2, 5]),
        ("float @WavePrefixOp(float %f, i8 1, i8 0)", [1, 3, -3, -9]),
        ("i32 @WaveAllBitCount(i1 %is)", [2; 4]),
        ("i32 @WavePrefixBitCount(i1 %is)", [0, 1, 1, 2]),
        ("%dx.types.fouri32 @WaveMatch(i32 %x)", [5, 2, 5, 8]),
        ("i32 @QuadReadLaneAt(i32 %x, i32 3)", [6; 4]),
        ("i32 @QuadReadLaneAt(i32 %id, i32 %x)", [3, 3, 3, 2]),
        ("i32 @QuadOp(i32 %x, i8 0)", [-1, 3, 6, 3]),
        ("i32 @QuadOp(i32 %x, i8 1)", [3, 6, 3, -1]),
        ("i32 @QuadOp(i32 %x, i8 2)", [6, 3, -1, 3]),
        ("i1 @QuadVote(i1 %is, i8 0)", [1; 4]),
        ("i1 @QuadVote(i1 %is, i8 1)", [0; 4]),
        ("i1 @IsHelperLane()", [0; 4]),
    ] {
        for target in [Target::Vulkan11, Target::Wgpu]
            .into_iter()
            .take(if call.contains("%long") { 1 } else { 2 })
        {
            assert_eq!(
                lanes(&format!("%v = call {call}"), target),
                expected,
                "{call} for {target}"
            );
        }
    }
    for (call, expected) in [
        (
            "@WaveMultiPrefixOp(i32 %x, i32 %m, i32 0, i32 0, i32 0, i8 0, i8 0)",
            [0, 0, 3, -1],
        ),
        (
            "@WaveMultiPrefixOp(i32 %x, i32 %m, i32 0, i32 0, i32 0, i8 4, i8 0)",
            [1, 1, 3, -1],
        ),
        (
            "@WaveMultiPrefixBitCount(i1 %is, i32 %m, i32 0, i32 0, i32 0)",
            [0, 0, 1, 0],
        ),
    ] {
        assert_eq!(
            lanes(&format!("{groups}%r = call i32 {call}"), Target::Vulkan11),
            expected,
            "{call}"
        );
    }
}

#[test]
fn derivatives_follow_the_quad() {
    for (name, expected) in [("DerivFineX", [-4, -4, 3, 3]), ("DerivFineY", [0, 7, 0, 7])] {
        assert_eq!(
            lanes(&format!("%v = call float @{name}(float %f)"), Target::Vulkan11),
            expected
        );
    }
    for (name, expected) in [("DerivCoarseX", 1), ("DerivCoarseY", 2)] {
        let code = format!(
            "%g = uitofp i32 %id to float\n%v = call float @{name}(float %g)\n%r = fptosi float %v to i32"
        );
        assert_eq!(lanes(&code, Target::Vulkan11), [expected; 4]);
    }
}

#[test]
fn quads_are_two_by_two_even_in_a_workgroup_of_odd_size() {
    for ([width, height], target) in [
        ([4, 2], Target::Vulkan11),
        ([4, 2], Target::Wgpu),
        ([4, 3], Target::Vulkan11),
        ([3, 4], Target::Vulkan11),
    ] {
        let code = format!(
            "%across = call i32 @QuadOp(i32 %id, i8 2)\n%r = add i32 %across, 1{}",
            put_own("i32 %r")
        );
        let translation = Source::compute([width, height], &code)
            .translate_with(&Options::new(target))
            .unwrap();
        let outcome = crate::run(
            &translation,
            &Job::new().resource("u0", vec![0_u32; (width * height) as usize]),
            &code,
        );
        for (id, found) in (0..).zip(outcome.resource("u0").unwrap().to_vec::<u32>()) {
            let [x, y] = [(id % width) ^ 1, (id / width) ^ 1];
            assert!(
                if x < width && y < height {
                    found == y * width + x + 1
                } else {
                    found != 0
                },
                "{id} of {width}x{height}: {found}"
            );
        }
    }
}

#[test]
fn a_wave_size_and_reconvergence_are_stated() {
    let mut source = Source::compute(
        [4, 1],
        &format!("%r = call i32 @WaveReadLaneFirst(i32 %id){}", put_own("i32 %r")),
    );
    source.properties += ", i32 23, !{i32 8, i32 32, i32 16}";
    let translation = source
        .translate_with(&Options {
            maximal_reconvergence: true,
            ..Options::default()
        })
        .unwrap();
    assert_eq!(
        translation.interface.subgroup_size,
        Some(shader_common::SubgroupSize {
            min: 8,
            max: 32,
            preferred: Some(16)
        })
    );
    assert!(
        ["subgroupSizeControl", "shaderMaximalReconvergence"]
            .iter()
            .all(|name| features(&translation).contains(name))
    );
    assert!(listing(&translation).contains("MaximallyReconvergesKHR"));
    assert!(
        source
            .translate_with(&Options::new(Target::Wgpu))
            .unwrap_err()
            .to_string()
            .contains("wave size")
    );
}

#[test]
fn wgpu_has_a_lanes_index_among_rows_only_as_wgsl() {
    let code = format!("%r = call i32 @WaveGetLaneIndex(){}", put_own("i32 %r"));
    let options = Options {
        native_wgsl: true,
        ..Options::new(Target::Wgpu)
    };
    assert!(Source::compute([8, 1], &code).translate_with(&options).is_ok());

    let rows = Source::compute([8, 8], &code);
    let refusal = rows.translate_with(&options).unwrap_err().to_string();
    assert!(refusal.contains("a workgroup of several rows"), "{refusal}");
    let wgsl = vsir::translate_to_wgsl(rows.text().as_bytes(), &options).unwrap();
    assert!(wgsl.text.contains("subgroupExclusiveAdd(1u)"), "{}", wgsl.text);
}
