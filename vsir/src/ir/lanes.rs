//! Which of a register's four lanes an operand reads or writes.

use std::{fmt, ops};

pub(super) const LANE_NAMES: [char; 4] = ['x', 'y', 'z', 'w'];

/// A set of lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Mask(u8);

impl Mask {
    /// No lane.
    pub const NONE: Self = Self(0);
    /// Lane 0.
    pub const X: Self = Self(1);
    /// Lane 1.
    pub const Y: Self = Self(2);
    /// Lane 2.
    pub const Z: Self = Self(4);
    /// Lane 3.
    pub const W: Self = Self(8);
    /// The first 64-bit element.
    pub const XY: Self = Self(3);
    /// The second 64-bit element.
    pub const ZW: Self = Self(12);
    /// The first three lanes.
    pub const XYZ: Self = Self(7);
    /// Every lane.
    pub const ALL: Self = Self(15);

    /// The lanes whose bits are set; x is bit 0.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 15)
    }

    /// One lane.
    #[inline]
    pub const fn lane(lane: u8) -> Self {
        Self(1 << (lane & 3))
    }

    /// `count` lanes from `first` on, as far as they exist.
    #[inline]
    pub const fn run(first: u8, count: u8) -> Self {
        let lanes = if count >= 4 { 15 } else { (1 << count) - 1 };
        if first >= 4 {
            Self::NONE
        } else {
            Self::from_bits(lanes << first)
        }
    }

    /// The bits; x is bit 0.
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0 & 15
    }

    /// How many lanes.
    #[inline]
    pub const fn count(self) -> u8 {
        (0x4332_3221_3221_2110_u64 >> (self.bits() * 4)) as u8 & 7
    }

    /// Whether there is no lane.
    #[inline]
    pub const fn is_empty(self) -> bool {
        self.bits() == 0
    }

    /// Whether the lane is in the set.
    #[inline]
    pub const fn has(self, lane: u8) -> bool {
        self.0 >> (lane & 3) & 1 != 0
    }

    /// The lanes, from x to w.
    #[inline]
    pub fn lanes(self) -> impl Iterator<Item = u8> {
        let mut rest = self.bits();
        std::iter::from_fn(move || {
            let lane = (rest != 0).then(|| rest.trailing_zeros() as u8 & 3)?;
            rest &= rest - 1;
            Some(lane)
        })
    }
}

impl ops::BitOr for Mask {
    type Output = Self;
    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl ops::BitOrAssign for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl ops::BitAnd for Mask {
    type Output = Self;
    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl ops::Not for Mask {
    type Output = Self;
    #[inline]
    fn not(self) -> Self {
        Self::from_bits(!self.0)
    }
}

impl fmt::Display for Mask {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lanes()
            .try_for_each(|lane| LANE_NAMES[usize::from(lane)].fmt(f))
    }
}

/// For each of four positions, the lane that is read there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Swizzle(u8);

impl Swizzle {
    /// `xyzw`.
    pub const IDENTITY: Self = Self::new([0, 1, 2, 3]);

    /// The swizzle that reads these lanes.
    #[inline]
    pub const fn new([x, y, z, w]: [u8; 4]) -> Self {
        Self(x & 3 | (y & 3) << 2 | (z & 3) << 4 | (w & 3) << 6)
    }

    /// Two bits a position, the first lowest.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// One lane at every position.
    #[inline]
    pub const fn splat(lane: u8) -> Self {
        Self((lane & 3) * 0b0101_0101)
    }

    /// The lane that is read at a position.
    #[inline]
    pub const fn at(self, position: u8) -> u8 {
        self.0 >> ((position & 3) * 2) & 3
    }

    /// The swizzle that picks `positions` out of this one's result.
    #[inline]
    pub fn then(self, positions: [u8; 4]) -> Self {
        Self::new(positions.map(|position| self.at(position)))
    }

    /// The lanes that are read at these positions.
    #[inline]
    pub fn lanes_at(self, positions: Mask) -> Mask {
        Mask(SELECTIONS[usize::from(positions.bits())][usize::from(self.0)].1)
    }

    /// The lanes at these positions, moved to the front. The first of them fills the rest.
    #[inline]
    pub(crate) fn packed(self, positions: Mask) -> Self {
        Self(SELECTIONS[usize::from(positions.bits())][usize::from(self.0)].0)
    }
}

/// By positions and by swizzle: the packed swizzle, and the lanes that it reads. Every source needs them.
static SELECTIONS: [[(u8, u8); 256]; 16] = {
    let mut table = [[(0, 0); 256]; 16];
    let mut at = 256;
    while at < 16 * 256 {
        let (positions, swizzle) = (Mask((at / 256) as u8), Swizzle(at as u8));
        let mut packed = [swizzle.at(positions.0.trailing_zeros() as u8); 4];
        let (mut position, mut count, mut read) = (0, 0, 0);
        while position < 4 {
            if positions.has(position) {
                packed[count] = swizzle.at(position);
                (count, read) = (count + 1, read | 1 << swizzle.at(position));
            }
            position += 1;
        }
        table[at / 256][at % 256] = (Swizzle::new(packed).0, read);
        at += 1;
    }
    table
};

impl fmt::Display for Swizzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let positions = if *self == Self::splat(self.at(0)) { 1 } else { 4 };
        (0..positions).try_for_each(|position| LANE_NAMES[usize::from(self.at(position))].fmt(f))
    }
}
