//! Framing: where each instruction starts and ends.

use shader_common::Location;

use super::{Operands, Words};
use crate::sm4::{
    Controls, DecodeError, DecodeErrorKind, Extensions, Opcode,
    token::{EXTENDED, bits},
};

/// Frames instructions by their stated lengths. It ends after an error.
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    rest: Words<'a>,
    offset: u32,
    index: u32,
}

impl<'a> Instructions<'a> {
    #[inline]
    pub(super) fn new(rest: Words<'a>, offset: u32) -> Self {
        Self {
            rest,
            offset,
            index: 0,
        }
    }

    #[cold]
    fn fail(&mut self, declared: u32) -> DecodeError {
        let left = std::mem::take(&mut self.rest).len();
        let location = Location::Instruction {
            offset: self.offset,
            index: self.index,
        };
        DecodeError::new(DecodeErrorKind::InstructionLength { declared, left }, location)
    }
}

/// Whether the second word holds the length, which may then be more than the 127 that fit the first.
#[inline(always)]
fn has_length_word(token: u32) -> bool {
    let code = bits(token, 0, 11);
    code == Opcode::CustomData.code()
        || (token & EXTENDED != 0 && Opcode::from_code(code).is_some_and(Opcode::has_long_form))
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Result<Instruction<'a>, DecodeError>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let token = self.rest.get(0)?;
        let (length, least) = if has_length_word(token) {
            (self.rest.get(1).unwrap_or(2), 2)
        } else {
            (bits(token, 24, 7), 1)
        };
        let Some((words, rest)) = self.rest.split(length as usize).filter(|_| length >= least) else {
            return Some(Err(self.fail(length)));
        };
        let instruction = Instruction {
            token,
            words,
            offset: self.offset,
            index: self.index,
        };
        self.rest = rest;
        self.offset = self.offset.saturating_add(length.saturating_mul(4));
        self.index = self.index.wrapping_add(1);
        Some(Ok(instruction))
    }
}

impl std::iter::FusedIterator for Instructions<'_> {}

/// One instruction or declaration. Only its length has been checked; the rest is decoded on request.
#[derive(Clone, Copy, Debug)]
pub struct Instruction<'a> {
    pub(super) token: u32,
    words: Words<'a>,
    offset: u32,
    index: u32,
}

impl<'a> Instruction<'a> {
    /// The instruction in `bytes`, if they hold exactly one.
    pub(in crate::sm4) fn alone(bytes: &'a [u8]) -> Option<Self> {
        let instruction = Instructions::new(Words::new(bytes), 0).next()?.ok()?;
        (instruction.words.as_bytes().len() == bytes.len()).then_some(instruction)
    }

    /// The opcode's number, known or not.
    #[inline]
    pub fn code(&self) -> u32 {
        bits(self.token, 0, 11)
    }

    /// The opcode. An unknown one is an error here, but does not stop the walk over the instructions.
    #[inline(always)]
    pub fn opcode(&self) -> Result<Opcode, DecodeError> {
        Opcode::from_code(self.code()).ok_or_else(|| self.error(DecodeErrorKind::UnknownOpcode(self.code())))
    }

    /// Saturation, the test, the precise mask and the like.
    #[inline]
    pub fn controls(&self) -> Controls {
        Controls(self.token & Controls::BITS)
    }

    /// The place in the file.
    #[inline]
    pub fn location(&self) -> Location {
        Location::Instruction {
            offset: self.offset,
            index: self.index,
        }
    }

    /// All words, the opcode word included.
    #[inline]
    pub fn words(&self) -> Words<'a> {
        self.words
    }

    /// The texel offsets, and the resource's shape and return types, where the instruction has them.
    #[inline]
    pub fn extensions(&self) -> Result<Extensions, DecodeError> {
        let mut extensions = Extensions::default();
        if self.token & EXTENDED != 0 && !has_length_word(self.token) {
            for word in self.words.iter().take(self.header_length()).skip(1) {
                if !extensions.read(word) {
                    return Err(self.error(DecodeErrorKind::UnknownExtension(word)));
                }
            }
        }
        Ok(extensions)
    }

    /// Which of an interface's functions `fcall` calls: the position in each of its function tables.
    #[inline]
    pub fn call_site(&self) -> Result<u32, DecodeError> {
        self.words
            .get(self.header_length())
            .ok_or_else(|| self.error(DecodeErrorKind::Truncated))
    }

    /// A reader of the operands, destinations first. The [`Opcode`] tells how many to read: compilers
    /// leave spare words at the end of some instructions.
    #[inline(always)]
    pub fn operands(&self) -> Operands<'a> {
        let call_site = usize::from(self.code() == Opcode::InterfaceCall.code());
        Operands::new(
            self.words.skip(self.header_length() + call_site),
            self.offset,
            self.index,
        )
    }

    /// The number of words before the operands.
    #[inline(always)]
    fn header_length(&self) -> usize {
        if self.token & EXTENDED == 0 {
            1 + usize::from(self.code() == Opcode::CustomData.code())
        } else if has_length_word(self.token) {
            2
        } else {
            1 + self.words.iter().take_while(|word| word & EXTENDED != 0).count()
        }
    }

    #[inline]
    pub(super) fn error(&self, kind: DecodeErrorKind) -> DecodeError {
        DecodeError::new(kind, self.location())
    }
}
