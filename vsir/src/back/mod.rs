//! From a program to a target's code.

#[cfg(feature = "sm4")]
pub(crate) mod hlsl;
pub(crate) mod plan;
pub(crate) mod source;
pub(crate) mod spirv;
pub(crate) mod wgsl;
