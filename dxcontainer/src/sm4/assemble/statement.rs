//! One statement: its mnemonic, and all of it if it is no declaration.

use std::sync::LazyLock;

use foldhash::HashMap;
use nom::{
    Parser,
    branch::alt,
    bytes::complete::{tag, take_while_m_n, take_while1},
    character::complete::{char, none_of},
    combinator::value,
    sequence::preceded,
};

use super::{
    AssembleErrorKind,
    cursor::{Cursor, Fault, Parsed, Token, integer, quote, word},
    version,
};
use crate::sm4::{
    Controls, CustomDataClass, Extensions, Form, InfoType, Mask, Opcode, ResourceDimension, ResourceShape,
    ReturnType, ValueType, Version,
    message::{MESSAGE_KINDS, Message},
    model::{Declaration, EncodeError, Instruction, Operation},
    spelling::{IMMEDIATE_CONSTANT_BUFFER, Role, SYNC_FLAGS, WORDS, value_of},
};

/// The specification's names, where listings have others.
const ALIASES: [(&str, Opcode); 12] = [
    ("ld_ms", Opcode::LdMs),
    ("ld2dms", Opcode::LdMs),
    ("sample_pos", Opcode::SamplePos),
    ("sample_info", Opcode::SampleInfo),
    ("emitthencut", Opcode::EmitThenCut),
    ("emitthencut_stream", Opcode::EmitThenCutStream),
    ("interface_call", Opcode::InterfaceCall),
    ("debugbreak", Opcode::DebugBreak),
    ("dcl_constant_buffer", Opcode::DclConstantBuffer),
    ("dcl_maxoutputvertexcount", Opcode::DclMaxOutputVertexCount),
    ("dcl_gs_instance_count", Opcode::DclGsInstanceCount),
    ("dcl_gsinstancecount", Opcode::DclGsInstanceCount),
];

const LONGEST_MNEMONIC: usize = 40;

static OPCODES: LazyLock<HashMap<Vec<u8>, Opcode>> = LazyLock::new(|| {
    let names = Opcode::ALL
        .iter()
        .map(|&opcode| (opcode.mnemonic(), opcode))
        .chain(ALIASES);
    names
        .map(|(name, opcode)| (name.to_ascii_lowercase().into_bytes(), opcode))
        .collect()
});

/// The opcode with the longest name that `word` starts with, and the suffixes after it.
fn split_mnemonic(word: &str) -> Option<(Opcode, &str)> {
    let mut lowercase = [0; LONGEST_MNEMONIC];
    lowercase
        .iter_mut()
        .zip(word.bytes())
        .for_each(|(to, from)| *to = from.to_ascii_lowercase());
    (1..=word.len().min(LONGEST_MNEMONIC))
        .rev()
        .filter(|&end| word.as_bytes().get(end).is_none_or(|&next| next == b'_'))
        .find_map(|end| Some((*OPCODES.get(&lowercase[..end])?, &word[end..])))
}

/// One suffix of a mnemonic, without its underscore.
pub(super) fn suffix(input: &str) -> Token<'_, &str> {
    preceded(char('_'), take_while1(|c: char| c.is_ascii_alphanumeric())).parse(input)
}

