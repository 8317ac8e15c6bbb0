//! Block 15.

use shader_common::{Limit, Limits};

use super::{Decoded, Filling, first};
use crate::{
    ErrorKind, Metadata, MetadataId, MetadataList, Name, Result, bitstream::Cursor, code::metadata, ids::Span,
};

/// The arrays that metadata goes into.
pub(super) struct Sink<'a> {
    pub metadata: &'a mut Vec<(Metadata, u32)>,
    pub fields: &'a mut Vec<Option<MetadataId>>,
    pub named: &'a mut Vec<(Name, MetadataList, u32)>,
    pub kinds: &'a mut Vec<(u32, Name)>,
}

impl Sink<'_> {
    pub fn read(&mut self, cursor: &mut Cursor<'_>, table: &mut Filling<'_>, limits: &Limits) -> Result<()> {
        let mut name = Name::default();
        let first_field = self.fields.len();
        while let Some(code) = cursor.next_record()? {
            self.decode(code, cursor.operands(), cursor.offset(), table, &mut name)
                .map_err(|kind| cursor.fault(kind))?;
            limits
                .check(Limit::Instructions, self.metadata.len())
                .map_err(|limit| cursor.fault(limit))?;
        }
        match self.fields[first_field..].iter().flatten().max() {
            Some(id) if id.index() >= self.metadata.len() => Err(cursor.fault(ErrorKind::NoSuch {
                what: "metadata",
                number: id.0.into(),
            })),
            _ => Ok(()),
        }
    }

    #[inline]
    fn decode(
        &mut self,
        code: u32,
        operands: &[u64],
        offset: u32,
        table: &mut Filling<'_>,
        name: &mut Name,
    ) -> Decoded {
        let item = match code {
            metadata::STRING => Metadata::String(table.name(operands)),
            metadata::VALUE => Metadata::Value(table.value_id(first::<2>(operands)?[1])),
            metadata::NODE | metadata::DISTINCT_NODE => Metadata::Node {
                fields: self.list(operands.iter().map(|field| field.checked_sub(1))),
                distinct: code == metadata::DISTINCT_NODE,
            },
            metadata::LOCATION | metadata::FIRST_DEBUG..=metadata::LAST_DEBUG => Metadata::Debug(code),
            metadata::NAME => {
                *name = table.name(operands);
                return Ok(());
            }
            metadata::NAMED_NODE => {
                let nodes = self.list(operands.iter().copied().map(Some));
                self.named.push((*name, nodes, offset));
                return Ok(());
            }
            metadata::KIND => {
                let [kind] = first(operands)?;
                self.kinds.push((kind as u32, table.name(&operands[1..])));
                return Ok(());
            }
            _ => {
                return Err(ErrorKind::NotDxil {
                    what: "metadata record",
                    number: code.into(),
                });
            }
        };
        self.metadata.push((item, offset));
        Ok(())
    }

    #[inline]
    fn list(&mut self, ids: impl Iterator<Item = Option<u64>>) -> MetadataList {
        let start = self.fields.len();
        self.fields
            .extend(ids.map(|id| id.map(|id| MetadataId(u32::try_from(id).unwrap_or(u32::MAX)))));
        MetadataList(Span::between(start, self.fields.len()))
    }
}
