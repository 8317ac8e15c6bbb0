//! Images and texel buffers: their types, and what all operations on them share.

mod formats;
mod packed;
mod query;
mod sample;
mod texel;

use shader_common::{
    Dimension, ImageFormat,
    ScalarType::{F32, U32},
};
use spirv_types::{
    builder::Id,
    spirv::{Capability, Dim, ImageOperands, Op as Spv, StorageClass},
};

use self::formats::Channels;
use super::{
    Writer,
    memory::Layout,
    resources::{Descriptor, Form},
    scan::Use,
    values::{Key, Lanes, Value},
};
use crate::{
    Error, Result,
    ir::{Image, Modifiers, Op, Operand, Register, Resource, ResourceId, ResourceKind, Role},
};

/// One image, as an instruction names it.
#[derive(Clone, Copy)]
pub(super) struct BoundImage {
    id: ResourceId,
    /// As the target has it.
    pub image: Image,
    pub ty: Id,
    pub descriptor: Descriptor,
    is_storage: bool,
    /// The source has a 1D image, and the target one row of a 2D image.
    is_row: bool,
}

fn optional(sources: &[Operand], role: Role) -> Option<&Operand> {
    sources.iter().find(|operand| operand.role == role)
}

/// An image instruction's operands. The optional ones must be added in the order of their bits.
struct Operands {
    words: [u32; 12],
    count: usize,
    fixed: usize,
}

impl Operands {
    fn new(fixed: &[u32]) -> Self {
        let mut words = [0; 12];
        words[..fixed.len()].copy_from_slice(fixed);
        Self {
            words,
            count: fixed.len(),
            fixed: fixed.len(),
        }
    }

    fn add(&mut self, kind: ImageOperands, value: Value) {
        self.words[self.fixed] |= kind.bits();
        self.count = self.count.max(self.fixed + 1) + 1;
        self.words[self.count - 1] = value.word();
    }

    fn words(&self) -> &[u32] {
        &self.words[..self.count]
    }
}

