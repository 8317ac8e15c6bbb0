//! From Shaderlith's `Interface` to wgpu's layouts. Copy this file: it needs only `vsir`, `wgpu` and `anyhow`.

use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use vsir::shader_common::{
    Access, Binding, BindingKind, Dimension, DriverValue, ImageFormat, Interface, Register, RegisterClass,
    SampleType, ScalarType, Stage,
};

/// The layout of a pipeline whose stages were translated for `Target::Wgpu`.
pub struct Layout {
    pub pipeline: wgpu::PipelineLayout,
    groups: Vec<(wgpu::BindGroupLayout, Vec<Slot>)>,
}

/// One entry of a bind group, and what the source shader calls it.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    /// The first stage that uses it. Stages share a slot only under a root signature, or your own bindings.
    pub stage: Stage,
    pub register: Register,
    pub entry: wgpu::BindGroupLayoutEntry,
}

impl Layout {
    pub fn new(device: &wgpu::Device, stages: &[&Interface]) -> Result<Self> {
        let group = |slots: Vec<Slot>| {
            let entries: Vec<_> = slots.iter().map(|slot| slot.entry).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            };
            (device.create_bind_group_layout(&descriptor), slots)
        };
        let groups: Vec<_> = slots(stages)?.into_iter().map(group).collect();
        let pushed = stages.iter().filter_map(|stage| stage.push_constants);
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.iter().map(|(layout, _)| Some(layout)).collect::<Vec<_>>(),
            immediate_size: pushed.map(|range| range.offset + range.size).max().unwrap_or(0),
        });
        Ok(Self { pipeline, groups })
    }

    /// Bind groups 0, 1 and so on, with the resource that `find` gives for each slot.
    pub fn bind<'r>(
        &self,
        device: &wgpu::Device,
        find: impl Fn(&Slot) -> Option<wgpu::BindingResource<'r>>,
    ) -> Result<Vec<wgpu::BindGroup>> {
        let entry = |slot: &Slot| {
            let resource = find(slot).with_context(|| {
                format!(
                    "nothing is bound to the {} shader's {}",
                    slot.stage, slot.register
                )
            })?;
            Ok(wgpu::BindGroupEntry {
                binding: slot.entry.binding,
                resource,
            })
        };
        let group = |(layout, slots): &(_, Vec<Slot>)| {
            let entries = slots.iter().map(entry).collect::<Result<Vec<_>>>()?;
            Ok(device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            }))
        };
        self.groups.iter().map(group).collect()
    }
}

/// The slots of each bind group. What no stage uses is left out, since wgpu's limits are low.
fn slots(stages: &[&Interface]) -> Result<Vec<Vec<Slot>>> {
    let mut groups: Vec<BTreeMap<u32, Slot>> = Vec::new();
    for interface in stages {
        let visibility = match interface.stage {
            Stage::Vertex => wgpu::ShaderStages::VERTEX,
            Stage::Pixel => wgpu::ShaderStages::FRAGMENT,
            Stage::Compute => wgpu::ShaderStages::COMPUTE,
            other => bail!("wgpu has no {other} shaders"),
        };
        for binding in interface.bindings.iter().filter(|binding| binding.used) {
            let (Some(register), Some(set), Some(number)) = (binding.register, binding.set, binding.binding)
            else {
                bail!("the interface is not that of a translation");
            };
            let ty = binding_type(binding, interface).with_context(|| format!("register {register}"))?;
            let entry = wgpu::BindGroupLayoutEntry {
                binding: number,
                visibility,
                ty,
                count: None,
            };
            groups.resize_with(groups.len().max(set as usize + 1), BTreeMap::new);
            let slot = Slot {
                stage: interface.stage,
                register,
                entry,
            };
            groups[set as usize]
                .entry(number)
                .or_insert(slot)
                .entry
                .visibility |= visibility;
        }
    }
    Ok(groups
        .into_iter()
        .map(|group| group.into_values().collect())
        .collect())
}

