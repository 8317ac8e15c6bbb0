//! A binding by cases, for callers that build layouts.

use crate::{Access, Binding, BindingKind, Dimension, ImageFormat, SampleType};

/// What a [`Binding`] is, with just the facts that its kind has.
///
/// ```
/// use shader_common::{Binding, BindingKind, Descriptor};
///
/// let binding = Binding { size: Some(64), ..Binding::new(BindingKind::UniformBuffer) };
/// match binding.descriptor() {
///     Descriptor::UniformBuffer { size } => assert_eq!(size, 64),
///     other => panic!("{other:?}"),
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Descriptor {
    /// Constants.
    UniformBuffer {
        /// The least size in bytes; 0 if the source does not say.
        size: u64,
    },
    /// A raw or structured buffer, a counter, or on wgpu a typed buffer.
    StorageBuffer {
        /// The least size in bytes, with a runtime array counted as empty.
        size: u64,
        /// What the shader may do.
        access: Access,
        /// For a typed buffer, the format of its texels.
        format: Option<ImageFormat>,
    },
    /// A sampler.
    Sampler {
        /// It compares depths.
        comparison: bool,
    },
    /// A texture.
    SampledImage(Texels),
    /// A texture with its sampler.
    CombinedImageSampler {
        /// The texture.
        image: Texels,
        /// The sampler compares depths.
        comparison: bool,
    },
    /// An image that can be written.
    StorageImage {
        /// The image.
        image: Texels,
        /// What the shader may do.
        access: Access,
    },
    /// A typed buffer that is only read.
    UniformTexelBuffer(Texels),
    /// A typed buffer that can be written.
    StorageTexelBuffer {
        /// The buffer.
        buffer: Texels,
        /// What the shader may do.
        access: Access,
    },
    /// An attachment of the render pass.
    InputAttachment {
        /// It has samples.
        multisampled: bool,
    },
    /// What rays are traced through.
    AccelerationStructure,
    /// A tensor.
    Tensor,
    /// Images or typed buffers whose shape or type differs between uses, as in a descriptor heap, or is not
    /// stated by the source.
    AnyTexels(BindingKind),
}

/// What the view of an image or of a typed buffer must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Texels {
    /// The shape.
    pub dimension: Dimension,
    /// It has layers.
    pub arrayed: bool,
    /// It has samples.
    pub multisampled: bool,
    /// What a read gives.
    pub sample_type: SampleType,
    /// The format; `None` if any will do.
    pub format: Option<ImageFormat>,
}

impl Binding {
    /// What this is, as a value to match on.
    pub fn descriptor(&self) -> Descriptor {
        self.known_descriptor()
            .unwrap_or(Descriptor::AnyTexels(self.kind))
    }

    fn known_descriptor(&self) -> Option<Descriptor> {
        let size = self.size.unwrap_or(0);
        let access = self.access.unwrap_or(Access::ReadWrite);
        let comparison = self.comparison == Some(true);

        Some(match self.kind {
            BindingKind::UniformBuffer => Descriptor::UniformBuffer { size },
            BindingKind::StorageBuffer => Descriptor::StorageBuffer {
                size,
                access,
                format: self.format,
            },
            BindingKind::Sampler => Descriptor::Sampler { comparison },
            BindingKind::SampledImage => Descriptor::SampledImage(self.texels()?),
            BindingKind::CombinedImageSampler => Descriptor::CombinedImageSampler {
                image: self.texels()?,
                comparison,
            },
            BindingKind::StorageImage => Descriptor::StorageImage {
                image: self.texels()?,
                access,
            },
            BindingKind::UniformTexelBuffer => Descriptor::UniformTexelBuffer(self.texels()?),
            BindingKind::StorageTexelBuffer => Descriptor::StorageTexelBuffer {
                buffer: self.texels()?,
                access,
            },
            BindingKind::InputAttachment => Descriptor::InputAttachment {
                multisampled: self.multisampled == Some(true),
            },
            BindingKind::AccelerationStructure => Descriptor::AccelerationStructure,
            BindingKind::Tensor => Descriptor::Tensor,
        })
    }

    fn texels(&self) -> Option<Texels> {
        Some(Texels {
            dimension: self.dimension?,
            arrayed: self.arrayed == Some(true),
            multisampled: self.multisampled == Some(true),
            sample_type: self.sample_type?,
            format: self.format,
        })
    }
}
