//! Sources with their modifiers, and destinations.

use d3d9::{Destination, File, Opcode, Source, SourceModifier, reflect::ConstantBuffer};

use super::{Lifter, ONE, ZERO};
use crate::{
    Error, Result,
    ir::{Mask, Op, Operand},
};

#[cold]
pub(super) fn misplaced(register: d3d9::Register) -> Error {
    Error::invalid(format!("`{register}` cannot stand here"))
}

impl Lifter<'_> {
    /// A source that is four floats.
    #[inline(always)]
    pub(super) fn source(&mut self, source: &Source) -> Result<Operand> {
        let mut value = match (source.register.file, source.address) {
            (File::Temp, _) => Operand::temp(self.registers.temp(self.out, source.register)),
            (File::Constant, None) if !self.context.is_model_1_pixel() => self.constants.read(
                self.context.survey,
                ConstantBuffer::Floats,
                source.register.number,
            ),
            _ => self.rarer_register(source)?,
        };
        value.swizzle = source.swizzle;
        match source.modifier {
            SourceModifier::None => Ok(value),
            SourceModifier::Negate => Ok(value.negated()),
            _ => self.modified(value, source),
        }
    }

    #[inline(never)]
    fn rarer_register(&mut self, source: &Source) -> Result<Operand> {
        let Source {
            register, address, ..
        } = *source;
        Ok(match register.file {
            File::Constant if address.is_some() => {
                let index = self.registers.index(self.out, register.number, address);
                self.constants.read_indexed(self.out, self.context.survey, index)
            }
            // A model 1 pixel shader's constants have the range of its colours, `def`s too.
            File::Constant => {
                let value = self
                    .constants
                    .read(self.context.survey, ConstantBuffer::Floats, register.number);
                self.formulas().clamp_magnitude(Mask::ALL, value, 1.0)
            }
            File::Input if address.is_some() => {
                self.inputs
                    .read_indexed(self.registers.index(self.out, register.number, address))
            }
            File::Texture if self.context.version.has_texture_stages() => {
                Operand::temp(self.registers.temp(self.out, register))
            }
            File::Input | File::Texture | File::PixelPosition | File::Face => self.inputs.read(register),
            _ => return Err(misplaced(register)),
        })
    }

    #[inline(never)]
    fn modified(&mut self, value: Operand, source: &Source) -> Result<Operand> {
        use SourceModifier::*;
        let mut step = |op, sources: &[Operand]| self.out.compute(op, Mask::ALL, sources);
        let magnitude = match source.modifier {
            None | Negate => value,
            Abs | AbsNegate => value.abs(),
            Bias | BiasNegate => step(Op::FAdd, &[value, Operand::f32(-0.5)]),
            Sign | SignNegate => step(Op::FMad, &[value, Operand::f32(2.0), Operand::f32(-1.0)]),
            Double | DoubleNegate => step(Op::FAdd, &[value, value]),
            Complement => step(Op::FAdd, &[ONE, value.negated()]),
            DivideByZ | DivideByW => {
                let divisor = value.splat(if source.modifier == DivideByZ { 2 } else { 3 });
                let divided = step(Op::Mov, &[value]);
                let quotient = self.out.compute(Op::FDiv, Mask::XY, &[value, divisor]);
                let is_zero = self.out.compute(Op::FEq, Mask::X, &[divisor, ZERO]).splat(0);
                self.out
                    .emit(Op::Select, &[divided.masked(Mask::XY), is_zero, ONE, quotient]);
                divided
            }
            Not => return Err(Error::invalid(format!("`{source}` is no boolean"))),
        };
        let is_negated = matches!(
            source.modifier,
            Negate | AbsNegate | BiasNegate | SignNegate | DoubleNegate
        );
        Ok(if is_negated {
            magnitude.negated()
        } else {
            magnitude
        })
    }

    /// The lanes of a destination that its instruction gives a value.
    #[inline(always)]
    pub(super) fn destination(&mut self, opcode: Opcode, written: &Destination) -> Result<Operand> {
        if (opcode == Opcode::Setp) != (written.register.file == File::Predicate) {
            return Err(misplaced(written.register));
        }
        let computed = match opcode {
            Opcode::SinCos | Opcode::Bem => Mask::XY,
            Opcode::Crs => Mask::XYZ,
            _ => opcode.matrix().map_or(Mask::ALL, |(_, rows)| Mask::run(0, rows)),
        };
        Ok(self
            .registers
            .written(self.out, written.register, written.address)
            .masked(written.mask & computed))
    }
}
