//! Operands.
//!
//! An operand word holds the components in bits 11:0, the kind in 19:12, the number of indices in 21:20 and
//! their forms in 30:22. An extension word may follow it, and then come the indices or the values.

use shader_common::Location;

use super::Words;
use crate::sm4::{
    Components, DecodeError, DecodeErrorKind, Mask, MinPrecision, Modifier, OperandKind, Swizzle,
    token::{EXTENDED, bits},
};

/// How deeply relative indices may nest. `cb0[r0.x]` has depth 1; compilers go to 2.
pub const MAX_INDEX_DEPTH: usize = 8;

/// Bits 3:0 of most destinations, and of most sources.
const FOUR_BY_MASK: u32 = 0b0010;
const FOUR_BY_SWIZZLE: u32 = 0b0110;
const FOUR_BY_SELECT: u32 = 0b1010;
/// The bits that hold a mask, a swizzle or one component.
const SELECTION: u32 = 0xff0;
/// The other bits of a temporary that has one constant index and no extension.
const TEMP: u32 = 1 << 20;

/// A register or an immediate.
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a> {
    token: u32,
    /// Bits 17:6 of the extension word.
    extension: u16,
    kind: OperandKind,
    /// An immediate's values, or the constant part of each index.
    values: [u32; 4],
    /// If an index is relative, the words from the first index on.
    index_words: Words<'a>,
}

impl<'a> Operand<'a> {
    /// The register file, or the kind of immediate.
    #[inline]
    pub fn kind(&self) -> OperandKind {
        self.kind
    }

    /// The components, as they are encoded.
    #[inline]
    pub fn components(&self) -> Components {
        let selection = bits(self.token, 4, 8) as u8;
        match (bits(self.token, 0, 2), bits(self.token, 2, 2)) {
            (0, _) => Components::None,
            (1, _) => Components::Scalar,
            (_, 0) => Components::Mask(Mask::from_bits(selection & 15)),
            (_, 1) => Components::Swizzle(Swizzle::from_bits(selection)),
            _ => Components::Select(selection & 3),
        }
    }

    /// The components that a destination writes or a declaration covers. See [`Components::mask`].
    #[inline(always)]
    pub fn mask(&self) -> Mask {
        match self.token & 15 {
            FOUR_BY_MASK => Mask::from_bits(bits(self.token, 4, 4) as u8),
            _ => self.components().mask(),
        }
    }

    /// The component that a source gives at each position. See [`Components::swizzle`].
    #[inline(always)]
    pub fn swizzle(&self) -> Swizzle {
        match self.token & 15 {
            FOUR_BY_SWIZZLE => Swizzle::from_bits(bits(self.token, 4, 8) as u8),
            _ => self.components().swizzle(),
        }
    }

    /// Negation and absolute value.
    #[inline]
    pub fn modifier(&self) -> Modifier {
        match self.extension & 3 {
            0 => Modifier::None,
            1 => Modifier::Neg,
            2 => Modifier::Abs,
            _ => Modifier::AbsNeg,
        }
    }

    /// The least precision that the value needs.
    #[inline]
    pub fn min_precision(&self) -> MinPrecision {
        MinPrecision((self.extension >> 8 & 7) as u8)
    }

    /// Whether the index of a resource may differ between the invocations of one draw or dispatch.
    #[inline]
    pub fn is_non_uniform(&self) -> bool {
        self.extension >> 11 & 1 != 0
    }

    /// The number of indices, 0 to 3. A register's number is an index: `cb0[4]` has two.
    #[inline]
    pub fn index_count(&self) -> usize {
        bits(self.token, 20, 2) as usize
    }

    /// The constant part of index `n`: 0 if it has none, or if there is no such index.
    #[inline]
    pub fn index(&self, n: usize) -> u32 {
        if n < self.index_count() { self.values[n] } else { 0 }
    }

    /// Whether any index has a relative part.
    #[inline]
    pub fn has_relative(&self) -> bool {
        !self.index_words.is_empty()
    }

