//! Reading structures by offset, with errors that give the place in the whole file.

use std::cell::Cell;

use nom::{IResult, Parser, number::complete::le_u32};
use shader_common::Location;

use crate::{Error, ErrorKind, Result};

/// What the binary parsers give. They fail only by running out of data.
pub(crate) type Parsed<'a, T> = IResult<&'a [u8], T, ()>;

/// The next `N` little-endian words.
#[inline]
pub(crate) fn words<const N: usize>(input: &[u8]) -> Parsed<'_, [u32; N]> {
    let (record, rest) = input.split_at_checked(4 * N).ok_or(nom::Err::Error(()))?;
    let (words, _) = record.as_chunks();
    Ok((
        rest,
        std::array::from_fn(|index| u32::from_le_bytes(words[index])),
    ))
}

/// `count` items. The count sizes nothing: each item takes some input.
pub(crate) fn repeated<'a, T>(
    count: u32,
    mut item: impl Parser<&'a [u8], Output = T, Error = ()>,
) -> impl FnMut(&'a [u8]) -> Parsed<'a, Vec<T>> {
    move |mut input| {
        let mut items = Vec::new();
        for _ in 0..count {
            let (rest, next) = item.parse(input)?;
            items.push(next);
            input = rest;
        }
        Ok((input, items))
    }
}

/// Some bytes of a file, which know where they are in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Region<'a> {
    pub bytes: &'a [u8],
    pub offset: usize,
}

impl<'a> Region<'a> {
    pub const fn whole(bytes: &'a [u8]) -> Self {
        Self { bytes, offset: 0 }
    }

    #[cold]
    pub fn error(self, kind: impl Into<ErrorKind>) -> Error {
        kind.into().at(Location::byte(self.offset))
    }

    /// What follows the first `skip` bytes. An offset past the end gives no bytes, so reading there fails.
    #[inline]
    pub fn after(self, skip: usize) -> Self {
        let skip = skip.min(self.bytes.len());
        Self {
            bytes: &self.bytes[skip..],
            offset: self.offset + skip,
        }
    }

    /// Runs a parser at the start, and moves past what it read.
    #[inline]
    pub fn parse<T>(
        &mut self,
        what: &'static str,
        mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
    ) -> Result<T> {
        let Ok((rest, value)) = parser.parse(self.bytes) else {
            return Err(self.error(ErrorKind::Truncated(what)));
        };
        *self = self.after(self.bytes.len() - rest.len());
        Ok(value)
    }

    #[inline]
    pub fn word(&mut self, what: &'static str) -> Result<u32> {
        self.parse(what, le_u32)
    }

    /// Splits off the first `length` bytes.
    #[inline]
    pub fn take(&mut self, what: &'static str, length: usize) -> Result<Self> {
        let offset = self.offset;
        let bytes = self.parse(what, nom::bytes::complete::take(length))?;
        Ok(Self { bytes, offset })
    }

    /// The text up to the first NUL, or the end.
    pub fn text(self) -> String {
        let end = memchr::memchr(0, self.bytes).unwrap_or(self.bytes.len());
        String::from_utf8_lossy(&self.bytes[..end]).into_owned()
    }
}

/// Keeps a model in proportion to its file, although many offsets may name the same type, name or value.
#[derive(Debug)]
pub(crate) struct Budget(Cell<usize>);

impl Budget {
    /// Real files need under a tenth of this many bytes for each of their own.
    const GROWTH: usize = 128;
    /// What a record costs apart from its text and numbers.
    pub const RECORD: usize = 64;

    pub fn for_input(bytes: &[u8]) -> Self {
        Self(Cell::new(bytes.len().saturating_mul(Self::GROWTH)))
    }

    pub fn spend(&self, bytes: usize, at: Region<'_>) -> Result<()> {
        let Some(left) = self.0.get().checked_sub(bytes) else {
            return Err(at.error(ErrorKind::Malformed(
                "shared types and values expand out of all proportion to the file",
            )));
        };
        self.0.set(left);
        Ok(())
    }
}
