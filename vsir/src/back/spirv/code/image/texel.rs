//! Reads and writes of single texels.

use shader_common::{
    Dimension, Feature,
    ScalarType::{Bool, F32, I32, U32, U64},
};
use spirv_types::spirv::{Capability, ImageOperands, Op as Spv};

use super::{
    Arguments, BoundImage, TexelRead, optional,
    packed::{PackedBuffer, default_texel},
    wrong_resource,
};
use crate::{
    Result,
    back::{
        plan::formats::Channels,
        spirv::{
            emitter::Emitter,
            registers::Registers,
            value::{Lane, Lanes, Value},
        },
    },
    ir::{Mask, Op, Operand, Role},
};

const CUBE_FACES: u64 = 6;

pub(super) fn fetch(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    sources: &[Operand],
) -> Result<[Lane; 4]> {
    let bound = BoundImage::named_by(emitter, registers, Op::Fetch, &sources[0])?;
    if bound.image.dimension == Dimension::Cube && !bound.is_storage {
        return Err(wrong_resource(registers.plan, Op::Fetch, &sources[0]));
    }
    let coordinates =
        bound.texel_coordinates(emitter, registers, &sources[1], optional(sources, Role::Offset));
    if let Some(channels) = bound.packed_channels(emitter) {
        if optional(sources, Role::Status).is_some() {
            emitter.require(Capability::SparseResidency)?;
        }
        let texel = emitter.cast(coordinates, U32);
        let buffer = PackedBuffer::named_by(emitter, registers, Op::Fetch, &sources[0], channels)?;
        return Ok(buffer.read(emitter, texel));
    }

    // Outside the image, a guarded read takes the first texel and then drops it.
    let level = bound.level_operand(emitter, registers, sources);
    let sample = bound.sample_operand(emitter, registers, Op::Fetch, sources)?;
    let is_inside = bound.texel_guard(emitter, registers, coordinates, level, sample)?;
    let image = bound.handle(emitter);
    let safe = |emitter: &mut Emitter, value| {
        let value = emitter.zero_unless(is_inside, value);
        with_target_sign(emitter, value)
    };
    let mut arguments = Arguments::new([image.0, safe(emitter, coordinates).word()]);
    if let Some(level) = level {
        arguments.add(ImageOperands::LOD, safe(emitter, level));
    }
    if let Some(sample) = sample {
        arguments.add(ImageOperands::SAMPLE, safe(emitter, sample));
    }

    let opcodes = if bound.is_storage {
        [Spv::ImageRead, Spv::ImageSparseRead]
    } else {
        [Spv::ImageFetch, Spv::ImageSparseFetch]
    };
    let read = TexelRead {
        opcodes,
        scalar: bound.image.scalar,
        width: 4,
        arguments,
    };
    let mut texel = read.run(emitter, registers, sources)?;
    if texel.scalar == U64 {
        texel = emitter.op(Spv::CompositeExtract, U64, 1, &[texel.word(), 0]);
    }
    let mut lanes = emitter.zero_unless(is_inside, texel).lanes().padded();

    // The channels that a format lacks have their defaults outside the image too.
    if let Some(channels) = is_inside.and(bound.image.format).and_then(Channels::of) {
        let present = channels.bits.len();
        lanes[present..].copy_from_slice(&default_texel(channels)[present..]);
    }
    Ok(lanes)
}

pub(super) fn write(emitter: &mut Emitter, registers: &mut Registers<'_>, sources: &[Operand]) -> Result<()> {
    let bound = BoundImage::named_by(emitter, registers, Op::WriteTexel, &sources[0])?;
    let coordinates = bound.texel_coordinates(emitter, registers, &sources[1], None);
    let lanes = registers.lanes(emitter, &sources[2], Mask::ALL, F32);
    if let Some(channels) = bound.packed_channels(emitter) {
        let texel = emitter.cast(coordinates, U32);
        let buffer = PackedBuffer::named_by(emitter, registers, Op::WriteTexel, &sources[0], channels)?;
        buffer.write(emitter, texel, &lanes);
        return Ok(());
    }

    let sample = bound.sample_operand(emitter, registers, Op::WriteTexel, sources)?;
    let is_inside = bound.texel_guard(emitter, registers, coordinates, None, sample)?;
    let image = bound.handle(emitter);
    let texel = if bound.image.scalar == U64 {
        let channel = emitter.assemble(&lanes[..2].iter().copied().collect(), U64);
        emitter.op(Spv::CompositeConstruct, U64, 4, &[channel.word(); 4])
    } else {
        emitter.assemble(&lanes, bound.image.scalar)
    };
    let mut arguments = Arguments::new([image.0, coordinates.word(), texel.word()]);
    if let Some(sample) = sample {
        arguments.add(ImageOperands::SAMPLE, sample);
    }
    emitter.only_if(is_inside, |emitter| {
        emitter.code(Spv::ImageWrite, &arguments.words)
    });
    Ok(())
}

