//! The four lanes of a register: swizzles pick from them, masks choose among them.

use std::fmt::{self, Write};

use crate::bits::{Field, newtype_fields};

shader_common::named_enum! {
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
    pub const fn from_index(index: usize) -> Self {
        Self::XYZW[index % 4]
    }

    /// 0 for x up to 3 for w.
    pub const fn index(self) -> usize {
        self as usize
    }

    #[inline]
    pub(crate) const fn from_letter(letter: u8) -> Option<Self> {
        match letter | 0x20 {
            b'x' => Some(Self::X),
            b'y' => Some(Self::Y),
            b'z' => Some(Self::Z),
            b'w' => Some(Self::W),
            _ => None,
        }
    }

    #[inline]
    pub(crate) const fn letter(self) -> char {
        (b"xyzw"[self.index()] & 0x7f) as char
    }
}

impl Field for Lane {
    fn from_raw(raw: u32) -> Self {
        Self::from_index(raw as usize)
    }
    fn to_raw(self) -> u32 {
        self as u32
    }
}

/// For each lane of an operand, the lane of the register that it reads.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Swizzle(u8);

impl Swizzle {
    /// The identity.
    pub const XYZW: Self = Self::new(Lane::XYZW);

    /// The swizzle that reads these lanes.
    pub const fn new([x, y, z, w]: [Lane; 4]) -> Self {
        Self(x as u8 | (y as u8) << 2 | (z as u8) << 4 | (w as u8) << 6)
    }

    /// One lane, four times.
    pub const fn splat(lane: Lane) -> Self {
        Self::new([lane; 4])
    }

    /// The register's lane that the operand's `lane` reads.
    pub const fn get(self, lane: Lane) -> Lane {
        Lane::from_index(self.0 as usize >> (2 * lane.index()))
    }

    /// The lanes that are read, in order.
    pub fn lanes(self) -> [Lane; 4] {
        Lane::XYZW.map(|lane| self.get(lane))
    }

    /// This swizzle, with `outer` applied to its result.
    pub fn then(self, outer: Self) -> Self {
        Self::new(outer.lanes().map(|lane| self.get(lane)))
    }

    /// Four letters in any case.
    #[inline]
    pub(crate) fn from_letters(letters: &[u8]) -> Option<Self> {
        let &[x, y, z, w] = letters else { return None };
        let lane = Lane::from_letter;
        Some(Self::new([lane(x)?, lane(y)?, lane(z)?, lane(w)?]))
    }
}

impl Default for Swizzle {
    fn default() -> Self {
        Self::XYZW
    }
}

/// The lanes that are written, or that a declaration uses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WriteMask(u8);

impl WriteMask {
    /// No lane.
    pub const NONE: Self = Self(0);
    /// Lane x.
    pub const X: Self = Self(1);
    /// Lane y.
    pub const Y: Self = Self(2);
    /// Lane z.
    pub const Z: Self = Self(4);
    /// Lane w.
    pub const W: Self = Self(8);
    /// Lanes x and y: the first 64-bit value.
    pub const XY: Self = Self(3);
    /// Lanes z and w: the second 64-bit value.
    pub const ZW: Self = Self(12);
    /// Lanes x, y and z.
    pub const XYZ: Self = Self(7);
    /// Every lane.
    pub const XYZW: Self = Self(15);

    /// The mask in the low four bits, with x lowest.
    pub const fn from_bits(bits: u8) -> Self {
        Self(bits & 15)
    }

    /// One bit per lane, with x lowest.
    pub const fn bits(self) -> u8 {
        self.0
    }

    /// Whether the lane is in the mask.
    pub const fn contains(self, lane: Lane) -> bool {
        self.0 >> lane.index() & 1 != 0
    }

    /// The lanes in the mask, in order.
    pub fn lanes(self) -> impl Iterator<Item = Lane> + Clone {
        Lane::XYZW.into_iter().filter(move |&lane| self.contains(lane))
    }

    /// Letters in xyzw order, in any case.
    #[inline]
    pub(crate) fn from_letters(letters: &[u8]) -> Option<Self> {
        letters.iter().try_fold(Self::NONE, |mask, &letter| {
            let lane = Self::from(Lane::from_letter(letter)?);
            (lane.0 > mask.0).then_some(mask | lane)
        })
    }
}

impl Default for WriteMask {
    fn default() -> Self {
        Self::XYZW
    }
}

impl From<Lane> for WriteMask {
    fn from(lane: Lane) -> Self {
        Self(1 << lane.index())
    }
}

impl std::ops::BitOr for WriteMask {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

newtype_fields!(Swizzle, WriteMask);

/// Both types are their letters, in text and in serialised models.
macro_rules! spelt_as_letters {
    ($($name:ty: $expected:literal),*) => {$(
        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.lanes().into_iter().try_for_each(|lane| f.write_char(lane.letter()))
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, ".{self}")
            }
        }

        impl std::str::FromStr for $name {
            type Err = crate::ErrorKind;

            fn from_str(letters: &str) -> Result<Self, Self::Err> {
                let wrong = || crate::ErrorKind::Expected { expected: $expected, found: format!("`{letters}`") };
                Self::from_letters(letters.as_bytes()).ok_or_else(wrong)
            }
        }

        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(&self.to_string())
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                String::deserialize(from)?.parse().map_err(serde::de::Error::custom)
            }
        }
    )*};
}
spelt_as_letters!(Swizzle: "four of x, y, z and w", WriteMask: "lanes in xyzw order");
