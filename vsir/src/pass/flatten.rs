//! Turns the structured form into the block form.
//!
//! One walk over each function keeps a stack of the constructs that are open. Labels are allotted when a
//! construct opens, so that every branch carries its merge and continue targets and nothing later has to
//! work them out.
//!
//! | Markers | Blocks |
//! |---|---|
//! | `if`, `else`, `endif` | `branchN_true`, `branchN_false`, `branchN_merge` |
//! | `loop`, `endloop` | `loopN_header`, `loopN_body`, `loopN_continue`, `loopN_merge` |
//! | `switch`, `case`, `default`, `endswitch` | `switchN_caseV`, `switchN_default`, `switchN_merge` |
//! | `break` | a branch to the merge block of the innermost loop or switch |
//! | `continue` | a branch to the continue block of the innermost loop, through any switch |
//! | `break_if`, `continue_if` | the same branches on a condition, and a new block for the code after them |
//!
//! Labels with nothing between them share a block. Code that cannot be reached is left out, though its
//! nesting is still checked. Instructions are not copied: blocks point into the program's own pool, so each
//! keeps its [`Location`].
//!
//! ```
//! use shader_common::Limits;
//! use vsir::pass::flatten::{Names, flatten};
//!
//! let text = "compute temps=1\nf0:\nloop\nbreak_if r0.x\nendloop";
//! let blocks = flatten(text.parse()?, Names::Given, &Limits::default())?;
//! assert!(blocks.to_string().contains("block1 loop0_header:\n  branch block2 merge=block4 continue=block3"));
//!
//! let error = flatten("compute\nf0:\nendloop".parse()?, Names::Given, &Limits::default()).unwrap_err();
//! assert_eq!(error.to_string(), "`endloop` has no `loop` to belong to (at line 3, column 1)");
//! # Ok::<(), vsir::Error>(())
//! ```

use shader_common::{Limit, Limits, Location};

use crate::{
    Error, Result,
    ir::{
        self, Block, BlockId, BlockName, BlockProgram, BlockRole, Case, Class, Flags, FlowOp, Instruction,
        Merge, Op, Operand, OperandId, Program, Span, Terminator,
    },
};

/// Whether blocks get names for people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Names {
    /// They do.
    Given,
    /// They do not.
    Omitted,
}

/// Markers that do not nest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NestingError {
    /// A marker is not directly inside the construct that it needs.
    #[error("`{marker}` has no `{needs}` to belong to")]
    Stray {
        /// The marker.
        marker: Op,
        /// What should be open.
        needs: Op,
    },
    /// A `break` is in neither a loop nor a switch.
    #[error("`{0}` is outside every loop and switch")]
    NothingToLeave(Op),
    /// The function ends inside the construct that this opens.
    #[error("`{0}` is never closed")]
    Unclosed(Op),
    /// An `if` has two `else`s, or a switch two `default`s.
    #[error("`{0}` comes twice")]
    Repeated(Op),
    /// A switch has two cases with this value.
    #[error("the switch has the case {0} twice")]
    RepeatedCase(u32),
}

/// Verifies a program and gives its block form.
pub fn flatten(mut program: Program, names: Names, limits: &Limits) -> Result<BlockProgram> {
    ir::verify(&program)?;
    let mut blocks = BlockProgram::empty(program.declarations.stage);
    Flattener::default().run(&mut program, &mut blocks, names, limits)?;
    Ok(blocks)
}

/// The pass's buffers, for reuse.
#[derive(Debug, Default)]
pub(crate) struct Flattener {
    open: Vec<Construct>,
    /// The cases of the open switches, innermost last.
    cases: Vec<Case>,
}

impl Flattener {
    /// Flattens a verified program. It and `into` trade their buffers.
    pub(crate) fn run(
        &mut self,
        program: &mut Program,
        into: &mut BlockProgram,
        names: Names,
        limits: &Limits,
    ) -> Result<()> {
        self.open.clear();
        self.cases.clear();
        into.functions.clear();
        into.blocks.clear();
        into.cases.clear();
        let Self { open, cases } = self;
        let mut walk = Walk {
            open,
            cases,
            out: into,
            names,
            labels: 0,
            counts: Counts::default(),
            current: None,
            position: 0,
            location: Location::Unknown,
        };
        program
            .functions
            .iter()
            .try_for_each(|&function| walk.function(program, function, limits))?;
        into.trade_pools(program);
        debug_assert_eq!(ir::verify_blocks(into).map_err(|error| error.to_string()), Ok(()));
        Ok(())
    }
}

