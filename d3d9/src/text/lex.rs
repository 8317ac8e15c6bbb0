//! Words, numbers and punctuation. Line ends are white space, as they are for Microsoft's assembler.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag_no_case, take_while1},
    character::complete::{char, hex_digit1, one_of},
    combinator::{opt, recognize, value},
    number::complete::recognize_float,
    sequence::preceded,
};

use crate::{ErrorKind, Float};

/// What parsers fail with: the text from the fault on, and the cause.
#[derive(Debug)]
pub(super) struct Fault<'a>(pub &'a str, pub ErrorKind);

pub(super) type Parsed<'a, T> = IResult<&'a str, T, Fault<'a>>;

impl<'a> From<nom::Err<Fault<'a>>> for Fault<'a> {
    fn from(error: nom::Err<Fault<'a>>) -> Self {
        match error {
            nom::Err::Error(fault) | nom::Err::Failure(fault) => fault,
            nom::Err::Incomplete(_) => Fault("", ErrorKind::Truncated("the text")),
        }
    }
}

pub(super) fn failure(at: &str, kind: ErrorKind) -> nom::Err<Fault<'_>> {
    nom::Err::Failure(Fault(at, kind))
}

#[cold]
pub(super) fn expected<'a>(expected: &'static str, at: &'a str) -> nom::Err<Fault<'a>> {
    const SHOWN_CHARS: usize = 24;
    let word: String = at
        .chars()
        .take_while(|&c| is_word_char(c))
        .take(SHOWN_CHARS)
        .collect();
    let found = match at.chars().next() {
        None => "the end of the text".to_owned(),
        Some('\r' | '\n') => "the end of the line".to_owned(),
        Some(first) if word.is_empty() => format!("`{first}`"),
        Some(_) => format!("`{word}`"),
    };
    failure(at, ErrorKind::Expected { expected, found })
}

pub(super) fn is_word_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The text after white space, comments and `#line` directives.
pub(super) fn skip_space(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.as_bytes() {
            [b';', ..] | [b'/', b'/', ..] | [b'#', b'l', b'i', b'n', b'e', ..] => "\n",
            [b'/', b'*', ..] => "*/",
            _ => return text,
        };
        match text[1..].split_once(end) {
            Some((_, rest)) => text = rest,
            // A block comment that never ends is left for the grammar to refuse.
            None if end == "*/" => return text,
            None => return &text[text.len()..],
        }
    }
}

/// The rest of the text from each line that has more than comments.
pub(super) fn lines_of_code(text: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(skip_space(text)), |rest| {
        Some(skip_space(rest.split_once('\n')?.1))
    })
    .filter(|rest| !rest.is_empty())
}

/// Runs a parser right at the start, and says what it was for if it fails.
pub(super) fn required<'a, T>(
    what: &'static str,
    mut parser: impl Parser<&'a str, Output = T, Error = ()>,
    input: &'a str,
) -> Parsed<'a, T> {
    parser.parse(input).map_err(|_| expected(what, input))
}

/// The text after a symbol, if that comes next.
pub(super) fn after(symbol: char, input: &str) -> Option<&str> {
    skip_space(input).strip_prefix(symbol).map(skip_space)
}

pub(super) fn symbol<'a>(symbol: char, what: &'static str, input: &'a str) -> Parsed<'a, ()> {
    let (rest, _) = required(what, char(symbol), skip_space(input))?;
    Ok((rest, ()))
}

pub(super) fn word<'a>(what: &'static str, input: &'a str) -> Parsed<'a, &'a str> {
    required(what, take_while1(is_word_char), input)
}

/// A decimal number, or a hex one after `0x`.
pub(super) fn unsigned(input: &str) -> Parsed<'_, u32> {
    let hex = preceded(tag_no_case("0x"), hex_digit1).map_opt(|digits| u32::from_str_radix(digits, 16).ok());
    required("a whole number", alt((hex, nom::character::complete::u32)), input)
}

fn sign(input: &str) -> (&str, bool) {
    match after('-', input) {
        Some(rest) => (rest, true),
        None => (after('+', input).unwrap_or(input), false),
    }
}

pub(super) fn integer(input: &str) -> Parsed<'_, u32> {
    let (digits, is_negative) = sign(input);
    let (rest, magnitude) = unsigned(digits)?;
    if rest.starts_with('.') || is_negative && magnitude > 1 << 31 {
        return Err(expected("a whole number of 32 bits", digits));
    }
    Ok((
        rest,
        if is_negative {
            magnitude.wrapping_neg()
        } else {
            magnitude
        },
    ))
}

/// A float's bits: digits with an optional `f`, hex bits, or what Microsoft's C library prints for no number.
pub(super) fn float(input: &str) -> Parsed<'_, u32> {
    let (digits, is_negative) = sign(input);
    let infinite = value(Float::from(f32::INFINITY), tag_no_case("1.#INF"));
    let not_a_number = value(
        Float::from(f32::NAN),
        alt((tag_no_case("1.#QNAN"), tag_no_case("1.#IND"))),
    );
    let bits = recognize((tag_no_case("0x"), hex_digit1));
    let decimal = (recognize_float, opt(one_of("fF"))).map(|(digits, _)| digits);
    let number = alt((bits, decimal)).map_opt(Float::from_text);
    let (rest, Float(bits)) = required("a number", alt((infinite, not_a_number, number)), digits)?;
    Ok((rest, bits ^ u32::from(is_negative) << 31))
}
