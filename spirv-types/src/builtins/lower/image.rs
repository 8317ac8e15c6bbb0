//! Images and samplers.

use shader_common::ScalarType;
use spirv::{Capability, Dim, ImageOperands, Op, SamplerAddressingMode, SamplerFilterMode};

use super::emitter::{Emitter, Operand, Outcome, Typed};
use crate::builtins::{Image, Number, Reason, Type, Value, suffix::Suffix, table::ImageSize};

fn image_of(operand: Operand) -> Result<Image, Reason> {
    operand
        .typed
        .ty
        .as_image()
        .ok_or(Reason::UnfitArgument(operand.typed.ty))
}

/// The mask of image operands, with the bit that gives integer texels their sign.
fn mask(operands: ImageOperands, texel: ScalarType) -> Operand {
    let extension = match texel {
        ScalarType::I32 => ImageOperands::SIGN_EXTEND,
        ScalarType::U32 => ImageOperands::ZERO_EXTEND,
        _ => ImageOperands::NONE,
    };
    Operand::literal((operands | extension).bits())
}

/// Gives a read such as `__spirv_ImageRead_Rint4` the sign that its name says, unless its mask says one.
/// Integer types have no sign in a kernel, so it would be lost with the name.
pub(super) fn extend_as_named(name: &str, operands: &mut Vec<Operand>) {
    let Some(texel) = Suffix::of(name).returns else {
        return;
    };
    match &mut operands[..] {
        [_, _] => operands.push(mask(ImageOperands::NONE, texel.scalar)),
        [_, _, given, ..] => {
            let bits = given.bits().and_then(|bits| u32::try_from(bits).ok());
            let extensions = ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND;
            if let Some(bits) = bits
                .map(ImageOperands::from_bits_retain)
                .filter(|bits| !bits.intersects(extensions))
            {
                *given = mask(bits, texel.scalar);
            }
        }
        _ => {}
    }
}

