//! The core instructions that work on each component alone.

use spirv_types::spirv::{Decoration, FPRoundingMode, Op};

use super::{Inst, Lowered, Lowerer, mismatch};
use crate::{
    code::{Purpose, Scalar},
    error::Result,
    kernel::{Kernel, convert, float, integer},
    lanes::Slot,
};

fn kernel(op: Op) -> Option<&'static Kernel> {
    Some(match op {
        Op::IAdd => &integer::ADD,
        Op::ISub => &integer::SUBTRACT,
        Op::IMul => &integer::MULTIPLY,
        Op::SNegate => &integer::NEGATE,
        Op::UDiv => &integer::U_DIVIDE,
        Op::SDiv => &integer::S_DIVIDE,
        Op::UMod => &integer::U_MODULO,
        Op::SRem => &integer::S_REMAINDER,
        Op::SMod => &integer::S_MODULO,
        Op::BitwiseAnd | Op::LogicalAnd => &integer::AND,
        Op::BitwiseOr => &integer::OR,
        Op::BitwiseXor => &integer::XOR,
        Op::Not => &integer::NOT,
        Op::LogicalOr => &integer::LOGICAL_OR,
        Op::LogicalNot => &integer::LOGICAL_NOT,
        Op::ShiftLeftLogical => &integer::SHIFT_LEFT,
        Op::ShiftRightLogical => &integer::SHIFT_RIGHT,
        Op::ShiftRightArithmetic => &integer::SHIFT_RIGHT_SIGNED,
        Op::BitFieldInsert => &integer::INSERT_FIELD,
        Op::BitFieldUExtract => &integer::U_EXTRACT_FIELD,
        Op::BitFieldSExtract => &integer::S_EXTRACT_FIELD,
        Op::BitReverse => &integer::REVERSE_BITS,
        Op::BitCount => &integer::COUNT_BITS,
        Op::IEqual | Op::LogicalEqual | Op::PtrEqual => &integer::EQUAL,
        Op::INotEqual | Op::LogicalNotEqual | Op::PtrNotEqual => &integer::NOT_EQUAL,
        Op::ULessThan => &integer::U_LESS,
        Op::ULessThanEqual => &integer::U_LESS_EQUAL,
        Op::UGreaterThan => &integer::U_GREATER,
        Op::UGreaterThanEqual => &integer::U_GREATER_EQUAL,
        Op::SLessThan => &integer::S_LESS,
        Op::SLessThanEqual => &integer::S_LESS_EQUAL,
        Op::SGreaterThan => &integer::S_GREATER,
        Op::SGreaterThanEqual => &integer::S_GREATER_EQUAL,
        Op::SatConvertSToU => &integer::S_TO_U_SATURATED,
        Op::SatConvertUToS => &integer::U_TO_S_SATURATED,
        Op::SignBitSet => &integer::IS_NEGATIVE,

        Op::FAdd => &float::ADD,
        Op::FSub => &float::SUBTRACT,
        Op::FMul | Op::VectorTimesScalar | Op::MatrixTimesScalar => &float::MULTIPLY,
        Op::FDiv => &float::DIVIDE,
        Op::FRem => &float::REMAINDER,
        Op::FMod => &float::MODULO,
        Op::FmaKHR => &float::FUSED,
        Op::FNegate => &float::NEGATE,
        Op::QuantizeToF16 => &convert::QUANTIZE_TO_HALF,
        Op::FOrdEqual => &float::EQUAL,
        Op::FOrdNotEqual | Op::LessOrGreater => &float::UNEQUAL,
        Op::FOrdLessThan => &float::LESS,
        Op::FOrdLessThanEqual => &float::LESS_EQUAL,
        Op::FOrdGreaterThan => &float::GREATER,
        Op::FOrdGreaterThanEqual => &float::GREATER_EQUAL,
        Op::Unordered => &float::UNORDERED,
        Op::IsNan => &float::IS_NAN,
        Op::IsInf => &float::IS_INFINITE,
        Op::IsFinite => &float::IS_FINITE,
        Op::IsNormal => &float::IS_NORMAL,
        _ => return None,
    })
}

