//! How the blocks lead to one another, and which dominate which.
//!
//! A block's forward predecessors all stand before it. So a block dominates the blocks that follow it, up to
//! the first that can be reached from somewhere before it. That stretch is its *reach*.

use super::refill;
use crate::ir::{BlockId, BlockProgram, Merge, Span};

/// What is known of the block at one position.
#[derive(Clone, Copy, Debug, Default)]
pub struct Node {
    /// The position after the last block in its reach.
    pub reach: u32,
    /// For a loop's header, the position of the loop's merge block; else 0.
    pub loop_end: u32,
    /// The earliest block that leads here, or whose construct ends here.
    first_source: Option<u32>,
    last_predecessor: u32,
    successors: Span,
}

#[derive(Debug, Default)]
pub struct Graph {
    pub nodes: Vec<Node>,
    pub has_loop: bool,
    /// The positions that each block's terminator leads to.
    edges: Vec<u32>,
    /// By label.
    positions: Vec<u32>,
    /// The blocks whose reach has not ended yet.
    open: Vec<u32>,
}

impl Graph {
    pub(super) fn build(&mut self, program: &BlockProgram) {
        refill(&mut self.nodes, program.blocks.len());
        refill(&mut self.positions, program.blocks.len());
        for (position, block) in (0..).zip(&program.blocks) {
            self.positions[block.label.index()] = position;
        }

        self.has_loop = false;
        self.edges.clear();
        for function in &program.functions {
            for position in function.start..function.end {
                if let Some(first) = self.nodes[position as usize].first_source {
                    self.close_after(Some(first), position);
                }
                self.open.push(position);
                self.follow_edges(program, position);
            }
            self.close_after(None, function.end);
        }
    }

    #[inline]
    pub fn position(&self, label: BlockId) -> u32 {
        self.positions[label.index()]
    }

    #[inline]
    pub fn successors(&self, position: usize) -> &[u32] {
        self.nodes[position].successors.of(&self.edges)
    }

    /// Whether a case of the switch at `header` is also reached from a later block.
    pub fn is_fallen_into(&self, case: BlockId, header: u32) -> bool {
        self.nodes[self.position(case) as usize].last_predecessor != header
    }

    /// Ends, at `end`, the reach of each open block that stands after `last_kept`.
    fn close_after(&mut self, last_kept: Option<u32>, end: u32) {
        while let Some(closed) = self.open.pop_if(|open| Some(*open) > last_kept) {
            self.nodes[closed as usize].reach = end;
        }
    }

    fn follow_edges(&mut self, program: &BlockProgram, position: u32) {
        let block = &program.blocks[position as usize];
        let first_edge = self.edges.len();
        program
            .successors(&block.terminator)
            .for_each(|target| self.edges.push(self.positions[target.index()]));
        self.nodes[position as usize].successors = Span::new(first_edge, self.edges.len());
        for &target in &self.edges[first_edge..] {
            let node = &mut self.nodes[target as usize];
            node.first_source.get_or_insert(position);
            node.last_predecessor = position;
        }

        // A block inside a construct may dominate its merge block, but in naga's tree a value ends with
        // the construct that made it.
        let (Some(Merge::Selection(merge)) | Some(Merge::Loop { merge, .. })) = block.merge else {
            return;
        };
        let end = self.position(merge);
        self.nodes[end as usize].first_source.get_or_insert(position);
        if matches!(block.merge, Some(Merge::Loop { .. })) {
            self.nodes[position as usize].loop_end = end;
            self.has_loop = true;
        }
    }
}
