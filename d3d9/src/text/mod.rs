//! Assembly text, both ways. `lex` has its words, `operand` and `statement` its grammar.

mod lex;
mod listing;
mod names;
mod operand;
mod print;
mod statement;

use shader_common::{Diagnostic, Limit, Limits, Lines, Location, text};

use self::lex::{Fault, Parsed};
pub use self::listing::ListingOptions;
#[cfg(feature = "serde")]
pub(crate) use self::print::write_comment_line;
pub(crate) use self::print::write_words_line;
use crate::{Error, ErrorKind, Result, Shader, Version, shader::END};

/// How much of a file is searched for the version line. A constant table's comments can come first.
const PROBE_BYTES: usize = 256 << 10;

/// A shader that was assembled from text, and the line of each of its instructions.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembly {
    bytes: Vec<u8>,
    /// By rising byte offset.
    places: Vec<(u32, Location)>,
}

impl Assembly {
    /// Assembles text in UTF-8 or UTF-16. It fails on what has no tokens; [`Assembly::check`] says what the
    /// model forbids.
    pub fn parse(text: &[u8], limits: &Limits) -> Result<Self> {
        limits.check(Limit::InputBytes, text.len())?;
        let text = text::with_line_feeds(text::decode(text));
        let mut lines = Lines::new(&text);
        let place = |rest: &str| text.len() - rest.len();
        let located = |Fault(rest, kind): Fault<'_>| kind.at(Location::in_text(&text, place(rest)));

        let (mut rest, version) = header(&text).map_err(|error| located(error.into()))?;
        // Counting is far quicker than parsing.
        for (count, line) in (1..).zip(lex::lines_of_code(rest)) {
            let counted = limits.check(Limit::Instructions, count);
            counted.map_err(|limit| located(Fault(line, limit.into())))?;
        }
        let mut assembly = Self {
            bytes: version.token().to_le_bytes().to_vec(),
            places: Vec::new(),
        };
        loop {
            rest = lex::skip_space(rest);
            if rest.is_empty() {
                break;
            }
            let location = lines.advance(place(rest));
            assembly.places.push((assembly.bytes.len() as u32, location));
            let counted = limits.check(Limit::Instructions, assembly.places.len());
            counted.map_err(|limit| ErrorKind::from(limit).at(location))?;
            (rest, ()) =
                statement::assemble(rest, version, &mut assembly.bytes).map_err(|it| located(it.into()))?;
        }
        assembly.bytes.extend(END.to_le_bytes());
        Ok(assembly)
    }

    /// The shader's bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The shader's bytes.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    /// The place in the text of a place in the bytes.
    pub fn locate(&self, location: Location) -> Location {
        let (Location::Byte { offset } | Location::Instruction { offset, .. }) = location else {
            return location;
        };
        let after = self.places.partition_point(|&(start, _)| start <= offset);
        after
            .checked_sub(1)
            .map_or(Location::Unknown, |at| self.places[at].1)
    }

    /// An error about the bytes, with its place in the text.
    pub fn relocate(&self, error: Error) -> Error {
        error.relocated(|location| self.locate(location))
    }

    /// Every finding, with its line.
    pub fn check(&self, limits: &Limits) -> Vec<Diagnostic> {
        let mut findings =
            Shader::new(&self.bytes).map_or_else(|error| vec![error.into()], |it| it.check(limits));
        findings
            .iter_mut()
            .for_each(|finding| finding.location = self.locate(finding.location));
        findings
    }
}

fn version(input: &str) -> Option<(&str, Version)> {
    let end = input
        .find(|c: char| !lex::is_word_char(c) && c != '.')
        .unwrap_or(input.len());
    let (name, rest) = input.split_at(end);
    (name.len() <= "vs_3_sw".len()).then(|| Some((rest, Version::from_name(name)?)))?
}

/// Reads the version. It passes over a few lines of a log above it, and over a preshader's listing.
fn header(text: &str) -> Parsed<'_, Version> {
    const MOST_LOG_LINES: usize = 8;
    let first = lex::skip_space(text);
    let mut rest = first;
    let mut log_lines = 0;
    let mut in_preshader = false;
    while !rest.is_empty() && log_lines <= MOST_LOG_LINES {
        if let Some(found) = version(rest) {
            return Ok(found);
        }
        let (line, after) = rest.split_once('\n').unwrap_or((rest, ""));
        in_preshader |= line.trim_end() == "preshader";
        if !in_preshader {
            // Code above the version would be lost unseen, and braces are those of an effect or of HLSL.
            if statement::starts_like_code(line) || line.contains('{') {
                break;
            }
            log_lines += 1;
        }
        rest = lex::skip_space(after);
    }
    Err(lex::expected("a version such as `ps_2_0`", first))
}

/// Whether a file starts as the assembly of a Direct3D 9 shader does.
pub(crate) fn is_assembly(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(PROBE_BYTES)];
    let is_utf16 = matches!(start, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]);
    if !is_utf16 && start.iter().take(16).any(|&byte| byte == 0) {
        return false;
    }
    let text = text::with_line_feeds(text::decode(start));
    // fxc lists a level 9 container as a Direct3D 9 shader followed by one of model 4.
    let is_model_4 = |line: &str| {
        ["vs_4_0", "ps_4_0"]
            .iter()
            .any(|name| line.trim_start().starts_with(name))
    };
    header(&text).is_ok_and(|(rest, _)| !rest.lines().any(is_model_4))
}
