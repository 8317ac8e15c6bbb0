//! Logic, shifts and bit fields.

use shader_common::ScalarType::{self, Bool, F32, I32, U32};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::{Step, integer::unary_function};
use crate::{
    back::spirv::{
        emitter::Emitter,
        value::{Lane, Lanes, Value, is_wide},
    },
    ir::BitOp,
};

#[inline(never)]
pub(super) fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: BitOp) -> Lanes {
    let value = match op {
        BitOp::And => logic(emitter, step, Spv::BitwiseAnd, Spv::LogicalAnd),
        BitOp::Or => logic(emitter, step, Spv::BitwiseOr, Spv::LogicalOr),
        BitOp::Xor => logic(emitter, step, Spv::BitwiseXor, Spv::LogicalNotEqual),
        BitOp::Not => not(emitter, step),
        BitOp::Shl => shift(emitter, step, Spv::ShiftLeftLogical),
        BitOp::IShr => shift(emitter, step, Spv::ShiftRightArithmetic),
        BitOp::UShr => shift(emitter, step, Spv::ShiftRightLogical),
        BitOp::BitCount => unary(emitter, step, Spv::BitCount),
        BitOp::BitReverse => unary(emitter, step, Spv::BitReverse),
        BitOp::LowestBit => unary_function(emitter, step, Glsl::FindILsb),
        BitOp::UHighestBit => unary_function(emitter, step, Glsl::FindUMsb),
        BitOp::IHighestBit => unary_function(emitter, step, Glsl::FindSMsb),
        BitOp::UExtract => return Field::read(emitter, step, false).compute(emitter, U32),
        BitOp::IExtract => return Field::read(emitter, step, false).compute(emitter, I32),
        BitOp::Insert => return Field::read(emitter, step, true).compute(emitter, U32),
    };
    value.lanes()
}

fn unary(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Spv) -> Value {
    let a = step.integer(emitter);
    emitter.apply(op, [a])
}

fn not(emitter: &mut Emitter, step: &mut Step<'_, '_>) -> Value {
    let lanes = step.lanes(emitter, 0);
    if lanes.are_bools() {
        let a = emitter.assemble(&lanes, Bool);
        return emitter.apply(Spv::LogicalNot, [a]);
    }
    let a = emitter.assemble(&lanes, step.integer_type(lanes.scalar()));
    emitter.apply(Spv::Not, [a])
}

/// Results of comparisons stay bools, and `and` with one is a choice.
fn logic(emitter: &mut Emitter, step: &mut Step<'_, '_>, on_bits: Spv, on_bools: Spv) -> Value {
    let a = step.lanes(emitter, 0);
    let b = step.lanes(emitter, 1);
    let is_and = on_bits == Spv::BitwiseAnd;
    let (op, scalar) = match (a.are_bools(), b.are_bools()) {
        (true, true) => (on_bools, Bool),
        (true, false) if is_and => return keep_if(emitter, &a, &b),
        (false, true) if is_and => return keep_if(emitter, &b, &a),
        _ => (on_bits, step.integer_type(a.scalar().or(b.scalar()))),
    };

    let a = emitter.assemble(&a, scalar);
    let b = emitter.assemble(&b, scalar);
    let must_choose = a.width > 1 && !emitter.profile.vector_logic;
    if must_choose && op == Spv::LogicalAnd {
        emitter.select(a, b, a)
    } else if must_choose && op == Spv::LogicalOr {
        emitter.select(a, a, b)
    } else {
        emitter.apply(op, [a, b])
    }
}

/// The bits where the condition holds, and zero elsewhere, in the type that they have or look like.
fn keep_if(emitter: &mut Emitter, condition: &Lanes, bits: &Lanes) -> Value {
    let is_float = |&word: &u32| word == 0 || f32::from_bits(word).is_normal();
    let scalar = match bits.scalar() {
        Some(scalar @ (F32 | I32)) => scalar,
        _ if bits
            .as_immediates()
            .is_some_and(|words| words.iter().all(is_float)) =>
        {
            F32
        }
        _ => U32,
    };
    let condition = emitter.assemble(condition, Bool);
    let value = emitter.assemble(bits, scalar);
    let result = emitter.select_or_zero(condition, value);
    emitter.note_selection(result, condition, bits, &Lanes::splat(Lane::ZERO, 1));
    result
}

/// SPIR-V leaves a shift by the width or more undefined, so the count is masked.
fn shift(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Spv) -> Value {
    let a = step.lanes(emitter, 0);
    let count = step.lanes(emitter, 1);
    let a = emitter.first_operand(&a, step.integer_type(a.scalar()));
    let count = low_bits(emitter, &count, if is_wide(a.scalar) { 63 } else { 31 });
    emitter.apply(op, [a, count])
}

