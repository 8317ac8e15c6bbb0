//! Floating-point arithmetic.

use std::f64::consts::TAU;

use shader_common::ScalarType::{self, Bool, F32, I32, U32};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::Step;
use crate::{
    back::spirv::{
        emitter::{Emitter, Factor, Key},
        value::{Lane, Lanes, Value},
    },
    ir::{DotOp, Flags, FloatOp, Modifiers, Register},
};

#[inline]
pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: FloatOp) -> Lanes {
    let value = match op {
        FloatOp::FAdd => add(emitter, step),
        FloatOp::FMul => multiply(emitter, step),
        FloatOp::FMulZero | FloatOp::FMadZero => return zero_multiply_add(emitter, step),
        FloatOp::FMad => {
            let [a, b] = step.pair(emitter);
            let c = step.argument(emitter, 2);
            let result = emitter.glsl(Glsl::Fma, [a, b, c]);
            step.exact(emitter, result)
        }
        FloatOp::FDiv => {
            let operands = step.pair(emitter);
            let quotient = emitter.apply(Spv::FDiv, operands);
            step.exact(emitter, quotient)
        }
        FloatOp::FRem => {
            let operands = step.pair(emitter);
            let remainder = emitter.apply(Spv::FRem, operands);
            step.exact(emitter, remainder)
        }
        FloatOp::Rcp => {
            let a = step.argument(emitter, 0);
            let one = emitter.float_like(a, 1.0);
            let quotient = emitter.apply(Spv::FDiv, [one, a]);
            step.exact(emitter, quotient)
        }
        FloatOp::FMin => extreme(emitter, step, Glsl::NMin, Glsl::FMin),
        FloatOp::FMax => extreme(emitter, step, Glsl::NMax, Glsl::FMax),
        FloatOp::Rsq => unary(emitter, step, Glsl::InverseSqrt),
        FloatOp::Sqrt => unary(emitter, step, Glsl::Sqrt),
        FloatOp::Exp2 => unary(emitter, step, Glsl::Exp2),
        FloatOp::Log2 => unary(emitter, step, Glsl::Log2),
        FloatOp::Sin => of_angle(emitter, step, Glsl::Sin),
        FloatOp::Cos => of_angle(emitter, step, Glsl::Cos),
        FloatOp::Tan => of_angle(emitter, step, Glsl::Tan),
        FloatOp::Asin => unary(emitter, step, Glsl::Asin),
        FloatOp::Acos => unary(emitter, step, Glsl::Acos),
        FloatOp::Atan => unary(emitter, step, Glsl::Atan),
        FloatOp::Sinh => unary(emitter, step, Glsl::Sinh),
        FloatOp::Cosh => unary(emitter, step, Glsl::Cosh),
        FloatOp::Tanh => unary(emitter, step, Glsl::Tanh),
        FloatOp::Fract => fraction(emitter, step),
        FloatOp::Floor => unary(emitter, step, Glsl::Floor),
        FloatOp::Ceil => unary(emitter, step, Glsl::Ceil),
        FloatOp::Trunc => unary(emitter, step, Glsl::Trunc),
        FloatOp::RoundEven => unary(emitter, step, Glsl::RoundEven),
        FloatOp::FSign => unary(emitter, step, Glsl::FSign),
        FloatOp::Pow => {
            let operands = step.pair(emitter);
            emitter.glsl(Glsl::Pow, operands)
        }
        FloatOp::Ldexp => {
            let a = step.argument(emitter, 0);
            let exponent = step.lanes(emitter, 1);
            let exponent = emitter.assemble(&exponent, I32);
            emitter.glsl(Glsl::Ldexp, [a, exponent])
        }
        FloatOp::Mantissa => frexp(emitter, step, 0),
        FloatOp::Exponent => frexp(emitter, step, 1),
    };
    value.lanes()
}

#[inline(never)]
fn unary(emitter: &mut Emitter, step: &mut Step<'_, '_>, function: Glsl) -> Value {
    let a = step.argument(emitter, 0);
    let result = emitter.glsl(function, [a]);
    // Unless told otherwise, a driver may fold these as if there were no NaN.
    step.exact(emitter, result)
}

