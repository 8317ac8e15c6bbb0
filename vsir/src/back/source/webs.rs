//! Finds the values that are needed, and joins those that must share a variable.
//!
//! A web is a set of writes to one lane, with all the reads that they reach. It is named by one of its nodes.

use super::{
    operands::{Effect, effect_of},
    reach::{NodeId, Origin, Reach},
    refill,
    steps::{Slot, Steps},
};
use crate::ir::{FunctionId, Mask, Register};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Nature {
    /// Nothing needs it.
    Dead,
    /// It is never written.
    Zero,
    /// It is written once, before all its reads, in a block that holds them all.
    Fixed,
    /// It may be read before it is written.
    StartsAsZero,
    /// It is written before it is read, on every path.
    Changing,
    /// Several functions share it.
    Global,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Web {
    pub nature: Nature,
    /// The positions of the first and the last step that use it.
    pub first: u32,
    pub last: u32,
    /// Another node of the same web that has a lower number, or its own.
    parent: NodeId,
}

#[derive(Debug, Default)]
pub(super) struct Webs {
    /// For each node. Only the one that names a web describes all of it.
    webs: Vec<Web>,
    pending: Vec<NodeId>,
    /// For each lane that is global, a node of its one web.
    globals: Vec<NodeId>,
}

impl Webs {
    /// Also notes in each step which of its lanes are needed.
    pub(super) fn find(&mut self, steps: &mut Steps, reach: &mut Reach) {
        if steps.functions.len() > 1 {
            self.find_arguments(steps, reach);
        }
        self.reset(reach);
        if reach.has_globals {
            self.join_globals(reach);
        }
        // Backwards, a step's readers have mostly been seen, so that it is visited once.
        for at in (0..steps.steps.len()).rev() {
            self.need_results(steps, at);
            self.spread(steps, reach, at);
        }
        self.describe(steps, reach);
    }

    pub(super) fn len(&self) -> usize {
        self.webs.len()
    }

    /// The node that names the web of this one.
    #[inline]
    pub(super) fn name(&self, node: NodeId) -> NodeId {
        self.webs[node.index()].parent
    }

    #[inline]
    pub(super) fn of(&self, node: NodeId) -> &Web {
        &self.webs[self.name(node).index()]
    }

    /// The lanes of a destination that are needed.
    #[inline]
    pub(super) fn needed_lanes(&self, destination: &Slot) -> Mask {
        let mask = destination.operand.mask;
        if destination.operand.register == Register::Null {
            return Mask::NONE;
        }
        if !destination.is_temp() {
            return mask;
        }
        let is_needed =
            |lane: u8| self.webs[destination.nodes[usize::from(lane)].index()].nature != Nature::Dead;
        Mask::from_bits(
            mask.lanes()
                .fold(0, |all, lane| all | u8::from(is_needed(lane)) << lane),
        )
    }

    fn reset(&mut self, reach: &Reach) {
        let dead = |node| Web {
            nature: Nature::Dead,
            first: u32::MAX,
            last: 0,
            parent: NodeId(node),
        };
        self.webs.clear();
        self.webs.extend((0..reach.nodes.len() as u32).map(dead));
    }

    /// Makes global the lanes that a function may read before it writes them, unless it is the entry point.
    fn find_arguments(&mut self, steps: &Steps, reach: &mut Reach) {
        self.reset(reach);
        for slot in steps
            .slots
            .iter()
            .filter(|slot| !(slot.is_written() && slot.is_temp()))
        {
            self.need_nodes(slot, Mask::ALL, 0);
        }
        while let Some(node) = self.pending.pop() {
            let lane = reach.nodes[node.index()].lane;
            match reach.nodes[node.index()].origin {
                Origin::Join(edges) => reach.inputs(edges).for_each(|input| self.need(input)),
                Origin::Start(function) if function != FunctionId::MAIN => reach.make_global(lane),
                Origin::Start(_) | Origin::Write(_) => {}
            }
        }
    }

    fn join_globals(&mut self, reach: &Reach) {
        refill(&mut self.globals, reach.lane_count(), NodeId::NONE);
        for (id, node) in (0..).map(NodeId).zip(&reach.nodes) {
            if reach.is_global(node.lane) {
                let first = &mut self.globals[node.lane as usize];
                *first = id.min(*first);
                self.webs[id.index()].parent = *first;
                self.need(id);
            }
        }
    }

    #[inline]
    fn need(&mut self, node: NodeId) {
        let nature = &mut self.webs[node.index()].nature;
        if *nature == Nature::Dead {
            *nature = Nature::Zero;
            self.pending.push(node);
        }
    }

    #[inline]
    fn need_nodes(&mut self, slot: &Slot, among: Mask, step: u32) {
        for at in among.lanes() {
            let node = slot.nodes[usize::from(at)];
            if let Some(web) = self.webs.get_mut(node.index()) {
                web.first = web.first.min(step);
                web.last = web.last.max(step);
                self.need(node);
            }
        }
    }

    /// Needs a step whose results are known to be needed, or that has an effect.
    #[inline]
    fn need_results(&mut self, steps: &mut Steps, at: usize) {
        let step = &steps.steps[at];
        let slots = steps.slots_of(step);
        let mut lanes = Mask::NONE;
        for slot in slots.iter().filter(|slot| slot.is_written()) {
            lanes |= self.needed_lanes(slot);
        }
        if lanes.is_empty() && effect_of(step.op) == Effect::Change {
            lanes = Mask::X;
        }
        if !lanes.is_empty() {
            self.need_step(steps, at, lanes);
        }
    }

    /// Needs what a step reads to make these lanes.
    #[inline]
    fn need_step(&mut self, steps: &mut Steps, at: usize, lanes: Mask) {
        let step = &mut steps.steps[at];
        step.needed |= lanes;
        for slot in steps.slots[step.slots.range()]
            .iter()
            .filter(|slot| !slot.reads.is_empty())
        {
            if slot.is_temp() {
                let positions = slot.usage.positions_for(lanes);
                self.need_nodes(slot, slot.operand.swizzle.lanes_at(positions), at as u32);
            } else {
                self.need_nodes(slot, slot.reads, at as u32);
            }
        }
    }

    /// The steps before `reached` are still to be visited.
    #[inline]
    fn spread(&mut self, steps: &mut Steps, reach: &Reach, reached: usize) {
        while let Some(id) = self.pending.pop() {
            let node = reach.nodes[id.index()];
            match node.origin {
                Origin::Start(_) => {}
                Origin::Write(at) if (at as usize) < reached => {}
                Origin::Write(at) => self.need_step(steps, at as usize, Mask::lane(node.lane as u8)),
                Origin::Join(edges) => {
                    for input in reach.inputs(edges) {
                        self.need(input);
                        self.unite(id, input);
                    }
                }
            }
        }
    }

    fn root(&mut self, mut node: NodeId) -> NodeId {
        while self.name(node) != node {
            let grandparent = self.name(self.name(node));
            self.webs[node.index()].parent = grandparent;
            node = grandparent;
        }
        node
    }

    fn unite(&mut self, one: NodeId, other: NodeId) {
        let roots = [self.root(one), self.root(other)];
        self.webs[roots[0].max(roots[1]).index()].parent = roots[0].min(roots[1]);
    }

    /// Points each node straight at its web's name, and gives that its extent and nature.
    fn describe(&mut self, steps: &Steps, reach: &Reach) {
        for (at, node) in reach.nodes.iter().enumerate() {
            let own = self.webs[at];
            if own.nature == Nature::Dead {
                continue;
            }
            // A parent has a lower number, so it points at the name already.
            let name = self.name(own.parent);
            self.webs[at].parent = name;

            let web = &mut self.webs[name.index()];
            web.first = web.first.min(own.first);
            web.last = web.last.max(own.last);
            if let Origin::Write(step) = node.origin {
                web.first = web.first.min(step);
                web.last = web.last.max(step);
                let starts_as_zero = matches!(reach.nodes[name.index()].origin, Origin::Start(_));
                web.nature = if reach.is_global(node.lane) {
                    Nature::Global
                } else if starts_as_zero {
                    Nature::StartsAsZero
                } else if web.nature == Nature::Zero {
                    Nature::Fixed
                } else {
                    Nature::Changing
                };
            }
        }
        if steps.blocks.len() == 1 {
            return;
        }
        for web in self.webs.iter_mut().filter(|web| web.nature == Nature::Fixed) {
            let block = steps.steps[web.first as usize].block;
            if web.last >= steps.blocks[block as usize].end {
                web.nature = Nature::Changing;
            }
        }
    }
}
