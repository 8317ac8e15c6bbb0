//! Finds which writes each read of a temporary's lane may see.
//!
//! Every write of a lane makes a node, and so does every place where paths meet: the end of a construct that
//! writes the lane, and the start of such a loop. One walk keeps each lane's current node.
//!
//! A `break` does not visit the lanes, which would take time in proportion to breaks times lanes. It only notes
//! the time. When a lane's node is replaced, that node is joined to each target that was jumped to meanwhile.

use super::{
    refill,
    steps::{Slot, Step, Steps},
};
use crate::ir::{Class, FlowOp, FunctionId, Op, Register, Span, TempId};

/// Only a program that is made to be slow has more pairs of a construct and a lane written in it, beyond a few
/// for each operand. Its lanes are then not split.
const SPARE_PAIRS: usize = 1 << 20;

/// The end of a list.
const NONE: u32 = u32::MAX;

/// A value in one lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NodeId(pub u32);

impl NodeId {
    pub(super) const NONE: Self = Self(NONE);

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    /// What the lane holds when this function starts.
    Start(FunctionId),
    /// The step at this position writes it.
    Write(u32),
    /// Paths meet. This is the first of their edges.
    Join(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub origin: Origin,
    /// Four times the temporary, plus the lane.
    pub lane: u32,
}

/// An item of a list that is threaded through an array.
#[derive(Clone, Copy, Debug)]
struct Link {
    item: u32,
    next: u32,
}

fn list(links: &[Link], first: u32) -> impl Iterator<Item = u32> {
    let all = std::iter::successors(links.get(first as usize), |link| links.get(link.next as usize));
    all.map(|link| link.item)
}

/// What is known of one lane of one temporary.
#[derive(Clone, Copy, Debug)]
struct Lane {
    /// The run of straight code, or else the step, that last wrote it; counted from 1.
    written_in: u32,
    /// It is read in a run that has not written it. Other lanes need no joins.
    is_exposed: bool,
    is_exposed_to_calls: bool,
    has_several_users: bool,
    /// It must be one variable for all functions.
    is_global: bool,
    /// The function that used it last.
    user: Option<FunctionId>,
    current: NodeId,
    /// The time at which `current` was set.
    since: u32,
    /// Its entry in the innermost open construct that writes it.
    entry: u32,
}

impl Lane {
    const UNUSED: Self = Self {
        written_in: 0,
        is_exposed: false,
        is_exposed_to_calls: false,
        has_several_users: false,
        is_global: false,
        user: None,
        current: NodeId::NONE,
        since: 0,
        entry: NONE,
    };
}

/// A lane that an open construct writes.
#[derive(Clone, Copy, Debug)]
struct Entry {
    lane: u32,
    outer: u32,
    before: NodeId,
    /// The joins after the construct, after the innermost loop or switch, and at the innermost loop's start.
    exit: NodeId,
    on_break: NodeId,
    on_continue: NodeId,
    /// The present arm has changed it.
    is_changed: bool,
}

/// An open construct.
#[derive(Clone, Copy, Debug)]
struct Frame {
    first_entry: usize,
    first_changed: usize,
    /// The positions of the innermost loop or switch, and of the innermost loop; perhaps its own.
    breakable: Option<usize>,
    looping: Option<usize>,
    /// The times of the last jumps to its end, and to its start.
    left_at: u32,
    repeated_at: u32,
    has_else: bool,
}

#[derive(Debug, Default)]
pub(super) struct Reach {
    pub nodes: Vec<Node>,
    /// Some lane must be one variable for all functions.
    pub has_globals: bool,
    edges: Vec<Link>,
    lanes: Vec<Lane>,
    /// For each step that opens a construct, the first of the exposed lanes that are written in it.
    first_written: Vec<u32>,
    written: Vec<Link>,
    openers: Vec<u32>,
    frames: Vec<Frame>,
    entries: Vec<Entry>,
    /// The entries that the present arms have changed.
    changed: Vec<u32>,
    function: FunctionId,
    time: u32,
}

#[inline]
fn lane_of(temp: TempId, lane: u8) -> u32 {
    4 * temp.0 + u32::from(lane)
}

/// Calls `visit` with each lane that a slot reads, and with its position among the slot's nodes.
#[inline]
fn each_read(slot: &Slot, mut visit: impl FnMut(u32, usize)) {
    if let Register::Temp(temp) = slot.operand.register {
        return slot
            .reads
            .lanes()
            .for_each(|lane| visit(lane_of(temp, lane), lane.into()));
    }
    for at in slot.reads.lanes().map(usize::from) {
        if let Some(relative) = slot.operand.register.indices()[at & 1].relative {
            visit(lane_of(relative.temp(), relative.lane()), at);
        }
    }
}

/// As [`each_read`], for the lanes that it writes.
#[inline]
fn each_write(slot: &Slot, mut visit: impl FnMut(u32, usize)) {
    if let (Register::Temp(temp), true) = (slot.operand.register, slot.is_written()) {
        for lane in slot.operand.mask.lanes() {
            visit(lane_of(temp, lane), lane.into());
        }
    }
}

impl Reach {
    /// Fills in the nodes of all slots.
    pub(super) fn run(&mut self, steps: &mut Steps, temps: u32) {
        self.nodes.clear();
        self.edges.clear();
        self.has_globals = false;
        self.time = 0;
        refill(&mut self.lanes, 4 * temps as usize, Lane::UNUSED);
        if steps.blocks.len() > 1 {
            self.find_exposed(steps);
            self.list_written(steps);
        }

        for function in &steps.functions {
            self.function = function.id;
            for at in function.steps.range() {
                let step = &steps.steps[at];
                self.step(at as u32, &mut steps.slots[step.slots.range()]);
                if let Class::Flow(op) = step.op.class() {
                    self.marker(at, op, step);
                }
            }
        }
    }