/// A load's coordinates, level or sample, with a sign that the target takes.
fn with_target_sign(emitter: &mut Emitter, value: Value) -> Value {
    if emitter.profile.unsigned_coordinates {
        value
    } else {
        emitter.cast(value, I32)
    }
}

impl BoundImage {
    /// The coordinates with the layer. An offset is added here, since naga would drop the operand for it.
    pub fn texel_coordinates(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        source: &Operand,
        offset: Option<&Operand>,
    ) -> Value {
        // A cube's third coordinate counts the faces of all its layers.
        let has_layer = self.image.arrayed && self.image.dimension != Dimension::Cube;
        let mut lanes = self.along_axes(emitter, registers, source, I32, 0);
        if has_layer {
            lanes.push(self.layer(emitter, registers, source, I32));
        }
        let stays_signed = lanes.scalar() == Some(I32) && !registers.plan.guards;
        let coordinates = emitter.assemble(&lanes, if stays_signed { I32 } else { U32 });

        let Some(offset) = offset else {
            return coordinates;
        };
        let mut offset = self.along_axes(emitter, registers, offset, I32, 0);
        if has_layer {
            offset.push(Lane::ZERO);
        }
        let offset = emitter.assemble(&offset, coordinates.scalar);
        emitter.apply(Spv::IAdd, [coordinates, offset])
    }

    /// Whether the texel exists, unless that is left to the device.
    pub fn texel_guard(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        coordinates: Value,
        level: Option<Value>,
        sample: Option<Value>,
    ) -> Result<Option<Value>> {
        if !registers.plan.guards {
            emitter.rely_on_robustness(if self.image.dimension == Dimension::Buffer {
                Feature::RobustBufferAccess2
            } else {
                Feature::RobustImageAccess2
            });
            return Ok(None);
        }

        let (mut size, mut is_inside) = self.size_at(emitter, registers, level)?;
        if self.image.dimension == Dimension::Cube {
            let cubes = if self.image.arrayed {
                emitter.assemble_lane(size[2], U32)
            } else {
                emitter.uint(1)
            };
            let faces = emitter.apply_constant(Spv::IMul, cubes, CUBE_FACES);
            size = Lanes::from_iter([size[0], size[1], faces.lane(0)]);
        }
        if let Some(sample) = sample {
            let samples = self.sample_count(emitter)?;
            let has_sample = emitter.is_below(sample, samples);
            is_inside = Some(emitter.both(is_inside, has_sample));
        }

        // As unsigned, a negative coordinate is too large.
        let size = emitter.assemble(&size, U32);
        let mut is_within = emitter.is_below(coordinates, size);
        if is_within.width > 1 {
            is_within = emitter.op(Spv::All, Bool, 1, &[is_within.word()]);
        }
        Ok(Some(emitter.both(is_inside, is_within)))
    }

    /// The sample that an instruction names, for an image that has samples.
    fn sample_operand(
        &self,
        emitter: &mut Emitter,
        registers: &mut Registers<'_>,
        op: Op,
        sources: &[Operand],
    ) -> Result<Option<Value>> {
        match (optional(sources, Role::Sample), self.image.multisampled) {
            (Some(sample), true) => Ok(Some(registers.read(emitter, sample, Mask::X, U32))),
            (None, true) => Ok(Some(emitter.uint(0))),
            (Some(_), false) => Err(wrong_resource(registers.plan, op, &sources[0])),
            (None, false) => Ok(None),
        }
    }
}
