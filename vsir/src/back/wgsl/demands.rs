//! What the code turns out to need from the rest of the module, and from the device.

use shader_common::{Code, FeatureSet, Location};

use super::helpers::Helper;
use crate::{
    WgslNeeds,
    back::{
        plan::{DriverLayout, Plan},
        source::tree::Type,
    },
    ir::{AtomicOp, Mask, ResourceId, SharedId},
};

/// A resource, or shared memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Subject {
    Resource(ResourceId),
    Shared(SharedId),
}

/// A function that keeps one kind of access within its subject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Accessor {
    /// A row of a constant buffer.
    Row,
    /// The number of a word of memory, from an element and a byte.
    Address,
    /// The word that has some number, and a change to it.
    Word,
    SetWord,
    /// These of four words.
    Load(Mask),
    Store(Mask),
    Atomic(AtomicOp),
    /// A change to some bits of a word.
    SetBits,
    Texel,
    SetTexel,
    Size,
    /// The level of detail.
    Level,
}

impl Accessor {
    /// Its bit in a set, and the start of its name.
    pub fn key(self) -> (u32, &'static str) {
        match self {
            Self::Row => (0, "_row"),
            Self::Address => (1, "_address"),
            Self::Word => (2, "_word"),
            Self::SetWord => (3, "_setWord"),
            Self::SetBits => (4, "_setBits"),
            Self::Texel => (5, "_texel"),
            Self::SetTexel => (6, "_setTexel"),
            Self::Size => (7, "_size"),
            Self::Level => (8, "_level"),
            Self::Load(words) => (16 + u32::from(words.bits()), "_load_"),
            Self::Store(words) => (32 + u32::from(words.bits()), "_store_"),
            Self::Atomic(op) => (48 + op as u32, "_"),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Demands {
    /// The functions to be written, in the order in which they were first called.
    pub helpers: Vec<(Helper, Type)>,
    pub accessors: Vec<(Subject, Accessor)>,
    /// For each resource and then each piece of shared memory, the set of its accessors.
    accessor_sets: Vec<u64>,
    first_shared: usize,
    /// For each array, whether the code names it.
    pub arrays: Vec<bool>,
    pub driver: DriverLayout,
    pub features: FeatureSet,
    pub needs: WgslNeeds,
    /// The code takes derivatives.
    pub derivatives: bool,
    /// Invocations in lockstep ask whether any is busy.
    pub vote: bool,
    pub warnings: Vec<(Code, Location, &'static str)>,
    /// Where the statement that is being written came from.
    pub location: Location,
}

impl Demands {
    pub fn reset(&mut self, plan: &Plan<'_>) {
        self.helpers.clear();
        self.accessors.clear();
        self.first_shared = plan.resources.len();
        self.accessor_sets.clear();
        self.accessor_sets
            .resize(self.first_shared + plan.declarations.shared.len(), 0);
        self.arrays.clear();
        self.arrays.resize(plan.declarations.arrays.len(), false);
        self.driver.clear();
        self.features = FeatureSet::default();
        self.needs = WgslNeeds::default();
        self.derivatives = false;
        self.vote = false;
        self.warnings.clear();
        self.location = Location::Unknown;
    }

    /// There are few helpers and few types, so the search is short.
    #[inline]
    pub fn helper(&mut self, helper: Helper, ty: Type) {
        if !self.helpers.contains(&(helper, ty)) {
            self.helpers.push((helper, ty));
        }
    }

    fn set_of(&self, subject: Subject) -> usize {
        match subject {
            Subject::Resource(id) => id.index(),
            Subject::Shared(id) => self.first_shared + id.index(),
        }
    }

    #[inline]
    pub fn accessor(&mut self, subject: Subject, accessor: Accessor) {
        let at = self.set_of(subject);
        let bit = 1 << accessor.key().0;
        if self.accessor_sets[at] & bit == 0 {
            self.accessor_sets[at] |= bit;
            self.accessors.push((subject, accessor));
        }
    }

    pub fn is_accessed(&self, subject: Subject) -> bool {
        self.accessor_sets[self.set_of(subject)] != 0
    }

    /// Warns at the present statement, once for each code.
    pub fn warn(&mut self, code: &'static str, message: &'static str) {
        if self.warnings.iter().all(|(known, ..)| known.as_str() != code) {
            self.warnings.push((Code::new(code), self.location, message));
        }
    }
}
