//! How a job is run.

use std::{fmt, num::NonZeroUsize, sync::Arc};

use crate::outcome::Kind;

/// The checks, budgets and threads of a run.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// What is reported. By default, all.
    pub checks: Checks,
    /// The most instructions that one invocation may run. By default, 10 million.
    pub max_steps: u64,
    /// The most work that all invocations may do together, in steps. By default, 200 billion.
    ///
    /// It bounds the run's time: 64 invocations run in step and are paid for even while some wait, and a
    /// slow instruction counts as several.
    pub max_total_steps: u64,
    /// How many threads a run without checks may use. By default, one for each core. Without the feature
    /// `threads`, always one.
    pub threads: Option<NonZeroUsize>,
    /// Told how far a long run has come.
    pub progress: Option<Progress>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            checks: Checks::ALL,
            max_steps: 10_000_000,
            max_total_steps: 200_000_000_000,
            threads: None,
            progress: None,
        }
    }
}

impl Options {
    /// The defaults, with these checks.
    pub fn with_checks(checks: Checks) -> Self {
        Self {
            checks,
            ..Self::default()
        }
    }
}

/// A set of the kinds of report. [`Kind::StepLimit`] is reported whatever the set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Checks(u8);

impl Checks {
    /// Every check.
    pub const ALL: Self = Self(((1 << Kind::ALL.len()) - 1) & !(1 << Kind::StepLimit as u8));
    /// No check, which is the fastest and the only way to use several threads.
    pub const NONE: Self = Self(0);

    /// The same, but for one kind.
    #[must_use]
    pub const fn without(self, kind: Kind) -> Self {
        Self(self.0 & !(1 << kind as u8))
    }

    /// Whether this kind is checked for.
    pub const fn has(self, kind: Kind) -> bool {
        self.0 & 1 << kind as u8 != 0
    }
}

/// A function that is called with how many parts of a run have begun, and how many there are.
#[derive(Clone)]
pub struct Progress(Arc<dyn Fn(u64, u64) + Send + Sync>);

impl Progress {
    /// It is called about every millisecond, from any thread.
    pub fn new(tell: impl Fn(u64, u64) + Send + Sync + 'static) -> Self {
        Self(Arc::new(tell))
    }

    pub(crate) fn tell(&self, begun: u64, all: u64) {
        (self.0)(begun, all);
    }
}

impl fmt::Debug for Progress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Progress")
    }
}
