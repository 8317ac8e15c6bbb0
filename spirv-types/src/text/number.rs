//! Literal numbers, as spirv-as reads them.

use nom::{
    IResult, Parser,
    bytes::complete::tag_no_case,
    character::complete::{char, hex_digit0, i32 as decimal, one_of},
    combinator::{all_consuming, opt},
    sequence::preceded,
};

use crate::{grammar::NumberType, value::SmallFloat};

/// The digits of a hexadecimal integer.
fn hex_digits(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

pub(super) fn integer(text: &str) -> Option<i128> {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let Some(digits) = hex_digits(unsigned) else {
        return text.parse().ok();
    };
    let magnitude = i128::from(u64::from_str_radix(digits, 16).ok()?);
    Some(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

/// The words of a number of this type.
pub(super) fn number(text: &str, ty: NumberType) -> Option<Vec<u32>> {
    let within = |range: std::ops::Range<i128>| integer(text).filter(|value| range.contains(value));
    let bits = match ty {
        // Hexadecimal digits are the bits, so they may set the sign.
        NumberType::Signed(width @ 1..=64) if hex_digits(text).is_some() => {
            crate::value::sign_extend(within(0..1 << width)? as u64, width) as u64
        }
        NumberType::Signed(width @ 1..=64) => within(-1 << (width - 1)..1 << (width - 1))? as u64,
        NumberType::Unsigned(width @ 1..=64) => within(0..1 << width)? as u64,
        NumberType::Float(32) => hex_float(text, 8, 23).or_else(|| {
            let value: f32 = text.parse().ok()?;
            value.is_finite().then_some(value.to_bits().into())
        })?,
        NumberType::Float(64) => hex_float(text, 11, 52).or_else(|| {
            let value: f64 = text.parse().ok()?;
            value.is_finite().then_some(value.to_bits())
        })?,
        NumberType::Float(width) => small_float(text, SmallFloat::new(width, None)?)?,
        NumberType::Encoded(width, encoding) => small_float(text, SmallFloat::new(width, Some(encoding))?)?,
        NumberType::Signed(_) | NumberType::Unsigned(_) => return None,
    };
    Some([bits as u32, (bits >> 32) as u32][..ty.words()].to_vec())
}

fn small_float(text: &str, format: SmallFloat) -> Option<u64> {
    hex_float(text, format.exponent_bits, format.fraction_bits).or_else(|| {
        let bits = format.encode(text.parse().ok()?);
        format.decode(bits).is_finite().then_some(bits.into())
    })
}

/// The bits of a float such as `-0x1.8p+1`.
///
/// The exponent above the highest finite one spells infinities and NaNs. Digits that do not fit are cut off,
/// and a value that is larger still is refused.
fn hex_float(text: &str, exponent_bits: u32, fraction_bits: u32) -> Option<u64> {
    let parsed: IResult<_, _, ()> = all_consuming((
        opt(one_of("+-")),
        preceded(tag_no_case("0x"), hex_digit0),
        opt(preceded(char('.'), hex_digit0)),
        preceded(one_of("pP"), decimal),
    ))
    .parse(text);
    let (_, (sign, whole, fraction, power)) = parsed.ok()?;
    let fraction = fraction.unwrap_or_default();
    if whole.is_empty() && fraction.is_empty() {
        return None;
    }
    let sign = u64::from(sign == Some('-')) << (exponent_bits + fraction_bits);

    // The value is `significand * 2^power`. Sixteen digits from the first that counts are more than a double holds.
    let mut significand = 0_u64;
    let mut power = i64::from(power) - 4 * fraction.len() as i64;
    for digit in whole.chars().chain(fraction.chars()) {
        if significand >> 60 == 0 {
            significand = significand << 4 | u64::from(digit.to_digit(16)?);
        } else {
            power += 4;
        }
    }
    if significand == 0 {
        return Some(sign);
    }

    let bias = (1 << (exponent_bits - 1)) - 1;
    let exponent = power + i64::from(significand.ilog2()) + bias;
    if exponent >= 1 << exponent_bits {
        return None;
    }
    // A normal number's leading bit lands in the exponent's field, and adds the 1 that is taken off here.
    let denormal_shift = u32::try_from(1 - exponent.min(1)).unwrap_or(u32::MAX);
    let aligned = significand << significand.leading_zeros() >> (63 - fraction_bits);
    let kept = aligned.checked_shr(denormal_shift).unwrap_or(0);
    Some(sign | (((exponent.max(1) as u64 - 1) << fraction_bits) + kept))
}
