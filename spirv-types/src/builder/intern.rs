//! Finds a type or a constant that was written before.
//!
//! The table holds no keys: a slot points at the instruction among the globals, which is the key.

use spirv::Op;

use super::{Builder, Id, Section};

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// The slot is empty unless this is the table's generation, so that clearing touches no slot.
    generation: u32,
    hash: u32,
    at: u32,
}

#[derive(Clone, Debug)]
pub(super) struct Table {
    slots: Vec<Slot>,
    generation: u32,
    count: usize,
    /// Random, so that no input can be made to collide. The output does not depend on it.
    seed: u64,
}

impl Default for Table {
    fn default() -> Self {
        use std::hash::{BuildHasher, RandomState};
        Self {
            slots: vec![Slot::default(); 256],
            generation: 1,
            count: 0,
            seed: RandomState::new().hash_one(0),
        }
    }
}

impl Table {
    pub(super) fn clear(&mut self) {
        self.count = 0;
        self.generation = self.generation.wrapping_add(1);
        if self.generation == 0 {
            *self = Self::default();
        }
    }

    #[inline(always)]
    fn hash(&self, op: u16, result_type: Option<Id>, operands: &[u32]) -> u32 {
        let mix = |state: u64, word: u64| {
            let product = u128::from(state ^ word) * 0x9e37_79b9_7f4a_7c15;
            product as u64 ^ (product >> 64) as u64
        };
        let start = mix(
            self.seed,
            u64::from(op) << 32 | u64::from(result_type.unwrap_or_default().0),
        );
        let (pairs, last) = operands.as_chunks();
        let paired = pairs.iter().fold(start, |state, &[low, high]| {
            mix(state, u64::from(high) << 32 | u64::from(low))
        });
        last.first().map_or(paired, |&word| mix(paired, word.into())) as u32
    }

    /// Fills the vacant slot at which a search ended.
    #[inline(always)]
    fn insert(&mut self, vacant: usize, hash: u32, at: usize) {
        self.slots[vacant] = Slot {
            generation: self.generation,
            hash,
            at: at as u32,
        };
        self.count += 1;
        if self.count * 2 > self.slots.len() {
            self.grow();
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        let larger = vec![Slot::default(); self.slots.len() * 2];
        for slot in std::mem::replace(&mut self.slots, larger) {
            if slot.generation == self.generation {
                let mask = self.slots.len() - 1;
                let mut index = slot.hash as usize & mask;
                while self.slots[index].generation == self.generation {
                    index = (index + 1) & mask;
                }
                self.slots[index] = slot;
            }
        }
    }
}

impl Builder {
    /// The type (with no `result_type`) or constant that has these operands, written now if it is new.
    /// `operands` are the words after the result id.
    pub fn intern(&mut self, op: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        self.intern_unrolled(op, result_type, operands)
    }

    /// For the frequent callers whose number of operands is fixed.
    #[inline(always)]
    pub(super) fn intern_unrolled(&mut self, op: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        let hash = self.interned.hash(op as u16, result_type, operands);
        let vacant = match self.find(hash, op as u16, result_type, operands) {
            Ok(id) => return id,
            Err(vacant) => vacant,
        };
        let at = self.sections[Section::Globals as usize].len();
        let id = self.unique(op, result_type, operands);
        if self.error.is_none() {
            self.interned.insert(vacant, hash, at);
        }
        id
    }

    /// A type or constant that is distinct from all others, as one with decorations must be.
    #[inline(always)]
    pub fn unique(&mut self, op: Op, result_type: Option<Id>, operands: &[u32]) -> Id {
        let id = self.id();
        match result_type {
            Some(result_type) => {
                self.emit_parts(Section::Globals, op as u16, &[result_type.0, id.0], operands)
            }
            None => self.emit_parts(Section::Globals, op as u16, &[id.0], operands),
        }
        id
    }

    /// The id, or else the vacant slot for it.
    #[inline(always)]
    fn find(&self, hash: u32, op: u16, result_type: Option<Id>, operands: &[u32]) -> Result<Id, usize> {
        let globals = &self.sections[Section::Globals as usize];
        let head = 2 + usize::from(result_type.is_some());
        let first = ((head + operands.len()) as u32) << 16 | u32::from(op);
        let Table {
            slots, generation, ..
        } = &self.interned;
        let mut index = hash as usize;
        loop {
            index &= slots.len() - 1;
            let slot = slots[index];
            if slot.generation != *generation {
                return Err(index);
            }
            if slot.hash == hash
                && let Some(words) = globals
                    .words()
                    .get(slot.at as usize..slot.at as usize + head + operands.len())
                && words[0] == first
                && result_type.is_none_or(|id| id.0 == words[1])
                && (0..operands.len()).all(|at| words[head + at] == operands[at])
            {
                return Ok(Id(words[head - 1]));
            }
            index += 1;
        }
    }

    /// Makes the copied global at `at` known, if it is of a kind that is interned.
    pub(super) fn adopt(&mut self, at: usize, opcode: u16, words: &[u32]) {
        let Some(op) = Op::from_u32(opcode.into()) else {
            return;
        };
        let (result_type, operands) = match (op, words) {
            (Op::TypeStruct | Op::TypeArray | Op::TypeRuntimeArray | Op::TypeForwardPointer, _) => return,
            (Op::Constant | Op::ConstantTrue | Op::ConstantFalse | Op::ConstantNull, [ty, _, rest @ ..]) => {
                (Some(Id(*ty)), rest)
            }
            (_, [_, rest @ ..]) if op.is_type() => (None, rest),
            _ => return,
        };
        let hash = self.interned.hash(opcode, result_type, operands);
        if let Err(vacant) = self.find(hash, opcode, result_type, operands) {
            self.interned.insert(vacant, hash, at);
        }
    }
}
