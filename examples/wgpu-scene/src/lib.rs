//! Direct3D shaders on wgpu, without a window.
//!
//! [`layout`] is the part to copy into a program of your own, and [`render`] shows its use.

pub mod gpu;
pub mod layout;
pub mod patterns;
pub mod render;
pub mod scene;
