//! One 32-bit value for each of the invocations that run in step, and sets of those invocations.

/// How many invocations run in step. Every subgroup size divides it.
pub(crate) const LANES: usize = 64;

/// One bit for each lane.
pub(crate) type Mask = u64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [u32; LANES]);

/// Each lane's bit within its half of a mask. A table vectorises where a shift by the lane does not.
const BITS: [u32; 32] = {
    let mut bits = [0; 32];
    let mut lane = 0;
    while lane < 32 {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

impl Lanes {
    pub const ZERO: Self = Self([0; LANES]);

    /// All ones in the lanes of `mask`, and 0 in the others.
    #[inline]
    pub fn of_mask(mask: Mask) -> Self {
        let mut lanes = Self::ZERO;
        for (half, word) in lanes
            .0
            .as_chunks_mut::<32>()
            .0
            .iter_mut()
            .zip([mask as u32, (mask >> 32) as u32])
        {
            for (lane, bit) in half.iter_mut().zip(BITS) {
                *lane = if word & bit == bit { u32::MAX } else { 0 };
            }
        }
        lanes
    }

    /// The lanes whose value passes the test.
    #[inline]
    pub fn which(&self, test: impl Fn(u32) -> bool) -> Mask {
        let half = |half: &[u32]| {
            let bits = half
                .iter()
                .zip(BITS)
                .map(|(&value, bit)| bit & u32::from(test(value)).wrapping_neg());
            Mask::from(bits.fold(0, |all, bit| all | bit))
        };
        half(&self.0[..32]) | half(&self.0[32..]) << 32
    }

    /// The value that every lane has, if they agree.
    #[inline]
    pub fn uniform(&self) -> Option<u32> {
        let first = self.0[0];
        (self
            .0
            .iter()
            .fold(0, |differences, value| differences | (value ^ first))
            == 0)
            .then_some(first)
    }

    /// Takes `other`'s value where `chosen` is all ones.
    #[inline]
    pub fn blend(&mut self, other: &Self, chosen: &Self) {
        for ((kept, new), chosen) in self.0.iter_mut().zip(&other.0).zip(&chosen.0) {
            *kept ^= (*kept ^ new) & chosen;
        }
    }
}

/// The lanes of a mask, from the lowest.
#[inline]
pub(crate) fn each(mut mask: Mask) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % LANES)?;
        mask &= mask - 1;
        Some(lane)
    })
}

/// The first `count` lanes.
pub(crate) fn first(count: usize) -> Mask {
    if count >= LANES {
        Mask::MAX
    } else {
        (1 << count) - 1
    }
}

#[inline]
pub(crate) fn has(mask: Mask, lane: usize) -> bool {
    mask >> lane & 1 != 0
}

/// The lanes of `mask` that pass the test.
#[inline]
pub(crate) fn filter(mask: Mask, mut test: impl FnMut(usize) -> bool) -> Mask {
    each(mask).fold(0, |kept, lane| kept | Mask::from(test(lane)) << lane)
}

/// Names one [`Lanes`] of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Slot(pub u32);

impl Slot {
    /// The constant 0.
    pub const ZERO: Self = Self(0);
    /// A 0 that counts as never written.
    pub const UNDEFINED: Self = Self(1);
    /// Each lane's number.
    pub const LANE: Self = Self(2);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn plus(self, count: u32) -> Self {
        Self(self.0 + count)
    }
}

/// Borrows a result beside its operands, which are other slots.
#[inline(always)]
pub(crate) fn split<const N: usize>(
    slots: &mut [Lanes],
    result: Slot,
    operands: [Slot; N],
) -> (&mut Lanes, [&Lanes; N]) {
    let (before, rest) = slots.split_at_mut(result.index());
    let (own, after) = rest.split_at_mut(1);
    let mut borrowed = [&Lanes::ZERO; N];
    for (lanes, slot) in borrowed.iter_mut().zip(operands) {
        *lanes = before
            .get(slot.index())
            .unwrap_or_else(|| &after[slot.index() - before.len() - 1]);
    }
    (&mut own[0], borrowed)
}

/// One lane of a 64-bit value.
#[inline]
pub(crate) fn wide(slots: &[Lanes], low: Slot, high: Slot, lane: usize) -> u64 {
    u64::from(slots[low.index()].0[lane]) | u64::from(slots[high.index()].0[lane]) << 32
}

#[inline]
pub(crate) fn set_wide(slots: &mut [Lanes], halves: &[Slot], lane: usize, value: u64) {
    for (half, word) in halves.iter().zip([value as u32, (value >> 32) as u32]) {
        slots[half.index()].0[lane] = word;
    }
}
