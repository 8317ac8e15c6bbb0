//! LLVM's bitstream: nested blocks of records, each a code and some numbers.
//!
//! A [`Tree`] holds all of it, abbreviations included, and writes back to the same bytes.

mod bits;
mod cursor;
mod tree;
mod write;

pub(crate) use cursor::{Buffers, Cursor, Entry, Header};
pub use tree::{Block, Item, Record, Tree};

pub(crate) const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

const END_BLOCK: u64 = 0;
const ENTER_BLOCK: u64 = 1;
const DEFINE_ABBREVIATION: u64 = 2;
const PLAIN_RECORD: u64 = 3;
const FIRST_ABBREVIATION: u64 = 4;

/// The width of an entry's id outside any block.
const TOP_WIDTH: u32 = 2;
/// DXIL nests three blocks deep.
const MAX_DEPTH: usize = 16;

const CHAR6: &[u8; 64] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

/// How an abbreviation stores one value of a record. The first value is the record's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Field {
    /// Not at all: it is always this.
    Literal(u64),
    /// In so many bits.
    Fixed(u8),
    /// In chunks of so many bits, whose top bit says that more follow.
    Vbr(u8),
    /// A count, then all remaining values as the next field says.
    Array,
    /// A letter, digit, `.` or `_`, in six bits.
    Char6,
    /// A count, then all remaining values as aligned bytes.
    Blob,
}

impl Field {
    /// Fails unless the fields can be followed: only the last ones may hold many values.
    fn check(fields: &[Self]) -> Result<(), crate::ErrorKind> {
        let is_single = |field: &Self| match *field {
            Self::Literal(_) | Self::Char6 => true,
            Self::Fixed(width) => width <= 32,
            Self::Vbr(width) => width != 1 && width <= 32,
            Self::Array | Self::Blob => false,
        };
        let singles = match fields {
            [singles @ .., Self::Array, element] if is_single(element) => singles,
            [singles @ .., Self::Blob] | singles => singles,
        };
        if !singles.is_empty() && singles.iter().all(is_single) {
            Ok(())
        } else {
            Err(crate::ErrorKind::Malformed(
                "an abbreviation has a field of the wrong width or in the wrong place",
            ))
        }
    }
}
