//! Operations that use a sampler.

use shader_common::{
    Dimension, Feature,
    ScalarType::{F32, I32, U64},
};
use spirv_types::{
    builder::Id,
    spirv::{Capability, Decoration, GlslStd450Op as Glsl, ImageOperands, Op as Spv},
};

use super::{Arguments, BoundImage, TexelRead, optional, wrong_resource};
use crate::{
    Error, Result,
    back::{
        plan::Form,
        spirv::{
            emitter::{Emitter, Key},
            registers::Registers,
            value::{Lane, Lanes, Value},
        },
    },
    ir::{Mask, Modifiers, Op, Operand, Register, Role},
};

/// The offsets that every device takes as constants.
const SMALL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

pub(super) fn sample(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    sources: &[Operand],
) -> Result<[Lane; 4]> {
    let sampling = Sampling::read(emitter, registers, Op::Sample, sources)?;
    let reference = sampling.reference(emitter, registers)?;
    let scalar = sampling.bound.image.scalar;
    if scalar != F32 {
        emitter
            .target
            .demand(emitter.profile.integer_sampling, "sampling an integer texture")?;
    }

    let mut arguments = sampling.arguments(reference);
    let is_implicit = sampling.add_level(emitter, registers, &mut arguments)?;
    if let Some(offset) = sampling.offset(emitter, registers)? {
        let kind = if is_small(&offset) {
            ImageOperands::CONST_OFFSET
        } else if offset.as_immediates().is_some() {
            return Err(Error::unsupported(
                "a texel offset that is not a constant from -8 to 7",
            ));
        } else {
            // Moving the coordinates would not do: a texel has another size in each of the levels that are mixed.
            emitter.require(Capability::ImageGatherExtended)?;
            emitter.need(&[Feature::Maintenance8, Feature::KhrMaintenance8]);
            ImageOperands::OFFSET
        };
        arguments.add(kind, emitter.assemble(&offset, I32));
    }
    if let Some(lowest) = optional(sources, Role::MinLevel) {
        if !is_implicit && optional(sources, Role::GradientX).is_none() {
            return Err(Error::invalid("a lowest level needs derivatives or gradients"));
        }
        emitter.require(Capability::MinLod)?;
        arguments.add(
            ImageOperands::MIN_LOD,
            registers.read(emitter, lowest, Mask::X, F32),
        );
    }

    let opcodes = match (reference.is_some(), is_implicit) {
        (false, true) => [Spv::ImageSampleImplicitLod, Spv::ImageSparseSampleImplicitLod],
        (false, false) => [Spv::ImageSampleExplicitLod, Spv::ImageSparseSampleExplicitLod],
        (true, true) => [
            Spv::ImageSampleDrefImplicitLod,
            Spv::ImageSparseSampleDrefImplicitLod,
        ],
        (true, false) => [
            Spv::ImageSampleDrefExplicitLod,
            Spv::ImageSparseSampleDrefExplicitLod,
        ],
    };
    let read = TexelRead {
        opcodes,
        scalar,
        width: if reference.is_some() { 1 } else { 4 },
        arguments,
    };
    // A comparison's one result is in every lane.
    Ok(*read.run(emitter, registers, sources)?.lanes().repeated())
}

pub(super) fn gather(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    sources: &[Operand],
) -> Result<[Lane; 4]> {
    let mut sampling = Sampling::read(emitter, registers, Op::Gather, sources)?;
    let bound = sampling.bound;
    if bound.is_row || !matches!(bound.image.dimension, Dimension::D2 | Dimension::Cube) {
        return Err(wrong_resource(registers.plan, Op::Gather, &sources[0]));
    }

    let (opcodes, third) = match sampling.reference(emitter, registers)? {
        Some(reference) => ([Spv::ImageDrefGather, Spv::ImageSparseDrefGather], reference),
        None => {
            let channel = emitter.uint(sources[1].swizzle.at(0).into());
            ([Spv::ImageGather, Spv::ImageSparseGather], channel)
        }
    };

    // Direct3D's offsets go from -32 to 31 and may be computed, which Vulkan leaves to each device.
    let offset = sampling.offset(emitter, registers)?;
    if let Some(offset) = offset.filter(|offset| !is_small(offset)) {
        sampling.move_by(emitter, &offset)?;
    }
    let mut arguments = sampling.arguments(Some(third));
    if let Some(offset) = offset.filter(is_small) {
        arguments.add(ImageOperands::CONST_OFFSET, emitter.assemble(&offset, I32));
    }

    let read = TexelRead {
        opcodes,
        scalar: bound.image.scalar,
        width: 4,
        arguments,
    };
    Ok(read.run(emitter, registers, sources)?.lanes().padded())
}

