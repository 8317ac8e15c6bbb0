//! Users keep their packs, so `version-1.pack` must open in every release. Never write it anew.
//!
//! It holds the shaders of `main.rs`, and entries without code that have every field and every spelling of
//! version 1. `version-1.json` states what is in it, with the CRC-32 of each module in place of its words.

use serde::Deserialize;
use vsir::{pack::Pack, shader_common::Interface};

const FILE: &[u8] = include_bytes!("version-1.pack");

#[derive(Debug, PartialEq, Deserialize)]
struct Contents {
    name: String,
    key: Option<String>,
    words: usize,
    crc: u32,
    interface: Interface,
}

#[test]
fn it_opens_with_every_field() {
    let expected: Vec<Contents> = serde_json::from_str(include_str!("version-1.json")).unwrap();
    let pack = Pack::open(FILE).unwrap();
    assert_eq!(pack.len(), expected.len());
    for (entry, expected) in pack.entries().zip(expected) {
        let translation = entry.translation().unwrap();
        let found = Contents {
            name: entry.name().to_owned(),
            key: entry.key().map(|key| key.to_string()),
            words: translation.spirv.len(),
            crc: crc32fast::hash(&translation.spirv_bytes()),
            interface: translation.interface,
        };
        assert_eq!(found, expected);
    }
}

#[test]
fn its_entries_stay_whole_in_a_pack_that_is_edited() {
    let old = Pack::open(FILE).unwrap();
    let mut edited = old.clone();
    edited.insert("new", None, &crate::translation_of(crate::PIXEL));

    let file = edited.to_bytes();
    let edited = Pack::open(&file).unwrap();
    assert_eq!(edited.len(), old.len() + 1);
    for entry in old.entries() {
        let copy = edited.get(entry.name()).unwrap();
        assert_eq!(copy.key(), entry.key());
        assert_eq!(copy.translation().unwrap(), entry.translation().unwrap());
    }
}
