//! Reads a constant table.

use nom::number::complete::{le_u16, le_u32};
use shader_common::{Limit, Limits};

use super::{BaseType, Class, Constant, ConstantTable, DefaultValue, ENTRY_BYTES, Member, RegisterSet};
use crate::{
    ErrorKind, Float, Result,
    bytes::{Budget, Region, repeated, words},
};

/// A constant table whose entries are read on demand. It allocates nothing.
#[derive(Clone, Copy, Debug)]
pub struct TableView<'a> {
    table: Region<'a>,
    header: [u32; 7],
    entries: &'a [[u8; ENTRY_BYTES]],
}

/// An entry of a [`TableView`].
#[derive(Clone, Copy, Debug)]
pub struct Entry<'a> {
    /// The registers that hold it.
    pub set: RegisterSet,
    /// The first of them.
    pub index: u16,
    /// How many of them the code uses.
    pub count: u16,
    table: Region<'a>,
    name: u32,
    type_offset: u32,
    default_offset: u32,
}

/// Far more than HLSL needs. It bounds the search for the end of a name that many entries share.
const MAX_NAME_BYTES: usize = 1024;

#[inline]
fn name(table: Region<'_>, offset: u32) -> Result<&[u8]> {
    let start = table.after(offset as usize);
    let searched = &start.bytes[..start.bytes.len().min(MAX_NAME_BYTES + 1)];
    match memchr::memchr(0, searched) {
        Some(end) => Ok(&searched[..end]),
        None => Err(start.error(ErrorKind::Malformed(
            "a name in the constant table has no end within 1024 bytes",
        ))),
    }
}

fn owned_name(table: Region<'_>, offset: u32) -> Result<String> {
    Ok(String::from_utf8_lossy(name(table, offset)?).into_owned())
}

impl<'a> Entry<'a> {
    #[inline]
    fn new(table: Region<'a>, record: &[u8; ENTRY_BYTES]) -> Self {
        let word = |at: usize| u32::from_le_bytes(record.as_chunks().0[at]);
        Self {
            set: RegisterSet(word(1) as u16),
            index: (word(1) >> 16) as u16,
            count: word(2) as u16,
            table,
            name: word(0),
            type_offset: word(3),
            default_offset: word(4),
        }
    }

    /// Its name's bytes.
    #[inline]
    pub fn name(&self) -> Result<&'a [u8]> {
        name(self.table, self.name)
    }

    fn default_value(&self, declared: &Member, budget: &Budget) -> Result<Option<DefaultValue>> {
        const WHAT: &str = "a constant's default value";
        if self.default_offset == 0 {
            return Ok(None);
        }
        let mut data = self.table.after(self.default_offset as usize);
        let count = match self.set {
            // Each number has an `i` register of its own, and yet their default is stored as vectors.
            RegisterSet::INTEGER => declared.registers(RegisterSet::FLOAT).min(self.count.into()),
            _ => self.count.into(),
        };
        budget.spend((count * self.set.register_bytes()) as usize, data)?;
        let mut vectors = || data.parse(WHAT, repeated(count, words::<4>));
        Ok(Some(match self.set {
            RegisterSet::FLOAT => DefaultValue::Floats(vectors()?.iter().map(|it| it.map(Float)).collect()),
            RegisterSet::INTEGER => {
                DefaultValue::Integers(vectors()?.iter().map(|it| it.map(u32::cast_signed)).collect())
            }
            RegisterSet::BOOLEAN => DefaultValue::Booleans(
                data.parse(WHAT, repeated(count, le_u32))?
                    .iter()
                    .map(|&it| it != 0)
                    .collect(),
            ),
            _ => return Ok(None),
        }))
    }
}

impl<'a> TableView<'a> {
    #[inline]
    pub(crate) fn new(table: Region<'a>) -> Result<Self> {
        let header = { table }.parse("the constant table's header", words::<7>)?;
        let [_, _, _, count, first_entry, _, _] = header;
        let length = (count as usize).saturating_mul(ENTRY_BYTES);
        let entries = table
            .after(first_entry as usize)
            .take("the constant table's entries", length)?;
        Ok(Self {
            table,
            header,
            entries: entries.bytes.as_chunks().0,
        })
    }

    /// The entries, in the table's order.
    #[inline]
    pub fn entries(&self) -> impl ExactSizeIterator<Item = Entry<'a>> + use<'a> {
        let table = self.table;
        self.entries.iter().map(move |record| Entry::new(table, record))
    }

    /// The entry at a position.
    #[inline]
    pub fn entry(&self, position: usize) -> Option<Entry<'a>> {
        Some(Entry::new(self.table, self.entries.get(position)?))
    }

    /// The whole table, with types and default values.
    pub fn to_table(&self, limits: &Limits) -> Result<ConstantTable> {
        let [_, creator, version, _, _, flags, target] = self.header;
        let types = Types {
            table: self.table,
            limits,
            budget: Budget::for_input(self.table.bytes),
        };
        let optional = |offset| {
            if offset == 0 {
                Ok(String::new())
            } else {
                owned_name(self.table, offset)
            }
        };
        Ok(ConstantTable {
            creator: optional(creator)?,
            target: optional(target)?,
            version,
            flags,
            constants: self
                .entries()
                .map(|entry| types.constant(&entry))
                .collect::<Result<_>>()?,
        })
    }
}

/// Expands types, which entries share and which a bad file can make cyclic.
struct Types<'a> {
    table: Region<'a>,
    limits: &'a Limits,
    budget: Budget,
}

impl Types<'_> {
    fn constant(&self, entry: &Entry<'_>) -> Result<Constant> {
        let declared = self.member(entry.name, entry.type_offset, 1)?;
        Ok(Constant {
            default: entry.default_value(&declared, &self.budget)?,
            name: declared.name,
            set: entry.set,
            index: entry.index,
            count: entry.count,
            class: declared.class,
            base: declared.base,
            rows: declared.rows,
            columns: declared.columns,
            elements: declared.elements,
            members: declared.members,
        })
    }

    fn member(&self, name: u32, type_offset: u32, depth: usize) -> Result<Member> {
        let record = self.table.after(type_offset as usize);
        self.limits
            .check(Limit::TypeDepth, depth)
            .map_err(|limit| record.error(limit))?;
        let name = owned_name(self.table, name)?;
        self.budget.spend(Budget::RECORD + name.len(), record)?;

        let fields = (le_u16, le_u16, le_u16, le_u16, le_u16, le_u16, le_u32);
        let (class, base, rows, columns, elements, count, first_member) =
            { record }.parse("a constant's type", fields)?;
        let mut pairs = self.table.after(first_member as usize);
        let mut next_member = || {
            let [name, type_offset] = pairs.parse("a struct's members", words)?;
            self.member(name, type_offset, depth + 1)
        };
        Ok(Member {
            name,
            class: Class(class.into()),
            base: BaseType(base.into()),
            rows,
            columns,
            elements,
            members: (0..count).map(|_| next_member()).collect::<Result<_>>()?,
        })
    }
}