pub(super) fn query_level(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    sources: &[Operand],
) -> Result<[Lane; 4]> {
    registers.plan.only_with_derivatives(Op::QueryLevel)?;
    emitter
        .target
        .demand(emitter.profile.level_query, "asking for the level of detail")?;
    emitter.require(Capability::ImageQuery)?;

    let sampling = Sampling::read(emitter, registers, Op::QueryLevel, sources)?;
    let levels = emitter.op(Spv::ImageQueryLod, F32, 2, &sampling.arguments(None).words);
    Ok(levels.lanes().padded())
}

/// What the three operations have in common: an image with its sampler, and coordinates.
struct Sampling<'a> {
    op: Op,
    sources: &'a [Operand],
    bound: BoundImage,
    sampled_image: Id,
    coordinates: Value,
}

impl<'a> Sampling<'a> {
    #[inline]
    fn read(
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        op: Op,
        sources: &'a [Operand],
    ) -> Result<Self> {
        let bound = BoundImage::named_by(emitter, registers, op, &sources[0])?;
        if bound.is_storage
            || bound.image.multisampled
            || bound.image.scalar == U64
            || bound.image.dimension == Dimension::Buffer
        {
            return Err(wrong_resource(registers.plan, op, &sources[0]));
        }

        let mut coordinates = bound.along_axes(emitter, registers, &sources[2], F32, 0.5_f32.to_bits());
        if bound.image.arrayed && op != Op::QueryLevel {
            let mut layer = bound.layer(emitter, registers, &sources[2], F32);
            if !emitter.profile.rounded_layers {
                let exact = emitter.assemble_lane(layer, F32);
                layer = emitter.glsl(Glsl::RoundEven, [exact]).lane(0);
            }
            coordinates.push(layer);
        }
        let coordinates = emitter.assemble(&coordinates, F32);

        let sampled_image = with_sampler(emitter, registers, op, &bound, &sources[1])?;
        Ok(Self {
            op,
            sources,
            bound,
            sampled_image,
            coordinates,
        })
    }

    /// The fixed operands, of which the third is a reference or a channel.
    fn arguments(&self, third: Option<Value>) -> Arguments {
        let first_two = [self.sampled_image.0, self.coordinates.word()];
        Arguments::new(first_two.into_iter().chain(third.map(Value::word)))
    }

    /// The depth to compare with, if the instruction compares.
    fn reference(&self, emitter: &mut Emitter, registers: &mut Registers<'_>) -> Result<Option<Value>> {
        let Some(reference) = optional(self.sources, Role::Reference) else {
            return Ok(None);
        };
        if self.bound.image.scalar != F32 || self.bound.image.dimension == Dimension::D3 {
            return Err(wrong_resource(registers.plan, self.op, &self.sources[0]));
        }
        Ok(Some(registers.read(emitter, reference, Mask::X, F32)))
    }

