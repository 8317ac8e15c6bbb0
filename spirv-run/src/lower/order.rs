//! Orders a function's blocks so that a merge follows all of its construct.
//!
//! Lanes then meet again at merges, because the earliest block that has lanes waiting always runs first.

use std::collections::HashMap;

use spirv_types::spirv::Op;

use super::outline::{Function, Outline};
use crate::error::{Error, Result};

/// Loops are looked for with at most this much work. Past it the order is still right for all but subgroups.
const MOST_SEARCH: usize = 1 << 24;

/// A function's blocks, by their place in the module.
pub(super) struct Graph {
    /// The blocks that can be reached, in the order in which they run.
    pub order: Vec<usize>,
    pub by_label: HashMap<u32, usize>,
    /// Without repeats.
    pub successors: Vec<Vec<usize>>,
    /// Those that can be reached.
    pub predecessors: Vec<Vec<usize>>,
    pub starts_loop: Vec<bool>,
}

impl Graph {
    pub fn new(outline: &Outline<'_>, function: &Function, is_structured: bool) -> Result<Self> {
        let by_label: HashMap<_, _> = function
            .blocks
            .iter()
            .enumerate()
            .map(|(block, (label, _))| (*label, block))
            .collect();
        let mut successors = Vec::new();
        let mut merges = Vec::new();
        for (label, body) in &function.blocks {
            let body = &outline.instructions[body.clone()];
            let last = body
                .last()
                .ok_or_else(|| Error::invalid(format!("the block %{label} is empty")))?;
            let mut targets = Vec::new();
            if matches!(last.op(), Some(Op::Branch | Op::BranchConditional | Op::Switch)) {
                outline
                    .decoder
                    .for_each_id(last, |_, id| targets.extend(by_label.get(&id.0)))?;
            }
            // What is visited first comes last, so this keeps the module's own order where there is a choice.
            targets.sort_unstable_by(|a: &usize, b| b.cmp(a));
            targets.dedup();
            successors.push(targets);

            let merge = body.iter().rev().find_map(|instruction| match instruction.op() {
                Some(Op::SelectionMerge) => instruction.operands.get(..1),
                Some(Op::LoopMerge) => instruction.operands.get(..2),
                _ => None,
            });
            merges.push(
                merge
                    .into_iter()
                    .flatten()
                    .filter_map(|label| by_label.get(label).copied())
                    .collect(),
            );
        }

        let reachable = reverse_postorder(&successors, &vec![Vec::new(); successors.len()]);
        let mut predecessors = vec![Vec::new(); successors.len()];
        for &block in &reachable {
            successors[block]
                .iter()
                .for_each(|&target| predecessors[target].push(block));
        }
        if !is_structured {
            merges = loop_exits(&reachable, &successors, &predecessors);
        }
        let mut order = reverse_postorder(&successors, &merges);
        order.retain(|&block| block == 0 || !predecessors[block].is_empty());

        let places = places(&order, successors.len());
        let starts_loop = (0..successors.len())
            .map(|block| {
                predecessors[block]
                    .iter()
                    .any(|&from| places[from] >= places[block])
            })
            .collect();
        Ok(Self {
            order,
            by_label,
            successors,
            predecessors,
            starts_loop,
        })
    }
}

fn places(order: &[usize], blocks: usize) -> Vec<usize> {
    let mut places = vec![0; blocks];
    order
        .iter()
        .enumerate()
        .for_each(|(place, &block)| places[block] = place);
    places
}

/// A block's `late` ones are visited before its successors, and so come after all that those lead to.
fn reverse_postorder(successors: &[Vec<usize>], late: &[Vec<usize>]) -> Vec<usize> {
    let mut order = Vec::new();
    let mut is_seen = vec![false; successors.len()];
    let mut path = vec![(0, late[0].iter().chain(&successors[0]))];
    is_seen[0] = true;
    while let Some((block, next)) = path.last_mut() {
        match next.find(|&&target| !is_seen[target]) {
            Some(&target) => {
                is_seen[target] = true;
                path.push((target, late[target].iter().chain(&successors[target])));
            }
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// Kernels declare no merges. For each loop's header, this finds the blocks to which the loop is left.
fn loop_exits(order: &[usize], successors: &[Vec<usize>], predecessors: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let places = places(order, successors.len());
    let mut exits = vec![Vec::new(); successors.len()];
    let mut loop_of = vec![usize::MAX; successors.len()];
    let mut work = 0;
    for &header in order {
        let mut pending: Vec<usize> = predecessors[header]
            .iter()
            .copied()
            .filter(|&from| places[from] >= places[header])
            .collect();
        if pending.is_empty() || work > MOST_SEARCH {
            continue;
        }
        let mut body = vec![header];
        loop_of[header] = header;
        while let Some(block) = pending.pop() {
            if loop_of[block] != header && places[block] > places[header] {
                loop_of[block] = header;
                body.push(block);
                pending.extend(&predecessors[block]);
                work += predecessors[block].len() + successors[block].len();
            }
        }
        let leaves = |target: &usize| loop_of[*target] != header && places[*target] > places[header];
        exits[header] = body
            .iter()
            .flat_map(|&block| &successors[block])
            .copied()
            .filter(leaves)
            .collect();
    }
    exits
}
