//! Records, tables and names inside a part: reading them by offset, and laying them out.

use std::{borrow::Cow, collections::HashMap, fmt};

use nom::{IResult, Parser};
use shader_common::text::Printable;

use crate::{Error, ErrorKind, Part, Result, Tag};

/// The next `N` little-endian words.
#[inline]
pub(crate) fn words<const N: usize>(input: &[u8]) -> IResult<&[u8], [u32; N], ()> {
    let (record, rest) = input.split_at_checked(4 * N).ok_or(nom::Err::Error(()))?;
    let (words, _) = record.as_chunks();
    Ok((
        rest,
        std::array::from_fn(|index| u32::from_le_bytes(words[index])),
    ))
}

/// The first `N` words of a record that grew from version to version; those it lacks are 0.
#[inline]
pub(crate) fn padded_words<const N: usize>(record: &[u8]) -> [u32; N] {
    let (words, _) = record.as_chunks();
    std::array::from_fn(|index| words.get(index).map_or(0, |&word| u32::from_le_bytes(word)))
}

/// Every whole word of `bytes`.
pub(crate) fn all_words(bytes: &[u8]) -> Vec<u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}

/// A word's low and high halves.
#[inline]
pub(crate) const fn halves(word: u32) -> [u16; 2] {
    [word as u16, (word >> 16) as u16]
}

/// The word with these low and high halves.
pub(crate) const fn from_halves(low: u16, high: u16) -> u32 {
    low as u32 | (high as u32) << 16
}

/// A name inside a part. Compilers write ASCII, but nothing makes them.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Name<'a>(&'a [u8]);

impl<'a> Name<'a> {
    /// The longest name that is read or written, in bytes.
    pub const MAX_LEN: usize = 8192;

    /// The bytes, without the final NUL.
    #[inline]
    pub const fn as_bytes(self) -> &'a [u8] {
        self.0
    }

    /// The text; bytes that are not UTF-8 become U+FFFD.
    #[inline]
    pub fn to_str(self) -> Cow<'a, str> {
        str::from_utf8(self.0).map_or_else(|_| String::from_utf8_lossy(self.0), Cow::Borrowed)
    }

    /// Compares as Direct3D compares semantics.
    #[inline]
    pub fn eq_ignore_ascii_case(self, other: &str) -> bool {
        self.0.eq_ignore_ascii_case(other.as_bytes())
    }
}

/// Prints with control characters escaped.
impl fmt::Display for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Printable(&self.to_str()).fmt(f)
    }
}

impl fmt::Debug for Name<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.to_str(), f)
    }
}

/// Bytes that have no structure known here. JSON holds them as a string of hex digits.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Bytes(pub Vec<u8>);

impl AsRef<[u8]> for Bytes {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Bytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|byte| write!(f, "{byte:02x}"))
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Bytes {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            to.serialize_str(&hex::encode(&self.0))
        } else {
            self.0.serialize(to)
        }
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Bytes {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        if !from.is_human_readable() {
            return Vec::deserialize(from).map(Self);
        }
        hex::decode(String::deserialize(from)?)
            .map(Self)
            .map_err(serde::de::Error::custom)
    }
}

impl<'a> Part<'a> {
    /// An error at byte `at` of the data, or at its end if `at` lies beyond.
    #[cold]
    pub(crate) fn error(&self, at: usize, kind: ErrorKind) -> Error {
        Error::at_byte(self.offset.saturating_add(at.min(self.data.len())), kind)
    }

    #[cold]
    pub(crate) fn truncated(&self, at: usize, what: &'static str) -> Error {
        self.error(at, ErrorKind::Truncated { tag: self.tag, what })
    }

    #[cold]
    pub(crate) fn bad_value(&self, at: usize, what: &'static str, value: u32) -> Error {
        self.error(
            at,
            ErrorKind::BadValue {
                tag: self.tag,
                what,
                value,
            },
        )
    }

    /// Runs `parser` at byte `at` of the data.
    #[inline]
    pub(crate) fn read<T>(
        &self,
        at: usize,
        what: &'static str,
        mut parser: impl Parser<&'a [u8], Output = T, Error = ()>,
    ) -> Result<T> {
        match self.data.get(at..).map(|input| parser.parse(input)) {
            Some(Ok((_, value))) => Ok(value),
            _ => Err(self.truncated(at, what)),
        }
    }

