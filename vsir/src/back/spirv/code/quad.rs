//! Reads from the other invocations of a quad.

use shader_common::{BuiltIn, ScalarType::U32};
use spirv_types::spirv::{Capability, Op as Spv};

use super::Operands;
use crate::{
    Error, Result,
    back::spirv::{emitter::Emitter, registers::Registers, value::Value},
    ir::Mask,
};

pub(super) fn swap(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    scope: u32,
    operands: Operands<'_>,
) -> Result<Value> {
    let Some(direction @ ..3) = operands.sources[1].as_u32() else {
        return Err(Error::invalid("a quad is swapped in the direction 0, 1 or 2"));
    };
    let value = registers.read(emitter, &operands.sources[0], operands.positions, U32);
    if emitter.profile.whole_subgroups {
        exchange(emitter, Spv::GroupNonUniformQuadSwap, scope, value, direction)
    } else {
        exchange(
            emitter,
            Spv::GroupNonUniformShuffleXor,
            scope,
            value,
            direction + 1,
        )
    }
}

/// Before SPIR-V 1.5 a broadcast's source must be a constant, and later still the same throughout the quad.
/// So a computed one chooses among all four.
pub(super) fn read(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    scope: u32,
    operands: Operands<'_>,
) -> Result<Value> {
    let value = registers.read(emitter, &operands.sources[0], operands.positions, U32);
    let has_quads = emitter.profile.whole_subgroups;
    if let Some(lane) = operands.sources[1].as_u32().filter(|_| has_quads) {
        return exchange(emitter, Spv::GroupNonUniformQuadBroadcast, scope, value, lane & 3);
    }

    let mut wanted = registers.read(emitter, &operands.sources[1], Mask::X, U32);
    let opcode = if has_quads {
        Spv::GroupNonUniformQuadBroadcast
    } else {
        Spv::GroupNonUniformShuffleXor
    };
    if !has_quads {
        let own = registers.invocation_number(emitter, BuiltIn::LOCAL_INVOCATION_INDEX);
        wanted = emitter.apply(Spv::BitwiseXor, [wanted, own]);
    }
    let wanted = emitter.apply_constant(Spv::BitwiseAnd, wanted, 3);
    let mut result = if has_quads {
        exchange(emitter, opcode, scope, value, 0)?
    } else {
        value
    };
    for candidate in 1..4 {
        let theirs = exchange(emitter, opcode, scope, value, candidate)?;
        let is_it = emitter.compare_constant(Spv::IEqual, wanted, candidate.into());
        result = emitter.select(is_it, theirs, result);
    }
    Ok(result)
}

fn exchange(emitter: &mut Emitter, opcode: Spv, scope: u32, value: Value, number: u32) -> Result<Value> {
    let is_shuffle = opcode == Spv::GroupNonUniformShuffleXor;
    emitter.require(if is_shuffle {
        Capability::GroupNonUniformShuffle
    } else {
        Capability::GroupNonUniformQuad
    })?;
    let number = emitter.uint(number);
    Ok(emitter.op(opcode, U32, value.width, &[scope, value.word(), number.word()]))
}
