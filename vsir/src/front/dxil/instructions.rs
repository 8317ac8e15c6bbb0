//! LLVM's own arithmetic, comparisons and casts.
//!
//! Where LLVM leaves a result undefined (division by zero, a conversion out of range, a long shift), it is
//! that of shader model 5.

use dxil::{BinaryOp, CastOp, Predicate, ValueId, ValueKind};

use super::writer::{ONES, Scalar, Slot, Writer, ZERO};
use crate::{
    Error, Result,
    ir::{Op, Operand},
};

#[inline]
pub(super) fn binary(writer: &mut Writer<'_>, op: BinaryOp, lhs: ValueId, rhs: ValueId) -> Result<Operand> {
    let ty = writer.scalar_of(lhs)?;
    let a = writer.read(lhs)?;
    let b = writer.read(rhs)?;
    if !ty.is_float() {
        return Ok(integer_binary(writer, op, ty, a, b));
    }
    Ok(match op {
        BinaryOp::Add => writer.compute(Op::FAdd, ty, &[a, b]),
        // This is how LLVM 3.7 spells a negation.
        BinaryOp::Sub if writer.scope.scalar(lhs) == Some(1 << (ty.bits() - 1)) => {
            writer.compute(Op::Mov, ty, &[b.negated()])
        }
        BinaryOp::Sub => writer.compute(Op::FAdd, ty, &[a, b.negated()]),
        BinaryOp::Mul => writer.compute(Op::FMul, ty, &[a, b]),
        BinaryOp::SDiv => writer.compute(Op::FDiv, ty, &[a, b]),
        BinaryOp::SRem => writer.compute(Op::FRem, ty, &[a, b]),
        _ => return Err(Error::invalid(format!("floats have no `{}`", op.name()))),
    })
}

fn integer_binary(writer: &mut Writer<'_>, op: BinaryOp, ty: Scalar, a: Operand, b: Operand) -> Operand {
    let result = match op {
        BinaryOp::And => return writer.on_bits(Op::And, ty, &[a, b]),
        BinaryOp::Or => return writer.on_bits(Op::Or, ty, &[a, b]),
        BinaryOp::Xor if !ty.is_wide() && b == ONES => return writer.word(Op::Not, &[a]),
        BinaryOp::Xor => return writer.on_bits(Op::Xor, ty, &[a, b]),
        BinaryOp::Add => writer.compute(Op::IAdd, ty, &[a, b]),
        BinaryOp::Sub => writer.compute(Op::IAdd, ty, &[a, b.negated()]),
        BinaryOp::Mul => writer.compute(Op::IMul, ty, &[a, b]),
        BinaryOp::UDiv => extended(writer, Op::UDiv, ty, false, [a, b]),
        BinaryOp::URem => extended(writer, Op::URem, ty, false, [a, b]),
        BinaryOp::SDiv => extended(writer, Op::IDiv, ty, true, [a, b]),
        BinaryOp::SRem => extended(writer, Op::IRem, ty, true, [a, b]),
        BinaryOp::Shl => shift(writer, Op::Shl, ty, a, b),
        BinaryOp::LShr | BinaryOp::AShr => {
            let a = writer.extend(a, ty, op == BinaryOp::AShr);
            shift(
                writer,
                if op == BinaryOp::AShr { Op::IShr } else { Op::UShr },
                ty,
                a,
                b,
            )
        }
    };
    truncate(writer, result, ty)
}

/// An operation for which all bits of its sources matter.
pub(super) fn extended(
    writer: &mut Writer<'_>,
    op: Op,
    ty: Scalar,
    is_signed: bool,
    sources: [Operand; 2],
) -> Operand {
    let sources = sources.map(|source| writer.extend(source, ty, is_signed));
    writer.compute(op, ty, &sources)
}

/// The count is taken modulo the width, which VSIR does itself for 32 and 64 bits.
fn shift(writer: &mut Writer<'_>, op: Op, ty: Scalar, value: Operand, count: Operand) -> Operand {
    let count_bits = ty.bits().next_power_of_two().ilog2().max(1) as u8;
    let count = if ty.bits() > 16 {
        count.splat(0)
    } else {
        writer.extend(count, Scalar::Integer(count_bits), false)
    };
    writer.compute(op, ty, &[value, count])
}

/// The low bits of an integer as a `to`. Only a truth has no room for junk.
#[inline]
fn truncate(writer: &mut Writer<'_>, value: Operand, to: Scalar) -> Operand {
    if to == Scalar::BOOL {
        let bit = writer.word(Op::And, &[value.splat(0), Operand::u32(1)]);
        return writer.narrow(bit, to);
    }
    to.element(value, 0)
}

