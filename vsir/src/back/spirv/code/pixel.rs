//! Discarding, and helper invocations.

use shader_common::{ScalarType::Bool, Stage};
use spirv_types::spirv::{Capability, Op as Spv};

use super::{NO_RESULT, Operands};
use crate::{
    Result,
    back::spirv::{emitter::Emitter, registers::Registers, value::Lanes},
    ir::{Flags, Mask, PixelOp},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: PixelOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    registers.plan.only_in(&[Stage::Pixel], op)?;
    match op {
        PixelOp::DiscardIf => discard(emitter, registers, operands),
        PixelOp::IsHelper => {
            emitter.require(Capability::DemoteToHelperInvocation)?;
            let is_helper = emitter.op(Spv::IsHelperInvocationEXT, Bool, 1, &[]);
            Ok(operands.everywhere(is_helper.lane(0)))
        }
    }
}

fn discard(emitter: &mut Emitter, registers: &mut Registers<'_>, operands: Operands<'_>) -> Result<Lanes> {
    let mut condition = registers.read(emitter, &operands.sources[0], Mask::X, Bool);
    if operands.flags.contains(Flags::ZERO) {
        condition = emitter.apply(Spv::LogicalNot, [condition]);
    }

    // Ending the invocation is the same unless its neighbours still need it, and needs no extension.
    // SPIR-V 1.6 deprecates that instruction, and has the other without one.
    let profile = emitter.profile;
    if profile.demote && (registers.plan.scan.needs_helpers || profile.version.minor >= 6) {
        emitter.require(Capability::DemoteToHelperInvocation)?;
        emitter.only_if(Some(condition), |emitter| {
            emitter.code(Spv::DemoteToHelperInvocation, &[])
        });
    } else {
        let merge = emitter.begin_if(condition);
        emitter.code(Spv::Kill, &[]);
        emitter.begin_block(merge);
    }
    Ok(NO_RESULT)
}
