//! From records to the flat arrays. Each record is decoded in one place.

mod attributes;
mod body;
mod constants;
mod metadata;
mod module;
mod types;

use crate::{
    ErrorKind, Name, Result, Scope, Type, TypeId, Value, ValueId, ValueKind, ValueList, WordList,
    bitstream::Cursor, ids::Span, table::Table,
};

/// The result of decoding one record. The caller knows where that is.
type Decoded<T = ()> = std::result::Result<T, ErrorKind>;

const TOO_SHORT: ErrorKind = ErrorKind::Malformed("a record has too few operands");

/// Gives each record of the block that the cursor is in to `decode`.
#[inline]
fn each_record(cursor: &mut Cursor<'_>, mut decode: impl FnMut(u32, &[u64]) -> Decoded) -> Result<()> {
    while let Some(code) = cursor.next_record()? {
        decode(code, cursor.operands()).map_err(|kind| cursor.fault(kind))?;
    }
    Ok(())
}

/// The first operands of a record.
#[inline]
fn first<const N: usize>(operands: &[u64]) -> Decoded<[u64; N]> {
    operands.first_chunk().copied().ok_or(TOO_SHORT)
}

/// Integers are stored as their magnitude, above a sign bit. A negative zero is the lowest one.
#[inline]
fn signed(stored: u64) -> i64 {
    match stored {
        1 => i64::MIN,
        _ if stored & 1 == 1 => -((stored >> 1) as i64),
        _ => (stored >> 1) as i64,
    }
}

/// A table that is being filled, after the finished one whose numbering it goes on with.
struct Filling<'a> {
    outer: &'a Table,
    inner: &'a mut Table,
    /// How many values there must be in the end, for all references to hold.
    values_needed: u64,
}

impl<'a> Filling<'a> {
    fn new(outer: &'a Table, inner: &'a mut Table) -> Self {
        Self {
            outer,
            inner,
            values_needed: 0,
        }
    }

    #[inline]
    fn scope(&self) -> Scope<'_> {
        Scope {
            outer: self.outer,
            inner: self.inner,
        }
    }

    #[inline]
    fn type_id(&self, number: u64) -> Decoded<TypeId> {
        if number < self.scope().type_count() as u64 {
            Ok(TypeId(number as u32))
        } else {
            Err(ErrorKind::NoSuch { what: "type", number })
        }
    }

    /// A value that need not be there yet.
    #[inline]
    fn value_id(&mut self, number: u64) -> ValueId {
        self.values_needed = self.values_needed.max(number.saturating_add(1));
        ValueId(number as u32)
    }

    fn check_references(&self) -> Decoded {
        if self.values_needed > self.scope().value_count() as u64 {
            return Err(ErrorKind::NoSuch {
                what: "value",
                number: self.values_needed - 1,
            });
        }
        Ok(())
    }

    #[inline]
    fn push_type(&mut self, ty: Type) -> TypeId {
        self.inner.types.push(ty);
        TypeId(self.scope().type_count() as u32 - 1)
    }

    #[inline]
    fn push_value(&mut self, ty: TypeId, kind: ValueKind) -> ValueId {
        self.inner.values.push(Value { ty, kind });
        ValueId(self.scope().value_count() as u32 - 1)
    }

    /// Where the next list of values starts.
    #[inline]
    fn list_start(&self) -> usize {
        self.outer.value_lists.len() + self.inner.value_lists.len()
    }

    #[inline]
    fn list_since(&self, start: usize) -> ValueList {
        ValueList(Span::between(start, self.list_start()))
    }

    fn value_list(&mut self, numbers: impl Iterator<Item = u64>) -> ValueList {
        let start = self.list_start();
        for number in numbers {
            let value = self.value_id(number);
            self.inner.value_lists.push(value);
        }
        self.list_since(start)
    }

    #[inline]
    fn word_list(&mut self, words: impl Iterator<Item = u64>) -> WordList {
        let start = self.outer.words.len() + self.inner.words.len();
        self.inner.words.extend(words);
        WordList(Span::between(
            start,
            self.outer.words.len() + self.inner.words.len(),
        ))
    }

    #[inline]
    fn name(&mut self, letters: &[u64]) -> Name {
        let start = self.outer.text.len() + self.inner.text.len();
        self.inner.text.extend(letters.iter().map(|&letter| letter as u8));
        Name(Span::between(start, start + letters.len()))
    }
}
