//! Reads and writes values in a buffer, which is little-endian.

use std::ops::Range;

use super::Value;
use crate::{Error, ErrorKind, Layout, budget::Budget, distinct::Distinct};

impl Layout<'_> {
    /// Reads this part's value from the whole buffer. A runtime array has every element whose data is there.
    pub fn read(&self, buffer: &[u8]) -> Result<Value, Error> {
        self.bytes_in(buffer)?;
        Ok(self.read_part(buffer, &mut Budget::new(&self.ty().types.limits))?)
    }

    /// Writes this part's value into the whole buffer, and leaves padding alone. On an error nothing is
    /// written.
    ///
    /// A struct takes a list of all its members in order, or a [`Value::Struct`] of those to change. An
    /// integer must be in its type's range, and a float is rounded to its type.
    pub fn write(&self, buffer: &mut [u8], value: impl Into<Value>) -> Result<(), Error> {
        let mut stores = Vec::new();
        self.plan_write(buffer, &value.into(), &mut stores)?;
        for (range, bits) in stores {
            buffer[range]
                .iter_mut()
                .zip(bits.to_le_bytes())
                .for_each(|(to, byte)| *to = byte);
        }
        Ok(())
    }

    fn bytes_in(&self, buffer: &[u8]) -> Result<Range<usize>, ErrorKind> {
        let needed = self.offset() + self.data_size();
        if needed > buffer.len() as u64 {
            return Err(ErrorKind::BufferTooShort {
                needed,
                length: buffer.len(),
            });
        }
        Ok(self.offset() as usize..needed as usize)
    }

    fn read_part(&self, buffer: &[u8], budget: &mut Budget) -> Result<Value, ErrorKind> {
        budget.spend(size_of::<Value>())?;
        if self.ty().is_struct() {
            let mut names = Distinct::default();
            let members = self.members().map(|(member, layout)| {
                budget.spend(size_of::<String>() + member.label().len())?;
                Ok((
                    names.claim(member.label().into_owned()),
                    layout.read_part(buffer, budget)?,
                ))
            });
            return members.collect::<Result<_, _>>().map(Value::Struct);
        }
        let Some(stride) = self.stride() else {
            let bytes = &buffer[self.bytes_in(buffer)?];
            return Value::from_bits(
                bytes
                    .iter()
                    .rev()
                    .fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
                self.ty(),
            );
        };
        let count = self.ty().element_count().unwrap_or_else(|| {
            let first_end = self
                .element(0)
                .map_or(u64::MAX, |first| first.offset() + first.data_size().max(1));
            let after_first = (buffer.len() as u64).checked_sub(first_end);
            after_first
                .and_then(|bytes| bytes.checked_div(stride))
                .map_or(0, |more| more + 1)
        });
        let elements = (0..count).map_while(|index| self.element(index));
        elements
            .map(|element| element.read_part(buffer, budget))
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn plan_write(
        &self,
        buffer: &[u8],
        value: &Value,
        stores: &mut Vec<(Range<usize>, u64)>,
    ) -> Result<(), ErrorKind> {
        let ty = self.ty();
        match value {
            Value::Struct(values) if ty.is_struct() => {
                let mut names = Distinct::default();
                let by_name: std::collections::HashMap<_, _> = self
                    .members()
                    .map(|(member, layout)| (names.claim(member.label().into_owned()), layout))
                    .collect();
                values.iter().try_for_each(|(name, value)| {
                    let missing = || ErrorKind::Path {
                        path: name.clone(),
                        why: format!("`{ty:#}` has no such member"),
                    };
                    by_name
                        .get(name)
                        .ok_or_else(missing)?
                        .plan_write(buffer, value, stores)
                })
            }
            Value::List(values)
                if ty.is_runtime_array() || ty.element_count() == Some(values.len() as u64) =>
            {
                (0..).zip(values).try_for_each(|(index, part)| {
                    self.element(index)
                        .ok_or_else(|| value.mismatch(ty))?
                        .plan_write(buffer, part, stores)
                })
            }
            _ => {
                let bits = value.to_bits(ty)?;
                stores.push((self.bytes_in(buffer)?, bits));
                Ok(())
            }
        }
    }
}
