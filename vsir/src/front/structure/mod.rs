//! Structures any reducible graph of blocks, for a format that has only branches.
//!
//! The result is a list of [`Step`]s that nest as VSIR's markers do. Each block appears once, the loops are
//! exactly the natural ones, and time and output grow linearly. All invocations that reach a join in one
//! iteration run it together, which wave operations, derivatives and barriers need.
//!
//! [`analysis`] gives each block its place under its dominator. [`emission`] walks those places. A jump
//! that no marker can express notes its target in one variable, `next`, and falls out of the arms around
//! it: such a path *waits*. A block is guarded by a test of `next` only if paths for other blocks pass it.

mod analysis;
mod emission;
#[cfg(test)]
mod tests;

use shader_common::Limits;

use self::{analysis::Analysis, emission::Emission};
use crate::Result;

/// A block's number in its [`Graph`]. The entry is 0.
pub(crate) type Block = u32;

/// What `next` can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    /// A later block.
    Block(Block),
    /// The next iteration of the loop with this header.
    Again(Block),
}

impl Target {
    /// A number that no other target has.
    pub(crate) fn number(self) -> u32 {
        match self {
            Self::Block(block) => 2 * block,
            Self::Again(header) => 2 * header + 1,
        }
    }
}

/// One piece of the structured code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Step {
    /// A block's code, without its terminator.
    Code(Block),
    /// What happens on the way from one block to another: the copies for phis.
    Edge {
        from: Block,
        to: Block,
    },
    /// Leaves the function at the end of a block that has no successor.
    Return,
    /// Opens what runs if a block's branch goes to its first successor, or else to its second.
    If {
        block: Block,
        first: bool,
    },
    /// Opens what runs if `next` holds this.
    IfNext(Target),
    Else,
    EndIf,
    /// Opens the switch that ends a block.
    Switch(Block),
    /// The label for one of that block's successors, by its position.
    Case {
        block: Block,
        successor: u32,
    },
    EndSwitch,
    Loop,
    EndLoop,
    Break,
    BreakUnlessNext(Target),
    Continue,
    SetNext(Target),
}

/// Blocks and their successors.
#[derive(Debug, Default)]
pub(crate) struct Graph {
    /// For each block, where its successors end, and whether a switch chooses among them.
    blocks: Vec<(u32, bool)>,
    successors: Vec<Block>,
}

impl Graph {
    pub(crate) fn clear(&mut self) {
        self.blocks.clear();
        self.successors.clear();
    }

    /// Adds the next block. Only a switch may have more than two successors. They may repeat.
    pub(crate) fn push(&mut self, successors: impl IntoIterator<Item = Block>, is_switch: bool) {
        self.successors.extend(successors);
        self.blocks.push((self.successors.len() as u32, is_switch));
    }

    fn successors(&self, block: Block) -> &[Block] {
        let start = block
            .checked_sub(1)
            .map_or(0, |before| self.blocks[before as usize].0);
        &self.successors[start as usize..self.blocks[block as usize].0 as usize]
    }

    fn is_switch(&self, block: Block) -> bool {
        self.blocks[block as usize].1
    }
}

/// The buffers for structuring, kept between functions.
#[derive(Debug, Default)]
pub(crate) struct Structurer {
    analysis: Analysis,
    emission: Emission,
}

impl Structurer {
    /// The steps of the blocks that can be reached. A loop with two entries is refused.
    pub(crate) fn run(&mut self, graph: &Graph, limits: &Limits) -> Result<&[Step]> {
        self.analysis.run(graph, limits)?;
        Ok(self.emission.run(graph, &self.analysis))
    }
}
