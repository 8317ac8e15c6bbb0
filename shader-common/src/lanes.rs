//! Which of a register's four lanes an operand reads or writes.

use std::{
    fmt::{self, Write},
    ops,
};

crate::named_enum! {
    /// One 32-bit quarter of a register.
    #[derive(Default)]
    pub enum Lane {
        #[default]
        X = "x",
        Y = "y",
        Z = "z",
        W = "w",
    }
}

impl Lane {
    /// The four lanes, in order.
    pub const XYZW: [Self; 4] = [Self::X, Self::Y, Self::Z, Self::W];

    /// The lane with this number, modulo 4.
    #[inline]
    pub const fn from_index(index: usize) -> Self {
        Self::XYZW[index % 4]
    }

    /// 0 for x up to 3 for w.
    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The lane with this ASCII letter, in either case.
    #[inline]
    pub const fn from_letter(letter: u8) -> Option<Self> {
        match letter | 0x20 {
            b'x' => Some(Self::X),
            b'y' => Some(Self::Y),
            b'z' => Some(Self::Z),
            b'w' => Some(Self::W),
            _ => None,
        }
    }

    /// Its letter, in lower case.
    #[inline]
    pub const fn letter(self) -> char {
        // The mask tells the compiler that this is one byte of UTF-8.
        (b"xyzw"[self.index()] & 0x7f) as char
    }
}

/// A set of lanes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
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

    /// Letters in xyzw order, in either case.
    #[inline]
    pub fn from_letters(letters: &[u8]) -> Option<Self> {
        letters.iter().try_fold(Self::NONE, |mask, &letter| {
            let lane = Self::from(Lane::from_letter(letter)?);
            (lane.0 > mask.0).then_some(mask | lane)
        })
    }

    /// The numbers of the lanes, from x to w.
    #[inline]
    pub fn lanes(self) -> impl Iterator<Item = u8> + Clone {
        let mut rest = self.bits();
        std::iter::from_fn(move || {
            let lane = (rest != 0).then(|| rest.trailing_zeros() as u8 & 3)?;
            rest &= rest - 1;
            Some(lane)
        })
    }
}

impl From<Lane> for Mask {
    #[inline]
    fn from(lane: Lane) -> Self {
        Self::lane(lane as u8)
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
        write_letters(self.lanes(), f)
    }
}

/// For each of four positions, the lane that is read there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Swizzle(u8);

impl Swizzle {
    /// `xyzw`.
    pub const IDENTITY: Self = Self::new([0, 1, 2, 3]);

    /// The swizzle that reads these lanes.
    #[inline]
    pub const fn new([x, y, z, w]: [u8; 4]) -> Self {
        Self(x & 3 | (y & 3) << 2 | (z & 3) << 4 | (w & 3) << 6)
    }

    /// As [`new`](Self::new), from lanes and not their numbers.
    #[inline]
    pub const fn from_lanes([x, y, z, w]: [Lane; 4]) -> Self {
        Self::new([x as u8, y as u8, z as u8, w as u8])
    }

    /// As [`at`](Self::at), with lanes and not their numbers.
    #[inline]
    pub const fn get(self, position: Lane) -> Lane {
        Lane::from_index(self.at(position as u8) as usize)
    }

    /// Two bits a position, the first lowest.
    #[inline]
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits)
    }

    /// The bits that [`from_bits`](Self::from_bits) takes.
    #[inline]
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Four letters, in either case.
    #[inline]
    pub fn from_letters(letters: &[u8]) -> Option<Self> {
        let &[x, y, z, w] = letters else { return None };
        let lane = |letter| Lane::from_letter(letter).map(|lane| lane as u8);
        Some(Self::new([lane(x)?, lane(y)?, lane(z)?, lane(w)?]))
    }

    /// The lane that is read at each position.
    #[inline]
    pub const fn lanes(self) -> [u8; 4] {
        [self.at(0), self.at(1), self.at(2), self.at(3)]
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
    pub fn packed(self, positions: Mask) -> Self {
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

impl Default for Swizzle {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// Four letters. With `{:#}`, one letter if all four are the same.
impl fmt::Display for Swizzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_short = f.alternate() && *self == Self::splat(self.at(0));
        write_letters(self.lanes().into_iter().take(if is_short { 1 } else { 4 }), f)
    }
}

fn write_letters(mut lanes: impl Iterator<Item = u8>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    lanes.try_for_each(|lane| f.write_char(Lane::from_index(lane.into()).letter()))
}

/// In serialised models, both types are their letters.
macro_rules! serialised_as_letters {
    ($name:ty, $expected:literal) => {
        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.collect_str(self)
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                let letters = String::deserialize(from)?;
                let unexpected = serde::de::Unexpected::Str(&letters);
                Self::from_letters(letters.as_bytes())
                    .ok_or_else(|| serde::de::Error::invalid_value(unexpected, &$expected))
            }
        }
    };
}
serialised_as_letters!(Mask, "lanes in xyzw order");
serialised_as_letters!(Swizzle, "four of x, y, z and w");
