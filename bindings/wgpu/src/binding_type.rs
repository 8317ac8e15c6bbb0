//! What wgpu calls each kind of binding.

use vsir::shader_common::{Access, Binding, Descriptor, Dimension, ImageFormat, SampleType, Texels};
use wgpu::{BindingType, BufferBindingType, SamplerBindingType, StorageTextureAccess, TextureSampleType};

use crate::{Error, Result};

pub(crate) fn of(binding: &Binding, filters: bool) -> Result<BindingType> {
    let buffer = |ty| BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    };

    Ok(match binding.descriptor() {
        Descriptor::UniformBuffer { .. } => buffer(BufferBindingType::Uniform),
        Descriptor::StorageBuffer { access, .. } => buffer(BufferBindingType::Storage {
            read_only: access == Access::Read,
        }),
        Descriptor::Sampler { comparison: true } => BindingType::Sampler(SamplerBindingType::Comparison),
        Descriptor::Sampler { .. } if filters => BindingType::Sampler(SamplerBindingType::Filtering),
        Descriptor::Sampler { .. } => BindingType::Sampler(SamplerBindingType::NonFiltering),
        Descriptor::SampledImage(image) => BindingType::Texture {
            sample_type: match image.sample_type {
                SampleType::Float => TextureSampleType::Float { filterable: filters },
                SampleType::Depth => TextureSampleType::Depth,
                SampleType::Sint => TextureSampleType::Sint,
                SampleType::Uint => TextureSampleType::Uint,
            },
            view_dimension: view_dimension(image)?,
            multisampled: image.multisampled,
        },
        Descriptor::StorageImage { image, access } => BindingType::StorageTexture {
            access: match access {
                Access::Read => StorageTextureAccess::ReadOnly,
                Access::Write => StorageTextureAccess::WriteOnly,
                Access::ReadWrite => StorageTextureAccess::ReadWrite,
            },
            format: texture_format(image.format)?,
            view_dimension: view_dimension(image)?,
        },
        _ => return Err(Error::NotForWgpu(binding.kind.to_string())),
    })
}

/// Makes an entry serve another stage too. A sampler filters only if it may in both, and a texture is filtered
/// if it is in either.
pub(crate) fn merge(entry: &mut wgpu::BindGroupLayoutEntry, other: &wgpu::BindGroupLayoutEntry) {
    entry.visibility |= other.visibility;
    let asks_more = matches!(
        other.ty,
        BindingType::Sampler(SamplerBindingType::NonFiltering)
            | BindingType::Texture {
                sample_type: TextureSampleType::Float { filterable: true },
                ..
            }
            | BindingType::Buffer {
                ty: BufferBindingType::Storage { read_only: false },
                ..
            }
    );
    if asks_more {
        entry.ty = other.ty;
    }
}

fn view_dimension(image: Texels) -> Result<wgpu::TextureViewDimension> {
    use wgpu::TextureViewDimension as View;
    Ok(match (image.dimension, image.arrayed) {
        (Dimension::D2, false) => View::D2,
        (Dimension::D2, true) => View::D2Array,
        (Dimension::D3, false) => View::D3,
        (Dimension::Cube, false) => View::Cube,
        (Dimension::Cube, true) => View::CubeArray,
        (dimension, _) => return Err(Error::NotForWgpu(format!("such {dimension} images"))),
    })
}

pub(crate) fn texture_format(format: Option<ImageFormat>) -> Result<wgpu::TextureFormat> {
    use ImageFormat as F;
    use wgpu::TextureFormat as T;
    #[rustfmt::skip]
    const FORMATS: &[(F, T)] = &[
        (F::R32F, T::R32Float),        (F::RG32F, T::Rg32Float),        (F::RGBA32F, T::Rgba32Float),
        (F::R32UI, T::R32Uint),        (F::RG32UI, T::Rg32Uint),        (F::RGBA32UI, T::Rgba32Uint),
        (F::R32I, T::R32Sint),         (F::RG32I, T::Rg32Sint),         (F::RGBA32I, T::Rgba32Sint),
        (F::R16F, T::R16Float),        (F::RG16F, T::Rg16Float),        (F::RGBA16F, T::Rgba16Float),
        (F::R16UI, T::R16Uint),        (F::RG16UI, T::Rg16Uint),        (F::RGBA16UI, T::Rgba16Uint),
        (F::R16I, T::R16Sint),         (F::RG16I, T::Rg16Sint),         (F::RGBA16I, T::Rgba16Sint),
        (F::R16, T::R16Unorm),         (F::RG16, T::Rg16Unorm),         (F::RGBA16, T::Rgba16Unorm),
        (F::R16_SNORM, T::R16Snorm),   (F::RG16_SNORM, T::Rg16Snorm),   (F::RGBA16_SNORM, T::Rgba16Snorm),
        (F::R8UI, T::R8Uint),          (F::RG8UI, T::Rg8Uint),          (F::RGBA8UI, T::Rgba8Uint),
        (F::R8I, T::R8Sint),           (F::RG8I, T::Rg8Sint),           (F::RGBA8I, T::Rgba8Sint),
        (F::R8, T::R8Unorm),           (F::RG8, T::Rg8Unorm),           (F::RGBA8, T::Rgba8Unorm),
        (F::R8_SNORM, T::R8Snorm),     (F::RG8_SNORM, T::Rg8Snorm),     (F::RGBA8_SNORM, T::Rgba8Snorm),
        (F::RGB10_A2, T::Rgb10a2Unorm), (F::RGB10_A2UI, T::Rgb10a2Uint), (F::R11F_G11F_B10F, T::Rg11b10Ufloat),
    ];

    let format = format.ok_or_else(|| Error::NotForWgpu("storage textures without a format".into()))?;
    let found = FORMATS.iter().find(|(ours, _)| *ours == format);
    found
        .map(|&(_, theirs)| theirs)
        .ok_or_else(|| Error::NotForWgpu(format!("format {format}")))
}
