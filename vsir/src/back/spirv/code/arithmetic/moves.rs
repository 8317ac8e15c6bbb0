//! Operations that pass bits on unchanged.

use shader_common::ScalarType::{Bool, F16, F32, F64, I32, U32};

use super::Step;
use crate::{
    back::spirv::{
        emitter::Emitter,
        value::{Lane, Lanes},
    },
    ir::{Flags, MoveOp},
};

pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: MoveOp) -> Lanes {
    match op {
        MoveOp::Mov => step.lanes(emitter, 0),
        MoveOp::Select => select(emitter, step),
    }
}

fn select(emitter: &mut Emitter, step: &mut Step<'_, '_>) -> Lanes {
    let condition = step.lanes(emitter, 0);
    let yes = step.lanes(emitter, 1);
    let no = step.lanes(emitter, 2);
    if let Some(word) = condition.as_one_immediate() {
        return if word != 0 { yes } else { no };
    }

    // The choice is made in the type that the values have already, to spare casts.
    let scalar = match yes.scalar().or(no.scalar()) {
        _ if step.flags.contains(Flags::WIDE_RESULT) => F64,
        Some(I32) => I32,
        _ if yes.iter().chain(no.iter()).all(|lane| lane.scalar() == Some(F16)) => F16,
        Some(F32 | F16) | None if !yes.iter().chain(no.iter()).any(is_fragile) => F32,
        _ => U32,
    };
    let condition = emitter.assemble(&condition, Bool);
    let values = [emitter.assemble(&yes, scalar), emitter.assemble(&no, scalar)];
    let result = emitter.select(condition, values[0], values[1]);
    emitter.note_selection(result, condition, &yes, &no);
    result.lanes()
}

/// A driver may flush or quiet a float constant, so such bits are chosen as integers.
fn is_fragile(lane: &Lane) -> bool {
    let is_zero = |word: u32| word << 1 == 0;
    lane.as_immediate()
        .is_some_and(|word| !is_zero(word) && !f32::from_bits(word).is_normal())
}
