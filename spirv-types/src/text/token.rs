//! Splits assembly into words and strings.

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take_till, take_till1},
    character::complete::{anychar, char, multispace1},
    combinator::recognize,
    multi::many0_count,
};
use shader_common::{
    Location,
    text::{Printable, with_line_feeds},
};

use crate::{Error, ErrorKind};

/// A word, `=`, or a string with its quotes.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub starts_line: bool,
    /// Which of the texts it is in, and where.
    source: u32,
    offset: u32,
}

fn blank(input: &str) -> IResult<&str, &str, ()> {
    recognize(many0_count(alt((
        multispace1,
        recognize((char(';'), take_till(|c| c == '\n' || c == '\r'))),
    ))))
    .parse(input)
}

fn token(input: &str) -> IResult<&str, &str, ()> {
    let string = (
        char('"'),
        many0_count(alt((is_not("\"\\"), recognize((char('\\'), anychar))))),
        char('"'),
    );
    let word = take_till1(|c: char| c.is_ascii_whitespace() || matches!(c, ';' | '"' | '='));
    alt((recognize(string), tag("="), word)).parse(input)
}

/// The tokens of some texts, each of which starts a line.
#[derive(Clone)]
pub(super) struct Tokens<'a> {
    sources: &'a [&'a str],
    source: usize,
    offset: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(sources: &'a [&'a str]) -> Self {
        Self {
            sources,
            source: 0,
            offset: 0,
        }
    }

    pub fn location(&self, token: Token<'_>) -> Location {
        let text = with_line_feeds(self.sources[token.source as usize].into());
        match Location::in_text(&text, token.offset as usize) {
            Location::Text { line, column } => Location::Text {
                line: line + token.source,
                column,
            },
            other => other,
        }
    }

    pub fn unexpected(&self, token: Token<'_>, expected: impl Into<String>) -> Error {
        let found = format!(
            "`{}`",
            Printable(&token.text[..token.text.floor_char_boundary(60)])
        );
        Error::new(
            ErrorKind::Syntax {
                expected: expected.into(),
                found,
            },
            self.location(token),
        )
    }
}

impl<'a> Iterator for Tokens<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            let text = &self.sources.get(self.source)?[self.offset..];
            let (rest, skipped) = blank(text).unwrap_or((text, ""));
            if rest.is_empty() {
                (self.source, self.offset) = (self.source + 1, 0);
                continue;
            }
            // What is no token, such as a string that never ends, is handed on whole and refused.
            let text = token(rest).map_or(rest, |(_, text)| text);
            let (starts_line, offset) = (
                self.offset == 0 || skipped.contains(['\n', '\r']),
                self.offset + skipped.len(),
            );
            self.offset = offset + text.len();
            return Some(Token {
                text,
                starts_line,
                source: self.source as u32,
                offset: offset as u32,
            });
        }
    }
}

impl Token<'_> {
    /// The contents of a string.
    pub fn string(&self) -> Option<String> {
        let (mut characters, mut contents) = (self.text.strip_prefix('"')?.chars(), String::new());
        loop {
            match characters.next()? {
                '"' => return Some(contents),
                '\\' => contents.push(characters.next()?),
                other => contents.push(other),
            }
        }
    }
}
