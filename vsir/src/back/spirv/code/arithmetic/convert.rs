//! Conversions between types.

use shader_common::ScalarType::{self, F32, U32};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::{
    Step,
    float::{clamp, is_nan},
};
use crate::{
    back::spirv::{
        emitter::Emitter,
        value::{Lane, Lanes, Value, is_wide},
    },
    ir::ConvertOp,
};

#[inline(never)]
pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: ConvertOp) -> Lanes {
    match op {
        ConvertOp::FToI | ConvertOp::FToU => {
            let a = step.argument(emitter, 0);
            float_to_integer(emitter, a, step.result_scalar()).lanes()
        }
        ConvertOp::IToF => plain(emitter, step, Spv::ConvertSToF),
        ConvertOp::UToF => plain(emitter, step, Spv::ConvertUToF),
        ConvertOp::FToF => plain(emitter, step, Spv::FConvert),
        ConvertOp::IWiden => plain(emitter, step, Spv::SConvert),
        ConvertOp::UWiden => plain(emitter, step, Spv::UConvert),
        ConvertOp::FToHalf => {
            let floats = step.lanes(emitter, 0);
            halves_towards_zero(emitter, &floats)
        }
        ConvertOp::FToHalfAny => {
            let floats = step.lanes(emitter, 0);
            pack_halves(emitter, &floats)
        }
        ConvertOp::HalfToF => {
            let halves = step.lanes(emitter, 0);
            halves.iter().map(|&half| unpack_half(emitter, half)).collect()
        }
    }
}

fn plain(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Spv) -> Lanes {
    let a = step.argument(emitter, 0);
    emitter.op(op, step.result_scalar(), a.width, &[a.word()]).lanes()
}

/// SPIR-V defines only conversions that fit. The highest integer is no float, so it is chosen afterwards.
pub fn float_to_integer(emitter: &mut Emitter, a: Value, to: ScalarType) -> Value {
    let is_signed = to.is_signed();
    let magnitude_bits = (if is_wide(to) { 64 } else { 32 }) - u32::from(is_signed);
    let past_highest = (1_u128 << magnitude_bits) as f64;
    let last_that_fits = if a.scalar == F32 {
        (past_highest as f32).next_down().into()
    } else {
        past_highest.next_down()
    };
    let lowest = if is_signed { -past_highest } else { 0.0 };

    let clamped = clamp(emitter, a, lowest, last_that_fits);
    let op = if is_signed {
        Spv::ConvertFToS
    } else {
        Spv::ConvertFToU
    };
    let converted = emitter.op(op, to, a.width, &[clamped.word()]);

    let limit = emitter.float_like(a, past_highest);
    let highest = emitter.constant_like(converted, u64::MAX >> (64 - magnitude_bits));
    let overflows = emitter.compare(Spv::FOrdGreaterThanEqual, a, limit);
    let result = emitter.select(overflows, highest, converted);
    if !is_signed {
        return result;
    }

    // The clamp made a NaN the lowest integer.
    let is_nan = is_nan(emitter, a);
    let zero = emitter.constant_like(result, 0);
    emitter.select(is_nan, zero, result)
}

/// Where the device rounded away from zero, the half before its answer is the right one.
fn halves_towards_zero(emitter: &mut Emitter, floats: &Lanes) -> Lanes {
    // A word holds two halves, so each pair of lanes shares its packing and its unpacking.
    let mut halves = Lanes::EMPTY;
    let mut rounded = Lanes::EMPTY;
    for pair in floats.chunks(2) {
        let both = emitter.assemble(
            &Lanes::from_iter([pair[0], pair.get(1).copied().unwrap_or(Lane::ZERO)]),
            F32,
        );
        let word = emitter.glsl_as(Glsl::PackHalf2x16, U32, 1, &[both.word()]);

        // The signs are taken off the bits, and not off the unpacked floats: NVIDIA's compiler takes unpacking
        // what was just packed to give the original floats, and would never see the rounding.
        let magnitudes = emitter.apply_constant(Spv::BitwiseAnd, word, 0x7fff_7fff);
        let magnitudes = emitter.glsl_as(Glsl::UnpackHalf2x16, F32, 2, &[magnitudes.word()]);
        rounded.push(magnitudes.lane(0));
        if pair.len() == 1 {
            halves.push(word.lane(0));
        } else {
            rounded.push(magnitudes.lane(1));
            halves.push(emitter.apply_constant(Spv::BitwiseAnd, word, 0xffff).lane(0));
            halves.push(emitter.apply_constant(Spv::ShiftRightLogical, word, 16).lane(0));
        }
    }

    let halves = emitter.assemble(&halves, U32);
    let rounded = emitter.assemble(&rounded, F32);
    let exact = emitter.assemble(floats, F32);
    let exact = emitter.glsl(Glsl::FAbs, [exact]);

    let grew = emitter.compare(Spv::FOrdGreaterThan, rounded, exact);
    let before = emitter.apply_constant(Spv::ISub, halves, 1);
    emitter.select(grew, before, halves).lanes()
}

fn pack_halves(emitter: &mut Emitter, floats: &Lanes) -> Lanes {
    floats
        .iter()
        .map(|&float| pack_half(emitter, float).lane(0))
        .collect()
}

/// A half in the low 16 bits, rounded as the device likes.
pub fn pack_half(emitter: &mut Emitter, float: Lane) -> Value {
    let pair = emitter.assemble(&Lanes::from_iter([float, Lane::ZERO]), F32);
    emitter.glsl_as(Glsl::PackHalf2x16, U32, 1, &[pair.word()])
}

/// The value of the half in the low 16 bits.
pub fn unpack_half(emitter: &mut Emitter, bits: Lane) -> Lane {
    let bits = emitter.assemble_lane(bits, U32);
    emitter
        .glsl_as(Glsl::UnpackHalf2x16, F32, 2, &[bits.word()])
        .lane(0)
}
