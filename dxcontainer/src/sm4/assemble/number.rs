//! The values of immediates.

use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, tag_no_case},
    character::complete::{digit0, one_of, space0},
    combinator::{consumed, not, opt, value},
    number::complete::recognize_float,
    sequence::terminated,
};

use super::{
    AssembleErrorKind,
    cursor::{Cursor, Parsed, Token, hex, integer, integer_bits},
};
use crate::sm4::ValueType;

/// A value that is not finite: its bits as a float and as a double, without the sign.
#[derive(Clone, Copy)]
struct Special(u32, u64);

const INFINITY: Special = Special(0x7f80_0000, 0x7ff << 52);
const QUIET_NAN: Special = Special(0x7fc0_0000, 0xfff << 51);
const SIGNALLING_NAN: Special = Special(0x7f80_0001, 0x7ff << 52 | 1);

/// Microsoft's C libraries have two sets of spellings, and fxc prints whichever it was linked with.
fn special(input: &str) -> Token<'_, (bool, Special)> {
    // Nearly every value is tried here first, and comparing without case is slow.
    let unsigned = input.strip_prefix('-').unwrap_or(input);
    if !(unsigned.starts_with("1.#") || unsigned.starts_with(char::is_alphabetic)) {
        return Err(nom::Err::Error(()));
    }
    let infinity = value(INFINITY, alt((tag_no_case("1.#INF"), tag_no_case("inf"))));
    let signalling = value(
        SIGNALLING_NAN,
        alt((tag_no_case("1.#SNAN"), tag_no_case("nan(snan)"))),
    );
    let quiet = alt((
        tag_no_case("1.#QNAN"),
        tag_no_case("1.#IND"),
        tag_no_case("nan(ind)"),
        tag_no_case("nan"),
    ));
    let name = terminated(alt((infinity, signalling, value(QUIET_NAN, quiet))), digit0);
    (opt(tag("-")).map(|sign| sign.is_some()), name).parse(input)
}

/// Digits with a point or an exponent, as a finite float.
fn float(input: &str) -> Token<'_, u32> {
    let finite = |digits: &str| {
        digits
            .parse()
            .ok()
            .filter(|it: &f32| it.is_finite() && digits.contains(['.', 'e', 'E']))
    };
    terminated(recognize_float.map_opt(finite), opt(one_of("fF")))
        .map(f32::to_bits)
        .parse(input)
}

/// Hex digits that are too few to be a whole double's, and that no `l` marks as one.
fn hex_word(input: &str) -> Token<'_, u64> {
    const LONGEST: usize = "0x00000000".len();
    let short = consumed(hex).map_opt(|(text, word): (&str, u64)| (text.len() <= LONGEST).then_some(word));
    terminated(short, not(one_of("lL"))).parse(input)
}

impl<'a> Cursor<'a> {
    /// The bits of one 32-bit value. The spelling decides them, never the instruction.
    pub(super) fn value(&mut self, ty: ValueType) -> Parsed<'a, u32> {
        let special = special.map(|(is_negative, Special(bits, _))| u32::from(is_negative) << 31 | bits);
        if let Some(bits) = self.attempt(alt((hex.map_res(u32::try_from), special, float))) {
            return Ok(bits);
        }
        let start = *self;
        let whole = self
            .attempt(integer::<i64>)
            .filter(|_| !self.rest.starts_with(['.', 'e', 'E']));
        match whole.and_then(|whole| Some((whole, integer_bits(whole)?))) {
            Some((whole, 1..)) if ty == ValueType::F32 => {
                Err(start.fault(AssembleErrorKind::IntegerAsFloat(whole)))
            }
            Some((_, bits)) => Ok(bits),
            None => Err(start.expected("a number that fits 32 bits")),
        }
    }

    /// The bits of one double: a number, or two words of which the low one comes first.
    pub(super) fn double(&mut self) -> Parsed<'a, u64> {
        if let Some((low, _, high)) = self.attempt((hex_word, (space0, tag(","), space0), hex_word)) {
            return Ok(high << 32 | low);
        }
        let special = special.map(|(is_negative, Special(_, bits))| u64::from(is_negative) << 63 | bits);
        let digits =
            recognize_float.map_opt(|digits: &str| digits.parse().ok().filter(|it: &f64| it.is_finite()));
        self.expect(
            "a double",
            terminated(alt((hex, special, digits.map(f64::to_bits))), opt(one_of("lL"))),
        )
    }
}
