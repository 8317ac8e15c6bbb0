//! Translations run on real wgpu. Without a Vulkan device every test fails.

mod binding;
mod compute;
mod corpus;
mod draw;
mod driver_values;
mod picture;
mod ray_tracer;
mod texel_formats;
mod tgsi;
mod triangle;
mod typed_buffers;

use std::sync::LazyLock;

use shaderlith_wgpu::{Options, Shaders};
use wgpu_scene::gpu::Gpu;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

#[track_caller]
fn pair(vertex: &str, pixel: &str) -> Shaders {
    Shaders::render(vertex.as_bytes(), pixel.as_bytes(), &Options::default()).unwrap()
}
