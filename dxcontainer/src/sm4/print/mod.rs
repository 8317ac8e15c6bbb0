//! The disassembler.
//!
//! Each line is assembled again as it is printed. If that gives other words, a comment keeps the real ones,
//! so the round trip does not depend on the syntax covering every way to encode an instruction.

mod declaration;
mod names;
mod operand;
mod operation;
mod resources;
mod tables;

use std::fmt::{self, Write};

use shader_common::{Limit, LimitExceeded, Limits};
pub(super) use tables::one_word;

use self::names::Names;
use super::{
    DecodeError, Opcode, Program, Version, assemble,
    model::{Instruction, version_word},
    spelling::{ENCODED_AS, WORDS},
};
use crate::Container;

/// Direct3D's own limit on nesting. Indenting further would make the text grow faster than the code.
const MAX_INDENT: usize = 64;

/// The column at which the comment with an instruction's names starts, unless the instruction is longer.
const NAMES_COLUMN: usize = 56;

/// The room that one word of data takes in a listing.
const HEX_WORD: &str = "0x00000000, ";

/// How to print a listing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PrintOptions {
    /// Print every float as its bits. Otherwise only those are that six decimals would change.
    pub hex_floats: bool,
    /// End each line with a comment that names its constants, resources and semantics.
    pub names: bool,
    /// Bounds on the input and the output.
    pub limits: Limits,
}

/// Why there is no listing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DisassembleError {
    /// There is no `SHDR` or `SHEX` part.
    #[error("the container has no shader model 4 or 5 code")]
    NoCode,
    /// The header, or an instruction's length, is wrong.
    #[error(transparent)]
    Decode(#[from] DecodeError),
    /// The code or its listing is too large.
    #[error(transparent)]
    Limit(#[from] LimitExceeded),
}

/// A container's code as fxc lists it, under comments with its features, buffers, bindings and signatures.
///
/// A part other than the code that cannot be read is reported in a comment.
pub fn disassemble(container: &Container<'_>, options: &PrintOptions) -> Result<String, DisassembleError> {
    let part = container.sm4_code().ok_or(DisassembleError::NoCode)?;
    let program = Program::parse(part.data, part.offset)?;
    let mut printer = Printer::new(program.version(), options);
    printer.header(container, &program);
    if options.names {
        // The header has already said so, if a part cannot be read.
        printer.names = Names::of(container, program.version(), &options.limits).ok();
    }
    printer.code(&program)?;
    Ok(printer.out)
}

/// The code alone, from the version line on. [`Assembly::code`](super::Assembly::code) gives its words back.
pub fn disassemble_code(program: &Program<'_>, options: &PrintOptions) -> Result<String, DisassembleError> {
    let mut printer = Printer::new(program.version(), options);
    printer.code(program)?;
    Ok(printer.out)
}

/// One instruction's text.
pub(super) fn statement(instruction: &Instruction, version: Version) -> String {
    let options = PrintOptions::default();
    let mut printer = Printer::new(version, &options);
    printer.instruction(instruction);
    printer.out
}

struct Printer<'a> {
    out: String,
    version: Version,
    options: &'a PrintOptions,
    names: Option<Names>,
}

impl<'a> Printer<'a> {
    fn new(version: Version, options: &'a PrintOptions) -> Self {
        Self {
            out: String::new(),
            version,
            options,
            names: None,
        }
    }

    /// Lets `write!` take a printer, with no result to handle: writing to a string cannot fail.
    fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        let _ = self.out.write_fmt(text);
    }

    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn separated<T>(
        &mut self,
        separator: &str,
        items: impl IntoIterator<Item = T>,
        mut each: impl FnMut(&mut Self, T),
    ) {
        for (position, item) in items.into_iter().enumerate() {
            if position > 0 {
                self.text(separator);
            }
            each(self, item);
        }
    }

    fn words(&mut self, opening: &str, words: impl IntoIterator<Item = u32>) {
        write!(self, "{opening} ");
        self.separated(", ", words, |printer, word| write!(printer, "{word:#010x}"));
    }

    fn code(&mut self, program: &Program<'_>) -> Result<(), DisassembleError> {
        let (version, limits) = (self.version, &self.options.limits);
        limits.check(Limit::InputBytes, program.words().as_bytes().len())?;
        limits.check(Limit::Instructions, program.instructions().count())?;
        write!(self, "{version}");
        if let Some(word) = program
            .words()
            .get(0)
            .filter(|&word| Ok(word) != version_word(version))
        {
            self.text("  ");
            self.words(ENCODED_AS, [word]);
        }
        self.text("\n");

        let (mut depth, mut scratch) = (0_usize, Vec::new());
        for view in program.instructions() {
            let view = view?;
            // Custom data can be as long as the file, so it is refused before it is printed.
            let estimate = view.words().len().saturating_mul(HEX_WORD.len());
            limits.check(Limit::OutputBytes, estimate)?;
            let opcode = Opcode::from_code(view.code());
            if matches!(
                opcode,
                Some(Opcode::Else | Opcode::EndIf | Opcode::EndLoop | Opcode::EndSwitch)
            ) {
                depth = depth.saturating_sub(1);
            }
            let line_start = self.out.len();
            self.out.extend(std::iter::repeat_n("  ", depth.min(MAX_INDENT)));
            self.exact_instruction(&view, &mut scratch);
            self.annotate(&view, line_start);
            self.text("\n");
            depth += usize::from(matches!(
                opcode,
                Some(Opcode::If | Opcode::Else | Opcode::Loop | Opcode::Switch)
            ));
            limits.check(Limit::OutputBytes, self.out.len())?;
        }
        Ok(())
    }

    fn exact_instruction(&mut self, view: &super::Instruction<'_>, scratch: &mut Vec<u32>) {
        let start = self.out.len();
        let again = Instruction::decode(view).ok().and_then(|instruction| {
            self.instruction(&instruction);
            assemble::statement(&self.out[start..], self.version)
        });
        match again {
            Some(again) if again.encodes_as(view.words(), self.version, scratch) => {}
            Some(_) => {
                self.text("  ");
                self.words(ENCODED_AS, view.words().iter());
            }
            None => {
                self.out.truncate(start);
                self.words(WORDS, view.words().iter());
            }
        }
    }

    fn annotate(&mut self, view: &super::Instruction<'_>, line_start: usize) {
        let Some(names) = &mut self.names else { return };
        let touched = Instruction::decode(view).map(|instruction| names.touched_by(&instruction));
        if let Some(touched) = touched.ok().filter(|touched| !touched.is_empty()) {
            let gap = NAMES_COLUMN.saturating_sub(self.out.len() - line_start).max(2);
            write!(self, "{:gap$}// {}", "", touched.join(", "));
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        match instruction {
            Instruction::Operation(operation) => self.operation(operation),
            Instruction::Declaration(declaration) => self.declaration(declaration),
            Instruction::Words(words) => self.words(WORDS, words.iter().copied()),
        }
    }
}
