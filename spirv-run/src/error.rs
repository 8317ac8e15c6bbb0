//! Why a run cannot start.

use spirv_types::shader_common::{Location, text::Printable};

/// Why a shader or a job is refused. What goes wrong while a shader runs is a [`Report`](crate::Report).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The module's declarations cannot be read.
    #[error(transparent)]
    Module(#[from] spirv_types::Error),
    /// The module needs something that is not built.
    #[error("cannot run {}", Printable(what))]
    Unsupported {
        /// The instruction, type or built-in, by name.
        what: String,
        /// Where the module has it.
        location: Location,
    },
    /// The module breaks a rule of SPIR-V.
    #[error("invalid SPIR-V: {}", Printable(why))]
    Invalid {
        /// The rule.
        why: String,
        /// Where the module breaks it.
        location: Location,
    },
    /// The job does not fit the shader.
    #[error("`{}`: {}", Printable(key), Printable(why))]
    Job {
        /// The path to the part of the job, such as `resources.u0`.
        key: String,
        /// What is wrong with it.
        why: String,
    },
    /// The shader or the job is larger than a limit allows.
    #[error("more than {limit} {what}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// The most that is allowed.
        limit: u64,
    },
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// Where in the module the cause is.
    pub fn location(&self) -> Location {
        match self {
            Self::Module(error) => error.location(),
            Self::Unsupported { location, .. } | Self::Invalid { location, .. } => *location,
            Self::Job { .. } | Self::TooLarge { .. } => Location::Unknown,
        }
    }

    /// A fault in the part of a job at `key`.
    pub fn job(key: impl Into<String>, why: impl Into<String>) -> Self {
        Self::Job {
            key: key.into(),
            why: why.into(),
        }
    }

    #[cold]
    pub(crate) fn unsupported(what: impl Into<String>) -> Self {
        Self::Unsupported {
            what: what.into(),
            location: Location::Unknown,
        }
    }

    #[cold]
    pub(crate) fn invalid(why: impl Into<String>) -> Self {
        Self::Invalid {
            why: why.into(),
            location: Location::Unknown,
        }
    }

    /// Gives the error a location, unless it has a closer one.
    pub(crate) fn at(mut self, place: Location) -> Self {
        if let Self::Unsupported { location, .. } | Self::Invalid { location, .. } = &mut self
            && *location == Location::Unknown
        {
            *location = place;
        }
        self
    }
}

/// A list of names for a message, cut short if it is long.
pub(crate) fn listed(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const MOST: usize = 40;
    let mut names = names.into_iter();
    let mut shown: Vec<String> = names
        .by_ref()
        .take(MOST)
        .map(|name| name.as_ref().to_owned())
        .collect();
    if names.next().is_some() {
        shown.push("...".to_owned());
    }
    if shown.is_empty() {
        "none".to_owned()
    } else {
        shown.join(", ")
    }
}
