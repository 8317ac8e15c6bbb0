//! Gives slots their final numbers: constants, then variables, then temporaries, which are reused so that
//! a batch stays in the cache.
//!
//! The earliest block with waiting lanes always runs first. So no lane still waits for a temporary once a
//! later op runs, unless a loop brings lanes back.

use std::{cmp::Reverse, collections::BinaryHeap, ops::Range};

use super::{Action, Code, Kind, Purpose, Role};
use crate::lanes::Slot;

/// The ops of each loop, by its start.
fn loops(code: &mut Code) -> Vec<Range<usize>> {
    let mut loops = Vec::new();
    let starts: Vec<usize> = code.blocks.iter().map(|block| block.ops.start).collect();
    for (number, block) in code.blocks.iter_mut().enumerate() {
        block.exit.for_each_target(|&mut target| {
            if target as usize <= number {
                loops.push(starts[target as usize]..block.ops.end);
            }
        });
    }
    loops.sort_by_key(|ops| (ops.start, Reverse(ops.end)));
    loops
}

/// For each temporary, the position after which it is free. One that must be masked becomes [`Kind::Kept`].
fn lifetimes(code: &mut Code, kinds: &mut [Kind], is_structured: bool) -> Vec<usize> {
    let mut loops = loops(code).into_iter().peekable();
    let mut open: Vec<Range<usize>> = Vec::new();
    let mut free_after = vec![0; kinds.len()];
    // Where a temporary is written, and the end of the ops that only the same lanes run before it is again.
    let mut written = vec![0..0; kinds.len()];
    for block in &code.blocks {
        for position in block.ops.clone() {
            while open.pop_if(|ops| ops.end <= position).is_some() {}
            while let Some(ops) = loops.next_if(|ops| ops.start <= position) {
                open.extend(Some(ops).filter(|ops| ops.end > position));
            }
            let (results, operands) = code.results_and_operands(&code.ops[position]);
            for operand in operands.iter().map(|operand| operand.index()) {
                if kinds[operand] != Kind::Temporary {
                    continue;
                }
                if !written[operand].contains(&position) {
                    kinds[operand] = Kind::Kept;
                }
                // Each turn of a loop that began after the write needs the value again.
                let entered_since = open.get(open.partition_point(|ops| ops.start <= written[operand].start));
                free_after[operand] = free_after[operand].max(entered_since.map_or(position, |ops| ops.end));
            }
            let end = if is_structured {
                open.last().map_or(usize::MAX, |ops| ops.end)
            } else {
                block.ops.end
            };
            for result in results {
                written[result.index()] = position..end;
                free_after[result.index()] = position;
            }
        }
    }
    free_after
}

/// Makes each op that writes a kept value write a new temporary, which is then moved under the mask.
fn mask_kept_values(code: &mut Code, kinds: &mut Vec<Kind>) {
    code.rewrite(|code, _, mut op| {
        let mut moves = Vec::new();
        for at in op.start as usize..(op.start + op.results) as usize {
            let kept = code.slots[at];
            if kinds[kept.index()] != Kind::Kept {
                continue;
            }
            let action = Action::Move { is_output: false };
            if matches!(op.action, Action::Copy) {
                op.action = action;
                continue;
            }
            let whole = Slot(kinds.len() as u32);
            kinds.push(Kind::Temporary);
            code.slots[at] = whole;
            moves.push(code.push_slots(action, op.site, &[kept], &[whole]));
        }
        code.ops.push(op);
        code.ops.append(&mut moves);
    });
}

/// Which slots need a number whether or not an op names them.
fn needed(code: &Code, kinds: &[Kind], purpose: Purpose) -> Vec<bool> {
    let is_needed = |kind: &Kind| match *kind {
        _ if purpose == Purpose::Debugging => true,
        Kind::Variable(number) => {
            let variable = &code.variables[number as usize];
            variable.is_addressed || variable.role != Role::Local
        }
        Kind::Fixed => true,
        Kind::Constant(value) => value == 0,
        Kind::Temporary | Kind::Kept => false,
    };
    let mut needed: Vec<bool> = kinds.iter().map(is_needed).collect();
    code.ops
        .iter()
        .flat_map(|op| code.slots(op))
        .for_each(|slot| needed[slot.index()] = true);
    needed
}

pub(super) fn run(code: &mut Code, mut kinds: Vec<Kind>, purpose: Purpose, is_structured: bool) -> Vec<Slot> {
    lifetimes(code, &mut kinds, is_structured);
    mask_kept_values(code, &mut kinds);
    let free_after = lifetimes(code, &mut kinds, is_structured);

    let needed = needed(code, &kinds, purpose);
    let mut numbers = vec![Slot::ZERO; kinds.len()];
    let mut count = 0;
    let mut number_all = |is_chosen: &mut dyn FnMut(Kind) -> bool| {
        for slot in (0..kinds.len()).filter(|&slot| needed[slot] && is_chosen(kinds[slot])) {
            numbers[slot] = Slot(count);
            count += 1;
        }
        count as usize
    };
    let constants = number_all(&mut |kind| {
        let value = match kind {
            Kind::Constant(value) => Some(value),
            kind => (kind == Kind::Fixed).then_some(0),
        };
        code.constants.extend(value);
        value.is_some()
    });
    code.variable_slots = constants..number_all(&mut |kind| matches!(kind, Kind::Variable(_) | Kind::Kept));
    code.slot_count = if purpose == Purpose::Debugging {
        number_all(&mut |kind| kind == Kind::Temporary)
    } else {
        reuse_temporaries(code, &kinds, &free_after, &mut numbers)
    };

    code.slots
        .iter_mut()
        .for_each(|slot| *slot = numbers[slot.index()]);
    for variable in &mut code.variables {
        let is_whole = variable.slots().all(|slot| needed[slot]) && variable.bytes > 0;
        (variable.first, variable.bytes) = if is_whole {
            (numbers[variable.first.index()], variable.bytes)
        } else {
            (Slot::ZERO, 0)
        };
    }
    numbers
}

/// Numbers the temporaries, and gives the count of all slots. A result never shares a slot with an operand.
fn reuse_temporaries(code: &Code, kinds: &[Kind], free_after: &[usize], numbers: &mut [Slot]) -> usize {
    let mut count = code.variable_slots.end;
    let mut free = Vec::new();
    let mut taken = BinaryHeap::new();
    for (position, op) in code.ops.iter().enumerate() {
        while let Some(&Reverse((_, slot))) = taken.peek().filter(|Reverse((last, _))| *last < position) {
            taken.pop();
            free.push(slot);
        }
        for result in code
            .results_and_operands(op)
            .0
            .iter()
            .filter(|result| kinds[result.index()] == Kind::Temporary)
        {
            let slot = free.pop().unwrap_or_else(|| {
                count += 1;
                count as u32 - 1
            });
            numbers[result.index()] = Slot(slot);
            taken.push(Reverse((free_after[result.index()], slot)));
        }
    }
    count
}
