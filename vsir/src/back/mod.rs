//! From the block form to a target's code.

pub(crate) mod plan;
pub(crate) mod spirv;