impl Writer<'_> {
    /// The image with the shape and format that the target needs, and its layout if it becomes a buffer.
    pub(super) fn image_on_target(
        &self,
        resource: &Resource,
        mut image: Image,
        how: Use,
    ) -> Result<(Image, Option<Layout>)> {
        let (register, is_buffer) = (resource.register, image.dimension == Dimension::Buffer);
        let is_emulated = is_buffer && !self.profile.all_images;
        let shape_exists = match image.dimension {
            Dimension::D2 => true,
            Dimension::D1 | Dimension::Cube => !image.multisampled,
            Dimension::D3 | Dimension::Buffer => !image.multisampled && !image.arrayed,
        };
        if !shape_exists {
            return Err(Error::invalid(format!(
                "{register} has a shape that no image has"
            )));
        }
        let chosen = self
            .options
            .formats
            .iter()
            .find(|entry| entry.register == register)
            .map(|entry| entry.format);
        image.format = match chosen.or(image.format) {
            _ if !resource.is_writable() && !is_emulated => None,
            _ if is_emulated
                && chosen.is_none()
                && how.contains(Use::NAMED)
                && !how.intersects(Use::ATOMIC)
                && image.format.is_none() =>
            {
                return Err(Error::needs_option(
                    format!("wgpu has no typed buffers, so the format of {register} must be known"),
                    "formats",
                ));
            }
            None if how.intersects(Use::ATOMIC) => Some(formats::of_words(image.scalar, 1)),
            None if !self.profile.all_images && !is_buffer => {
                Some(formats::of_words(image.scalar, image.channels))
            }
            format => format,
        };
        let channels = image.format.map(|format| {
            Channels::of(format)
                .filter(|channels| channels.scalar() == image.scalar)
                .ok_or_else(|| {
                    Error::invalid(format!(
                        "{register} is read and written as {}, which the format {format} is not",
                        image.scalar
                    ))
                })
        });
        let channels = channels.transpose()?;
        if image.dimension == Dimension::D1 && !self.profile.all_images {
            image.dimension = Dimension::D2;
        }
        let layout = channels
            .filter(|_| is_emulated)
            .map(|channels| self.layout_of(channels.whole_word_bytes(), how));
        Ok((image, layout.transpose()?))
    }

    pub(super) fn image_type(&mut self, resource: &Resource, image: &Image, how: Use) -> Result<Id> {
        let is_storage = resource.is_writable();
        let by_use = |sampled, storage| Some(if is_storage { storage } else { sampled });
        let (dim, capability) = match image.dimension {
            Dimension::D1 => (Dim::Dim1D, by_use(Capability::Sampled1D, Capability::Image1D)),
            Dimension::D2 => (
                Dim::Dim2D,
                (is_storage && image.multisampled).then_some(Capability::StorageImageMultisample),
            ),
            Dimension::D3 => (Dim::Dim3D, None),
            Dimension::Cube => (
                Dim::DimCube,
                by_use(Capability::SampledCubeArray, Capability::ImageCubeArray).filter(|_| image.arrayed),
            ),
            Dimension::Buffer => (
                Dim::DimBuffer,
                by_use(Capability::SampledBuffer, Capability::ImageBuffer),
            ),
        };
        let is_unformatted = is_storage && image.format.is_none();
        let others = [
            (
                is_storage && image.multisampled && image.arrayed,
                Capability::ImageMSArray,
            ),
            (
                is_unformatted && how.contains(Use::READ),
                Capability::StorageImageReadWithoutFormat,
            ),
            (
                is_unformatted && how.contains(Use::WRITTEN),
                Capability::StorageImageWriteWithoutFormat,
            ),
            (
                image.format.is_some_and(formats::is_extended),
                Capability::StorageImageExtendedFormats,
            ),
        ];
        let others = others
            .into_iter()
            .filter_map(|(is_needed, capability)| is_needed.then_some(capability));
        capability
            .into_iter()
            .chain(others)
            .try_for_each(|capability| self.require(capability))?;
        if !self.profile.all_images {
            self.check_image_for_naga(image, is_storage)?;
        }
        let is_depth = how.contains(Use::COMPARED) && !how.contains(Use::FILTERED);
        let scalar = self.ty(image.scalar, 1).0;
        let (sampled, format) = (
            1 + u32::from(is_storage),
            image.format.map_or(0, |format| format.0),
        );
        let operands = [
            scalar,
            dim as u32,
            is_depth.into(),
            image.arrayed.into(),
            image.multisampled.into(),
            sampled,
            format,
        ];
        Ok(self.out.intern(Spv::TypeImage, None, &operands))
    }

    fn check_image_for_naga(&mut self, image: &Image, is_storage: bool) -> Result<()> {
        if image.multisampled && image.arrayed {
            return Err(self.options.target.lacks("arrays of multisampled images"));
        }
        if is_storage && image.dimension == Dimension::Cube {
            return Err(self.options.target.lacks("writable cube images"));
        }
        // naga looks for the type of the coordinates without their layer, and panics if there is none.
        if image.arrayed {
            for scalar in [F32, U32, shader_common::ScalarType::I32] {
                self.ty(scalar, 2);
                self.ty(scalar, 3);
            }
        }
        Ok(())
    }

    pub(super) fn check_atomic_format(&self, image: &Image) -> Result<()> {
        match image.format {
            Some(ImageFormat::R32UI | ImageFormat::R32I | ImageFormat::R32F) => Ok(()),
            _ => Err(Error::invalid("atomics need a format of one 32-bit channel")),
        }
    }

    pub(super) fn image_of(&self, object: &Operand) -> Option<Image> {
        let Register::Resource(id, _) = object.register else {
            return None;
        };
        if let Form::Image(image, _) = self.resources[id.index()].form {
            Some(image)
        } else {
            None
        }
    }

    pub(super) fn bound_image(&mut self, op: Op, object: &Operand) -> Result<BoundImage> {
        let (Register::Resource(id, element), Some(image)) = (object.register, self.image_of(object)) else {
            return Err(self.wrong_resource(op, object));
        };
        let resource = &self.program.declarations.resources[id.index()];
        let is_row =
            matches!(resource.kind, ResourceKind::Image(source) if source.dimension != image.dimension);
        let descriptor = self.descriptor(id, element, object.modifiers.contains(Modifiers::NON_UNIFORM))?;
        Ok(BoundImage {
            id,
            image,
            ty: self.resources[id.index()].ty,
            descriptor,
            is_storage: resource.is_writable(),
            is_row,
        })
    }

    /// Loads an image or a sampler.
    fn handle(&mut self, ty: Id, descriptor: &Descriptor) -> Id {
        let step = |at| descriptor.path.get(at).copied().unwrap_or(0);
        self.cached(
            Key::new(Spv::Load, descriptor.non_uniform.into(), [step(0), step(1), 0, 0]),
            |this| {
                let pointer = this.pointer(StorageClass::UniformConstant, ty, &descriptor.path);
                let pointer = this.derived_from(descriptor.non_uniform, pointer);
                let handle = this.out.value(Spv::Load, ty, &[pointer.0]);
                this.derived_from(descriptor.non_uniform, handle)
            },
        )
    }

    /// Reads texels with the plain opcode or, if the instruction has a status, with the sparse one.
    fn read_texels(
        &mut self,
        [plain, sparse]: [Spv; 2],
        result: Value,
        operands: &Operands,
        sources: &[Operand],
    ) -> Result<Value> {
        let Some(status) = optional(sources, Role::Status).filter(|status| status.register != Register::Null)
        else {
            return Ok(self.op(plain, result.scalar, result.width, operands.words()));
        };
        self.require(Capability::SparseResidency)?;
        let members = [self.ty(U32, 1).0, self.ty(result.scalar, result.width).0];
        let pair = self.out.intern(Spv::TypeStruct, None, &members);
        let both = self.out.value(sparse, pair, operands.words());
        let code = self.op(Spv::CompositeExtract, U32, 1, &[both.0, 0]);
        self.write(status, &Lanes::splat(code.lane(0), status.mask.count()));
        Ok(self.op(Spv::CompositeExtract, result.scalar, result.width, &[both.0, 1]))
    }
}