    /// The bytes of `count` records of `stride` bytes. An empty table's offset means nothing.
    #[inline]
    pub(crate) fn table(&self, at: usize, count: u32, stride: usize, what: &'static str) -> Result<&'a [u8]> {
        if count == 0 {
            return Ok(&[]);
        }
        let size = stride.checked_mul(count as usize);
        size.and_then(|size| self.data.get(at..)?.get(..size))
            .ok_or_else(|| self.truncated(at, what))
    }

    /// `size` bytes of the data as a part of their own, for a section whose offsets count from its start.
    pub(crate) fn section(&self, at: usize, size: u32, what: &'static str) -> Result<Self> {
        Ok(Self {
            tag: self.tag,
            offset: self.offset.saturating_add(at),
            data: self.table(at, size, 1, what)?,
        })
    }

    /// The C string at byte `at` of the data.
    #[inline]
    pub(crate) fn name(&self, at: u32) -> Result<Name<'a>> {
        let tail = self.data.get(at as usize..).unwrap_or_default();
        match memchr::memchr(0, &tail[..tail.len().min(Name::MAX_LEN + 1)]) {
            Some(length) => Ok(Name(&tail[..length])),
            None => Err(self.error(at as usize, ErrorKind::UnterminatedName { tag: self.tag })),
        }
    }
}

/// Keeps an owned copy in proportion to its part, however often the part's offsets name the same data.
pub(crate) struct Budget<'a> {
    part: Part<'a>,
    left: usize,
}

impl<'a> Budget<'a> {
    pub(crate) fn new(part: Part<'a>) -> Self {
        Self {
            part,
            left: part.data.len().saturating_mul(8).saturating_add(1 << 20),
        }
    }

    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        let refusal = || self.part.error(0, ErrorKind::Repetitive { tag: self.part.tag });
        self.left = self.left.checked_sub(bytes).ok_or_else(refusal)?;
        Ok(())
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) -> Result<Bytes> {
        self.spend(bytes.len())?;
        Ok(Bytes(bytes.to_vec()))
    }

    pub(crate) fn string(&mut self, name: Name<'_>) -> Result<String> {
        self.spend(name.0.len())?;
        Ok(name.to_str().into_owned())
    }
}

/// Lays out a part's data. Offsets and counts are cut to 32 bits as they are written;
/// [`finish`](Self::finish) refuses data so large that this could have changed one.
pub(crate) struct Writer<'a> {
    tag: Tag,
    data: Vec<u8>,
    names: HashMap<&'a str, u32>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(tag: Tag) -> Self {
        Self {
            tag,
            data: Vec::new(),
            names: HashMap::new(),
        }
    }

    pub(crate) fn position(&self) -> u32 {
        self.data.len() as u32
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.data.extend_from_slice(bytes);
    }

    pub(crate) fn words(&mut self, words: &[u32]) {
        self.data.extend(words.iter().flat_map(|word| word.to_le_bytes()));
    }

    /// Leaves room for `count` records that [`patch`](Self::patch) fills in, and gives their offset.
    pub(crate) fn reserve(&mut self, count: usize, stride: usize) -> usize {
        let start = self.data.len();
        self.data.resize(start + count * stride, 0);
        start
    }

    pub(crate) fn patch(&mut self, at: usize, words: &[u32]) {
        for (slot, word) in self.data[at..].as_chunks_mut().0.iter_mut().zip(words) {
            *slot = word.to_le_bytes();
        }
    }

    /// Pads to a multiple of four bytes.
    pub(crate) fn align(&mut self, padding: u8) {
        self.data.resize(self.data.len().next_multiple_of(4), padding);
    }

    /// Appends a C string and gives its offset.
    pub(crate) fn name(&mut self, name: &str) -> Result<u32> {
        if name.contains('\0') || name.len() > Name::MAX_LEN {
            return Err(self.refuse(format!(
                "a name has a NUL in it, or more than {} bytes",
                Name::MAX_LEN
            )));
        }
        let start = self.position();
        self.bytes(name.as_bytes());
        self.data.push(0);
        Ok(start)
    }

    /// The offset of a C string, which is appended unless an earlier call did so.
    pub(crate) fn shared_name(&mut self, name: &'a str) -> Result<u32> {
        if let Some(&offset) = self.names.get(name) {
            return Ok(offset);
        }
        let offset = self.name(name)?;
        self.names.insert(name, offset);
        Ok(offset)
    }

    #[cold]
    pub(crate) fn refuse(&self, why: impl Into<String>) -> Error {
        ErrorKind::Unwritable {
            tag: self.tag,
            why: why.into(),
        }
        .into()
    }

    pub(crate) fn finish(self) -> Result<Vec<u8>> {
        u32::try_from(self.data.len()).map_err(|_| ErrorKind::TooLarge)?;
        Ok(self.data)
    }
}