#[derive(Clone, Copy, Debug)]
struct Construct {
    opener: Op,
    location: Location,
    /// Whether its `else` or `default` has come.
    has_alternative: bool,
    /// The stack positions of the innermost loop, and of the innermost loop or switch; perhaps its own.
    innermost_loop: Option<usize>,
    innermost_breakable: Option<usize>,
    first_case: usize,
    /// `None` if it cannot be reached, and so has no blocks.
    blocks: Option<Blocks>,
}

#[derive(Clone, Copy, Debug)]
struct Blocks {
    number: u32,
    /// The position of the block whose terminator opens the construct.
    header: usize,
    merge: BlockId,
    merge_is_reached: bool,
}

/// How many constructs of each kind have blocks so far. Their numbers are part of the blocks' names.
#[derive(Default)]
struct Counts {
    branches: u32,
    loops: u32,
    switches: u32,
}

impl Counts {
    fn next(&mut self, opener: Op) -> u32 {
        let count = if opener == Op::If {
            &mut self.branches
        } else if opener == Op::Loop {
            &mut self.loops
        } else {
            &mut self.switches
        };
        *count += 1;
        *count - 1
    }
}

struct Walk<'a> {
    open: &'a mut Vec<Construct>,
    cases: &'a mut Vec<Case>,
    out: &'a mut BlockProgram,
    names: Names,
    labels: u32,
    counts: Counts,
    /// The block being filled; `None` in code that cannot be reached.
    current: Option<Block>,
    position: usize,
    location: Location,
}

