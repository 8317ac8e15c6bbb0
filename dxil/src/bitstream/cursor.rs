//! Walks the entries of a bitstream.

use super::{
    CHAR6, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, Field, MAGIC, MAX_DEPTH,
    PLAIN_RECORD, TOP_WIDTH,
    bits::{Bits, OVERFLOWED},
};
use crate::{Error, ErrorKind, Result, code, ids::Span};

/// Every block and every function takes a look at the shared abbreviations, so there may not be many.
/// DXC's have 80 fields in all.
const MAX_SHARED_FIELDS: usize = 512;

/// What a cursor finds next.
pub(crate) enum Entry {
    /// A block, which the caller must enter or skip.
    Block(Header),
    /// The end of the innermost block.
    End,
    /// The definition of an abbreviation.
    Abbreviation(Span),
    /// A record with this code.
    Record(u32),
}

/// A block, and where its contents are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Header {
    pub id: u32,
    pub width: u32,
    start: u64,
    end: u64,
}

/// The abbreviations that block 0 defines for other blocks.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shared {
    fields: Vec<Field>,
    owners: Vec<(u32, Span)>,
}

/// What a cursor allocates, kept for the next one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Buffers {
    /// Its fields go on with those of the blocks' own abbreviations.
    pub shared: Shared,
    operands: Vec<u64>,
    /// The abbreviations of all open blocks.
    active: Vec<Span>,
    outer: Vec<Frame>,
}

#[derive(Clone, Copy, Debug)]
struct Frame {
    header: Header,
    first_active: usize,
}

pub(crate) struct Cursor<'a> {
    bits: Bits<'a>,
    buffers: &'a mut Buffers,
    frame: Frame,
    /// The bitcode's offset in its file.
    base: u32,
    entry_start: u64,
    /// How many more operands may be read. Literals and fields of width 0 cost no bits.
    budget: u64,
    /// In block 0, the block that abbreviations are being defined for.
    target: Option<u32>,
    operand_count: usize,
    /// The id that the last entry began with.
    id: u64,
}

impl<'a> Cursor<'a> {
    /// At the first entry of `bitcode`, which is at `base` in its file.
    pub fn new(bitcode: &'a [u8], base: u32, buffers: &'a mut Buffers) -> Result<Self> {
        if !bitcode.starts_with(&MAGIC) {
            return Err(ErrorKind::NotBitcode.at_byte(base));
        }
        buffers.shared.fields.clear();
        buffers.shared.owners.clear();
        let whole = Header {
            id: u32::MAX,
            width: TOP_WIDTH,
            start: 32,
            end: bitcode.len() as u64 * 8,
        };
        Ok(Self::around(bitcode, base, whole, buffers))
    }

    /// Inside a block that an earlier cursor skipped.
    pub fn resume(
        bitcode: &'a [u8],
        base: u32,
        block: Header,
        shared: &Shared,
        buffers: &'a mut Buffers,
    ) -> Result<Self> {
        let used = shared
            .owners
            .last()
            .map_or(0, |(_, span)| span.start + span.length);
        buffers.shared.fields.clear();
        buffers
            .shared
            .fields
            .extend_from_slice(&shared.fields[..used as usize]);
        buffers.shared.owners.clone_from(&shared.owners);
        let mut cursor = Self::around(bitcode, base, block, buffers);
        cursor.enter(block)?;
        Ok(cursor)
    }

    fn around(bitcode: &'a [u8], base: u32, header: Header, buffers: &'a mut Buffers) -> Self {
        buffers.active.clear();
        buffers.outer.clear();
        Self {
            bits: Bits::new(bitcode, header.start),
            buffers,
            frame: Frame {
                header,
                first_active: 0,
            },
            base,
            entry_start: header.start,
            budget: (header.end - header.start) / 2 + 256,
            target: None,
            operand_count: 0,
            id: 0,
        }
    }

    /// The last record's operands.
    #[inline]
    pub fn operands(&self) -> &[u64] {
        &self.buffers.operands[..self.operand_count]
    }

    /// The id of the last record's abbreviation.
    pub fn abbreviation(&self) -> Option<u32> {
        (self.id >= FIRST_ABBREVIATION).then_some(self.id as u32)
    }

    pub fn fields(&self, abbreviation: Span) -> &[Field] {
        abbreviation.of(&self.buffers.shared.fields)
    }

    /// The byte of the file in which the last entry starts.
    #[inline]
    pub fn offset(&self) -> u32 {
        self.base.saturating_add((self.entry_start / 8) as u32)
    }