impl<'a> Cursor<'a> {
    pub(super) fn statement(&mut self, version: Version) -> Parsed<'a, Instruction> {
        let start = *self;
        let name = self.expect("an instruction", word)?;
        let instruction = match split_mnemonic(name) {
            Some((opcode, suffixes)) => {
                self.rest = &start.here()[name.len() - suffixes.len()..];
                match opcode.is_declaration() {
                    true => Instruction::Declaration(self.declaration(opcode, version)?),
                    false => Instruction::Operation(self.operation(opcode)?),
                }
            }
            None => self.data_statement(name, start)?,
        };
        if self.is_at_end() {
            Ok(instruction)
        } else {
            Err(self.expected("the end of the line"))
        }
    }

    /// The statements whose name is no opcode's.
    fn data_statement(&mut self, name: &str, start: Self) -> Parsed<'a, Instruction> {
        if name.eq_ignore_ascii_case(WORDS) {
            self.words().map(Instruction::Words)
        } else if name.eq_ignore_ascii_case(IMMEDIATE_CONSTANT_BUFFER) {
            self.immediate_constant_buffer().map(Instruction::Declaration)
        } else if let Some(&(_, id)) = MESSAGE_KINDS
            .iter()
            .find(|kind| kind.0.eq_ignore_ascii_case(name))
        {
            self.message(id).map(Instruction::Declaration)
        } else if name.eq_ignore_ascii_case("undecipherable")
            && self.keyword("custom")
            && self.keyword("data")
        {
            Ok(self.undecipherable())
        } else if version(name).is_ok() {
            Err(start.fault(AssembleErrorKind::SecondShader))
        } else {
            Err(start.fault(AssembleErrorKind::UnknownInstruction(quote(name))))
        }
    }

    pub(super) fn words(&mut self) -> Parsed<'a, Vec<u32>> {
        let mut words = vec![self.number()?];
        while self.eat(',') {
            words.push(self.number()?);
        }
        Ok(words)
    }

    /// fxc leaves out custom data that it does not know. 3Dmigoto adds the instruction's words, in bare hex.
    fn undecipherable(&mut self) -> Instruction {
        let hex_word = |digits: &str| u32::from_str_radix(digits.trim_start_matches("0x"), 16).ok();
        let words: Vec<_> = std::iter::from_fn(|| self.attempt(word.map_opt(hex_word))).collect();
        if words.is_empty() {
            Instruction::Declaration(Declaration::CustomData {
                class: CustomDataClass::OPAQUE,
                words,
            })
        } else {
            Instruction::Words(words)
        }
    }

    fn message(&mut self, id: u32) -> Parsed<'a, Declaration> {
        let mut message = Message {
            id,
            text: Vec::new(),
            operands: Vec::new(),
        };
        self.symbol("`\"`")?;
        while self.attached(char('"')).is_none() {
            if let Some(byte) = self.attached(escape) {
                message.text.push(byte);
            } else {
                let plain = self
                    .attached(none_of("\n"))
                    .ok_or_else(|| self.expected("`\"`"))?;
                message.text.extend(plain.encode_utf8(&mut [0; 4]).as_bytes());
            }
        }
        while self.eat(',') {
            message
                .operands
                .push(self.operand(Role::Source, ValueType::Bits)?);
        }
        let words = message.to_words().map_err(|error| self.fault(error))?;
        Ok(Declaration::CustomData {
            class: CustomDataClass::SHADER_MESSAGE,
            words,
        })
    }

    fn operation(&mut self, opcode: Opcode) -> Parsed<'a, Operation> {
        let mut operation = Operation::new(opcode, Vec::with_capacity(opcode.operand_types().count()));
        // Old listings have a bare `discard`, which means `discard_nz`.
        operation.controls = if opcode.form() == Form::Test {
            Controls::NON_ZERO
        } else {
            Controls::default()
        };
        self.suffixes(&mut operation)?;
        self.precise(&mut operation.controls)?;

        for (position, ty) in opcode.operand_types().enumerate() {
            if self.is_at_end() {
                return Err(self.fault(EncodeError::OperandCount {
                    opcode,
                    found: position,
                }));
            }
            if position > 0 {
                self.symbol("`,`")?;
            }
            let role = if position < opcode.destinations().len() {
                Role::Destination
            } else {
                Role::Source
            };
            operation.operands.push(self.operand(role, ty)?);
        }
        if opcode.form() == Form::InterfaceCall {
            let site = operation.operands[0]
                .indices
                .pop()
                .filter(|site| site.relative.is_none());
            operation.call_site = site
                .ok_or_else(|| self.expected("a constant call site in brackets"))?
                .constant;
        }
        Ok(operation)
    }

    /// Suffixes, the groups in parentheses that two of them announce, and more suffixes.
    fn suffixes(&mut self, operation: &mut Operation) -> Parsed<'a, ()> {
        let (mut has_offsets, mut is_indexable) = (false, false);
        self.bare_offsets(operation);
        while let Some(name) = self.attached(suffix) {
            let is = |known: &str| name.eq_ignore_ascii_case(known);
            has_offsets |= is("aoffimmi");
            is_indexable |= is("indexable");
            if !is("aoffimmi") && !is("indexable") {
                let controls = with_suffix(operation.controls, operation.opcode.form(), name);
                operation.controls = controls.ok_or_else(|| unknown_suffix(name))?;
            }
            if !self.rest.starts_with('_') {
                self.precise(&mut operation.controls)?;
                if !has_offsets {
                    self.bare_offsets(operation);
                }
                self.groups(&mut operation.extensions, has_offsets, is_indexable)?;
                (has_offsets, is_indexable) = (false, false);
            }
        }
        Ok(())
    }

    /// Texel offsets that no `_aoffimmi` announces, as older compilers list them.
    fn bare_offsets(&mut self, operation: &mut Operation) {
        let mut ahead = *self;
        if takes_offsets(operation.opcode)
            && ahead.here().starts_with('(')
            && let Ok(offsets) = ahead.offsets()
        {
            operation.extensions.offsets = Some(offsets);
            *self = ahead;
        }
    }

    fn offsets(&mut self) -> Parsed<'a, [i8; 3]> {
        self.symbol("`(`")?;
        let offsets = [self.number()?, self.next_number()?, self.next_number()?];
        self.symbol("`)`")?;
        Ok(offsets)
    }

    fn groups(
        &mut self,
        extensions: &mut Extensions,
        has_offsets: bool,
        is_indexable: bool,
    ) -> Parsed<'a, ()> {
        if has_offsets {
            extensions.offsets = Some(self.offsets()?);
        }
        if !is_indexable {
            return Ok(());
        }
        let before = *self;
        self.symbol("`(`")?;
        match self.attempt(word.map_opt(ResourceDimension::from_name)) {
            Some(dimension) => {
                let stride = if self.eat(',') {
                    self.assignment("stride")?
                } else {
                    0
                };
                self.symbol("`)`")?;
                extensions.shape = Some(ResourceShape { dimension, stride });
            }
            None => *self = before,
        }
        if self.here().starts_with('(') {
            extensions.return_types = Some(self.return_types()?);
        }
        Ok(())
    }

    /// `name=number`.
    pub(super) fn assignment<T: TryFrom<i64>>(&mut self, name: &'static str) -> Parsed<'a, T> {
        if !self.keyword(name) {
            return Err(self.expected(name));
        }
        self.symbol("`=`")?;
        self.number()
    }

    /// Four types in parentheses, or one that stands for all four.
    pub(super) fn return_types(&mut self) -> Parsed<'a, [ReturnType; 4]> {
        let name =
            take_while1(|c: char| c.is_ascii_alphabetic() || "<>".contains(c)).map_opt(ReturnType::from_name);
        let mut one = alt((name, integer.map(ReturnType)));
        let mut next =
            |cursor: &mut Self| cursor.expect("a return type such as `float`", |input| one.parse(input));
        self.symbol("`(`")?;
        let mut types = [next(self)?; 4];
        if !self.eat(')') {
            for ty in &mut types[1..] {
                self.symbol("`,`")?;
                *ty = next(self)?;
            }
            self.symbol("`)`")?;
        }
        Ok(types)
    }

    /// `[precise]` or `[precise(xy)]`, if it is next.
    fn precise(&mut self, controls: &mut Controls) -> Parsed<'a, ()> {
        if !self.eat('[') {
            return Ok(());
        }
        if !self.keyword("precise") {
            return Err(self.expected("`precise`"));
        }
        let mut mask = Mask::ALL;
        if self.eat('(') {
            mask = self.mask()?;
            self.symbol("`)`")?;
        }
        controls.0 |= u32::from(mask.bits()) << 19;
        self.symbol("`]`")
    }
}

