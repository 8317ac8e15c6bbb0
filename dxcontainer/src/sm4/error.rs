//! Why code cannot be decoded.

use super::{Opcode, Version};

shader_common::located_error! {
    /// Code that cannot be decoded.
    #[derive(Clone, PartialEq, Eq)]
    pub struct DecodeError(DecodeErrorKind);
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