    /// The byte of the bitcode that comes next, outside any block.
    pub fn next_byte(&self) -> usize {
        (self.bits.position / 8) as usize
    }

    /// An error at the last entry.
    #[cold]
    pub fn fault(&self, kind: impl Into<ErrorKind>) -> Error {
        kind.into().at_byte(self.offset())
    }

    pub fn enter(&mut self, block: Header) -> Result<()> {
        if self.buffers.outer.len() == MAX_DEPTH {
            return Err(self.fault(ErrorKind::Malformed("blocks are nested too deeply")));
        }
        let Buffers {
            shared,
            active,
            outer,
            ..
        } = &mut *self.buffers;
        outer.push(self.frame);
        self.frame = Frame {
            header: block,
            first_active: active.len(),
        };
        active.extend(
            shared
                .owners
                .iter()
                .filter(|(id, _)| *id == block.id)
                .map(|(_, span)| *span),
        );
        self.target = None;
        Ok(())
    }

    pub fn skip(&mut self, block: Header) {
        self.bits.position = block.end;
    }

    /// The code of the block's next record, or `None` at its end. Blocks inside it are skipped.
    #[inline]
    pub fn next_record(&mut self) -> Result<Option<u32>> {
        loop {
            match self.next()? {
                Entry::Record(code) => return Ok(Some(code)),
                Entry::End => return Ok(None),
                Entry::Block(block) => self.skip(block),
                Entry::Abbreviation(_) => {}
            }
        }
    }

    #[inline]
    pub fn next(&mut self) -> Result<Entry> {
        self.next_wanted(|_| true)
    }

    /// As [`next`](Self::next), but a record whose code is not wanted may come without its operands.
    #[inline]
    pub fn next_wanted(&mut self, is_wanted: impl Fn(u32) -> bool) -> Result<Entry> {
        self.entry_start = self.bits.position;
        self.id = self.bits.fixed(self.frame.header.width);
        let code = match self.id {
            END_BLOCK => return self.leave(),
            ENTER_BLOCK => return self.header().map(Entry::Block),
            DEFINE_ABBREVIATION => return self.define().map(Entry::Abbreviation),
            PLAIN_RECORD => self.plain(is_wanted)?,
            id => self.abbreviated(id)?,
        };
        self.check_position()?;
        if self.frame.header.id == code::block::INFO && code == code::info::SET_BLOCK {
            self.target = self.operands().first().map(|&block| block as u32);
        }
        Ok(Entry::Record(code))
    }

    #[inline]
    fn check_position(&self) -> Result<()> {
        match self.bits.position {
            position if position <= self.frame.header.end => Ok(()),
            OVERFLOWED.. => Err(self.fault(ErrorKind::Malformed("a number has more than 64 bits"))),
            _ => Err(self.fault(ErrorKind::Truncated)),
        }
    }

    /// Makes room for `count` more operands after the first `kept`.
    #[inline]
    fn reserve(&mut self, kept: usize, count: u64) -> Result<()> {
        let Some(budget) = self.budget.checked_sub(count) else {
            return Err(self.fault(ErrorKind::Malformed(
                "a record has more operands than the bitcode has room for",
            )));
        };
        self.budget = budget;
        self.operand_count = kept + count as usize;
        if self.buffers.operands.len() < self.operand_count {
            self.buffers.operands.resize(self.operand_count, 0);
        }
        Ok(())
    }

    #[inline]
    fn plain(&mut self, is_wanted: impl Fn(u32) -> bool) -> Result<u32> {
        let mut bits = self.bits;
        let code = u32::try_from(bits.vbr(6)).unwrap_or(u32::MAX);
        let count = bits.vbr(6);
        self.reserve(0, count)?;
        if is_wanted(code) {
            for operand in &mut self.buffers.operands[..self.operand_count] {
                *operand = bits.vbr(6);
            }
        } else {
            bits.skip_vbr6(count);
        }
        self.bits = bits;
        Ok(code)
    }