fn binding_type(binding: &Binding, interface: &Interface) -> Result<wgpu::BindingType> {
    let buffer = |ty| wgpu::BindingType::Buffer {
        ty,
        has_dynamic_offset: false,
        min_binding_size: None,
    };
    Ok(match binding.kind {
        BindingKind::UniformBuffer => buffer(wgpu::BufferBindingType::Uniform),
        BindingKind::StorageBuffer => buffer(wgpu::BufferBindingType::Storage {
            read_only: binding.access == Some(Access::Read),
        }),
        BindingKind::Sampler => wgpu::BindingType::Sampler(match binding.comparison {
            Some(true) => wgpu::SamplerBindingType::Comparison,
            _ if filters(interface) => wgpu::SamplerBindingType::Filtering,
            _ => wgpu::SamplerBindingType::NonFiltering,
        }),
        BindingKind::SampledImage => {
            let multisampled = binding.multisampled == Some(true);
            let sample_type = match binding.sample_type.context("no sample type")? {
                SampleType::Float => wgpu::TextureSampleType::Float {
                    filterable: !multisampled && filters(interface),
                },
                SampleType::Depth => wgpu::TextureSampleType::Depth,
                SampleType::Sint => wgpu::TextureSampleType::Sint,
                SampleType::Uint => wgpu::TextureSampleType::Uint,
            };
            wgpu::BindingType::Texture {
                sample_type,
                view_dimension: view_dimension(binding)?,
                multisampled,
            }
        }
        BindingKind::StorageImage => wgpu::BindingType::StorageTexture {
            access: match binding.access.context("no access")? {
                Access::Read => wgpu::StorageTextureAccess::ReadOnly,
                Access::Write => wgpu::StorageTextureAccess::WriteOnly,
                Access::ReadWrite => wgpu::StorageTextureAccess::ReadWrite,
            },
            format: texture_format(binding.format.context("no format")?)?,
            view_dimension: view_dimension(binding)?,
        },
        other => bail!("wgpu has no {other}: translate for its target"),
    })
}

/// Whether a stage may filter. Whether it does depends on the samplers that you bind: if they all take the
/// nearest texel, give `false` here, and textures of depths and of 32-bit floats can be bound anywhere.
fn filters(interface: &Interface) -> bool {
    let has = |is_wanted: fn(&Binding) -> bool| interface.bindings.iter().any(|it| it.used && is_wanted(it));
    has(|binding| binding.kind == BindingKind::Sampler && binding.comparison != Some(true))
        && has(|binding| {
            binding.kind == BindingKind::SampledImage && binding.sample_type == Some(SampleType::Float)
        })
}

fn view_dimension(binding: &Binding) -> Result<wgpu::TextureViewDimension> {
    use wgpu::TextureViewDimension as View;
    Ok(match (binding.dimension, binding.arrayed == Some(true)) {
        (Some(Dimension::D2), false) => View::D2,
        (Some(Dimension::D2), true) => View::D2Array,
        (Some(Dimension::D3), false) => View::D3,
        (Some(Dimension::Cube), false) => View::Cube,
        (Some(Dimension::Cube), true) => View::CubeArray,
        _ => bail!("the wgpu target gives no image of this shape"),
    })
}

fn texture_format(format: ImageFormat) -> Result<wgpu::TextureFormat> {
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
    let found = FORMATS.iter().find(|(ours, _)| *ours == format);
    found
        .map(|&(_, theirs)| theirs)
        .with_context(|| format!("wgpu has no format {format}"))
}

/// A vertex shader's inputs in the order of its signature, with 32 bits to a component and no gaps.
pub struct VertexLayout {
    attributes: Vec<wgpu::VertexAttribute>,
    stride: wgpu::BufferAddress,
}

impl VertexLayout {
    pub fn new(interface: &Interface) -> Result<Self> {
        use wgpu::VertexFormat as V;
        let (mut attributes, mut stride) = (Vec::new(), 0);
        for input in &interface.inputs {
            let Some(shader_location) = input.location else {
                continue;
            };
            let formats = match input.scalar {
                ScalarType::F32 => [V::Float32, V::Float32x2, V::Float32x3, V::Float32x4],
                ScalarType::U32 => [V::Uint32, V::Uint32x2, V::Uint32x3, V::Uint32x4],
                ScalarType::I32 => [V::Sint32, V::Sint32x2, V::Sint32x3, V::Sint32x4],
                other => bail!("the wgpu target gives no attribute of type {other}"),
            };
            let format = formats[input.components as usize - 1];
            attributes.push(wgpu::VertexAttribute {
                format,
                offset: stride,
                shader_location,
            });
            stride += format.size();
        }
        Ok(Self { attributes, stride })
    }

    /// The one vertex buffer, if the shader reads any.
    pub fn buffer(&self) -> Option<wgpu::VertexBufferLayout<'_>> {
        (self.stride > 0).then_some(wgpu::VertexBufferLayout {
            array_stride: self.stride,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &self.attributes,
        })
    }
}

/// The contents of a stage's `driver` buffer, if it has one. `words_of` gives the bits of each value.
pub fn driver_buffer(interface: &Interface, words_of: impl Fn(&DriverValue) -> Vec<u32>) -> Option<Vec<u32>> {
    let size = interface.binding(Register::new(RegisterClass::Driver, 0))?.size?;
    let mut buffer = vec![0; size as usize / 4];
    for value in &interface.driver_values {
        let words = words_of(value);
        buffer[value.offset as usize / 4..][..words.len()].copy_from_slice(&words);
    }
    Some(buffer)
}
