//! How the words of buffers and of shared memory are typed and grouped.

use shader_common::ScalarType::{self, F32, I32, U16, U32, U64};

use super::{Plan, scan::Use};
use crate::{Error, Result, ir::Word};

/// Memory as an array of elements, each an array of vectors. A level that has one item is left out.
///
/// Keeping the elements, rather than flattening them to words, spares the address arithmetic.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub scalar: ScalarType,
    /// The words of an element; 0 if there are only words, and addresses are in bytes.
    pub stride: u32,
    /// More than 1 only if every offset in the code is a constant.
    pub vector: u8,
}

impl Layout {
    /// The layout for memory that is used like this.
    ///
    /// A pointer cannot be cast, so the words have the one type that all the atomics on them accept.
    pub fn new(plan: &Plan<'_>, stride_bytes: u32, how: Use) -> Result<Self> {
        if how.contains(Use::ATOMIC) {
            return Err(Error::unsupported("memory with both float and integer atomics"));
        }
        Self::check_bytes(plan, stride_bytes)?;

        let is_signed = how.contains(Use::SIGNED_ATOMIC) && !plan.profile.untyped_atomics;
        if is_signed && how.contains(Use::UNSIGNED_ATOMIC) {
            return Err(plan
                .options
                .target
                .lacks("signed and unsigned atomic extremes on the same memory"));
        }
        let scalar = if how.contains(Use::FLOAT_ATOMIC) {
            F32
        } else if is_signed {
            I32
        } else {
            U32
        };

        let stride = stride_bytes / 4;
        let has_fixed_offsets = stride != 0 && !how.contains(Use::INDEXED);
        let fits = |&vector: &u8| has_fixed_offsets && stride.is_multiple_of(vector.into());
        let vector = [4, 2].into_iter().find(fits).unwrap_or(1);
        Ok(Self {
            scalar,
            stride,
            vector,
        })
    }

    /// As [`Layout::new`], for words of any width.
    pub fn of_words(plan: &Plan<'_>, word: Word, stride_bytes: u32, how: Use) -> Result<Self> {
        let scalar = match word {
            Word::Bits32 => return Self::new(plan, stride_bytes, how),
            Word::Bits16 => U16,
            Word::Bits64 => U64,
        };
        Self::check_bytes(plan, stride_bytes)?;
        Ok(Self {
            scalar,
            stride: stride_bytes / word.bytes(),
            vector: 1,
        })
    }

    #[inline]
    pub fn word_bytes(self) -> u32 {
        self.scalar.bits().map_or(4, |bits| bits / 8)
    }

    /// Refuses a type that is larger than the target can describe.
    pub fn check_bytes(plan: &Plan<'_>, bytes: u32) -> Result<()> {
        let fits = bytes <= plan.profile.type_bytes;
        plan.options
            .target
            .demand(fits, "a structure or shared memory of more than 16 MiB")
    }

    pub fn vectors_per_element(self) -> u32 {
        self.stride / u32::from(self.vector)
    }
}
