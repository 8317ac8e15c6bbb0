//! The operations, and the one meaning of each.

mod class;
mod table;

pub use class::{Arithmetic, Class};
pub use table::*;

/// What an operation takes an operand for, or gives as its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Floats, lane by lane. Denormals may be flushed at 32 bits.
    Float,
    /// Signed integers, lane by lane.
    Int,
    /// Unsigned integers, lane by lane.
    Uint,
    /// Integers of either sign, lane by lane.
    Integer,
    /// Bits that are passed on unchanged, lane by lane. A modifier or `sat` takes them for floats.
    Bits,
    /// 32 bits, lane by lane: a source is true if any is set; a result is all ones or zero.
    Truth,
    /// An integer, lane by lane, that has 32 bits also in a 64-bit operation.
    Count,
    /// One 32-bit integer, at the first position.
    Scalar,
    /// As many floats, from the first position on, as the operation says.
    Floats,
    /// As many 32-bit values, from the first position on, as the operation and its resource say.
    Words,
    /// A resource or shared memory. Its swizzle permutes what is read from it.
    Object,
    /// A function.
    Function,
}

/// Which operands may have 64 bits, by [`Flags::WIDE_SOURCES`](super::Flags::WIDE_SOURCES) and
/// [`Flags::WIDE_RESULT`](super::Flags::WIDE_RESULT).
///
/// A 64-bit operand has two elements, in `xy` and `zw`, low word first. The 32-bit operands of the same
/// instruction have their elements in `x` and `z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widths {
    /// None.
    Narrow,
    /// All or none.
    Same,
    /// The sources, but not the result.
    Sources,
    /// Sources and result, each as it likes.
    Any,
    /// Either the sources or the result.
    Differ,
    /// The result always, and never the sources.
    Widen,
}

shader_common::named_enum! {
    /// The meaning of an optional operand. These follow an instruction's fixed operands.
    pub enum Role {
        /// A fixed operand.
        Fixed = "fixed",
        /// Integers that are added to the texel coordinates.
        Offset = "offset",
        /// The float that depths are compared with.
        Reference = "reference",
        /// A float that is added to the level of detail.
        Bias = "bias",
        /// The level of detail: a float for `sample`, else an integer.
        Level = "level",
        /// The coordinates' derivatives along x.
        GradientX = "dx",
        /// The coordinates' derivatives along y.
        GradientY = "dy",
        /// The lowest level of detail, a float.
        MinLevel = "min_level",
        /// The number of a sample.
        Sample = "sample",
        /// A second destination, for the value that [`Op::Resident`] takes.
        Status = "status",
    }
}

/// An operation's row in the table.
#[derive(Debug)]
#[non_exhaustive]
pub struct OpInfo {
    /// The spelling.
    pub name: &'static str,
    /// Its family.
    pub class: Class,
    /// What it gives. If it gives anything, the first operand is the destination.
    pub result: Option<Kind>,
    /// What it takes.
    pub sources: &'static [Kind],
    /// The optional operands that it may have.
    pub roles: &'static [Role],
    /// Its 64-bit forms.
    pub widths: Widths,
}

impl Op {
    /// Its family, and its name within that.
    #[inline]
    pub fn class(self) -> Class {
        self.info().class
    }

    /// Whether this is control flow of the structured form, which the block form does without.
    #[inline]
    pub fn is_marker(self) -> bool {
        matches!(self.class(), Class::Flow(_))
    }

    /// Whether this is one of the `atomic_` operations.
    #[inline]
    pub fn is_atomic(self) -> bool {
        matches!(self.class(), Class::Atomic(_))
    }

    /// Whether this computes floats from floats, so that a compiler could fuse or reorder it.
    #[inline]
    pub fn rounds_floats(self) -> bool {
        matches!(
            self.class(),
            Class::Arithmetic(Arithmetic::Float(_) | Arithmetic::Dot(_))
        )
    }

    /// Whether this is one of the `ddx` and `ddy` operations.
    #[inline]
    pub fn is_derivative(self) -> bool {
        matches!(self.class(), Class::Arithmetic(Arithmetic::Derivative(_)))
    }

    /// Whether the result is a function of the sources' values alone, or of their derivatives.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        matches!(self.class(), Class::Arithmetic(_))
    }
}

impl OpInfo {
    /// How many operands stand before the optional ones.
    #[inline]
    pub fn fixed_operands(&self) -> usize {
        usize::from(self.result.is_some()) + self.sources.len()
    }
}

impl std::fmt::Display for Op {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.info().name)
    }
}

impl DotOp {
    /// The positions of its sources that it reads.
    pub const fn positions(self) -> super::Mask {
        match self {
            Self::Dot2 | Self::Dot2Zero => super::Mask::XY,
            Self::Dot3 | Self::Dot3Zero => super::Mask::XYZ,
            Self::Dot4 | Self::Dot4Zero => super::Mask::ALL,
        }
    }
}

impl RayQueryOp {
    /// How many components its result has.
    pub const fn width(self) -> u8 {
        if matches!(self, Self::HitBarycentrics) {
            2
        } else if matches!(
            self,
            Self::RayOrigin
                | Self::RayDirection
                | Self::HitOrigin
                | Self::HitDirection
                | Self::HitObjectToWorld
                | Self::HitWorldToObject
        ) {
            3
        } else {
            1
        }
    }
}
