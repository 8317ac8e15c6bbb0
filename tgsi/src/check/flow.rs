//! Nesting, calls and `END`. Only the label of `CAL` is trusted: compilers leave the others stale.

use shader_common::Location;

use super::Findings;
use crate::{File, Instruction, Opcode, Program};

pub(super) struct Flow<'a> {
    program: &'a Program,
    open: Vec<Block>,
    ended: bool,
    number: usize,
    /// Each call, as the numbers of the caller's `BGNSUB` and of the callee's.
    calls: Vec<(usize, usize)>,
}

#[derive(Clone, Copy)]
struct Block {
    opener: Opcode,
    location: Location,
    /// What lies around the block or is the block, so that no search of the stack is needed.
    in_loop: bool,
    in_switch: bool,
    subroutine: Option<usize>,
    has_default: bool,
}

impl<'a> Flow<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            open: Vec::new(),
            ended: false,
            number: 0,
            calls: Vec::new(),
        }
    }

    pub fn step(&mut self, item: &Instruction<'_>, location: Location, findings: &mut Findings) {
        let opcode = item.op.opcode;
        if let Some(rule) = self.broken_rule(opcode) {
            findings.error("bad-nesting", location, format_args!("{opcode} {rule}"));
        } else if opcode.closes_block() {
            self.open.pop();
        }
        match opcode {
            Opcode::END => self.ended = true,
            Opcode::CAL => self.call(item.op.label, location, findings),
            Opcode::DEFAULT => self
                .open
                .last_mut()
                .into_iter()
                .for_each(|block| block.has_default = true),
            Opcode::CASE
                if item
                    .src
                    .iter()
                    .any(|src| src.register.file != File::IMM || src.register.indirect.is_some()) =>
            {
                findings.error("wrong-file", location, "the value of a CASE must be an immediate");
            }
            _ => {}
        }
        if opcode.opens_block() {
            let outer = self.open.last();
            self.open.push(Block {
                opener: opcode,
                location,
                in_loop: opcode == Opcode::BGNLOOP || outer.is_some_and(|outer| outer.in_loop),
                in_switch: opcode == Opcode::SWITCH || outer.is_some_and(|outer| outer.in_switch),
                subroutine: if opcode == Opcode::BGNSUB {
                    Some(self.number)
                } else {
                    outer.and_then(|outer| outer.subroutine)
                },
                has_default: false,
            });
        }
        self.number += 1;
    }

    fn broken_rule(&self, opcode: Opcode) -> Option<&'static str> {
        let top = self.open.last();
        let directly_in = |openers: &[Opcode]| top.is_some_and(|block| openers.contains(&block.opener));
        let (holds, rule) = match opcode {
            Opcode::ELSE => (directly_in(&[Opcode::IF, Opcode::UIF]), "has no IF to belong to"),
            Opcode::ENDIF => (
                directly_in(&[Opcode::IF, Opcode::UIF, Opcode::ELSE]),
                "has no IF to end",
            ),
            Opcode::ENDLOOP => (directly_in(&[Opcode::BGNLOOP]), "has no BGNLOOP to end"),
            Opcode::ENDSUB => (directly_in(&[Opcode::BGNSUB]), "has no BGNSUB to end"),
            Opcode::ENDSWITCH => (directly_in(&[Opcode::SWITCH]), "has no SWITCH to end"),
            Opcode::DEFAULT if top.is_some_and(|block| block.has_default) => {
                (false, "appears twice in one SWITCH")
            }
            Opcode::CASE | Opcode::DEFAULT => {
                (directly_in(&[Opcode::SWITCH]), "is not directly inside a SWITCH")
            }
            Opcode::BRK | Opcode::BREAKC => (
                top.is_some_and(|block| block.in_loop || block.in_switch),
                "is outside any loop or switch",
            ),
            Opcode::CONT => (top.is_some_and(|block| block.in_loop), "is outside any loop"),
            Opcode::BGNSUB => (top.is_none(), "is inside another block"),
            Opcode::END => (top.is_none(), "is inside a block"),
            _ => return None,
        };
        (!holds).then_some(rule)
    }

    fn call(&mut self, label: Option<u32>, location: Location, findings: &mut Findings) {
        let is_subroutine = |&number: &usize| {
            self.program
                .instruction(number)
                .is_some_and(|(item, _)| item.op.opcode == Opcode::BGNSUB)
        };
        match label.map(|label| label as usize).filter(is_subroutine) {
            Some(callee) => self.calls.extend(
                self.open
                    .last()
                    .and_then(|block| Some((block.subroutine?, callee))),
            ),
            None => findings.error(
                "bad-label",
                location,
                "the label of a CAL must be the number of a BGNSUB",
            ),
        }
    }

    pub fn finish(self, findings: &mut Findings) {
        for block in &self.open {
            findings.error(
                "bad-nesting",
                block.location,
                format_args!("this {} is never ended", block.opener),
            );
        }
        if !self.ended {
            let location = self
                .program
                .items()
                .last()
                .map(|(_, location)| location)
                .unwrap_or_default();
            findings.error("missing-end", location, "the program has no END");
        }
        if let Some((_, location)) =
            recursive_subroutine(&self.calls).and_then(|number| self.program.instruction(number))
        {
            findings.error(
                "recursion",
                location,
                "this subroutine calls itself, directly or through others",
            );
        }
    }
}

/// A subroutine that lies on a cycle of calls. `calls` is sorted by caller.
fn recursive_subroutine(calls: &[(usize, usize)]) -> Option<usize> {
    let first_call_of = |caller| calls.partition_point(|&(other, _)| other < caller);
    let mut is_running = std::collections::BTreeMap::new();
    for &(root, _) in calls {
        if is_running.contains_key(&root) {
            continue;
        }
        is_running.insert(root, true);
        let mut stack = vec![(root, first_call_of(root))];
        while let Some((caller, next)) = stack.pop() {
            let Some(&(_, callee)) = calls.get(next).filter(|call| call.0 == caller) else {
                is_running.insert(caller, false);
                continue;
            };
            stack.push((caller, next + 1));
            match is_running.get(&callee) {
                Some(true) => return Some(callee),
                Some(false) => {}
                None => {
                    is_running.insert(callee, true);
                    stack.push((callee, first_call_of(callee)));
                }
            }
        }
    }
    None
}
