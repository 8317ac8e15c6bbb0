//! Typed SPIR-V values, and the untyped lanes that are parts of them.

use shader_common::ScalarType;
use spirv_types::builder::Id;

use crate::ir::{Mask, Swizzle};

/// A SPIR-V scalar or vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    pub id: Id,
    pub scalar: ScalarType,
    pub width: u8,
}

impl Value {
    #[inline]
    pub fn new(id: Id, scalar: ScalarType, width: u8) -> Self {
        Self { id, scalar, width }
    }

    /// Its id, as an operand.
    #[inline]
    pub fn word(self) -> u32 {
        self.id.0
    }

    /// One of its components; of a 64-bit scalar, one of its halves.
    #[inline]
    pub fn lane(self, index: u8) -> Lane {
        Lane(
            u64::from(self.id.0)
                | (self.scalar as u64) << 32
                | u64::from(self.width) << 40
                | u64::from(index) << 48,
        )
    }

    /// All of its 32-bit lanes.
    #[inline]
    pub fn lanes(self) -> Lanes {
        let count = if is_wide(self.scalar) { 2 } else { self.width };
        let at = |index| self.lane(if index < count { index } else { 0 });
        Lanes {
            all: [at(0), at(1), at(2), at(3)],
            count,
        }
    }
}

/// Whether a scalar of this type fills two lanes.
#[inline]
pub fn is_wide(scalar: ScalarType) -> bool {
    matches!(scalar, ScalarType::F64 | ScalarType::I64 | ScalarType::U64)
}

/// Where 32 bits are. A bool stands for all ones or zero.
///
/// The low half is a value's id, and the next bytes are its type, its width and the component. An immediate
/// has its bits in the low half, and nothing else. As one integer, it is compared and copied in one step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane(u64);

impl Lane {
    pub const ZERO: Self = Self::immediate(0);

    #[inline]
    pub const fn immediate(word: u32) -> Self {
        Self(word as u64)
    }

    #[inline]
    pub fn as_immediate(self) -> Option<u32> {
        u32::try_from(self.0).ok()
    }

    /// The type of its value. An immediate has none until it is used.
    #[inline]
    pub fn scalar(self) -> Option<ScalarType> {
        ScalarType::ALL
            .get(usize::from((self.0 >> 32) as u8))
            .copied()
            .filter(|_| self.width() != 0)
    }

    /// Whether it is part of a value of another type.
    #[inline]
    pub fn needs_cast_to(self, scalar: ScalarType) -> bool {
        (self.width() != 0) & ((self.0 >> 32) as u8 != scalar as u8)
    }

    /// An immediate's bits, or a value's id.
    #[inline]
    pub fn word(self) -> u32 {
        self.0 as u32
    }

    /// Its value's width; 0 for an immediate.
    #[inline]
    pub fn width(self) -> u8 {
        (self.0 >> 40) as u8
    }

    /// Which component of its value it is.
    #[inline]
    pub fn index(self) -> u8 {
        (self.0 >> 48) as u8
    }

    /// The value that it is part of, if it is not an immediate.
    #[inline]
    pub fn value(self) -> Value {
        Value::new(
            Id(self.word()),
            self.scalar().unwrap_or(ScalarType::U32),
            self.width(),
        )
    }
}

/// One to four lanes, in the order in which they are used.
#[derive(Clone, Copy, Debug)]
pub struct Lanes {
    /// After the last, the first is repeated, so that a question about all of them needs no loop.
    all: [Lane; 4],
    count: u8,
}

impl Lanes {
    pub const EMPTY: Self = Self {
        all: [Lane::ZERO; 4],
        count: 0,
    };

    #[inline]
    pub fn splat(lane: Lane, count: u8) -> Self {
        Self {
            all: [lane; 4],
            count,
        }
    }

    /// The lanes that a swizzle picks at some positions.
    #[inline(always)]
    pub fn pick(all: &[Lane; 4], swizzle: Swizzle, positions: Mask) -> Self {
        Self::pick_with(|lane| all[lane], swizzle, positions)
    }

    /// As [`Lanes::pick`], from lanes that are made on demand.
    #[inline(always)]
    pub fn pick_with(lane: impl Fn(usize) -> Lane, swizzle: Swizzle, positions: Mask) -> Self {
        let packed = swizzle.packed(positions);
        let at = |position| lane(usize::from(packed.at(position)));
        Self {
            all: [at(0), at(1), at(2), at(3)],
            count: positions.count(),
        }
    }

    /// All four, with the first repeated after the last.
    #[inline(always)]
    pub fn repeated(&self) -> &[Lane; 4] {
        &self.all
    }

    #[inline]
    pub fn push(&mut self, lane: Lane) {
        match self.count {
            0 => self.all = [lane; 4],
            count => self.all[usize::from(count & 3)] = lane,
        }
        self.count += 1;
    }

    #[inline]
    pub fn count(&self) -> u8 {
        self.count
    }

    /// Their bits, if all are immediates. After the last, the first is repeated.
    #[inline]
    pub fn as_immediates(&self) -> Option<[u32; 4]> {
        let [x, y, z, w] = self.all;
        Lane(x.0 | y.0 | z.0 | w.0)
            .as_immediate()
            .map(|_| [x.word(), y.word(), z.word(), w.word()])
    }

    /// The one immediate that all of them are.
    #[inline]
    pub fn as_one_immediate(&self) -> Option<u32> {
        self.all[0].as_immediate().filter(|_| self.is_splat())
    }

    #[inline]
    pub fn is_splat(&self) -> bool {
        let [x, y, z, w] = self.all;
        x == y && x == z && x == w
    }

    /// The value of this 32-bit type that they are all of, in order.
    #[inline(always)]
    pub fn as_whole(&self, scalar: ScalarType) -> Option<Value> {
        let [x, y, z, w] = self.all;
        let count = self.count;
        let whole = Value::new(Id(x.word()), scalar, count);
        let is_at = |lane: Lane, index: u8| count <= index || lane.0 == x.0 | u64::from(index) << 48;
        (x == whole.lane(0) && is_at(y, 1) && is_at(z, 2) && is_at(w, 3)).then_some(whole)
    }

    /// The type of the first that has one.
    #[inline]
    pub fn scalar(&self) -> Option<ScalarType> {
        self.all.iter().find(|lane| lane.width() != 0)?.scalar()
    }

    /// Whether each is known to be all ones or zero, and some are bools.
    #[inline]
    pub fn are_bools(&self) -> bool {
        let is_truth = |lane: &Lane| {
            lane.as_immediate()
                .map_or(!lane.needs_cast_to(ScalarType::Bool), |w| w == 0 || w == !0)
        };
        self.scalar() == Some(ScalarType::Bool) && self.iter().all(is_truth)
    }

    /// All four, with zeros after the last.
    #[inline]
    pub fn padded(&self) -> [Lane; 4] {
        std::array::from_fn(|at| {
            if at < usize::from(self.count) {
                self.all[at]
            } else {
                Lane::ZERO
            }
        })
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
