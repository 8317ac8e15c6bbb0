//! Edits of numbers, words, operands and lines, for any of the text languages.

use std::ops::Range;

use fastrand::Rng;

use super::{another_number, edit_list};

/// What means something in one language or another, and what breaks code that counts bytes as characters.
const PIECES: [&str; 32] = [
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ".",
    "..",
    "-",
    "|",
    "\"",
    "\\",
    "\\\n",
    "#",
    "//",
    "/*",
    ";",
    ":",
    "=",
    "\n",
    "\r",
    "\t",
    "é",
    "\u{1b}",
    "\u{feff}",
    "0x",
    "e38",
    "nan",
    "inf",
    "_sat",
    "99999999999999999999",
];

pub(super) fn edit(text: &str, donor: &str, random: &mut Rng) -> String {
    let donor = if random.bool() { donor } else { text };
    let change = match random.u8(..16) {
        0..4 => number(text, random),
        4..7 => exchange(text, donor, |c| c.is_ascii_alphabetic() || c == '_', random),
        7..10 => exchange(text, donor, |c| c != ',' && !c.is_whitespace(), random),
        10 => {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(at + random.usize(..2));
            random.choice(PIECES).map(|piece| (at..end, piece.to_owned()))
        }
        _ => None,
    };
    let Some((range, new)) = change else {
        let mut lines: Vec<_> = text.lines().collect();
        edit_list(&mut lines, &donor.lines().collect::<Vec<_>>(), random);
        return lines.join("\n");
    };
    [&text[..range.start], &new, &text[range.end..]].concat()
}

/// The runs of characters that `belongs` takes.
fn runs(text: &str, belongs: fn(char) -> bool) -> Vec<Range<usize>> {
    let start = |run: &str| run.as_ptr().addr() - text.as_ptr().addr();
    let runs = text.split(|c| !belongs(c)).filter(|run| !run.is_empty());
    runs.map(|run| start(run)..start(run) + run.len()).collect()
}

fn number(text: &str, random: &mut Rng) -> Option<(Range<usize>, String)> {
    let range = random.choice(runs(text, |c| c.is_ascii_digit()))?;
    let new = another_number(text[range.clone()].parse().unwrap_or(0), random);
    Some((range, new.to_string()))
}

/// Replaces a run with one that follows the same marks in the donor, and so is likely to play the same part.
fn exchange(
    text: &str,
    donor: &str,
    belongs: fn(char) -> bool,
    random: &mut Rng,
) -> Option<(Range<usize>, String)> {
    let before = |text: &str, run: &Range<usize>| {
        text[..run.start]
            .trim_end_matches(' ')
            .chars()
            .next_back()
            .filter(|c| !c.is_alphanumeric())
    };
    let old = random.choice(runs(text, belongs))?;
    let mut alike = runs(donor, belongs);
    alike.retain(|run| before(donor, run) == before(text, &old));
    Some((old, donor[random.choice(alike)?].to_owned()))
}