/// Just below an integer, `a - floor(a)` rounds to 1, which an index computed from it cannot bear.
#[inline(never)]
fn fraction(emitter: &mut Emitter, step: &mut Step<'_, '_>) -> Value {
    let fraction = unary(emitter, step, Glsl::Fract);
    // The subtraction is exact unless the number is negative.
    if step.sources[0].modifiers == Modifiers::ABS {
        return fraction;
    }

    // A minimum would lose the NaN that an infinity gives.
    let one = emitter.float_like(fraction, 1.0);
    let is_one = emitter.compare(Spv::FOrdGreaterThanEqual, fraction, one);
    let below_one = if fraction.scalar == F32 {
        1_f32.next_down().into()
    } else if fraction.scalar == ScalarType::F16 {
        1.0 - half::f16::EPSILON.to_f64() / 2.0
    } else {
        1_f64.next_down()
    };
    let below_one = emitter.float_like(fraction, below_one);
    emitter.select(is_one, below_one, fraction)
}

/// Vulkan promises a sine or a cosine only from -π to π, so whole turns are taken off first.
#[inline(never)]
fn of_angle(emitter: &mut Emitter, step: &mut Step<'_, '_>, function: Glsl) -> Value {
    let angle = step.argument(emitter, 0);
    let is_precise = step.flags.contains(Flags::PRECISE);
    // The sine and the cosine of one angle mostly come together.
    let key = Key::new(Spv::FRem, is_precise.into(), [angle.word(), 0, 0, 0]);
    let id = emitter.cached(key, |emitter| within_half_turn(emitter, angle, is_precise).id);
    let result = emitter.glsl(function, [Value { id, ..angle }]);
    step.exact(emitter, result)
}

fn within_half_turn(emitter: &mut Emitter, angle: Value, keeps_zero: bool) -> Value {
    let per_radian = emitter.float_like(angle, 1.0 / TAU);
    let turns = emitter.apply(Spv::FMul, [angle, per_radian]);
    let turns = emitter.glsl(Glsl::RoundEven, [turns]);
    let turn_back = emitter.float_like(angle, -TAU);
    let reduced = emitter.glsl(Glsl::Fma, [turns, turn_back, angle]);
    if !keeps_zero {
        return reduced;
    }

    // Adding no turns would make -0 positive.
    let is_within = emitter.compare_constant(Spv::FOrdEqual, turns, 0);
    emitter.select(is_within, angle, reduced)
}

/// A negated source makes a subtraction, which spares the negation.
fn add(emitter: &mut Emitter, step: &mut Step<'_, '_>) -> Value {
    let (op, operands) = match step.as_difference() {
        Some(sources) => (Spv::FSub, step.with_sources(&sources).pair(emitter)),
        None => (Spv::FAdd, step.pair(emitter)),
    };
    let result = emitter.apply(op, operands);
    step.exact(emitter, result)
}

/// A source that repeats one lane needs no vector of its own.
fn multiply(emitter: &mut Emitter, step: &mut Step<'_, '_>) -> Value {
    let scalar = step.result_scalar();
    let first = step.lanes(emitter, 0);
    let second = step.lanes(emitter, 1);
    let (a, b) = if first.is_splat() && !second.is_splat() {
        (&second, &first)
    } else {
        (&first, &second)
    };

    let a = emitter.first_operand(a, scalar);
    let (op, b) = if a.width > 1 && b.is_splat() {
        (Spv::VectorTimesScalar, emitter.assemble_lane(b[0], scalar))
    } else {
        (Spv::FMul, emitter.assemble(b, scalar))
    };
    let result = emitter.apply(op, [a, b]);
    step.exact(emitter, result)
}

/// Source `at`, before its negation. That of an immediate costs nothing, and is done here.
#[inline]
fn factor(emitter: &mut Emitter, step: &mut Step<'_, '_>, at: usize) -> Factor {
    let source = step.sources[at];
    let is_negated =
        source.modifiers.contains(Modifiers::NEGATE) && !matches!(source.register, Register::Immediate(_));
    let plain = if is_negated { source.negated() } else { source };
    Factor {
        lanes: step.with_sources(&[plain]).lanes(emitter, 0),
        is_negated,
    }
}