    fn abbreviated(&mut self, id: u64) -> Result<u32> {
        let own = &self.buffers.active[self.frame.first_active..];
        let Some(&abbreviation) = own.get((id - FIRST_ABBREVIATION) as usize) else {
            return Err(self.fault(ErrorKind::NoSuch {
                what: "abbreviation",
                number: id,
            }));
        };
        self.reserve(0, u64::from(abbreviation.length) - 1)?;

        let mut bits = self.bits;
        let fields = abbreviation.of(&self.buffers.shared.fields);
        let (singles, rest) = match *fields {
            [ref singles @ .., Field::Array, element] => (singles, Some(element)),
            [ref singles @ .., Field::Blob] => (singles, Some(Field::Blob)),
            _ => (fields, None),
        };
        let code = single(&mut bits, singles[0]);
        for (operand, &field) in self.buffers.operands.iter_mut().zip(&singles[1..]) {
            *operand = single(&mut bits, field);
        }

        if let Some(element) = rest {
            let kept = singles.len() - 1;
            self.reserve(kept, bits.vbr(6))?;
            many(
                &mut bits,
                element,
                &mut self.buffers.operands[kept..self.operand_count],
            );
        }
        self.bits = bits;
        Ok(u32::try_from(code).unwrap_or(u32::MAX))
    }

    fn header(&mut self) -> Result<Header> {
        let id = self.bits.vbr(8);
        let width = self.bits.vbr(4);
        self.bits.align();
        let words = self.bits.fixed(32);
        self.check_position()?;

        let start = self.bits.position;
        let end = start + words * 32;
        if end > self.frame.header.end {
            return Err(self.fault(ErrorKind::Truncated));
        }
        match (u32::try_from(id), width) {
            (Ok(id), 2..=32) => Ok(Header {
                id,
                width: width as u32,
                start,
                end,
            }),
            _ => Err(self.fault(ErrorKind::Malformed("a block's id or its width is out of range"))),
        }
    }

    fn leave(&mut self) -> Result<Entry> {
        self.bits.align();
        self.check_position()?;
        let outer = self
            .buffers
            .outer
            .pop()
            .filter(|_| self.bits.position == self.frame.header.end);
        let Some(outer) = outer else {
            return Err(self.fault(ErrorKind::Malformed("a block ends before its stated length")));
        };
        self.buffers.active.truncate(self.frame.first_active);
        self.frame = outer;
        Ok(Entry::End)
    }

    fn define(&mut self) -> Result<Span> {
        let start = self.buffers.shared.fields.len();
        for _ in 0..self.bits.vbr(5) {
            let field = self.field()?;
            self.check_position()?;
            self.buffers.shared.fields.push(field);
        }
        let span = Span::between(start, self.buffers.shared.fields.len());
        Field::check(self.fields(span)).map_err(|kind| self.fault(kind))?;

        match self.target {
            _ if self.frame.header.id != code::block::INFO => self.buffers.active.push(span),
            Some(block) if self.buffers.shared.fields.len() <= MAX_SHARED_FIELDS => {
                self.buffers.shared.owners.push((block, span));
            }
            _ => {
                return Err(self.fault(ErrorKind::Malformed(
                    "block 0 has too many abbreviations, or one for no block",
                )));
            }
        }
        Ok(span)
    }

    fn field(&mut self) -> Result<Field> {
        if self.bits.fixed(1) == 1 {
            return Ok(Field::Literal(self.bits.vbr(8)));
        }
        let encoding = self.bits.fixed(3);
        let mut width = || u8::try_from(self.bits.vbr(5)).unwrap_or(u8::MAX);
        Ok(match encoding {
            1 => Field::Fixed(width()),
            2 => Field::Vbr(width()),
            3 => Field::Array,
            4 => Field::Char6,
            5 => Field::Blob,
            number => {
                return Err(self.fault(ErrorKind::NoSuch {
                    what: "encoding",
                    number,
                }));
            }
        })
    }
}

#[inline(always)]
fn single(bits: &mut Bits<'_>, field: Field) -> u64 {
    match field {
        Field::Literal(value) => value,
        Field::Fixed(width) => bits.fixed(width.into()),
        Field::Vbr(0) | Field::Array | Field::Blob => 0,
        Field::Vbr(width) => bits.vbr(width.into()),
        Field::Char6 => CHAR6[bits.fixed(6) as usize].into(),
    }
}

/// The common elements have loops of their own, with no test of the field inside.
#[inline(always)]
fn many(bits: &mut Bits<'_>, element: Field, operands: &mut [u64]) {
    match element {
        Field::Fixed(width) => operands.fill_with(|| bits.fixed(width.into())),
        Field::Char6 => operands.fill_with(|| single(bits, Field::Char6)),
        Field::Blob => {
            bits.align();
            operands.fill_with(|| bits.fixed(8));
            bits.align();
        }
        _ => operands.fill_with(|| single(bits, element)),
    }
}