    /// The nodes that flow into a join.
    pub(super) fn inputs(&self, first_edge: u32) -> impl Iterator<Item = NodeId> {
        list(&self.edges, first_edge).map(NodeId)
    }

    #[inline]
    pub(super) fn is_global(&self, lane: u32) -> bool {
        self.lanes[lane as usize].is_global
    }

    pub(super) fn make_global(&mut self, lane: u32) {
        self.lanes[lane as usize].is_global = true;
        self.has_globals = true;
    }

    pub(super) fn lane_count(&self) -> usize {
        self.lanes.len()
    }

    fn find_exposed(&mut self, steps: &Steps) {
        let mut run = 0;
        for function in &steps.functions {
            let own = function.steps.of(&steps.steps);
            let has_calls = own.iter().any(|step| step.op == Op::Call);
            let used = |lane: &mut Lane| {
                let before = lane.user.replace(function.id);
                lane.has_several_users |= before.is_some_and(|user| user != function.id);
            };
            run += 1;
            for step in own {
                let slots = steps.slots_of(step);
                for slot in slots {
                    each_read(slot, |lane, _| {
                        let lane = &mut self.lanes[lane as usize];
                        lane.is_exposed |= lane.written_in != run;
                        lane.is_exposed_to_calls |= has_calls && lane.written_in != run;
                        used(lane);
                    });
                }
                for slot in slots {
                    each_write(slot, |lane, _| {
                        let lane = &mut self.lanes[lane as usize];
                        lane.written_in = run;
                        used(lane);
                    });
                }
                run += u32::from(step.op.is_marker() || step.op == Op::Call);
            }
        }
        for lane in &mut self.lanes {
            lane.is_global = lane.is_exposed_to_calls && lane.has_several_users;
            self.has_globals |= lane.is_global;
            lane.user = None;
            lane.written_in = 0;
        }
    }

    fn list_written(&mut self, steps: &Steps) {
        refill(&mut self.first_written, steps.steps.len(), NONE);
        self.written.clear();
        self.openers.clear();
        for (at, step) in (0..).zip(&steps.steps) {
            if matches!(step.op, Op::If | Op::Loop | Op::Switch) {
                self.openers.push(at);
            } else if matches!(step.op, Op::EndIf | Op::EndLoop | Op::EndSwitch) {
                self.openers.pop();
            }
            for slot in steps.slots_of(step) {
                each_write(slot, |lane, _| self.note_write(lane, at));
            }
            if self.written.len() > SPARE_PAIRS + 4 * steps.slots.len() {
                self.first_written.fill(NONE);
                self.lanes
                    .iter_mut()
                    .for_each(|lane| lane.is_global |= lane.is_exposed);
                self.has_globals = true;
                return;
            }
        }
    }

