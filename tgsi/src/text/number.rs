//! Numbers in text.

use super::lex::{Input, Parsed, Problem, failure, skip_space, skip_while, split_word};

/// A decimal integer with an optional sign, which must fit `T`. `what` names it, for messages.
#[inline]
pub(crate) fn integer<'a, T: TryFrom<i128>>(what: &'static str) -> impl Fn(Input<'a>) -> Parsed<'a, T> {
    move |input| {
        let (negative, digits) = match skip_space(input) {
            [b'-', rest @ ..] => (true, skip_space(rest)),
            [b'+', rest @ ..] => (false, skip_space(rest)),
            rest => (false, rest),
        };
        let (mut rest, mut magnitude) = (digits, 0u64);
        while let [digit @ b'0'..=b'9', more @ ..] = rest {
            magnitude = (magnitude
                .checked_mul(10)
                .and_then(|tens| tens.checked_add((digit - b'0').into())))
            .ok_or_else(|| failure(input, Problem::OutOfRange(what)))?;
            rest = more;
        }
        if rest.len() == digits.len() {
            return Err(failure(input, Problem::Expected(what)));
        }
        let value = if negative {
            -i128::from(magnitude)
        } else {
            magnitude.into()
        };
        T::try_from(value)
            .map(|value| (rest, value))
            .map_err(|_| failure(input, Problem::OutOfRange(what)))
    }
}

/// The digits after `0x`, if that comes next, and what follows them.
fn hex_digits(input: Input<'_>) -> Option<(Input<'_>, &[u8])> {
    let [b'0', b'x' | b'X', rest @ ..] = skip_space(input) else {
        return None;
    };
    Some(split_word(rest))
}

fn hex_value(digits: &[u8]) -> Option<u64> {
    let add = |value: u64, &digit: &u8| Some(value << 4 | u64::from(char::from(digit).to_digit(16)?));
    digits
        .iter()
        .try_fold(0, add)
        .filter(|_| (1..=16).contains(&digits.len()))
}

/// An integer of `bits` bits, signed or not, in decimal or hexadecimal.
pub(crate) fn integer_bits(input: Input<'_>, bits: u32) -> Parsed<'_, u64> {
    let what = if bits == 32 {
        "a 32-bit integer"
    } else {
        "a 64-bit integer"
    };
    let (rest, value) = match hex_digits(input) {
        Some((rest, digits)) => (
            rest,
            hex_value(digits)
                .ok_or_else(|| failure(input, Problem::Expected(what)))?
                .into(),
        ),
        None => integer::<i128>(what)(input)?,
    };
    if !(-(1 << (bits - 1))..1 << bits).contains(&value) {
        return Err(failure(input, Problem::OutOfRange(what)));
    }
    Ok((rest, value as u64))
}

/// The bits of a float of `bits` bits: a decimal, `inf`, `nan`, or all its bits in hexadecimal.
pub(crate) fn float_bits(input: Input<'_>, bits: u32) -> Parsed<'_, u64> {
    if let Some((rest, digits)) = hex_digits(input) {
        // Fewer digits could be meant as a value rather than as bits.
        let expected = if bits == 32 {
            "8 hexadecimal digits"
        } else {
            "16 hexadecimal digits"
        };
        let value = hex_value(digits).filter(|_| digits.len() == bits as usize / 4);
        return Ok((
            rest,
            value.ok_or_else(|| failure(input, Problem::Expected(expected)))?,
        ));
    }
    let start = skip_space(input);
    let rest = skip_number(start);
    let literal = str::from_utf8(&start[..start.len() - rest.len()]).unwrap_or_default();
    let value: f64 = literal
        .parse()
        .map_err(|_| failure(input, Problem::Expected("a float")))?;
    // Mesa rounds twice, first to a double, and tokens must match its bits.
    Ok((
        rest,
        if bits == 32 {
            (value as f32).to_bits().into()
        } else {
            value.to_bits()
        },
    ))
}

/// Skips all that could belong to one number.
pub(super) fn skip_number(input: Input<'_>) -> Input<'_> {
    skip_while(input, |byte| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'-' | b'.')
    })
}
