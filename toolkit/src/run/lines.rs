//! The text of a translated shader, and the line of each instruction in it.

use shader_common::{Location, text};

use crate::{DisassembleOptions, Kind, Result, Source, disassemble};

/// How the lines start that declare something. What is translated from them runs before the first line.
const DECLARATIONS: [&str; 6] = ["dcl", "def ", "defi ", "defb ", "imm[", "property "];

/// The file itself if it is text, and otherwise what `disasm` prints.
pub(super) struct Listing {
    pub text: String,
    /// The same lines, with the source's names as comments.
    pub annotated: Option<String>,
    /// For each line, whether it declares.
    declares: Vec<bool>,
    /// For a binary, the line of each instruction.
    instructions: Vec<u32>,
}

impl Listing {
    pub fn of(source: &Source<'_>) -> Result<Self> {
        let is_text = source.kind().is_text();
        let listed = |names: bool| {
            disassemble(
                source.bytes(),
                &DisassembleOptions {
                    names,
                    ..Default::default()
                },
            )
            .map(|listing| listing.value)
        };
        let text = if is_text {
            text::with_line_feeds(text::decode(source.bytes())).into_owned()
        } else {
            listed(false)?
        };
        let declares = |line: &str| {
            let starts = |word: &&str| {
                line.trim_start()
                    .get(..word.len())
                    .is_some_and(|start| start.eq_ignore_ascii_case(word))
            };
            DECLARATIONS.iter().any(starts)
        };
        Ok(Self {
            annotated: (!is_text)
                .then(|| listed(true).ok())
                .flatten()
                .filter(|named| named.lines().count() == text.lines().count()),
            declares: text.lines().map(declares).collect(),
            instructions: if is_text {
                Vec::new()
            } else {
                instruction_lines(source.kind(), &text)
            },
            text,
        })
    }

    pub fn line_of(&self, location: Location) -> Option<u32> {
        let line = match location {
            Location::Text { line, .. } => line,
            Location::Instruction { index, .. } => *self.instructions.get(index as usize)?,
            _ => return None,
        };
        (!self.declares.get((line as usize).checked_sub(1)?)?).then_some(line)
    }
}

/// The lines on which the instructions of a listing start, as the format's reader counts them.
fn instruction_lines(kind: Kind, text: &str) -> Vec<u32> {
    let lines = text.lines().map(str::trim).zip(1..);
    let numbers = |lines: &mut dyn Iterator<Item = (&str, u32)>| lines.map(|(_, number)| number).collect();
    match kind {
        // Mesa numbers them, and no declaration.
        Kind::Tgsi(_) => numbers(&mut lines.filter(|(line, _)| {
            line.split_once(':')
                .is_some_and(|(label, _)| label.parse::<u32>().is_ok())
        })),
        // After the profile, all but comments and the further rows of a table.
        _ => numbers(
            &mut lines
                .filter(|(line, _)| {
                    line.starts_with(|first: char| first.is_ascii_alphabetic() || "+(".contains(first))
                })
                .skip(1),
        ),
    }
}
