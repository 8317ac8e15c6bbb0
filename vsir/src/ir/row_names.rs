//! Names for the rows of constant buffers.

use super::{ResourceId, Span};

/// What the source calls the rows of its constant buffers. The names only help a reader, and VSIR's text
/// leaves them out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct RowNames {
    /// By buffer, then by row.
    entries: Vec<Entry>,
    text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Entry {
    buffer: ResourceId,
    rows: Span,
    name: Span,
}

impl RowNames {
    /// A name stops growing at this many bytes.
    const LONG_ENOUGH: usize = 128;

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
        self.text.clear();
    }

    /// Names some rows. One that shares a row with the name before it is joined to that.
    /// Names that do not come by buffer and then by row are ignored.
    pub fn add(&mut self, buffer: ResourceId, rows: Span, name: &str) {
        let name = &name[..name.floor_char_boundary(Self::LONG_ENOUGH)];
        let start = self.text.len();
        match self.entries.last_mut() {
            Some(last) if (buffer, rows.start) < (last.buffer, last.rows.start) => {}
            Some(last) if buffer == last.buffer && rows.start < last.rows.end => {
                if last.name.range().len() < Self::LONG_ENOUGH {
                    self.text.extend(["_", name]);
                }
                last.rows.end = last.rows.end.max(rows.end);
                last.name.end = self.text.len() as u32;
            }
            _ => {
                self.text.push_str(name);
                self.entries.push(Entry {
                    buffer,
                    rows,
                    name: Span::new(start, self.text.len()),
                });
            }
        }
    }

    /// Whether any of a buffer's first rows has a name.
    pub(crate) fn has_any(&self, buffer: ResourceId, rows: u32) -> bool {
        self.of(buffer).any(|(span, _)| span.start < span.end.min(rows))
    }

    /// Divides a buffer's first rows into runs that each have one name. That of a gap is `unused`.
    pub(crate) fn cover(&self, buffer: ResourceId, rows: u32) -> impl Iterator<Item = (Span, &str)> {
        let within = self
            .of(buffer)
            .filter(move |(span, _)| span.start < span.end.min(rows));
        let mut names = within.peekable();
        let mut next = 0;
        std::iter::from_fn(move || {
            let start = Some(next).filter(|&start| start < rows)?;
            let (end, name) = match names.next_if(|(span, _)| span.start <= start) {
                Some((span, name)) => (span.end.clamp(start + 1, rows), name),
                None => (names.peek().map_or(rows, |(span, _)| span.start), "unused"),
            };
            next = end;
            Some((Span { start, end }, name))
        })
    }

    /// The named rows of one buffer, in order.
    pub fn of(&self, buffer: ResourceId) -> impl Iterator<Item = (Span, &str)> {
        let from = &self.entries[self.entries.partition_point(|entry| entry.buffer < buffer)..];
        let own = from.iter().take_while(move |entry| entry.buffer == buffer);
        own.map(|entry| (entry.rows, self.text.get(entry.name.range()).unwrap_or_default()))
    }
}