    /// The register that is added to index `n`.
    #[inline]
    pub fn relative(&self, n: usize) -> Option<Operand<'a>> {
        if self.is_relative(n) {
            self.decode_relative(n)
        } else {
            None
        }
    }

    /// Whether index `n` has a relative part.
    #[inline]
    pub fn is_relative(&self, n: usize) -> bool {
        n < self.index_count() && matches!(index_form(self.token, n), 2 | 3)
    }

    /// The four words of an immediate. One 32-bit value fills all four; one double, low word first, fills
    /// both pairs.
    #[inline]
    pub fn values(&self) -> [u32; 4] {
        self.values
    }

    fn decode_relative(&self, n: usize) -> Option<Operand<'a>> {
        let mut words = self.index_words;
        for before in 0..n {
            read_index(&mut words, index_form(self.token, before), 0).ok()?;
        }
        read_index(&mut words, index_form(self.token, n), 0).ok()?.1
    }
}

/// Reads the operands of one instruction.
#[derive(Clone, Debug)]
pub struct Operands<'a> {
    rest: Words<'a>,
    offset: u32,
    index: u32,
}

impl<'a> Operands<'a> {
    #[inline]
    pub(in crate::sm4) fn new(rest: Words<'a>, offset: u32, index: u32) -> Self {
        Self { rest, offset, index }
    }

    /// The next operand.
    #[inline(always)]
    pub fn read(&mut self) -> Result<Operand<'a>, DecodeError> {
        match self.read_plain() {
            Some(operand) => Ok(operand),
            None => self.read_any(),
        }
    }

    /// The next operand, if it is like those that make up most code: 32-bit values, or a register with up
    /// to two constant indices. Otherwise nothing is read. This is the quick part of [`Operands::read`].
    #[inline(always)]
    pub fn read_plain(&mut self) -> Option<Operand<'a>> {
        read_plain(&mut self.rest)
    }

    /// The next operand's number and swizzle, if it is a temporary source with no modifier, as half of all
    /// operands are. Otherwise nothing is read.
    #[inline(always)]
    pub fn read_temp_source(&mut self) -> Option<(u32, Swizzle)> {
        let mut rest = self.rest;
        let [token, number] = rest.take()?;
        let selection = bits(token, 4, 8) as u8;
        let swizzle = if token & !SELECTION == TEMP | FOUR_BY_SWIZZLE {
            Swizzle::from_bits(selection)
        } else if token & !SELECTION == TEMP | FOUR_BY_SELECT {
            Swizzle::splat(selection)
        } else {
            return None;
        };
        self.rest = rest;
        Some((number, swizzle))
    }

    /// As [`Operands::read_temp_source`], for a destination and its mask.
    #[inline(always)]
    pub fn read_temp_destination(&mut self) -> Option<(u32, Mask)> {
        let mut rest = self.rest;
        let [token, number] = rest
            .take()
            .filter(|[token, _]| token & !SELECTION == TEMP | FOUR_BY_MASK)?;
        self.rest = rest;
        Some((number, Mask::from_bits(bits(token, 4, 4) as u8)))
    }

    /// The words that have not been read.
    #[inline]
    pub fn rest(&self) -> Words<'a> {
        self.rest
    }

    #[inline(never)]
    fn read_any(&mut self) -> Result<Operand<'a>, DecodeError> {
        read_operand(&mut self.rest, 0).map_err(|kind| self.error(kind))
    }

    #[inline]
    pub(super) fn word(&mut self) -> Result<u32, DecodeError> {
        take(&mut self.rest)
            .map(|[word]| word)
            .map_err(|kind| self.error(kind))
    }

    #[inline]
    pub(super) fn words(&mut self, count: u32) -> Result<Words<'a>, DecodeError> {
        let (words, rest) = self
            .rest
            .split(count as usize)
            .ok_or_else(|| self.error(DecodeErrorKind::Truncated))?;
        self.rest = rest;
        Ok(words)
    }

    #[inline]
    pub(super) fn error(&self, kind: DecodeErrorKind) -> DecodeError {
        DecodeError::new(
            kind,
            Location::Instruction {
                offset: self.offset,
                index: self.index,
            },
        )
    }
}

