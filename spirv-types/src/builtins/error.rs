//! What can go wrong with a builtin.

use shader_common::{LimitExceeded, Location, text::Printable};

use super::{
    DemangleError,
    types::{List, Type},
};
use crate::{Id, Version, builder::BuildError};

/// Why a name, a call or a module was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A name starts with `_Z` but cannot be read.
    #[error("cannot demangle `{}`: {cause}", Printable(symbol))]
    Demangle {
        /// The name.
        symbol: String,
        /// What is wrong with it.
        cause: DemangleError,
    },
    /// The table has no such name.
    #[error("`{}` is not an OpenCL builtin", Printable(name))]
    UnknownName {
        /// The name, without mangling.
        name: String,
    },
    /// The table has the name, but not with these parameters.
    #[error("the builtin `{}` does not take ({})", Printable(name), List(parameters))]
    UnknownOverload {
        /// The name, without mangling.
        name: String,
        /// The parameters that it came with.
        parameters: Vec<Type>,
    },
    /// A call of a builtin cannot be lowered.
    #[error("cannot lower `{}`: {reason}{}", Printable(name), location.suffix())]
    Call {
        /// The builtin, as the module or the caller spells it.
        name: String,
        /// Why not.
        reason: Reason,
        /// Where in the module.
        location: Location,
    },
    /// A module defines an id that its header does not allow.
    #[error("the id {id} is not below the module's bound{}", location.suffix())]
    IdPastBound {
        /// The id.
        id: Id,
        /// Where it is defined.
        location: Location,
    },
    /// A module cannot be read.
    #[error(transparent)]
    Module(#[from] crate::Error),
    /// The result does not fit SPIR-V.
    #[error(transparent)]
    Build(#[from] BuildError),
    /// The result is larger than a limit allows.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

/// Why a call of a builtin cannot be lowered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each message documents its variant")]
pub enum Reason {
    #[error("the call has the wrong number of arguments")]
    ArgumentCount,
    #[error("an argument is {found} where {expected} is needed")]
    ArgumentType { expected: Type, found: Type },
    #[error("an argument is {0}, which the instruction does not take")]
    UnfitArgument(Type),
    #[error("it gives {given}, but the call's result is {declared}")]
    ResultType { given: Type, declared: Type },
    #[error("its name does not tell its types: give the mangled name, with any `_R` suffix")]
    UnknownTypes,
    #[error("{0} is an argument, but no value")]
    NotAValue(Id),
    #[error("its {0} must be a constant")]
    NotConstant(&'static str),
    #[error("{value} is not a valid {what}")]
    InvalidConstant { what: &'static str, value: u64 },
    #[error("it needs SPIR-V {0}")]
    NeedsVersion(Version),
    #[error("SPIR-V has no instruction for it")]
    NoInstruction,
    #[error("the name is reserved for builtins, but none of that name and those parameters is known")]
    Unknown,
    #[error("it is used other than by a call")]
    NotCalled,
    #[error("the module is no OpenCL kernel: its addressing model is neither Physical32 nor Physical64")]
    NotAKernel,
}

impl Reason {
    #[cold]
    pub(super) fn at(self, name: &str, location: Location) -> Error {
        Error::Call {
            name: name.into(),
            reason: self,
            location,
        }
    }
}
