//! Prints instructions.

use std::{collections::HashMap, fmt::Write};

use shader_common::{
    Limit,
    text::{Printable, is_hidden},
};
use spirv::Op;

use crate::{
    Error, Id, Instruction, Module,
    grammar::{self, Decoder, ExtSet, Kind, NumberType, Operand},
    value::{SmallFloat, sign_extend, truncate},
};

/// The column at which opcodes start.
const INDENT: usize = 15;

impl Module<'_> {
    /// The module as assembly text, with ids as numbers and their names in comments.
    ///
    /// [`Module::assemble`] gives the same words back, and `spirv-as --preserve-numeric-ids` the same
    /// instructions if it knows their opcodes.
    pub fn disassemble(&self) -> Result<String, Error> {
        let names = self
            .instructions()
            .filter(|instruction| instruction.op() == Some(Op::Name));
        let mut names: HashMap<_, _> = names
            .filter_map(|name| Some((*name.operands.first()?, name.string(1)?.0)))
            .collect();
        let mut text = format!(
            "; SPIR-V\n; Version: {}\n; Generator: {:#010x}\n; Bound: {}\n; Schema: {}\n",
            self.version(),
            self.generator(),
            self.bound(),
            self.schema()
        );
        for (instruction, line) in self.lines() {
            let before_opcode = if line.starts_with('%') {
                line.find("Op").unwrap_or(0)
            } else {
                0
            };
            text.extend(std::iter::repeat_n(' ', INDENT.saturating_sub(before_opcode)));
            text += &line;
            let name = instruction.result_id().and_then(|id| names.remove(&id.0));
            if let Some(name) = name.filter(|name| !name.is_empty()) {
                _ = write!(text, " ; {}", Printable(&name));
            }
            text.push('\n');
            self.limits().check(Limit::OutputBytes, text.len())?;
        }
        Ok(text)
    }

    /// Each instruction with its text.
    pub(crate) fn lines(&self) -> impl Iterator<Item = (Instruction<'_>, String)> {
        // The decoder knows only what an assembler would at the same line.
        let mut decoder = Decoder::default();
        self.instructions().map(move |instruction| {
            let line = print_instruction(&instruction, &decoder, self.bound());
            if !line.starts_with('!') {
                decoder.learn(&instruction);
            }
            (instruction, line)
        })
    }
}

/// One instruction. An id that is not below `bound` is a raw word, so that assembling does not raise it.
fn print_instruction(instruction: &Instruction<'_>, decoder: &Decoder, bound: u32) -> String {
    let is_id = |word: u32| word != 0 && word < bound;
    let mut line = String::new();
    let entry = instruction.grammar().filter(|entry| {
        let ids = entry.result_position().map_or(0, |position| position + 1);
        instruction
            .operands
            .get(..ids)
            .is_some_and(|ids| ids.iter().all(|&id| is_id(id)))
    });
    let Some(entry) = entry else {
        return all_raw(instruction);
    };
    if let Some(result) = instruction.result_id() {
        _ = write!(line, "{result} = ");
    }
    line += entry.name();

    // After a raw word an assembler no longer follows the grammar, and takes only ids and more raw words.
    let (mut done, mut is_raw) = (0, false);
    let walked = decoder.for_each_operand(instruction, |operand| {
        done += operand.words.len();
        let text = match operand.kind {
            Kind::Result => return,
            Kind::ResultType | Kind::Id => is_id(operand.words[0]).then(|| Id(operand.words[0]).to_string()),
            _ if is_raw => None,
            _ => literal(instruction, operand, decoder),
        };
        match text {
            Some(text) => _ = write!(line, " {text}"),
            None => {
                is_raw = true;
                raw(&mut line, operand.words);
            }
        }
    });
    match (walked, &instruction.operands[done..]) {
        (Ok(()), _) => {}
        // An assembler would refuse the instruction that is left.
        (Err(_), []) if !is_raw => return all_raw(instruction),
        (Err(_), rest) => raw(&mut line, rest),
    }
    line
}

fn all_raw(instruction: &Instruction<'_>) -> String {
    let mut line = format!(
        "!{:#010x}",
        (instruction.operands.len() + 1) << 16 | usize::from(instruction.opcode)
    );
    raw(&mut line, instruction.operands);
    line
}

fn raw(line: &mut String, words: &[u32]) {
    words.iter().for_each(|word| _ = write!(line, " !{word:#x}"));
}

/// `None` if no text would give the same words back.
fn literal(instruction: &Instruction<'_>, operand: Operand<'_>, decoder: &Decoder) -> Option<String> {
    let word = operand.words[0];
    match operand.kind {
        Kind::Integer => Some(word.to_string()),
        Kind::Float => number(operand.words, NumberType::Float(32)),
        Kind::Number => number(operand.words, decoder.number_type(Id(instruction.operands[0]))?),
        Kind::String => {
            let is_source = matches!(
                instruction.op(),
                Some(Op::Source | Op::SourceContinued | Op::String)
            );
            string(operand.words, is_source)
        }
        Kind::ExtInst => match decoder.import(Id(instruction.operands[operand.position - 1]))? {
            ExtSet::NonSemantic => Some(word.to_string()),
            set => set.instruction(word).map(|entry| entry.name().to_owned()),
        },
        Kind::SpecOp => {
            let entry = grammar::instruction(u16::try_from(word).ok()?)?;
            entry
                .name()
                .strip_prefix("Op")
                .filter(|_| entry.can_be_spec_operation())
                .map(str::to_owned)
        }
        kind if kind.is_mask() && word != 0 => {
            let bits = (0..32).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
            Some(
                bits.map(|bit| Some(kind.enumerant(bit)?.name()))
                    .collect::<Option<Vec<_>>>()?
                    .join("|"),
            )
        }
        kind => kind.enumerant(word).map(|entry| entry.name().to_owned()),
    }
}

fn number(words: &[u32], ty: NumberType) -> Option<String> {
    let (bits, stored) = match *words {
        [low] => (u64::from(low), 32),
        [low, high] => (u64::from(high) << 32 | u64::from(low), 64),
        _ => return None,
    };
    let single = |value: f32| (value.is_normal() || value == 0.0).then(|| format!("{value:?}"));
    match ty {
        NumberType::Signed(width @ 1..) => {
            let value = sign_extend(bits, width);
            (value == sign_extend(bits, stored)).then(|| value.to_string())
        }
        NumberType::Unsigned(width @ 1..) => (truncate(bits, width) == bits).then(|| bits.to_string()),
        NumberType::Float(16) if bits <= 0xffff => single(SmallFloat::HALF.decode(bits as u32)),
        NumberType::Float(32) => single(f32::from_bits(bits as u32)),
        NumberType::Float(64) => Some(f64::from_bits(bits))
            .filter(|value| value.is_normal() || *value == 0.0)
            .map(|value| format!("{value:?}")),
        _ => None,
    }
}

/// The syntax has no escapes for control characters. Source text keeps its line ends and tabs.
fn string(words: &[u32], is_source: bool) -> Option<String> {
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    let text = str::from_utf8(&bytes).ok()?.trim_end_matches('\0');
    let is_shown = |line: &str| {
        line.chars()
            .all(|c| !is_hidden(c) || is_source && matches!(c, '\n' | '\t'))
    };
    let is_plain = if is_source {
        text.split("\r\n").all(is_shown)
    } else {
        is_shown(text)
    };
    is_plain.then(|| format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"")))
}
