//! Operations that use a sampler.

use shader_common::{
    Dimension,
    ScalarType::{self, F32, I32},
    Stage,
};
use spirv_types::{
    builder::Id,
    spirv::{Capability, GlslStd450Op as Glsl, ImageOperands, Op as Spv},
};

use super::{BoundImage, Operands, optional};
use crate::{
    Error, Result,
    back::spirv::{
        Writer,
        resources::Form,
        values::{Lane, Lanes, Value},
    },
    ir::{Mask, Modifiers, Op, Operand, Register, Role},
};

/// The offsets that every device takes as constants.
const SMALL_OFFSETS: std::ops::RangeInclusive<i32> = -8..=7;

impl BoundImage {
    /// How many coordinates, offsets or gradients the source gives, apart from the layer.
    pub(super) fn source_axes(&self) -> u8 {
        if self.image.dimension == Dimension::Cube {
            3
        } else {
            self.image.axes() - u8::from(self.is_row)
        }
    }
}

impl Writer<'_> {
    /// A source's lanes for each axis. A row of a 2D image has `second` along y.
    pub(super) fn along_axes(
        &mut self,
        bound: &BoundImage,
        source: &Operand,
        scalar: ScalarType,
        second: u32,
    ) -> Lanes {
        let mut lanes = self.source(source, Mask::run(0, bound.source_axes()), scalar);
        if bound.is_row {
            lanes.push(Lane::immediate(second));
        }
        lanes
    }

    /// The image with its sampler, and the coordinates.
    fn sampling(&mut self, op: Op, sources: &[Operand]) -> Result<(BoundImage, [u32; 2])> {
        let bound = self.bound_image(op, &sources[0])?;
        if bound.is_storage || bound.image.multisampled || bound.image.dimension == Dimension::Buffer {
            return Err(self.wrong_resource(op, &sources[0]));
        }
        let mut coordinates = self.along_axes(&bound, &sources[2], F32, 0.5_f32.to_bits());
        if bound.image.arrayed && op != Op::QueryLevel {
            let mut layer = self.source(&sources[2], Mask::lane(bound.source_axes()), F32)[0];
            if !self.profile.all_images {
                let exact = self.assemble_lane(layer, F32);
                layer = self.glsl(Glsl::RoundEven, [exact]).lane(0);
            }
            coordinates.push(layer);
        }
        let coordinates = self.assemble(&coordinates, F32);
        Ok((
            bound,
            [self.sampled_image(op, &bound, &sources[1])?.0, coordinates.word()],
        ))
    }

    fn sampled_image(&mut self, op: Op, bound: &BoundImage, sampler: &Operand) -> Result<Id> {
        let Register::Resource(id, element) = sampler.register else {
            return Err(self.wrong_resource(op, sampler));
        };
        let declared = self.resources[id.index()];
        if !matches!(declared.form, Form::Sampler) {
            return Err(self.wrong_resource(op, sampler));
        }
        let descriptor = self.descriptor(id, element, sampler.modifiers.contains(Modifiers::NON_UNIFORM))?;
        let handles = [
            self.handle(bound.ty, &bound.descriptor).0,
            self.handle(declared.ty, &descriptor).0,
        ];
        let ty = self.out.intern(Spv::TypeSampledImage, None, &[bound.ty.0]);
        let pair = self.out.value(Spv::SampledImage, ty, &handles);
        Ok(self.derived_from(bound.descriptor.non_uniform || descriptor.non_uniform, pair))
    }

    fn reference(&mut self, op: Op, bound: &BoundImage, sources: &[Operand]) -> Result<Option<Value>> {
        let Some(reference) = optional(sources, Role::Reference) else {
            return Ok(None);
        };
        if bound.image.scalar != F32 || bound.image.dimension == Dimension::D3 {
            return Err(self.wrong_resource(op, &sources[0]));
        }
        Ok(Some(self.read(reference, Mask::X, F32)))
    }

    pub(in crate::back::spirv) fn sample(&mut self, sources: &[Operand]) -> Result<[Lane; 4]> {
        let (bound, [image, coordinates]) = self.sampling(Op::Sample, sources)?;
        let reference = self.reference(Op::Sample, &bound, sources)?;
        if bound.image.scalar != F32 {
            self.only_on_vulkan("sampling an integer texture")?;
        }
        let fixed = [image, coordinates, reference.map_or(0, Value::word)];
        let mut operands = Operands::new(&fixed[..2 + usize::from(reference.is_some())]);
        let is_implicit = self.add_level(&bound, sources, &mut operands)?;
        self.add_offset(Op::Sample, &bound, sources, &mut operands)?;
        if let Some(lowest) = optional(sources, Role::MinLevel) {
            if !is_implicit && optional(sources, Role::GradientX).is_none() {
                return Err(Error::invalid("a lowest level needs derivatives or gradients"));
            }
            self.require(Capability::MinLod)?;
            operands.add(ImageOperands::MIN_LOD, self.read(lowest, Mask::X, F32));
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
        let shape = Value::new(Id(0), bound.image.scalar, if reference.is_some() { 1 } else { 4 });
        let texel = self.read_texels(opcodes, shape, &operands, sources)?;
        Ok([0, 1, 2, 3].map(|index| texel.lane(index % texel.width)))
    }

    /// Adds what picks the level of detail, and says whether derivatives do.
    fn add_level(
        &mut self,
        bound: &BoundImage,
        sources: &[Operand],
        operands: &mut Operands,
    ) -> Result<bool> {
        let [bias, level, dx, dy] =
            [Role::Bias, Role::Level, Role::GradientX, Role::GradientY].map(|role| optional(sources, role));
        let is_level_zero = |level: &Operand| level.as_u32() == Some(0);
        if optional(sources, Role::Reference).is_some()
            && (bias.or(dx).is_some() || level.is_some_and(|level| !is_level_zero(level)))
        {
            self.only_on_vulkan("a depth comparison at a chosen level")?;
        }
        let has_derivatives = self.stage == Stage::Pixel;
        match (bias, level, dx, dy) {
            (None, None, None, None) if has_derivatives => return Ok(true),
            (Some(bias), None, None, None) if has_derivatives => {
                operands.add(ImageOperands::BIAS, self.read(bias, Mask::X, F32));
                return Ok(true);
            }
            (None, None, None, None) => operands.add(ImageOperands::LOD, self.constant(F32, 0, 1)),
            (Some(level), None, None, None) | (None, Some(level), None, None) => {
                operands.add(ImageOperands::LOD, self.read(level, Mask::X, F32))
            }
            (None, None, Some(dx), Some(dy)) => {
                for gradient in [dx, dy] {
                    let lanes = self.along_axes(bound, gradient, F32, 0);
                    operands.add(ImageOperands::GRAD, self.assemble(&lanes, F32));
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

    fn add_offset(
        &mut self,
        op: Op,
        bound: &BoundImage,
        sources: &[Operand],
        operands: &mut Operands,
    ) -> Result<()> {
        let Some(offset) = optional(sources, Role::Offset) else {
            return Ok(());
        };
        let lanes = self.along_axes(bound, offset, I32, 0);
        let is_small = |words: [u32; 4]| words.iter().all(|&word| SMALL_OFFSETS.contains(&(word as i32)));
        let kind = match lanes.as_immediates() {
            Some([0, 0, 0, 0]) => return Ok(()),
            _ if bound.image.dimension == Dimension::Cube => {
                return Err(Error::invalid("a cube has no texel offsets"));
            }
            Some(words) if is_small(words) => ImageOperands::CONST_OFFSET,
            _ if op == Op::Gather => self
                .require(Capability::ImageGatherExtended)
                .map(|()| ImageOperands::OFFSET)?,
            _ => {
                return Err(Error::unsupported(
                    "a texel offset that is not a constant from -8 to 7",
                ));
            }
        };
        operands.add(kind, self.assemble(&lanes, I32));
        Ok(())
    }

    pub(in crate::back::spirv) fn gather(&mut self, sources: &[Operand]) -> Result<[Lane; 4]> {
        let (bound, [image, coordinates]) = self.sampling(Op::Gather, sources)?;
        if bound.is_row || !matches!(bound.image.dimension, Dimension::D2 | Dimension::Cube) {
            return Err(self.wrong_resource(Op::Gather, &sources[0]));
        }
        let (opcodes, third) = match self.reference(Op::Gather, &bound, sources)? {
            Some(reference) => ([Spv::ImageDrefGather, Spv::ImageSparseDrefGather], reference),
            None => (
                [Spv::ImageGather, Spv::ImageSparseGather],
                self.uint(sources[1].swizzle.at(0).into()),
            ),
        };
        let mut operands = Operands::new(&[image, coordinates, third.word()]);
        self.add_offset(Op::Gather, &bound, sources, &mut operands)?;
        Ok(self
            .read_texels(
                opcodes,
                Value::new(Id(0), bound.image.scalar, 4),
                &operands,
                sources,
            )?
            .lanes()
            .padded())
    }

    pub(in crate::back::spirv) fn query_level(&mut self, sources: &[Operand]) -> Result<[Lane; 4]> {
        self.only_in(&[Stage::Pixel], Op::QueryLevel)?;
        self.only_on_vulkan("asking for the level of detail")?;
        self.require(Capability::ImageQuery)?;
        let (_, operands) = self.sampling(Op::QueryLevel, sources)?;
        Ok(self.op(Spv::ImageQueryLod, F32, 2, &operands).lanes().padded())
    }
}
