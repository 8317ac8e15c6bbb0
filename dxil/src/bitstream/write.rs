//! From a [`Tree`] to bytes.

use std::collections::HashMap;

use shader_common::Location;

use super::{
    Block, CHAR6, DEFINE_ABBREVIATION, END_BLOCK, ENTER_BLOCK, FIRST_ABBREVIATION, Field, Item, MAGIC,
    MAX_DEPTH, PLAIN_RECORD, Record, TOP_WIDTH, Tree,
};
use crate::{ErrorKind, Result, code};

impl Tree {
    /// The bitcode. A tree that was read gives the bytes that it came from, provided that they held each
    /// number in its shortest form and padded with zeros, as every known writer does.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut writer = Writer {
            out: Out {
                bytes: MAGIC.to_vec(),
                pending: 0,
                pending_bits: 0,
            },
            shared: HashMap::new(),
        };
        for block in &self.blocks {
            writer
                .block(block, TOP_WIDTH, 1)
                .map_err(|kind| kind.at(Location::Unknown))?;
        }
        writer.out.bytes.extend_from_slice(&self.trailing);
        Ok(writer.out.bytes)
    }
}

struct Writer<'a> {
    out: Out,
    shared: HashMap<u64, Vec<&'a [Field]>>,
}

impl<'a> Writer<'a> {
    fn block(&mut self, block: &'a Block, outer_width: u32, depth: usize) -> Result<(), ErrorKind> {
        if depth > MAX_DEPTH || !(2..=32).contains(&block.width) {
            return Err(ErrorKind::Malformed(
                "a block is nested too deeply, or its width is not 2 to 32",
            ));
        }
        self.out.fixed(ENTER_BLOCK, outer_width);
        self.out.vbr(block.id.into(), 8);
        self.out.vbr(block.width.into(), 4);
        self.out.align();
        self.out.fixed(0, 32);
        let start = self.out.bytes.len();

        self.items(block, depth)?;
        self.out.fixed(END_BLOCK, block.width);
        self.out.align();
        let words = ((self.out.bytes.len() - start) / 4) as u32;
        self.out.bytes[start - 4..start].copy_from_slice(&words.to_le_bytes());
        Ok(())
    }

    fn items(&mut self, block: &'a Block, depth: usize) -> Result<(), ErrorKind> {
        let inherited = self.shared.get(&block.id.into()).map_or(0, Vec::len);
        let mut own: Vec<&[Field]> = Vec::new();
        let mut target = None;
        for item in &block.items {
            match item {
                Item::Block(inner) => self.block(inner, block.width, depth + 1)?,
                Item::Abbreviation(fields) => {
                    Field::check(fields)?;
                    self.out.definition(fields, block.width);
                    match target {
                        Some(target) => self.shared.entry(target).or_default().push(fields),
                        None => own.push(fields),
                    }
                }
                Item::Record(record) => {
                    if block.id == code::block::INFO && record.code == code::info::SET_BLOCK {
                        target = record.operands.first().copied();
                    }
                    let id = record
                        .abbreviation
                        .map(u64::from)
                        .filter(|id| id >> block.width == 0);
                    let abbreviation = id.and_then(|id| {
                        let index = id.checked_sub(FIRST_ABBREVIATION)? as usize;
                        let fields = match index.checked_sub(inherited) {
                            Some(index) => *own.get(index)?,
                            None => self.shared[&block.id.into()][index],
                        };
                        fits(record, fields).then_some((id, fields))
                    });
                    self.out.record(record, abbreviation, block.width);
                }
            }
        }
        Ok(())
    }
}

/// The fields that hold one value each, and the field of all later values.
fn split(fields: &[Field]) -> (&[Field], Option<Field>) {
    match *fields {
        [ref singles @ .., Field::Array, element] => (singles, Some(element)),
        [ref singles @ .., Field::Blob] => (singles, Some(Field::Fixed(8))),
        _ => (fields, None),
    }
}

fn values(record: &Record) -> impl Iterator<Item = u64> {
    std::iter::once(record.code.into()).chain(record.operands.iter().copied())
}

fn char6(value: u64) -> Option<u64> {
    CHAR6
        .iter()
        .position(|&letter| u64::from(letter) == value)
        .map(|index| index as u64)
}

fn fits(record: &Record, fields: &[Field]) -> bool {
    let (singles, rest) = split(fields);
    let holds = |(index, value): (usize, u64)| match singles.get(index).copied().or(rest) {
        Some(Field::Literal(literal)) => value == literal,
        Some(Field::Fixed(width)) => value >> width == 0,
        Some(Field::Vbr(width)) => width != 0 || value == 0,
        Some(Field::Char6) => char6(value).is_some(),
        Some(Field::Array | Field::Blob) | None => false,
    };
    record.operands.len() + 1 >= singles.len() && values(record).enumerate().all(holds)
}

struct Out {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl Out {
    fn fixed(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    fn vbr(&mut self, mut value: u64, width: u32) {
        let more = 1 << (width - 1);
        while value >= more {
            self.fixed(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.fixed(value, width);
    }

    fn align(&mut self) {
        self.fixed(0, (32 - self.pending_bits) % 32);
    }

    fn definition(&mut self, fields: &[Field], width: u32) {
        self.fixed(DEFINE_ABBREVIATION, width);
        self.vbr(fields.len() as u64, 5);
        for &field in fields {
            let (encoding, width) = match field {
                Field::Literal(value) => {
                    self.fixed(1, 1);
                    self.vbr(value, 8);
                    continue;
                }
                Field::Fixed(width) => (1, Some(width)),
                Field::Vbr(width) => (2, Some(width)),
                Field::Array => (3, None),
                Field::Char6 => (4, None),
                Field::Blob => (5, None),
            };
            self.fixed(encoding << 1, 4);
            if let Some(width) = width {
                self.vbr(width.into(), 5);
            }
        }
    }

    fn record(&mut self, record: &Record, abbreviation: Option<(u64, &[Field])>, width: u32) {
        let Some((id, fields)) = abbreviation else {
            self.fixed(PLAIN_RECORD, width);
            self.vbr(record.code.into(), 6);
            self.vbr(record.operands.len() as u64, 6);
            record.operands.iter().for_each(|&operand| self.vbr(operand, 6));
            return;
        };
        self.fixed(id, width);
        let (singles, rest) = split(fields);
        for (&field, value) in singles.iter().zip(values(record)) {
            self.single(field, value);
        }

        let Some(element) = rest else { return };
        let is_blob = fields.last() == Some(&Field::Blob);
        let elements = &record.operands[singles.len() - 1..];
        self.vbr(elements.len() as u64, 6);
        if is_blob {
            self.align();
        }
        elements.iter().for_each(|&value| self.single(element, value));
        if is_blob {
            self.align();
        }
    }

    fn single(&mut self, field: Field, value: u64) {
        match field {
            Field::Literal(_) | Field::Vbr(0) | Field::Array | Field::Blob => {}
            Field::Fixed(width) => self.fixed(value, width.into()),
            Field::Vbr(width) => self.vbr(value, width.into()),
            Field::Char6 => self.fixed(char6(value).unwrap_or_default(), 6),
        }
    }
}
