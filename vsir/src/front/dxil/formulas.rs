//! The arithmetic operations that take several of VSIR's, or none.

use dxil::{CastOp, Op as Dx};

use super::{
    instructions,
    writer::{Call, ONES, Scalar, Slot, Writer, ZERO},
};
use crate::{
    Error, Result,
    front::d3d::formulas,
    ir::{Flags, Mask, Op, Operand},
};

/// The offsets of a word's bytes.
const BYTES: Operand = Operand::words([0, 8, 16, 24]);
const EIGHT: Operand = Operand::u32(8);

/// `None` if the operation is not one of these.
pub(super) fn lift(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Option<Slot>> {
    let arguments = call.arguments;
    let cast =
        |writer: &mut Writer<'_>, op| instructions::cast(writer, op, arguments[0], writer.result_of(call)?);
    let value = match call.op {
        Dx::IS_NAN | Dx::IS_INF | Dx::IS_FINITE | Dx::IS_NORMAL => classify(writer, call)?,
        Dx::BFREV => reverse(writer, call)?,
        Dx::COUNTBITS => count_bits(writer, call)?,
        Dx::FIRSTBIT_LO => lowest_bit(writer, call)?,
        Dx::FIRSTBIT_HI | Dx::FIRSTBIT_SHI => highest_bit(writer, call)?,
        Dx::IMUL | Dx::UMUL | Dx::UDIV | Dx::UADDC | Dx::USUBB => return two_results(writer, call).map(Some),
        Dx::MSAD => {
            let sources = writer.read_all(arguments)?;
            let sum = formulas::masked_differences(writer.out, Mask::X, sources);
            writer.copy(Scalar::WORD, sum)
        }
        Dx::MAKE_DOUBLE => {
            let [low, high] = writer.read_all(arguments)?;
            writer.join(low, high)
        }
        Dx::SPLIT_DOUBLE => {
            let double = writer.read(arguments[0])?;
            return Ok(Some(writer.pair([double.splat(0), double.splat(1)])));
        }
        op if (Dx::BITCAST_I16_TO_F16..=Dx::BITCAST_F64_TO_I64).contains(&op) => {
            cast(writer, CastOp::Bitcast)?
        }
        Dx::LEGACY_DOUBLE_TO_FLOAT => cast(writer, CastOp::FpTrunc)?,
        Dx::LEGACY_DOUBLE_TO_SINT32 => cast(writer, CastOp::FpToSi)?,
        Dx::LEGACY_DOUBLE_TO_UINT32 => cast(writer, CastOp::FpToUi)?,
        Dx::DOT2_ADD_HALF => {
            let vectors = [
                writer.read_vector(&arguments[1..3])?,
                writer.read_vector(&arguments[3..])?,
            ];
            let terms = [
                writer.read(arguments[0])?,
                writer.compute(Op::Dot2, Scalar::FLOAT, &vectors),
            ];
            writer.compute(Op::FAdd, Scalar::FLOAT, &terms)
        }
        Dx::DOT4_ADD_I8_PACKED | Dx::DOT4_ADD_U8_PACKED => {
            let [sum, a, b] = writer.read_all(arguments)?;
            let factors = [a, b].map(|packed| unpack(writer, packed, call.op == Dx::DOT4_ADD_I8_PACKED));
            let products = writer.emit(Op::IMul, Flags::empty(), Mask::ALL, &factors);
            (0..4).fold(sum, |sum, lane| {
                writer.word(Op::IAdd, &[sum, products.splat(lane)])
            })
        }
        Dx::UNPACK4X8 => {
            let packed = writer.read(arguments[1])?;
            let bytes = unpack(writer, packed, writer.constant(arguments[0])? != 0);
            return Ok(Some(writer.members(call, 4, |_, lane| bytes.splat(lane))));
        }
        Dx::PACK4X8 => pack(writer, call)?,
        _ => return Ok(None),
    };
    Ok(Some(value.into()))
}

/// Tests the bits, since a compiler may take it that floats are never NaN or infinite.
fn classify(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    let ty = writer.scalar_of(call.arguments[0])?;
    if ty.is_wide() {
        return Err(Error::unsupported(format!("{} on 64 bits", call.op)));
    }
    let value = writer.read(call.arguments[0])?;
    let magnitude = writer.word(Op::And, &[value, Operand::u32(u32::MAX >> 1)]);
    let infinity = Operand::f32(f32::INFINITY);
    Ok(match call.op {
        Dx::IS_NAN => writer.word(Op::ULt, &[infinity, magnitude]),
        Dx::IS_INF => writer.word(Op::IEq, &[magnitude, infinity]),
        Dx::IS_FINITE => writer.word(Op::ULt, &[magnitude, infinity]),
        _ => {
            let least = if writer.is_native_half(ty) {
                half::f16::MIN_POSITIVE.to_f32()
            } else {
                f32::MIN_POSITIVE
            };
            let bounds = [
                writer.word(Op::UGe, &[magnitude, Operand::f32(least)]),
                writer.word(Op::ULt, &[magnitude, infinity]),
            ];
            writer.word(Op::And, &bounds)
        }
    })
}

/// Vulkan counts, finds and reverses bits only in 32, so each half of a 64-bit value is done alone.
fn by_halves(writer: &mut Writer<'_>, op: Op, call: &Call<'_>) -> Result<(Scalar, [Operand; 2])> {
    let ty = writer.scalar_of(call.arguments[0])?;
    let value = writer.read_extended(call.arguments[0], false)?;
    let results = writer.on_bits(op, ty, &[value]);
    Ok((ty, [results.splat(0), results.splat(1)]))
}

fn reverse(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    let (ty, [low, high]) = by_halves(writer, Op::BitReverse, call)?;
    Ok(match ty.bits() {
        bits @ ..32 => writer.word(Op::UShr, &[low, Operand::u32(32 - u32::from(bits))]),
        32 => low,
        _ => writer.join(high, low),
    })
}

fn count_bits(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    let (ty, halves) = by_halves(writer, Op::BitCount, call)?;
    Ok(if ty.is_wide() {
        writer.word(Op::IAdd, &halves)
    } else {
        halves[0]
    })
}

/// "None" is all ones: setting bit 5 leaves it so, and it is the greatest unsigned and the least signed.
fn lowest_bit(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    let (ty, [low, high]) = by_halves(writer, Op::LowestBit, call)?;
    if !ty.is_wide() {
        return Ok(low);
    }
    let high = writer.word(Op::Or, &[high, Operand::u32(32)]);
    Ok(writer.word(Op::UMin, &[low, high]))
}

/// Counts from the top of the operand's own width.
fn highest_bit(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    let ty = writer.scalar_of(call.arguments[0])?;
    let is_signed = call.op == Dx::FIRSTBIT_SHI;
    let mut value = writer.read_extended(call.arguments[0], is_signed)?;
    let number = if ty.is_wide() {
        if is_signed {
            let sign = writer.word(Op::IShr, &[value.splat(1), Operand::u32(31)]);
            value = writer.on_bits(Op::Xor, ty, &[value, sign]);
        }
        let halves = writer.on_bits(Op::UHighestBit, ty, &[value]);
        let high = writer.word(Op::Or, &[halves.splat(1), Operand::u32(32)]);
        writer.word(Op::IMax, &[halves.splat(0), high])
    } else {
        writer.word(
            if is_signed {
                Op::IHighestBit
            } else {
                Op::UHighestBit
            },
            &[value],
        )
    };

    let from_top = writer.word(
        Op::IAdd,
        &[Operand::u32(u32::from(ty.bits()) - 1), number.negated()],
    );
    let is_none = writer.word(Op::IEq, &[number, ONES]);
    Ok(writer.word(Op::Select, &[is_none, ONES, from_top]))
}

fn two_results(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
    let [a, b] = writer.read_all(call.arguments)?;
    Ok(writer.members(call, 2, |writer, member| match (call.op, member) {
        (Dx::IMUL, 0) => writer.word(Op::IMulHigh, &[a, b]),
        (Dx::UMUL, 0) => writer.word(Op::UMulHigh, &[a, b]),
        (Dx::IMUL | Dx::UMUL, _) => writer.word(Op::IMul, &[a, b]),
        (Dx::UDIV, 0) => writer.word(Op::UDiv, &[a, b]),
        (Dx::UDIV, _) => writer.word(Op::URem, &[a, b]),
        (Dx::UADDC, 0) => writer.word(Op::IAdd, &[a, b]),
        (Dx::UADDC, _) => {
            let sum = writer.word(Op::IAdd, &[a, b]);
            writer.word(Op::ULt, &[sum, a])
        }
        (_, 0) => writer.word(Op::IAdd, &[a, b.negated()]),
        _ => writer.word(Op::ULt, &[a, b]),
    }))
}

/// A word's four bytes, in four lanes.
fn unpack(writer: &mut Writer<'_>, packed: Operand, is_signed: bool) -> Operand {
    writer.emit(
        if is_signed { Op::IExtract } else { Op::UExtract },
        Flags::empty(),
        Mask::ALL,
        &[packed, BYTES, EIGHT],
    )
}

fn pack(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Operand> {
    // Both clamps take their inputs for signed.
    let range: Option<[i32; 2]> = match writer.constant(call.arguments[0])? {
        0 => None,
        1 => Some([0, 255]),
        _ => Some([-128, 127]),
    };
    let mut packed = ZERO;
    for (offset, &argument) in [0, 8, 16, 24].into_iter().zip(&call.arguments[1..]) {
        let mut byte = writer.read_extended(argument, true)?;
        if let Some([least, most]) = range {
            byte = writer.word(Op::IMax, &[byte, Operand::u32(least as u32)]);
            byte = writer.word(Op::IMin, &[byte, Operand::u32(most as u32)]);
        }
        packed = writer.word(Op::Insert, &[packed, byte, Operand::u32(offset), EIGHT]);
    }
    Ok(packed)
}
