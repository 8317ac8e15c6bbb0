//! Why a text cannot be assembled.

use shader_common::{LimitExceeded, Location, text::Printable};

use crate::sm4::model::EncodeError;

/// A text that cannot be assembled.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}{}", .0.1, .0.0.suffix())]
pub struct AssembleError(Box<(Location, AssembleErrorKind)>);

impl AssembleError {
    pub(super) fn new(location: Location, kind: impl Into<AssembleErrorKind>) -> Self {
        Self(Box::new((location, kind.into())))
    }

    /// The line and the column, unless the text as a whole is at fault.
    pub fn location(&self) -> Location {
        self.0.0
    }

    /// The cause.
    pub fn kind(&self) -> &AssembleErrorKind {
        &self.0.1
    }
}

/// The cause of an [`AssembleError`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum AssembleErrorKind {
    #[error("the text is empty")]
    Empty,
    #[error("no line gives a stage and a shader model from 4.0 to 5.1, such as `ps_5_0`")]
    NoVersion,
    #[error("a second shader starts here; a text holds one")]
    SecondShader,
    #[error("the text has a terminal's colour codes; save it without them")]
    ColourCodes,
    #[error("expected {expected}, found {}", found_text(.found))]
    Expected { expected: &'static str, found: String },
    #[error("unknown instruction `{}`", Printable(.0))]
    UnknownInstruction(String),
    #[error("this instruction has no suffix `_{}`", Printable(.0))]
    UnknownSuffix(String),
    #[error("`{0}` in a float operand is ambiguous: write `{0}.0` for the number, or hex for bits")]
    IntegerAsFloat(i64),
    #[error("the container has no shader model 4 or 5 code to replace")]
    NoCodeToReplace,
    #[error(transparent)]
    Encode(#[from] EncodeError),
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    #[error(transparent)]
    Container(#[from] crate::Error),
}

fn found_text(found: &str) -> String {
    if found.is_empty() {
        "the end of the line".into()
    } else {
        format!("`{}`", Printable(found))
    }
}
