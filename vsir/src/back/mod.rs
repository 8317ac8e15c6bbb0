//! From the block form to a target's code.

pub(crate) mod plan;
#[allow(dead_code, reason = "no language spells it yet")]
pub(crate) mod source;
pub(crate) mod spirv;
