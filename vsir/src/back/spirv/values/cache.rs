//! Remembers the results of instructions that would otherwise be written again and again.

use spirv_types::{builder::Id, spirv::Op};

const ENTRIES: usize = 512;

/// An opcode, a few bits that vary it, and up to four operands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::back::spirv) struct Key(u32, [u32; 4]);

impl Key {
    #[inline]
    pub(in crate::back::spirv) fn new(op: Op, variant: u16, operands: [u32; 4]) -> Self {
        Self(u32::from(variant) << 16 | op as u32, operands)
    }

    #[inline]
    fn slot(&self) -> usize {
        let Self(head, [a, b, c, d]) = *self;
        let mixed =
            head ^ a.wrapping_mul(0x85eb_ca6b) ^ b.rotate_left(11) ^ c.rotate_left(19) ^ d.rotate_left(25);
        (mixed.wrapping_mul(0x9e37_79b1) >> (32 - ENTRIES.ilog2())) as usize
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    key: Key,
    id: Id,
    generation: u32,
}

/// Direct-mapped: a clash forgets the older result, which costs only a repeated instruction.
#[derive(Debug)]
pub(in crate::back::spirv) struct Cache {
    entries: Box<[Entry; ENTRIES]>,
    generation: u32,
}

impl Default for Cache {
    fn default() -> Self {
        Self { entries: Box::new([Entry::default(); ENTRIES]), generation: 1 }
    }
}

impl Cache {
    pub(super) fn clear(&mut self) {
        match self.generation.checked_add(1) {
            Some(next) => self.generation = next,
            None => *self = Self::default(),
        }
    }

    #[inline]
    pub(super) fn get(&self, key: &Key) -> Option<Id> {
        let entry = &self.entries[key.slot()];
        (entry.generation == self.generation && entry.key == *key).then_some(entry.id)
    }

    #[inline]
    pub(super) fn insert(&mut self, key: Key, id: Id) {
        self.entries[key.slot()] = Entry { key, id, generation: self.generation };
    }
}
