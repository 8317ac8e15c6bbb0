//! Direct3D's results where translators have been reported to go wrong, and where SPIR-V has none of its own.

use shader_common::BuiltIn;
use vsir::{Options, Target};

use crate::{execute, translate};

const NAN: u32 = f32::NAN.to_bits();
const ONE: u32 = 1_f32.to_bits();

/// Runs code that finds rows of constants in `cb0` and leaves its result in `r0`.
fn run_on(target: Target, code: &str, constants: &[u32]) -> [u32; 4] {
    let head = "cs_5_0\ndcl_constantbuffer CB0[4], dynamicIndexed\ndcl_uav_raw u0\ndcl_temps 3\ndcl_thread_group 1, 1, 1";
    let translation = translate(
        &format!("{head}\n{code}\nstore_raw u0.xyzw, l(0), r0.xyzw\nret"),
        &Options::new(target),
    );
    let padded: Vec<u32> = constants.iter().copied().chain([0; 16]).collect();
    execute(&translation, &padded, &[99; 4]).try_into().unwrap()
}

fn run(code: &str, constants: &[u32]) -> [u32; 4] {
    let result = run_on(Target::Vulkan11, code, constants);
    assert_eq!(
        run_on(Target::Wgpu, code, constants),
        result,
        "the targets disagree"
    );
    result
}

#[test]
fn a_case_falls_through_and_can_leave_on_a_condition() {
    let code = "switch cb0[0].x
        case l(0)
          iadd r0.x, r0.x, l(30)
          breakc_nz cb0[0].y
          retc_nz cb0[0].z
        case l(1)
          iadd r0.x, r0.x, l(2)
          break
        endswitch";
    let results = [[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1], [2, 0, 0]]
        .map(|row| run_on(Target::Vulkan11, code, &row)[0]);
    assert_eq!(results, [32, 2, 30, 99, 0]);
}

#[test]
fn a_break_in_a_switch_stays_in_its_loop() {
    let code = "loop
          ult r1.x, r0.y, l(3)
          breakc_z r1.x
          iadd r0.y, r0.y, l(1)
          switch r0.y
            case l(1)
              breakc_nz r0.y
              break
            case l(2)
              continue
          endswitch
          iadd r0.x, r0.x, r0.y
        endloop";
    assert_eq!(run(code, &[]), [4, 3, 0, 0]);
}

#[test]
fn constants_past_the_declared_size_are_the_bound_data() {
    let rows: Vec<u32> = [7].into_iter().chain(1..32).collect();
    for code in [
        "mov r1.x, cb0[0].x\nmov r0.xyzw, cb0[r1.x + 0].xyzw",
        "mov r0.xyzw, cb0[7].xyzw",
    ] {
        assert_eq!(run_on(Target::Vulkan11, code, &rows), [28, 29, 30, 31]);
    }
    assert_eq!(
        run_on(Target::Wgpu, "mov r0.xyzw, cb0[7].xyzw", &rows),
        [28, 29, 30, 31]
    );
}

#[test]
fn a_stray_write_to_an_indexable_temporary_is_dropped() {
    let code = "dcl_indexableTemp x0[2], 4
        mov x0[0].x, l(1)
        mov x0[1].x, l(2)
        mov r1.x, cb0[0].x
        mov x0[r1.x + 0].x, l(9)
        mov r0.x, x0[0].x
        mov r0.y, x0[1].x
        mov r0.z, x0[r1.x + 0].x";
    assert_eq!(run(code, &[1]), [1, 9, 9, 0]);
    for stray in [2, 3, 1000, u32::MAX] {
        assert_eq!(run(code, &[stray]), [1, 2, 0, 0]);
    }
}

#[test]
fn code_after_a_jump_is_left_out() {
    let code = "loop
          if_nz cb0[0].x
            mov r0.x, l(1)
            break
            mov r0.x, l(7)
          else
            ret
            ret
          endif
          mov r0.x, l(8)
        endloop";
    assert_eq!([1, 0].map(|taken| run(code, &[taken])[0]), [1, 99]);
}

#[test]
fn extremes_ignore_nan_and_saturation_makes_it_zero() {
    let code = "min r0.x, cb0[0].x, cb0[0].y\nmax r0.y, cb0[0].y, cb0[0].x\nmov_sat r0.z, cb0[0].x\nmin r0.w, cb0[0].x, l(1.0)";
    assert_eq!(run(code, &[NAN, ONE]), [ONE, ONE, 0, ONE]);
}

