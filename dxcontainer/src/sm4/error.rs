//! Why code cannot be decoded.

use shader_common::Location;

use super::{Opcode, Version};

/// Code that cannot be decoded. It is one pointer wide, to keep the decoder's results small.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} (at {})", .0.1, .0.0)]
pub struct DecodeError(Box<(Location, DecodeErrorKind)>);

impl DecodeError {
    #[cold]
    #[inline(never)]
    pub(super) fn new(location: Location, kind: DecodeErrorKind) -> Self {
        Self(Box::new((location, kind)))
    }

    /// The place in the file.
    pub fn location(&self) -> Location {
        self.0.0
    }

    /// The cause.
    pub fn kind(&self) -> &DecodeErrorKind {
        &self.0.1
    }
}

/// The cause of a [`DecodeError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum DecodeErrorKind {
    #[error("the code ends before its version and its length")]
    NoHeader,
    #[error("{0} is not shader model 4 or 5")]
    UnsupportedVersion(Version),
    #[error("the code declares {declared} words, but its part holds {present}")]
    ProgramLength { declared: u32, present: usize },
    #[error("an instruction declares {declared} words, where {left} remain")]
    InstructionLength { declared: u32, left: usize },
    #[error("the instruction ends before all its operands")]
    Truncated,
    #[error("unknown opcode {0}")]
    UnknownOpcode(u32),
    #[error("unknown extension word {0:#010x}")]
    UnknownExtension(u32),
    #[error("unknown operand type {0}")]
    UnknownOperandKind(u32),
    #[error("malformed operand word {0:#010x}")]
    MalformedOperand(u32),
    #[error("an operand has a 64-bit index")]
    WideIndex,
    #[error("relative indices nest more than {} deep", super::MAX_INDEX_DEPTH)]
    IndexTooDeep,
    #[error("`{0}` is no declaration")]
    NotADeclaration(Opcode),
    #[error("`{0}` has the wrong kind of register, or the wrong indices")]
    DeclarationOperand(Opcode),
}
