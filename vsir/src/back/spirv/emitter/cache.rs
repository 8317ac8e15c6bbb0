//! Remembers the results of instructions that would otherwise be written again and again.

use std::ops::Range;

use spirv_types::{builder::Id, spirv::Op};

const ENTRIES: usize = 1024;

/// An opcode, a few bits that vary it, and up to four operands.
#[derive(Clone, Copy, Debug)]
pub struct Key(u32, [u64; 2]);

impl Key {
    #[inline]
    pub fn new(op: Op, variant: u16, [a, b, c, d]: [u32; 4]) -> Self {
        let pair = |low: u32, high: u32| u64::from(low) | u64::from(high) << 32;
        Self(u32::from(variant) << 16 | op as u32, [pair(a, b), pair(c, d)])
    }

    #[inline]
    fn slot(&self) -> usize {
        let Self(head, [first, second]) = *self;
        let mixed = first ^ second.rotate_left(15) ^ u64::from(head) << 40;
        (mixed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - ENTRIES.ilog2())) as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    operands: [u64; 2],
    head: u32,
    /// The time at which its block stops dominating the code.
    expiry: u32,
    id: Id,
}

/// Direct-mapped: a clash forgets the older result, which costs only a repeated instruction.
#[derive(Debug)]
pub struct Cache {
    entries: Box<[Entry; ENTRIES]>,
    /// Time counts blocks, through all modules, so that no entry ever has to be cleared.
    now: u32,
    /// The expiry of the present block's results.
    expiry: u32,
    /// The times of the module's blocks.
    module: Range<u32>,
}

impl Default for Cache {
    fn default() -> Self {
        Self {
            entries: Box::new([Entry::default(); ENTRIES]),
            now: 0,
            expiry: 0,
            module: 0..0,
        }
    }
}

impl Cache {
    pub fn begin_module(&mut self, blocks: u32) {
        if self.module.end.checked_add(blocks).is_none() {
            *self = Self::default();
        }
        self.module = self.module.end..self.module.end + blocks;
        self.enter(0, 0);
    }

    pub fn enter(&mut self, position: u32, reach: u32) {
        self.now = self.module.start + position;
        self.expiry = self.module.start + reach;
    }

    #[inline(always)]
    pub fn get(&self, key: &Key) -> Option<Id> {
        let entry = &self.entries[key.slot()];
        let Key(head, [first, second]) = *key;
        let is_same = entry.operands[0] == first && entry.operands[1] == second && entry.head == head;
        (entry.expiry > self.now && is_same).then_some(entry.id)
    }

    #[inline(always)]
    pub fn insert(&mut self, key: Key, id: Id) {
        self.entries[key.slot()] = Entry {
            operands: key.1,
            head: key.0,
            expiry: self.expiry,
            id,
        };
    }
}
