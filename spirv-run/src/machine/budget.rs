//! Shares a run's units of work out, and ends the run when its budget is spent.

use std::{
    ops::Range,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use crate::{lanes::LANES, options::Options};

/// A worker settles its account after this many steps of a batch.
pub(super) const INSTALMENT: u64 = 1 << 16;

pub(crate) struct Budget {
    units: u64,
    next_unit: AtomicU64,
    spent: AtomicU64,
    is_stopped: AtomicBool,
}

impl Budget {
    pub fn new(units: u64) -> Self {
        Self {
            units,
            next_unit: 0.into(),
            spent: 0.into(),
            is_stopped: false.into(),
        }
    }

    /// The next units for one of `threads` workers. They get fewer towards the end, so that all finish together.
    pub fn take(&self, threads: usize) -> Option<Range<u64>> {
        let left = self.units.saturating_sub(self.next_unit.load(Relaxed));
        let count = (left / (8 * threads as u64)).clamp(1, 64);
        let first = self.next_unit.fetch_add(count, Relaxed);
        (first < self.units && !self.is_stopped()).then(|| first..(first + count).min(self.units))
    }

    /// Pays for steps of a batch, which take as long with one lane as with all. False if nothing is left.
    pub fn pay(&self, steps: u64, options: &Options) -> bool {
        if let Some(progress) = &options.progress {
            progress.tell(self.next_unit.load(Relaxed).min(self.units), self.units);
        }
        let cost = steps * LANES as u64;
        self.spent.fetch_add(cost, Relaxed).saturating_add(cost) <= options.max_total_steps
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }
}
