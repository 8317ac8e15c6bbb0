//! Splits an instruction's words into operands.

use std::collections::HashMap;

use spirv::{FPEncoding, Op};

use super::{Entry, ExtSet, Kind, Open};
use crate::{Error, ErrorKind, Id, Instruction, Module, module::string_length};

/// One operand of an instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Operand<'a> {
    /// What it is.
    pub kind: Kind,
    /// Where it starts in [`Instruction::operands`].
    pub position: usize,
    /// Its words: one, except for strings and wide numbers.
    pub words: &'a [u32],
}

/// The type of a literal number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberType {
    /// A signed integer of this many bits.
    Signed(u32),
    /// An unsigned integer of this many bits.
    Unsigned(u32),
    /// An IEEE 754 float of this many bits.
    Float(u32),
    /// A float of this many bits in another encoding.
    Encoded(u32, Open<FPEncoding>),
}

impl NumberType {
    /// The width in bits.
    pub fn bits(self) -> u32 {
        let (Self::Signed(bits) | Self::Unsigned(bits) | Self::Float(bits) | Self::Encoded(bits, _)) = self;
        bits
    }

    pub(crate) fn words(self) -> usize {
        self.bits().div_ceil(32).max(1) as usize
    }
}

/// Knows what the grammar alone does not: a module's imported sets, and the widths of its numbers.
#[derive(Clone, Debug, Default)]
pub struct Decoder {
    imports: HashMap<u32, ExtSet>,
    /// Holds both numeric types and the values that have an integer one.
    numbers: HashMap<u32, NumberType>,
}

impl Decoder {
    /// A decoder for the instructions of `module`.
    pub fn new(module: &Module<'_>) -> Self {
        let mut decoder = Self::default();
        module
            .instructions()
            .for_each(|instruction| decoder.learn(&instruction));
        decoder
    }

    pub(crate) fn learn(&mut self, instruction: &Instruction<'_>) {
        let (id, number) = match (instruction.op(), instruction.operands) {
            (Some(Op::ExtInstImport), &[id, ..]) => {
                let name = instruction.string(1).map(|(name, _)| name).unwrap_or_default();
                self.imports.insert(id, ExtSet::from_name(&name));
                return;
            }
            (Some(Op::TypeInt), &[id, bits, 0]) => (id, NumberType::Unsigned(bits)),
            (Some(Op::TypeInt), &[id, bits, _]) => (id, NumberType::Signed(bits)),
            (Some(Op::TypeFloat), &[id, bits]) => (id, NumberType::Float(bits)),
            (Some(Op::TypeFloat), &[id, bits, encoding]) => {
                (id, NumberType::Encoded(bits, Open::new(encoding)))
            }
            (_, &[_, id, ..]) => match instruction.result_type().and_then(|ty| self.number_type(ty)) {
                Some(number @ (NumberType::Signed(_) | NumberType::Unsigned(_))) => (id, number),
                _ => return,
            },
            _ => return,
        };
        self.numbers.insert(id, number);
    }

    /// The set that the `OpExtInstImport` with this id names.
    pub fn import(&self, id: Id) -> Option<ExtSet> {
        self.imports.get(&id.0).copied()
    }

    /// The numeric type with this id, or the type of the integer value with this id.
    pub fn number_type(&self, id: Id) -> Option<NumberType> {
        self.numbers.get(&id.0).copied()
    }

    /// Calls `visit` with each operand in turn.
    ///
    /// Fails, after visiting those before it, at the first word whose meaning the grammar does not give.
    pub fn for_each_operand<'a>(
        &self,
        instruction: &Instruction<'a>,
        visit: impl FnMut(Operand<'a>),
    ) -> Result<(), Error> {
        let entry = instruction
            .grammar()
            .ok_or(ErrorKind::UnknownOpcode(instruction.opcode));
        let walked = entry.and_then(|entry| {
            let mut walk = Walk {
                decoder: self,
                name: entry.name,
                words: instruction.operands,
                position: 0,
                visit,
            };
            walk.entry(entry, 0)?;
            if walk.has_more() {
                Err(ErrorKind::ExtraOperands(entry.name))
            } else {
                Ok(())
            }
        });
        walked.map_err(|kind| instruction.error(kind))
    }

