//! Typed models of the parts. Each reads a [`Part`](crate::Part) with `parse` and gives a part's data
//! with `to_bytes`.

pub mod debug_name;
pub mod features;
pub mod hash;
pub mod program;
pub mod psv;
pub mod rdat;
pub mod rdef;
pub mod signature;
pub mod statistics;
pub mod version;
