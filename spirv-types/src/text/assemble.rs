//! Reads assembly text.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    sync::LazyLock,
};

use shader_common::{Limit, Limits, text::without_log};

use super::{
    number::{integer, number},
    token::{Token, Tokens},
};
use crate::{
    Error, ErrorKind, Id, Instruction, Module, Version,
    builder::MAX_INSTRUCTION_WORDS,
    grammar::{self, Decoder, Entry, ExtSet, Kind, NumberType},
};

/// The core instructions, by their names without `Op`.
static OPCODES: LazyLock<HashMap<&str, &Entry>> = LazyLock::new(|| {
    grammar::instructions()
        .iter()
        .flat_map(|entry| entry.names().map(move |name| (&name[2..], entry)))
        .collect()
});

/// A header's words after the magic number.
pub(crate) struct Header {
    pub version: u32,
    pub generator: u32,
    /// Raised if the text has higher ids.
    pub bound: u32,
    pub schema: u32,
}

impl Module<'static> {
    /// Reads assembly text in the syntax of SPIRV-Tools.
    ///
    /// An id that is a number keeps it. The header comes from comments such as `; Version: 1.3` above the
    /// first instruction; without one the version is 1.6. A log above the comment `; SPIR-V` is passed over.
    pub fn assemble(text: &str) -> Result<Self, Error> {
        Self::assemble_with_limits(text, &Limits::DEFAULT)
    }

    /// As [`Module::assemble`]. The limits also hold for all that is later made from the module.
    pub fn assemble_with_limits(text: &str, limits: &Limits) -> Result<Self, Error> {
        let text = text.trim_start_matches('\u{feff}').trim_end_matches('\0');
        if text.trim().is_empty() {
            return Err(ErrorKind::Empty.into());
        }
        let text = &*without_preface(text);
        let comments = text
            .split(['\n', '\r'])
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .map_while(|line| line.strip_prefix(';'));
        let fields = comments.filter_map(|line| line.split_once(':'));
        let fields: HashMap<_, _> = fields
            .map(|(name, text)| (name.trim().to_ascii_lowercase(), text.trim()))
            .collect();
        let word = |name| {
            fields
                .get(name)
                .and_then(|text| u32::try_from(integer(text)?).ok())
                .unwrap_or(0)
        };
        let version = fields.get("version").and_then(|text| {
            let (major, minor) = text.split_once('.')?;
            Some(Version::new(major.parse().ok()?, minor.parse().ok()?))
        });
        let version = version.unwrap_or(Version::new(1, 6)).to_word();
        let header = Header {
            version,
            generator: word("generator"),
            bound: word("bound"),
            schema: word("schema"),
        };
        assemble(&[text], header, limits)
    }
}

/// The text with a log above its header made blank. No mistyped instruction can be taken for a log there.
fn without_preface(text: &str) -> Cow<'_, str> {
    let is_log = |line: &str| !line.starts_with([';', '%']) && !line.starts_with("Op");
    let is_header = |line: &str| line == "; SPIR-V";
    // Where there are line feeds too, a carriage return may be part of a string, and must stay.
    if text.contains('\n') {
        without_log(text, is_header, is_log)
    } else {
        Cow::Owned(without_log(&text.replace('\r', "\n"), is_header, is_log).into_owned())
    }
}

pub(crate) fn assemble(sources: &[&str], header: Header, limits: &Limits) -> Result<Module<'static>, Error> {
    limits.check(Limit::InputBytes, sources.iter().map(|source| source.len()).sum())?;
    let tokens = Tokens::new(sources);
    let numbered = survey(tokens.clone(), limits)?;
    let mut assembler = Assembler {
        ahead: [None; 2],
        tokens,
        words: vec![
            spirv::MAGIC_NUMBER,
            header.version,
            header.generator,
            header.bound,
            header.schema,
        ],
        start: 0,
        is_raw: false,
        result: None,
        decoder: Decoder::default(),
        ids: Ids {
            numbered,
            named: HashMap::new(),
            last_named: 0,
            bound: header.bound,
        },
    };
    assembler.advance();
    assembler.advance();
    while let Some(first) = assembler.advance() {
        limits.check(Limit::Instructions, assembler.ids.named.len())?;
        assembler.instruction(first)?;
    }
    assembler.words[3] = assembler.ids.bound;
    Module::new(Cow::Owned(assembler.words), limits)
}