#[test]
fn conversions_to_integers_clamp() {
    let floats = [f32::NAN, -3e9, 3e9, 5e9].map(f32::to_bits);
    assert_eq!(
        run("ftoi r0.xyzw, cb0[0].xyzw", &floats),
        [0, i32::MIN, i32::MAX, i32::MAX].map(i32::cast_unsigned)
    );
    assert_eq!(
        run("ftou r0.xyzw, cb0[0].xyzw", &floats),
        [0, 0, 3_000_000_000, u32::MAX]
    );
}

#[test]
fn division_by_zero_and_long_shifts_have_results() {
    assert_eq!(
        run("udiv r0.xy, r0.zw, cb0[0].xxxx, cb0[0].yzyz", &[7, 0, 2]),
        [u32::MAX, 3, u32::MAX, 1]
    );
    assert_eq!(
        run(
            "ishl r0.x, cb0[0].x, cb0[0].y\nishr r0.y, cb0[0].z, l(63)",
            &[3, 33, 1 << 31]
        ),
        [6, u32::MAX, 0, 0]
    );
}

#[test]
fn bit_fields_are_cut_short_at_the_top() {
    let code = |op| format!("{op} r0.xyzw, cb0[0].xyzw, cb0[1].xyzw, l(0xf0f0f0f0)");
    let fields = [0, 36, 8, 8, 4, 4, 28, 12];
    assert_eq!(run(&code("ubfe"), &fields), [0, 15, 15, 15]);
    assert_eq!(run(&code("ibfe"), &fields), [0, u32::MAX, u32::MAX, 15]);
}

#[test]
fn guarded_stores_keep_the_words_that_fit() {
    let code = "store_raw u0.xy, cb0[0].x, l(1, 2, 0, 0)\nld_raw r0.xyzw, l(8), u0.xyzw";
    assert_eq!(run_on(Target::Wgpu, code, &[12]), [99, 1, 0, 0]);
}

#[test]
fn a_hull_shaders_distances_are_one_array_per_control_point() {
    let (_, text) = crate::inputs("sm4")
        .into_iter()
        .find(|(name, _)| name == "hull_distances")
        .unwrap();
    let bytes = translate(&text, &Options::default()).spirv_bytes();
    let reflection = spirv_types::Module::parse(&bytes).unwrap().reflect().unwrap();
    let interface = reflection.interface("main").unwrap();
    for varyings in [interface.inputs, interface.outputs] {
        let count = |builtin| {
            varyings
                .iter()
                .filter(|varying| varying.builtin == Some(builtin))
                .count()
        };
        assert_eq!(
            [BuiltIn::CLIP_DISTANCE, BuiltIn::CULL_DISTANCE].map(count),
            [1, 1]
        );
    }
    let lengths = |text: String| text.lines().filter(|line| line.contains("OpTypeArray")).count();
    assert!(lengths(crate::snapshots::disassemble(&bytes)) >= 4);
}

#[test]
fn a_fraction_stays_below_one() {
    let numbers = [-1e-10, -0.25, 2.5, f32::INFINITY].map(f32::to_bits);
    let [tiny, quarter, half, infinite] =
        run_on(Target::Vulkan11, "frc r0.xyzw, cb0[0].xyzw", &numbers).map(f32::from_bits);
    assert_eq!([tiny, quarter, half], [1_f32.next_down(), 0.75, 0.5]);
    assert!(infinite.is_nan());
    assert_eq!(
        run("frc r0.x, |cb0[0].y|\nfrc r0.y, -|cb0[0].x|", &numbers)[..2],
        [0.25, tiny].map(f32::to_bits)
    );
}

#[test]
fn sines_and_cosines_hold_for_fifty_turns() {
    for flags in ["", "dcl_globalFlags refactoringAllowed\n"] {
        for angle in [1_f32, 3.2, 10.0, -100.0, 314.0] {
            let code = format!("{flags}sincos r0.x, r0.y, cb0[0].x");
            let [sine, cosine, ..] = run(&code, &[angle.to_bits()]).map(f32::from_bits);
            assert!((sine - angle.sin()).abs() < 0.0008, "{angle}: {sine}");
            assert!((cosine - angle.cos()).abs() < 0.0008, "{angle}: {cosine}");
        }
    }
    assert_eq!(run("sincos r0.x, null, cb0[0].x", &[1 << 31])[0], 1 << 31);
}

