//! Upper bounds on integers, so that an index which is sure to be in range needs no guard.

use spirv_types::builder::Id;

use super::Emitter;
use crate::back::spirv::value::{Lane, Value};

const ENTRIES: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    id: Id,
    highest: [u32; 4],
}

/// The bounds of some of the latest values. To forget one costs only a guard.
#[derive(Debug)]
pub(super) struct Ranges {
    entries: Box<[Entry; ENTRIES]>,
    is_used: bool,
}

impl Default for Ranges {
    fn default() -> Self {
        Self {
            entries: Box::new([Entry::default(); ENTRIES]),
            is_used: false,
        }
    }
}

impl Ranges {
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.is_used) {
            self.entries.fill(Entry::default());
        }
    }
}

impl Emitter {
    /// A number that the lane's bits, as unsigned, do not exceed.
    #[inline]
    pub fn highest(&self, lane: Lane) -> u32 {
        if let Some(word) = lane.as_immediate() {
            return word;
        }
        let entry = &self.ranges.entries[lane.word() as usize % ENTRIES];
        if entry.id.0 == lane.word() {
            entry.highest[usize::from(lane.index() & 3)]
        } else {
            u32::MAX
        }
    }

    /// Notes a bound for each component of a value of 32-bit integers.
    pub fn set_highest(&mut self, value: Value, highest: [u32; 4]) {
        self.ranges.entries[value.word() as usize % ENTRIES] = Entry {
            id: value.id,
            highest,
        };
        self.ranges.is_used = true;
    }
}
