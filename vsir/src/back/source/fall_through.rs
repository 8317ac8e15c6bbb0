//! Rewrites a switch in which a case runs into the next, which neither WGSL nor fxc's HLSL allows.
//!
//! Repeating the next case's code would grow with the square of the cases. So a first switch only finds the
//! number of the label, and each case then runs if its number is not below that. A second switch with one case
//! stands around them, for `break` to leave:
//!
//! ```text
//! switch x { case 5: first = 0; break; case 9: first = 1; break; default: first = 2; break }
//! switch 0 { default: if 0 >= first { ... } if 1 >= first { ... } }
//! ```

use shader_common::Location;

use super::steps::is_label;
use crate::ir::{Flags, Instruction, Mask, Op, Operand, Program, Span, TempId};

/// A switch that is being rewritten.
struct Ladder {
    /// Lane x has the number of the label that was chosen, and lane y is for comparing with it.
    first: Operand,
    labels: u32,
}

struct Rewriter<'a> {
    instructions: Vec<Instruction>,
    operands: &'a mut Vec<Operand>,
    location: Location,
}

/// Rewrites the switches at these positions among the instructions.
///
/// The functions move to the end of the pool, so that the block form can go on pointing into it.
#[cold]
pub(super) fn rewrite(program: &mut Program, switches: &mut [usize]) {
    switches.sort_unstable();
    let mut rewriter = Rewriter {
        instructions: program.instructions.clone(),
        operands: &mut program.operands,
        location: Location::Unknown,
    };
    let mut open: Vec<Option<Ladder>> = Vec::new();
    for function in &mut program.functions {
        let start = rewriter.instructions.len();
        for position in function.range() {
            let instruction = program.instructions[position];
            rewriter.location = instruction.location;
            match (instruction.op, open.last_mut()) {
                (Op::Switch, _) if switches.binary_search(&position).is_ok() => {
                    let first = Operand::temp(TempId(program.declarations.temps));
                    program.declarations.temps += 1;
                    rewriter.choose(&program.instructions[position..], first);
                    open.push(Some(Ladder { first, labels: 0 }));
                    continue;
                }
                (Op::Case | Op::Default, Some(Some(ladder))) => {
                    rewriter.rung(ladder);
                    continue;
                }
                (Op::Switch, _) => open.push(None),
                (Op::EndSwitch, _) => {
                    if let Some(Some(_)) = open.pop() {
                        rewriter.emit(Op::EndIf, &[]);
                    }
                }
                (_, _) => {}
            }
            rewriter.instructions.push(instruction);
        }
        *function = Span::new(start, rewriter.instructions.len());
    }
    program.instructions = rewriter.instructions;
}

impl Rewriter<'_> {
    fn emit(&mut self, op: Op, operands: &[Operand]) {
        let start = self.operands.len();
        self.operands.extend(operands);
        self.instructions.push(Instruction {
            op,
            flags: Flags::empty(),
            operands: Span::new(start, self.operands.len()),
            location: self.location,
        });
    }

    /// Writes the switch that finds the label, and opens the one that holds the code.
    fn choose(&mut self, from_switch: &[Instruction], first: Operand) {
        let first = first.masked(Mask::X);
        self.emit(Op::Mov, &[first, Operand::u32(u32::MAX)]);

        let mut depth = 0;
        let mut number = 0;
        for &instruction in from_switch {
            depth += u32::from(instruction.op == Op::Switch);
            if depth == 1
                && (is_label(instruction.op) || matches!(instruction.op, Op::Switch | Op::EndSwitch))
            {
                self.instructions.push(instruction);
            }
            if depth == 1 && is_label(instruction.op) {
                self.emit(Op::Mov, &[first, Operand::u32(number)]);
                self.emit(Op::Break, &[]);
                number += 1;
            }
            depth -= u32::from(instruction.op == Op::EndSwitch);
            if depth == 0 {
                break;
            }
        }
        self.emit(Op::Switch, &[Operand::u32(0)]);
    }

    /// Opens the code of the next label.
    fn rung(&mut self, ladder: &mut Ladder) {
        self.emit(
            if ladder.labels == 0 {
                Op::Default
            } else {
                Op::EndIf
            },
            &[],
        );
        let runs = ladder.first.masked(Mask::Y);
        self.emit(
            Op::UGe,
            &[runs, Operand::u32(ladder.labels), ladder.first.splat(0)],
        );
        self.emit(Op::If, &[ladder.first.splat(1)]);
        ladder.labels += 1;
    }
}
