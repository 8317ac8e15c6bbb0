//! Follows values that were never written from slot to slot.

use crate::{
    code::{Code, Role, SiteId},
    lanes::{Mask, Slot},
};

/// The lanes of a value that were never written, and the instruction that first took such a value up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Taint {
    pub lanes: Mask,
    pub origin: Option<SiteId>,
}

impl Taint {
    pub const NEVER_WRITTEN: Self = Self {
        lanes: Mask::MAX,
        origin: None,
    };

    #[inline]
    pub fn within(self, lanes: Mask) -> Self {
        Self {
            lanes: self.lanes & lanes,
            ..self
        }
    }

    #[inline]
    pub fn or(self, other: Self) -> Self {
        Self {
            lanes: self.lanes | other.lanes,
            origin: if self.lanes == 0 {
                other.origin
            } else {
                self.origin
            },
        }
    }

    /// The same, as the instruction at `site` passes it on.
    #[inline]
    pub fn through(self, site: SiteId) -> Self {
        Self {
            origin: self.origin.or(Some(site)),
            ..self
        }
    }

    /// Takes `new` in `lanes`.
    #[inline]
    pub fn replace(&mut self, new: Self, lanes: Mask) {
        *self = new.within(lanes).or(self.within(!lanes));
    }
}

/// The taint of each slot of a batch.
#[derive(Clone)]
pub(super) struct Taints(pub Vec<Taint>);

impl Taints {
    /// As invocations start. Inputs are written, and an output may be read to change a part of it.
    pub fn new(code: &Code) -> Self {
        let mut taints = vec![Taint::default(); code.slot_count];
        taints[Slot::UNDEFINED.index()] = Taint::NEVER_WRITTEN;
        taints[code.variable_slots.start..].fill(Taint::NEVER_WRITTEN);
        for variable in code
            .variables
            .iter()
            .filter(|variable| variable.role != Role::Local)
        {
            taints[variable.slots()].fill(Taint::default());
        }
        Self(taints)
    }

    #[inline]
    pub fn of(&self, slots: &[Slot], lanes: Mask) -> Taint {
        slots.iter().fold(Taint::default(), |all, slot| {
            all.or(self.0[slot.index()].within(lanes))
        })
    }

    /// Sets results. The lanes that did not run have none.
    #[inline]
    pub fn set(&mut self, slots: &[Slot], taint: Taint, lanes: Mask) {
        let taint = Taint {
            lanes: taint.lanes | !lanes,
            ..taint
        };
        slots.iter().for_each(|slot| self.0[slot.index()] = taint);
    }
}