#[inline(always)]
fn read_plain<'a>(rest: &mut Words<'a>) -> Option<Operand<'a>> {
    let mut words = *rest;
    let [token] = words.take()?;
    let mut extension = 0;
    if token & EXTENDED != 0 {
        let [word] = words.take().filter(|[word]| word & (EXTENDED | 0x3f3f) == 1)?;
        extension = bits(word, 6, 12) as u16;
    }
    let (kind, values) = match bits(token, 20, 11) {
        _ if is_malformed(token) => return None,
        1 if bits(token, 12, 8) == 0 => (OperandKind::Temp, words.take().map(|[first]| [first, 0, 0, 0])?),
        1 => (
            register_kind(token)?,
            words.take().map(|[first]| [first, 0, 0, 0])?,
        ),
        2 => (
            register_kind(token)?,
            words.take().map(|[first, second]| [first, second, 0, 0])?,
        ),
        _ if token == 0x4001 => (OperandKind::Immediate32, words.take().map(|[all]| [all; 4])?),
        _ if token == 0x4002 => (OperandKind::Immediate32, words.take()?),
        0 => (register_kind(token)?, [0; 4]),
        _ => return None,
    };
    *rest = words;
    Some(Operand {
        token,
        extension,
        kind,
        values,
        index_words: Words::default(),
    })
}

#[inline(always)]
fn register_kind(token: u32) -> Option<OperandKind> {
    OperandKind::from_code(bits(token, 12, 8)).filter(|kind| !kind.is_immediate())
}

/// Whether bits 3:0 ask for N components, or for a fourth way to choose among four. No compiler does either.
#[inline]
fn is_malformed(token: u32) -> bool {
    0b1100_1000_1000_1000 >> (token & 15) & 1 != 0
}

fn index_form(token: u32, n: usize) -> u32 {
    bits(token, 22 + 3 * n as u32, 3)
}

#[inline]
fn take<const N: usize>(words: &mut Words<'_>) -> Result<[u32; N], DecodeErrorKind> {
    words.take().ok_or(DecodeErrorKind::Truncated)
}

fn read_operand<'a>(words: &mut Words<'a>, depth: usize) -> Result<Operand<'a>, DecodeErrorKind> {
    let [token] = take(words)?;
    let code = bits(token, 12, 8);
    let kind = OperandKind::from_code(code).ok_or(DecodeErrorKind::UnknownOperandKind(code))?;
    let index_count = bits(token, 20, 2) as usize;
    if is_malformed(token)
        || (kind.is_immediate() && (index_count != 0 || token & 3 == 0))
        || (0..index_count).any(|n| index_form(token, n) > 4)
    {
        return Err(DecodeErrorKind::MalformedOperand(token));
    }
    let extension = read_extension(words, token)?;
    let values = match (kind, token & 3) {
        (OperandKind::Immediate32, 1) => take(words).map(|[value]| [value; 4])?,
        (OperandKind::Immediate64, 1) => take(words).map(|[low, high]| [low, high, low, high])?,
        (OperandKind::Immediate32 | OperandKind::Immediate64, _) => take(words)?,
        _ => [0; 4],
    };
    let mut operand = Operand {
        token,
        extension,
        kind,
        values,
        index_words: Words::default(),
    };
    let index_words = *words;
    for n in 0..index_count {
        let (constant, relative) = read_index(words, index_form(token, n), depth)?;
        operand.values[n] = constant;
        if relative.is_some() {
            operand.index_words = index_words;
        }
    }
    Ok(operand)
}

fn read_extension(words: &mut Words<'_>, mut last: u32) -> Result<u16, DecodeErrorKind> {
    let mut extension = 0;
    while last & EXTENDED != 0 {
        [last] = take(words)?;
        match bits(last, 0, 6) {
            0 => {}
            1 if bits(last, 6, 8) <= 3 => extension |= bits(last, 6, 12) as u16,
            _ => return Err(DecodeErrorKind::UnknownExtension(last)),
        }
    }
    Ok(extension)
}

#[inline(always)]
fn read_index<'a>(
    words: &mut Words<'a>,
    form: u32,
    depth: usize,
) -> Result<(u32, Option<Operand<'a>>), DecodeErrorKind> {
    match form {
        0 => Ok((take::<1>(words)?[0], None)),
        2 | 3 if depth >= MAX_INDEX_DEPTH => Err(DecodeErrorKind::IndexTooDeep),
        2 | 3 => {
            let [constant] = if form == 3 { take(words)? } else { [0] };
            Ok((
                constant,
                Some(read_plain(words).map_or_else(|| read_operand(words, depth + 1), Ok)?),
            ))
        }
        _ => Err(DecodeErrorKind::WideIndex),
    }
}