fn low_bits(emitter: &mut Emitter, lanes: &Lanes, mask: u32) -> Value {
    if let Some(words) = lanes.as_immediates() {
        return emitter.constants(U32, words.map(|word| word & mask), lanes.count());
    }
    let value = emitter.assemble(lanes, U32);
    emitter.apply_constant(Spv::BitwiseAnd, value, mask.into())
}

/// The sources of an operation on a bit field.
struct Field {
    base: Lanes,
    /// What goes into the field; `None` if the field is taken out.
    inserted: Option<Lanes>,
    offset: Lanes,
    width: Lanes,
}

impl Field {
    fn read(emitter: &mut Emitter, step: &mut Step<'_, '_>, inserts: bool) -> Self {
        let offset_at = 1 + usize::from(inserts);
        Self {
            base: step.lanes(emitter, 0),
            inserted: inserts.then(|| step.lanes(emitter, 1)),
            offset: step.lanes(emitter, offset_at),
            width: step.lanes(emitter, offset_at + 1),
        }
    }

    /// A field that is taken out as a signed `scalar` is extended with its top bit.
    ///
    /// SPIR-V has one offset and one width for all components, and leaves a field past bit 31 undefined.
    /// So its instructions serve only for fields that are constants.
    fn compute(&self, emitter: &mut Emitter, scalar: ScalarType) -> Lanes {
        let Some((offsets, widths)) = self.offset.as_immediates().zip(self.width.as_immediates()) else {
            return self.by_masks(emitter, scalar).lanes();
        };
        if self.offset.is_splat() && self.width.is_splat() {
            return fixed_field(emitter, scalar, &self.base, self.inserted, offsets[0], widths[0]);
        }

        let one_lane = |at: usize| {
            let base = Lanes::splat(self.base[at], 1);
            let inserted = self.inserted.map(|lanes| Lanes::splat(lanes[at], 1));
            fixed_field(emitter, scalar, &base, inserted, offsets[at], widths[at])[0]
        };
        (0..self.base.len()).map(one_lane).collect()
    }

    fn by_masks(&self, emitter: &mut Emitter, scalar: ScalarType) -> Value {
        let offset = low_bits(emitter, &self.offset, 31);
        let width = low_bits(emitter, &self.width, 31);
        let base = emitter.assemble(&self.base, scalar);
        let one = emitter.constant_like(width, 1);
        let past = emitter.apply(Spv::ShiftLeftLogical, [one, width]);
        let ones = emitter.apply(Spv::ISub, [past, one]);

        if let Some(inserted) = &self.inserted {
            let field = emitter.apply(Spv::ShiftLeftLogical, [ones, offset]);
            let inserted = emitter.assemble(inserted, U32);
            let placed = emitter.apply(Spv::ShiftLeftLogical, [inserted, offset]);
            let changes = emitter.apply(Spv::BitwiseXor, [base, placed]);
            let changes = emitter.apply(Spv::BitwiseAnd, [changes, field]);
            return emitter.apply(Spv::BitwiseXor, [base, changes]);
        }

        let shift = if scalar == I32 {
            Spv::ShiftRightArithmetic
        } else {
            Spv::ShiftRightLogical
        };
        let shifted = emitter.apply(shift, [base, offset]);
        let shifted = emitter.cast(shifted, U32);
        let field = emitter.apply(Spv::BitwiseAnd, [shifted, ones]);
        if scalar == U32 {
            return field;
        }

        // Flipping the field's top bit and then subtracting it extends the sign.
        let top = emitter.apply(Spv::ShiftRightLogical, [past, one]);
        let flipped = emitter.apply(Spv::BitwiseXor, [field, top]);
        emitter.apply(Spv::ISub, [flipped, top])
    }
}

fn fixed_field(
    emitter: &mut Emitter,
    scalar: ScalarType,
    base: &Lanes,
    inserted: Option<Lanes>,
    offset: u32,
    width: u32,
) -> Lanes {
    let offset = offset & 31;
    let width = (width & 31).min(32 - offset);
    if width == 0 {
        return inserted.map_or(Lanes::splat(Lane::ZERO, base.count()), |_| *base);
    }

    let base = emitter.assemble(base, scalar);
    let offset = emitter.uint(offset);
    let width = emitter.uint(width);
    let result = match inserted {
        Some(inserted) => {
            let inserted = emitter.assemble(&inserted, scalar);
            emitter.apply(Spv::BitFieldInsert, [base, inserted, offset, width])
        }
        None if scalar == I32 => emitter.apply(Spv::BitFieldSExtract, [base, offset, width]),
        None => emitter.apply(Spv::BitFieldUExtract, [base, offset, width]),
    };
    result.lanes()
}
