//! Why a text cannot be assembled.

use shader_common::{LimitExceeded, text::Printable};

use crate::sm4::model::EncodeError;

shader_common::located_error! {
    /// A text that cannot be assembled. It has a line and a column, unless the text as a whole is at fault.
    #[derive(Clone, PartialEq, Eq)]
    pub struct AssembleError(AssembleErrorKind);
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