pub(super) fn compare(
    writer: &mut Writer<'_>,
    predicate: Predicate,
    lhs: ValueId,
    rhs: ValueId,
) -> Result<Operand> {
    use Predicate as P;
    let ty = writer.scalar_of(lhs)?;
    if predicate.is_float() != ty.is_float() {
        return Err(Error::invalid("a comparison does not suit its operands' type"));
    }
    let is_signed = matches!(predicate, P::SGt | P::SGe | P::SLt | P::SLe)
        || ty == Scalar::BOOL && matches!(predicate, P::Eq | P::Ne);
    let a = writer.read_extended(lhs, is_signed)?;
    let b = writer.read_extended(rhs, is_signed)?;

    let mut test = |op, a, b| writer.convert(op, ty, Scalar::BOOL, &[a, b]);
    let result = match predicate {
        P::False => return Ok(ZERO),
        P::True => return Ok(ONES),
        P::UnorderedNe => return Ok(test(Op::FNe, a, b)),
        P::OrderedEq => test(Op::FEq, a, b),
        P::OrderedLt | P::UnorderedGe => test(Op::FLt, a, b),
        P::OrderedGt | P::UnorderedLe => test(Op::FLt, b, a),
        P::OrderedGe | P::UnorderedLt => test(Op::FGe, a, b),
        P::OrderedLe | P::UnorderedGt => test(Op::FGe, b, a),
        P::OrderedNe | P::UnorderedEq => {
            let sides = [test(Op::FLt, a, b), test(Op::FLt, b, a)];
            writer.word(Op::Or, &sides)
        }
        P::Ordered | P::Unordered => {
            let sides = [test(Op::FEq, a, a), test(Op::FEq, b, b)];
            writer.word(Op::And, &sides)
        }
        P::Eq => test(Op::IEq, a, b),
        P::Ne => test(Op::INe, a, b),
        P::ULt => test(Op::ULt, a, b),
        P::UGt => test(Op::ULt, b, a),
        P::UGe => test(Op::UGe, a, b),
        P::ULe => test(Op::UGe, b, a),
        P::SLt => test(Op::ILt, a, b),
        P::SGt => test(Op::ILt, b, a),
        P::SGe => test(Op::IGe, a, b),
        P::SLe => test(Op::IGe, b, a),
    };
    // An unordered comparison is the opposite ordered one, negated.
    let is_unordered = predicate.is_float() && predicate as u8 >= P::Unordered as u8;
    Ok(if is_unordered {
        writer.word(Op::Not, &[result])
    } else {
        result
    })
}

pub(super) fn cast(writer: &mut Writer<'_>, op: CastOp, value: ValueId, to: Scalar) -> Result<Operand> {
    let from = writer.scalar_of(value)?;
    let value = writer.read(value)?;
    // Conversions see a half as the float that its lane holds.
    let [from_lane, to_lane] = [from, to].map(|ty| if ty == Scalar::HALF { Scalar::FLOAT } else { ty });

    Ok(match (op, from.is_float(), to.is_float()) {
        (CastOp::Trunc, false, false) => truncate(writer, value, to),
        (CastOp::ZExt | CastOp::SExt, false, false) => {
            let value = writer.extend(value, from, op == CastOp::SExt);
            match op {
                _ if from.is_wide() || !to.is_wide() => value,
                CastOp::SExt => writer.convert(Op::IWiden, from, to, &[value]),
                _ => writer.convert(Op::UWiden, from, to, &[value]),
            }
        }
        (CastOp::FpToUi | CastOp::FpToSi, true, false) => {
            float_to_integer(writer, value, from_lane, to, op == CastOp::FpToSi)
        }
        (CastOp::UiToFp | CastOp::SiToFp, false, true) => {
            let value = writer.extend(value, from, op == CastOp::SiToFp);
            let float = writer.convert(
                if op == CastOp::SiToFp { Op::IToF } else { Op::UToF },
                from,
                to_lane,
                &[value],
            );
            writer.narrow(float, to)
        }
        (CastOp::FpTrunc | CastOp::FpExt, true, true) => {
            let float = if from_lane == to_lane {
                value
            } else {
                writer.convert(Op::FToF, from_lane, to_lane, &[value])
            };
            writer.narrow(float, to)
        }
        (CastOp::Bitcast, ..) if from.bits() == to.bits() => match (from == Scalar::HALF, to == Scalar::HALF)
        {
            (true, false) => writer.half_to_bits(value),
            (false, true) => writer.half_from_bits(value),
            _ => value,
        },
        _ => return Err(Error::invalid(format!("`{}` does not suit its types", op.name()))),
    })
}

fn float_to_integer(
    writer: &mut Writer<'_>,
    value: Operand,
    from: Scalar,
    to: Scalar,
    is_signed: bool,
) -> Operand {
    let mut integer = writer.convert(if is_signed { Op::FToI } else { Op::FToU }, from, to, &[value]);
    // The conversion is clamped to the range of 32 bits, and a native 16-bit one has its own.
    if to.bits() == 16 && writer.shader.native_16_bit {
        if is_signed {
            integer = writer.word(Op::IMax, &[integer, Operand::u32(i32::from(i16::MIN) as u32)]);
        }
        let (op, highest) = if is_signed {
            (Op::IMin, i16::MAX as u16)
        } else {
            (Op::UMin, u16::MAX)
        };
        integer = writer.word(op, &[integer, Operand::u32(highest.into())]);
    }
    truncate(writer, integer, to)
}

#[inline]
pub(super) fn extract(writer: &mut Writer<'_>, aggregate: ValueId, indices: &[u64]) -> Result<Operand> {
    match (writer.slot(aggregate), indices) {
        (Slot::Members { first, count }, &[index]) if index < count.into() => {
            Ok(writer.values.members[first as usize + index as usize])
        }
        _ if matches!(
            writer.scope.value(aggregate).kind,
            ValueKind::Undef | ValueKind::Zero
        ) =>
        {
            Ok(ZERO)
        }
        _ => Err(Error::unsupported("a member of a struct that no operation gave")),
    }
}
