//! The block form.

use std::{fmt, mem::swap};

use shader_common::{Location, Stage};

use super::{BlockId, Declarations, Instruction, Operand, OperandId, Program, Span};

/// A program whose control flow is labelled blocks and branches.
///
/// It keeps SPIR-V's rules of structure: a block comes after its dominators, a loop's blocks lie between its
/// header and its merge block, and merge and continue blocks exist even if nothing reaches them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BlockProgram {
    /// All that the code can name.
    pub declarations: Declarations,
    /// Each function's blocks, of which it starts in the first. The first function is the entry point.
    pub functions: Vec<Span>,
    /// The blocks of all functions. Their labels are the numbers below their count, in any order.
    pub blocks: Vec<Block>,
    /// The tables of all switches.
    pub cases: Vec<Case>,
    /// The pool of instructions. Those outside every block mean nothing.
    pub instructions: Vec<Instruction>,
    /// The pool of operands.
    pub operands: Vec<Operand>,
}

impl BlockProgram {
    pub(crate) fn empty(stage: Stage) -> Self {
        Self {
            declarations: Declarations::new(stage),
            functions: Vec::new(),
            blocks: Vec::new(),
            cases: Vec::new(),
            instructions: Vec::new(),
            operands: Vec::new(),
        }
    }

    /// Exchanges what the two forms have in common.
    pub(crate) fn trade_pools(&mut self, program: &mut Program) {
        swap(&mut self.declarations, &mut program.declarations);
        swap(&mut self.instructions, &mut program.instructions);
        swap(&mut self.operands, &mut program.operands);
    }

    /// The blocks that a terminator can go to.
    pub fn successors(&self, terminator: &Terminator) -> impl Iterator<Item = BlockId> {
        let (direct, cases) = match *terminator {
            Terminator::Branch(target) => ([Some(target), None], Span::default()),
            Terminator::BranchIf {
                if_true, if_false, ..
            } => ([Some(if_true), Some(if_false)], Span::default()),
            Terminator::Switch { default, cases, .. } => ([Some(default), None], cases),
            Terminator::Return | Terminator::Unreachable => ([None; 2], Span::default()),
        };
        direct
            .into_iter()
            .flatten()
            .chain(cases.of(&self.cases).iter().map(|case| case.target))
    }
}

/// Instructions that run one after the other, and where to go then.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Block {
    /// Its label.
    pub label: BlockId,
    /// A name for people.
    pub name: Option<BlockName>,
    /// Its instructions, of which none is a [marker](super::Op::is_marker).
    pub instructions: Span,
    /// The construct that it heads.
    pub merge: Option<Merge>,
    /// Where to go.
    pub terminator: Terminator,
    /// Where in the source the terminator came from.
    pub location: Location,
}

/// Where the paths from a header meet again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Merge {
    /// The block after an `if` or a `switch`.
    Selection(BlockId),
    /// A loop's two targets.
    Loop {
        /// The block after the loop.
        merge: BlockId,
        /// The one block that branches back to the header.
        continue_target: BlockId,
    },
}

/// The end of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Terminator {
    /// Goes to one block.
    Branch(BlockId),
    /// Goes to one of two blocks.
    BranchIf {
        /// A source, of which the first position counts.
        condition: OperandId,
        /// The target if any of its bits is set.
        if_true: BlockId,
        /// The target otherwise.
        if_false: BlockId,
    },
    /// Goes to a block from a table.
    Switch {
        /// A source, of which the first position counts.
        selector: OperandId,
        /// The table, in the order of its targets' blocks.
        cases: Span,
        /// The target for values that are not in the table.
        default: BlockId,
    },
    /// Leaves the function.
    Return,
    /// Is never run.
    Unreachable,
}

impl Terminator {
    /// The source that it reads.
    pub fn operand(&self) -> Option<OperandId> {
        match *self {
            Self::BranchIf {
                condition: operand, ..
            }
            | Self::Switch {
                selector: operand, ..
            } => Some(operand),
            Self::Branch(_) | Self::Return | Self::Unreachable => None,
        }
    }
}

/// A row of a switch's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Case {
    /// The selector's value.
    pub value: u32,
    /// Where it leads.
    pub target: BlockId,
}

/// A block's name, such as `branch0_true`, `loop1_header` or `switch0_case3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct BlockName {
    /// How many constructs of the same kind come before its own.
    pub construct: u32,
    /// What the block is to that construct.
    pub role: BlockRole,
}

/// What a block is to its construct.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum BlockRole {
    /// The start of an `if`'s first arm.
    BranchTrue,
    /// The start of its `else` arm.
    BranchFalse,
    /// What follows an `if`.
    BranchMerge,
    /// The target of a loop's back edge.
    LoopHeader,
    /// The start of a loop's code.
    LoopBody,
    /// The source of a loop's back edge.
    LoopContinue,
    /// What follows a loop.
    LoopMerge,
    /// The start of the case with this value.
    SwitchCase(u32),
    /// The start of the default case.
    SwitchDefault,
    /// What follows a switch.
    SwitchMerge,
}

impl fmt::Display for BlockName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.construct;
        match self.role {
            BlockRole::BranchTrue => write!(f, "branch{number}_true"),
            BlockRole::BranchFalse => write!(f, "branch{number}_false"),
            BlockRole::BranchMerge => write!(f, "branch{number}_merge"),
            BlockRole::LoopHeader => write!(f, "loop{number}_header"),
            BlockRole::LoopBody => write!(f, "loop{number}_body"),
            BlockRole::LoopContinue => write!(f, "loop{number}_continue"),
            BlockRole::LoopMerge => write!(f, "loop{number}_merge"),
            BlockRole::SwitchCase(value) => write!(f, "switch{number}_case{value}"),
            BlockRole::SwitchDefault => write!(f, "switch{number}_default"),
            BlockRole::SwitchMerge => write!(f, "switch{number}_merge"),
        }
    }
}
