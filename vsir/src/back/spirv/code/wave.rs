//! Operations across the invocations of a subgroup.

use shader_common::{
    Feature,
    ScalarType::{Bool, U32},
};
use spirv_types::spirv::{Capability, Op as Spv, Scope};

use super::Operands;
use crate::{
    Result,
    back::spirv::{
        emitter::Emitter,
        registers::Registers,
        value::{Lanes, Value},
    },
    ir::{Mask, Swizzle, WaveOp},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: WaveOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    let Operands {
        sources, positions, ..
    } = operands;
    let in_place = |value: Value| Lanes::pick(&value.lanes().padded(), Swizzle::IDENTITY, positions);
    let scope = emitter.uint(Scope::Subgroup as u32).word();
    match op {
        WaveOp::Clock => {
            emitter.require(Capability::ShaderClockKHR)?;
            // The capability does not say which clock is read.
            emitter.features.insert(Feature::ShaderSubgroupClock);
            Ok(in_place(emitter.op(Spv::ReadClockKHR, U32, 2, &[scope])))
        }
        WaveOp::VoteAny => vote(emitter, registers, Spv::GroupNonUniformAny, scope, operands),
        WaveOp::VoteAll => vote(emitter, registers, Spv::GroupNonUniformAll, scope, operands),
        WaveOp::VoteEqual => vote(emitter, registers, Spv::GroupNonUniformAllEqual, scope, operands),
        WaveOp::Ballot => {
            emitter.require(Capability::GroupNonUniformBallot)?;
            let condition = registers.read(emitter, &sources[0], Mask::X, Bool);
            Ok(in_place(emitter.op(
                Spv::GroupNonUniformBallot,
                U32,
                4,
                &[scope, condition.word()],
            )))
        }
        WaveOp::ReadFirst => {
            emitter.require(Capability::GroupNonUniformBallot)?;
            let value = registers.read(emitter, &sources[0], positions, U32);
            let first = emitter.op(
                Spv::GroupNonUniformBroadcastFirst,
                U32,
                value.width,
                &[scope, value.word()],
            );
            Ok(first.lanes())
        }
        // Before SPIR-V 1.5 a broadcast's source must be a constant; a shuffle's need not be.
        WaveOp::ReadInvocation => {
            emitter.require(Capability::GroupNonUniformShuffle)?;
            let value = registers.read(emitter, &sources[0], positions, U32);
            let invocation = registers.read(emitter, &sources[1], Mask::X, U32);
            let words = [scope, value.word(), invocation.word()];
            Ok(emitter
                .op(Spv::GroupNonUniformShuffle, U32, value.width, &words)
                .lanes())
        }
    }
}

fn vote(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: Spv,
    scope: u32,
    operands: Operands<'_>,
) -> Result<Lanes> {
    emitter.require(Capability::GroupNonUniformVote)?;
    let condition = registers.read(emitter, &operands.sources[0], Mask::X, Bool);
    let outcome = emitter.op(op, Bool, 1, &[scope, condition.word()]);
    Ok(operands.everywhere(outcome.lane(0)))
}
