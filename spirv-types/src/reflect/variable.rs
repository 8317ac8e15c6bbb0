//! Global variables, and the descriptors that they need.

use shader_common::{Access, Binding, BindingKind, Dimension, ImageFormat, Location, SampleType};
use spirv::{Decoration, Dim, StorageClass};

use crate::{
    Error, ErrorKind, Id, Type, Types,
    grammar::Open,
    types::{DecorationList, Decorations, Image, Span, TypeId, TypeKind},
};

#[derive(Clone, Debug)]
pub(super) struct VariableData {
    pub id: Id,
    pub location: Location,
    pub name: Span,
    pub decorations: DecorationList,
    pub storage_class: Open<StorageClass>,
    pub ty: Option<TypeId>,
    /// Whether any function compares depths with it.
    pub is_compared: bool,
}

/// A global variable.
#[derive(Clone, Copy)]
pub struct Variable<'r> {
    pub(super) types: &'r Types,
    pub(super) data: &'r VariableData,
}

impl<'r> Variable<'r> {
    /// Its result id.
    pub fn id(self) -> Id {
        self.data.id
    }

    /// Where the module declares it.
    pub fn location(self) -> Location {
        self.data.location
    }

    /// Its name, if it has one that is not empty.
    pub fn name(self) -> Option<&'r str> {
        self.types.name(self.data.name)
    }

    /// Its name, or for an anonymous block the block's.
    pub(super) fn name_or_block(self) -> Option<&'r str> {
        self.name().or_else(|| self.ty()?.innermost().name())
    }

    /// The memory that it is in.
    pub fn storage_class(self) -> Open<StorageClass> {
        self.data.storage_class
    }

    /// The type of what it holds. An untyped variable need not say.
    pub fn ty(self) -> Option<Type<'r>> {
        self.data.ty.map(|ty| self.types.at(ty))
    }

    /// Its decorations.
    pub fn decorations(self) -> Decorations<'r> {
        self.types.decorations.view(self.data.decorations)
    }

    /// Its binding number.
    pub fn binding(self) -> Option<u32> {
        self.decorations().value(Decoration::Binding)
    }

    /// Its descriptor set. One with a binding and no set, as OpenGL's have, is in set 0.
    pub fn set(self) -> Option<u32> {
        self.decorations()
            .value(Decoration::DescriptorSet)
            .or_else(|| self.binding().map(|_| 0))
    }

    /// The type of descriptor that it needs, if it needs one.
    pub fn descriptor_kind(self) -> Option<BindingKind> {
        let (class, ty) = (self.storage_class(), self.ty().map(Type::innermost));
        if class == StorageClass::StorageBuffer {
            return Some(BindingKind::StorageBuffer);
        }
        if class == StorageClass::Uniform {
            let is_storage = ty.is_some_and(|ty| ty.decorations().has(Decoration::BufferBlock));
            return Some(if is_storage {
                BindingKind::StorageBuffer
            } else {
                BindingKind::UniformBuffer
            });
        }
        if class != StorageClass::UniformConstant && class != StorageClass::TileAttachmentQCOM {
            return None;
        }
        let ty = ty?;
        let Some(image) = ty.image() else {
            return match ty.kind() {
                TypeKind::Sampler => Some(BindingKind::Sampler),
                TypeKind::AccelerationStructure => Some(BindingKind::AccelerationStructure),
                TypeKind::Tensor { .. } => Some(BindingKind::Tensor),
                _ => None,
            };
        };
        let is_storage = image.sampled == Some(false);
        Some(match image.dim.known() {
            Some(Dim::DimSubpassData) => BindingKind::InputAttachment,
            Some(Dim::DimBuffer) if is_storage => BindingKind::StorageTexelBuffer,
            Some(Dim::DimBuffer) => BindingKind::UniformTexelBuffer,
            _ if ty.is_sampled_image() => BindingKind::CombinedImageSampler,
            _ if is_storage => BindingKind::StorageImage,
            _ => BindingKind::SampledImage,
        })
    }

    /// The descriptors that it needs, if it has a binding. `used` is left true.
    pub fn descriptor(self) -> Result<Option<Binding>, Error> {
        let Some((binding, kind)) = self
            .binding()
            .and_then(|number| Some((number, self.descriptor_kind()?)))
        else {
            return Ok(None);
        };
        let mut binding = Binding {
            name: self.name_or_block().map(str::to_owned),
            set: self.set(),
            binding: Some(binding),
            count: self
                .descriptor_count()
                .map_err(|kind| Error::new(kind, self.location()))?,
            ..Binding::new(kind)
        };
        let ty = self.ty().map(Type::innermost);
        if matches!(kind, BindingKind::UniformBuffer | BindingKind::StorageBuffer) {
            binding.size = self
                .block_type()
                .and_then(Type::known_layout)
                .map(|layout| layout.block_size());
        }
        if matches!(
            kind,
            BindingKind::StorageBuffer | BindingKind::StorageImage | BindingKind::StorageTexelBuffer
        ) {
            binding.access = Some(self.access(ty));
        }
        if matches!(
            kind,
            BindingKind::Sampler | BindingKind::SampledImage | BindingKind::CombinedImageSampler
        ) {
            binding.comparison = Some(self.data.is_compared);
        }
        if let Some(image) = ty.and_then(Type::image) {
            self.describe_image(image, &mut binding);
        }
        Ok(Some(binding))
    }

    /// What one buffer holds. An array of blocks is an array of descriptors; one with a stride is data.
    pub(super) fn block_type(self) -> Option<Type<'r>> {
        let ty = self.ty()?;
        let is_data = self.storage_class() != StorageClass::UniformConstant
            && !ty.innermost().is_struct()
            && ty.array_stride().is_some();
        Some(if is_data { ty } else { ty.innermost() })
    }

    /// `None` is unbounded.
    fn descriptor_count(self) -> Result<Option<u32>, ErrorKind> {
        let (mut count, mut level, block) = (1u32, self.ty(), self.block_type());
        while let Some(ty) = level.filter(|&ty| Some(ty) != block) {
            match ty.kind() {
                TypeKind::RuntimeArray { .. } => return Ok(None),
                TypeKind::Array { length, .. } => {
                    let what = "the number of descriptors";
                    let length = length
                        .value()
                        .map_err(|cause| ErrorKind::Unevaluated { what, cause })?;
                    let product = u32::try_from(length)
                        .ok()
                        .and_then(|length| count.checked_mul(length));
                    count = product.ok_or(ErrorKind::TooLarge(what))?;
                }
                _ => {}
            }
            level = ty.array_element();
        }
        Ok(Some(count))
    }

    fn access(self, ty: Option<Type<'r>>) -> Access {
        let on_every_member = |decoration| {
            ty.is_some_and(|ty| {
                ty.members().len() > 0 && ty.members().all(|member| member.decorations().has(decoration))
            })
        };
        let has = |decoration| self.decorations().has(decoration) || on_every_member(decoration);
        if has(Decoration::NonWritable) {
            Access::Read
        } else if has(Decoration::NonReadable) {
            Access::Write
        } else {
            Access::ReadWrite
        }
    }

    fn describe_image(self, image: Image, binding: &mut Binding) {
        binding.dimension = match image.dim.known() {
            Some(Dim::Dim1D) => Some(Dimension::D1),
            Some(Dim::Dim2D | Dim::DimRect | Dim::DimSubpassData | Dim::DimTileImageDataEXT) => {
                Some(Dimension::D2)
            }
            Some(Dim::Dim3D) => Some(Dimension::D3),
            Some(Dim::DimCube) => Some(Dimension::Cube),
            Some(Dim::DimBuffer) => Some(Dimension::Buffer),
            None => None,
        };
        if image.dim != Dim::DimBuffer {
            (binding.arrayed, binding.multisampled) = (Some(image.arrayed), Some(image.multisampled));
        }
        binding.sample_type = match self.types.at(image.sampled_type).kind() {
            TypeKind::Float { .. } if image.depth == Some(true) || self.data.is_compared => {
                Some(SampleType::Depth)
            }
            TypeKind::Float { .. } => Some(SampleType::Float),
            TypeKind::Int { signed: true, .. } => Some(SampleType::Sint),
            TypeKind::Int { signed: false, .. } => Some(SampleType::Uint),
            _ => None,
        };
        binding.format =
            (image.format != spirv::ImageFormat::Unknown).then(|| ImageFormat(image.format.word()));
    }
}

impl std::fmt::Debug for Variable<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "{} {:?} in {}",
            self.id(),
            self.name().unwrap_or_default(),
            self.storage_class()
        )
    }
}
