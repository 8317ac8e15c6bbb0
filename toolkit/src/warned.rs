//! A result together with what its user should know.

use shader_common::Diagnostic;

/// A result, and the warnings about the input that it was made from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warned<T> {
    /// The result.
    pub value: T,
    /// Their locations are places in the input.
    pub warnings: Vec<Diagnostic>,
}

impl<T> From<T> for Warned<T> {
    fn from(value: T) -> Self {
        Self {
            value,
            warnings: Vec::new(),
        }
    }
}