    /// Lists a lane for each open construct that was opened after its last write.
    fn note_write(&mut self, item: u32, step: u32) {
        let lane = &mut self.lanes[item as usize];
        if !lane.is_exposed || lane.is_global {
            return;
        }
        let since = std::mem::replace(&mut lane.written_in, step + 1);
        for &opener in self.openers.iter().rev().take_while(|&&opener| opener >= since) {
            let first = &mut self.first_written[opener as usize];
            let next = std::mem::replace(first, self.written.len() as u32);
            self.written.push(Link { item, next });
        }
    }

    #[inline]
    fn add_node(&mut self, origin: Origin, lane: u32) -> NodeId {
        self.nodes.push(Node { origin, lane });
        NodeId(self.nodes.len() as u32 - 1)
    }

    #[inline]
    fn current(&mut self, lane: u32) -> NodeId {
        if self.lanes[lane as usize].user != Some(self.function) {
            let start = self.add_node(Origin::Start(self.function), lane);
            self.set(lane, start);
        }
        self.lanes[lane as usize].current
    }

    #[inline]
    fn set(&mut self, lane: u32, node: NodeId) {
        let lane = &mut self.lanes[lane as usize];
        lane.user = Some(self.function);
        lane.current = node;
        lane.since = self.time;
    }

    #[inline]
    fn step(&mut self, at: u32, slots: &mut [Slot]) {
        for slot in slots.iter_mut().filter(|slot| !slot.reads.is_empty()) {
            each_read(&{ *slot }, |lane, position| {
                slot.nodes[position] = self.current(lane)
            });
        }
        for slot in slots.iter_mut().filter(|slot| slot.is_written()) {
            each_write(&{ *slot }, |lane, position| {
                slot.nodes[position] = self.add_node(Origin::Write(at), lane);
                self.settle(lane);
                self.change(lane, slot.nodes[position]);
            });
        }
    }

    /// Sets a lane, and notes that the next arm must take that back.
    #[inline]
    fn change(&mut self, lane: u32, node: NodeId) {
        self.set(lane, node);
        let at = self.lanes[lane as usize].entry;
        if let Some(entry) = self.entries.get_mut(at as usize)
            && !std::mem::replace(&mut entry.is_changed, true)
        {
            self.changed.push(at);
        }
    }

    /// Joins a lane's current node to each target that was jumped to since it was set.
    #[inline(always)]
    fn settle(&mut self, lane: u32) {
        let Lane {
            current,
            since,
            entry,
            ..
        } = self.lanes[lane as usize];
        // Time stands still between jumps.
        if since == self.time {
            return;
        }
        let (Some(&entry), Some(&frame)) = (self.entries.get(entry as usize), self.frames.last()) else {
            return;
        };
        if frame.left_at > since && entry.exit != entry.on_break {
            self.join(entry.exit, current);
        }
        if frame.breakable.is_some_and(|at| self.frames[at].left_at > since) {
            self.join(entry.on_break, current);
        }
        if frame
            .looping
            .is_some_and(|at| self.frames[at].repeated_at > since)
        {
            self.join(entry.on_continue, current);
        }
    }

    fn join(&mut self, join: NodeId, input: NodeId) {
        if let Origin::Join(first) = &mut self.nodes[join.index()].origin {
            let next = std::mem::replace(first, self.edges.len() as u32);
            self.edges.push(Link { item: input.0, next });
        }
    }

