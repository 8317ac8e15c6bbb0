//! What can go wrong, and where.

use shader_common::{Code, Diagnostic, LimitExceeded, Location, text::Printable};

use crate::{Opcode, Register, Version};

/// The result of a call that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

shader_common::located_error! {
    /// A failure, with its place in the input: a line and column for text, a byte offset for tokens.
    pub struct Error(ErrorKind);
}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self::error(error.kind().code(), error.location(), error.kind().to_string())
    }
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data ends inside the named structure.
    #[error("the data ends inside {0}")]
    Truncated(&'static str),
    /// A number is none of those that the format defines at its place.
    #[error("{value:#x} is not a known {set}")]
    UnknownValue {
        /// What the number should be.
        set: &'static str,
        /// The number.
        value: u32,
    },
    /// A structure has a shape that the format does not define.
    #[error("{0}")]
    Malformed(&'static str),
    /// An instruction has too few or too many operands.
    #[error("`{opcode}` takes {expected} operands here")]
    OperandCount {
        /// The opcode.
        opcode: Opcode,
        /// The right number.
        expected: u8,
    },
    /// The text does not follow the grammar.
    #[error("expected {expected}, found {}", Printable(found))]
    Expected {
        /// What would have been right.
        expected: &'static str,
        /// What is there.
        found: String,
    },
    /// The text says something for which the version has no tokens.
    #[error("{what} has no encoding in {version}")]
    NoEncoding {
        /// What it says.
        what: String,
        /// The shader's version.
        version: Version,
    },
    /// The code names a register that the version does not have, or not for this use.
    #[error("{version} cannot use `{register}` here")]
    Register {
        /// The register.
        register: Register,
        /// The shader's version.
        version: Version,
    },
    /// The code uses an input or an output to which no `dcl` gives a semantic.
    #[error("`{0}` is not declared")]
    Undeclared(Register),
    /// A preshader has an operation that cannot be evaluated.
    #[error("the preshader operation `{0}` cannot be evaluated")]
    NotEvaluable(crate::preshader::Operation),
    /// The input asks for more than a limit allows.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

impl ErrorKind {
    /// The code under which `check` reports it.
    pub fn code(&self) -> Code {
        Code::new(match self {
            Self::Truncated(_) => "truncated",
            Self::UnknownValue { .. } => "unknown-value",
            Self::Malformed(_) => "malformed",
            Self::OperandCount { .. } => "operand-count",
            Self::Expected { .. } => "syntax",
            Self::NoEncoding { .. } => "no-encoding",
            Self::Register { .. } => "register",
            Self::Undeclared(_) => "undeclared",
            Self::NotEvaluable(_) => "not-evaluable",
            Self::Limit(_) => "limit-exceeded",
        })
    }

    /// This cause, at a place.
    #[cold]
    pub fn at(self, location: Location) -> Error {
        Error::new(self, location)
    }

    #[cold]
    pub(crate) fn unknown(set: &'static str, value: u32) -> Self {
        Self::UnknownValue { set, value }
    }
}
