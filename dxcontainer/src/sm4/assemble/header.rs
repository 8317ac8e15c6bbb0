//! What a listing's comments say: signature tables and required features.

use nom::{Offset, Parser, bytes::complete::take_till1};
use shader_common::{Limit, Limits, Lines, Location};

use super::{
    cursor::{Cursor, Parsed, hex, integer, word},
    operand::mask,
};
use crate::{
    parts::{
        features::Features,
        signature::{ComponentType, Element, MinPrecision, SignatureKind, SystemValue},
    },
    sm4::{
        Version,
        spelling::{
            FEATURES, FEATURES_TITLE, FORMATS, SIGNATURES, SYSTEM_VALUES, WITHHELD_TITLE, flip_usage,
            value_of,
        },
    },
};

#[derive(Clone, Debug, Default)]
pub struct Header {
    /// The rows of each kind's table, if there is one.
    tables: [Option<Vec<Element>>; 3],
    /// Where each table's title is in the text.
    pub titles: [Location; 3],
    /// The flags to set, whatever the code needs.
    pub features: Features,
    /// The flags to leave out, whatever the code needs.
    pub withheld: Features,
}

#[derive(Clone, Copy)]
enum Section {
    Other,
    Features,
    Withheld,
    /// A signature's table, and whether its first line has been seen.
    Table(SignatureKind, bool),
}

impl Header {
    pub fn table(&self, kind: SignatureKind) -> Option<&[Element]> {
        self.tables[kind as usize].as_deref()
    }

    pub fn parse<'a>(text: &'a str, version: Version, limits: &Limits) -> Parsed<'a, Self> {
        let (mut header, mut section) = (Self::default(), Section::Other);
        let mut lines = Lines::new(text);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            section = match line.strip_prefix("//") {
                Some(comment) => header.comment(comment.trim(), section, version)?,
                None => Section::Other,
            };
            if let Section::Table(kind, _) = section {
                if header.titles[kind as usize] == Location::Unknown {
                    header.titles[kind as usize] = lines.advance(text.offset(line));
                }
                let rows = header.table(kind).map_or(0, <[_]>::len);
                limits
                    .check(Limit::Registers, rows)
                    .map_err(|error| Cursor { rest: line }.fault(error))?;
            }
        }
        Ok(header)
    }

    /// Takes in one comment line, and gives the section that the next one is in.
    fn comment<'a>(&mut self, line: &'a str, section: Section, version: Version) -> Parsed<'a, Section> {
        if let Some(kind) = value_of(&SIGNATURES, line) {
            self.tables[kind as usize] = Some(Vec::new());
            return Ok(Section::Table(kind, false));
        }
        Ok(match section {
            _ if line.eq_ignore_ascii_case(FEATURES_TITLE) => Section::Features,
            _ if line.eq_ignore_ascii_case(WITHHELD_TITLE) => Section::Withheld,
            Section::Table(_, false) if line.is_empty() => section,
            _ if line.is_empty() => Section::Other,
            Section::Table(kind, _) => {
                if !is_decoration(line) {
                    let element = Cursor { rest: line }.element(kind, version)?;
                    self.tables[kind as usize].get_or_insert_default().push(element);
                }
                Section::Table(kind, true)
            }
            Section::Features => {
                self.features |= feature(line);
                section
            }
            Section::Withheld => {
                self.withheld |= feature(line);
                section
            }
            Section::Other => section,
        })
    }
}

/// A flag by fxc's words for it, or flags by their bits. fxc also lists what is no flag.
fn feature(line: &str) -> Features {
    let bits = || {
        Some(Features::from_bits_retain(
            hex(line).ok().filter(|(rest, _)| rest.is_empty())?.1,
        ))
    };
    value_of(&FEATURES, line).or_else(bits).unwrap_or_default()
}

/// Whether a table's line is its heading, its rule, or `no Input`.
fn is_decoration(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
    let is_row = second.parse::<u32>().is_ok();
    !is_row
        && (first.starts_with('-') || first.eq_ignore_ascii_case("Name") || first.eq_ignore_ascii_case("no"))
}

impl<'a> Cursor<'a> {
    /// `m1:TEXCOORD  0  xy  1  NONE  float  xy`.
    fn element(&mut self, kind: SignatureKind, version: Version) -> Parsed<'a, Element> {
        let name = self.expect("a semantic", take_till1(char::is_whitespace))?;
        let prefixed = name
            .split_once(':')
            .and_then(|(m, rest)| Some((m.strip_prefix(['m', 'M'])?.parse().ok()?, rest)));
        let (stream, semantic) = prefixed.unwrap_or((0, name));
        let semantic_index = self.expect("the semantic index of a signature element", integer)?;
        let (mask, register) = match self.attempt(nom::bytes::complete::tag_no_case("N/A")) {
            Some(_) => (1, self.expect("a register's name", word).map(|_| None)?),
            None => (
                self.lanes(),
                Some(self.expect("a mask and a register number", integer)?),
            ),
        };
        let system_value = self.name("a system value such as `NONE` or `POS`", |name| {
            value_of(&SYSTEM_VALUES, name).or_else(|| name.parse().ok().map(SystemValue))
        })?;
        let (component_type, min_precision) = self.name("a format such as `float`", |name| {
            value_of(&FORMATS, name)
                .or_else(|| Some((ComponentType(name.parse().ok()?), MinPrecision::DEFAULT)))
        })?;
        let used = if self.keyword("YES") {
            1
        } else if self.keyword("NO") {
            0
        } else {
            self.lanes()
        };
        if !self.is_at_end() {
            return Err(self.expected("the used components"));
        }
        let element = Element {
            semantic: semantic.to_owned(),
            semantic_index,
            system_value: SystemValue::NONE,
            component_type,
            register,
            mask,
            usage_mask: flip_usage(used, kind, version),
            stream,
            min_precision,
        };
        // fxc stores no system value where the semantic gives it.
        Ok(if element.effective_system_value() == system_value {
            element
        } else {
            Element {
                system_value,
                ..element
            }
        })
    }

    /// A mask whose letters may have gaps between them.
    fn lanes(&mut self) -> u8 {
        std::iter::from_fn(|| self.attempt(word.map_opt(mask))).fold(0, |lanes, mask| lanes | mask.bits())
    }
}
