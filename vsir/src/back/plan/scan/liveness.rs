//! Which lanes of which temporaries must be kept in variables, and for how long.
//!
//! A run is a block, and the blocks after it that only their neighbour reaches. A lane that a run reads
//! before it writes it is *exposed*: it must come from a variable. True liveness would need a set for each
//! block. This keeps one position for each lane, and so may store a lane that nobody loads.

use super::refill;
use crate::ir::{Kind, Mask, TempId};

/// What is known of one temporary.
#[derive(Clone, Copy, Debug, Default)]
pub struct TempUsage {
    /// Blocks before this position must leave the lane in its variable.
    pub needed_until: [u32; 4],
    /// The other lanes are zero throughout.
    pub written: Mask,
    /// The exposed lanes that are read as floats, and as integers.
    pub wanted_as_float: Mask,
    pub wanted_as_integer: Mask,
    /// The latest run that wrote it, and the lanes that this run has written.
    run: u32,
    written_in_run: Mask,
}

#[derive(Debug, Default)]
pub struct Liveness {
    temps: Vec<TempUsage>,
    run: u32,
    /// The position up to which a value read now must have been kept.
    pub(super) horizon: u32,
}

impl std::ops::Index<usize> for Liveness {
    type Output = TempUsage;

    #[inline]
    fn index(&self, temp: usize) -> &TempUsage {
        &self.temps[temp]
    }
}

impl TempUsage {
    #[inline(always)]
    fn written_in(&self, run: u32) -> Mask {
        if self.run == run {
            self.written_in_run
        } else {
            Mask::NONE
        }
    }
}

impl Liveness {
    pub(super) fn reset(&mut self, temps: u32) {
        refill(&mut self.temps, temps as usize);
        self.run = 0;
    }

    pub(super) fn begin_run(&mut self) {
        self.run += 1;
    }

    #[inline(always)]
    pub(super) fn read(&mut self, temp: TempId, lanes: Mask, kind: Kind) {
        let usage = &mut self.temps[temp.index()];
        let exposed = lanes & !usage.written_in(self.run);
        if exposed.is_empty() {
            return;
        }
        for lane in exposed.lanes() {
            usage.needed_until[usize::from(lane)] = self.horizon;
        }
        if matches!(kind, Kind::Float | Kind::Floats) {
            usage.wanted_as_float |= exposed;
        } else if !matches!(kind, Kind::Bits | Kind::Words) {
            usage.wanted_as_integer |= exposed;
        }
    }

    #[inline(always)]
    pub(super) fn write(&mut self, temp: TempId, lanes: Mask) {
        let usage = &mut self.temps[temp.index()];
        usage.written_in_run = usage.written_in(self.run) | lanes;
        usage.run = self.run;
        usage.written |= lanes;
    }
}
