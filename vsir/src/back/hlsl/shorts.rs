//! Native 16-bit values. The tree holds each in 32 bits, so they are narrowed where an operation needs them and
//! widened where it gives them. These constructors cancel such pairs.

use shader_common::ScalarType;

use super::{
    build,
    syntax::{Expression, Function, Kind, Operator},
};

/// A float as a half, or the low 16 bits of an integer.
pub(super) fn narrow(mut value: Expression) -> Expression {
    let is_float = value.ty.scalar.is_float();
    let ty = value.ty.of(if is_float {
        ScalarType::F16
    } else {
        ScalarType::U16
    });
    if value.ty == ty {
        return value;
    }
    if let Some(half) = half_of_pair(&value) {
        return narrow(half.clone());
    }
    let rounded = |word| half::f16::from_f32(f32::from_bits(word)).to_f32().to_bits();
    match (value.kind, &mut value.operands[..]) {
        (Kind::Literal(words), _) if value.ty.scalar == ScalarType::F32 => {
            build::literal(ty, words.map(rounded))
        }
        (Kind::Literal(words), _) if value.ty.is_word() => {
            build::literal(ty, words.map(|word| word & 0xffff))
        }
        (Kind::Convert, [source]) if source.ty == ty => source.take(),
        (Kind::Convert, [source])
            if !is_float && (source.ty.is_word() || source.ty.scalar == ScalarType::I16) =>
        {
            narrow(source.take())
        }
        (Kind::Negate, [plain]) if is_float => build::negate(narrow(plain.take())),
        (Kind::Construct, parts) => build::compose(parts.iter_mut().map(|part| narrow(part.take()))),
        (_, _) => build::each(ty, Kind::Convert, [value]),
    }
}

/// A half as a float, or the bits of a 16-bit integer as a `uint`. Anything else stays as it is.
pub(super) fn widen(value: Expression) -> Expression {
    if !value.ty.is_short() {
        return value;
    }
    let ty = value.ty.of(if value.ty.scalar.is_float() {
        ScalarType::F32
    } else {
        ScalarType::U32
    });
    if let Kind::Literal(words) = value.kind {
        return build::literal(ty, words);
    }
    build::each(ty, Kind::Convert, [narrow(value)])
}

/// The bits of any 16-bit value, as a `uint`.
pub(super) fn to_bits(mut value: Expression) -> Expression {
    let ty = value.ty.of(ScalarType::U16);
    widen(match (value.kind, &mut value.operands[..]) {
        (Kind::Call(Function::AsFloat16), [bits]) => bits.take(),
        (_, _) if value.ty.scalar.is_float() => build::call(ty, Function::AsUint16, [value]),
        (_, _) => value,
    })
}

/// The 16-bit value that has the low bits of an integer.
pub(super) fn from_bits(bits: Expression, scalar: ScalarType) -> Expression {
    let mut bits = narrow(bits);
    let ty = bits.ty.of(scalar);
    match (bits.kind, &mut bits.operands[..]) {
        (_, _) if scalar == ScalarType::U16 => bits,
        (Kind::Call(Function::AsUint16) | Kind::Convert, [source]) if source.ty == ty => source.take(),
        (_, _) if scalar.is_float() => build::call(ty, Function::AsFloat16, [bits]),
        (_, _) => Expression::new(ty, Kind::Convert, [bits]),
    }
}

/// The word that holds two results of [`to_bits`].
pub(super) fn pair(low: Expression, high: Expression) -> Expression {
    build::infix(
        Operator::BitOr,
        low,
        build::infix(Operator::ShiftLeft, high, build::uint(16)),
    )
}

/// The part of a [`pair`] that is in a value's low 16 bits.
fn half_of_pair(value: &Expression) -> Option<&Expression> {
    let (word, is_high) = match value.shape() {
        (Kind::Infix(Operator::ShiftRight), [word, by]) if by.constant() == Some(16) => (word, true),
        (_, _) => (value, false),
    };
    let (Kind::Infix(Operator::BitOr), [low, shifted]) = word.shape() else {
        return None;
    };
    let (Kind::Infix(Operator::ShiftLeft), [high, by]) = shifted.shape() else {
        return None;
    };
    let is_pair =
        by.constant() == Some(16) && is_widened(low) && low.operands[0].ty.scalar == ScalarType::U16;
    is_pair.then_some(if is_high { high } else { low })
}

fn is_widened(value: &Expression) -> bool {
    value.kind == Kind::Convert && value.operands[0].ty.is_short()
}

/// The 16-bit value that a wider one is made of, if it is.
pub(super) fn within(value: &mut Expression) -> Option<&mut Expression> {
    let short = is_widened(value).then(|| &mut value.operands[0])?;
    Some(if short.kind == Kind::Call(Function::AsUint16) {
        &mut short.operands[0]
    } else {
        short
    })
}