/// With two sources, it adds 0.
fn zero_multiply_add(emitter: &mut Emitter, step: &mut Step<'_, '_>) -> Lanes {
    let a = factor(emitter, step, 0);
    let b = factor(emitter, step, 1);
    let c = if step.sources.len() > 2 {
        factor(emitter, step, 2)
    } else {
        Factor {
            lanes: Lanes::splat(Lane::ZERO, a.lanes.count()),
            is_negated: false,
        }
    };
    emitter.zero_multiply_add([&a, &b, &c])
}

pub(super) fn dot(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: DotOp) -> Lanes {
    let width = step.positions.count();
    step.positions = op.positions();
    if matches!(op, DotOp::Dot2Zero | DotOp::Dot3Zero | DotOp::Dot4Zero) {
        let a = factor(emitter, step, 0);
        let b = factor(emitter, step, 1);
        return Lanes::splat(emitter.zero_dot(&a, &b).lane(0), width);
    }
    let [a, b] = step.pair(emitter);
    let [a, b] = if step.flags.contains(Flags::PRECISE) {
        [a, b]
    } else {
        emitter.without_old_switch([a, b])
    };
    let product = emitter.op(Spv::Dot, a.scalar, 1, &[a.word(), b.word()]);
    Lanes::splat(step.exact(emitter, product).lane(0), width)
}

/// One member of the pair that is a float's mantissa and its exponent.
#[inline(never)]
fn frexp(emitter: &mut Emitter, step: &mut Step<'_, '_>, member: u32) -> Value {
    step.note(
        emitter
            .target
            .demand(emitter.profile.frexp, "a float's mantissa and exponent"),
    );
    let a = step.argument(emitter, 0);
    let members = [emitter.ty(a.scalar, a.width).0, emitter.ty(I32, a.width).0];
    let pair = emitter.module.intern(Spv::TypeStruct, None, &members);
    let both = emitter.glsl_id(Glsl::FrexpStruct, pair, &[a.word()]);
    emitter.op(
        Spv::CompositeExtract,
        step.result_scalar(),
        a.width,
        &[both.0, member],
    )
}

/// The minimum or maximum that ignores a NaN. `plain` is the function that need not.
#[inline(never)]
fn extreme(emitter: &mut Emitter, step: &mut Step<'_, '_>, careful: Glsl, plain: Glsl) -> Value {
    let a = step.argument(emitter, 0);
    let b_lanes = step.lanes(emitter, 1);
    let b = emitter.assemble(&b_lanes, a.scalar);
    if emitter.profile.nan_operations {
        return emitter.glsl(careful, [a, b]);
    }

    let mut result = emitter.glsl(plain, [a, b]);
    let has_nan = |words: [u32; 4]| words.iter().any(|&word| f32::from_bits(word).is_nan());
    if b_lanes.as_immediates().is_none_or(has_nan) {
        let b_is_nan = is_nan(emitter, b);
        result = emitter.select(b_is_nan, a, result);
    }
    let a_is_nan = is_nan(emitter, a);
    emitter.select(a_is_nan, b, result)
}

/// Where a compiler may assume that floats are never NaN, the test is made on their bits.
pub(super) fn is_nan(emitter: &mut Emitter, value: Value) -> Value {
    if emitter.profile.nan_operations {
        return emitter.op(Spv::IsNan, Bool, value.width, &[value.word()]);
    }
    let bits = emitter.cast(value, U32);
    let magnitude = emitter.apply_constant(Spv::BitwiseAnd, bits, 0x7fff_ffff);
    emitter.compare_constant(Spv::UGreaterThan, magnitude, f32::INFINITY.to_bits().into())
}

/// Clamps to a range. NaN gives the lower bound.
pub(super) fn clamp(emitter: &mut Emitter, value: Value, low: f64, high: f64) -> Value {
    let low = emitter.float_like(value, low);
    let high = emitter.float_like(value, high);
    if emitter.profile.nan_operations {
        return emitter.glsl(Glsl::NClamp, [value, low, high]);
    }
    let is_nan = is_nan(emitter, value);
    let clamped = emitter.glsl(Glsl::FClamp, [value, low, high]);
    emitter.select(is_nan, low, clamped)
}

/// Clamps to 0..=1. NaN gives 0.
pub fn saturate(emitter: &mut Emitter, lanes: &Lanes, scalar: ScalarType) -> Lanes {
    let value = emitter.assemble(lanes, scalar);
    clamp(emitter, value, 0.0, 1.0).lanes()
}
