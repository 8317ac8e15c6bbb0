//! Translations run on real wgpu. Without a Vulkan device every test fails.

mod compute;
mod corpus;
mod draw;
mod driver_values;
mod picture;
mod ray_tracer;
mod texel_formats;
mod tgsi;
mod typed_buffers;

use std::sync::LazyLock;

use vsir::{Options, Target, Translation, shader_common::Interface};
use wgpu_scene::gpu::Gpu;

static GPU: LazyLock<Gpu> = LazyLock::new(|| Gpu::open().unwrap());

/// Translates for wgpu, for the stage that follows if there is one.
#[track_caller]
fn translate(source: &str, next_stage: Option<&Interface>) -> Translation {
    let options = Options {
        next_stage: next_stage.cloned(),
        ..Options::new(Target::Wgpu)
    };
    vsir::translate(source.as_bytes(), &options).unwrap()
}
