//! Operations across the invocations of a subgroup.

use shader_common::{
    Feature,
    ScalarType::{Bool, U32},
    Stage,
};
use spirv_types::spirv::{Capability, GroupOperation, Op as Spv, Scope};

use super::{Operands, quad, reduce};
use crate::{
    Result,
    back::plan::Plan,
    back::spirv::{
        emitter::Emitter,
        registers::Registers,
        value::{Lanes, Value},
    },
    ir::{Mask, WaveOp},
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

    let scope = if op == WaveOp::Clock {
        emitter.uint(Scope::Subgroup as u32).word()
    } else {
        subgroup(emitter, registers.plan)?
    };
    match op {
        WaveOp::Clock => {
            emitter.require(Capability::ShaderClockKHR)?;
            // The capability does not say which clock is read.
            emitter.features.insert(Feature::ShaderSubgroupClock);
            Ok(operands.in_place(emitter.op(Spv::ReadClockKHR, U32, 2, &[scope])))
        }
        WaveOp::VoteAny => vote(emitter, registers, Spv::GroupNonUniformAny, scope, operands),
        WaveOp::VoteAll => vote(emitter, registers, Spv::GroupNonUniformAll, scope, operands),
        WaveOp::VoteEqual => {
            emitter
                .target
                .demand(emitter.profile.whole_subgroups, "a vote on whether all are equal")?;
            vote(emitter, registers, Spv::GroupNonUniformAllEqual, scope, operands)
        }
        WaveOp::Elect => Ok(operands.everywhere(elect(emitter, scope)?.lane(0))),
        WaveOp::QuadSwap => Ok(quad::swap(emitter, registers, scope, operands)?.lanes()),
        WaveOp::QuadRead => Ok(quad::read(emitter, registers, scope, operands)?.lanes()),
        WaveOp::Ballot => {
            emitter.require(Capability::GroupNonUniformBallot)?;
            let condition = registers.read(emitter, &sources[0], Mask::X, Bool);
            Ok(operands.in_place(emitter.op(Spv::GroupNonUniformBallot, U32, 4, &[scope, condition.word()])))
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

/// The id of the subgroup's scope, in a stage that has subgroups.
pub(super) fn subgroup(emitter: &mut Emitter, plan: &Plan<'_>) -> Result<u32> {
    let has_them = plan.profile.whole_subgroups || plan.stage == Stage::Compute;
    emitter
        .target
        .demand(has_them, "subgroup operations outside compute shaders")?;
    emitter.require(Capability::GroupNonUniform)?;
    Ok(emitter.uint(Scope::Subgroup as u32).word())
}

fn elect(emitter: &mut Emitter, scope: u32) -> Result<Value> {
    if emitter.profile.whole_subgroups {
        return Ok(emitter.op(Spv::GroupNonUniformElect, Bool, 1, &[scope]));
    }
    let is_active = emitter.constant(Bool, 1, 1);
    let earlier = reduce::count(emitter, scope, GroupOperation::ExclusiveScan, is_active)?;
    Ok(emitter.compare_constant(Spv::IEqual, earlier, 0))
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
