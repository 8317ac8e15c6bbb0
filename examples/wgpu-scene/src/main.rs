//! Draws the scene and saves it as a PNG file: `wgpu-scene [FILE]`.

use std::{env, fs, path::PathBuf};

use anyhow::{Context, Result};
use wgpu_scene::{
    gpu::Gpu,
    render::Renderer,
    scene::{HEIGHT, WIDTH},
};

fn main() -> Result<()> {
    let path = env::args_os()
        .nth(1)
        .map_or_else(|| "scene.png".into(), PathBuf::from);
    let gpu = Gpu::open()?;
    let pixels = Renderer::new(&gpu)?.draw()?;
    fs::write(&path, encode(&pixels)?).with_context(|| format!("cannot write {}", path.display()))?;
    println!(
        "{} was drawn by {}",
        path.display(),
        gpu.device.adapter_info().name
    );
    Ok(())
}

fn encode(pixels: &[[u8; 4]]) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, WIDTH, HEIGHT);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::High);
    // Areas of one colour compress best as they are.
    encoder.set_filter(png::Filter::NoFilter);
    let opaque: Vec<u8> = pixels
        .iter()
        .flat_map(|&[red, green, blue, _]| [red, green, blue])
        .collect();
    encoder.write_header()?.write_image_data(&opaque)?;
    Ok(file)
}