/// The ids that are written as numbers. It also refuses too many instructions, before any is assembled.
fn survey(tokens: Tokens<'_>, limits: &Limits) -> Result<HashSet<u32>, Error> {
    /// So many tokens count as one instruction.
    const TOKENS_EACH: usize = 16;
    let (mut numbered, mut instructions) = (HashSet::new(), 0);
    for (count, token) in tokens.enumerate() {
        numbered.extend(token.text.strip_prefix('%').and_then(|id| id.parse::<u32>().ok()));
        instructions +=
            usize::from(token.text.starts_with("Op") && token.text[2..].starts_with(char::is_uppercase));
        // Each id needs an instruction that defines it.
        limits.check(
            Limit::Instructions,
            instructions.max(numbered.len()).max(count / TOKENS_EACH),
        )?;
    }
    Ok(numbered)
}

struct Ids<'a> {
    numbered: HashSet<u32>,
    named: HashMap<&'a str, u32>,
    last_named: u32,
    bound: u32,
}

impl<'a> Ids<'a> {
    fn get(&mut self, text: &'a str) -> Option<u32> {
        let name = text.strip_prefix('%').filter(|name| !name.is_empty())?;
        let id = name.parse().unwrap_or_else(|_| {
            *self.named.entry(name).or_insert_with(|| {
                self.last_named += 1;
                while self.numbered.contains(&self.last_named) {
                    self.last_named += 1;
                }
                self.last_named
            })
        });
        self.bound = self.bound.max(id.checked_add(1)?);
        Some(id).filter(|&id| id != 0)
    }
}

struct Assembler<'a> {
    tokens: Tokens<'a>,
    ahead: [Option<Token<'a>>; 2],
    words: Vec<u32>,
    /// Where the instruction in hand starts.
    start: usize,
    /// Whether it has had a raw word, after which the grammar no longer applies.
    is_raw: bool,
    /// The id before its `=`, until the operand's turn comes.
    result: Option<u32>,
    decoder: Decoder,
    ids: Ids<'a>,
}

