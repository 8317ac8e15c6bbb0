//! Arithmetic at 16 bits.
//!
//! A lane stands for the 32-bit float that a half is, and may be held as the half itself. So a run of such
//! operations converts nothing, and an operation at 32 bits widens what it reads.

use shader_common::ScalarType::{F16, F32, U16};
use spirv_types::spirv::{Capability, Decoration, Op as Spv};

use super::{Step, compute_saturated};
use crate::{
    back::spirv::{emitter::Emitter, value::Lanes},
    ir::{Arithmetic, ConvertOp, Flags, FloatOp, Kind, MoveOp},
};

#[inline(never)]
pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Arithmetic) -> Lanes {
    step.note(emitter.require(Capability::Float16));
    if let Arithmetic::Convert(op @ (ConvertOp::HalfToF | ConvertOp::FToHalfAny)) = op
        && emitter.profile.short_words
    {
        step.note(emitter.require(Capability::Int16));
        let [from, to] = if op == ConvertOp::HalfToF {
            [U16, F16]
        } else {
            [F16, U16]
        };
        let lanes = step.lanes(emitter, 0);
        let value = emitter.assemble(&lanes, from);
        return emitter.op(Spv::Bitcast, to, value.width, &[value.word()]).lanes();
    }

    if !works_on_halves(op) {
        step.flags.remove(Flags::HALF);
    }
    let result = compute_saturated(emitter, step, op);
    if !matches!(step.info.result, Some(Kind::Float | Kind::Bits)) {
        return result;
    }
    if result.scalar() == Some(F16) {
        return emitter.assemble(&result, F16).lanes();
    }

    let exact = emitter.assemble(&result, F32);
    let rounded = emitter.op(Spv::FConvert, F16, exact.width, &[exact.word()]);
    // Without this, a driver may drop a rounding that is widened again.
    emitter.decorate(rounded.id, Decoration::NoContraction);
    rounded.lanes()
}

/// The others work at 32 bits and are rounded: SPIR-V has no such form of them, or a poor one.
fn works_on_halves(op: Arithmetic) -> bool {
    match op {
        Arithmetic::Float(op) => !matches!(
            op,
            FloatOp::Sin | FloatOp::Cos | FloatOp::Tan | FloatOp::Mantissa | FloatOp::Exponent
        ),
        Arithmetic::Move(op) => op == MoveOp::Mov,
        Arithmetic::Dot(_) | Arithmetic::Compare(_) => true,
        Arithmetic::Derivative(_) | Arithmetic::Integer(_) | Arithmetic::Bit(_) | Arithmetic::Convert(_) => {
            false
        }
    }
}