    fn marker(&mut self, at: usize, op: FlowOp, step: &Step) {
        let top = self.frames.len().checked_sub(1);
        let frame = self.frames.last().copied();
        let entered = top.filter(|_| step.is_entered);
        match op {
            FlowOp::If | FlowOp::Loop | FlowOp::Switch => self.open(op, self.first_written[at]),
            FlowOp::Else => {
                self.leave(entered);
                self.next_arm();
            }
            FlowOp::Case | FlowOp::Default => self.next_arm(),
            FlowOp::EndIf => {
                self.leave(entered);
                if frame.is_some_and(|frame| !frame.has_else) {
                    self.next_arm();
                    self.leave(top);
                }
                self.close();
            }
            FlowOp::EndLoop => {
                self.repeat(entered);
                self.close();
            }
            FlowOp::EndSwitch => self.close(),
            FlowOp::Break | FlowOp::BreakIf => self.leave(frame.and_then(|frame| frame.breakable)),
            FlowOp::Continue | FlowOp::ContinueIf => self.repeat(frame.and_then(|frame| frame.looping)),
            FlowOp::Return => {}
        }
    }

    fn leave(&mut self, frame: Option<usize>) {
        if let Some(frame) = frame {
            self.time += 1;
            self.frames[frame].left_at = self.time;
        }
    }

    fn repeat(&mut self, frame: Option<usize>) {
        if let Some(frame) = frame {
            self.time += 1;
            self.frames[frame].repeated_at = self.time;
        }
    }

    fn open(&mut self, op: FlowOp, first_written: u32) {
        let first_entry = self.entries.len();
        let mut next = first_written;
        while let Some(&link) = self.written.get(next as usize) {
            self.enter(link.item, op);
            next = link.next;
        }

        let own = Some(self.frames.len());
        let outer = self.frames.last();
        self.frames.push(Frame {
            first_entry,
            first_changed: self.changed.len(),
            breakable: if op == FlowOp::If {
                outer.and_then(|outer| outer.breakable)
            } else {
                own
            },
            looping: if op == FlowOp::Loop {
                own
            } else {
                outer.and_then(|outer| outer.looping)
            },
            left_at: 0,
            repeated_at: 0,
            has_else: false,
        });
    }

    /// Gives a lane its entry in a construct that is about to open.
    fn enter(&mut self, lane: u32, op: FlowOp) {
        let before = self.current(lane);
        self.settle(lane);

        let outer = self.lanes[lane as usize].entry;
        let targets = self.entries.get(outer as usize);
        let mut entry = Entry {
            lane,
            outer,
            before,
            on_break: targets.map_or(NodeId::NONE, |outer| outer.on_break),
            on_continue: targets.map_or(NodeId::NONE, |outer| outer.on_continue),
            exit: self.add_node(Origin::Join(NONE), lane),
            is_changed: false,
        };
        if op != FlowOp::If {
            entry.on_break = entry.exit;
        }
        if op == FlowOp::Loop {
            entry.on_continue = self.add_node(Origin::Join(NONE), lane);
            self.join(entry.on_continue, before);
        }
        self.set(
            lane,
            if op == FlowOp::Loop {
                entry.on_continue
            } else {
                before
            },
        );
        self.lanes[lane as usize].entry = self.entries.len() as u32;
        self.entries.push(entry);
    }

    /// Takes back what the last arm changed.
    fn next_arm(&mut self) {
        let Some(frame) = self.frames.last_mut() else {
            return;
        };
        frame.has_else = true;
        let first = frame.first_changed;
        for at in first..self.changed.len() {
            let entry = &mut self.entries[self.changed[at] as usize];
            entry.is_changed = false;
            let Entry { lane, before, .. } = *entry;
            self.settle(lane);
            self.set(lane, before);
        }
        self.changed.truncate(first);
    }

    fn close(&mut self) {
        let Some(&frame) = self.frames.last() else {
            return;
        };
        let own = Span::new(frame.first_entry, self.entries.len());
        own.range().for_each(|at| self.settle(self.entries[at].lane));
        self.frames.pop();
        self.changed.truncate(frame.first_changed);
        for at in own.range() {
            let Entry {
                lane, outer, exit, ..
            } = self.entries[at];
            self.lanes[lane as usize].entry = outer;
            self.change(lane, exit);
        }
        self.entries.truncate(frame.first_entry);
    }
}
