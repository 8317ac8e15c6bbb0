//! The lossless reader and writer.
//!
//! A module is a header of five words, then instructions. The first word of an instruction holds its word
//! count in the high half and its opcode in the low half. Reading checks this framing and nothing else.

use std::{borrow::Cow, sync::LazyLock};

use nom::{
    IResult, Parser,
    branch::alt,
    bytes::complete::{tag, take},
    combinator::value,
};
use shader_common::{Limit, Limits, Location};
use spirv::{MAGIC_NUMBER, Op};

use crate::{Error, ErrorKind, Id, Version, grammar};

pub(crate) const HEADER_WORDS: usize = 5;

shader_common::named_enum! {
    /// The order of the bytes within each word of a file.
    pub enum ByteOrder {
        Little = "little",
        Big = "big",
    }
}

/// A SPIR-V module whose instructions are known to be well framed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Module<'a> {
    words: Cow<'a, [u32]>,
    byte_order: ByteOrder,
    limits: Limits,
}

fn magic(bytes: &[u8]) -> IResult<&[u8], ByteOrder, ()> {
    let (little, big) = (MAGIC_NUMBER.to_le_bytes(), MAGIC_NUMBER.to_be_bytes());
    alt((
        value(ByteOrder::Little, tag(&little[..])),
        value(ByteOrder::Big, tag(&big[..])),
    ))
    .parse(bytes)
}

fn header(bytes: &[u8]) -> Result<ByteOrder, Error> {
    let fail = |kind, offset| Error::new(kind, Location::byte(offset));
    if bytes.is_empty() {
        return Err(ErrorKind::Empty.into());
    }
    let (rest, byte_order) = magic(bytes).map_err(|_| fail(ErrorKind::NotSpirv, 0))?;
    let rest_of_header: IResult<_, _, ()> = take(4 * (HEADER_WORDS - 1)).parse(rest);
    rest_of_header.map_err(|_| fail(ErrorKind::TruncatedHeader, bytes.len()))?;
    Ok(byte_order)
}

impl Module<'static> {
    /// Reads a file's bytes, in either byte order and at any alignment.
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        Self::parse_with_limits(bytes, &Limits::DEFAULT)
    }

    /// As [`Module::parse`]. The limits also hold for all that is later made from the module.
    pub fn parse_with_limits(bytes: &[u8], limits: &Limits) -> Result<Self, Error> {
        let byte_order = header(bytes)?;
        limits.check(Limit::InputBytes, bytes.len())?;
        let (whole, []) = bytes.as_chunks::<4>() else {
            return Err(Error::new(
                ErrorKind::PartialWord,
                Location::byte(bytes.len() & !3),
            ));
        };
        let words = match byte_order {
            ByteOrder::Little => whole.iter().map(|&word| u32::from_le_bytes(word)).collect(),
            ByteOrder::Big => whole.iter().map(|&word| u32::from_be_bytes(word)).collect(),
        };
        Self {
            words: Cow::Owned(words),
            byte_order,
            limits: *limits,
        }
        .framed()
    }

    /// Whether `bytes` start with SPIR-V's magic number, in either byte order.
    pub fn has_magic(bytes: &[u8]) -> bool {
        magic(bytes).is_ok()
    }
}

impl<'a> Module<'a> {
    /// Reads words, without copying them unless they are byte-swapped.
    pub fn from_words(words: &'a [u32]) -> Result<Self, Error> {
        Self::from_words_with_limits(words, &Limits::DEFAULT)
    }

    /// As [`Module::from_words`]. The limits also hold for all that is later made from the module.
    pub fn from_words_with_limits(words: &'a [u32], limits: &Limits) -> Result<Self, Error> {
        Self::new(Cow::Borrowed(words), limits)
    }

    pub(crate) fn new(mut words: Cow<'a, [u32]>, limits: &Limits) -> Result<Self, Error> {
        let start: Vec<u8> = words
            .iter()
            .take(HEADER_WORDS)
            .flat_map(|word| word.to_le_bytes())
            .collect();
        let byte_order = header(&start)?;
        limits.check(Limit::InputBytes, size_of_val(&*words))?;
        if byte_order == ByteOrder::Big {
            words
                .to_mut()
                .iter_mut()
                .for_each(|word| *word = word.swap_bytes());
        }
        Self {
            words,
            byte_order,
            limits: *limits,
        }
        .framed()
    }

    fn framed(self) -> Result<Self, Error> {
        let (mut at, mut index) = (HEADER_WORDS, 0);
        while let Some(&first) = self.words.get(at) {
            let (declared, left) = ((first >> 16) as usize, self.words.len() - at);
            if declared == 0 || declared > left {
                let kind = match declared {
                    0 => ErrorKind::ZeroWordCount,
                    _ => ErrorKind::TruncatedInstruction { declared, left },
                };
                return Err(Error::new(
                    kind,
                    Location::Instruction {
                        offset: 4 * at as u32,
                        index,
                    },
                ));
            }
            at += declared;
            index += 1;
        }
        self.limits.check(Limit::Instructions, index as usize)?;
        Ok(self)
    }

