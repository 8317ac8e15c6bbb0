//! The smallest parsers, and what all text parsers fail with. Each skips the white space before it.

use nom::IResult;

use crate::ErrorKind;

pub(crate) type Input<'a> = &'a [u8];
pub(crate) type Parsed<'a, T> = IResult<Input<'a>, T, Fault<'a>>;

/// A failure, before it is given a line and a column. It stays small, as every parser can return one.
#[derive(Debug)]
pub(crate) struct Fault<'a> {
    pub at: Input<'a>,
    pub problem: Problem,
}

#[derive(Debug)]
pub(crate) enum Problem {
    Expected(&'static str),
    /// The word there is not in this set.
    Unknown(&'static str),
    /// The number there does not fit this.
    OutOfRange(&'static str),
    Other(Box<ErrorKind>),
}

impl<'a> nom::error::ParseError<Input<'a>> for Fault<'a> {
    fn from_error_kind(at: Input<'a>, _: nom::error::ErrorKind) -> Self {
        Self {
            at,
            problem: Problem::Expected("something else"),
        }
    }

    fn append(_: Input<'a>, _: nom::error::ErrorKind, inner: Self) -> Self {
        inner
    }
}

/// A failure that no alternative can mend.
#[cold]
pub(crate) fn failure(at: Input<'_>, problem: Problem) -> nom::Err<Fault<'_>> {
    nom::Err::Failure(Fault { at, problem })
}

#[cold]
pub(crate) fn refusal(at: Input<'_>, kind: impl Into<ErrorKind>) -> nom::Err<Fault<'_>> {
    failure(at, Problem::Other(Box::new(kind.into())))
}

#[inline]
pub(crate) fn skip_while(mut input: Input<'_>, wanted: impl Fn(u8) -> bool) -> Input<'_> {
    while let [byte, rest @ ..] = input
        && wanted(*byte)
    {
        input = rest;
    }
    input
}

/// Skips white space, line ends included: as in Mesa, they mean nothing.
#[inline]
pub(crate) fn skip_space(input: Input<'_>) -> Input<'_> {
    skip_while(input, |byte| byte <= b' ' && byte.is_ascii_whitespace())
}

/// Skips white space up to the end of the line.
#[inline]
pub(crate) fn skip_blanks(input: Input<'_>) -> Input<'_> {
    skip_while(input, |byte| byte == b' ' || byte == b'\t')
}

pub(crate) fn skip_line(input: Input<'_>) -> Input<'_> {
    skip_while(input, |byte| byte != b'\n' && byte != b'\r')
}

/// Skips the white space and the comments between two items.
#[inline]
pub(crate) fn skip_gap(mut input: Input<'_>) -> Input<'_> {
    loop {
        input = skip_space(input);
        match input {
            [b';' | b'#', ..] | [b'/', b'/', ..] => input = skip_line(input),
            _ => return input,
        }
    }
}

/// What follows `wanted`, if that comes next.
#[inline]
pub(crate) fn after(input: Input<'_>, wanted: u8) -> Option<Input<'_>> {
    match input {
        [byte, rest @ ..] if *byte == wanted => Some(rest),
        [byte, ..] if *byte > b' ' => None,
        _ => skip_space(input).strip_prefix(&[wanted]),
    }
}

/// One punctuation mark, given as it appears in a message: between backquotes.
#[inline]
pub(crate) fn symbol<'a>(quoted: &'static str) -> impl Fn(Input<'a>) -> Parsed<'a, ()> {
    move |input| match after(input, quoted.as_bytes()[1]) {
        Some(rest) => Ok((rest, ())),
        None => Err(nom::Err::Error(Fault {
            at: input,
            problem: Problem::Expected(quoted),
        })),
    }
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
        byte += 1;
    }
    table
};

/// The rest of the input, and the letters, digits and underscores before it, which may be none.
#[inline]
pub(crate) fn split_word(input: Input<'_>) -> (Input<'_>, &[u8]) {
    let length = input
        .iter()
        .position(|&byte| !IS_WORD_BYTE[usize::from(byte)])
        .unwrap_or(input.len());
    let (word, rest) = input.split_at(length);
    (rest, word)
}

/// What follows the word `keyword`, if that comes next in any letter case.
#[inline]
pub(crate) fn after_keyword<'a>(input: Input<'a>, keyword: &str) -> Option<Input<'a>> {
    let (rest, word) = split_word(skip_space(input));
    word.eq_ignore_ascii_case(keyword.as_bytes()).then_some(rest)
}

/// The word without this ending, in any letter case.
pub(crate) fn strip_suffix<'a>(word: &'a [u8], suffix: &str) -> Option<&'a [u8]> {
    let (stem, end) = word.split_at_checked(word.len().checked_sub(suffix.len())?)?;
    end.eq_ignore_ascii_case(suffix.as_bytes()).then_some(stem)
}

/// A word that `find` knows. `set` names what it is, for messages.
#[inline]
pub(crate) fn name<'a, T>(
    set: &'static str,
    find: impl Fn(&str) -> Option<T>,
) -> impl Fn(Input<'a>) -> Parsed<'a, T> {
    move |input| {
        let (rest, word) = split_word(skip_space(input));
        match str::from_utf8(word).ok().and_then(&find) {
            Some(value) => Ok((rest, value)),
            None => Err(nom::Err::Error(Fault {
                at: input,
                problem: Problem::Unknown(set),
            })),
        }
    }
}

/// Finds a value of an open enumeration by name, or by the number that a nameless value prints as.
macro_rules! name_or_number {
    ($set:path) => {
        |word: &str| {
            use $set as Set;
            Set::from_name(word).or_else(|| word.parse().ok().map(Set))
        }
    };
}
pub(crate) use name_or_number;
