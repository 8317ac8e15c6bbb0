//! The text of a translated shader, and the line of each instruction in it.

use shader_common::{Location, text};

use super::terms::Family;
use crate::{DisassembleOptions, Result, Source, disassemble};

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
                instruction_lines(Family::of(source), &text)
            },
            text,
        })
    }

    /// For each instruction of DXIL, its result as the listing spells it, or nothing.
    pub fn results(&self) -> Vec<String> {
        let lines: Vec<&str> = self.text.lines().collect();
        let result = |&line: &u32| {
            lines[line as usize - 1]
                .split_once(" = ")
                .map_or("", |(result, _)| result.trim())
                .to_owned()
        };
        self.instructions.iter().map(result).collect()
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
fn instruction_lines(family: Family, text: &str) -> Vec<u32> {
    let lines = text.lines().map(str::trim).zip(1..);
    let numbers = |lines: &mut dyn Iterator<Item = (&str, u32)>| lines.map(|(_, number)| number).collect();
    match family {
        // The one function's instructions are indented once, and so is the bracket that ends a switch.
        Family::Dxil => {
            let body = text
                .lines()
                .zip(1..)
                .skip_while(|(line, _)| !line.starts_with("define "));
            numbers(&mut body.filter(|(line, _)| {
                line.strip_prefix("  ")
                    .is_some_and(|rest| !rest.starts_with([' ', ']']))
            }))
        }
        // Mesa numbers them, and no declaration.
        Family::Tgsi => numbers(&mut lines.filter(|(line, _)| {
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
