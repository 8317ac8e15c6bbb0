//! Why a shader was refused, and where.

use std::borrow::Cow;

use shader_common::{LimitExceeded, Register};
use spirv_types::builder::BuildError;

use crate::{Target, pass::flatten::NestingError};

/// The result of this crate's calls.
pub type Result<T, E = Error> = std::result::Result<T, E>;

shader_common::located_error! {
    /// Why a shader was refused, and where.
    pub struct Error(ErrorKind);
}

/// Why a shader was refused.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There are no bytes, or only white space.
    #[error("the input is empty")]
    Empty,
    /// The bytes are in no format that is known.
    #[error("this is not Direct3D 9-12 bytecode, its assembly text, or TGSI")]
    Unrecognised,
    /// The bytes are in a format that is known but not translated.
    #[error(transparent)]
    Foreign(#[from] crate::Foreign),
    /// The container's checksum is not that of its bytes.
    #[error("the container's checksum is wrong, so Direct3D would refuse it (`ignore_checksum` accepts it)")]
    Checksum,
    /// The shader cannot be read, or breaks a rule of its format.
    #[error("{0}")]
    Invalid(Cow<'static, str>),
    /// The control flow does not nest.
    #[error(transparent)]
    Nesting(#[from] NestingError),
    /// The shader does something that SPIR-V for Vulkan cannot.
    #[error("{0} cannot be translated")]
    Unsupported(Cow<'static, str>),
    /// The shader does something that this target cannot, though another can.
    #[error("the {target} target cannot express {what}")]
    NotOnTarget {
        /// The target.
        target: Target,
        /// What the shader does.
        what: Cow<'static, str>,
    },
    /// The shader can be translated only once the options say more.
    #[error("{why}: set the option `{option}`")]
    NeedsOption {
        /// What is unknown.
        why: Cow<'static, str>,
        /// The field of [`Options`](crate::Options) that tells.
        option: &'static str,
    },
    /// Two resources would share a binding.
    #[error("{first} and {second} would both be at set {set}, binding {binding}")]
    BindingClash {
        /// One resource.
        first: Register,
        /// The other.
        second: Register,
        /// The set.
        set: u32,
        /// The binding.
        binding: u32,
    },
    /// The root signature has no entry for a resource that the shader uses.
    #[error("the root signature does not give this stage {0}")]
    NotInRootSignature(Register),
    /// The shader is past one of the [`Limits`](shader_common::Limits).
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
    /// The module would be past one of SPIR-V's own limits.
    #[error(transparent)]
    TooLarge(#[from] BuildError),
}

impl Error {
    #[cold]
    pub(crate) fn invalid(fault: impl Into<Cow<'static, str>>) -> Self {
        ErrorKind::Invalid(fault.into()).into()
    }

    #[cold]
    pub(crate) fn unsupported(what: impl Into<Cow<'static, str>>) -> Self {
        ErrorKind::Unsupported(what.into()).into()
    }

    #[cold]
    pub(crate) fn needs_option(why: impl Into<Cow<'static, str>>, option: &'static str) -> Self {
        ErrorKind::NeedsOption {
            why: why.into(),
            option,
        }
        .into()
    }
}
