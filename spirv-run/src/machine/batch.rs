//! The state of 64 invocations that run in step.

use crate::{
    code::{BlockId, Code, SiteId, Variable},
    lanes::{self, LANES, Lanes, Mask, Slot},
    memory::{fits, read_bytes, write_bytes},
    shape::Leaf,
};

/// Lanes that wait at a barrier.
#[derive(Clone, Copy)]
pub(crate) struct Parked {
    pub lanes: Mask,
    pub site: SiteId,
    pub resume: BlockId,
}

#[derive(Clone)]
pub(crate) struct Batch {
    pub slots: Vec<Lanes>,
    /// The place of its first lane in the workgroup.
    pub first: u32,
    pub launched: Mask,
    /// Lanes that run only for their neighbours' derivatives.
    pub helpers: Mask,
    pub killed: Mask,
    /// The latest block first.
    waiting: Vec<(BlockId, Mask)>,
    pub parked: Vec<Parked>,
    /// The steps of every block that has run, whichever lanes took them.
    pub steps: u64,
    lane_steps: [u64; LANES],
    /// Lanes, and steps that they have all taken beside those.
    uncounted: (Mask, u64),
    /// The last mask that a move used, spread over the lanes.
    chosen: (Mask, Lanes),
}

impl Batch {
    pub fn new(code: &Code, first: u32) -> Self {
        let mut slots = Vec::with_capacity(code.slot_count);
        slots.extend(code.constants.iter().map(|&value| Lanes([value; LANES])));
        slots.resize(code.slot_count, Lanes::ZERO);
        slots[Slot::LANE.index()] = Lanes(std::array::from_fn(|lane| lane as u32));
        Self {
            slots,
            first,
            launched: 0,
            helpers: 0,
            killed: 0,
            waiting: Vec::new(),
            parked: Vec::new(),
            steps: 0,
            lane_steps: [0; LANES],
            uncounted: (0, 0),
            chosen: (0, Lanes::ZERO),
        }
    }

    /// Starts new invocations in `lanes`.
    pub fn launch(&mut self, code: &Code, lanes: Mask, helpers: Mask) {
        self.slots[code.variable_slots.clone()].fill(Lanes::ZERO);
        self.launched = lanes;
        self.helpers = helpers;
        self.killed = 0;
        self.steps = 0;
        self.lane_steps = [0; LANES];
        self.uncounted = (0, 0);
        self.parked.clear();
        self.waiting.clear();
        self.wait(0, lanes);
    }

    #[inline]
    pub fn wait(&mut self, block: BlockId, lanes: Mask) {
        if lanes == 0 {
            return;
        }
        let mut place = self.waiting.len();
        while place > 0 && self.waiting[place - 1].0 < block {
            place -= 1;
        }
        let is_earliest = place == self.waiting.len();
        match self.waiting.get_mut(place.wrapping_sub(1)) {
            Some((other, waiting)) if *other == block => *waiting |= lanes,
            _ if is_earliest => self.waiting.push((block, lanes)),
            _ => self.waiting.insert(place, (block, lanes)),
        }
    }

    /// The earliest block that has lanes waiting.
    #[inline]
    pub fn next(&mut self) -> Option<(BlockId, Mask)> {
        self.waiting.pop()
    }

    /// Counts a block's steps, and gives the lanes that have now taken more than `most`.
    ///
    /// Counting for each lane would slow every loop down. So it starts only when the batch has used a small
    /// share of the limit, and the same lanes are charged a share at a time. A lane may pass it by two shares.
    #[inline]
    pub fn count_steps(&mut self, steps: u32, lanes: Mask, most: u64) -> Mask {
        let share = most / 128;
        self.steps += u64::from(steps);
        if self.steps <= share {
            return 0;
        }
        let (owing, owed) = self.uncounted;
        if owing == lanes && owed <= share {
            self.uncounted.1 += u64::from(steps);
            return 0;
        }
        lanes::each(owing).for_each(|lane| self.lane_steps[lane] += owed);
        self.uncounted = (lanes, steps.into());
        lanes::filter(lanes, |lane| self.lane_steps[lane] + u64::from(steps) > most)
    }

    #[inline(always)]
    pub fn move_value(&mut self, to: Slot, from: Slot, lanes: Mask) {
        if to == from {
            return;
        }
        let (variable, [value]) = lanes::split(&mut self.slots, to, [from]);
        if lanes == self.launched {
            *variable = *value;
            return;
        }
        if self.chosen.0 != lanes {
            self.chosen = (lanes, Lanes::of_mask(lanes));
        }
        variable.blend(value, &self.chosen.1);
    }

    /// At most 4 bytes of one lane's variable, or 0 if it does not have them.
    #[inline]
    pub fn read(&self, variable: &Variable, lane: usize, offset: u32, bytes: u8) -> u32 {
        if !fits(offset, bytes.into(), variable.bytes) {
            return 0;
        }
        read_bytes(offset, bytes, |word| {
            self.slots[variable.first.index() + word].0[lane]
        })
    }

    #[inline]
    pub fn write(&mut self, variable: &Variable, lane: usize, offset: u32, bytes: u8, value: u32) {
        if fits(offset, bytes.into(), variable.bytes) {
            write_bytes(offset, bytes, value, |word, bits, value| {
                let word = &mut self.slots[variable.first.index() + word].0[lane];
                *word = *word & !bits | value;
            });
        }
    }

    pub fn read_leaf(&self, variable: &Variable, lane: usize, leaf: Leaf) -> u64 {
        let high = if leaf.bytes == 8 {
            self.read(variable, lane, leaf.offset + 4, 4)
        } else {
            0
        };
        u64::from(self.read(variable, lane, leaf.offset, leaf.bytes.min(4))) | u64::from(high) << 32
    }

    /// Sets one scalar of a variable in every lane.
    #[inline]
    pub fn fill_leaf(&mut self, variable: &Variable, leaf: Leaf, value: impl Fn(usize) -> u64) {
        if leaf.bytes == 4 && leaf.offset.is_multiple_of(4) && fits(leaf.offset, 4, variable.bytes) {
            self.slots[variable.first.plus(leaf.offset / 4).index()] =
                Lanes(std::array::from_fn(|lane| value(lane) as u32));
            return;
        }
        for lane in lanes::each(self.launched) {
            let value = value(lane);
            self.write(variable, lane, leaf.offset, leaf.bytes.min(4), value as u32);
            if leaf.bytes == 8 {
                self.write(variable, lane, leaf.offset + 4, 4, (value >> 32) as u32);
            }
        }
    }
}
