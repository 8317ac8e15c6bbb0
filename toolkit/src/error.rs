//! One error for all formats, made from those of their crates.

use std::fmt::{self, Display};

use dxcontainer::sm4::{AssembleError, AssembleErrorKind, DisassembleError};
use shader_common::{Code, Diagnostic, LimitExceeded, Location, text::Printable};
use spirv_types::builtins;

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed, and where in its input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    location: Location,
    message: String,
    is_about_other_input: bool,
}

/// What a caller can do about an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes are in no known format. They may still hold shaders that [`scan`](crate::scan()) finds.
    Unrecognised,
    /// The format is known, and is not one that the call takes.
    WrongFormat,
    /// The input is damaged, or breaks a rule of its format.
    Unreadable,
    /// The input is past one of the [`Limits`](shader_common::Limits).
    LimitExceeded,
    /// The container's checksum is wrong.
    Checksum,
    /// The shader can be translated once the option with this name says more.
    NeedsOption(&'static str),
    /// The shader is sound, but the target or the options cannot express it.
    Untranslatable,
}

impl ErrorKind {
    /// Its stable name, such as `limit-exceeded`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Unrecognised => "unrecognised",
            Self::WrongFormat => "wrong-format",
            Self::Unreadable => "unreadable",
            Self::LimitExceeded => "limit-exceeded",
            Self::Checksum => "checksum",
            Self::NeedsOption(_) => "needs-option",
            Self::Untranslatable => "untranslatable",
        }
    }

    /// The code under which `check` reports a file that it could not read for this reason.
    pub const fn code(self) -> Code {
        Code::new(match self {
            Self::LimitExceeded => self.name(),
            _ => Self::Unreadable.name(),
        })
    }
}

impl Error {
    /// An error about the input as a whole. Control characters are escaped, since a message may quote a name.
    pub fn new(kind: ErrorKind, message: impl Display) -> Self {
        Self {
            kind,
            location: Location::Unknown,
            message: Printable(&message.to_string()).to_string(),
            is_about_other_input: false,
        }
    }

    /// The same error at a place.
    #[must_use]
    pub fn at(self, location: Location) -> Self {
        Self { location, ..self }
    }

    pub(crate) fn unreadable(message: impl Display) -> Self {
        Self::new(ErrorKind::Unreadable, message)
    }

    /// A reader's error. Each crate has a variant for a limit, which `is_limit` tells of.
    fn of_reader(message: impl Display, is_limit: bool) -> Self {
        let kind = if is_limit {
            ErrorKind::LimitExceeded
        } else {
            ErrorKind::Unreadable
        };
        Self::new(kind, message)
    }

    pub(crate) fn about_other_input(error: impl Into<Self>) -> Self {
        Self {
            is_about_other_input: true,
            ..error.into()
        }
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The place in the input.
    pub fn location(&self) -> Location {
        self.location
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the fault lies in the second input of a call that has two.
    pub fn is_about_other_input(&self) -> bool {
        self.is_about_other_input
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.message, self.location.suffix())
    }
}

impl std::error::Error for Error {}

impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        Self::error(error.kind.code(), error.location, error.message)
    }
}

impl From<LimitExceeded> for Error {
    fn from(limit: LimitExceeded) -> Self {
        Self::new(ErrorKind::LimitExceeded, limit)
    }
}

impl From<vsir::Error> for Error {
    fn from(error: vsir::Error) -> Self {
        use vsir::ErrorKind as Cause;

        let kind = match error.kind() {
            Cause::Unrecognised => ErrorKind::Unrecognised,
            Cause::Foreign(_) => ErrorKind::WrongFormat,
            Cause::Empty | Cause::Invalid(_) | Cause::Nesting(_) => ErrorKind::Unreadable,
            Cause::Limit(_) => ErrorKind::LimitExceeded,
            Cause::Checksum => ErrorKind::Checksum,
            Cause::NeedsOption { option, .. } => ErrorKind::NeedsOption(option),
            _ => ErrorKind::Untranslatable,
        };
        Self::new(kind, error.kind()).at(error.location())
    }
}

#[cfg(feature = "bincode")]
impl From<vsir::pack::Error> for Error {
    fn from(error: vsir::pack::Error) -> Self {
        Self::unreadable(error)
    }
}

#[cfg(feature = "naga")]
impl From<vsir::WgslError> for Error {
    fn from(error: vsir::WgslError) -> Self {
        Self::new(ErrorKind::Untranslatable, error)
    }
}

impl From<dxcontainer::Error> for Error {
    fn from(error: dxcontainer::Error) -> Self {
        let is_limit = matches!(error.kind(), dxcontainer::ErrorKind::Limit(_));
        Self::of_reader(error.kind(), is_limit).at(error.location())
    }
}

impl From<AssembleError> for Error {
    fn from(error: AssembleError) -> Self {
        let is_limit = matches!(error.kind(), AssembleErrorKind::Limit(_));
        Self::of_reader(error.kind(), is_limit).at(error.location())
    }
}

impl From<DisassembleError> for Error {
    fn from(error: DisassembleError) -> Self {
        match error {
            DisassembleError::Decode(error) => Self::unreadable(error.kind()).at(error.location()),
            DisassembleError::Limit(limit) => limit.into(),
            other => Self::unreadable(other),
        }
    }
}

impl From<spirv_types::Error> for Error {
    fn from(error: spirv_types::Error) -> Self {
        let is_limit = matches!(error.kind(), spirv_types::ErrorKind::Limit(_));
        Self::of_reader(error.kind(), is_limit).at(error.location())
    }
}

impl From<builtins::Error> for Error {
    fn from(error: builtins::Error) -> Self {
        match error {
            builtins::Error::Module(error) => error.into(),
            builtins::Error::Limit(limit) => limit.into(),
            builtins::Error::Call {
                name,
                reason,
                location,
            } => Self::new(
                ErrorKind::Untranslatable,
                format_args!("cannot lower `{name}`: {reason}"),
            )
            .at(location),
            other => Self::unreadable(other),
        }
    }
}

impl From<d3d9::Error> for Error {
    fn from(error: d3d9::Error) -> Self {
        let is_limit = matches!(error.kind(), d3d9::ErrorKind::Limit(_));
        Self::of_reader(error.kind(), is_limit).at(error.location())
    }
}

impl From<dxil::Error> for Error {
    fn from(error: dxil::Error) -> Self {
        let is_limit = matches!(error.kind(), dxil::ErrorKind::Limit(_));
        Self::of_reader(error.kind(), is_limit).at(error.location())
    }
}

impl From<tgsi::Error> for Error {
    fn from(error: tgsi::Error) -> Self {
        let is_limit = matches!(error.kind(), tgsi::ErrorKind::Limit(_));
        Self::of_reader(error.kind(), is_limit).at(error.location())
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        let message = error.to_string();
        let place = format!(" at line {} column {}", error.line(), error.column());
        let Some(cause) = message.strip_suffix(&place) else {
            return Self::unreadable(message);
        };

        Self::unreadable(cause).at(Location::Text {
            line: error.line() as u32,
            column: error.column().max(1) as u32,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_in_a_message_cannot_steer_a_terminal() {
        let error = Error::unreadable("cannot lower `a\nb\x1b[2J`");
        assert_eq!(error.message(), r"cannot lower `a\nb\u{1b}[2J`");
        assert_eq!(Error::unreadable(&error), error);
    }
}