    /// Calls `visit` with the position and the value of each id that the instruction uses, apart from its
    /// result type. It fails as [`Decoder::for_each_operand`] does.
    pub fn for_each_id(
        &self,
        instruction: &Instruction<'_>,
        mut visit: impl FnMut(usize, Id),
    ) -> Result<(), Error> {
        self.for_each_operand(instruction, |operand| {
            if operand.kind == Kind::Id {
                visit(operand.position, Id(operand.words[0]));
            }
        })
    }
}

struct Walk<'d, 'a, F> {
    decoder: &'d Decoder,
    name: &'static str,
    words: &'a [u32],
    position: usize,
    visit: F,
}

impl<'a, F: FnMut(Operand<'a>)> Walk<'_, 'a, F> {
    fn has_more(&self) -> bool {
        self.position < self.words.len()
    }

    fn entry(&mut self, entry: &Entry, skip: usize) -> Result<(), ErrorKind> {
        for &kind in entry.required().iter().skip(skip) {
            self.operand(kind)?;
        }
        for &kind in entry.optional() {
            if self.has_more() {
                self.operand(kind)?;
            }
        }
        while self.has_more() && !entry.repeated().is_empty() {
            entry.repeated().iter().try_for_each(|&kind| self.operand(kind))?;
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Result<(), ErrorKind> {
        let rest = &self.words[self.position..];
        let missing = ErrorKind::MissingOperand(self.name);
        let Some(&word) = rest.first() else {
            return Err(missing);
        };
        let length = match kind {
            Kind::String => string_length(rest).ok_or(ErrorKind::UnterminatedString)?,
            // The first operand is a constant's type or a switch's selector.
            Kind::Number => {
                let id = Id(self.words[0]);
                self.decoder
                    .number_type(id)
                    .ok_or(ErrorKind::NotNumeric(id))?
                    .words()
            }
            _ => 1,
        };
        let words = rest.get(..length).ok_or(missing)?;
        (self.visit)(Operand {
            kind,
            position: self.position,
            words,
        });
        self.position += length;
        self.parameters(kind, word)
    }

    /// Walks the operands that the value `word` brings with it.
    fn parameters(&mut self, kind: Kind, word: u32) -> Result<(), ErrorKind> {
        let unknown = |value| ErrorKind::UnknownEnumerant { kind, value };
        match kind {
            Kind::ExtInst => {
                let set = self.decoder.import(Id(self.words[self.position - 2]));
                // Revisions of a non-semantic set add operands, and all are ids.
                let set = set.filter(|&set| set != ExtSet::ShaderDebugInfo);
                set.and_then(|set| set.instruction(word))
                    .map_or(Ok(()), |entry| self.entry(entry, 0))
            }
            Kind::SpecOp => {
                let entry = u16::try_from(word).ok().and_then(super::instruction);
                let entry = entry.filter(|entry| entry.can_be_spec_operation());
                self.entry(entry.ok_or(unknown(word))?, 2)
            }
            _ if kind.is_mask() => (0..32)
                .map(|bit| word & 1 << bit)
                .filter(|&bit| bit != 0)
                .try_for_each(|bit| self.entry(kind.enumerant(bit).ok_or(unknown(bit))?, 0)),
            _ if kind.enumerants().is_empty() => Ok(()),
            _ => match kind.enumerant(word) {
                Some(entry) => self.entry(entry, 0),
                None if kind.enumerants().iter().all(|entry| entry.kinds.is_empty()) => Ok(()),
                None => Err(unknown(word)),
            },
        }
    }
}
