//! What a `check` function finds.

use std::{borrow::Cow, fmt};

use crate::Location;

crate::named_enum! {
    /// How bad a finding is.
    pub enum Severity {
        /// Usable, but probably not what was meant.
        Warning = "warning",
        /// A runtime or a driver would refuse it.
        Error = "error",
    }
}

/// The stable, kebab-case name of the rule behind a [`Diagnostic`], such as `range-overlap`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Code(Cow<'static, str>);

impl Code {
    /// The code with this name.
    pub const fn new(name: &'static str) -> Self {
        Self(Cow::Borrowed(name))
    }

    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// One finding about an input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Diagnostic {
    /// The rule that was broken.
    pub code: Code,
    /// How bad it is.
    pub severity: Severity,
    /// Where it is.
    pub location: Location,
    /// What is wrong, for a person.
    pub message: String,
}

impl Diagnostic {
    /// A finding that makes the input unusable.
    pub fn error(code: Code, location: Location, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Error,
            location,
            message: message.into(),
        }
    }

    /// A finding that leaves the input usable.
    pub fn warning(code: Code, location: Location, message: impl Into<String>) -> Self {
        Self {
            code,
            severity: Severity::Warning,
            location,
            message: message.into(),
        }
    }

    /// Whether the severity is [`Severity::Error`].
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}[{}]: {}{}",
            self.severity,
            self.code,
            self.message,
            self.location.suffix()
        )
    }
}