impl Walk<'_> {
    fn function(&mut self, program: &Program, function: Span, limits: &Limits) -> Result<()> {
        let first_block = self.out.blocks.len();
        let label = self.label();
        self.current = Some(self.block(label, None, function.start as usize));
        for (position, instruction) in function.range().zip(function.of(&program.instructions)) {
            let Class::Flow(marker) = instruction.op.class() else {
                continue;
            };
            self.position = position;
            self.location = instruction.location;

            let operand = instruction.operands.of(&program.operands).first();
            self.marker(marker, instruction, operand)
                .map_err(|fault| Error::from(fault).at(self.location))?;
            limits
                .check(Limit::Nesting, self.open.len())
                .map_err(|fault| Error::from(fault).at(self.location))?;
        }

        if let Some(construct) = self.open.last() {
            return Err(Error::from(NestingError::Unclosed(construct.opener)).at(construct.location));
        }
        self.position = function.end as usize;
        self.end(None, Terminator::Return);
        self.out
            .functions
            .push(Span::new(first_block, self.out.blocks.len()));
        Ok(())
    }

    fn marker(
        &mut self,
        marker: FlowOp,
        instruction: &Instruction,
        operand: Option<&Operand>,
    ) -> Result<(), NestingError> {
        match marker {
            FlowOp::If => self.open_if(instruction),
            FlowOp::Loop => self.open_loop(),
            FlowOp::Switch => self.open_switch(instruction),
            FlowOp::Else => self.open_else()?,
            FlowOp::Case => self.open_case(Op::Case, operand.and_then(Operand::as_u32))?,
            FlowOp::Default => self.open_case(Op::Default, None)?,
            FlowOp::EndIf => self.close_if()?,
            FlowOp::EndLoop => self.close_loop()?,
            FlowOp::EndSwitch => self.close_switch()?,
            FlowOp::Break | FlowOp::BreakIf | FlowOp::Continue | FlowOp::ContinueIf => {
                self.leave(instruction)?
            }
            FlowOp::Return => self.end(None, Terminator::Return),
        }
        Ok(())
    }

    fn open_if(&mut self, instruction: &Instruction) {
        let arm = self.current.is_some().then(|| self.label());
        let (Some(blocks), Some(arm)) = (self.push(Op::If), arm) else {
            return;
        };
        self.end(
            Some(Merge::Selection(blocks.merge)),
            branch_if(instruction, arm, blocks.merge),
        );
        self.begin(arm, blocks.number, BlockRole::BranchTrue);
    }

    fn open_else(&mut self) -> Result<(), NestingError> {
        let Some(blocks) = self.alternative(Op::Else, Op::If)? else {
            return Ok(());
        };
        self.branch_to_merge(self.open.len() - 1);
        let arm = self.label();

        // Until now, the header's other way has led straight to the merge block.
        if let Terminator::BranchIf {
            if_true, if_false, ..
        } = &mut self.out.blocks[blocks.header].terminator
        {
            let other_way = if *if_true == blocks.merge {
                if_true
            } else {
                if_false
            };
            *other_way = arm;
        }
        self.begin(arm, blocks.number, BlockRole::BranchFalse);
        Ok(())
    }

    fn close_if(&mut self) -> Result<(), NestingError> {
        let construct = self.innermost(Op::EndIf, Op::If)?;
        self.branch_to_merge(self.open.len() - 1);
        self.pop(BlockRole::BranchMerge, !construct.has_alternative);
        Ok(())
    }

    fn open_loop(&mut self) {
        let labels = self
            .current
            .is_some()
            .then(|| [self.label(), self.label(), self.label()]);
        let (Some(blocks), Some([header, body, continue_target])) = (self.push(Op::Loop), labels) else {
            return;
        };
        self.end(None, Terminator::Branch(header));
        self.begin_empty(header, blocks.number, BlockRole::LoopHeader);
        self.end(
            Some(Merge::Loop {
                merge: blocks.merge,
                continue_target,
            }),
            Terminator::Branch(body),
        );
        self.begin(body, blocks.number, BlockRole::LoopBody);
    }

    /// A loop's header and continue block. The header follows the block that opened the loop.
    fn loop_labels(&self, blocks: Blocks) -> (BlockId, BlockId) {
        let header = &self.out.blocks[blocks.header + 1];
        match header.merge {
            Some(Merge::Loop { continue_target, .. }) => (header.label, continue_target),
            _ => (header.label, header.label),
        }
    }

    fn close_loop(&mut self) -> Result<(), NestingError> {
        if let Some(blocks) = self.innermost(Op::EndLoop, Op::Loop)?.blocks {
            let (header, continue_target) = self.loop_labels(blocks);
            self.end(None, Terminator::Branch(continue_target));
            self.begin_empty(continue_target, blocks.number, BlockRole::LoopContinue);
            self.end(None, Terminator::Branch(header));
        }
        self.pop(BlockRole::LoopMerge, false);
        Ok(())
    }

    fn open_switch(&mut self, instruction: &Instruction) {
        let Some(blocks) = self.push(Op::Switch) else {
            return;
        };
        let selector = OperandId(instruction.operands.start);
        let placeholder = Terminator::Switch {
            selector,
            cases: Span::default(),
            default: blocks.merge,
        };
        self.end(Some(Merge::Selection(blocks.merge)), placeholder);
    }

    fn open_case(&mut self, marker: Op, value: Option<u32>) -> Result<(), NestingError> {
        let blocks = match value {
            Some(_) => self.innermost(marker, Op::Switch)?.blocks,
            None => self.alternative(marker, Op::Switch)?,
        };
        let Some(blocks) = blocks else { return Ok(()) };

        // A label right after another shares its block. Otherwise the code before it falls through.
        let latest = self.out.blocks[blocks.header].terminator;
        let is_label = |label| {
            self.cases.last().is_some_and(|case| case.target == label)
                || matches!(latest, Terminator::Switch { default, .. } if default == label)
        };
        let shared = self
            .current
            .filter(|block| block.instructions.start as usize == self.position && is_label(block.label));
        let target = if let Some(block) = shared {
            self.current = Some(Block {
                instructions: Span::new(self.position + 1, self.position + 1),
                ..block
            });
            block.label
        } else {
            let label = self.label();
            self.end(None, Terminator::Branch(label));
            self.begin(
                label,
                blocks.number,
                value.map_or(BlockRole::SwitchDefault, BlockRole::SwitchCase),
            );
            label
        };
        match (value, &mut self.out.blocks[blocks.header].terminator) {
            (Some(value), _) => self.cases.push(Case { value, target }),
            (None, Terminator::Switch { default, .. }) => *default = target,
            (None, _) => {}
        }
        Ok(())
    }

    fn close_switch(&mut self) -> Result<(), NestingError> {
        let construct = self.innermost(Op::EndSwitch, Op::Switch)?;
        self.branch_to_merge(self.open.len() - 1);

        // The table keeps the order of the blocks, so the search for repeats sorts a copy.
        let start = self.out.cases.len();
        let own = &mut self.cases[construct.first_case..];
        self.out.cases.extend_from_slice(own);
        own.sort_unstable_by_key(|case| case.value);
        if let Some(pair) = own.windows(2).find(|pair| pair[0].value == pair[1].value) {
            self.location = construct.location;
            return Err(NestingError::RepeatedCase(pair[0].value));
        }
        self.cases.truncate(construct.first_case);
        if let Some(blocks) = construct.blocks
            && let Terminator::Switch { cases, .. } = &mut self.out.blocks[blocks.header].terminator
        {
            *cases = Span::new(start, self.out.cases.len());
        }
        self.pop(BlockRole::SwitchMerge, !construct.has_alternative);
        Ok(())
    }

    fn leave(&mut self, instruction: &Instruction) -> Result<(), NestingError> {
        let op = instruction.op;
        let top = self.open.last();
        let is_break = matches!(op, Op::Break | Op::BreakIf);
        let depth = if is_break {
            top.and_then(|top| top.innermost_breakable)
                .ok_or(NestingError::NothingToLeave(op))?
        } else {
            top.and_then(|top| top.innermost_loop)
                .ok_or(NestingError::Stray {
                    marker: op,
                    needs: Op::Loop,
                })?
        };
        let (Some(blocks), Some(_)) = (&mut self.open[depth].blocks, self.current) else {
            return Ok(());
        };
        blocks.merge_is_reached |= is_break;
        let blocks = *blocks;
        let target = if is_break {
            blocks.merge
        } else {
            self.loop_labels(blocks).1
        };
        if matches!(op, Op::Break | Op::Continue) {
            self.end(None, Terminator::Branch(target));
        } else {
            let rest = self.label();
            self.end(None, branch_if(instruction, target, rest));
            self.current = Some(self.block(rest, None, self.position + 1));
        }
        Ok(())
    }

    /// Opens a construct, whose header is the current block.
    fn push(&mut self, opener: Op) -> Option<Blocks> {
        let blocks = self.current.is_some().then(|| Blocks {
            number: self.counts.next(opener),
            header: self.out.blocks.len(),
            merge: self.label(),
            merge_is_reached: false,
        });

        let own = Some(self.open.len());
        let outer = self.open.last();
        self.open.push(Construct {
            opener,
            location: self.location,
            has_alternative: false,
            innermost_loop: if opener == Op::Loop {
                own
            } else {
                outer.and_then(|o| o.innermost_loop)
            },
            innermost_breakable: if opener == Op::If {
                outer.and_then(|o| o.innermost_breakable)
            } else {
                own
            },
            first_case: self.cases.len(),
            blocks,
        });
        blocks
    }

    /// Closes the innermost construct, and goes on in its merge block if anything leads there.
    fn pop(&mut self, role: BlockRole, header_leads_to_merge: bool) {
        let Some(blocks) = self.open.pop().and_then(|construct| construct.blocks) else {
            return;
        };
        if blocks.merge_is_reached || header_leads_to_merge {
            self.begin(blocks.merge, blocks.number, role);
        } else {
            self.begin_empty(blocks.merge, blocks.number, role);
            self.end(None, Terminator::Unreachable);
        }
    }

    fn innermost(&self, marker: Op, needs: Op) -> Result<Construct, NestingError> {
        self.open
            .last()
            .copied()
            .filter(|top| top.opener == needs)
            .ok_or(NestingError::Stray { marker, needs })
    }

    /// Notes the innermost construct's one `else` or `default`.
    fn alternative(&mut self, marker: Op, needs: Op) -> Result<Option<Blocks>, NestingError> {
        let construct = self.innermost(marker, needs)?;
        if construct.has_alternative {
            return Err(NestingError::Repeated(marker));
        }
        let top = self.open.len() - 1;
        self.open[top].has_alternative = true;
        Ok(construct.blocks)
    }

    fn branch_to_merge(&mut self, depth: usize) {
        if let (Some(blocks), Some(_)) = (&mut self.open[depth].blocks, self.current) {
            blocks.merge_is_reached = true;
            let merge = blocks.merge;
            self.end(None, Terminator::Branch(merge));
        }
    }

    fn label(&mut self) -> BlockId {
        self.labels += 1;
        BlockId(self.labels - 1)
    }

    fn block(&self, label: BlockId, name: Option<BlockName>, start: usize) -> Block {
        Block {
            label,
            name: name.filter(|_| self.names == Names::Given),
            instructions: Span::new(start, start),
            merge: None,
            terminator: Terminator::Unreachable,
            location: self.location,
        }
    }

    /// Opens a block for the code after the marker.
    fn begin(&mut self, label: BlockId, construct: u32, role: BlockRole) {
        self.current = Some(self.block(label, Some(BlockName { construct, role }), self.position + 1));
    }

    /// Opens a block that the same marker ends.
    fn begin_empty(&mut self, label: BlockId, construct: u32, role: BlockRole) {
        self.current = Some(self.block(label, Some(BlockName { construct, role }), self.position));
    }

    /// Ends the current block, if there is one, before the marker.
    fn end(&mut self, merge: Option<Merge>, terminator: Terminator) {
        if let Some(block) = self.current.take() {
            let instructions = Span {
                start: block.instructions.start,
                end: self.position as u32,
            };
            self.out.blocks.push(Block {
                instructions,
                merge,
                terminator,
                location: self.location,
                ..block
            });
        }
    }
}

fn branch_if(instruction: &Instruction, holds: BlockId, otherwise: BlockId) -> Terminator {
    let (if_true, if_false) = if instruction.flags.contains(Flags::ZERO) {
        (otherwise, holds)
    } else {
        (holds, otherwise)
    };
    Terminator::BranchIf {
        condition: OperandId(instruction.operands.start),
        if_true,
        if_false,
    }
}
