//! What can go wrong.

use std::fmt;

use shader_common::{LimitExceeded, Location};

use crate::{Id, grammar::Kind};

/// Why something failed, and where in the input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, Location)>);

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, location: Location) -> Self {
        Self(Box::new((kind, location)))
    }

    /// The cause.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.0
    }

    /// The place.
    pub fn location(&self) -> Location {
        self.0.1
    }
}

impl From<ErrorKind> for Error {
    fn from(kind: ErrorKind) -> Self {
        Self::new(kind, Location::Unknown)
    }
}

impl From<LimitExceeded> for Error {
    fn from(limit: LimitExceeded) -> Self {
        ErrorKind::Limit(limit).into()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Location::Unknown => self.kind().fmt(f),
            location => write!(f, "{} (at {location})", self.kind()),
        }
    }
}

impl std::error::Error for Error {}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum ErrorKind {
    #[error("the input is empty")]
    Empty,
    #[error("not a SPIR-V module: it does not start with the magic number 0x07230203")]
    NotSpirv,
    #[error("the module ends inside its 20-byte header")]
    TruncatedHeader,
    #[error("the module ends inside a word: its length is not a multiple of 4 bytes")]
    PartialWord,
    #[error("an instruction has a word count of 0")]
    ZeroWordCount,
    #[error("an instruction declares {declared} words but {left} remain")]
    TruncatedInstruction { declared: usize, left: usize },
    #[error("opcode {0} is not in the grammar")]
    UnknownOpcode(u16),
    #[error("{value} is no {kind:?} in the grammar")]
    UnknownEnumerant { kind: Kind, value: u32 },
    #[error("{0} lacks an operand")]
    MissingOperand(&'static str),
    #[error("{0} has more operands than it takes")]
    ExtraOperands(&'static str),
    #[error("a string has no final NUL")]
    UnterminatedString,
    #[error("a literal takes its width from {0}, which is not numeric")]
    NotNumeric(Id),
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}
