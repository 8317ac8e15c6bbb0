//! The text that lines refer to: the source that a module carries, or else its disassembly.

use std::{collections::HashMap, sync::OnceLock};

use spirv_types::{
    Module,
    spirv::{NonsemanticShaderDebuginfo100Op as Debug, Op},
};

use crate::{
    outcome::Place,
    program::{Line, Site},
};

/// The longest line that a report repeats.
const MOST_TEXT: usize = 500;

#[derive(Clone, Debug, Default)]
struct File {
    name: Option<String>,
    text: String,
    lines: OnceLock<Vec<std::ops::Range<usize>>>,
    /// For assembly text: the line of each instruction, from the last one back.
    from_the_end: OnceLock<Vec<u32>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Listing {
    files: HashMap<u32, File>,
    /// Stands for every file, where the caller has the source.
    given: Option<File>,
    disassembly: OnceLock<File>,
    instructions: usize,
    pub has_lines: bool,
}

impl File {
    fn line(&self, number: u32) -> Option<&str> {
        let lines = self.lines.get_or_init(|| {
            let mut lines = Vec::new();
            let mut renumbered = 0;
            for line in self.text.lines() {
                let start = line.as_ptr().addr() - self.text.as_ptr().addr();
                // glslang puts comments of its own before the source, and numbers the lines anew after them.
                if line == "#line 1" && renumbered == 0 && self.text.starts_with("// OpModuleProcessed") {
                    renumbered = lines.len() + 1;
                }
                lines.push(start..start + line.len());
            }
            lines.split_off(renumbered)
        });
        Some(&self.text[lines.get((number as usize).checked_sub(1)?)?.clone()])
    }
}

impl Listing {
    pub fn new(module: &Module<'_>) -> Self {
        let mut listing = Self::default();
        let mut strings: HashMap<u32, String> = HashMap::new();
        let mut debug_set = None;
        let mut last_file = 0;
        for instruction in module.instructions() {
            listing.instructions += 1;
            let text = |at: usize| instruction.string(at).map(|(text, _)| text).unwrap_or_default();
            match (instruction.op(), instruction.operands) {
                (Some(Op::String), &[id, ..]) => _ = strings.insert(id, text(1)),
                (Some(Op::ExtInstImport), &[id, ..]) if text(1) == "NonSemantic.Shader.DebugInfo.100" => {
                    debug_set = Some(id)
                }
                (Some(Op::Source), &[_, _, file, ..]) => {
                    last_file = file;
                    listing.file(file, strings.get(&file)).text += &text(3);
                }
                (Some(Op::SourceContinued), _) => listing.file(last_file, None).text += &text(0),
                (Some(Op::Line), &[file, ..]) => {
                    listing.has_lines = true;
                    listing.file(file, strings.get(&file));
                }
                (Some(Op::ExtInst), &[_, id, set, number, first, ref rest @ ..])
                    if debug_set == Some(set) =>
                {
                    match Debug::from_u32(number) {
                        Some(Debug::DebugLine) => listing.has_lines = true,
                        Some(Debug::DebugSource) => {
                            last_file = id;
                            let source = rest.first().and_then(|text| strings.remove(text));
                            listing.file(id, strings.get(&first)).text = source.unwrap_or_default();
                        }
                        Some(Debug::DebugSourceContinued) => {
                            listing.file(last_file, None).text += &strings.remove(&first).unwrap_or_default()
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
        listing
    }

    fn file(&mut self, id: u32, name: Option<&String>) -> &mut File {
        let name = || {
            name.filter(|name| !name.is_empty())
                .map(|name| name[..name.floor_char_boundary(MOST_TEXT)].to_owned())
        };
        self.files.entry(id).or_insert_with(|| File {
            name: name(),
            ..File::default()
        })
    }

    pub fn set_text(&mut self, text: String) {
        self.given = Some(File {
            text,
            ..File::default()
        });
    }

    fn file_of(&self, module: &Module<'_>, line: Line) -> Option<&File> {
        if self.has_lines {
            return self.given.as_ref().or(self.files.get(&line.file));
        }
        let disassemble = || File {
            text: module.disassemble().unwrap_or_default(),
            ..File::default()
        };
        Some(
            self.given
                .as_ref()
                .unwrap_or_else(|| self.disassembly.get_or_init(disassemble)),
        )
    }

    /// The number that a user knows a line by.
    pub fn number(&self, module: &Module<'_>, line: Line) -> u32 {
        let Some(assembly) = self.file_of(module, line).filter(|_| !self.has_lines) else {
            return line.number;
        };
        // Only strings can take several lines, and they come before all code.
        let lines = assembly.from_the_end.get_or_init(|| {
            let is_instruction = |line: &str| {
                line.trim_start()
                    .split_once('=')
                    .filter(|(id, _)| id.starts_with('%'))
                    .map_or(line, |(_, rest)| rest)
                    .trim_start()
                    .starts_with("Op")
            };
            let mut lines: Vec<u32> = assembly
                .text
                .lines()
                .zip(1..)
                .filter(|(line, _)| is_instruction(line))
                .map(|(_, number)| number)
                .collect();
            lines.reverse();
            lines
        });
        lines
            .get(self.instructions - 1 - line.number as usize)
            .copied()
            .unwrap_or(0)
    }

    /// The text of the line with this number, in the file that `near` is in.
    pub fn text(&self, module: &Module<'_>, near: Line, number: u32) -> Option<&str> {
        self.file_of(module, near)?
            .line(number)
            .map(|text| &text[..text.floor_char_boundary(MOST_TEXT)])
    }

    pub fn place(&self, module: &Module<'_>, site: Site, invocation: [u32; 3]) -> Place {
        let line = site.line.map(|line| self.number(module, line));
        Place {
            file: site
                .line
                .and_then(|line| self.file_of(module, line)?.name.clone()),
            line,
            text: site
                .line
                .zip(line)
                .and_then(|(near, number)| self.text(module, near, number))
                .map(|text| text.trim().to_owned()),
            instruction: site.instruction,
            invocation,
        }
    }
}
