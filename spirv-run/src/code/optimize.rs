//! Removes the copies and the stores that compilers leave for a driver to remove.

use super::{Action, Code, Kind, Purpose, Role};
use crate::lanes::Slot;

pub(super) fn run(code: &mut Code, kinds: &[Kind], purpose: Purpose) {
    if purpose == Purpose::Debugging {
        return;
    }
    // A variable that loses its last copy in the first sweep loses its moves in the second.
    for _ in 0..2 {
        remove_dead_ops(code, kinds, purpose);
    }
    if purpose == Purpose::Speed {
        read_variables_in_place(code, kinds);
    }
}

/// Whether only the ops that name this variable's slot can see it.
fn is_plain(code: &Code, kind: Kind, roles: &[Role]) -> bool {
    let Kind::Variable(number) = kind else {
        return false;
    };
    let variable = &code.variables[number as usize];
    !variable.is_addressed && roles.contains(&variable.role)
}

fn can_be_dropped(action: &Action, purpose: Purpose) -> bool {
    match action {
        Action::Copy
        | Action::QuadPick { .. }
        | Action::RegionBytes
        | Action::ImageSize(_)
        | Action::IsHelper
        | Action::Clock => true,
        Action::AllLanes(..)
        | Action::EachLane(..)
        | Action::Load(_)
        | Action::TexelOffset
        | Action::ReadTexel
        | Action::Sample(_)
        | Action::Scan(_)
        | Action::Shuffle => purpose == Purpose::Speed,
        Action::Move { .. }
        | Action::Store(_)
        | Action::Atomic(..)
        | Action::WriteTexel
        | Action::Publish
        | Action::Demote
        | Action::SubgroupBarrier
        | Action::Decide
        | Action::Line { .. }
        | Action::Stored(_) => false,
    }
}

fn remove_dead_ops(code: &mut Code, kinds: &[Kind], purpose: Purpose) {
    let mut uses = vec![0u32; kinds.len()];
    for op in &code.ops {
        code.results_and_operands(op)
            .1
            .iter()
            .for_each(|operand| uses[operand.index()] += 1);
    }

    let mut is_dead = vec![false; code.ops.len()];
    // For a variable: the block in which it is written again before it is read.
    let mut overwritten_in = vec![usize::MAX; kinds.len()];
    for (number, block) in code.blocks.iter().enumerate().rev() {
        for position in block.ops.clone().rev() {
            let op = &code.ops[position];
            let (results, operands) = code.results_and_operands(op);
            let is_unused = results.iter().all(|result| uses[result.index()] == 0);
            is_dead[position] = match (&op.action, results) {
                (Action::Move { .. }, [variable]) => {
                    let is_overwritten =
                        std::mem::replace(&mut overwritten_in[variable.index()], number) == number;
                    (is_unused || is_overwritten) && is_plain(code, kinds[variable.index()], &[Role::Local])
                }
                (action, _) => is_unused && can_be_dropped(action, purpose),
            };
            for operand in operands {
                if is_dead[position] {
                    uses[operand.index()] -= 1;
                } else {
                    overwritten_in[operand.index()] = usize::MAX;
                }
            }
        }
    }
    code.rewrite(|code, position, op| code.ops.extend((!is_dead[position]).then_some(op)));
}

/// Drops the copy of a variable that keeps its value for as long as the copy is used.
fn read_variables_in_place(code: &mut Code, kinds: &[Kind]) {
    let mut last_use = vec![0; kinds.len()];
    for (position, op) in code.ops.iter().enumerate() {
        code.results_and_operands(op)
            .1
            .iter()
            .for_each(|operand| last_use[operand.index()] = position);
    }

    let mut replacements: Vec<Slot> = (0..kinds.len() as u32).map(Slot).collect();
    let mut is_dead = vec![false; code.ops.len()];
    let mut next_write = vec![usize::MAX; kinds.len()];
    for block in code.blocks.iter().rev() {
        for position in block.ops.clone().rev() {
            let op = &code.ops[position];
            match (&op.action, code.slots(op)) {
                (Action::Move { .. }, [variable, _]) => next_write[variable.index()] = position,
                (Action::Copy, &[copy, variable])
                    if last_use[copy.index()] < next_write[variable.index()].min(block.ops.end)
                        && is_plain(
                            code,
                            kinds[variable.index()],
                            &[Role::Local, Role::Input, Role::Output],
                        ) =>
                {
                    replacements[copy.index()] = variable;
                    is_dead[position] = true;
                }
                _ => {}
            }
        }
    }
    code.slots
        .iter_mut()
        .for_each(|slot| *slot = replacements[slot.index()]);
    code.rewrite(|code, position, op| code.ops.extend((!is_dead[position]).then_some(op)));
}