fn takes_offsets(opcode: Opcode) -> bool {
    use Opcode::*;
    matches!(
        opcode,
        Ld | LdMs | LdFeedback | LdMsFeedback | Gather4 | Gather4C | Gather4Feedback | Gather4CFeedback
    ) || (Sample..=SampleB).contains(&opcode)
        || (SampleLFeedback..=SampleCClampFeedback).contains(&opcode)
}

fn with_suffix(Controls(bits): Controls, form: Form, name: &str) -> Option<Controls> {
    let is = |known: &str| name.eq_ignore_ascii_case(known);
    Some(Controls(match form {
        _ if is("sat") => bits | Controls::SATURATE.0,
        Form::Test if is("z") => bits & !Controls::NON_ZERO.0,
        Form::Test if is("nz") => bits | Controls::NON_ZERO.0,
        Form::ResInfo => bits | u32::from(InfoType::from_name(name)?.0) << 11,
        Form::SampleInfo if is("uint") => bits | 1 << 11,
        Form::Sync => bits | value_of(&SYNC_FLAGS, name)?.bits(),
        _ => return None,
    }))
}

pub(super) fn unknown_suffix(name: &str) -> Fault<'_> {
    Fault {
        at: name,
        kind: AssembleErrorKind::UnknownSuffix(quote(name)),
    }
}

/// The escapes that `escape_ascii` writes. Any other backslash stands for itself.
fn escape(input: &str) -> Token<'_, u8> {
    let digits =
        take_while_m_n(2, 2, |c: char| c.is_ascii_hexdigit()).map_res(|it| u8::from_str_radix(it, 16));
    let named = |byte, name| value(byte, tag(name));
    let simple = alt((named(b'\n', "n"), named(b'\r', "r"), named(b'\t', "t")));
    let quoted = alt((named(b'"', "\""), named(b'\'', "'"), named(b'\\', "\\")));
    preceded(char('\\'), alt((preceded(char('x'), digits), simple, quoted))).parse(input)
}
