//! Finding containers and SPIR-V modules inside any bytes: caches, archives, executables, captures.
//!
//! ```
//! use dxcontainer::{Format, rootsig::RootSignature, scan::scan};
//!
//! let blob = "CBV(b0)".parse::<RootSignature>()?.to_container()?;
//! let archive = [b"header!", &blob[..], b"DXBC is only a word here"].concat();
//! let finds: Vec<_> = scan(&archive).map(|find| (find.offset, find.bytes.len(), find.format)).collect();
//! assert_eq!(finds, [(7, blob.len(), Format::RootSignature)]);
//! # Ok::<(), dxcontainer::Error>(())
//! ```

mod spirv;

use memchr::memmem::Finder;
use spirv::ByteOrder;

use crate::{ChecksumState, Container, Format, Tag};

/// The largest container that is looked for. No byte of the magic can be the top byte of an offset below
/// this, so no sound part table runs across the next header, and checking tables stays linear.
const MAX_CONTAINER_SIZE: usize = 1 << 30;
/// How many times over the input may be hashed, however its containers overlap.
const HASHING_PASSES: usize = 2;

/// One container or module.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Find<'a> {
    /// Where it starts.
    pub offset: usize,
    /// All of it.
    pub bytes: &'a [u8],
    /// What it is.
    pub format: Format,
}

/// The places where something starts as a header of one kind does.
#[derive(Clone, Debug)]
struct Headers {
    magic: Finder<'static>,
    /// `None` for containers.
    spirv: Option<ByteOrder>,
    /// The last answer, which holds until the scan has passed it.
    found: Option<usize>,
}

impl Headers {
    fn new(magic: [u8; 4], spirv: Option<ByteOrder>) -> Self {
        Self {
            magic: Finder::new(&magic).into_owned(),
            spirv,
            found: None,
        }
    }

    /// The first header at or after `from`, or the input's length. `from` never goes back.
    fn next_from(&mut self, input: &[u8], from: usize) -> usize {
        if let Some(found) = self.found.filter(|&found| found >= from) {
            return found;
        }
        let has_version = |&at: &usize| match self.spirv {
            Some(order) => spirv::has_version(&input[at..], order),
            None => input.get(at + 20) == Some(&1),
        };
        let found = self
            .magic
            .find_iter(&input[from..])
            .map(|at| from + at)
            .find(has_version);
        *self.found.insert(found.unwrap_or(input.len()))
    }
}

/// The iterator that [`scan`] gives.
#[derive(Clone, Debug)]
pub struct Scan<'a> {
    input: &'a [u8],
    position: usize,
    headers: [Headers; 3],
    hashing_budget: usize,
    broken: usize,
}

/// Every container and SPIR-V module in `input`, at any alignment, in order, in linear time.
///
/// A container counts if its header and part table are sound, whatever its checksum. What lies inside a
/// find is not reported again, except the shaders of an effect, and those within a container whose
/// checksum is wrong, which may have been cut short.
pub fn scan(input: &[u8]) -> Scan<'_> {
    let headers = [
        Headers::new(Container::MAGIC, None),
        Headers::new(spirv::MAGIC.to_le_bytes(), Some(ByteOrder::Little)),
        Headers::new(spirv::MAGIC.to_be_bytes(), Some(ByteOrder::Big)),
    ];
    Scan {
        input,
        position: 0,
        headers,
        hashing_budget: input.len().saturating_mul(HASHING_PASSES),
        broken: 0,
    }
}

impl<'a> Scan<'a> {
    /// How many places so far had a magic number and a version, but nothing sound after them.
    /// Many of these and no finds mean that the shaders are compressed or cut into pieces.
    pub fn broken_headers(&self) -> usize {
        self.broken
    }

    /// The nearest header from the current position on, and which kind it is.
    fn nearest(&mut self) -> (usize, usize) {
        let offsets = self
            .headers
            .iter_mut()
            .map(|headers| headers.next_from(self.input, self.position));
        offsets.zip(0..).min().unwrap_or((self.input.len(), 0))
    }

    fn container(&mut self, offset: usize) -> Option<Find<'a>> {
        let rest = &self.input[offset..];
        let container = Container::parse(&rest[..rest.len().min(MAX_CONTAINER_SIZE)]).ok()?;
        if container.version() != [1, 0] || container.parts().next().is_none() {
            return None;
        }
        let bytes = container.as_bytes();
        // Hashing is slower than searching, so it is left for when another header lies inside.
        if self.nearest().0 < offset + bytes.len()
            && container.part(Tag::FX10).is_none()
            && self.is_whole(&container)
        {
            self.position = offset + bytes.len();
        }
        Some(Find {
            offset,
            bytes,
            format: container.format(),
        })
    }

    fn is_whole(&mut self, container: &Container<'_>) -> bool {
        let Some(left) = self.hashing_budget.checked_sub(container.as_bytes().len()) else {
            return false;
        };
        self.hashing_budget = left;
        container.checksum_state() != ChecksumState::Wrong
    }

    fn module(&mut self, offset: usize, kind: usize, order: ByteOrder) -> Option<Find<'a>> {
        // No module holds another's header, so no word is walked twice.
        let room = &self.input[offset..self.headers[kind].next_from(self.input, self.position)];
        let bytes = &room[..spirv::module_size(room, order)?];
        self.position = offset + bytes.len();
        Some(Find {
            offset,
            bytes,
            format: Format::Spirv,
        })
    }
}

impl<'a> Iterator for Scan<'a> {
    type Item = Find<'a>;

    fn next(&mut self) -> Option<Find<'a>> {
        loop {
            let (offset, kind) = Some(self.nearest()).filter(|&(offset, _)| offset < self.input.len())?;
            self.position = offset + 1;
            let find = match self.headers[kind].spirv {
                Some(order) => self.module(offset, kind, order),
                None => self.container(offset),
            };
            if find.is_some() {
                return find;
            }
            self.broken += 1;
        }
    }
}

impl std::iter::FusedIterator for Scan<'_> {}
