//! What can go wrong, and where.

use std::fmt;

use shader_common::{Code, Diagnostic, LimitExceeded, Location, text::Printable};

shader_common::located_error! {
    /// A failure, with a line and column for text, or a byte offset for tokens.
    #[derive(Clone, PartialEq, Eq)]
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
    /// There is nothing to read.
    #[error("the input is empty")]
    Empty,
    /// The text does not follow the grammar.
    #[error("expected {expected}, found {}", Printable(found))]
    Expected {
        /// What would have been right.
        expected: &'static str,
        /// What is there.
        found: String,
    },
    /// A word is not in the set that belongs at its place.
    #[error("`{}` is not a known {set}", Printable(name))]
    UnknownName {
        /// The set.
        set: &'static str,
        /// The word.
        name: String,
    },
    /// A number does not fit the bits that the format has for it.
    #[error("{value} is out of range for {what}")]
    OutOfRange {
        /// What the number is.
        what: &'static str,
        /// The number.
        value: String,
    },
    /// An instruction has too few or too many operands.
    #[error("{opcode} takes {dst} destination and {src} source operands")]
    OperandCount {
        /// The mnemonic.
        opcode: &'static str,
        /// The right number of destinations.
        dst: usize,
        /// The right number of sources.
        src: usize,
    },
    /// The tokens end inside the header or an item.
    #[error("the tokens end too early")]
    Truncated,
    /// The header counts more words than there are.
    #[error("the header declares a body of {declared} words but {left} follow")]
    BodyTooLong {
        /// The header's count.
        declared: u32,
        /// The words that follow the header.
        left: usize,
    },
    /// Tokens or a model have a shape that the format does not define.
    #[error("{0}")]
    Malformed(&'static str),
    /// The tokens number their opcodes as another project or release does.
    #[error("these tokens are numbered as {0} numbers them; use its text, which every release shares")]
    OtherRelease(&'static str),
    /// An opcode was removed from TGSI and has no number to write.
    #[error("{0} has no token number any more; `Program::modernize` rewrites it")]
    RemovedOpcode(&'static str),
    /// A feature of the 2009 format has no modern form.
    #[error("{0} cannot be upgraded to modern TGSI")]
    NotUpgradable(String),
    /// The input asks for more than a limit allows.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

impl ErrorKind {
    /// The code under which `check` reports it.
    pub fn code(&self) -> Code {
        Code::new(match self {
            Self::Empty => "empty-input",
            Self::Expected { .. } => "syntax",
            Self::UnknownName { .. } => "unknown-name",
            Self::OutOfRange { .. } => "out-of-range",
            Self::OperandCount { .. } => "operand-count",
            Self::Truncated | Self::BodyTooLong { .. } => "truncated",
            Self::Malformed(_) => "malformed",
            Self::OtherRelease(_) => "other-release",
            Self::RemovedOpcode(_) => "removed-opcode",
            Self::NotUpgradable(_) => "not-upgradable",
            Self::Limit(_) => "limit-exceeded",
        })
    }

    pub(crate) fn at(self, location: Location) -> Error {
        Error::new(self, location)
    }

    #[cold]
    pub(crate) fn out_of_range(what: &'static str, value: impl fmt::Display) -> Self {
        Self::OutOfRange {
            what,
            value: value.to_string(),
        }
    }
}

/// A count or an index in the narrower type that the format has for it.
pub(crate) fn narrow<T: TryFrom<usize>>(what: &'static str, value: usize) -> Result<T, ErrorKind> {
    T::try_from(value).map_err(|_| ErrorKind::out_of_range(what, value))
}
