//! Integer arithmetic.

use shader_common::ScalarType::{I32, I64, U32, U64};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::Step;
use crate::{
    back::spirv::{
        emitter::Emitter,
        value::{Lane, Value},
    },
    ir::IntegerOp,
};

const ALL_ONES: u64 = u64::MAX;

#[inline(never)]
pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: IntegerOp) -> Value {
    match op {
        IntegerOp::IAdd => match step.as_difference() {
            Some(sources) => binary(emitter, &mut step.with_sources(&sources), Spv::ISub),
            None => binary(emitter, step, Spv::IAdd),
        },
        IntegerOp::IMul => binary(emitter, step, Spv::IMul),
        IntegerOp::IMad => {
            let product = binary(emitter, step, Spv::IMul);
            let c = step.lanes(emitter, 2);
            let c = emitter.assemble(&c, product.scalar);
            emitter.apply(Spv::IAdd, [product, c])
        }
        IntegerOp::INeg => {
            let a = step.integer(emitter);
            emitter.negate(a)
        }
        IntegerOp::IAbs => unary_function(emitter, step, Glsl::SAbs),
        IntegerOp::ISign => unary_function(emitter, step, Glsl::SSign),
        IntegerOp::IMulHigh | IntegerOp::UMulHigh => {
            let [a, b] = step.integer_pair(emitter);
            multiply_high(emitter, a, b)
        }
        IntegerOp::UDiv => divide(emitter, step, ALL_ONES, |emitter, a, b| {
            emitter.apply(Spv::UDiv, [a, b])
        }),
        IntegerOp::URem => divide(emitter, step, ALL_ONES, |emitter, a, b| {
            emitter.apply(Spv::UMod, [a, b])
        }),
        IntegerOp::IDiv => divide(emitter, step, 0, signed_quotient),
        IntegerOp::IRem => divide(emitter, step, ALL_ONES, signed_remainder),
        IntegerOp::IMin => binary_function(emitter, step, Glsl::SMin),
        IntegerOp::IMax => binary_function(emitter, step, Glsl::SMax),
        IntegerOp::UMin => binary_function(emitter, step, Glsl::UMin),
        IntegerOp::UMax => binary_function(emitter, step, Glsl::UMax),
    }
}

fn binary(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Spv) -> Value {
    let operands = step.integer_pair(emitter);
    emitter.apply(op, operands)
}

pub(super) fn unary_function(emitter: &mut Emitter, step: &mut Step<'_, '_>, function: Glsl) -> Value {
    let a = step.integer(emitter);
    emitter.glsl(function, [a])
}

fn binary_function(emitter: &mut Emitter, step: &mut Step<'_, '_>, function: Glsl) -> Value {
    let operands = step.integer_pair(emitter);
    emitter.glsl(function, operands)
}

/// Dividing by zero is undefined behaviour in SPIR-V, and not only an undefined value. So such a lane
/// divides by 1, and then gives `by_zero`.
fn divide(
    emitter: &mut Emitter,
    step: &mut Step<'_, '_>,
    by_zero: u64,
    operation: fn(&mut Emitter, Value, Value) -> Value,
) -> Value {
    let a = step.argument(emitter, 0);
    let divisor = step.lanes(emitter, 1);
    let b = emitter.assemble(&divisor, a.scalar);
    let is_safe = |lane: &Lane| lane.as_immediate().is_some_and(|word| word != 0);
    if divisor.iter().all(is_safe) {
        return operation(emitter, a, b);
    }

    let is_zero = emitter.compare_constant(Spv::IEqual, b, 0);
    let one = emitter.constant_like(b, 1);
    let b = emitter.select(is_zero, one, b);
    let result = operation(emitter, a, b);
    let by_zero = emitter.constant_like(a, by_zero);
    emitter.select(is_zero, by_zero, result)
}

/// Divides the magnitudes, since SPIR-V leaves the lowest integer divided by -1 undefined.
fn signed_quotient(emitter: &mut Emitter, a: Value, b: Value) -> Value {
    let unsigned = if a.scalar == I64 { U64 } else { U32 };
    let magnitudes = [a, b].map(|value| {
        let magnitude = emitter.glsl(Glsl::SAbs, [value]);
        emitter.assemble(&magnitude.lanes(), unsigned)
    });
    let quotient = emitter.apply(Spv::UDiv, magnitudes);
    let quotient = emitter.assemble(&quotient.lanes(), a.scalar);

    let signs = emitter.apply(Spv::BitwiseXor, [a, b]);
    let signs_differ = emitter.compare_constant(Spv::SLessThan, signs, 0);
    let negated = emitter.negate(quotient);
    emitter.select(signs_differ, negated, quotient)
}

/// Vulkan leaves `OpSRem` undefined for negative operands.
fn signed_remainder(emitter: &mut Emitter, a: Value, b: Value) -> Value {
    let quotient = signed_quotient(emitter, a, b);
    let product = emitter.apply(Spv::IMul, [quotient, b]);
    emitter.apply(Spv::ISub, [a, product])
}

/// The high half of a product. The operands' type says whether they are signed.
fn multiply_high(emitter: &mut Emitter, a: Value, b: Value) -> Value {
    let is_signed = a.scalar == I32;
    if emitter.profile.extended_multiply {
        let half = emitter.ty(a.scalar, a.width).0;
        let pair = emitter.module.intern(Spv::TypeStruct, None, &[half, half]);
        let op = if is_signed {
            Spv::SMulExtended
        } else {
            Spv::UMulExtended
        };
        let both = emitter.module.value(op, pair, &[a.word(), b.word()]);
        return emitter.op(Spv::CompositeExtract, a.scalar, a.width, &[both.0, 1]);
    }

    let a_bits = emitter.cast(a, U32);
    let b_bits = emitter.cast(b, U32);
    let mut high = multiply_high_by_halves(emitter, a_bits, b_bits);
    // As unsigned, a negative factor is 2^32 too large.
    if is_signed {
        for (factor, other) in [(a, b_bits), (b, a_bits)] {
            let is_negative = emitter.compare_constant(Spv::SLessThan, factor, 0);
            let excess = emitter.select_or_zero(is_negative, other);
            high = emitter.apply(Spv::ISub, [high, excess]);
        }
    }
    high
}

/// Long multiplication with digits of 16 bits, in which no sum overflows.
fn multiply_high_by_halves(emitter: &mut Emitter, a: Value, b: Value) -> Value {
    let low = |emitter: &mut Emitter, value| emitter.apply_constant(Spv::BitwiseAnd, value, 0xffff);
    let high = |emitter: &mut Emitter, value| emitter.apply_constant(Spv::ShiftRightLogical, value, 16);
    let digits = |emitter: &mut Emitter, value| [low(emitter, value), high(emitter, value)];
    let multiply_add = |emitter: &mut Emitter, a, b, c| {
        let product = emitter.apply(Spv::IMul, [a, b]);
        emitter.apply(Spv::IAdd, [product, c])
    };

    let [a0, a1] = digits(emitter, a);
    let [b0, b1] = digits(emitter, b);
    let lowest = emitter.apply(Spv::IMul, [a0, b0]);
    let carry = high(emitter, lowest);

    let first = multiply_add(emitter, a1, b0, carry);
    let [first_low, first_high] = digits(emitter, first);
    let second = multiply_add(emitter, a0, b1, first_low);

    let top = multiply_add(emitter, a1, b1, first_high);
    let carry = high(emitter, second);
    emitter.apply(Spv::IAdd, [top, carry])
}
