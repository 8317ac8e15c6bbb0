//! A whole text: its items one by one, and the line and column of each item and each failure.

use nom::{Finish, Offset};
use shader_common::{Limits, Location};

use super::{
    header::{self, Header},
    lex::{Fault, Input, Parsed, Problem, skip_blanks, skip_gap, skip_space, split_word},
    number::skip_number,
};
use crate::{Error, ErrorKind, budget::Budget};

/// The most bytes of the input that a message quotes.
const LONGEST_QUOTE: usize = 48;

pub(crate) struct Source<'a> {
    text: &'a str,
    body: Input<'a>,
    pub header: Header,
    pub budget: Budget,
    /// How far lines have been counted, the line there, and where that line starts.
    counted: usize,
    line: usize,
    line_start: usize,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str, limits: &'a Limits) -> Result<Self, Error> {
        let budget = Budget::new(limits, text.len())?;
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        let start = skip_gap(text.as_bytes());
        if start.is_empty() {
            return Err(ErrorKind::Empty.into());
        }
        let problem = Problem::Expected("VERT, TESS_CTRL, TESS_EVAL, GEOM, FRAG or COMP");
        let (body, header) =
            header::find(start).ok_or_else(|| explain(text, Fault { at: start, problem }))?;
        Ok(Self {
            text,
            body,
            header,
            budget,
            counted: 0,
            line: 1,
            line_start: 0,
        })
    }

    /// Runs `item` until the text ends.
    pub fn each_item(
        &mut self,
        mut item: impl FnMut(Input<'a>, &mut Self) -> Parsed<'a, ()>,
    ) -> Result<(), Error> {
        let mut input = skip_gap(self.body);
        while !input.is_empty() {
            let (rest, ()) = item(input, self)
                .finish()
                .map_err(|fault| explain(self.text, fault))?;
            input = skip_gap(rest);
        }
        Ok(())
    }

    /// The place of `input`, which must not lie before the last one that was asked for.
    #[inline]
    pub fn locate(&mut self, input: Input<'a>) -> Location {
        let offset = self.text.len() - input.len();
        let passed = &self.text.as_bytes()[self.counted..offset];
        if let Some(last) = passed.iter().rposition(|&byte| byte == b'\n') {
            self.line += 1 + memchr::memchr_iter(b'\n', &passed[..last]).count();
            self.line_start = self.counted + last + 1;
        }
        self.counted = offset;
        // Only comments hold other than ASCII, and they end their line. The size limit keeps both in 32 bits.
        Location::Text {
            line: self.line as u32,
            column: (offset - self.line_start + 1) as u32,
        }
    }
}

#[cold]
fn explain(text: &str, Fault { at, problem }: Fault<'_>) -> Error {
    let next = skip_space(at);
    let offset = |input: Input<'_>| text.as_bytes().offset(input);
    let quote = |rest: Input<'_>| {
        let there = &text[text.floor_char_boundary(offset(next))..];
        let length = (next.len() - rest.len()).clamp(1, LONGEST_QUOTE);
        there[..there.ceil_char_boundary(length)].to_owned()
    };
    let (after_word, word) = split_word(next);
    let ends_line = skip_blanks(at).len() != next.len();
    let missing = |expected| {
        let found = match next {
            [] => "the end of the text".to_owned(),
            _ if ends_line => "the end of the line".to_owned(),
            [b'0'..=b'9' | b'-' | b'+', ..] => format!("`{}`", quote(skip_number(next))),
            _ => format!("`{}`", quote(after_word)),
        };
        (
            if ends_line { at } else { next },
            ErrorKind::Expected { expected, found },
        )
    };
    let (place, kind) = match problem {
        Problem::Expected(expected) => missing(expected),
        Problem::Unknown(set) if word.is_empty() || ends_line => missing(set),
        Problem::Unknown(set) => {
            let set = set.split_once(' ').map_or(set, |(_article, noun)| noun);
            (
                next,
                ErrorKind::UnknownName {
                    set,
                    name: quote(after_word),
                },
            )
        }
        Problem::OutOfRange(what) => (
            next,
            ErrorKind::OutOfRange {
                what,
                value: quote(skip_number(next)),
            },
        ),
        Problem::Other(kind) => (next, *kind),
    };
    kind.at(Location::in_text(text, offset(place)))
}
