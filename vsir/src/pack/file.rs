//! The file: a header, an index, and the entries' bodies in the index's order. `docs/packs.md` has the layout.

use std::{borrow::Cow, collections::BTreeMap};

use serde::{Deserialize, Serialize};

use super::{Error, Key, Stored};

/// The first bytes of every pack.
pub const MAGIC: [u8; 8] = *b"\x89SLPACK\n";

/// The version of the layout that this release writes. It reads every version up to this one.
pub const VERSION: u32 = 2;

const HEADER_SIZE: usize = 36;

/// Its numbers have their full width, unlike those of the other records.
#[derive(Serialize, Deserialize)]
struct Header {
    magic: [u8; 8],
    version: u32,
    file_size: u64,
    index_size: u64,
    index_checksum: u32,
}

#[derive(Serialize, Deserialize)]
struct IndexRecord<'a> {
    name: &'a str,
    key: Option<[u8; 32]>,
    size: u64,
    checksum: u32,
}

pub(super) fn encode(value: &impl Serialize) -> Vec<u8> {
    encode_with(value, bincode::config::standard())
}

fn encode_with(value: &impl Serialize, config: impl bincode::config::Config) -> Vec<u8> {
    bincode::serde::encode_to_vec(value, config).expect("only a sequence of unknown length fails to encode")
}

/// Gives a record and what follows it.
///
/// No limit is set, and none is needed as long as records are flat and borrow their strings: a string's length
/// is then checked against the input, and serde reserves at most 1 MiB for a list before it reads the items.
pub(super) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<(T, &'a [u8])> {
    let (value, size) = bincode::serde::borrow_decode_from_slice(bytes, bincode::config::standard()).ok()?;
    Some((value, bytes.get(size..)?))
}

pub(super) fn write(entries: &BTreeMap<Cow<'_, str>, Stored<'_>>) -> Vec<u8> {
    let mut index = Vec::new();
    for (name, Stored { key, checksum, body }) in entries {
        let record = IndexRecord {
            name,
            key: key.map(|key| key.0),
            size: body.len() as u64,
            checksum: *checksum,
        };
        index.append(&mut encode(&record));
    }
    let file_size =
        HEADER_SIZE + index.len() + entries.values().map(|stored| stored.body.len()).sum::<usize>();
    let header = Header {
        magic: MAGIC,
        version: VERSION,
        file_size: file_size as u64,
        index_size: index.len() as u64,
        index_checksum: crc32fast::hash(&index),
    };
    let mut file = encode_with(&header, bincode::config::legacy());
    file.reserve_exact(file_size - file.len());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file.extend_from_slice(&index);
    entries
        .values()
        .for_each(|stored| file.extend_from_slice(&stored.body));
    file
}

pub(super) fn read(file: &[u8]) -> Result<BTreeMap<Cow<'_, str>, Stored<'_>>, Error> {
    let (header, rest) = read_header(file)?;
    let (mut index, mut bodies) = split(rest, header.index_size).ok_or(Error::DamagedHeader)?;
    if crc32fast::hash(index) != header.index_checksum {
        return Err(Error::DamagedIndex);
    }
    let mut entries: Vec<(Cow<'_, str>, _)> = Vec::new();
    while !index.is_empty() {
        let (name, key, size, checksum, body);
        (
            IndexRecord {
                name,
                key,
                size,
                checksum,
            },
            index,
        ) = decode(index).ok_or(Error::DamagedIndex)?;
        (body, bodies) = split(bodies, size).ok_or(Error::DamagedIndex)?;
        if entries.last().is_some_and(|(last, _)| **last >= *name) {
            return Err(Error::DamagedIndex);
        }
        entries.push((
            name.into(),
            Stored {
                key: key.map(Key),
                checksum,
                body: body.into(),
            },
        ));
    }
    if bodies.is_empty() {
        Ok(entries.into_iter().collect())
    } else {
        Err(Error::DamagedIndex)
    }
}

fn read_header(file: &[u8]) -> Result<(Header, &[u8]), Error> {
    if file.is_empty() {
        return Err(Error::Empty);
    }
    if !file.starts_with(&MAGIC) && !MAGIC.starts_with(file) {
        return Err(Error::NotAPack);
    }
    // Only the magic and the version keep their places in every layout.
    let version = file
        .get(MAGIC.len()..)
        .and_then(<[u8]>::first_chunk)
        .map(|word| u32::from_le_bytes(*word));
    if let Some(version) = version.filter(|&version| version > VERSION) {
        return Err(Error::Newer { version });
    }
    let size = file.len() as u64;
    let (header, rest) = file.split_first_chunk::<HEADER_SIZE>().ok_or(Error::Truncated {
        size,
        needed: HEADER_SIZE as u64,
    })?;
    let (fields, checksum) = header.split_at(HEADER_SIZE - size_of::<u32>());
    let (header, _): (Header, _) = bincode::serde::decode_from_slice(fields, bincode::config::legacy())
        .map_err(|_| Error::DamagedHeader)?;
    if checksum != crc32fast::hash(fields).to_le_bytes() || header.version == 0 {
        return Err(Error::DamagedHeader);
    }
    match header.file_size {
        needed if size < needed => Err(Error::Truncated { size, needed }),
        end if size > end => Err(Error::TrailingBytes { size, end }),
        _ => Ok((header, rest)),
    }
}

fn split(bytes: &[u8], size: u64) -> Option<(&[u8], &[u8])> {
    bytes.split_at_checked(size.try_into().ok()?)
}
