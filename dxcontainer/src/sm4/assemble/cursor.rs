//! The tokens of a listing, and a cursor that runs their parsers.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, take_until, take_while1},
    character::complete::{char, hex_digit1, one_of},
    combinator::{opt, recognize},
    multi::many0_count,
    sequence::{delimited, preceded},
};

use super::AssembleErrorKind;

/// The most of an unexpected word that a message repeats.
const LONGEST_QUOTE: usize = 40;

/// An error, with the text from its place to the end.
pub struct Fault<'a> {
    pub at: &'a str,
    pub kind: AssembleErrorKind,
}

pub type Parsed<'a, T> = Result<T, Fault<'a>>;

/// The result of a token's parser. The cursor words the error, so the parser needs none.
pub type Token<'a, T> = IResult<&'a str, T, ()>;

/// As `take_while1`, for a test that only ASCII passes. It decodes no characters.
#[inline(always)]
fn ascii_run(input: &str, test: impl Fn(u8) -> bool) -> Token<'_, &str> {
    match input.split_at(input.bytes().take_while(|&byte| test(byte)).count()) {
        ("", _) => Err(nom::Err::Error(())),
        (run, rest) => Ok((rest, run)),
    }
}

#[inline]
pub fn word(input: &str) -> Token<'_, &str> {
    ascii_run(input, |byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

#[inline]
pub fn letters(input: &str) -> Token<'_, &str> {
    ascii_run(input, |byte| byte.is_ascii_alphabetic())
}

#[inline]
pub fn digits(input: &str) -> Token<'_, &str> {
    ascii_run(input, |byte| byte.is_ascii_digit())
}

pub fn hex(input: &str) -> Token<'_, u64> {
    preceded((char('0'), one_of("xX")), hex_digit1)
        .map_res(|digits| u64::from_str_radix(digits, 16))
        .parse(input)
}

/// A decimal or hex integer that fits `T`.
pub fn integer<T: TryFrom<i64>>(input: &str) -> Token<'_, T> {
    let magnitude = alt((hex, digits.map_res(str::parse::<u64>)));
    (opt(one_of("+-")), magnitude)
        .map_opt(|(sign, magnitude)| {
            let value = i64::try_from(magnitude).ok()?;
            T::try_from(if sign == Some('-') { -value } else { value }).ok()
        })
        .parse(input)
}

/// The 32 bits of a signed or unsigned integer.
pub fn integer_bits(value: i64) -> Option<u32> {
    u32::try_from(value)
        .ok()
        .or_else(|| i32::try_from(value).ok().map(i32::cast_unsigned))
}

pub fn rest_of_line(input: &str) -> Token<'_, &str> {
    let (line, rest) = input.split_at(memchr::memchr(b'\n', input.as_bytes()).unwrap_or(input.len()));
    Ok((rest, line))
}

/// Tools that paste a listing into a file often keep the NUL that ends it.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\0'
}

fn line_comment(input: &str) -> Token<'_, &str> {
    recognize((alt((tag("//"), tag(";"))), rest_of_line)).parse(input)
}

fn block_comment(input: &str) -> Token<'_, &str> {
    delimited(tag("/*"), take_until("*/"), tag("*/")).parse(input)
}

/// The start of `text`, for a message.
pub fn quote(text: &str) -> String {
    text.chars()
        .take_while(|c| !c.is_whitespace())
        .take(LONGEST_QUOTE)
        .collect()
}

/// A place in a listing. Spaces may stand before any token; line ends only where they are asked for.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a str,
}

