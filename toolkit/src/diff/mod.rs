//! What changed between two shaders: their interfaces, their layouts and their code.

mod facts;
mod temporaries;

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};
use serde::Serialize;

use self::temporaries::Dialect;
use crate::{DisassembleOptions, Error, Result, Source, disassemble, inspect};

/// How many unchanged lines of code stand on each side of a change.
const CONTEXT: usize = 2;

/// What changed. Each list is empty if that side of the shaders is the same.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Stage, bindings, inputs, outputs, features and root signature, one to a line.
    pub interface: Vec<Hunk>,
    /// Buffers and their variables.
    pub layouts: Vec<Hunk>,
    /// The listing without its comments. Temporaries that only have other numbers count as the same.
    pub code: Vec<Hunk>,
}

impl Difference {
    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        self.interface.is_empty() && self.layouts.is_empty() && self.code.is_empty()
    }
}

/// Some neighbouring lines, of which at least one changed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hunk {
    /// In code, the line of each shader's listing at which it starts.
    pub start: Option<[usize; 2]>,
    /// The lines.
    pub lines: Vec<Line>,
}

/// One line of a [`Hunk`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Line {
    /// Both shaders have it. The text is the first one's.
    Same(String),
    /// Only the first has it.
    Removed(String),
    /// Only the second has it.
    Added(String),
}

/// Compares two shaders in any format. A fault of the second [is about the other
/// input](Error::is_about_other_input).
pub fn diff(before: &[u8], after: &[u8]) -> Result<Difference> {
    let before = Described::new(before)?;
    let after = Described::new(after).map_err(Error::about_other_input)?;

    Ok(Difference {
        interface: changed_facts(&before.facts.interface, &after.facts.interface),
        layouts: changed_facts(&before.facts.layouts, &after.facts.layouts),
        code: changed_code(&before, &after),
    })
}

struct Described {
    facts: facts::Facts,
    listing: String,
    dialect: Dialect,
}

impl Described {
    fn new(bytes: &[u8]) -> Result<Self> {
        let inspection = inspect(bytes)?;
        let listing = disassemble(bytes, &DisassembleOptions::default())?.value;
        let dialect = Dialect::of(&Source::new(bytes)?, &inspection, &listing);
        Ok(Self {
            facts: facts::of(&inspection)?,
            listing,
            dialect,
        })
    }

    /// Each line of code, with its number in the listing.
    fn code(&self) -> (Vec<usize>, Vec<&str>) {
        let lines = (1..).zip(self.listing.lines());
        lines
            .filter_map(|(number, line)| Some((number, self.dialect.code_in(line)?)))
            .unzip()
    }
}

/// The lines of each side that each change covers.
fn changes<T: AsRef<str>>(before: &[T], after: &[T]) -> Vec<[Range<usize>; 2]> {
    let mut input = InternedInput::default();
    input.update_before(before.iter().map(AsRef::as_ref));
    input.update_after(after.iter().map(AsRef::as_ref));

    let mut diff = Diff::compute(Algorithm::Histogram, &input);
    diff.postprocess_no_heuristic(&input);
    let lines = |range: Range<u32>| range.start as usize..range.end as usize;
    diff.hunks()
        .map(|hunk| [lines(hunk.before), lines(hunk.after)])
        .collect()
}

fn marked<T: AsRef<str>>(lines: &[T], mark: fn(String) -> Line) -> impl Iterator<Item = Line> {
    lines.iter().map(move |line| mark(line.as_ref().to_owned()))
}

fn changed_facts(before: &[String], after: &[String]) -> Vec<Hunk> {
    let hunk = |[removed, added]: [Range<usize>; 2]| Hunk {
        start: None,
        lines: marked(&before[removed], Line::Removed)
            .chain(marked(&after[added], Line::Added))
            .collect(),
    };
    changes(before, after).into_iter().map(hunk).collect()
}

fn changed_code(before: &Described, after: &Described) -> Vec<Hunk> {
    let (old_numbers, old) = before.code();
    let (new_numbers, new) = after.code();
    let [old_keys, new_keys] = temporaries::comparable((before.dialect, &old), (after.dialect, &new));
    let number = |numbers: &[usize], at: usize| numbers.get(at).or(numbers.last()).copied().unwrap_or(0);

    // Changes whose contexts touch are one hunk.
    let changes = changes(&old_keys, &new_keys);
    let mut hunks = Vec::new();
    for group in changes.chunk_by(|[first, _], [second, _]| second.start - first.end <= 2 * CONTEXT) {
        let [first_removed, first_added] = &group[0];
        let lead = first_removed.start.min(CONTEXT);
        let mut shown = first_removed.start - lead;
        let start = [
            number(&old_numbers, shown),
            number(&new_numbers, first_added.start - lead),
        ];

        let mut lines = Vec::new();
        for [removed, added] in group {
            lines.extend(marked(&old[shown..removed.start], Line::Same));
            lines.extend(marked(&old[removed.clone()], Line::Removed));
            lines.extend(marked(&new[added.clone()], Line::Added));
            shown = removed.end;
        }
        lines.extend(marked(&old[shown..old.len().min(shown + CONTEXT)], Line::Same));
        hunks.push(Hunk {
            start: Some(start),
            lines,
        });
    }
    hunks
}
