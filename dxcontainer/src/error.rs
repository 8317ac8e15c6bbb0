//! Why a container or one of its parts cannot be read or written.

use shader_common::{Code, LimitExceeded, Location, text::Printable};

use crate::{
    Tag,
    sm4::{DecodeError, DecodeErrorKind},
};

/// The result of reading or writing a container or a part.
pub type Result<T, E = Error> = std::result::Result<T, E>;

shader_common::located_error! {
    /// What went wrong, and where: at a byte offset in the whole file, or a line and column.
    #[derive(Clone, PartialEq, Eq)]
    pub struct Error(ErrorKind);
}

/// The place in a file of a `location` in what lies at its byte `start`.
pub(crate) fn shifted(mut location: Location, start: usize) -> Location {
    if let Location::Byte { offset } | Location::Instruction { offset, .. } = &mut location {
        *offset = offset.saturating_add(start as u32);
    }
    location
}

impl Error {
    /// An error at a byte of the file.
    #[cold]
    pub(crate) fn at_byte(offset: usize, kind: ErrorKind) -> Self {
        Self::new(kind, Location::byte(offset))
    }

    /// The same error, for a container that starts at byte `start` of the file.
    pub(crate) fn shifted(self, start: usize) -> Self {
        self.relocated(|location| shifted(location, start))
    }
}

impl From<DecodeError> for Error {
    #[cold]
    fn from(error: DecodeError) -> Self {
        Self::new(ErrorKind::Code(*error.kind()), error.location())
    }
}

/// A name from the input as a message quotes it: escaped, and cut short if it is very long.
pub(crate) fn quoted(name: &str) -> String {
    const MOST_BYTES: usize = 100;
    let (shown, rest) = name.split_at(name.floor_char_boundary(MOST_BYTES));
    format!(
        "`{}{}`",
        Printable(shown),
        if rest.is_empty() { "" } else { "..." }
    )
}

/// The cause of an [`Error`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(
    missing_docs,
    reason = "each variant's message says what it and its fields are"
)]
pub enum ErrorKind {
    #[error("the input is empty")]
    Empty,
    #[error("not a container: it starts with `{found}`, not `DXBC`")]
    NotAContainer { found: Tag },
    #[error("the container's header is cut short")]
    TruncatedHeader,
    #[error("the container declares {declared} bytes but only {actual} are there")]
    TruncatedContainer { declared: u32, actual: usize },
    #[error("a table of {count} parts does not fit in a container of {size} bytes")]
    PartTableTooLong { count: u32, size: u32 },
    #[error("part {index} is said to start at byte {offset:#x}, outside the container's body")]
    PartOutOfBounds { index: usize, offset: u32 },
    #[error("part {tag} declares {declared} bytes but {left} remain")]
    PartTooLong { tag: Tag, declared: u32, left: usize },
    #[error("the parts overlap: together they are larger than the container")]
    PartsOverlap,
    #[error("the container has no {0} part")]
    MissingPart(Tag),
    #[error("part {tag} is not {expected}")]
    WrongPart { tag: Tag, expected: &'static str },
    #[error("{what} runs past the end of part {tag}")]
    Truncated { tag: Tag, what: &'static str },
    #[error("{what} cannot be {value} in part {tag}")]
    BadValue {
        tag: Tag,
        what: &'static str,
        value: u32,
    },
    #[error("a name in part {tag} has no end within the part or within {max} bytes", max = crate::Name::MAX_LEN)]
    UnterminatedName { tag: Tag },
    #[error("part {tag} refers to the same data so often that it would grow out of all proportion")]
    Repetitive { tag: Tag },
    #[error("a part's tag is four bytes, such as `RTS0`; `{}` is not", .0.escape_debug())]
    BadTag(String),
    #[error("part {tag} cannot be written: {why}")]
    Unwritable { tag: Tag, why: String },
    #[error("the container would be larger than 4 GiB")]
    TooLarge,
    #[error("{0}")]
    RootSignatureText(String),
    #[error("{message}")]
    InvalidRootSignature { code: Code, message: String },
    #[error("static sampler {index} has flags that only version 1.2 can hold")]
    SamplerNeedsVersion12 { index: usize },
    #[error("root signature versions are 1.0, 1.1 and 1.2; `{}` is none of them", .0.escape_debug())]
    UnknownRootSignatureVersion(String),
    #[error(transparent)]
    Code(DecodeErrorKind),
    #[error("line {line} of the code in part {tag}, column {column}: {cause}")]
    DumpedCode {
        tag: Tag,
        line: u32,
        column: u32,
        cause: String,
    },
    #[error("this dump is of version {0}, and only version {known} is known", known = crate::dump::Version::CURRENT)]
    DumpVersion(u32),
    #[error("the container holds no shader")]
    NoShader,
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}
