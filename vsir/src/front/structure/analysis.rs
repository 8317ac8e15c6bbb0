//! Orders the blocks, finds dominators and loops, and gives each block its place.
//!
//! A block whose dominator is in a loop that it is not in goes *after* the outermost such loop. Otherwise,
//! with one forward predecessor it is *inline*, in that branch's arm; with more it is a *join*, and follows
//! its dominator.

use shader_common::{Limit, Limits};

use super::{Block, Graph};
use crate::{Error, Result};

const NONE: u32 = u32::MAX;

/// A list that is threaded through the blocks or edges themselves.
fn chain(first: u32, next: impl Fn(u32) -> u32) -> impl Iterator<Item = u32> {
    let present = |link: u32| (link != NONE).then_some(link);
    std::iter::successors(present(first), move |&link| present(next(link)))
}

/// What is known of one block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Facts {
    /// Its position in reverse post-order. An edge to the same or a lower one is a back edge.
    pub order: u32,
    /// How many blocks have a forward edge to it; 1 for the entry.
    pub paths: u32,
    pub is_header: bool,
    pub is_inline: bool,
    /// How many blocks are placed under it, itself included.
    pub size: u32,
    /// The header of the innermost loop around it. For a header, that is not its own.
    outer_loop: Block,
    loop_depth: u32,
    dominator: Block,
    /// A farther dominator, at skew-binary distances, so that a common one is found in logarithmic time.
    jump: Block,
    depth: u32,
    /// In the union-find of loops, a header that has absorbed it.
    absorbed_by: Block,
    first_predecessor: u32,
    /// Lists, latest first: its joins, and the blocks after its loop.
    last_join: Block,
    last_after: Block,
    earlier_sibling: Block,
    parent: Block,
}

const UNSEEN: Facts = Facts {
    order: NONE,
    paths: 0,
    is_header: false,
    is_inline: false,
    size: 1,
    outer_loop: NONE,
    loop_depth: 0,
    dominator: NONE,
    jump: 0,
    depth: 0,
    absorbed_by: NONE,
    first_predecessor: NONE,
    last_join: NONE,
    last_after: NONE,
    earlier_sibling: NONE,
    parent: NONE,
};

impl Facts {
    pub fn outer_loop(&self) -> Option<Block> {
        (self.outer_loop != NONE).then_some(self.outer_loop)
    }
}

#[derive(Debug, Default)]
pub(super) struct Analysis {
    facts: Vec<Facts>,
    /// The blocks that can be reached, in reverse post-order.
    order: Vec<Block>,
    /// Each distinct edge's source, and the next edge with the same target.
    predecessors: Vec<(Block, u32)>,
    search: Vec<(Block, u32)>,
    work: Vec<Block>,
}

impl std::ops::Index<Block> for Analysis {
    type Output = Facts;

    #[inline]
    fn index(&self, block: Block) -> &Facts {
        &self.facts[block as usize]
    }
}

impl std::ops::IndexMut<Block> for Analysis {
    #[inline]
    fn index_mut(&mut self, block: Block) -> &mut Facts {
        &mut self.facts[block as usize]
    }
}

impl Analysis {
    pub fn run(&mut self, graph: &Graph, limits: &Limits) -> Result<()> {
        self.facts.clear();
        self.facts.resize(graph.blocks.len(), UNSEEN);
        self.number(graph);
        self.find_dominators(graph);
        self.find_loops()?;
        self.place(limits)
    }

    /// A block's joins, latest first.
    pub fn joins(&self, block: Block) -> impl Iterator<Item = Block> {
        chain(self[block].last_join, |join| self[join].earlier_sibling)
    }

    /// The blocks that follow a header's loop, latest first.
    pub fn after(&self, header: Block) -> impl Iterator<Item = Block> {
        chain(self[header].last_after, |after| self[after].earlier_sibling)
    }

    /// The header of the innermost loop that a block is in, which may be the block itself.
    pub fn innermost_loop(&self, block: Block) -> Option<Block> {
        if self[block].is_header {
            Some(block)
        } else {
            self[block].outer_loop()
        }
    }

    /// Successors are searched last first, so that the order is close to that of the source.
    fn number(&mut self, graph: &Graph) {
        self.order.clear();
        self.search.clear();
        self.search.push((0, 0));
        self[0].order = 0;
        while let Some((block, searched)) = self.search.last_mut() {
            let Some(&successor) = graph.successors(*block).iter().nth_back(*searched as usize) else {
                self.order.push(*block);
                self.search.pop();
                continue;
            };
            *searched += 1;
            if self[successor].order == NONE {
                self[successor].order = 0;
                self.search.push((successor, 0));
            }
        }

        self.order.reverse();
        for (position, &block) in (0..).zip(&self.order) {
            self.facts[block as usize].order = position;
        }
    }