#[test]
fn a_huge_row_does_not_wrap_round_into_its_buffer() {
    let code = "mov r1.x, cb0[0].x\nmov r0.xyzw, cb0[r1.x + 0].xyzw";
    assert_eq!(run(code, &[1, 0, 0, 0, 5, 6, 7, 8]), [5, 6, 7, 8]);
    let from_below = "mov r1.x, cb0[0].x\nmov r0.xyzw, cb0[r1.x + 3].xyzw";
    assert_eq!(
        run(from_below, &[2_u32.wrapping_neg(), 0, 0, 0, 5, 6, 7, 8]),
        [5, 6, 7, 8]
    );
    for row in [0x1000_0001, 0xf000_0001, u32::MAX] {
        assert_eq!(run(code, &[row, 0, 0, 0, 5, 6, 7, 8]), [0; 4]);
    }
}

#[test]
fn a_huge_address_does_not_wrap_round_into_its_buffer() {
    let run = |stride: &str, code: &str, index: u32| {
        let text = format!(
            "cs_5_0\ndcl_constantbuffer CB0[1], immediateIndexed\n{stride}\ndcl_temps 1\ndcl_thread_group 1, 1, 1\n{code}\nret"
        );
        execute(
            &translate(&text, &Options::default()),
            &[index, 0, 0, 0],
            &[1, 2, 3, 4],
        )
    };
    for index in ["cb0[0].x", "l(0x20000001)"] {
        let structured = "dcl_uav_structured u0, 8";
        let load =
            format!("ld_structured r0.x, {index}, l(0), u0.xxxx\nstore_structured u0.x, l(0), l(0), r0.x");
        assert_eq!(run(structured, &load, 0x2000_0001), [0, 2, 3, 4]);
        let store = format!("store_structured u0.x, {index}, l(4), l(9)");
        assert_eq!(run(structured, &store, 0x2000_0001), [1, 2, 3, 4]);
    }
    for address in ["cb0[0].x", "l(0xfffffffc)"] {
        let store = format!("store_raw u0.xyz, {address}, l(7, 8, 9, 0)");
        assert_eq!(run("dcl_uav_raw u0", &store, 0xffff_fffc), [1, 2, 3, 4]);
    }
    assert_eq!(
        run("dcl_uav_raw u0", "store_raw u0.xyz, cb0[0].x, l(7, 8, 9, 0)", 4),
        [1, 7, 8, 9]
    );
}

#[test]
fn an_index_loses_its_guard_only_if_it_is_sure_to_be_in_range() {
    let code = |index: &str| {
        format!("dcl_indexableTemp x0[4], 4\n{index}\nmov x0[r1.x + 1].x, l(9)\nmov r0.x, x0[r1.x + 1].x")
    };
    let cases = [
        ("and r1.x, cb0[0].x, l(2)", 9),
        ("and r1.x, cb0[0].x, l(3)", 0),
        ("ushr r1.x, cb0[0].x, l(31)", 9),
        ("ushr r1.x, cb0[0].x, l(28)", 0),
        ("and r1.x, cb0[0].x, l(1)\nimad r1.x, r1.x, l(4), l(2)", 0),
        ("and r1.x, cb0[0].x, l(1)\nishl r1.x, r1.x, l(31)", 0),
        ("and r1.x, cb0[0].x, l(2)\niadd r1.x, l(0), -r1.x", 0),
        ("udiv null, r1.x, cb0[0].x, l(8)", 0),
    ];
    for (index, expected) in cases {
        assert_eq!(run(&code(index), &[u32::MAX])[0], expected, "{index}");
    }
}

#[test]
fn saturating_64_bits_needs_doubles() {
    let program = "compute temps=1 workgroup_size=1x1x1\nres0 buffer register=u0\nf0:
        load r0.x, res0, (0), (0)\nuwiden.sat.wide_result r0.xy, r0.x\nstore res0.xy, (0), (0), r0";
    let translation = vsir::compile(program.parse().unwrap(), &vsir::Options::default()).unwrap();
    assert!(
        translation
            .interface
            .features
            .contains(&shader_common::Feature::ShaderFloat64)
    );
}
