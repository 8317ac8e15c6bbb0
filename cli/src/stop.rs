//! Why a verb ends early.

use crate::problem::Problem;

pub type Result<T = (), E = Stop> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Stop {
    /// An input is bad, or an output cannot be written.
    Problem(Box<Problem>),
    /// The same, and the user has been told.
    Reported,
    /// A problem of `diff`, whose status 1 says that the shaders differ.
    Trouble(Box<Problem>),
    /// The arguments make no sense together.
    Usage(&'static str),
}

impl<P: Into<Problem>> From<P> for Stop {
    fn from(problem: P) -> Self {
        Self::Problem(Box::new(problem.into()))
    }
}
