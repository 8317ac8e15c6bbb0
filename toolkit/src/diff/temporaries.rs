//! Makes two listings agree on the numbers of their temporaries.
//!
//! The lines are first matched with those numbers left out. Each matched pair then votes on which temporary of
//! one shader is which of the other, and the most votes win. The result is one-to-one, so two listings that agree
//! after it are the same program.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, HashMap, HashSet},
    fmt::Write,
};

use super::changes;
use crate::{Inspection, Kind, Source};

/// How a listing writes its comments and its temporaries.
#[derive(Clone, Copy)]
pub(super) struct Dialect {
    comment: &'static str,
    /// What stands before the number of a temporary.
    prefixes: &'static [&'static str],
    /// What starts a line that only counts them.
    declaration: Option<&'static str>,
    has_line_numbers: bool,
}

impl Dialect {
    const DIRECT3D: Self = Self {
        comment: "//",
        prefixes: &["r", "x"],
        declaration: Some("dcl_temps"),
        has_line_numbers: false,
    };
    const SSA: Self = Self {
        comment: ";",
        prefixes: &["%"],
        declaration: None,
        has_line_numbers: false,
    };
    const TGSI: Self = Self {
        comment: ";",
        prefixes: &["TEMP["],
        declaration: Some("DCL TEMP["),
        has_line_numbers: true,
    };

    pub(super) fn of(source: &Source<'_>, inspection: &Inspection, listing: &str) -> Self {
        let with_fixed_numbers = |dialect| Self {
            prefixes: &[],
            declaration: None,
            ..dialect
        };
        match (source.kind(), inspection) {
            (Kind::Spirv | Kind::SpirvText, _) => Self::SSA,
            (_, Inspection::Container(summary)) if summary.format == dxcontainer::Format::Dxil => Self::SSA,
            // Temporaries that are indexed must keep their order.
            (Kind::Tgsi(_), _) if listing.contains("TEMP[ADDR[") || listing.contains("TEMP[TEMP[") => {
                with_fixed_numbers(Self::TGSI)
            }
            (Kind::Tgsi(_), _) => Self::TGSI,
            // In pixel shader model 1, r0 is the colour, and a register's number picks the sampler.
            _ if listing.lines().any(|line| line.trim_start().starts_with("ps_1_")) => {
                with_fixed_numbers(Self::DIRECT3D)
            }
            _ => Self::DIRECT3D,
        }
    }

    /// What a line says of the program, if anything.
    pub(super) fn code_in(self, line: &str) -> Option<&str> {
        let line = if self.has_line_numbers {
            without_line_numbers(line)
        } else {
            line
        };
        let text = line.trim_start();
        let is_comment = text.starts_with(self.comment);
        let is_count = self.declaration.is_some_and(|start| text.starts_with(start));
        (!text.is_empty() && !is_comment && !is_count).then_some(line)
    }

    /// A line's pieces of plain text, each with the temporary after it. Indentation is left out.
    fn pieces(self, line: &str) -> Vec<(&str, Option<Temporary<'_>>)> {
        let line = line.trim_start();
        // A block of DXIL is declared as `7:`, and used as `%7`.
        if let Some(digits) = line
            .strip_suffix(':')
            .filter(|digits| digits.parse::<u32>().is_ok())
        {
            return vec![("", Some(Temporary { prefix: "%", digits })), (":", None)];
        }

        let mut pieces = Vec::new();
        let mut start = 0;
        let mut previous = ' ';
        let mut is_quoted = false;
        for (at, letter) in line.char_indices() {
            is_quoted ^= letter == '"' && previous != '\\';
            let starts_word = at >= start && !is_quoted && !is_in_word(previous) && previous != '.';
            if let Some(temporary) = starts_word.then(|| self.temporary(&line[at..])).flatten() {
                pieces.push((&line[start..at], Some(temporary)));
                start = at + temporary.prefix.len() + temporary.digits.len();
            }
            previous = letter;
        }
        pieces.push((&line[start..], None));
        pieces
    }

