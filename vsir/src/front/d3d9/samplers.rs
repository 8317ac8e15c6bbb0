//! Samplers, and the texture instructions from model 2 on. Sampler N is the sampler `sN` and the image `tN`.

use arrayvec::ArrayVec;
use d3d9::{
    File, Instruction, Opcode,
    constants::TableView,
    reflect::{SAMPLERS, sampler_names},
};
use shader_common::{Dimension, RegisterClass, ScalarType};

use super::{Context, Lifter, Sink, operands::misplaced};
use crate::{
    Error, Result, SamplerChoice,
    ir::{Builder, Image, Mask, Op, Operand, Resource, ResourceId, ResourceKind, Role, Sampler, Swizzle},
};

/// A sampler with its image.
#[derive(Clone, Copy, Debug)]
pub(super) struct Unit {
    sampler: ResourceId,
    image: ResourceId,
    dimension: Dimension,
    compares: bool,
    pub is_projected: bool,
}

pub(super) struct Samplers([Option<Unit>; SAMPLERS]);

impl Samplers {
    pub fn declare(out: &mut Builder, context: Context<'_>, table: Option<&TableView<'_>>) -> Result<Self> {
        let mut units = [None; SAMPLERS];
        let mut has_any = false;
        for ((number, declared), unit) in (0..).zip(&context.survey.samplers).zip(&mut units) {
            let Some(declared) = declared else { continue };
            let chosen = context
                .options
                .d3d9
                .samplers
                .iter()
                .find(|choice| choice.index == number);
            let choice = chosen.copied().unwrap_or_default();
            *unit = Some(Unit::declare(
                out,
                number,
                choice.dimension.unwrap_or(declared.likely_dimension()),
                choice,
            )?);
            has_any = true;
        }

        if let Some(table) = table.filter(|_| has_any) {
            let resources = &mut out.declarations_mut().resources;
            sampler_names(table, |number, name| {
                if let Some(Unit { sampler, image, .. }) = units[number] {
                    resources[sampler.index()].name = Some(name.clone());
                    resources[image.index()].name = Some(name);
                }
            });
        }
        Ok(Self(units))
    }

    pub fn get(&self, number: u16) -> Result<Unit> {
        let unit = self.0.get(usize::from(number)).copied().flatten();
        unit.ok_or_else(|| misplaced(d3d9::Register::new(File::Sampler, number)))
    }
}

impl Unit {
    fn declare(out: &mut Builder, number: u32, dimension: Dimension, choice: SamplerChoice) -> Result<Self> {
        match (dimension, choice.comparison) {
            (Dimension::D2 | Dimension::Cube, _) | (Dimension::D3, false) => {}
            (Dimension::D3, true) => {
                return Err(Error::invalid(format!(
                    "`s{number}` is a volume, which cannot compare"
                )));
            }
            (Dimension::D1 | Dimension::Buffer, _) => {
                return Err(Error::invalid(format!(
                    "`s{number}` must be `2d`, `3d` or `cube`"
                )));
            }
        }
        let mut declare =
            |class, kind| out.resource(Resource::new(shader_common::Register::new(class, number), kind));
        Ok(Self {
            sampler: declare(
                RegisterClass::Sampler,
                ResourceKind::Sampler(Sampler {
                    comparison: choice.comparison,
                }),
            ),
            image: declare(
                RegisterClass::ShaderResource,
                ResourceKind::Image(Image::new(dimension, ScalarType::F32)),
            ),
            dimension,
            compares: choice.comparison,
            is_projected: choice.projected,
        })
    }

    /// The coordinate divided by its w, in the lanes that sampling reads.
    pub fn project(self, out: &mut Builder, coordinate: Operand) -> Operand {
        let lanes = if self.dimension == Dimension::D2 && !self.compares {
            Mask::XY
        } else {
            Mask::XYZ
        };
        out.compute(Op::FDiv, lanes, &[coordinate, coordinate.splat(3)])
    }

    /// `swizzle` applies to the result, and `detail` has the level of detail's optional operands.
    pub fn sample(
        self,
        out: &mut Builder,
        sink: Sink,
        swizzle: Swizzle,
        coordinate: Operand,
        detail: &[Operand],
    ) {
        let has_flags = !sink.flags.is_empty();
        let result = if has_flags {
            Operand::temp(out.scratch()).masked(sink.destination.mask)
        } else {
            sink.destination
        };
        let image = Operand {
            swizzle,
            ..Operand::resource(self.image)
        };
        let mut operands =
            ArrayVec::<Operand, 7>::from_iter([result, image, Operand::resource(self.sampler), coordinate]);
        operands.extend(
            self.compares
                .then(|| coordinate.splat(2).with_role(Role::Reference)),
        );
        operands.extend(detail.iter().copied());
        out.emit(Op::Sample, &operands);
        if has_flags {
            sink.write(out, Op::Mov, [Operand::new(result.register)]);
        }
    }
}

impl Lifter<'_> {
    pub(super) fn texture_load(&mut self, instruction: &Instruction, sink: Sink) -> Result<()> {
        let [coordinate, sampler, gradients @ ..] = &instruction.sources[..] else {
            return Err(Error::invalid(format!("`{}` has no sampler", instruction.opcode)));
        };
        if sampler.register.file != File::Sampler {
            return Err(misplaced(sampler.register));
        }
        let unit = self.samplers.get(sampler.register.number)?;
        let mut coordinate = self.source(coordinate)?;

        let mut detail = ArrayVec::<Operand, 2>::new();
        match instruction.opcode {
            Opcode::TexLdP => coordinate = unit.project(self.out, coordinate),
            Opcode::TexLdB => detail.push(coordinate.splat(3).with_role(Role::Bias)),
            Opcode::TexLdl => detail.push(coordinate.splat(3).with_role(Role::Level)),
            _ => {}
        }
        for (gradient, role) in gradients.iter().zip([Role::GradientX, Role::GradientY]) {
            detail.push(self.source(gradient)?.with_role(role));
        }
        unit.sample(self.out, sink, sampler.swizzle, coordinate, &detail);
        Ok(())
    }
}
