//! A vertex shader's inputs as a buffer's layout.

use vsir::shader_common::{Interface, ScalarType, Varying};
use wgpu::{VertexAttribute, VertexFormat};

use crate::{Error, Result};

/// The attributes of one vertex buffer.
#[derive(Clone, Debug, Default)]
pub struct VertexLayout {
    attributes: Vec<VertexAttribute>,
    /// The semantic and its index, for each attribute.
    semantics: Vec<(String, u32)>,
    stride: wgpu::BufferAddress,
}

impl VertexLayout {
    /// A vertex shader's inputs in the order of its signature, with 32 bits to a component and no gaps.
    pub fn new(interface: &Interface) -> Result<Self> {
        let mut layout = Self::default();
        for input in &interface.inputs {
            let Some(shader_location) = input.location else {
                continue;
            };
            let format = format(input)?;
            layout.attributes.push(VertexAttribute {
                format,
                offset: layout.stride,
                shader_location,
            });
            layout.semantics.push((
                input.semantic.clone().unwrap_or_default(),
                input.semantic_index.unwrap_or(0),
            ));
            layout.stride += format.size();
        }
        Ok(layout)
    }

    /// The one vertex buffer, if the shader reads any.
    pub fn buffer(&self) -> Option<wgpu::VertexBufferLayout<'_>> {
        (self.stride > 0).then_some(wgpu::VertexBufferLayout {
            array_stride: self.stride,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &self.attributes,
        })
    }

    /// An attribute for a layout of your own, found by its semantic as in a Direct3D input layout. It is `None`
    /// if the shader has no such input.
    pub fn attribute(
        &self,
        semantic: &str,
        index: u32,
        format: VertexFormat,
        offset: wgpu::BufferAddress,
    ) -> Option<VertexAttribute> {
        let is_it = |(name, number): &(String, u32)| name.eq_ignore_ascii_case(semantic) && *number == index;
        let shader_location = self.attributes[self.semantics.iter().position(is_it)?].shader_location;
        Some(VertexAttribute {
            format,
            offset,
            shader_location,
        })
    }
}

fn format(input: &Varying) -> Result<VertexFormat> {
    use VertexFormat as V;
    let by_width: &[V] = match input.scalar {
        ScalarType::F32 => &[V::Float32, V::Float32x2, V::Float32x3, V::Float32x4],
        ScalarType::U32 => &[V::Uint32, V::Uint32x2, V::Uint32x3, V::Uint32x4],
        ScalarType::I32 => &[V::Sint32, V::Sint32x2, V::Sint32x3, V::Sint32x4],
        _ => &[],
    };
    let format = by_width.get((input.components as usize).wrapping_sub(1)).copied();
    format.ok_or_else(|| Error::NotForWgpu(format!("attributes of {} {}", input.components, input.scalar)))
}
