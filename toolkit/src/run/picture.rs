//! PNG files, as a job's images and as a pixel shader's result.

use std::io::Cursor;

use png::{BitDepth, ColorType, Decoder, Encoder, Transformations};
use shader_common::ScalarType;
use spirv_run::Outcome;

use super::number::Typed;
use crate::{Error, ErrorKind, Result};

/// A picture has at most this many pixels, which as `rgba8` is half of all that a job may have.
const MOST_PIXELS: u64 = 1 << 26;

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG\r\n\x1a\n")
}

/// The width and the height, and the texels as `rgba8`.
pub(super) fn decode(bytes: &[u8]) -> Result<([u32; 2], Vec<u8>), String> {
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8() | Transformations::ALPHA);
    let mut reader = decoder.read_info().map_err(|error| error.to_string())?;
    let (width, height) = reader.info().size();
    let size = reader
        .output_buffer_size()
        .filter(|_| u64::from(width) * u64::from(height) <= MOST_PIXELS);
    let mut texels = vec![0; size.ok_or(format!("it has more than {MOST_PIXELS} pixels"))?];
    let frame = reader
        .next_frame(&mut texels)
        .map_err(|error| error.to_string())?;
    texels.truncate(frame.buffer_size());
    if frame.color_type == ColorType::GrayscaleAlpha {
        texels = texels
            .as_chunks()
            .0
            .iter()
            .flat_map(|&[grey, alpha]| [grey, grey, grey, alpha])
            .collect();
    }
    Ok(([frame.width, frame.height], texels))
}

/// The first colour output of a pixel shader's run over `target`, as a PNG of 8 bits a channel.
///
/// Floats from 0 to 1 become 0 to 255, and integers are clamped. A pixel that has no output is transparent.
pub fn png(outcome: &Outcome, [width, height]: [u32; 2]) -> Result<Vec<u8>> {
    let colours = outcome
        .outputs
        .iter()
        .filter(|output| output.builtin.is_none() && outcome.stage == shader_common::Stage::Pixel);
    let colour = colours.min_by_key(|output| output.location).ok_or_else(|| {
        Error::new(
            ErrorKind::WrongFormat,
            "a PNG needs a pixel shader with a colour output",
        )
    })?;
    let channel = |scalar: ScalarType, bits: u64| {
        let value = Typed(scalar, bits).to_f64();
        if scalar.is_float() {
            (value * 255.0 + 0.5) as u8
        } else {
            value as u8
        }
    };
    let pixel = |number: usize| {
        let Some(components) = colour.bits(number) else {
            return [0; 4];
        };
        let mut pixel = [0, 0, 0, u8::MAX];
        pixel
            .iter_mut()
            .zip(components)
            .for_each(|(byte, bits)| *byte = channel(colour.scalar, bits));
        pixel
    };
    let pixels: Vec<[u8; 4]> = (0..colour.invocations()).map(pixel).collect();

    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(ColorType::Rgba);
    encoder.set_depth(BitDepth::Eight);
    encoder.set_compression(png::Compression::Fast);
    let written = encoder.write_header().and_then(|mut writer| {
        writer
            .write_image_data(pixels.as_flattened())
            .and_then(|()| writer.finish())
    });
    written.map_err(Error::unreadable)?;
    Ok(file)
}