impl<'a> Cursor<'a> {
    /// The text from the next token on.
    #[inline(always)]
    pub fn here(&self) -> &'a str {
        // Nearly every token follows at once, or after one space.
        match self.rest.as_bytes() {
            [b'!'..=b'~' | b'\n', ..] | [] => self.rest,
            [b' ', b'!'..=b'~', ..] => &self.rest[1..],
            _ => self.after_blanks(),
        }
    }

    fn after_blanks(&self) -> &'a str {
        self.rest.trim_start_matches(|c: char| c != '\n' && is_blank(c))
    }

    /// Takes a token that touches the last one.
    pub fn attached<T>(&mut self, mut token: impl Parser<&'a str, Output = T, Error = ()>) -> Option<T> {
        let (rest, value) = token.parse(self.rest).ok()?;
        self.rest = rest;
        Some(value)
    }

    /// Takes the token if it is next.
    #[inline]
    pub fn attempt<T>(&mut self, mut token: impl Parser<&'a str, Output = T, Error = ()>) -> Option<T> {
        let (rest, value) = token.parse(self.here()).ok()?;
        self.rest = rest;
        Some(value)
    }

    pub fn expect<T>(
        &mut self,
        what: &'static str,
        token: impl Parser<&'a str, Output = T, Error = ()>,
    ) -> Parsed<'a, T> {
        self.attempt(token).ok_or_else(|| self.expected(what))
    }

    #[inline(always)]
    pub fn eat(&mut self, symbol: char) -> bool {
        self.here()
            .strip_prefix(symbol)
            .inspect(|rest| self.rest = rest)
            .is_some()
    }

    /// Takes a punctuation mark, which is given as a message shows it: in backticks.
    #[inline(always)]
    pub fn symbol(&mut self, quoted: &'static str) -> Parsed<'a, ()> {
        self.rest = self
            .here()
            .strip_prefix(&quoted[1..quoted.len() - 1])
            .ok_or_else(|| self.expected(quoted))?;
        Ok(())
    }

    pub fn keyword(&mut self, keyword: &str) -> bool {
        self.attempt(word.map_opt(|word| word.eq_ignore_ascii_case(keyword).then_some(())))
            .is_some()
    }

    /// Takes a word that `look_up` knows.
    pub fn name<T>(
        &mut self,
        what: &'static str,
        look_up: impl FnMut(&'a str) -> Option<T>,
    ) -> Parsed<'a, T> {
        self.expect(what, word.map_opt(look_up))
    }

    pub fn number<T: TryFrom<i64>>(&mut self) -> Parsed<'a, T> {
        self.expect("a whole number in range", integer)
    }

    /// A comma and a number.
    pub fn next_number<T: TryFrom<i64>>(&mut self) -> Parsed<'a, T> {
        self.symbol("`,`")?;
        self.number()
    }

    /// A number in square brackets.
    pub fn subscript<T: TryFrom<i64>>(&mut self) -> Parsed<'a, T> {
        self.symbol("`[`")?;
        let number = self.number()?;
        self.symbol("`]`")?;
        Ok(number)
    }

    /// Items in braces, over any number of lines.
    pub fn braced(&mut self, mut item: impl FnMut(&mut Self) -> Parsed<'a, ()>) -> Parsed<'a, ()> {
        self.skip_blank();
        self.symbol("`{`")?;
        loop {
            self.skip_blank();
            if self.eat('}') {
                return Ok(());
            }
            item(self)?;
            self.skip_blank();
            if !self.eat(',') {
                return self.expect("`,` or `}`", char('}')).map(drop);
            }
        }
    }

    /// Skips spaces, line ends and comments.
    pub fn skip_blank(&mut self) {
        self.rest = self.rest.trim_start_matches(is_blank);
        if self.rest.starts_with(['/', ';']) {
            self.attached(many0_count(alt((
                take_while1(is_blank),
                line_comment,
                block_comment,
            ))));
        }
    }

    /// Whether nothing but a comment is left on the line.
    pub fn is_at_end(&self) -> bool {
        matches!(
            self.here().as_bytes(),
            [] | [b'\n' | b';', ..] | [b'/', b'/' | b'*', ..]
        )
    }

    pub fn fault(&self, kind: impl Into<AssembleErrorKind>) -> Fault<'a> {
        Fault {
            at: self.here(),
            kind: kind.into(),
        }
    }

    #[cold]
    pub fn expected(&self, expected: &'static str) -> Fault<'a> {
        self.fault(AssembleErrorKind::Expected {
            expected,
            found: quote(self.here()),
        })
    }
}
