//! The borrowed decoder. It allocates nothing, except to report an error.

mod declaration;
mod instruction;
mod operand;
mod words;

pub use declaration::DeclarationView;
pub use instruction::{Instruction, Instructions};
pub use operand::{MAX_INDEX_DEPTH, Operand, Operands};
use shader_common::{Location, Stage};
pub use words::Words;
pub(super) use words::bytes_of;

use super::{DecodeError, DecodeErrorKind, Version};

/// The code in an `SHDR` or `SHEX` part.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    version: Version,
    /// The two words of the header, then the instructions.
    words: Words<'a>,
    file_offset: u32,
}

impl<'a> Program<'a> {
    /// Reads the header of a code part's `data`, which starts at byte `file_offset` of its file.
    ///
    /// Bytes after the length that the header declares are no part of the program.
    #[inline]
    pub fn parse(data: &'a [u8], file_offset: usize) -> Result<Self, DecodeError> {
        let fail = |at, kind| DecodeError::new(kind, Location::byte(file_offset.saturating_add(at)));
        let words = Words::new(data);
        let (Some(version), Some(declared)) = (words.get(0), words.get(1)) else {
            return Err(fail(0, DecodeErrorKind::NoHeader));
        };
        let version = Version::from_word(version);
        if !matches!(version.major, 4 | 5) {
            return Err(fail(0, DecodeErrorKind::UnsupportedVersion(version)));
        }
        match words.split(declared as usize) {
            Some((words, _)) if declared >= 2 => Ok(Self {
                version,
                words,
                file_offset: u32::try_from(file_offset).unwrap_or(u32::MAX),
            }),
            _ => Err(fail(
                4,
                DecodeErrorKind::ProgramLength {
                    declared,
                    present: words.len(),
                },
            )),
        }
    }

    /// The stage and the shader model.
    #[inline]
    pub fn version(&self) -> Version {
        self.version
    }

    /// The stage, if it is a known one.
    #[inline]
    pub fn stage(&self) -> Option<Stage> {
        self.version.stage()
    }

    /// All words, the header's two included.
    #[inline]
    pub fn words(&self) -> Words<'a> {
        self.words
    }

    /// The declarations and instructions, in order.
    #[inline]
    pub fn instructions(&self) -> Instructions<'a> {
        Instructions::new(self.words.skip(2), self.file_offset.saturating_add(8))
    }
}
