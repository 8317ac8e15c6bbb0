//! The tables, and the macros that give their rows a meaning.
//!
//! A row is a number, a name, after each `|` an older name, the kinds of the operands that must come, after `?` those that may come, and
//! after `*` those that repeat as a group. Rows are sorted by number.

use super::{Entry, leading_ids};

macro_rules! entry {
    ($value:literal $name:literal [$($alias:literal)*] [$($required:ident)*] [$($optional:ident)*] [$($repeated:ident)*]) => {
        Entry {
            value: $value,
            name: $name,
            aliases: &[$($alias),*],
            kinds: &[$(Kind::$required,)* $(Kind::$optional,)* $(Kind::$repeated,)*],
            required: <[Kind]>::len(&[$(Kind::$required),*]) as u8,
            optional: <[Kind]>::len(&[$(Kind::$optional),*]) as u8,
            leading_ids: leading_ids(&[$(Kind::$required,)* $(Kind::$optional,)* $(Kind::$repeated,)*]),
        }
    };
}

macro_rules! instructions {
    ($table:ident $(
        $value:literal $name:literal $(| $alias:literal)*
        $($required:ident)* $(? $($optional:ident)*)? $(* $($repeated:ident)*)?;
    )*) => {
        pub(super) static $table: &[Entry] =
            &[$(entry!($value $name [$($alias)*] [$($required)*] [$($($optional)*)?] [$($($repeated)*)?]),)*];
    };
}

macro_rules! enumerations {
    ($($category:ident $kind:ident { $(
        $value:literal $name:literal $(| $alias:literal)*
        $($required:ident)* $(? $($optional:ident)*)? $(* $($repeated:ident)*)?;
    )* })*) => {
        /// What an operand is.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Kind {
            /// The id of the result's type.
            ResultType,
            /// The id that the instruction defines.
            Result,
            /// Any other id, scopes and memory semantics included.
            Id,
            /// A one-word integer.
            Integer,
            /// A one-word float.
            Float,
            /// Text that ends with a NUL.
            String,
            /// A number as wide as the result type, or as a switch's selector.
            Number,
            /// The number of an instruction in an imported set.
            ExtInst,
            /// The opcode inside an `OpSpecConstantOp`.
            SpecOp,
            $(#[doc = concat!("The enumeration `", stringify!($kind), "`.")] $kind,)*
        }

        impl Kind {
            pub(super) fn enumeration(self) -> Option<(Category, &'static [Entry])> {
                match self {
                    $(Self::$kind => Some((Category::$category, const {
                        &[$(entry!($value $name [$($alias)*] [$($required)*] [$($($optional)*)?] [$($($repeated)*)?]),)*]
                    })),)*
                    _ => None,
                }
            }
        }
    };
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Category {
    Value,
    Mask,
}

include!("core.rs");
include!("enumerations.rs");
include!("extended.rs");