/// The test that is true wherever this one is false.
fn opposite(op: Op) -> Option<&'static Kernel> {
    Some(match op {
        Op::FUnordEqual => &float::UNEQUAL,
        Op::FUnordNotEqual => &float::EQUAL,
        Op::FUnordLessThan => &float::GREATER_EQUAL,
        Op::FUnordLessThanEqual => &float::GREATER,
        Op::FUnordGreaterThan => &float::LESS_EQUAL,
        Op::FUnordGreaterThanEqual => &float::LESS,
        Op::Ordered => &float::UNORDERED,
        _ => return None,
    })
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    if let Some(kernel) = kernel(inst.op) {
        if is_shift(inst.op) && !lowerer.setting.is_translated {
            return shift(lowerer, kernel, inst).map(Some);
        }
        return lowerer.each(kernel, inst).map(Some);
    }
    if let Some(kernel) = opposite(inst.op) {
        let tests = lowerer.each(kernel, inst)?;
        return Ok(Some(lowerer.code.map(&integer::LOGICAL_NOT, 32, &[&tests])));
    }
    Ok(Some(match inst.op {
        Op::Any => vec![
            lowerer
                .code
                .reduce(&integer::LOGICAL_OR, &lowerer.scalars(inst, 0)?),
        ],
        Op::All => vec![lowerer.code.reduce(&integer::AND, &lowerer.scalars(inst, 0)?)],
        Op::IAddCarry => {
            let sums = lowerer.each(&integer::ADD, inst)?;
            let carries = lowerer
                .code
                .zip(&integer::U_LESS, &sums, &lowerer.scalars(inst, 0)?);
            [sums, carries].concat()
        }
        Op::ISubBorrow => [
            lowerer.each(&integer::SUBTRACT, inst)?,
            lowerer.each(&integer::U_LESS, inst)?,
        ]
        .concat(),
        Op::UMulExtended => [
            lowerer.each(&integer::MULTIPLY, inst)?,
            lowerer.each(&integer::U_MULTIPLY_HIGH, inst)?,
        ]
        .concat(),
        Op::SMulExtended => [
            lowerer.each(&integer::MULTIPLY, inst)?,
            lowerer.each(&integer::S_MULTIPLY_HIGH, inst)?,
        ]
        .concat(),
        Op::ConvertFToS
        | Op::ConvertFToU
        | Op::ConvertSToF
        | Op::ConvertUToF
        | Op::FConvert
        | Op::SConvert
        | Op::UConvert => conversion(lowerer, inst)?,
        _ => return Ok(None),
    }))
}

pub(crate) fn is_shift(op: Op) -> bool {
    matches!(
        op,
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic
    )
}

/// All hardware shifts by the count's low bits, and shaders lean on that. So we do too, and only warn.
fn shift(lowerer: &mut Lowerer<'_, '_>, kernel: &'static Kernel, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
    let values = lowerer.scalars(inst, 0)?;
    let counts = lowerer.scalars(inst, 1)?;
    let checks = lowerer.setting.purpose != Purpose::Speed;
    let shift = |(value, count): (Scalar, Scalar)| {
        let code = &mut lowerer.code;
        let low_bits = code.with(&integer::AND, count, (value.bits - 1).into());
        let shifted = code.same(kernel, [value, low_bits]);
        if !checks || low_bits == count {
            return shifted;
        }
        // This changes no bit, but has no value in the lanes where the count is too wide.
        let strict = code.same(kernel, [value, count]);
        code.reduce(&integer::XOR, &[strict, strict, shifted])
    };
    Ok(values.into_iter().zip(counts).map(shift).collect())
}

/// A conversion, which decorations may round or saturate.
fn conversion(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Result<Vec<Scalar>> {
    let (shape, id) = inst.result.ok_or_else(mismatch)?;
    let bits = lowerer.bits(shape);
    let mode = lowerer.outline.decoration(id, Decoration::FPRoundingMode);
    let saturates = lowerer
        .outline
        .decoration(id, Decoration::SaturatedConversion)
        .is_some();
    let mut values = lowerer.scalars(inst, 0)?;
    let code = &mut lowerer.code;

    if matches!(inst.op, Op::ConvertFToS | Op::ConvertFToU)
        && let Some(mode) = mode.and_then(FPRoundingMode::from_u32)
    {
        let rounding = match mode {
            FPRoundingMode::RTE => &float::ROUND_EVEN,
            FPRoundingMode::RTZ => &float::TRUNCATE,
            FPRoundingMode::RTP => &float::CEILING,
            FPRoundingMode::RTN => &float::FLOOR,
        };
        values = code.map(rounding, values[0].bits, &[&values]);
    }
    let kernel = match (inst.op, mode.is_some(), saturates) {
        (Op::SConvert, _, false) => {
            return Ok(values
                .into_iter()
                .map(|value| code.resize_signed(value, bits))
                .collect());
        }
        (Op::UConvert, _, false) => {
            return Ok(values.into_iter().map(|value| code.resize(value, bits)).collect());
        }
        (Op::SConvert, _, true) => &integer::S_TO_S_SATURATED,
        (Op::UConvert, _, true) => &integer::U_TO_U_SATURATED,
        (Op::ConvertFToS, _, false) => &convert::FLOAT_TO_SIGNED,
        (Op::ConvertFToS, _, true) => &convert::FLOAT_TO_SIGNED_SATURATED,
        (Op::ConvertFToU, _, false) => &convert::FLOAT_TO_UNSIGNED,
        (Op::ConvertFToU, _, true) => &convert::FLOAT_TO_UNSIGNED_SATURATED,
        (Op::ConvertSToF, false, _) => &convert::SIGNED_TO_FLOAT,
        (Op::ConvertSToF, true, _) => &convert::SIGNED_TO_FLOAT_DIRECTED,
        (Op::ConvertUToF, false, _) => &convert::UNSIGNED_TO_FLOAT,
        (Op::ConvertUToF, true, _) => &convert::UNSIGNED_TO_FLOAT_DIRECTED,
        (_, false, _) => &convert::RESIZE_FLOAT,
        (_, true, _) => &convert::RESIZE_FLOAT_DIRECTED,
    };
    let mode = mode
        .filter(|_| kernel.operands == 2)
        .map_or(Scalar::word(Slot::ZERO), |mode| code.word(mode));
    Ok(code.map(kernel, bits, &[&values, &[mode]]))
}
