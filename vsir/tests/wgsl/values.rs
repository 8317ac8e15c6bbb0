//! The operations that WGSL lacks, or leaves open, give the table's values.

use spirv_run::{Data, Job};
use vsir::Options;

use crate::{run, translate, words};

const NAN: u32 = 0x7fc0_0000;
const INFINITY: u32 = 0x7f80_0000;

fn floats(values: [f32; 4]) -> [u32; 4] {
    values.map(f32::to_bits)
}

fn signed(values: [i32; 4]) -> [u32; 4] {
    values.map(i32::cast_unsigned)
}

/// Runs an operation on constants from a buffer, and on literals, which a browser would try to fold.
#[track_caller]
fn check(op: &str, sources: &[[u32; 4]], expected: [u32; 4]) {
    let rows = (0..sources.len()).map(|row| format!("res0[0][{row}]"));
    let literals = sources
        .iter()
        .map(|[x, y, z, w]| format!("({x:#x}, {y:#x}, {z:#x}, {w:#x})"));
    for operands in [rows.collect::<Vec<_>>(), literals.collect()] {
        let program = format!(
            "compute temps=1 workgroup_size=1x1x1\nres0 constant_buffer register=b0 rows=4\nres1 buffer register=u0
            f0:\n{op} r0, {}\nstore res1, (0), (0), r0",
            operands.join(", ")
        );
        let source = translate(&program, &Options::default());
        let mut constants = sources.concat();
        constants.resize(16, 0);
        let job = Job::new()
            .resource("b0", constants)
            .resource("u0", Data::zeros::<u32>(4));
        assert_eq!(words(&run(&source, &job), "u0"), expected, "{}", source.text);
    }
}

#[test]
fn nan_and_infinity() {
    let one = 1_f32.to_bits();
    check(
        "exp2",
        &[[NAN, one, 0, 0xff80_0000]],
        [NAN, 2_f32.to_bits(), one, 0],
    );
    check(
        "fmin",
        &[[NAN, one, 0, INFINITY], [one, NAN, one, one]],
        [one, one, 0, one],
    );
    check("mov.sat", &[[NAN, INFINITY, 0xff80_0000, one]], [0, one, 0, one]);
    check(
        "fne",
        &[[NAN, one, one, NAN], [NAN, one, 0, one]],
        [!0, 0, !0, !0],
    );
    check(
        "log2",
        &[floats([0.0, -0.0, 8.0, f32::INFINITY])],
        [0xff80_0000, 0xff80_0000, 3_f32.to_bits(), INFINITY],
    );
    check(
        "fmul",
        &[floats([3e38, f32::MAX, 1e-30, 2.0]), floats([4.0, 1.0, 1.0, 0.5])],
        floats([f32::INFINITY, f32::MAX, 1e-30, 1.0]),
    );
    check(
        "fmul_zero",
        &[[0, INFINITY, NAN, one], [INFINITY, 0, 0, one]],
        [0, 0, 0, one],
    );
    check(
        "fract",
        &[floats([-1e-10, 1.25, -0.25, 3.0])],
        [0x3f7f_ffff, 0x3e80_0000, 0x3f40_0000, 0],
    );
}

#[test]
fn conversions() {
    check(
        "ftoi",
        &[floats([f32::NAN, 3e9, -3e9, -1.9])],
        signed([0, i32::MAX, i32::MIN, -1]),
    );
    check(
        "ftou",
        &[floats([f32::NAN, 5e9, -3.0, 3e9])],
        [0, u32::MAX, 0, 3_000_000_000],
    );
    check(
        "ftohalf",
        &[floats([1e6, -1e6, f32::INFINITY, 1.0009])],
        [0x7bff, 0xfbff, 0x7c00, 0x3c00],
    );
    check(
        "ftohalf_any",
        &[floats([1e6, 1e-7, -2.0, 1.0009])],
        [0x7c00, 2, 0xc000, 0x3c01],
    );
    check(
        "halftof",
        &[[1, 0xfc00, 0x1_3c00, 0x7bff]],
        floats([5.9604645e-8, f32::NEG_INFINITY, 1.0, 65504.0]),
    );
}

#[test]
fn halves_are_rounded_before_and_after() {
    let sources = [
        floats([2048.0, 1.0003, 60000.0, 0.5]),
        floats([1.0, 0.0003, 60000.0, 0.25]),
    ];
    check("fadd.half", &sources, floats([2048.0, 1.0, f32::INFINITY, 0.75]));
}

#[test]
fn integers() {
    check("udiv", &[[7, 7, 0, !0], [0, 2, 0, 1]], [!0, 3, !0, !0]);
    check(
        "irem",
        &[signed([-7, 7, 7, i32::MIN]), signed([2, -2, 0, -1])],
        signed([-1, 1, -1, 0]),
    );
    check(
        "umul_high",
        &[[!0, 1 << 31, 3, 0x1234_5678], [!0, 4, 5, 0x9abc_def0]],
        [!1, 2, 0, 0x0b00_ea4e],
    );
    check(
        "imul_high",
        &[signed([-1, i32::MIN, -3, 1 << 30]), signed([-1, 4, 5, 8])],
        signed([0, -2, -1, 2]),
    );
    check("shl", &[[1, 1, !0, 3], [32, 33, 31, 1]], [1, 2, 1 << 31, 6]);
    check(
        "iextract",
        &[[0xf0, 0xf0, 1 << 31, !0], [4, 36, 28, 4], [4, 5, 9, 32]],
        signed([-1, 15, -8, 0]),
    );
    check(
        "insert",
        &[[0; 4], [!0; 4], [4, 28, 0, 33], [4, 9, 32, 1]],
        [0xf0, 0xf000_0000, 0, 2],
    );
    check("uextract", &[[!0; 4], [28; 4], [9; 4]], [15; 4]);
}
