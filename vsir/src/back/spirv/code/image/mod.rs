//! Images and texel buffers, and what all operations on them share.

mod packed;
mod query;
mod sample;
mod texel;

use arrayvec::ArrayVec;
use shader_common::{
    Dimension,
    ScalarType::{self, Bool, U32},
};
use spirv_types::{
    builder::Id,
    spirv::{Capability, ImageOperands, Op as Spv},
};

use super::{NO_RESULT, Operands, memory::wrong_resource};
use crate::{
    Result,
    back::{
        plan::formats::Channels,
        spirv::{
            emitter::Emitter,
            registers::{Descriptor, Registers},
            value::{Lane, Lanes, Value},
        },
    },
    ir::{Image, ImageOp, Mask, Modifiers, Op, Operand, Register, ResourceId, ResourceKind, Role},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: ImageOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    let sources = operands.sources;
    let lanes = match op {
        ImageOp::Sample => sample::sample(emitter, registers, sources)?,
        ImageOp::Gather => sample::gather(emitter, registers, sources)?,
        ImageOp::QueryLevel => sample::query_level(emitter, registers, sources)?,
        ImageOp::Fetch => texel::fetch(emitter, registers, sources)?,
        ImageOp::ImageSize => query::size(emitter, registers, sources)?,
        ImageOp::ImageLevels => {
            let bound = BoundImage::named_by(emitter, registers, op.into(), &sources[0])?;
            [bound.level_count(emitter)?.lane(0); 4]
        }
        ImageOp::ImageSamples => {
            let bound = BoundImage::named_by(emitter, registers, op.into(), &sources[0])?;
            [bound.sample_count(emitter)?.lane(0); 4]
        }
        ImageOp::WriteTexel => {
            texel::write(emitter, registers, sources)?;
            return Ok(NO_RESULT);
        }
        ImageOp::Resident => {
            emitter.require(Capability::SparseResidency)?;
            let status = registers.read(emitter, &sources[0], Mask::X, U32);
            let is_resident = emitter.op(Spv::ImageSparseTexelsResident, Bool, 1, &[status.word()]);
            return Ok(operands.everywhere(is_resident.lane(0)));
        }
    };
    Ok(operands.through_swizzle(&lanes))
}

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

impl BoundImage {
    pub fn named_by(
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        op: Op,
        object: &Operand,
    ) -> Result<Self> {
        let image = registers.plan.image_of(object);
        let (Register::Resource(id, element), Some(image)) = (object.register, image) else {
            return Err(wrong_resource(registers.plan, op, object));
        };
        let resource = registers.plan.resource(id);
        let non_uniform = object.modifiers.contains(Modifiers::NON_UNIFORM);
        Ok(Self {
            id,
            image,
            ty: registers.globals.resources[id.index()].ty,
            descriptor: registers.descriptor(emitter, id, element, non_uniform)?,
            is_storage: resource.is_writable(),
            is_row: matches!(resource.kind, ResourceKind::Image(source) if source.dimension != image.dimension),
        })
    }

    fn handle(&self, emitter: &mut Emitter) -> Id {
        self.descriptor.handle(emitter, self.ty)
    }

    /// The channels of a texel buffer that has become a storage buffer.
    fn packed_channels(&self, emitter: &Emitter) -> Option<Channels> {
        let is_packed = self.image.dimension == Dimension::Buffer && !emitter.profile.texel_buffers;
        self.image.format.filter(|_| is_packed).and_then(Channels::of)
    }

    /// How many coordinates, offsets or gradients the source gives, apart from the layer.
    fn source_axes(&self) -> u8 {
        if self.image.dimension == Dimension::Cube {
            3
        } else {
            self.image.axes() - u8::from(self.is_row)
        }
    }

    /// A source's lanes for each axis. A row of a 2D image has the bits `along_y` as its second.
    fn along_axes(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        source: &Operand,
        scalar: ScalarType,
        along_y: u32,
    ) -> Lanes {
        let mut lanes = registers.lanes(emitter, source, Mask::run(0, self.source_axes()), scalar);
        if self.is_row {
            lanes.push(Lane::immediate(along_y));
        }
        lanes
    }

    /// The layer, which follows the coordinates in their source.
    fn layer(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        source: &Operand,
        scalar: ScalarType,
    ) -> Lane {
        registers.lanes(emitter, source, Mask::lane(self.source_axes()), scalar)[0]
    }
}

fn optional(sources: &[Operand], role: Role) -> Option<&Operand> {
    sources.iter().find(|operand| operand.role == role)
}

/// An image instruction's operands: the fixed ones and, if there are others, a mask and those others.
struct Arguments {
    words: ArrayVec<u32, 12>,
    fixed: usize,
}

impl Arguments {
    fn new(fixed: impl IntoIterator<Item = u32>) -> Self {
        let words: ArrayVec<_, _> = fixed.into_iter().collect();
        Self {
            fixed: words.len(),
            words,
        }
    }

    /// Optional operands must be added in the order of their bits.
    fn add(&mut self, kind: ImageOperands, value: Value) {
        if self.words.len() == self.fixed {
            self.words.push(0);
        }
        self.words[self.fixed] |= kind.bits();
        self.words.push(value.word());
    }
}

/// An instruction that reads texels.
struct TexelRead {
    /// The opcode, and the one that also says whether the texels were mapped.
    opcodes: [Spv; 2],
    scalar: ScalarType,
    width: u8,
    arguments: Arguments,
}

impl TexelRead {
    /// Writes the instruction, and the status too if `sources` has a destination for it.
    fn run(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        sources: &[Operand],
    ) -> Result<Value> {
        let [plain, sparse] = self.opcodes;
        let words = &self.arguments.words;
        let status = optional(sources, Role::Status).filter(|status| status.register != Register::Null);
        let Some(status) = status else {
            return Ok(emitter.op(plain, self.scalar, self.width, words));
        };

        emitter.require(Capability::SparseResidency)?;
        let members = [emitter.ty(U32, 1).0, emitter.ty(self.scalar, self.width).0];
        let pair = emitter.module.intern(Spv::TypeStruct, None, &members);
        let both = emitter.module.value(sparse, pair, words);

        let code = emitter.op(Spv::CompositeExtract, U32, 1, &[both.0, 0]);
        registers.write(emitter, status, &Lanes::splat(code.lane(0), status.mask.count()));
        Ok(emitter.op(Spv::CompositeExtract, self.scalar, self.width, &[both.0, 1]))
    }
}
