//! Draws one triangle with any vertex and pixel shader, of any format: `triangle VERTEX PIXEL`.
//! The vertex shader takes a position, and the pixel shader a colour in `b0`.

use std::{env, fs};

use anyhow::{Context, Result};
use shaderlith_wgpu::shader_common::{Register, RegisterClass};
use shaderlith_wgpu::{Options, Shaders};
use wgpu::{BufferUsages, TextureFormat::Rgba8Unorm};
use wgpu_scene::gpu::Gpu;

fn main() -> Result<()> {
    let read = |at| {
        anyhow::Ok(fs::read(
            env::args_os().nth(at).context("usage: triangle VERTEX PIXEL")?,
        )?)
    };
    let shaders = Shaders::render(&read(1)?, &read(2)?, &Options::default())?;
    let gpu = Gpu::open_with(|_| shaders.device_descriptor())?;
    let program = shaders.load(&gpu.device)?;
    let pipeline = program.render_pipeline(&[Some(Rgba8Unorm.into())])?;

    let corners = [
        [-1.0_f32, -1.0, 0.0, 1.0],
        [-1.0, 3.0, 0.0, 1.0],
        [3.0, -1.0, 0.0, 1.0],
    ];
    let corners = gpu.buffer(BufferUsages::VERTEX, &corners);
    let colour = gpu.buffer(BufferUsages::UNIFORM, &[1.0_f32, 0.6, 0.2, 1.0]);
    let b0 = Register::new(RegisterClass::ConstantBuffer, 0);
    let groups = program.bind().buffer(b0, &colour).finish()?;

    let target = gpu.texture([1, 1, 1], Rgba8Unorm, 1);
    gpu.draw_to(&target, None, |pass| {
        pass.set_pipeline(&pipeline);
        groups.set_for_draws(pass);
        pass.set_vertex_buffer(0, corners.slice(..));
        pass.draw(0..3, 0..1);
    });
    println!("{:?}", gpu.read_texture::<[u8; 4]>(target.texture())?[0]);
    Ok(())
}