    fn temporary(self, text: &str) -> Option<Temporary<'_>> {
        let prefix = self.prefixes.iter().find(|prefix| text.starts_with(**prefix))?;
        let rest = &text[prefix.len()..];
        let (digits, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
        // Direct3D 9 writes modifiers after a register, as in `r1_bx2`.
        let is_whole = !digits.is_empty() && !after.starts_with(char::is_alphanumeric);
        is_whole.then_some(Temporary { prefix, digits })
    }
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// TGSI numbers its instructions, and ends a branch with the number of its target, which nesting implies.
fn without_line_numbers(line: &str) -> &str {
    let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
    let line = line
        .split_once(": ")
        .filter(|(number, _)| is_number(number))
        .map_or(line, |(_, rest)| rest);
    let is_call = line.trim_start().starts_with("CAL");
    line.rsplit_once(" :")
        .filter(|(_, target)| is_number(target) && !is_call)
        .map_or(line, |(rest, _)| rest)
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Temporary<'a> {
    prefix: &'static str,
    digits: &'a str,
}

type Pieces<'a> = Vec<(&'a str, Option<Temporary<'a>>)>;

/// For each line of both listings, a text that is equal if the lines differ only in their temporaries' numbers.
pub(super) fn comparable(before: (Dialect, &[&str]), after: (Dialect, &[&str])) -> [Vec<String>; 2] {
    let old: Vec<_> = before.1.iter().map(|line| before.0.pieces(line)).collect();
    let new: Vec<_> = after.1.iter().map(|line| after.0.pieces(line)).collect();
    let partners = partners(&old, &new);

    // A temporary with no partner gets a mark, so that it equals none of the first shader's.
    let old_number = |temporary: Temporary<'_>| temporary.digits.to_owned();
    let new_number = |temporary: Temporary<'_>| match partners.get(&temporary) {
        Some(digits) => (*digits).to_owned(),
        None => format!("{}'", temporary.digits),
    };
    [written(&old, old_number), written(&new, new_number)]
}

fn written<'a>(lines: &[Pieces<'a>], number: impl Fn(Temporary<'a>) -> String) -> Vec<String> {
    let write_line = |pieces: &Pieces<'a>| {
        let mut line = String::new();
        for &(text, temporary) in pieces {
            line += text;
            if let Some(temporary) = temporary {
                let _ = write!(line, "{}{}", temporary.prefix, number(temporary));
            }
        }
        line
    };
    lines.iter().map(write_line).collect()
}

/// For each temporary of the second shader that has one, its number in the first.
fn partners<'a>(old: &[Pieces<'a>], new: &[Pieces<'a>]) -> HashMap<Temporary<'a>, &'a str> {
    let [old_shapes, new_shapes] = [old, new].map(|lines| written(lines, |_| String::new()));
    let temporaries =
        |lines: &[Pieces<'a>]| -> Vec<_> { lines.iter().flatten().filter_map(|piece| piece.1).collect() };

    let mut votes = BTreeMap::<_, usize>::new();
    let mut done = [0, 0];
    let end = [old.len()..old.len(), new.len()..new.len()];
    for [removed, added] in changes(&old_shapes, &new_shapes).into_iter().chain([end]) {
        let same_in_old = temporaries(&old[done[0]..removed.start]);
        let same_in_new = temporaries(&new[done[1]..added.start]);
        for (was, is) in same_in_old.into_iter().zip(same_in_new) {
            *votes.entry((is, was)).or_default() += 1;
        }
        done = [removed.end, added.end];
    }

    // Of pairs with as many votes, one that keeps its number wins.
    let mut ranked: Vec<_> = votes.into_iter().collect();
    ranked.sort_by_key(|&((is, was), count)| (Reverse(count), is != was));
    let mut partners = HashMap::new();
    let mut taken = HashSet::new();
    for ((is, was), _) in ranked {
        if !partners.contains_key(&is) && taken.insert(was) {
            partners.insert(is, was.digits);
        }
    }
    partners
}
