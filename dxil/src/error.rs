//! Why a module cannot be read or written.

use shader_common::{LimitExceeded, Location};

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A cause, and where in the input it lies.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.0, .0.1.suffix())]
pub struct Error(Box<(ErrorKind, Location)>);

/// What went wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The data is neither a DXIL part nor bitcode.
    #[error("this is neither a DXIL program nor LLVM bitcode")]
    NotBitcode,
    /// Something reaches past the end of its block or of the data.
    #[error("the bitcode ends too early")]
    Truncated,
    /// A rule of the format is broken.
    #[error("{0}")]
    Malformed(&'static str),
    /// A number names something that is not there.
    #[error("there is no {what} {number}")]
    NoSuch {
        /// The kind of thing.
        what: &'static str,
        /// Its number.
        number: u64,
    },
    /// LLVM has this, but DXIL does not.
    #[error("DXIL has no {what} {number}")]
    NotDxil {
        /// The kind of thing.
        what: &'static str,
        /// Its code.
        number: u64,
    },
    /// A field of a metadata node is missing or has the wrong kind.
    #[error("field {field} of this metadata node is not {expected}")]
    Field {
        /// The field, from 0.
        field: usize,
        /// What belongs there.
        expected: &'static str,
    },
    /// The module lacks named metadata that every shader has.
    #[error("the module has no `{0}` metadata")]
    MissingMetadata(&'static str),
    /// The text has something else in place of this.
    #[error("expected {0}")]
    Expected(&'static str),
    /// The text has something else in place of this word or mark.
    #[error("expected `{0}`")]
    ExpectedToken(&'static str),
    /// The text uses a name that it does not define.
    #[error("this {0} is not defined")]
    Undefined(&'static str),
    /// The input asks for more than a limit allows.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

impl Error {
    /// What went wrong.
    pub fn kind(&self) -> &ErrorKind {
        &self.0.0
    }

    /// Where.
    pub fn location(&self) -> Location {
        self.0.1
    }
}

impl ErrorKind {
    #[cold]
    pub(crate) fn at(self, location: Location) -> Error {
        Error(Box::new((self, location)))
    }

    #[cold]
    pub(crate) fn at_byte(self, offset: u32) -> Error {
        self.at(Location::Byte { offset })
    }
}
