//! Direct3D 9's arithmetic that takes several operations, and its rule that 0 times anything is 0.

use super::{ONE, Sink, ZERO};
use crate::ir::{Builder, Flags, Mask, Op, Operand, Register};

/// The greatest exponent of `lit`: 128 less one step of 8 fractional bits.
const MAX_SHININESS: f32 = 127.9961;

pub(super) struct Formulas<'a> {
    out: &'a mut Builder,
    zero_wins: bool,
}

/// Whether an immediate's lanes, apart from its modifiers, all pass a test.
#[inline]
fn is_fixed_and(operand: &Operand, positions: Mask, test: impl Fn(f32) -> bool) -> bool {
    let Register::Immediate(words) = &operand.register else {
        return false;
    };
    operand
        .swizzle
        .lanes_at(positions)
        .lanes()
        .all(|lane| test(f32::from_bits(words[usize::from(lane)])))
}

impl<'a> Formulas<'a> {
    #[inline]
    pub fn new(out: &'a mut Builder, zero_wins: bool) -> Self {
        Self { out, zero_wins }
    }

    /// Whether 0 may meet infinity or NaN in a product. It cannot in a square, nor with a fixed normal factor.
    #[inline]
    fn needs_guard(&self, positions: Mask, a: &Operand, b: &Operand) -> bool {
        let is_square = a.register == b.register && a.swizzle == b.swizzle;
        self.zero_wins
            && !is_square
            && !is_fixed_and(a, positions, f32::is_normal)
            && !is_fixed_and(b, positions, f32::is_normal)
    }

    #[inline]
    fn multiplication(&self, positions: Mask, a: &Operand, b: &Operand) -> Op {
        if self.needs_guard(positions, a, b) {
            Op::FMulZero
        } else {
            Op::FMul
        }
    }

    /// A sink for a step on the way, and the source that reads it.
    pub fn step(&mut self, mask: Mask) -> (Sink, Operand) {
        let value = Operand::temp(self.out.scratch());
        (
            Sink {
                destination: value.masked(mask),
                flags: Flags::empty(),
            },
            value,
        )
    }

    pub fn product(&mut self, mask: Mask, a: Operand, b: Operand) -> Operand {
        self.out.compute(self.multiplication(mask, &a, &b), mask, &[a, b])
    }

    #[inline]
    pub fn multiply(&mut self, sink: Sink, a: Operand, b: Operand) {
        sink.write(
            self.out,
            self.multiplication(sink.destination.mask, &a, &b),
            [a, b],
        );
    }

    #[inline]
    pub fn multiply_add(&mut self, sink: Sink, a: Operand, b: Operand, c: Operand) {
        let op = if self.needs_guard(sink.destination.mask, &a, &b) {
            Op::FMadZero
        } else {
            Op::FMad
        };
        sink.write(self.out, op, [a, b, c]);
    }

    /// The dot product of 2, 3 or 4 lanes.
    #[inline]
    pub fn dot(&mut self, sink: Sink, lanes: u8, a: Operand, b: Operand) {
        let positions = Mask::run(0, lanes);
        let (plain, guarded) = match lanes {
            2 => (Op::Dot2, Op::Dot2Zero),
            3 => (Op::Dot3, Op::Dot3Zero),
            _ => (Op::Dot4, Op::Dot4Zero),
        };
        sink.write(
            self.out,
            if self.needs_guard(positions, &a, &b) {
                guarded
            } else {
                plain
            },
            [a, b],
        );
    }

    /// As [`Formulas::dot`], as a source that has it in every lane.
    pub fn dot_value(&mut self, lanes: u8, a: Operand, b: Operand) -> Operand {
        let (sink, value) = self.step(Mask::X);
        self.dot(sink, lanes, a, b);
        value.splat(0)
    }

    /// Computes one lane, and gives it in all four.
    pub fn scalar(&mut self, op: Op, sources: &[Operand]) -> Operand {
        self.out.compute(op, Mask::X, sources).splat(0)
    }

