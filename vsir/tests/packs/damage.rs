//! Accidents: a pack that is cut, altered, extended or from a later release.

use vsir::pack::{Error, Pack, VERSION};

use crate::{COMPUTE, SHADERS, pack_of, translation_of};

fn fault(file: &[u8]) -> Error {
    Pack::open(file).and_then(|pack| pack.verify()).unwrap_err()
}

#[test]
fn every_cut_is_reported_as_one() {
    let file = pack_of(SHADERS).to_bytes();
    assert_eq!(fault(&[]), Error::Empty);
    for size in 1..file.len() {
        let needed = if size < 36 { 36 } else { file.len() as u64 };
        assert_eq!(
            Pack::open(&file[..size]),
            Err(Error::Truncated {
                size: size as u64,
                needed
            })
        );
    }
    let message = format!(
        "the pack is cut short: it has 100 bytes, and needs {}",
        file.len()
    );
    assert_eq!(fault(&file[..100]).to_string(), message);
}

#[test]
fn every_flipped_bit_is_found_and_placed() {
    let whole = pack_of([("fill.cs", COMPUTE)]).to_bytes();
    let index_end = 36 + usize::from(whole[20]);
    for (at, bit) in (0..whole.len()).flat_map(|at| (0..8).map(move |bit| (at, bit))) {
        let mut file = whole.clone();
        file[at] ^= 1 << bit;
        let version = u32::from_le_bytes(file[8..12].try_into().unwrap());
        let expected = match at {
            0..8 => Error::NotAPack,
            _ if version > VERSION => Error::Newer { version },
            8..36 => Error::DamagedHeader,
            _ if at < index_end => Error::DamagedIndex,
            _ => Error::DamagedEntry {
                name: "fill.cs".into(),
            },
        };
        assert_eq!(fault(&file), expected, "bit {bit} of byte {at}");
    }
}

#[test]
fn a_damaged_entry_spares_the_others_and_stays_damaged_in_a_copy() {
    let mut file = pack_of(SHADERS).to_bytes();
    *file.last_mut().unwrap() ^= 1;
    let pack = Pack::open(&file).unwrap();
    assert_eq!(
        pack.get("fill.cs").unwrap().translation(),
        Ok(translation_of(COMPUTE))
    );
    assert_eq!(
        fault(&pack.to_bytes()).to_string(),
        "the pack's entry \"sprite/züge.vs\" is damaged"
    );
}

#[test]
fn a_name_cannot_steer_the_terminal_from_a_message() {
    let mut file = pack_of([("\x1b[2J\n", COMPUTE)]).to_bytes();
    *file.last_mut().unwrap() ^= 1;
    assert_eq!(
        fault(&file).to_string(),
        r#"the pack's entry "\u{1b}[2J\n" is damaged"#
    );
}

#[test]
fn two_packs_in_one_file_are_not_taken_for_the_first() {
    let file = Pack::new().to_bytes().repeat(2);
    assert_eq!(
        fault(&file).to_string(),
        "the pack ends at byte 36, but the file has 72 bytes"
    );
}

#[test]
fn a_newer_pack_is_named_whatever_follows_its_version() {
    let file = [&vsir::pack::MAGIC[..], &9_u32.to_le_bytes()].concat();
    let message =
        format!("the pack has version 9, and this release reads up to version {VERSION}: use a newer one");
    assert_eq!(fault(&file).to_string(), message);
}

#[test]
fn other_files_are_no_packs() {
    assert_eq!(fault(COMPUTE), Error::NotAPack);
    assert_eq!(fault(&translation_of(COMPUTE).spirv_bytes()), Error::NotAPack);
}
