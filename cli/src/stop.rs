//! Why a verb ends early, and the exit status for it.

use std::process::ExitCode;

use crate::{input::Input, output, problem::Problem};

pub type Result<T = (), E = Stop> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Stop {
    /// An input is bad, or an output cannot be written.
    Problem(Box<Problem>),
    /// The same, and the user has been told.
    Reported,
    /// The arguments make no sense together.
    Usage(&'static str),
    /// The reader of standard output has seen enough.
    PipeClosed,
}

impl Stop {
    pub fn exit(self) -> ExitCode {
        match self {
            Self::Problem(problem) => {
                output::tell(&problem.render());
                ExitCode::FAILURE
            }
            Self::Reported => ExitCode::FAILURE,
            Self::Usage(message) => {
                output::tell(&Problem::new(message).render());
                ExitCode::from(2)
            }
            Self::PipeClosed => ExitCode::SUCCESS,
        }
    }
}

impl<P: Into<Problem>> From<P> for Stop {
    fn from(problem: P) -> Self {
        Self::Problem(Box::new(problem.into()))
    }
}

pub trait About<T> {
    /// Blames `input` for a problem that has no file yet.
    fn about(self, input: &Input) -> Result<T>;
}

impl<T, E: Into<Stop>> About<T> for Result<T, E> {
    fn about(self, input: &Input) -> Result<T> {
        self.map_err(|error| match error.into() {
            Stop::Problem(problem) if problem.file.is_none() => problem.within(input).into(),
            other => other,
        })
    }
}
