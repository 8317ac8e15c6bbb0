//! Typed indices into a program's arrays.

use std::{fmt, ops::Range};

macro_rules! ids {
    ($($(#[$meta:meta])* $name:ident = $prefix:literal;)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        pub struct $name(pub u32);

        impl $name {
            /// What stands before the number in text.
            pub const PREFIX: &str = $prefix;

            /// The position in its array.
            #[inline]
            pub const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}{}", Self::PREFIX, self.0)
            }
        }
    )*};
}

ids! {
    /// A temporary register.
    TempId = "r";
    /// An [`Array`](super::Array).
    ArrayId = "x";
    /// An input [`Varying`](super::Varying).
    InputId = "in";
    /// An output [`Varying`](super::Varying).
    OutputId = "out";
    /// A [`Resource`](super::Resource).
    ResourceId = "res";
    /// A piece of [`SharedMemory`](super::SharedMemory).
    SharedId = "shared";
    /// A [`DriverValue`](super::DriverValue).
    DriverId = "driver";
    /// A function. The first is the entry point.
    FunctionId = "f";
    /// A [`Block`](super::Block)'s label, unique in its program.
    BlockId = "block";
    /// An operand in the program's pool.
    OperandId = "operand";
}

impl FunctionId {
    /// The entry point.
    pub const MAIN: Self = Self(0);
}

/// A run of items in one of a program's arrays.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Span {
    /// The first item.
    pub start: u32,
    /// One past the last item.
    pub end: u32,
}

impl Span {
    #[inline]
    pub(crate) fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    /// The positions.
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The items; none if the span does not fit the array.
    #[inline]
    pub fn of<T>(self, items: &[T]) -> &[T] {
        items.get(self.range()).unwrap_or(&[])
    }
}