impl<'a> Assembler<'a> {
    fn advance(&mut self) -> Option<Token<'a>> {
        let [next, after] = self.ahead;
        self.ahead = [after, self.tokens.next()];
        next
    }

    /// The next token, unless it starts another instruction.
    fn next_operand(&self) -> Option<Token<'a>> {
        let [next, after] = self.ahead;
        next.filter(|next| {
            // `OpenCL` and `Opaque` are operands.
            let is_opcode = next
                .text
                .strip_prefix("Op")
                .is_some_and(|name| name.starts_with(char::is_uppercase));
            !(is_opcode
                || after.is_some_and(|after| after.text == "=")
                || (next.starts_line && next.text.starts_with('!')))
        })
    }

    fn instruction(&mut self, first: Token<'a>) -> Result<(), Error> {
        (self.start, self.is_raw, self.result) = (self.words.len(), false, None);
        if first.text.starts_with('!') {
            self.raw_operand(first)?;
            return self.raw_operands();
        }
        let mut name = first;
        if self.ahead[0].is_some_and(|next| next.text == "=") {
            self.result = Some(
                self.ids
                    .get(first.text)
                    .ok_or_else(|| self.tokens.unexpected(first, "an id"))?,
            );
            let equals = self.advance().unwrap_or(first);
            name = self.advance().unwrap_or(equals);
        }
        let entry = name.text.strip_prefix("Op").and_then(|name| OPCODES.get(name));
        let entry = entry.ok_or_else(|| self.tokens.unexpected(name, "an opcode"))?;
        match (entry.result_position(), self.result) {
            (Some(_), None) => return Err(self.tokens.unexpected(name, "a result id and `=`")),
            (None, Some(_)) => return Err(self.tokens.unexpected(name, "an opcode that has a result")),
            _ => self.words.push(0),
        }
        self.operands(entry, 0)?;
        self.raw_operands()?;
        let fail = |kind| Error::new(kind, self.tokens.location(name));
        let count = self.words.len() - self.start;
        if self.result.is_some() {
            return Err(fail(ErrorKind::MissingOperand(entry.name())));
        }
        if count > MAX_INSTRUCTION_WORDS {
            return Err(fail(ErrorKind::InstructionTooLong));
        }
        self.words[self.start] = (count as u32) << 16 | entry.value();
        let operands = &self.words[self.start + 1..];
        let instruction = Instruction {
            opcode: entry.value() as u16,
            operands,
            offset: 0,
            index: 0,
        };
        if !self.is_raw {
            self.decoder
                .for_each_operand(&instruction, |_| {})
                .map_err(|error| fail(error.kind().clone()))?;
        }
        self.decoder.learn(&instruction);
        Ok(())
    }

    /// Reads the operands of `entry` for as long as there are some. The decoder then finds any that lack.
    fn operands(&mut self, entry: &Entry, skip: usize) -> Result<(), Error> {
        let kinds = entry
            .required()
            .iter()
            .skip(skip)
            .chain(entry.optional())
            .chain(entry.repeated().iter().cycle());
        for &kind in kinds {
            if kind == Kind::Result {
                self.words.extend(self.result.take());
                continue;
            }
            let Some(token) = self.next_operand().filter(|_| !self.is_raw) else {
                break;
            };
            self.advance();
            if token.text.starts_with('!') {
                self.raw_operand(token)?;
            } else {
                self.operand(kind, token)?;
            }
        }
        Ok(())
    }

    fn raw_operands(&mut self) -> Result<(), Error> {
        while let Some(token) = self.next_operand() {
            if !self.is_raw && !token.text.starts_with('!') {
                return Err(self.tokens.unexpected(token, "the next instruction"));
            }
            self.advance();
            self.raw_operand(token)?;
        }
        Ok(())
    }

    fn raw_operand(&mut self, token: Token<'a>) -> Result<(), Error> {
        self.is_raw = true;
        let number =
            integer(token.text.strip_prefix('!').unwrap_or(token.text)).and_then(|word| word.try_into().ok());
        let word = number.or_else(|| self.ids.get(token.text));
        self.words
            .push(word.ok_or_else(|| self.tokens.unexpected(token, "a 32-bit number or an id"))?);
        Ok(())
    }

    fn operand(&mut self, kind: Kind, token: Token<'a>) -> Result<(), Error> {
        let (expected, words) = match kind {
            Kind::ResultType | Kind::Id => ("an id", self.ids.get(token.text).map(|id| vec![id])),
            Kind::Integer => ("a 32-bit number", number(token.text, NumberType::Unsigned(32))),
            Kind::Float => ("a float", number(token.text, NumberType::Float(32))),
            Kind::Number => {
                let ty = self.decoder.number_type(Id(self.words[self.start + 1]));
                (
                    "a number that fits its type",
                    ty.and_then(|ty| number(token.text, ty)),
                )
            }
            Kind::String => ("a string in quotes", token.string().and_then(string_words)),
            Kind::ExtInst => return self.extended_instruction(token),
            Kind::SpecOp => {
                let entry = OPCODES
                    .get(token.text)
                    .filter(|entry| entry.can_be_spec_operation());
                let entry =
                    entry.ok_or_else(|| self.tokens.unexpected(token, "an opcode without its `Op`"))?;
                self.words.push(entry.value());
                return self.operands(entry, 2);
            }
            _ => return self.enumerants(kind, token),
        };
        self.words
            .extend(words.ok_or_else(|| self.tokens.unexpected(token, expected))?);
        Ok(())
    }

    fn extended_instruction(&mut self, token: Token<'a>) -> Result<(), Error> {
        let set = self
            .words
            .last()
            .and_then(|&id| self.decoder.import(Id(id)))
            .unwrap_or(ExtSet::Other);
        let named = set.instructions().iter().find(|entry| entry.name() == token.text);
        let number = named.map(Entry::value).or_else(|| token.text.parse().ok());
        let number = number.ok_or_else(|| {
            self.tokens
                .unexpected(token, "an instruction of the imported set")
        })?;
        self.words.push(number);
        set.instruction(number)
            .map_or(Ok(()), |entry| self.operands(entry, 0))
    }

    fn enumerants(&mut self, kind: Kind, token: Token<'a>) -> Result<(), Error> {
        let named = token.text.split('|').map(|name| {
            kind.enumerants()
                .iter()
                .find(|entry| entry.names().any(|own| own == name))
        });
        let named = named
            .collect::<Option<Vec<_>>>()
            .filter(|named| kind.is_mask() || named.len() == 1);
        let mut named = named.ok_or_else(|| self.tokens.unexpected(token, format!("a name of {kind:?}")))?;
        named.sort_by_key(|entry| entry.value());
        named.dedup_by_key(|entry| entry.value());
        self.words
            .push(named.iter().fold(0, |word, entry| word | entry.value()));
        named.into_iter().try_for_each(|entry| self.operands(entry, 0))
    }
}

fn string_words(text: String) -> Option<Vec<u32>> {
    let mut bytes = Some(text.into_bytes()).filter(|bytes| !bytes.contains(&0))?;
    bytes.resize((bytes.len() + 1).next_multiple_of(4), 0);
    Some(
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&word| u32::from_le_bytes(word))
            .collect(),
    )
}
