//! Makes a buffer, an image or a sampler from what the job gives, or makes one up.

use spirv_types::{
    shader_common::{ImageFormat, ScalarType},
    spirv::Dim,
    types,
};

use crate::{
    image::{Coordinates, Format, Image},
    job::{Contents, Data, Number, Resource, Sampler},
    limits,
    memory::Memory,
    shape::{Form, Placed, Shapes, advance, bits_of},
};

/// How many elements a runtime array has, where the job does not say.
pub(crate) const DEFAULT_ELEMENTS: u32 = 1024;
const CHECKERBOARD_SIZE: u32 = 64;
const CHECKERBOARD_SQUARE: u32 = 8;

/// A buffer, an image or a sampler.
#[derive(Clone, Debug, Default)]
pub(crate) struct Object {
    /// The job's key, or else the shader's name for it.
    pub key: String,
    pub memory: Memory,
    pub image: Option<Image>,
    pub sampler: Sampler,
    /// The type that the result gives it in. `None` if it is no part of the result.
    pub result: Option<ScalarType>,
}

/// What a shader declares of one descriptor.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'s> {
    pub shapes: &'s Shapes,
    pub placed: Placed,
    /// Whether it is a kernel's pointer, to any number of `placed`.
    pub repeats: bool,
    /// Whether it is a register, whose type in the module says nothing of its contents.
    pub is_register: bool,
    /// The layout of a register's members, as its source states it.
    pub source: Option<(&'s Shapes, Placed)>,
}

impl Declared<'_> {
    /// The size of a buffer of which the job says nothing.
    pub fn default_bytes(&self) -> u32 {
        let bytes = self.shapes[self.placed.shape].bytes;
        match self.shapes.runtime_array(self.placed) {
            _ if self.repeats => advance(0, DEFAULT_ELEMENTS, bytes),
            Some((array, offset)) => advance(offset, DEFAULT_ELEMENTS, array.stride),
            None => bytes,
        }
    }

    /// A buffer's bytes, and the type that a result gives them in.
    pub fn contents(&self, data: &Data) -> Result<(Vec<u8>, ScalarType), String> {
        let Self { shapes, placed, .. } = *self;
        let is_bare = matches!(data.contents, Contents::Numbers(_));
        let common = if self.is_register && is_bare {
            Some(ScalarType::F32)
        } else {
            let (shapes, placed) = self.source.unwrap_or((shapes, placed));
            shapes.common_scalar(placed.shape)
        };
        let period = if self.repeats {
            shapes[placed.shape].bytes.max(1)
        } else {
            u32::MAX
        };
        let scalar_at = |offset: u32| {
            common
                .or_else(|| shapes.scalar_at(placed, offset % period))
                .unwrap_or(ScalarType::U32)
        };
        let data = if data.is_absent() {
            &Data {
                bytes: Some(self.default_bytes().into()),
                ..data.clone()
            }
        } else {
            data
        };
        let mut bytes = data.encode(scalar_at, self.source.or(Some((shapes, placed))))?;
        if matches!(data.contents, Contents::Members(_)) {
            bytes.resize(bytes.len().max(shapes[placed.shape].bytes as usize), 0);
        }
        let scalar = data.scalar.or(common).unwrap_or(ScalarType::U32);
        let is_whole = bytes.len().is_multiple_of((bits_of(scalar) / 8).into());
        Ok((bytes, if is_whole { scalar } else { ScalarType::U8 }))
    }

    /// The error says what is wrong with `given`.
    pub fn object(&self, given: &Resource) -> Result<Object, String> {
        let mut object = Object {
            sampler: given.sampler.unwrap_or_default(),
            ..Object::default()
        };
        let (bytes, scalar) = match self.shapes[self.placed.shape].form {
            Form::Sampler | Form::AccelerationStructure if given.data.is_absent() => return Ok(object),
            Form::AccelerationStructure => return Err("an acceleration structure is always empty".into()),
            Form::Sampler => return Err("it is a sampler, which has no data".into()),
            Form::Image(image, scalar) => {
                let (image, bytes) = texels(given, &image, scalar)?;
                let scalar = given.data.scalar.unwrap_or(image.format.scalar());
                object.image = Some(image);
                (bytes, scalar)
            }
            _ if given.sampler.is_some() => return Err("it is a buffer, not a sampler".into()),
            _ => self.contents(&given.data)?,
        };
        Ok(Object {
            memory: Memory::new(&bytes),
            result: Some(scalar),
            ..object
        })
    }

    /// The resource that stands for this default in a job, and the words for it.
    pub fn made_up(&self) -> (Resource, String) {
        match self.shapes[self.placed.shape].form {
            Form::AccelerationStructure => (Resource::default(), "an empty scene".into()),
            Form::Sampler => (Sampler::default().into(), "a linear sampler that repeats".into()),
            Form::Image(image, scalar) => {
                let format = default_format(&image, scalar, true);
                if image.dim == Dim::DimBuffer {
                    let bytes = Format::of(format).map(|format| u64::from(format.bytes * DEFAULT_ELEMENTS));
                    return (
                        Resource::from(Data {
                            bytes,
                            ..Data::default()
                        })
                        .format(format),
                        format!("{DEFAULT_ELEMENTS} texels of zeros"),
                    );
                }
                let size @ [width, height, _] = default_size(&image);
                let resource = Resource {
                    samples: image.multisampled.then_some(4),
                    ..Resource::default()
                };
                (
                    resource.format(format).size(size),
                    format!("a {width}x{height} checkerboard"),
                )
            }
            _ => {
                let bytes = self.default_bytes();
                let scalar = if self.is_register {
                    Some(ScalarType::F32)
                } else {
                    self.shapes.common_scalar(self.placed.shape)
                };
                let scalar = scalar.unwrap_or(ScalarType::U32);
                let count = Some((bytes / u32::from(bits_of(scalar) / 8)).into());
                let zeros = Data {
                    contents: Contents::Numbers(vec![Number::Integer(0)]),
                    scalar: Some(scalar),
                    count,
                    ..Data::default()
                };
                (zeros.into(), format!("{bytes} bytes of zeros"))
            }
        }
    }
}

