//! Writes the program's functions. Each class of operation has a file, with a function that matches on
//! all of the class.

mod arithmetic;
mod atomic;
mod flow;
mod geometry;
mod image;
mod interpolate;
mod marks;
mod memory;
mod mesh;
mod pixel;
mod quad;
mod ray_query;
mod reduce;
mod shared;
mod sync;
mod wave;

use shader_common::ScalarType::F32;

pub(super) use self::{arithmetic::saturate, flow::write_functions, marks::Marks};
use super::{
    emitter::Emitter,
    registers::Registers,
    value::{Lane, Lanes, Value},
};
use crate::{
    Error, Result,
    ir::{CallOp, Class, Flags, Instruction, Mask, Operand, Swizzle},
};

/// An instruction that is not arithmetic, apart from its operation.
#[derive(Clone, Copy)]
struct Operands<'a> {
    /// The fixed sources, and then the optional operands.
    sources: &'a [Operand],
    /// The positions that the result must have. It has one even if the destination keeps none.
    positions: Mask,
    flags: Flags,
}

impl Operands<'_> {
    /// The result that has one lane at every position.
    fn everywhere(&self, lane: Lane) -> Lanes {
        Lanes::splat(lane, self.positions.count())
    }

    /// The result that has a value's lanes, and then zeros.
    fn in_place(&self, value: Value) -> Lanes {
        Lanes::pick(&value.lanes().padded(), Swizzle::IDENTITY, self.positions)
    }

    /// The result of reading these lanes from the first source, whose swizzle permutes them.
    fn through_swizzle(&self, lanes: &[Lane; 4]) -> Lanes {
        Lanes::pick(lanes, self.sources[0].swizzle, self.positions)
    }
}

/// What an operation that has no result gives.
const NO_RESULT: Lanes = Lanes::EMPTY;

#[inline]
fn write_instruction(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    instruction: &Instruction,
    operands: &[Operand],
) -> Result<()> {
    // Most instructions are arithmetic, so that is kept apart from the larger code for the rest.
    if let Class::Arithmetic(op) = instruction.op.class() {
        arithmetic::write(emitter, registers, op, instruction, operands);
    } else {
        write_other(emitter, registers, instruction, operands)?;
    }
    registers.check()
}

#[inline(never)]
fn write_other(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    instruction: &Instruction,
    all_operands: &[Operand],
) -> Result<()> {
    let Instruction { op, flags, .. } = *instruction;
    let (destination, sources) = match all_operands {
        [destination, sources @ ..] if op.info().result.is_some() => (Some(destination), sources),
        sources => (None, sources),
    };
    let kept = destination.map(|destination| destination.mask);
    let operands = Operands {
        sources,
        positions: kept.filter(|mask| !mask.is_empty()).unwrap_or(Mask::X),
        flags,
    };

    let mut result = match op.class() {
        Class::Memory(op) => memory::write(emitter, registers, op, operands)?,
        Class::Atomic(op) => atomic::write(emitter, registers, op, operands)?,
        Class::Sync(op) => sync::write(emitter, registers.plan, op, operands)?,
        Class::Image(op) => image::write(emitter, registers, op, operands)?,
        Class::Interpolate(op) => interpolate::write(emitter, registers, op, operands)?,
        Class::Pixel(op) => pixel::write(emitter, registers, op, operands)?,
        Class::Geometry(op) => geometry::write(emitter, registers.plan, op, operands)?,
        Class::Wave(op) => wave::write(emitter, registers, op, operands)?,
        Class::Reduce(op) => reduce::write(emitter, registers, op, operands)?,
        Class::Mesh(op) => mesh::write(emitter, registers, op, operands)?,
        Class::RayQuery(op) => ray_query::write(emitter, registers, op, operands)?,
        Class::Call(CallOp::Call) => flow::call(emitter, registers, &sources[0])?,
        Class::Arithmetic(_) | Class::Flow(_) => {
            return Err(Error::invalid(format!("`{op}` is inside a block")));
        }
    };

    if let Some(destination) = destination {
        if flags.contains(Flags::SAT) {
            result = arithmetic::saturate(emitter, &result, F32);
        }
        registers.write(emitter, destination, &result);
    }
    Ok(())
}
