//! The container: a header, a table of offsets, and tagged parts.
//!
//! | Offset | Field |
//! |---|---|
//! | 0 | `DXBC`, for DXIL too |
//! | 4 | checksum |
//! | 20 | major and minor version, 16 bits each |
//! | 24 | size of the whole container |
//! | 28 | part count |
//! | 32 | one offset per part |
//!
//! A part is a tag, a size and the data. Parts need not be aligned.

mod owned;
mod tag;

pub use owned::{ContainerBuf, PartBuf};
pub use tag::Tag;

use shader_common::{Limit, Limits};

use crate::{
    Checksum, ChecksumState, Error, ErrorKind, Result,
    bytes::{halves, words},
};

pub(crate) const HEADER_SIZE: usize = 32;
pub(crate) const PART_HEADER_SIZE: usize = 8;

/// One part of a [`Container`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    /// What kind of part it is.
    pub tag: Tag,
    /// Where `data` starts in the file. Errors count from the file's start.
    pub offset: usize,
    /// The bytes after the tag and the size.
    pub data: &'a [u8],
}

impl<'a> Part<'a> {
    /// A part's data on its own, outside any container.
    #[inline]
    pub const fn new(tag: Tag, data: &'a [u8]) -> Self {
        Self { tag, offset: 0, data }
    }
}

/// A container whose header and part table are sound. It borrows the file and allocates nothing.
///
/// To change one, make a [`ContainerBuf`] of it.
#[derive(Clone, Copy, Debug)]
pub struct Container<'a> {
    bytes: &'a [u8],
    trailing: &'a [u8],
    offsets: &'a [[u8; 4]],
    checksum: Checksum,
    version: [u16; 2],
}

impl<'a> Container<'a> {
    /// The first four bytes of every container.
    pub const MAGIC: [u8; 4] = *b"DXBC";

    /// Reads the header and finds every part. It neither looks into the parts nor checks the checksum.
    pub fn parse(file: &'a [u8]) -> Result<Self> {
        let header = nom::Parser::parse(&mut (words::<1>, words::<4>, words::<3>), file);
        let (Ok((_, (_, digest, [version, size, count]))), true) = (header, file.starts_with(&Self::MAGIC))
        else {
            return Err(header_error(file));
        };
        let Some((bytes, trailing)) = file.split_at_checked(size as usize) else {
            return Err(Error::at_byte(
                24,
                ErrorKind::TruncatedContainer {
                    declared: size,
                    actual: file.len(),
                },
            ));
        };
        let offsets = bytes
            .get(HEADER_SIZE..)
            .and_then(|body| body.as_chunks().0.get(..count as usize));
        let offsets =
            offsets.ok_or_else(|| Error::at_byte(28, ErrorKind::PartTableTooLong { count, size }))?;
        let checksum = Checksum(std::array::from_fn(|index| {
            digest[index / 4].to_le_bytes()[index % 4]
        }));
        let container = Self {
            bytes,
            trailing,
            offsets,
            checksum,
            version: halves(version),
        };
        container.check_parts()?;
        Ok(container)
    }

    fn check_parts(&self) -> Result<()> {
        let body_start = HEADER_SIZE + 4 * self.offsets.len();
        let mut room = self.bytes.len() - body_start;
        for (index, &offset) in self.offsets.iter().enumerate() {
            let offset = u32::from_le_bytes(offset);
            let entry = HEADER_SIZE + 4 * index;
            let header = self.part_header(offset).filter(|_| offset as usize >= body_start);
            let (tag, declared, rest) =
                header.ok_or_else(|| Error::at_byte(entry, ErrorKind::PartOutOfBounds { index, offset }))?;
            if declared as usize > rest.len() {
                let kind = ErrorKind::PartTooLong {
                    tag,
                    declared,
                    left: rest.len(),
                };
                return Err(Error::at_byte(offset as usize, kind));
            }
            // Without this, a small file could name one large part any number of times.
            room = room
                .checked_sub(PART_HEADER_SIZE + declared as usize)
                .ok_or_else(|| Error::at_byte(entry, ErrorKind::PartsOverlap))?;
        }
        Ok(())
    }

    #[inline]
    fn part_header(&self, offset: u32) -> Option<(Tag, u32, &'a [u8])> {
        let (rest, [tag, size]) = words(self.bytes.get(offset as usize..)?).ok()?;
        Some((Tag(tag.to_le_bytes()), size, rest))
    }

    /// What is made for each part is many times the twelve bytes that a part can be.
    pub(crate) fn check_size(&self, limits: &Limits) -> Result<()> {
        limits.check(Limit::InputBytes, self.bytes.len())?;
        Ok(limits.check(Limit::Resources, self.offsets.len())?)
    }

    /// The parts, in the order of the table.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = Part<'a>> + Clone + use<'a> {
        let container = *self;
        self.offsets.iter().map_while(move |&offset| {
            let offset = u32::from_le_bytes(offset);
            let (tag, size, rest) = container.part_header(offset)?;
            Some(Part {
                tag,
                offset: offset as usize + PART_HEADER_SIZE,
                data: rest.get(..size as usize)?,
            })
        })
    }

    /// The first part with this tag.
    #[inline]
    pub fn part(&self, tag: Tag) -> Option<Part<'a>> {
        self.parts().find(|part| part.tag == tag)
    }

    /// The first part with this tag, or an error that names the tag.
    #[inline]
    pub fn require(&self, tag: Tag) -> Result<Part<'a>> {
        self.part(tag).ok_or_else(|| ErrorKind::MissingPart(tag).into())
    }

    /// The shader model 4 or 5 code: the part `SHEX` or `SHDR`.
    #[inline]
    pub fn sm4_code(&self) -> Option<Part<'a>> {
        self.parts().find(|part| part.tag.is_sm4_code())
    }

    /// The container's bytes, up to its declared size.
    #[inline]
    pub const fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// What the file holds after the container's declared size.
    pub const fn trailing_bytes(&self) -> &'a [u8] {
        self.trailing
    }

    /// The major and minor version of the container format: 1 and 0 in every known file.
    pub const fn version(&self) -> [u16; 2] {
        self.version
    }

    /// The checksum in the header.
    #[inline]
    pub const fn stored_checksum(&self) -> Checksum {
        self.checksum
    }

    /// Hashes the container, unless the stored value is zero or a bypass, and compares.
    #[inline]
    pub fn checksum_state(&self) -> ChecksumState {
        match self.checksum.marker() {
            Some(state) => state,
            None if self.checksum == Checksum::of(self.bytes) => ChecksumState::Valid,
            None => ChecksumState::Wrong,
        }
    }
}

#[cold]
fn header_error(file: &[u8]) -> Error {
    match file.first_chunk() {
        _ if file.is_empty() => ErrorKind::Empty.into(),
        Some(&found) if found != Container::MAGIC => {
            Error::at_byte(0, ErrorKind::NotAContainer { found: Tag(found) })
        }
        _ => Error::at_byte(file.len(), ErrorKind::TruncatedHeader),
    }
}
