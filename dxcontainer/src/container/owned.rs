//! The container that can be edited and written.

use super::{Container, HEADER_SIZE, PART_HEADER_SIZE, Part, Tag};
use crate::{Checksum, ErrorKind, Result, bytes::from_halves};

/// One part of a [`ContainerBuf`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PartBuf {
    /// What kind of part it is.
    pub tag: Tag,
    /// The bytes after the tag and the size.
    pub data: Vec<u8>,
}

impl PartBuf {
    /// The part as the typed readers take it.
    pub fn as_part(&self) -> Part<'_> {
        Part::new(self.tag, &self.data)
    }
}

/// An owned container.
///
/// Until it is edited, it writes the very bytes that it was read from, gaps and a wrong checksum
/// included. After an edit the parts lie back to back, each with its own bytes, and the checksum is
/// computed anew; a zero or bypass value stays until [`rehash`](Self::rehash).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ContainerBuf {
    parts: Vec<PartBuf>,
    pub(crate) version: [u16; 2],
    pub(crate) marker: Option<Checksum>,
    pub(crate) trailing: Vec<u8>,
    /// The file, for as long as nothing is edited, if the writer would not give it back.
    irregular: Option<Vec<u8>>,
}

impl ContainerBuf {
    /// A container with no parts.
    pub const fn new() -> Self {
        Self {
            parts: Vec::new(),
            version: [1, 0],
            marker: None,
            trailing: Vec::new(),
            irregular: None,
        }
    }

    /// Reads a container and copies it.
    pub fn parse(file: &[u8]) -> Result<Self> {
        Container::parse(file).map(Self::from)
    }

    /// The parts, in order.
    pub fn parts(&self) -> &[PartBuf] {
        &self.parts
    }

    /// The parts, to be changed, added to or reordered. This counts as an edit.
    pub fn parts_mut(&mut self) -> &mut Vec<PartBuf> {
        self.irregular = None;
        &mut self.parts
    }

    /// The first part with this tag.
    pub fn part(&self, tag: Tag) -> Option<Part<'_>> {
        self.parts
            .iter()
            .find(|part| part.tag == tag)
            .map(PartBuf::as_part)
    }

    /// Replaces the data of the first part with this tag, or adds the part at the end.
    pub fn set(&mut self, tag: Tag, data: impl Into<Vec<u8>>) -> &mut Self {
        let (parts, data) = (self.parts_mut(), data.into());
        match parts.iter_mut().find(|part| part.tag == tag) {
            Some(part) => part.data = data,
            None => parts.push(PartBuf { tag, data }),
        }
        self
    }

    /// Removes every part with this tag, and tells whether there was one.
    pub fn remove(&mut self, tag: Tag) -> bool {
        let before = self.parts.len();
        self.parts_mut().retain(|part| part.tag != tag);
        self.parts.len() != before
    }

    /// Has the checksum computed, whatever was stored. Nothing else changes.
    pub fn rehash(&mut self) -> &mut Self {
        self.marker = None;
        if let Some(file) = &mut self.irregular {
            let size = file.len() - self.trailing.len();
            seal(&mut file[..size], None);
        }
        self
    }

    /// The file. This fails only if it would not fit the format's 32-bit size.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        if let Some(file) = &self.irregular {
            return Ok(file.clone());
        }
        let body_start = HEADER_SIZE + 4 * self.parts.len();
        let size = body_start
            + self
                .parts
                .iter()
                .map(|part| PART_HEADER_SIZE + part.data.len())
                .sum::<usize>();
        let declared = u32::try_from(size).map_err(|_| ErrorKind::TooLarge)?;

        let mut file = Vec::with_capacity(size + self.trailing.len());
        file.extend(Container::MAGIC);
        file.extend(Checksum::ZERO.0);
        let header = [
            from_halves(self.version[0], self.version[1]),
            declared,
            self.parts.len() as u32,
        ];
        file.extend(header.into_iter().flat_map(u32::to_le_bytes));
        let mut offset = body_start;
        for part in &self.parts {
            file.extend((offset as u32).to_le_bytes());
            offset += PART_HEADER_SIZE + part.data.len();
        }
        for part in &self.parts {
            file.extend(part.tag.0);
            file.extend((part.data.len() as u32).to_le_bytes());
            file.extend(&part.data);
        }
        seal(&mut file, self.marker);
        file.extend(&self.trailing);
        Ok(file)
    }
}

fn seal(container: &mut [u8], marker: Option<Checksum>) {
    let checksum = marker.unwrap_or_else(|| Checksum::of(container));
    container[4..20].copy_from_slice(&checksum.0);
}

impl Default for ContainerBuf {
    fn default() -> Self {
        Self::new()
    }
}

impl From<Container<'_>> for ContainerBuf {
    fn from(container: Container<'_>) -> Self {
        let stored = container.stored_checksum();
        let mut owned = Self {
            parts: container
                .parts()
                .map(|part| PartBuf {
                    tag: part.tag,
                    data: part.data.to_vec(),
                })
                .collect(),
            version: container.version(),
            marker: stored.marker().map(|_| stored),
            trailing: container.trailing_bytes().to_vec(),
            irregular: None,
        };
        let (bytes, trailing) = (container.as_bytes(), container.trailing_bytes());
        if !owned
            .to_bytes()
            .is_ok_and(|file| file.strip_prefix(bytes) == Some(trailing))
        {
            owned.irregular = Some([bytes, trailing].concat());
        }
        owned
    }
}

impl FromIterator<PartBuf> for ContainerBuf {
    fn from_iter<I: IntoIterator<Item = PartBuf>>(parts: I) -> Self {
        Self {
            parts: parts.into_iter().collect(),
            ..Self::new()
        }
    }
}
