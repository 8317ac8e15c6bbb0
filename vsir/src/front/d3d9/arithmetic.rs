//! The instructions that compute a value from their sources alone.

use d3d9::{Comparison, Data, Destination, Instruction, Opcode, Source};

use super::{Lifter, ONE, Sink, ZERO};
use crate::{
    Error, Result,
    ir::{Mask, Op, Operand},
};

/// The operation and the order of sources that give an instruction's comparison.
pub(super) fn comparison(instruction: &Instruction, a: Operand, b: Operand) -> Result<(Op, [Operand; 2])> {
    let Data::Comparison(comparison) = instruction.data else {
        return Err(Error::invalid(format!(
            "`{}` has no comparison",
            instruction.opcode
        )));
    };
    Ok(match comparison {
        Comparison::Greater => (Op::FLt, [b, a]),
        Comparison::Equal => (Op::FEq, [a, b]),
        Comparison::GreaterEqual => (Op::FGe, [a, b]),
        Comparison::Less => (Op::FLt, [a, b]),
        Comparison::NotEqual => (Op::FNe, [a, b]),
        Comparison::LessEqual => (Op::FGe, [b, a]),
    })
}

impl Lifter<'_> {
    /// The decoder has checked how many sources each opcode has.
    #[inline]
    pub(super) fn arithmetic(
        &mut self,
        instruction: &Instruction,
        written: &Destination,
        sink: Sink,
    ) -> Result<()> {
        let opcode = instruction.opcode;
        match (opcode.matrix(), &instruction.sources[..]) {
            (Some((lanes, _)), [vector, first_row]) => self.transform(sink, lanes, vector, first_row),
            (_, [a, b]) => {
                let sources = [self.source(a)?, self.source(b)?];
                self.binary(instruction, written, sink, sources)
            }
            (_, [a, b, c]) if !matches!(opcode, Opcode::Sgn | Opcode::SinCos) => {
                let sources = [self.source(a)?, self.source(b)?, self.source(c)?];
                self.ternary(instruction, sink, sources)
            }
            // The other sources of those two are scratch registers and series coefficients.
            (_, [a, ..]) => {
                let a = self.source(a)?;
                self.unary(opcode, sink, a)
            }
            _ => Err(not_arithmetic(opcode)),
        }
    }

    #[inline]
    fn unary(&mut self, opcode: Opcode, sink: Sink, a: Operand) -> Result<()> {
        // An operation on a scalar reads the last position, which for a source with no swizzle is w.
        let scalar = a.splat(3);
        match opcode {
            Opcode::Mov | Opcode::Mova => sink.write(self.out, Op::Mov, [a]),
            Opcode::Abs => sink.write(self.out, Op::Mov, [a.abs()]),
            Opcode::Frc => sink.write(self.out, Op::Fract, [a]),
            Opcode::Sgn => sink.write(self.out, Op::FSign, [a]),
            Opcode::Dsx => sink.write(self.out, Op::Ddx, [a]),
            Opcode::Dsy => sink.write(self.out, Op::Ddy, [a]),
            Opcode::Rcp => self.broadcast(sink, Op::Rcp, scalar),
            Opcode::Rsq => self.broadcast(sink, Op::Rsq, scalar.abs()),
            Opcode::Log | Opcode::LogP => self.broadcast(sink, Op::Log2, scalar.abs()),
            Opcode::ExpP if self.context.version.model.major() == 1 => {
                let parts = self.formulas().exponential_parts(scalar);
                sink.write(self.out, Op::Mov, [parts]);
            }
            Opcode::Exp | Opcode::ExpP => self.broadcast(sink, Op::Exp2, scalar),
            Opcode::Nrm => self.formulas().normalize(sink, a),
            Opcode::Lit => {
                let factors = self.formulas().lighting(a);
                sink.write(self.out, Op::Mov, [factors]);
            }
            Opcode::SinCos => {
                let both = Operand::temp(self.out.scratch());
                for lane in sink.destination.mask.lanes() {
                    let op = if lane == 0 { Op::Cos } else { Op::Sin };
                    self.out.emit(op, &[both.masked(Mask::lane(lane)), scalar]);
                }
                sink.write(self.out, Op::Mov, [both]);
            }
            _ => return Err(not_arithmetic(opcode)),
        }
        Ok(())
    }

    /// Computes a function of a scalar once, however many lanes get it.
    fn broadcast(&mut self, sink: Sink, op: Op, scalar: Operand) {
        if sink.destination.mask.count() == 1 {
            return sink.write(self.out, op, [scalar]);
        }
        let value = self.formulas().scalar(op, &[scalar]);
        sink.write(self.out, Op::Mov, [value]);
    }

    #[inline]
    fn binary(
        &mut self,
        instruction: &Instruction,
        written: &Destination,
        sink: Sink,
        [a, b]: [Operand; 2],
    ) -> Result<()> {
        match instruction.opcode {
            Opcode::Add => sink.write(self.out, Op::FAdd, [a, b]),
            Opcode::Sub => sink.write(self.out, Op::FAdd, [a, b.negated()]),
            Opcode::Min => sink.write(self.out, Op::FMin, [a, b]),
            Opcode::Max => sink.write(self.out, Op::FMax, [a, b]),
            Opcode::Mul => self.formulas().multiply(sink, a, b),
            Opcode::Dp3 => self.formulas().dot(sink, 3, a, b),
            Opcode::Dp4 => self.formulas().dot(sink, 4, a, b),
            Opcode::Crs => self.formulas().cross(sink, a, b),
            Opcode::Slt => self.choose(sink, Op::FLt, [a, b], [ONE, ZERO]),
            Opcode::Sge => self.choose(sink, Op::FGe, [a, b], [ONE, ZERO]),
            Opcode::Setp => {
                let (op, sources) = comparison(instruction, a, b)?;
                self.out.emit(op, &[sink.destination, sources[0], sources[1]]);
            }
            Opcode::Pow => {
                let power = self.formulas().power(a.splat(3), b.splat(3));
                sink.write(self.out, Op::Mov, [power]);
            }
            Opcode::Dst => {
                let product = self.formulas().product(Mask::Y, a, b);
                let distances = self.formulas().vector([ONE, product, a, b]);
                sink.write(self.out, Op::Mov, [distances]);
            }
            Opcode::Bem => {
                let moved = self.bump(written.register.number, a, b);
                sink.write(self.out, Op::Mov, [moved]);
            }
            opcode => return Err(not_arithmetic(opcode)),
        }
        Ok(())
    }

    #[inline]
    fn ternary(&mut self, instruction: &Instruction, sink: Sink, [a, b, c]: [Operand; 3]) -> Result<()> {
        let mask = sink.destination.mask;
        match instruction.opcode {
            Opcode::Mad => self.formulas().multiply_add(sink, a, b, c),
            Opcode::Lrp => {
                let difference = self.out.compute(Op::FAdd, mask, &[b, c.negated()]);
                self.formulas().multiply_add(sink, a, difference, c);
            }
            Opcode::Dp2Add => {
                let dot = self.formulas().dot_value(2, a, b);
                sink.write(self.out, Op::FAdd, [dot, c]);
            }
            Opcode::Cmp => self.choose(sink, Op::FGe, [a, ZERO], [b, c]),
            // What Windows does up to 1.3, and games count on.
            Opcode::Cnd
                if instruction.coissue && mask != Mask::W && self.context.version.has_texture_stages() =>
            {
                sink.write(self.out, Op::Mov, [b]);
            }
            Opcode::Cnd => self.choose(sink, Op::FLt, [Operand::f32(0.5), a], [b, c]),
            opcode => return Err(not_arithmetic(opcode)),
        }
        Ok(())
    }

    fn choose(&mut self, sink: Sink, comparison: Op, compared: [Operand; 2], [yes, no]: [Operand; 2]) {
        let holds = self.out.compute(comparison, sink.destination.mask, &compared);
        sink.write(self.out, Op::Select, [holds, yes, no]);
    }

    /// A dot product for each lane, with one register after another.
    fn transform(&mut self, sink: Sink, lanes: u8, vector: &Source, first_row: &Source) -> Result<()> {
        let vector = self.source(vector)?;
        let (whole, products) = self.formulas().step(Mask::ALL);
        for lane in sink.destination.mask.lanes() {
            let mut row = *first_row;
            row.register.number += u16::from(lane);
            let row = self.source(&row)?;
            let one_lane = Sink {
                destination: products.masked(Mask::lane(lane)),
                ..whole
            };
            self.formulas().dot(one_lane, lanes, vector, row);
        }
        sink.write(self.out, Op::Mov, [products]);
        Ok(())
    }
}

#[cold]
fn not_arithmetic(opcode: Opcode) -> Error {
    Error::invalid(format!("`{opcode}` cannot have these operands"))
}
