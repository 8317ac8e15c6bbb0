//! The stage name that opens a text, and the recognition of TGSI text by it.

use super::lex::{Input, after, skip_blanks, skip_gap, skip_line, skip_space, skip_while, split_word};
use crate::{Opcode, Processor};

/// Drivers print a few lines of their own above a shader.
const MOST_LOG_LINES: usize = 8;

#[derive(Clone, Copy)]
pub(crate) struct Header {
    pub processor: Processor,
    /// The version, which only the 2009 text has.
    pub version: Option<(u8, u8)>,
}

/// The header at the start of the text, or alone on a line after a few lines of a log. An item is no log.
pub(crate) fn find(text: Input<'_>) -> Option<(Input<'_>, Header)> {
    let first = skip_gap(text);
    let lines = std::iter::successors(Some(first), |line| Some(skip_gap(skip_line(line))));
    // A log line can itself begin with a stage's name, so a header with an item after it wins.
    let lines = lines
        .take(MOST_LOG_LINES + 1)
        .take_while(|line| !starts_item(line));
    let certain = lines.enumerate().find_map(|(number, line)| {
        header(line).filter(|(rest, _)| (number == 0 || ends_line(rest)) && starts_item(skip_gap(rest)))
    });
    certain.or_else(|| header(first))
}

/// The header, if the text is TGSI beyond reasonable doubt. A fault further on does not matter here.
pub(crate) fn recognize(text: Input<'_>) -> Option<Header> {
    let (rest, header) = find(text)?;
    let is_bare_capitals = skip_gap(text).starts_with(header.processor.name().as_bytes()) && ends_line(rest);
    (is_bare_capitals || starts_item(skip_gap(rest))).then_some(header)
}

fn header(input: Input<'_>) -> Option<(Input<'_>, Header)> {
    let rest = skip_while(input, |byte| byte.is_ascii_alphabetic() || byte == b'_');
    let name = &input[..input.len() - rest.len()];
    let &processor = Processor::ALL
        .iter()
        .find(|known| name.eq_ignore_ascii_case(known.name().as_bytes()))?;
    let (rest, version) = match *rest {
        [major @ b'0'..=b'9', b'.', minor @ b'0'..=b'9', ..] => {
            (&rest[3..], Some((major - b'0', minor - b'0')))
        }
        _ => (rest, None),
    };
    split_word(rest)
        .1
        .is_empty()
        .then_some((rest, Header { processor, version }))
}

fn ends_line(input: Input<'_>) -> bool {
    matches!(skip_blanks(input), [] | [b'\r' | b'\n', ..])
}

fn starts_item(input: Input<'_>) -> bool {
    let after_number = skip_while(input, |byte| byte.is_ascii_digit());
    let numbered = after(after_number, b':').filter(|_| after_number.len() < input.len());
    let (rest, word) = split_word(numbered.map_or(input, skip_space));
    let (after_next, next) = split_word(skip_space(rest));
    let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
    let next = str::from_utf8(next).unwrap_or_default();
    let names_register = crate::File::from_name(next).is_some() && after(after_next, b'[').is_some();
    let stands_alone =
        || Opcode::look_up(word).is_some_and(|(_, info)| info.src.is_empty()) && ends_line(rest);
    !word.is_empty() && names_register
        || is("PROPERTY") && next.contains('_')
        || is("IMM") && (after(rest, b'[').is_some() || crate::ImmediateType::from_name(next).is_some())
        || stands_alone()
}
