//! Integer arithmetic and bit operations.
//!
//! Operands always get the sign that the operation means, because naga goes by the type and not the opcode.

use shader_common::ScalarType::{self, Bool, F32, I32, I64, U32, U64};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::Step;
use crate::{
    back::spirv::{
        Writer,
        values::{Lane, Lanes, Value, is_wide},
    },
    ir::{Flags, Kind, Op},
};

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn integer_operation(&mut self, step: &Step<'_>) -> Lanes {
        let value = match step.op {
            Op::And | Op::Or | Op::Xor | Op::Not => return self.bitwise(step),
            Op::UExtract | Op::IExtract | Op::Insert => return self.bit_field(step),
            Op::Shl | Op::IShr | Op::UShr => self.shift(step),
            Op::UDiv | Op::URem | Op::IDiv | Op::IRem => self.divide(step),
            Op::IAdd => self.integer_add(step),
            _ if step.sources.len() == 1 => self.integer_unary(step),
            _ => self.integer_binary(step),
        };
        value.lanes()
    }

    /// The first two sources, with one type. Where the sign does not matter, the one that they have is kept.
    #[inline(always)]
    fn integer_pair(&mut self, step: &Step<'_>) -> [Value; 2] {
        let a = self.lanes_of(step, 0);
        let b = self.lanes_of(step, 1);
        let scalar = integer_type(step, a.scalar().or(b.scalar()));
        [self.first_operand(&a, scalar), self.assemble(&b, scalar)]
    }

    #[inline(never)]
    fn integer_add(&mut self, step: &Step<'_>) -> Value {
        let difference = step.as_difference();
        let (op, sources) = difference
            .as_ref()
            .map_or((Spv::IAdd, step.sources), |both| (Spv::ISub, both));
        let operands = self.integer_pair(&Step { sources, ..*step });
        self.apply(op, operands)
    }

    #[inline(never)]
    fn integer_unary(&mut self, step: &Step<'_>) -> Value {
        let lanes = self.lanes_of(step, 0);
        let a = self.first_operand(&lanes, integer_type(step, lanes.scalar()));
        match step.op {
            Op::INeg => self.negate(a),
            Op::IAbs => self.glsl(Glsl::SAbs, [a]),
            Op::ISign => self.glsl(Glsl::SSign, [a]),
            Op::BitCount => self.apply(Spv::BitCount, [a]),
            Op::BitReverse => self.apply(Spv::BitReverse, [a]),
            Op::LowestBit => self.glsl(Glsl::FindILsb, [a]),
            Op::UHighestBit => self.glsl(Glsl::FindUMsb, [a]),
            _ => self.glsl(Glsl::FindSMsb, [a]),
        }
    }

    #[inline(never)]
    fn integer_binary(&mut self, step: &Step<'_>) -> Value {
        let [a, b] = self.integer_pair(step);
        match step.op {
            Op::IMul => self.apply(Spv::IMul, [a, b]),
            Op::IMad => {
                let (product, c) = (self.apply(Spv::IMul, [a, b]), self.lanes_of(step, 2));
                let c = self.assemble(&c, a.scalar);
                self.apply(Spv::IAdd, [product, c])
            }
            Op::IMulHigh | Op::UMulHigh => self.multiply_high(a, b),
            Op::IMin => self.glsl(Glsl::SMin, [a, b]),
            Op::IMax => self.glsl(Glsl::SMax, [a, b]),
            Op::UMin => self.glsl(Glsl::UMin, [a, b]),
            Op::UMax => self.glsl(Glsl::UMax, [a, b]),
            Op::IEq => self.compare(Spv::IEqual, a, b),
            Op::INe => self.compare(Spv::INotEqual, a, b),
            Op::ILt => self.compare(Spv::SLessThan, a, b),
            Op::IGe => self.compare(Spv::SGreaterThanEqual, a, b),
            Op::ULt => self.compare(Spv::ULessThan, a, b),
            _ => self.compare(Spv::UGreaterThanEqual, a, b),
        }
    }

    /// Results of comparisons stay bools, and `and` with one is a choice.
    #[inline(never)]
    fn bitwise(&mut self, step: &Step<'_>) -> Lanes {
        let a = self.lanes_of(step, 0);
        if step.op == Op::Not {
            let (op, scalar) = if a.are_bools() {
                (Spv::LogicalNot, Bool)
            } else {
                (Spv::Not, integer_type(step, a.scalar()))
            };
            let a = self.assemble(&a, scalar);
            return self.apply(op, [a]).lanes();
        }
        let b = self.lanes_of(step, 1);
        let (logical, bitwise) = match step.op {
            Op::And => (Spv::LogicalAnd, Spv::BitwiseAnd),
            Op::Or => (Spv::LogicalOr, Spv::BitwiseOr),
            _ => (Spv::LogicalNotEqual, Spv::BitwiseXor),
        };
        let (op, scalar) = match (a.are_bools(), b.are_bools()) {
            (true, true) => (logical, Bool),
            (true, false) if step.op == Op::And => return self.keep_if(&a, &b),
            (false, true) if step.op == Op::And => return self.keep_if(&b, &a),
            _ => (bitwise, integer_type(step, a.scalar().or(b.scalar()))),
        };
        let (a, b) = (self.assemble(&a, scalar), self.assemble(&b, scalar));
        let chooses = a.width > 1 && !self.profile.vector_logic;
        match op {
            Spv::LogicalAnd if chooses => self.select(a, b, a),
            Spv::LogicalOr if chooses => self.select(a, a, b),
            _ => self.apply(op, [a, b]),
        }
        .lanes()
    }

    fn keep_if(&mut self, condition: &Lanes, bits: &Lanes) -> Lanes {
        let is_float = |words: [u32; 4]| {
            words
                .iter()
                .all(|&word| word == 0 || f32::from_bits(word).is_normal())
        };
        let scalar = match bits.scalar() {
            Some(scalar @ (F32 | I32)) => scalar,
            _ if bits.as_immediates().is_some_and(is_float) => F32,
            _ => U32,
        };
        let (condition, value) = (self.assemble(condition, Bool), self.assemble(bits, scalar));
        self.select_or_zero(condition, value).lanes()
    }

    #[inline(never)]
    fn shift(&mut self, step: &Step<'_>) -> Value {
        let a = self.lanes_of(step, 0);
        let count = self.lanes_of(step, 1);
        let a = self.first_operand(&a, integer_type(step, a.scalar()));
        let count = self.low_bits(&count, if is_wide(a.scalar) { 63 } else { 31 });
        let op = match step.op {
            Op::Shl => Spv::ShiftLeftLogical,
            Op::IShr => Spv::ShiftRightArithmetic,
            _ => Spv::ShiftRightLogical,
        };
        self.apply(op, [a, count])
    }

    fn low_bits(&mut self, lanes: &Lanes, mask: u32) -> Value {
        if let Some(words) = lanes.as_immediates() {
            return self.constants(U32, words.map(|word| word & mask), lanes.count());
        }
        let value = self.assemble(lanes, U32);
        self.apply_constant(Spv::BitwiseAnd, value, mask.into())
    }

    #[inline(never)]
    fn divide(&mut self, step: &Step<'_>) -> Value {
        let (a, divisor) = (self.argument(step, 0), self.lanes_of(step, 1));
        let b = self.assemble(&divisor, a.scalar);
        let is_safe = divisor
            .iter()
            .all(|lane| lane.as_immediate().is_some_and(|word| word != 0));
        let is_zero = (!is_safe).then(|| self.compare_constant(Spv::IEqual, b, 0));
        let b = is_zero.map_or(b, |is_zero| {
            let one = self.constant_like(b, 1);
            self.select(is_zero, one, b)
        });
        let result = match step.op {
            Op::UDiv => self.apply(Spv::UDiv, [a, b]),
            Op::URem => self.apply(Spv::UMod, [a, b]),
            Op::IDiv => self.signed_quotient(a, b),
            _ => {
                let quotient = self.signed_quotient(a, b);
                let product = self.apply(Spv::IMul, [quotient, b]);
                self.apply(Spv::ISub, [a, product])
            }
        };
        is_zero.map_or(result, |is_zero| {
            let by_zero = self.constant_like(a, if step.op == Op::IDiv { 0 } else { u64::MAX });
            self.select(is_zero, by_zero, result)
        })
    }

    /// Divides the magnitudes, since SPIR-V leaves the lowest integer divided by -1 undefined.
    fn signed_quotient(&mut self, a: Value, b: Value) -> Value {
        let unsigned = if a.scalar == I64 { U64 } else { U32 };
        let magnitudes = [a, b].map(|value| {
            let magnitude = self.glsl(Glsl::SAbs, [value]);
            self.assemble(&magnitude.lanes(), unsigned)
        });
        let quotient = self.apply(Spv::UDiv, magnitudes);
        let quotient = self.assemble(&quotient.lanes(), a.scalar);
        let signs = self.apply(Spv::BitwiseXor, [a, b]);
        let (differ, negated) = (
            self.compare_constant(Spv::SLessThan, signs, 0),
            self.negate(quotient),
        );
        self.select(differ, negated, quotient)
    }

    fn multiply_high(&mut self, a: Value, b: Value) -> Value {
        if self.profile.extended_multiply {
            let half = self.ty(a.scalar, a.width).0;
            let pair = self.out.intern(Spv::TypeStruct, None, &[half, half]);
            let op = if a.scalar == I32 {
                Spv::SMulExtended
            } else {
                Spv::UMulExtended
            };
            let both = self.out.value(op, pair, &[a.word(), b.word()]);
            return self.op(Spv::CompositeExtract, a.scalar, a.width, &[both.0, 1]);
        }
        let bits = [self.cast(a, U32), self.cast(b, U32)];
        let mut high = self.multiply_high_by_halves(bits);
        if a.scalar == I32 {
            // As unsigned, a negative factor is 2^32 too large.
            for (factor, other) in [(a, bits[1]), (b, bits[0])] {
                let is_negative = self.compare_constant(Spv::SLessThan, factor, 0);
                let excess = self.select_or_zero(is_negative, other);
                high = self.apply(Spv::ISub, [high, excess]);
            }
        }
        high
    }

    fn multiply_high_by_halves(&mut self, factors: [Value; 2]) -> Value {
        let low = |this: &mut Self, value| this.apply_constant(Spv::BitwiseAnd, value, 0xffff);
        let high = |this: &mut Self, value| this.apply_constant(Spv::ShiftRightLogical, value, 16);
        let multiply_add = |this: &mut Self, a, b, c| {
            let product = this.apply(Spv::IMul, [a, b]);
            this.apply(Spv::IAdd, [product, c])
        };
        let [[a0, a1], [b0, b1]] = factors.map(|factor| [low(self, factor), high(self, factor)]);
        let lowest = self.apply(Spv::IMul, [a0, b0]);
        let carry = high(self, lowest);
        let first = multiply_add(self, a1, b0, carry);
        let (first_low, first_high) = (low(self, first), high(self, first));
        let second = multiply_add(self, a0, b1, first_low);
        let (top, carry) = (multiply_add(self, a1, b1, first_high), high(self, second));
        self.apply(Spv::IAdd, [top, carry])
    }

    #[inline(never)]
    fn bit_field(&mut self, step: &Step<'_>) -> Lanes {
        let values = step.sources.len() - 2;
        let base = self.lanes_of(step, 0);
        let insert = self.lanes_of(step, values - 1);
        let offset = self.lanes_of(step, values);
        let width = self.lanes_of(step, values + 1);
        let (Some(offsets), Some(widths)) = (offset.as_immediates(), width.as_immediates()) else {
            return self
                .variable_bit_field(step, &base, &insert, &offset, &width)
                .lanes();
        };
        // SPIR-V has one field for all components.
        if offset.is_splat() && width.is_splat() {
            return self.fixed_bit_field(step, &base, &insert, offsets[0], widths[0]);
        }
        let single = |lane: Lane| Lanes::splat(lane, 1);
        (0..base.len())
            .map(|at| {
                self.fixed_bit_field(
                    step,
                    &single(base[at]),
                    &single(insert[at]),
                    offsets[at],
                    widths[at],
                )[0]
            })
            .collect()
    }

    fn fixed_bit_field(
        &mut self,
        step: &Step<'_>,
        base: &Lanes,
        insert: &Lanes,
        offset: u32,
        width: u32,
    ) -> Lanes {
        let (offset, scalar) = (offset & 31, step.result_scalar());
        let width = (width & 31).min(32 - offset);
        if width == 0 {
            return if step.op == Op::Insert {
                *base
            } else {
                Lanes::splat(Lane::ZERO, base.count())
            };
        }
        let (base, offset, width) = (self.assemble(base, scalar), self.uint(offset), self.uint(width));
        let result = match step.op {
            Op::UExtract => self.apply(Spv::BitFieldUExtract, [base, offset, width]),
            Op::IExtract => self.apply(Spv::BitFieldSExtract, [base, offset, width]),
            _ => {
                let insert = self.assemble(insert, scalar);
                self.apply(Spv::BitFieldInsert, [base, insert, offset, width])
            }
        };
        result.lanes()
    }

    fn variable_bit_field(
        &mut self,
        step: &Step<'_>,
        base: &Lanes,
        insert: &Lanes,
        offset: &Lanes,
        width: &Lanes,
    ) -> Value {
        let (offset, width) = (self.low_bits(offset, 31), self.low_bits(width, 31));
        let base = self.assemble(base, step.result_scalar());
        let one = self.constant_like(width, 1);
        let past = self.apply(Spv::ShiftLeftLogical, [one, width]);
        let ones = self.apply(Spv::ISub, [past, one]);
        if step.op == Op::Insert {
            let (field, insert) = (
                self.apply(Spv::ShiftLeftLogical, [ones, offset]),
                self.assemble(insert, U32),
            );
            let placed = self.apply(Spv::ShiftLeftLogical, [insert, offset]);
            let changes = self.apply(Spv::BitwiseXor, [base, placed]);
            let changes = self.apply(Spv::BitwiseAnd, [changes, field]);
            return self.apply(Spv::BitwiseXor, [base, changes]);
        }
        let shift = if step.op == Op::IExtract {
            Spv::ShiftRightArithmetic
        } else {
            Spv::ShiftRightLogical
        };
        let shifted = self.apply(shift, [base, offset]);
        let shifted = self.cast(shifted, U32);
        let field = self.apply(Spv::BitwiseAnd, [shifted, ones]);
        if step.op == Op::UExtract {
            return field;
        }
        // Flipping the field's top bit and then subtracting it extends the sign.
        let top = self.apply(Spv::ShiftRightLogical, [past, one]);
        let flipped = self.apply(Spv::BitwiseXor, [field, top]);
        self.apply(Spv::ISub, [flipped, top])
    }
}

/// The type for an operation's first source, which has the type `present` so far.
#[inline]
fn integer_type(step: &Step<'_>, present: Option<ScalarType>) -> ScalarType {
    match (
        step.op.info().sources[0],
        step.flags.contains(Flags::WIDE_SOURCES),
        present,
    ) {
        (Kind::Int, false, _) | (Kind::Integer, false, Some(I32)) => I32,
        (Kind::Int, true, _) | (Kind::Integer, true, Some(I64)) => I64,
        (_, false, _) => U32,
        (_, true, _) => U64,
    }
}
