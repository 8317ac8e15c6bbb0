//! Loads, stores and atomics. Outside its allocation a read gives 0 and a write is dropped.

use std::sync::{Mutex, PoisonError, atomic::Ordering::Relaxed};

use super::Batch;
use crate::{
    bind::Object,
    code::{Part, Region, Variable},
    kernel::{Kernel, Widths},
    lanes::{self, LANES, Lanes, Mask, Slot},
    memory::{Memory, fits},
    program::Program,
};

/// Below this many active lanes, going through them one by one beats going through all.
const FEW_LANES: u32 = 24;

/// All that a workgroup's pointers can reach.
#[derive(Clone, Copy)]
pub(crate) struct Space<'a> {
    pub program: &'a Program,
    pub objects: &'a [Object],
    pub shared: &'a [Memory],
}

#[derive(Clone, Copy)]
pub(crate) enum Place<'a> {
    Nowhere,
    Private(&'a Variable),
    Memory(&'a Memory),
}

impl Place<'_> {
    pub fn bytes(self) -> u32 {
        match self {
            Self::Nowhere => 0,
            Self::Private(variable) => variable.bytes,
            Self::Memory(memory) => memory.bytes(),
        }
    }

    #[inline]
    pub fn read(self, batch: &Batch, lane: usize, offset: u32, bytes: u8) -> u32 {
        match self {
            Self::Nowhere => 0,
            Self::Private(variable) => batch.read(variable, lane, offset, bytes),
            Self::Memory(memory) => memory.read(offset, bytes),
        }
    }

    /// A number of at most 8 bytes.
    pub fn read_wide(self, batch: &Batch, lane: usize, offset: u32, bytes: u8) -> u64 {
        let high = if bytes == 8 {
            self.read(batch, lane, offset.wrapping_add(4), 4)
        } else {
            0
        };
        u64::from(self.read(batch, lane, offset, bytes.min(4))) | u64::from(high) << 32
    }

    #[inline]
    fn write(self, batch: &mut Batch, lane: usize, offset: u32, bytes: u8, value: u32) {
        match self {
            Self::Nowhere => {}
            Self::Private(variable) => batch.write(variable, lane, offset, bytes, value),
            Self::Memory(memory) => memory.write(offset, bytes, value),
        }
    }

    /// The lanes whose writes count. A helper's do so only in its own variables.
    pub fn writers(self, batch: &Batch, lanes: Mask) -> Mask {
        if matches!(self, Self::Private(_)) {
            lanes
        } else {
            lanes & !batch.helpers
        }
    }
}

/// Splits lanes by the region that they name.
pub(crate) struct ByRegion {
    slot: Slot,
    is_constant: bool,
    left: Mask,
}

impl ByRegion {
    #[inline]
    pub fn next(&mut self, batch: &Batch) -> Option<(u32, Mask)> {
        let regions = &batch.slots[self.slot.index()];
        let region = regions.0[lanes::each(self.left).next()?];
        let lanes = if self.is_constant {
            self.left
        } else {
            self.left & regions.which(|other| other == region)
        };
        self.left &= !lanes;
        Some((region, lanes))
    }
}

impl<'a> Space<'a> {
    #[inline]
    pub fn region(&self, region: u32) -> Region {
        self.program
            .regions
            .get(region as usize)
            .copied()
            .unwrap_or(Region::Null)
    }

