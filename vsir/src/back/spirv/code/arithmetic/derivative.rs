//! Differences between neighbouring pixels.

use spirv_types::spirv::{Capability, Op as Spv};

use super::Step;
use crate::{
    back::spirv::{emitter::Emitter, value::Value},
    ir::DerivativeOp,
};

#[inline(never)]
pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: DerivativeOp) -> Value {
    let opcode = match op {
        DerivativeOp::Ddx => Spv::DPdx,
        DerivativeOp::Ddy => Spv::DPdy,
        DerivativeOp::DdxCoarse => Spv::DPdxCoarse,
        DerivativeOp::DdyCoarse => Spv::DPdyCoarse,
        DerivativeOp::DdxFine => Spv::DPdxFine,
        DerivativeOp::DdyFine => Spv::DPdyFine,
    };
    step.note(step.registers.plan.only_with_derivatives(op));
    if !matches!(opcode, Spv::DPdx | Spv::DPdy) {
        step.note(emitter.require(Capability::DerivativeControl));
    }

    let a = step.argument(emitter, 0);
    emitter.apply(opcode, [a])
}