    /// A register whose lanes are those positions of four sources.
    pub fn vector(&mut self, lanes: [Operand; 4]) -> Operand {
        let vector = Operand::temp(self.out.scratch());
        for (lane, source) in (0..).zip(lanes) {
            self.out.emit(Op::Mov, &[vector.masked(Mask::lane(lane)), source]);
        }
        vector
    }

    pub fn clamp_magnitude(&mut self, mask: Mask, value: Operand, limit: f32) -> Operand {
        if is_fixed_and(&value, mask, |lane| lane.abs() <= limit) {
            return value;
        }
        let raised = self.out.compute(Op::FMax, mask, &[value, Operand::f32(-limit)]);
        self.out.compute(Op::FMin, mask, &[raised, Operand::f32(limit)])
    }

    /// |base| to the power of `exponent`, of two scalars. It is 1 if the exponent is 0, and infinite for 0 to a
    /// negative power, both of which `pow` leaves open.
    pub fn power(&mut self, base: Operand, exponent: Operand) -> Operand {
        let power = self.scalar(Op::Pow, &[base.abs(), exponent]);
        if exponent.modifiers.is_empty() && is_fixed_and(&exponent, Mask::X, |lane| lane > 0.0) {
            return power;
        }
        let has_no_base = self.scalar(Op::FEq, &[base.abs(), ZERO]);
        let is_reciprocal = self.scalar(Op::FLt, &[exponent, ZERO]);
        let is_infinite = self.scalar(Op::And, &[has_no_base, is_reciprocal]);
        let power = self.scalar(Op::Select, &[is_infinite, Operand::f32(f32::INFINITY), power]);
        let has_no_exponent = self.scalar(Op::FEq, &[exponent, ZERO]);
        self.scalar(Op::Select, &[has_no_exponent, ONE, power])
    }

    /// `lit`: the ambient, diffuse and specular factors.
    pub fn lighting(&mut self, a: Operand) -> Operand {
        let diffuse = self.scalar(Op::FMax, &[a, ZERO]);
        let shininess = self.clamp_magnitude(Mask::X, a.splat(3), MAX_SHININESS);
        let power = self.scalar(Op::Pow, &[a.splat(1), shininess]);
        let are_positive = self.out.compute(Op::FLt, Mask::XY, &[ZERO, a]);
        let is_lit = self.scalar(Op::And, &[are_positive, are_positive.splat(1)]);
        let specular = self.scalar(Op::Select, &[is_lit, power, ZERO]);
        self.vector([ONE, diffuse, specular, ONE])
    }

    /// `expp` in model 1, of a scalar: 2 to its floor, its fraction, 2 to itself, and 1.
    pub fn exponential_parts(&mut self, a: Operand) -> Operand {
        let floor = self.scalar(Op::Floor, &[a]);
        let parts = [
            self.scalar(Op::Exp2, &[floor]),
            self.scalar(Op::Fract, &[a]),
            self.scalar(Op::Exp2, &[a]),
            ONE,
        ];
        self.vector(parts)
    }

    pub fn cross(&mut self, sink: Sink, a: Operand, b: Operand) {
        const NEXT: [u8; 4] = [1, 2, 0, 3];
        const PREVIOUS: [u8; 4] = [2, 0, 1, 3];
        let mask = sink.destination.mask;
        let forward = self.product(mask, a.swizzled(NEXT), b.swizzled(PREVIOUS));
        let backward = self.product(mask, a.swizzled(PREVIOUS), b.swizzled(NEXT));
        sink.write(self.out, Op::FAdd, [forward, backward.negated()]);
    }

    /// `nrm` scales all four lanes. A zero vector gives zero, since 0 wins against the infinite scale.
    pub fn normalize(&mut self, sink: Sink, a: Operand) {
        let squared = self.dot_value(3, a, a);
        let scale = self.scalar(Op::Rsq, &[squared]);
        self.multiply(sink, a, scale);
    }
}
