//! What each id stands for.

use std::collections::HashMap;

use crate::{Module, types::TypeId};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum Meaning {
    #[default]
    Nothing,
    Type(TypeId),
    /// A pointer that `OpTypeForwardPointer` has announced.
    ForwardPointer(TypeId),
    /// The first operand of an unknown opcode, which may be a type that is newer than the grammar.
    MaybeType(u16),
    Constant(u32),
    Variable(u32),
    Function(u32),
}

#[derive(Clone, Copy, Default)]
pub(super) struct Slot {
    pub meaning: Meaning,
    /// The head of its chain of annotations.
    pub annotations: u32,
}

/// A table by id. It is dense only as far as the module is long, since the header's bound is input.
pub(super) struct Ids {
    dense: Vec<Slot>,
    sparse: HashMap<u32, Slot>,
}

impl Ids {
    pub fn new(module: &Module<'_>) -> Self {
        let length = module.words().len().min(module.bound() as usize);
        Self { dense: vec![Slot::default(); length], sparse: HashMap::new() }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Slot {
        match self.dense.get(id as usize) {
            Some(slot) => *slot,
            None if self.sparse.is_empty() => Slot::default(),
            None => self.sparse.get(&id).copied().unwrap_or_default(),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, id: u32) -> &mut Slot {
        match self.dense.get_mut(id as usize) {
            Some(slot) => slot,
            None => self.sparse.entry(id).or_default(),
        }
    }
}