    /// The version of SPIR-V.
    pub fn version(&self) -> Version {
        Version::from_word(self.words[1])
    }

    /// The generator word: a registered tool's number in the high half, its version in the low half.
    pub fn generator(&self) -> u32 {
        self.words[2]
    }

    /// The number that the header says all ids are below. It is input: never allocate by it.
    pub fn bound(&self) -> u32 {
        self.words[3]
    }

    /// The header's last word, which is reserved and should be 0.
    pub fn schema(&self) -> u32 {
        self.words[4]
    }

    /// The byte order that the module was read in, and that [`Module::to_bytes`] writes.
    pub fn byte_order(&self) -> ByteOrder {
        self.byte_order
    }

    /// The same module, to be written in another byte order.
    #[must_use]
    pub fn with_byte_order(self, byte_order: ByteOrder) -> Self {
        Self { byte_order, ..self }
    }

    /// The limits that the module was read with.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// All the words, the header's too, as a driver takes them.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The bytes that the module was read from.
    pub fn to_bytes(&self) -> Vec<u8> {
        let bytes = match self.byte_order {
            ByteOrder::Little => u32::to_le_bytes,
            ByteOrder::Big => u32::to_be_bytes,
        };
        self.words.iter().copied().flat_map(bytes).collect()
    }

    /// The instructions, in order.
    #[inline]
    pub fn instructions(&self) -> Instructions<'_> {
        Instructions {
            rest: &self.words[HEADER_WORDS..],
            offset: 4 * HEADER_WORDS as u32,
            index: 0,
        }
    }
}

/// The instructions of a [`Module`].
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    rest: &'a [u32],
    offset: u32,
    index: u32,
}

impl<'a> Instructions<'a> {
    /// The words of the instructions that are still to come.
    pub(crate) fn words(&self) -> &'a [u32] {
        self.rest
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Instruction<'a>;

    #[inline]
    fn next(&mut self) -> Option<Instruction<'a>> {
        let (&first, after) = self.rest.split_first()?;
        let (operands, rest) = after.split_at_checked(((first >> 16) as usize).wrapping_sub(1))?;
        let Self { offset, index, .. } = *self;
        *self = Self {
            rest,
            offset: offset + 4 * (first >> 16),
            index: index + 1,
        };
        Some(Instruction {
            opcode: first as u16,
            operands,
            offset,
            index,
        })
    }
}

/// One instruction, borrowed from its module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction<'a> {
    /// The opcode, known or not.
    pub opcode: u16,
    /// Every word after the first, the result type and the result id included.
    pub operands: &'a [u32],
    /// Bytes from the start of the module.
    pub offset: u32,
    /// How many instructions come before it.
    pub index: u32,
}

impl Instruction<'_> {
    /// The opcode, if the [`spirv`] crate has a name for it.
    #[inline]
    pub fn op(&self) -> Option<Op> {
        // `Op::from_u32` tries its ranges one by one, which is several times as slow as a table.
        static COMMON: LazyLock<[Option<Op>; 512]> =
            LazyLock::new(|| std::array::from_fn(|at| Op::from_u32(at as u32)));
        COMMON
            .get(usize::from(self.opcode))
            .copied()
            .unwrap_or_else(|| Op::from_u32(self.opcode.into()))
    }

    /// The grammar's row for the opcode.
    #[inline]
    pub fn grammar(&self) -> Option<&'static grammar::Entry> {
        grammar::instruction(self.opcode)
    }

    /// The type of the result, if the opcode is known and has one.
    pub fn result_type(&self) -> Option<Id> {
        self.operands
            .first()
            .filter(|_| self.grammar().is_some_and(|g| g.has_result_type()))
            .copied()
            .map(Id)
    }

    /// The id that this defines, if the opcode is known and has one.
    pub fn result_id(&self) -> Option<Id> {
        self.operands
            .get(self.grammar()?.result_position()?)
            .copied()
            .map(Id)
    }

    /// The string that starts at operand `position`, and the position after it. Bytes that are not UTF-8
    /// become U+FFFD. `None` if no NUL ends it.
    pub fn string(&self, position: usize) -> Option<(String, usize)> {
        let words = self.operands.get(position..)?;
        let length = string_length(words)?;
        Some((string(&words[..length]), position + length))
    }

    /// Where it is.
    pub fn location(&self) -> Location {
        Location::Instruction {
            offset: self.offset,
            index: self.index,
        }
    }

    #[cold]
    pub(crate) fn error(&self, kind: impl Into<ErrorKind>) -> Error {
        Error::new(kind.into(), self.location())
    }
}

/// How many words the string at the start of `words` takes.
pub(crate) fn string_length(words: &[u32]) -> Option<usize> {
    words
        .iter()
        .position(|word| word.to_le_bytes().contains(&0))
        .map(|last| last + 1)
}

/// The text in `words`, up to the first NUL.
pub(crate) fn string(words: &[u32]) -> String {
    let mut bytes = Vec::with_capacity(size_of_val(words));
    words
        .iter()
        .for_each(|word| bytes.extend_from_slice(&word.to_le_bytes()));
    bytes.truncate(bytes.iter().position(|&byte| byte == 0).unwrap_or(bytes.len()));
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
