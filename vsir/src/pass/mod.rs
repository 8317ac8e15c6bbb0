//! What happens to a program between a front end and the back end.

pub mod derivatives;
pub mod flatten;
pub(crate) mod follow;
pub mod link;
pub(crate) mod resource_arrays;
pub mod wgpu;

pub use flatten::flatten;
