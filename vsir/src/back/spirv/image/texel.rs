//! Reads and writes of single texels.

use shader_common::{
    Dimension, Feature,
    ScalarType::{Bool, F32, I32, U32},
};
use spirv_types::{
    builder::Id,
    spirv::{ImageOperands, Op as Spv},
};

use super::{BoundImage, Operands, formats::Channels, optional, packed::default_texel};
use crate::{
    Result,
    back::spirv::{
        Writer,
        values::{Lane, Value},
    },
    ir::{Mask, Op, Operand, Role},
};

impl Writer<'_> {
    /// The coordinates with the layer. An offset is added here, since naga would drop the operand for it.
    pub(in crate::back::spirv) fn texel_coordinates(
        &mut self,
        bound: &BoundImage,
        source: &Operand,
        offset: Option<&Operand>,
    ) -> Value {
        let has_layer = bound.image.arrayed && bound.image.dimension != Dimension::Cube;
        let mut lanes = self.along_axes(bound, source, I32, 0);
        if has_layer {
            lanes.push(self.source(source, Mask::lane(bound.source_axes()), I32)[0]);
        }
        let scalar = if lanes.scalar() == Some(I32) && !self.guards {
            I32
        } else {
            U32
        };
        let coordinates = self.assemble(&lanes, scalar);
        let Some(offset) = offset else { return coordinates };
        let mut offset = self.along_axes(bound, offset, I32, 0);
        if has_layer {
            offset.push(Lane::ZERO);
        }
        let offset = self.assemble(&offset, scalar);
        self.apply(Spv::IAdd, [coordinates, offset])
    }

    /// Whether the texel exists, unless that is left to the device.
    pub(in crate::back::spirv) fn texel_guard(
        &mut self,
        bound: &BoundImage,
        coordinates: Value,
        level: Option<Value>,
        sample: Option<Value>,
    ) -> Result<Option<Value>> {
        if !self.guards {
            let is_buffer = bound.image.dimension == Dimension::Buffer;
            self.rely_on_robustness(if is_buffer {
                Feature::RobustBufferAccess2
            } else {
                Feature::RobustImageAccess2
            });
            return Ok(None);
        }
        let (mut size, mut is_inside) = self.size_at(bound, level)?;
        if bound.image.dimension == Dimension::Cube {
            let cubes = if bound.image.arrayed {
                self.assemble_lane(size[2], U32)
            } else {
                self.uint(1)
            };
            size = [size[0], size[1], self.apply_constant(Spv::IMul, cubes, 6).lane(0)]
                .into_iter()
                .collect();
        }
        if let Some(sample) = sample {
            let samples = self.sample_count(bound)?;
            let has_sample = self.is_below(sample, samples);
            is_inside = Some(self.both(is_inside, has_sample));
        }
        let size = self.assemble(&size, U32);
        let mut is_within = self.is_below(coordinates, size);
        if is_within.width > 1 {
            is_within = self.op(Spv::All, Bool, 1, &[is_within.word()]);
        }
        Ok(Some(self.both(is_inside, is_within)))
    }

    fn texel_sample(&mut self, op: Op, bound: &BoundImage, sources: &[Operand]) -> Result<Option<Value>> {
        match (optional(sources, Role::Sample), bound.image.multisampled) {
            (Some(sample), true) => Ok(Some(self.read(sample, Mask::X, U32))),
            (None, true) => Ok(Some(self.uint(0))),
            (Some(_), false) => Err(self.wrong_resource(op, &sources[0])),
            (None, false) => Ok(None),
        }
    }

    pub(in crate::back::spirv) fn fetch_texel(&mut self, sources: &[Operand]) -> Result<[Lane; 4]> {
        let bound = self.bound_image(Op::Fetch, &sources[0])?;
        if bound.image.dimension == Dimension::Cube && !bound.is_storage {
            return Err(self.wrong_resource(Op::Fetch, &sources[0]));
        }
        let coordinates = self.texel_coordinates(&bound, &sources[1], optional(sources, Role::Offset));
        if let Some(channels) = self.packed_channels(&bound.image) {
            if optional(sources, Role::Status).is_some() {
                self.only_on_vulkan("feedback from tiled resources")?;
            }
            let texel = self.cast(coordinates, U32);
            return self.read_packed(&sources[0], channels, texel);
        }
        let (level, sample) = (
            self.level_operand(&bound, sources),
            self.texel_sample(Op::Fetch, &bound, sources)?,
        );
        let is_inside = self.texel_guard(&bound, coordinates, level, sample)?;
        let safe = |this: &mut Self, value| {
            is_inside.map_or(value, |is_inside| this.select_or_zero(is_inside, value))
        };
        let mut operands = Operands::new(&[
            self.handle(bound.ty, &bound.descriptor).0,
            safe(self, coordinates).word(),
        ]);
        for (kind, value) in [(ImageOperands::LOD, level), (ImageOperands::SAMPLE, sample)] {
            value
                .into_iter()
                .for_each(|value| operands.add(kind, safe(self, value)));
        }
        let opcodes = if bound.is_storage {
            [Spv::ImageRead, Spv::ImageSparseRead]
        } else {
            [Spv::ImageFetch, Spv::ImageSparseFetch]
        };
        let texel = self.read_texels(
            opcodes,
            Value::new(Id(0), bound.image.scalar, 4),
            &operands,
            sources,
        )?;
        let mut lanes = safe(self, texel).lanes().padded();
        if let Some(channels) = bound
            .image
            .format
            .and_then(Channels::of)
            .filter(|_| is_inside.is_some())
        {
            lanes[channels.bits.len()..].copy_from_slice(&default_texel(channels)[channels.bits.len()..]);
        }
        Ok(lanes)
    }

    pub(in crate::back::spirv) fn write_texel(&mut self, sources: &[Operand]) -> Result<()> {
        let bound = self.bound_image(Op::WriteTexel, &sources[0])?;
        let (coordinates, lanes) = (
            self.texel_coordinates(&bound, &sources[1], None),
            self.source(&sources[2], Mask::ALL, F32),
        );
        if let Some(channels) = self.packed_channels(&bound.image) {
            let texel = self.cast(coordinates, U32);
            return self.write_packed(&sources[0], channels, texel, &lanes);
        }
        let sample = self.texel_sample(Op::WriteTexel, &bound, sources)?;
        let is_inside = self.texel_guard(&bound, coordinates, None, sample)?;
        let (image, texel) = (
            self.handle(bound.ty, &bound.descriptor),
            self.assemble(&lanes, bound.image.scalar),
        );
        let mut operands = Operands::new(&[image.0, coordinates.word(), texel.word()]);
        sample
            .into_iter()
            .for_each(|sample| operands.add(ImageOperands::SAMPLE, sample));
        self.only_if(is_inside, |this| this.code(Spv::ImageWrite, operands.words()));
        Ok(())
    }
}
