//! Gives untyped registers typed SPIR-V values.
//!
//! Each lane of each temporary remembers where its bits are: in an immediate, or in a component of some
//! SPIR-V value. A move only copies that knowledge. Casts, extracts and shuffles are written when an
//! operation needs them, and variables are touched only where control flow joins. Code for an operation
//! calls [`Writer::read`] and [`Writer::write`], and sees none of this.

mod assemble;
mod cache;
mod registers;
mod temps;

pub(super) use cache::{Cache, Key};
pub(super) use registers::pick;
use shader_common::ScalarType;
use spirv_types::builder::Id;
pub(super) use temps::Temps;

#[cfg(doc)]
use super::Writer;

/// A SPIR-V scalar or vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Value {
    pub id: Id,
    pub scalar: ScalarType,
    pub width: u8,
}

impl Value {
    #[inline]
    pub(super) fn new(id: Id, scalar: ScalarType, width: u8) -> Self {
        Self { id, scalar, width }
    }

    /// Its id, as an operand.
    #[inline]
    pub(super) fn word(self) -> u32 {
        self.id.0
    }

    /// One of its components; of a 64-bit scalar, one of its halves.
    #[inline]
    pub(super) fn lane(self, index: u8) -> Lane {
        Lane { word: self.id.0, scalar: self.scalar, width: self.width, index }
    }

    /// All of its 32-bit lanes.
    #[inline]
    pub(super) fn lanes(self) -> Lanes {
        let count = if is_wide(self.scalar) { 2 } else { self.width };
        Lanes { all: [0, 1, 2, 3].map(|index| self.lane(index)), count }
    }
}

#[inline]
pub(super) fn is_wide(scalar: ScalarType) -> bool {
    matches!(scalar, ScalarType::F64 | ScalarType::I64 | ScalarType::U64)
}

/// Where 32 bits are. A bool stands for all ones or zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Lane {
    /// An immediate's bits, or a value's id.
    word: u32,
    scalar: ScalarType,
    /// The value's width; 0 for an immediate.
    width: u8,
    index: u8,
}

impl Lane {
    pub(super) const ZERO: Self = Self::immediate(0);

    #[inline]
    pub(super) const fn immediate(word: u32) -> Self {
        Self { word, scalar: ScalarType::U32, width: 0, index: 0 }
    }

    #[inline]
    pub(super) fn as_immediate(self) -> Option<u32> {
        (self.width == 0).then_some(self.word)
    }

    /// The type of its value. An immediate has none until it is used.
    #[inline]
    pub(super) fn scalar(self) -> Option<ScalarType> {
        (self.width != 0).then_some(self.scalar)
    }

    #[inline]
    fn value(self) -> Value {
        Value::new(Id(self.word), self.scalar, self.width)
    }
}

/// One to four lanes, in the order in which they are used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lanes {
    all: [Lane; 4],
    count: u8,
}

impl Lanes {
    pub(super) const EMPTY: Self = Self { all: [Lane::ZERO; 4], count: 0 };

    #[inline]
    pub(super) fn splat(lane: Lane, count: u8) -> Self {
        Self { all: [lane; 4], count }
    }

    #[inline]
    pub(super) fn push(&mut self, lane: Lane) {
        self.all[usize::from(self.count & 3)] = lane;
        self.count += 1;
    }

    #[inline]
    pub(super) fn count(&self) -> u8 {
        self.count
    }

    /// Their bits, if all are immediates; zero after the last.
    #[inline]
    pub(super) fn as_immediates(&self) -> Option<[u32; 4]> {
        let mut words = [0; 4];
        for (word, lane) in words.iter_mut().zip(self.iter()) {
            *word = lane.as_immediate()?;
        }
        Some(words)
    }

    /// The one immediate that all of them are.
    #[inline]
    pub(super) fn as_one_immediate(&self) -> Option<u32> {
        self.all[0].as_immediate().filter(|_| self.is_splat())
    }

    #[inline]
    pub(super) fn is_splat(&self) -> bool {
        self.iter().all(|lane| *lane == self.all[0])
    }

    /// The type of the first that has one.
    #[inline]
    pub(super) fn scalar(&self) -> Option<ScalarType> {
        self.iter().find_map(|lane| lane.scalar())
    }

    /// Whether each is known to be all ones or zero, and some are bools.
    #[inline]
    pub(super) fn are_bools(&self) -> bool {
        let is_truth =
            |lane: &Lane| lane.as_immediate().map_or(lane.scalar == ScalarType::Bool, |w| w == 0 || w == !0);
        self.scalar() == Some(ScalarType::Bool) && self.iter().all(is_truth)
    }

    /// All four, with zeros after the last.
    #[inline]
    pub(super) fn padded(&self) -> [Lane; 4] {
        std::array::from_fn(|at| if at < usize::from(self.count) { self.all[at] } else { Lane::ZERO })
    }
}

impl std::ops::Deref for Lanes {
    type Target = [Lane];

    #[inline]
    fn deref(&self) -> &[Lane] {
        &self.all[..usize::from(self.count).min(4)]
    }
}

impl FromIterator<Lane> for Lanes {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Lane>>(lanes: I) -> Self {
        let mut all = Self::EMPTY;
        lanes.into_iter().for_each(|lane| all.push(lane));
        all
    }
}