impl Emitter<'_> {
    pub(super) fn read_image(
        &mut self,
        texel: ScalarType,
        result: Typed,
        operands: &[Operand],
    ) -> Result<Outcome, Reason> {
        match *operands {
            [image, sampler, coordinate, ref level @ ..] if sampler.typed.ty == Value::Sampler.into() => {
                self.sample(texel, result, [image, sampler, coordinate], level)
            }
            [image, coordinate] => self.instruction(
                Op::ImageRead,
                result,
                &[image, coordinate, mask(ImageOperands::NONE, texel)],
            ),
            [image, coordinate, sample] => {
                // Neither LLVM nor Khronos' translator gives these reads a bit for the sign.
                let mask = Operand::literal(ImageOperands::SAMPLE.bits());
                self.instruction(Op::ImageRead, result, &[image, coordinate, mask, sample])
            }
            _ => Err(Reason::ArgumentCount),
        }
    }

    fn sample(
        &mut self,
        texel: ScalarType,
        result: Typed,
        [image, sampler, coordinate]: [Operand; 3],
        level: &[Operand],
    ) -> Result<Outcome, Reason> {
        let level = match *level {
            [] => vec![
                mask(ImageOperands::LOD, texel),
                self.constant(Number::new(ScalarType::F32, 1), 0),
            ],
            [level] => vec![mask(ImageOperands::LOD, texel), level],
            [x, y] => vec![
                mask(ImageOperands::GRAD, texel),
                self.gradient(x)?,
                self.gradient(y)?,
            ],
            _ => return Err(Reason::ArgumentCount),
        };
        let id = self
            .builder
            .intern(Op::TypeSampledImage, None, &[image.typed.id.0]);
        let typed = Typed {
            id,
            ty: Value::SampledImage(image_of(image)?).into(),
        };
        let sampled = self.value(Op::SampledImage, typed, &[image.id.0, sampler.id.0]);
        let (four, operands) = (
            self.typed(Number::new(texel, 4)),
            [&[sampled, coordinate], &level[..]].concat(),
        );
        let sample = self.instruction(Op::ImageSampleExplicitLod, four, &operands)?;
        if four.id == result.id {
            return Ok(sample);
        }
        // Sampling gives four components, of a depth image too.
        Ok(Outcome::value(
            Op::CompositeExtract,
            result,
            [self.emit(sample).id.0, 0],
        ))
    }

    /// OpenCL C passes a 3D gradient in four components.
    fn gradient(&mut self, gradient: Operand) -> Result<Operand, Reason> {
        let number = gradient.number()?;
        if number.width < 4 {
            return Ok(gradient);
        }
        let three = self.typed(number.with_width(3));
        Ok(self.value(Op::VectorShuffle, three, &[gradient.id.0, gradient.id.0, 0, 1, 2]))
    }

    pub(super) fn write_image(&mut self, texel: ScalarType, operands: &[Operand]) -> Result<Outcome, Reason> {
        match *operands {
            [image, coordinate, value] => self.statement(
                Op::ImageWrite,
                &[image, coordinate, value, mask(ImageOperands::NONE, texel)],
            ),
            [image, coordinate, level, value] => {
                self.require(Capability::ImageMipmap);
                self.statement(
                    Op::ImageWrite,
                    &[image, coordinate, value, mask(ImageOperands::LOD, texel), level],
                )
            }
            _ => Err(Reason::ArgumentCount),
        }
    }

    pub(super) fn image_size(
        &mut self,
        query: ImageSize,
        result: Typed,
        operand: Operand,
    ) -> Result<Outcome, Reason> {
        let image = image_of(operand)?;
        let wanted = result.ty.as_number().ok_or(Reason::UnknownTypes)?;
        let width = image.dimensions() + u8::from(image.arrayed);
        let all = self.typed(wanted.with_width(width));
        let sizes = if image.multisampled || image.dim == Dim::DimBuffer {
            self.instruction(Op::ImageQuerySize, all, &[operand])?
        } else {
            let level = self.uint(0);
            self.instruction(Op::ImageQuerySizeLod, all, &[operand, level])?
        };
        if all.id == result.id {
            return Ok(sizes);
        }
        let sizes = self.emit(sizes).id.0;
        Ok(match query {
            ImageSize::Component(at) => Outcome::value(Op::CompositeExtract, result, [sizes, at]),
            ImageSize::Layers => {
                Outcome::value(Op::CompositeExtract, result, [sizes, image.dimensions().into()])
            }
            // Two of three components, or all three and then a zero.
            ImageSize::Dimensions => {
                let inputs = [sizes, self.null(all).id.0];
                let words: Vec<u32> = inputs.into_iter().chain(0..wanted.width.into()).collect();
                Outcome::value(Op::VectorShuffle, result, words)
            }
        })
    }

    pub(super) fn image_channel(
        &mut self,
        op: Op,
        first: u32,
        result: Typed,
        image: Operand,
    ) -> Result<Outcome, Reason> {
        let enumerant = self.emit_instruction(op, result, &[image])?;
        Ok(Outcome::value(
            Op::IAdd,
            result,
            [enumerant.id.0, self.uint(first).id.0],
        ))
    }

    /// The sampler that the `CLK_` flags of a `sampler_t` describe.
    pub(super) fn sampler(&mut self, flags: Operand) -> Result<Outcome, Reason> {
        let value = flags.bits().ok_or(Reason::NotConstant("sampler"))?;
        let invalid = Reason::InvalidConstant {
            what: "sampler",
            value,
        };
        let addressing = SamplerAddressingMode::from_u32(value as u32 >> 1 & 7).ok_or(invalid)?;
        let filter = match value >> 4 {
            0 | 1 => SamplerFilterMode::Nearest,
            2 => SamplerFilterMode::Linear,
            _ => return Err(invalid),
        };
        self.require(Capability::LiteralSampler);
        let typed = self.typed(Type::Value(Value::Sampler));
        let operands = [addressing as u32, value as u32 & 1, filter as u32];
        let id = self
            .builder
            .intern(Op::ConstantSampler, Some(typed.id), &operands);
        Ok(Outcome::Existing(Operand {
            id,
            typed,
            constant: None,
        }))
    }
}