    #[inline]
    pub fn place(&self, region: u32) -> Place<'a> {
        match self.region(region) {
            Region::Null => Place::Nowhere,
            Region::Private(number) => Place::Private(&self.program.code.variables[number as usize]),
            Region::Shared(number) => Place::Memory(&self.shared[number as usize]),
            Region::Bound(number) => Place::Memory(&self.objects[number as usize].memory),
        }
    }

    #[inline]
    pub fn object(&self, region: u32) -> Option<&'a Object> {
        if let Region::Bound(number) = self.region(region) {
            self.objects.get(number as usize)
        } else {
            None
        }
    }

    #[inline]
    pub fn by_region(&self, slot: Slot, lanes: Mask) -> ByRegion {
        ByRegion {
            slot,
            is_constant: slot.index() < self.program.code.constants.len(),
            left: lanes,
        }
    }

    pub fn load(
        &self,
        batch: &mut Batch,
        parts: &[Part],
        results: &[Slot],
        [offset, region]: [Slot; 2],
        active: Mask,
    ) {
        let mut regions = self.by_region(region, active);
        while let Some((region, lanes)) = regions.next(batch) {
            let place = self.place(region);
            let offsets = &batch.slots[offset.index()];
            let uniform = if matches!(place, Place::Memory(_)) && lanes == active {
                offsets.uniform()
            } else {
                None
            };
            let is_aligned = uniform.is_none()
                && offsets
                    .0
                    .iter()
                    .fold(0, |all, offset| all | offset)
                    .is_multiple_of(4);
            for (part, &result) in parts.iter().zip(results) {
                let is_words = is_aligned && part.bytes == 4 && part.offset.is_multiple_of(4);
                match (place, uniform) {
                    (Place::Memory(memory), Some(base)) => {
                        batch.slots[result.index()] =
                            Lanes([memory.read(base.wrapping_add(part.offset), part.bytes); LANES]);
                    }
                    (Place::Memory(memory), None)
                        if is_words && lanes == active && lanes.count_ones() >= FEW_LANES =>
                    {
                        let (values, [offsets]) = lanes::split(&mut batch.slots, result, [offset]);
                        let words = memory.words();
                        for (value, base) in values.0.iter_mut().zip(&offsets.0) {
                            *value = words
                                .get(base.wrapping_add(part.offset) as usize / 4)
                                .map_or(0, |word| word.load(Relaxed));
                        }
                    }
                    (Place::Private(variable), _) if is_words && variable.slots().end <= result.index() => {
                        let (before, rest) = batch.slots.split_at_mut(result.index());
                        let (own, after) = rest.split_at_mut(1);
                        let offsets = before
                            .get(offset.index())
                            .unwrap_or_else(|| &after[offset.index() - before.len() - 1]);
                        let words = &before[variable.first.index()..][..variable.bytes as usize / 4];
                        let values = &mut own[0].0;
                        for lane in lanes::each(lanes) {
                            values[lane] = words
                                .get(offsets.0[lane].wrapping_add(part.offset) as usize / 4)
                                .map_or(0, |word| word.0[lane]);
                        }
                    }
                    _ => {
                        for lane in lanes::each(lanes) {
                            let at = batch.slots[offset.index()].0[lane].wrapping_add(part.offset);
                            batch.slots[result.index()].0[lane] = place.read(batch, lane, at, part.bytes);
                        }
                    }
                }
            }
        }
    }

    pub fn store(
        &self,
        batch: &mut Batch,
        parts: &[Part],
        values: &[Slot],
        [offset, region]: [Slot; 2],
        active: Mask,
    ) {
        let offsets = batch.slots[offset.index()];
        let is_aligned = offsets
            .0
            .iter()
            .fold(0, |all, offset| all | offset)
            .is_multiple_of(4);
        let mut regions = self.by_region(region, active);
        while let Some((region, lanes)) = regions.next(batch) {
            let place = self.place(region);
            let lanes = place.writers(batch, lanes);
            for (part, &value) in parts.iter().zip(values) {
                let is_words = is_aligned && part.bytes == 4 && part.offset.is_multiple_of(4);
                let values = batch.slots[value.index()];
                let at = |lane: usize| offsets.0[lane].wrapping_add(part.offset);
                match place {
                    Place::Memory(memory) if is_words => {
                        let words = memory.words();
                        for lane in lanes::each(lanes) {
                            if let Some(word) = words.get(at(lane) as usize / 4) {
                                word.store(values.0[lane], Relaxed);
                            }
                        }
                    }
                    Place::Private(variable) if is_words => {
                        let words = &mut batch.slots[variable.first.index()..][..variable.bytes as usize / 4];
                        for lane in lanes::each(lanes) {
                            if let Some(word) = words.get_mut(at(lane) as usize / 4) {
                                word.0[lane] = values.0[lane];
                            }
                        }
                    }
                    _ => lanes::each(lanes)
                        .for_each(|lane| place.write(batch, lane, at(lane), part.bytes, values.0[lane])),
                }
            }
        }
    }

    pub fn atomic(
        &self,
        batch: &mut Batch,
        kernel: Option<&Kernel>,
        widths: Widths,
        results: &[Slot],
        operands: &[Slot],
        active: Mask,
    ) {
        /// Atomics that are not one whole word take turns.
        static TURN: Mutex<()> = Mutex::new(());
        let bytes = widths.result / 8;
        for lane in lanes::each(active) {
            let [pointer, value, comparand] =
                [0, 2, 4].map(|at| lanes::wide(&batch.slots, operands[at], operands[at + 1], lane));
            let (offset, place) = (pointer as u32, self.place((pointer >> 32) as u32));
            let kernel = kernel.filter(|_| place.writers(batch, 1 << lane) != 0);
            let changed = |old: u64| kernel?.apply([old, value, comparand, 0], widths);
            let old = match place {
                _ if !fits(offset, bytes.into(), place.bytes()) => 0,
                Place::Memory(memory) if bytes == 4 && offset.is_multiple_of(4) => {
                    let word = &memory.words()[offset as usize / 4];
                    let (Ok(old) | Err(old)) =
                        word.fetch_update(Relaxed, Relaxed, |old| changed(old.into()).map(|new| new as u32));
                    old.into()
                }
                _ => {
                    let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
                    let old = place.read_wide(batch, lane, offset, bytes);
                    for (new, within) in changed(old)
                        .into_iter()
                        .flat_map(|new| (0..bytes).step_by(4).map(move |within| (new, within)))
                    {
                        place.write(
                            batch,
                            lane,
                            offset + u32::from(within),
                            bytes.min(4),
                            (new >> (8 * within)) as u32,
                        );
                    }
                    old
                }
            };
            lanes::set_wide(&mut batch.slots, results, lane, old);
        }
    }
}
