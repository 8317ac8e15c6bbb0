//! Shader packs. Their checksums would stop nearly every mutation, so each is also read with those repaired.

use bincode::{config::standard, serde as codec};
use vsir::pack::Pack;

use super::{must, ok, print, survives_serde};

/// The magic and the version, which come before the fields that are repaired. See `docs/packs.md`.
const KEPT_BYTES: usize = 12;
const INDEX_SIZE_AT: usize = 20;
const HEADER_SIZE: usize = 36;

/// A name, a key, a body's size and its checksum.
type IndexRecord<'a> = (&'a str, Option<[u8; 32]>, u64, u32);

pub(crate) fn run(bytes: &[u8]) {
    read(bytes);
    repaired(bytes).iter().for_each(|file| read(file));
}

fn read(file: &[u8]) {
    let Some(pack) = ok(Pack::open(file)) else { return };
    ok(pack.verify());
    print(format_args!("{pack:?}"));
    let written = pack.to_bytes();
    assert!(
        must(Pack::open(&written), "opening a written pack") == pack,
        "writing changes a pack"
    );

    let mut copy = Pack::new();
    for entry in pack.entries() {
        assert!(
            entry.key().is_none_or(|key| pack.find(key).is_some()),
            "a key is not found"
        );
        let Some(translation) = ok(entry.translation()) else {
            continue;
        };
        survives_serde(&translation);
        copy.insert(entry.name(), entry.key(), &translation);
        let again = copy
            .get(entry.name())
            .map(|it| must(it.translation(), "decoding an inserted entry"));
        assert!(again == Some(translation), "a pack changes a translation");
    }
}

fn repaired(file: &[u8]) -> Option<Vec<u8>> {
    let (header, rest) = file.split_at_checked(HEADER_SIZE)?;
    let index_size = u64::from_le_bytes(*header[INDEX_SIZE_AT..].first_chunk()?);
    let (index, bodies) = rest.split_at(index_size.min(rest.len() as u64) as usize);
    let index = repaired_index(index, bodies).unwrap_or_else(|| index.to_vec());

    let mut file = header[..KEPT_BYTES].to_vec();
    file.extend(((HEADER_SIZE + index.len() + bodies.len()) as u64).to_le_bytes());
    file.extend((index.len() as u64).to_le_bytes());
    file.extend(crc32fast::hash(&index).to_le_bytes());
    file.extend(crc32fast::hash(&file).to_le_bytes());
    Some([&file, &index, bodies].concat())
}

/// The last entry takes all the bytes that are left.
fn repaired_index(mut index: &[u8], mut bodies: &[u8]) -> Option<Vec<u8>> {
    let mut repaired = Vec::new();
    while !index.is_empty() {
        let ((name, key, size, _), used): (IndexRecord<'_>, _) =
            codec::borrow_decode_from_slice(index, standard()).ok()?;
        index = &index[used..];
        let body;
        (body, bodies) = bodies.split_at_checked(if index.is_empty() {
            bodies.len()
        } else {
            size as usize
        })?;
        let record: IndexRecord<'_> = (name, key, body.len() as u64, crc32fast::hash(body));
        repaired.extend(codec::encode_to_vec(record, standard()).ok()?);
    }
    Some(repaired)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repaired_pack_decodes_with_its_edit() {
        let source = b"cs_5_0\ndcl_thread_group 8, 8, 1\nret\n";
        let mut pack = Pack::new();
        pack.insert(
            "clear",
            None,
            &vsir::translate(source, &vsir::Options::default()).unwrap(),
        );
        let mut file = pack.to_bytes();
        assert_eq!(repaired(&file).unwrap(), file);

        let name = file.windows(4).position(|bytes| bytes == b"main").unwrap();
        file[name] = b'r';
        assert!(Pack::open(&file).unwrap().verify().is_err());
        assert_eq!(Pack::open(&repaired(&file).unwrap()).unwrap().verify(), Ok(()));
    }
}
