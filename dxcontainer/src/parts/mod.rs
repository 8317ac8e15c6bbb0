//! Typed models of the parts. Each reads a [`Part`](crate::Part) with `parse` and gives a part's data
//! with `to_bytes`.

pub mod features;
pub mod rdef;
pub mod signature;