    /// In a reducible graph the back edges change no dominator, so one pass is enough.
    fn find_dominators(&mut self, graph: &Graph) {
        self.predecessors.clear();
        self[0].paths = 1;
        for position in 0..self.order.len() {
            let block = self.order[position];
            if position > 0 {
                self.settle_dominator(block);
            }
            for &successor in graph.successors(block) {
                let latest = self[successor].first_predecessor;
                if latest != NONE && self.predecessors[latest as usize].0 == block {
                    continue;
                }
                self[successor].first_predecessor = self.predecessors.len() as u32;
                self.predecessors.push((block, latest));

                if self[successor].order <= self[block].order {
                    self[successor].is_header = true;
                    continue;
                }
                self[successor].paths += 1;
                self[successor].dominator = match self[successor].dominator {
                    NONE => block,
                    earlier => self.common_dominator(earlier, block),
                };
            }
        }
    }

    fn settle_dominator(&mut self, block: Block) {
        let dominator = self[block].dominator;
        let near = self[dominator].jump;
        let far = self[near].jump;
        let are_equal_steps = self[dominator].depth - self[near].depth == self[near].depth - self[far].depth;
        self[block].jump = if are_equal_steps { far } else { dominator };
        self[block].depth = self[dominator].depth + 1;
    }

    fn common_dominator(&self, mut a: Block, mut b: Block) -> Block {
        if self[a].depth < self[b].depth {
            std::mem::swap(&mut a, &mut b);
        }
        while self[a].depth > self[b].depth {
            let jump = self[a].jump;
            a = if self[jump].depth >= self[b].depth {
                jump
            } else {
                self[a].dominator
            };
        }
        while a != b {
            let jumps_meet = self[a].jump == self[b].jump;
            [a, b] = [a, b].map(|block| {
                if jumps_meet {
                    self[block].dominator
                } else {
                    self[block].jump
                }
            });
        }
        a
    }

    /// Inner loops come first, and each is then one block to the loop around it.
    fn find_loops(&mut self) -> Result<()> {
        for position in (0..self.order.len()).rev() {
            let header = self.order[position];
            if !self[header].is_header {
                continue;
            }
            self.work.clear();
            self.queue_predecessors(header, true);
            while let Some(block) = self.work.pop() {
                let block = self.representative(block);
                if self[block].order < self[header].order {
                    return Err(Error::unsupported(
                        "irreducible control flow (a loop with two entries)",
                    ));
                }
                if block != header {
                    self[block].outer_loop = header;
                    self[block].absorbed_by = header;
                    self.queue_predecessors(block, false);
                }
            }
        }
        Ok(())
    }

    fn queue_predecessors(&mut self, block: Block, along_back_edges: bool) {
        let Self {
            facts,
            predecessors,
            work,
            ..
        } = self;
        let Facts {
            order,
            first_predecessor,
            ..
        } = facts[block as usize];
        let sources = chain(first_predecessor, |edge| predecessors[edge as usize].1)
            .map(|edge| predecessors[edge as usize].0);
        work.extend(sources.filter(|&source| (facts[source as usize].order >= order) == along_back_edges));
    }

    /// The header of the outermost loop found so far that a block is in, or the block itself.
    fn representative(&mut self, mut block: Block) -> Block {
        while self[block].absorbed_by != NONE {
            let parent = self[block].absorbed_by;
            if self[parent].absorbed_by != NONE {
                self[block].absorbed_by = self[parent].absorbed_by;
            }
            block = self[block].absorbed_by;
        }
        block
    }

    fn place(&mut self, limits: &Limits) -> Result<()> {
        for position in 0..self.order.len() {
            let block = self.order[position];
            let outer_depth = self[block]
                .outer_loop()
                .map_or(0, |header| self[header].loop_depth);
            self[block].loop_depth = outer_depth + u32::from(self[block].is_header);
            limits.check(Limit::Nesting, self[block].loop_depth as usize)?;
            if position > 0 {
                self.place_block(block);
            }
        }
        for position in (1..self.order.len()).rev() {
            let Facts { parent, size, .. } = self[self.order[position]];
            self[parent].size += size;
        }
        Ok(())
    }

    fn place_block(&mut self, block: Block) {
        let Facts {
            dominator,
            outer_loop,
            paths,
            ..
        } = self[block];
        let around_dominator = chain(self.innermost_loop(dominator).unwrap_or(NONE), |header| {
            self[header].outer_loop
        });
        let left = around_dominator.take_while(|&header| header != outer_loop).last();

        self[block].parent = left.unwrap_or(dominator);
        match left {
            Some(header) => {
                self[block].earlier_sibling = std::mem::replace(&mut self[header].last_after, block)
            }
            None if paths == 1 => self[block].is_inline = true,
            None => self[block].earlier_sibling = std::mem::replace(&mut self[dominator].last_join, block),
        }
    }
}