    /// Adds what picks the level of detail, and says whether derivatives do.
    fn add_level(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        arguments: &mut Arguments,
    ) -> Result<bool> {
        let bias = optional(self.sources, Role::Bias);
        let level = optional(self.sources, Role::Level);
        let dx = optional(self.sources, Role::GradientX);
        let dy = optional(self.sources, Role::GradientY);

        let is_chosen = bias.or(dx).is_some() || level.is_some_and(|level| level.as_u32() != Some(0));
        if is_chosen && optional(self.sources, Role::Reference).is_some() {
            let what = "a depth comparison at a chosen level";
            emitter.target.demand(emitter.profile.comparison_levels, what)?;
        }

        // Where there are no derivatives they count as 0, so the bias alone is the level.
        let has_derivatives = registers.plan.has_derivatives();
        match (bias, level, dx, dy) {
            (None, None, None, None) if has_derivatives => return Ok(true),
            (Some(bias), None, None, None) if has_derivatives => {
                arguments.add(ImageOperands::BIAS, registers.read(emitter, bias, Mask::X, F32));
                return Ok(true);
            }
            (None, None, None, None) => arguments.add(ImageOperands::LOD, emitter.constant(F32, 0, 1)),
            (Some(level), None, None, None) | (None, Some(level), None, None) => {
                arguments.add(ImageOperands::LOD, registers.read(emitter, level, Mask::X, F32));
            }
            (None, None, Some(dx), Some(dy)) => {
                for gradient in [dx, dy] {
                    let lanes = self.bound.along_axes(emitter, registers, gradient, F32, 0);
                    arguments.add(ImageOperands::GRAD, emitter.assemble(&lanes, F32));
                }
            }
            _ => {
                return Err(Error::invalid(
                    "a sample takes one of a bias, a level, or two gradients",
                ));
            }
        }
        Ok(false)
    }

    /// The texel offset, unless there is none or it is zero.
    fn offset(&self, emitter: &mut Emitter, registers: &mut Registers<'_>) -> Result<Option<Lanes>> {
        let offset = optional(self.sources, Role::Offset)
            .map(|offset| self.bound.along_axes(emitter, registers, offset, I32, 0));
        let offset = offset.filter(|lanes| lanes.as_one_immediate() != Some(0));
        if offset.is_some() && self.bound.image.dimension == Dimension::Cube {
            return Err(Error::invalid("a cube has no texel offsets"));
        }
        Ok(offset)
    }

    /// Moves a gather's coordinates by whole texels of level 0, which is the level that it reads.
    fn move_by(&mut self, emitter: &mut Emitter, offset: &Lanes) -> Result<()> {
        let size = self.bound.plane_size(emitter)?;
        let size = emitter.op(Spv::ConvertUToF, F32, 2, &[size.word()]);
        let offset = emitter.assemble(offset, I32);
        let offset = emitter.op(Spv::ConvertSToF, F32, 2, &[offset.word()]);
        let distance = emitter.apply(Spv::FDiv, [offset, size]);

        let mut lanes = self.coordinates.lanes().padded();
        let plane = emitter.assemble(&Lanes::from_iter([lanes[0], lanes[1]]), F32);
        let moved = emitter.apply(Spv::FAdd, [plane, distance]);
        lanes[..2].copy_from_slice(&moved.lanes());
        self.coordinates = emitter.assemble(
            &lanes.into_iter().take(self.coordinates.width.into()).collect(),
            F32,
        );
        Ok(())
    }
}

/// Whether every device takes this offset as an operand.
fn is_small(offset: &Lanes) -> bool {
    let are_small = |words: [u32; 4]| words.iter().all(|&word| SMALL_OFFSETS.contains(&(word as i32)));
    offset.as_immediates().is_some_and(are_small)
}

/// Joins an image and a sampler. The result may be used only in its own block, so it is shared only there.
fn with_sampler(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: Op,
    bound: &BoundImage,
    sampler: &Operand,
) -> Result<Id> {
    let Register::Resource(id, element) = sampler.register else {
        return Err(wrong_resource(registers.plan, op, sampler));
    };
    let declared = &registers.globals.resources[id.index()];
    if !matches!(registers.plan.resources[id.index()].form, Form::Sampler) {
        return Err(wrong_resource(registers.plan, op, sampler));
    }
    let non_uniform = sampler.modifiers.contains(Modifiers::NON_UNIFORM);
    let descriptor = registers.descriptor(emitter, id, element, non_uniform)?;

    let handles = [bound.handle(emitter).0, descriptor.handle(emitter, declared.ty).0];
    let key = Key::new(
        Spv::SampledImage,
        0,
        [handles[0], handles[1], emitter.current_label().0, 0],
    );
    Ok(emitter.cached(key, |emitter| {
        let ty = emitter.module.intern(Spv::TypeSampledImage, None, &[bound.ty.0]);
        let pair = emitter.module.value(Spv::SampledImage, ty, &handles);
        if bound.descriptor.non_uniform || descriptor.non_uniform {
            emitter.decorate(pair, Decoration::NonUniform);
        }
        pair
    }))
}
