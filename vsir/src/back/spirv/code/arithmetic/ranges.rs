//! Works out upper bounds for the integer arithmetic that indices are usually made with.

use super::Step;
use crate::{
    back::spirv::{emitter::Emitter, value::Lanes},
    ir::{Arithmetic, BitOp, Flags, IntegerOp, Modifiers},
};

/// The bounds of an operation's sources at one position, and the second source if it is a constant.
struct Bounds {
    a: u32,
    b: u32,
    c: u32,
    constant_b: Option<u32>,
}

/// Computes a result, and notes its bounds if the program has an index whose guard they could spare.
#[inline(always)]
pub(super) fn bound(
    emitter: &mut Emitter,
    step: &mut Step<'_, '_>,
    op: Arithmetic,
    compute: impl FnOnce(&mut Emitter, &mut Step<'_, '_>) -> Lanes,
) -> Lanes {
    let result = compute(emitter, step);
    if step.registers.plan.scan.has_guarded_index {
        note(emitter, step, op, &result);
    }
    result
}

#[inline(never)]
fn note(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Arithmetic, result: &Lanes) {
    let Some(rule) = rule_for(op) else {
        return;
    };
    let has_sign = step
        .sources
        .iter()
        .any(|source| source.modifiers.intersects(Modifiers::ABS | Modifiers::NEGATE));
    let Some(value) = result.scalar().and_then(|scalar| result.as_whole(scalar)) else {
        return;
    };
    if has_sign || step.flags.intersects(Flags::WIDE) {
        return;
    }

    let mut highest = [u32::MAX; 4];
    let sources = [0, 1, 2].map(|at| {
        step.registers
            .peek(emitter, step.sources.get(at)?, step.positions)
    });
    for (at, highest) in highest.iter_mut().enumerate().take(result.len()) {
        let bound = |source: usize| sources[source].map_or(u32::MAX, |lanes| emitter.highest(lanes[at]));
        let bounds = Bounds {
            a: bound(0),
            b: bound(1),
            c: bound(2),
            constant_b: sources[1].and_then(|lanes| lanes[at].as_immediate()),
        };
        *highest = rule(&bounds).unwrap_or(u32::MAX);
    }
    emitter.set_highest(value, highest);
}

/// How the result's bound follows from the sources'. `None` from a rule means that the result may wrap.
fn rule_for(op: Arithmetic) -> Option<fn(&Bounds) -> Option<u32>> {
    Some(if op == Arithmetic::Integer(IntegerOp::IAdd) {
        |it| it.a.checked_add(it.b)
    } else if op == Arithmetic::Integer(IntegerOp::IMul) {
        |it| it.a.checked_mul(it.b)
    } else if op == Arithmetic::Integer(IntegerOp::IMad) {
        |it| it.a.checked_mul(it.b)?.checked_add(it.c)
    } else if matches!(
        op,
        Arithmetic::Integer(IntegerOp::UMin) | Arithmetic::Bit(BitOp::And)
    ) {
        |it| Some(it.a.min(it.b))
    } else if op == Arithmetic::Integer(IntegerOp::UDiv) {
        |it| it.a.checked_div(it.constant_b?)
    } else if op == Arithmetic::Integer(IntegerOp::URem) {
        |it| it.constant_b?.checked_sub(1)
    } else if op == Arithmetic::Bit(BitOp::UShr) {
        |it| Some(it.a >> (it.constant_b.unwrap_or(0) & 31))
    } else if op == Arithmetic::Bit(BitOp::Shl) {
        |it| it.a.checked_mul(1 << (it.constant_b? & 31))
    } else {
        return None;
    })
}
