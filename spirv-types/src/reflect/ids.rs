//! What each id stands for.

use std::{cell::Cell, collections::BTreeMap};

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
    /// An `OpConstant` of one word, at this word of the module. Few are ever looked at.
    Literal(u32),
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
    sparse: BTreeMap<u32, Slot>,
}

thread_local! {
    /// The last dense table. Allocating one is a large share of reflecting a small module.
    static SPARE: Cell<Vec<Slot>> = const { Cell::new(Vec::new()) };
}

/// A larger table is not worth keeping.
const MOST_SPARE_SLOTS: usize = 4096;

impl Drop for Ids {
    fn drop(&mut self) {
        if self.dense.capacity() <= MOST_SPARE_SLOTS {
            _ = SPARE.try_with(|spare| spare.set(std::mem::take(&mut self.dense)));
        }
    }
}

impl Ids {
    pub fn new(module: &Module<'_>) -> Self {
        let length = module.words().len().min(module.bound() as usize);
        let mut dense = SPARE.try_with(Cell::take).unwrap_or_default();
        dense.clear();
        dense.resize(length, Slot::default());
        Self {
            dense,
            sparse: BTreeMap::new(),
        }
    }

    #[inline]
    pub fn get(&self, id: u32) -> Slot {
        match self.dense.get(id as usize) {
            Some(slot) => *slot,
            None => self.get_sparse(id),
        }
    }

    #[inline]
    pub fn get_mut(&mut self, id: u32) -> &mut Slot {
        match self.dense.get_mut(id as usize) {
            Some(slot) => slot,
            None => sparse_slot(&mut self.sparse, id),
        }
    }

    #[cold]
    fn get_sparse(&self, id: u32) -> Slot {
        self.sparse.get(&id).copied().unwrap_or_default()
    }
}

#[cold]
fn sparse_slot(sparse: &mut BTreeMap<u32, Slot>, id: u32) -> &mut Slot {
    sparse.entry(id).or_default()
}
