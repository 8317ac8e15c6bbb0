//! Direct3D shaders on wgpu, without a window. [`render`] shows the use of `shaderlith_wgpu`.

pub mod gpu;
pub mod patterns;
pub mod render;
pub mod scene;
