//! Lays a constant table out.

use super::{ConstantTable, DefaultValue, ENTRY_BYTES, HEADER_BYTES, Member};

/// The table from its header on. Each method appends something, and gives its offset.
struct Layout(Vec<u8>);

fn halves(low: u16, high: u16) -> u32 {
    u32::from(low) | u32::from(high) << 16
}

impl Layout {
    fn words(&mut self, words: impl IntoIterator<Item = u32>) -> u32 {
        let offset = self.0.len() as u32;
        self.0.extend(words.into_iter().flat_map(u32::to_le_bytes));
        offset
    }

    fn name(&mut self, name: &str) -> u32 {
        let offset = self.0.len() as u32;
        self.0.extend(name.as_bytes());
        self.0.resize((self.0.len() + 1).next_multiple_of(4), 0);
        offset
    }

    fn member_type(&mut self, member: &Member) -> u32 {
        let pairs: Vec<[u32; 2]> = member
            .members
            .iter()
            .map(|it| [self.name(&it.name), self.member_type(it)])
            .collect();
        let first_member = if pairs.is_empty() {
            0
        } else {
            self.words(pairs.concat())
        };
        self.words([
            halves(member.class.0 as u16, member.base.0 as u16),
            halves(member.rows, member.columns),
            halves(member.elements, member.members.len() as u16),
            first_member,
        ])
    }

    fn default_value(&mut self, value: &DefaultValue) -> u32 {
        match value {
            DefaultValue::Floats(rows) => self.words(rows.as_flattened().iter().map(|it| it.0)),
            DefaultValue::Integers(rows) => {
                self.words(rows.as_flattened().iter().map(|it| it.cast_unsigned()))
            }
            DefaultValue::Booleans(rows) => self.words(rows.iter().map(|&it| it.into())),
        }
    }
}

impl ConstantTable {
    /// The data of its comment, tag included, for [`Item::Comment`](crate::Item::Comment).
    pub fn to_comment(&self) -> Vec<u8> {
        let records = HEADER_BYTES + ENTRY_BYTES * self.constants.len();
        let mut layout = Layout(vec![0; records]);
        let mut words = vec![
            HEADER_BYTES as u32,
            layout.name(&self.creator),
            self.version,
            self.constants.len() as u32,
            HEADER_BYTES as u32,
            self.flags,
            layout.name(&self.target),
        ];
        for constant in &self.constants {
            words.extend([
                layout.name(&constant.name),
                halves(constant.set.0, constant.index),
                constant.count.into(),
                layout.member_type(&constant.declaration()),
                constant
                    .default
                    .as_ref()
                    .map_or(0, |value| layout.default_value(value)),
            ]);
        }
        let mut comment = Self::TAG.to_vec();
        comment.extend(words.into_iter().flat_map(u32::to_le_bytes));
        comment.extend(&layout.0[records..]);
        comment
    }
}
