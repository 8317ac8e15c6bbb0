//! A whole bitstream as an owned model.

use shader_common::{Limit, Limits};

use super::{Buffers, Cursor, ENTER_BLOCK, Entry, Field, Header};
use crate::Result;

/// All of a bitstream.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Tree {
    /// The outermost blocks. DXIL has one, the module.
    pub blocks: Vec<Block>,
    /// What follows the last block.
    pub trailing: Vec<u8>,
}

/// A block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Block {
    /// What it holds: 8 is the module, 11 constants, 12 a function, 15 metadata, 17 types.
    pub id: u32,
    /// How many bits each of its entries starts with.
    pub width: u32,
    /// Its entries.
    pub items: Vec<Item>,
}

/// An entry of a block.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Item {
    /// A block inside it.
    Block(Block),
    /// An abbreviation, which takes the next id from 4 on. Those in block 0 are for other blocks.
    Abbreviation(Vec<Field>),
    /// A record.
    Record(Record),
}

/// A record.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Record {
    /// What it says, within its block.
    pub code: u32,
    /// Its numbers.
    pub operands: Vec<u64>,
    /// The id of the abbreviation that stores it. A record that does not fit that is written in full.
    pub abbreviation: Option<u32>,
}

impl Tree {
    /// Reads a `DXIL`, `ILDB` or `STAT` part, or bare bitcode, that is at `offset` in its file.
    pub fn parse(data: &[u8], offset: usize, limits: &Limits) -> Result<Self> {
        let (bitcode, base) = crate::part::bitcode(data, offset)?;
        let mut buffers = Buffers::default();
        let mut cursor = Cursor::new(bitcode, base, &mut buffers)?;
        limits
            .check(Limit::InputBytes, bitcode.len())
            .map_err(|limit| cursor.fault(limit))?;

        let mut tree = Self::default();
        let mut size = 0;
        while bitcode
            .get(cursor.next_byte())
            .is_some_and(|&byte| u64::from(byte & 3) == ENTER_BLOCK)
        {
            if let Entry::Block(header) = cursor.next()? {
                tree.blocks
                    .push(read_block(&mut cursor, header, &mut size, limits)?);
            }
        }
        tree.trailing = bitcode[cursor.next_byte()..].to_vec();
        Ok(tree)
    }
}

/// The cursor bounds the depth of this recursion.
fn read_block(cursor: &mut Cursor<'_>, header: Header, size: &mut usize, limits: &Limits) -> Result<Block> {
    cursor.enter(header)?;
    let mut items = Vec::new();
    loop {
        let item = match cursor.next()? {
            Entry::End => {
                return Ok(Block {
                    id: header.id,
                    width: header.width,
                    items,
                });
            }
            Entry::Block(inner) => Item::Block(read_block(cursor, inner, size, limits)?),
            Entry::Abbreviation(fields) => Item::Abbreviation(cursor.fields(fields).to_vec()),
            Entry::Record(code) => {
                *size += size_of_val(cursor.operands());
                Item::Record(Record {
                    code,
                    operands: cursor.operands().to_vec(),
                    abbreviation: cursor.abbreviation(),
                })
            }
        };
        *size += size_of::<Item>();
        limits
            .check(Limit::OutputBytes, *size)
            .map_err(|limit| cursor.fault(limit))?;
        items.push(item);
    }
}