fn default_format(image: &types::Image, scalar: Option<ScalarType>, has_four_channels: bool) -> ImageFormat {
    let formats = match scalar {
        _ if image.format.word() != 0 => return ImageFormat(image.format.word()),
        Some(scalar) if scalar.is_signed() && !scalar.is_float() => [ImageFormat::R32I, ImageFormat::RGBA32I],
        Some(scalar) if !scalar.is_float() => [ImageFormat::R32UI, ImageFormat::RGBA32UI],
        _ => [ImageFormat::R32F, ImageFormat::RGBA32F],
    };
    formats[usize::from(has_four_channels)]
}

fn default_size(image: &types::Image) -> [u32; 3] {
    let Coordinates { axes, is_cube, .. } = Coordinates::of(image);
    [
        CHECKERBOARD_SIZE,
        if axes == 1 { 1 } else { CHECKERBOARD_SIZE },
        if is_cube { 6 } else { 1 },
    ]
}

/// An image's layout and bytes. One that is given no data is a checkerboard.
fn texels(
    given: &Resource,
    declared: &types::Image,
    scalar: Option<ScalarType>,
) -> Result<(Image, Vec<u8>), String> {
    let is_buffer = declared.dim == Dim::DimBuffer;
    let name = given
        .format
        .unwrap_or_else(|| default_format(declared, scalar, !is_buffer || given.data.is_absent()));
    let format = Format::of(name).ok_or_else(|| format!("the format `{name}` is not known"))?;
    let mut bytes = given.data.to_bytes(format.scalar())?;
    if is_buffer && given.data.is_absent() {
        bytes.resize((DEFAULT_ELEMENTS * format.bytes) as usize, 0);
    }

    let Coordinates {
        axes,
        is_cube,
        is_arrayed,
    } = Coordinates::of(declared);
    let size = match given.size {
        Some([width, layers, 1]) if axes == 1 && is_arrayed => [width, 1, layers],
        Some(size) if !is_buffer => size,
        _ if bytes.is_empty() && !is_buffer => default_size(declared),
        _ if axes == 1 => [bytes.len() as u32 / format.bytes, 1, 1],
        _ => return Err("an image with data needs a `size`".into()),
    };
    let levels = given.levels.unwrap_or(1);
    let samples = given
        .samples
        .unwrap_or(if declared.multisampled && given.data.is_absent() {
            4
        } else {
            1
        });
    if !(1..=32).contains(&levels) || samples == 0 || (size.contains(&0) && !is_buffer) {
        return Err("`size` and `samples` must be at least 1, and `levels` from 1 to 32".into());
    }
    if is_cube && (size[0] != size[1] || size[2] % 6 != 0) {
        return Err("a cube's `size` is a square, with six layers to each cube".into());
    }

    let image = Image::new(format, size, axes == 3, levels, samples);
    limits::RESOURCE_BYTES
        .check(image.bytes)
        .map_err(|error| error.to_string())?;
    if given.data.is_absent() && !is_buffer {
        bytes = checkerboard(&image);
    }
    if bytes.len() as u64 != image.bytes {
        return Err(format!(
            "{size:?} texels of `{name}` in {levels} level(s) take {} bytes, but the data has {}",
            image.bytes,
            bytes.len()
        ));
    }
    Ok((image, bytes))
}

/// Opaque squares of white and dark grey. In an integer image they are 1 and 0.
fn checkerboard(image: &Image) -> Vec<u8> {
    let (light, dark) = if image.format.is_integer() {
        (1, 0)
    } else {
        (1f32.to_bits(), 0.25f32.to_bits())
    };
    let squares = [light, dark].map(|shade| {
        image
            .format
            .encode([shade, shade, shade, light])
            .map(u32::to_le_bytes)
    });
    let mut bytes = Vec::with_capacity(image.bytes as usize);
    for (number, level) in image.levels.iter().enumerate() {
        let [width, height, depth] = level.size;
        let square = (CHECKERBOARD_SQUARE >> number).max(1);
        for y in (0..image.samples * depth).flat_map(|_| 0..height) {
            for x in 0..width {
                let texel = &squares[((x / square + y / square) % 2) as usize];
                bytes.extend_from_slice(&texel.as_flattened()[..image.format.bytes as usize]);
            }
        }
    }
    bytes
}
