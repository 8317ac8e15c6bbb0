//! From a program to a target's code.

pub(crate) mod plan;
pub(crate) mod source;
pub(crate) mod spirv;
pub(crate) mod wgsl;
