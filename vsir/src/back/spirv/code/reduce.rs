//! Sums, products and extremes over a subgroup.

use shader_common::{
    Feature,
    ScalarType::{Bool, F32, F64, I32, I64, U32, U64},
};
use spirv_types::spirv::{Capability, GroupOperation, Op as Spv};

use super::{Operands, wave};
use crate::{
    Result,
    back::spirv::{
        emitter::Emitter,
        registers::Registers,
        value::{Lanes, Value},
    },
    ir::{Flags, Mask, ReduceOp},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: ReduceOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    let scope = wave::subgroup(emitter, registers.plan)?;
    let is_prefix = operands.flags.contains(Flags::PREFIX);
    let kind = if is_prefix {
        GroupOperation::ExclusiveScan
    } else {
        GroupOperation::Reduce
    };
    let (opcode, [narrow, wide]) = match op {
        ReduceOp::WaveFAdd => (Spv::GroupNonUniformFAdd, [F32, F64]),
        ReduceOp::WaveFMul => (Spv::GroupNonUniformFMul, [F32, F64]),
        ReduceOp::WaveFMin => (Spv::GroupNonUniformFMin, [F32, F64]),
        ReduceOp::WaveFMax => (Spv::GroupNonUniformFMax, [F32, F64]),
        ReduceOp::WaveIAdd => (Spv::GroupNonUniformIAdd, [U32, U64]),
        ReduceOp::WaveIMul => (Spv::GroupNonUniformIMul, [U32, U64]),
        ReduceOp::WaveIMin => (Spv::GroupNonUniformSMin, [I32, I64]),
        ReduceOp::WaveIMax => (Spv::GroupNonUniformSMax, [I32, I64]),
        ReduceOp::WaveUMin => (Spv::GroupNonUniformUMin, [U32, U64]),
        ReduceOp::WaveUMax => (Spv::GroupNonUniformUMax, [U32, U64]),
        ReduceOp::WaveAnd => (Spv::GroupNonUniformBitwiseAnd, [U32, U64]),
        ReduceOp::WaveOr => (Spv::GroupNonUniformBitwiseOr, [U32, U64]),
        ReduceOp::WaveXor => (Spv::GroupNonUniformBitwiseXor, [U32, U64]),
        ReduceOp::WaveCount => {
            let condition = registers.read(emitter, &operands.sources[0], Mask::X, Bool);
            return Ok(operands.everywhere(count(emitter, scope, kind, condition)?.lane(0)));
        }
    };
    let is_sum_or_product = matches!(
        op,
        ReduceOp::WaveFAdd | ReduceOp::WaveFMul | ReduceOp::WaveIAdd | ReduceOp::WaveIMul
    );
    let has_it = !is_prefix || is_sum_or_product || emitter.profile.whole_subgroups;
    emitter
        .target
        .demand(has_it, "a prefix that is no sum or product")?;
    emitter.require(Capability::GroupNonUniformArithmetic)?;

    let is_wide = operands.flags.contains(Flags::WIDE_RESULT);
    if is_wide && wide == F64 {
        emitter.require(Capability::Float64)?;
    } else if is_wide {
        emitter.require(Capability::Int64)?;
        emitter.need(&[
            Feature::ShaderSubgroupExtendedTypes,
            Feature::KhrShaderSubgroupExtendedTypes,
        ]);
    }
    let (positions, scalar) = if is_wide {
        (Mask::XY, wide)
    } else {
        (operands.positions, narrow)
    };
    let value = registers.read(emitter, &operands.sources[0], positions, scalar);
    let result = emitter.op(opcode, scalar, value.width, &[scope, kind as u32, value.word()]);
    Ok(if is_wide {
        operands.in_place(result)
    } else {
        result.lanes()
    })
}

/// Counting a ballot's bits is cheaper than a sum, where the target can.
pub(super) fn count(
    emitter: &mut Emitter,
    scope: u32,
    kind: GroupOperation,
    condition: Value,
) -> Result<Value> {
    if !emitter.profile.whole_subgroups {
        emitter.require(Capability::GroupNonUniformArithmetic)?;
        let one = emitter.uint(1);
        let term = emitter.select_or_zero(condition, one);
        return Ok(emitter.op(
            Spv::GroupNonUniformIAdd,
            U32,
            1,
            &[scope, kind as u32, term.word()],
        ));
    }
    emitter.require(Capability::GroupNonUniformBallot)?;
    let ballot = emitter.op(Spv::GroupNonUniformBallot, U32, 4, &[scope, condition.word()]);
    Ok(emitter.op(
        Spv::GroupNonUniformBallotBitCount,
        U32,
        1,
        &[scope, kind as u32, ballot.word()],
    ))
}
