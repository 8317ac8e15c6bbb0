//! Containers, their parts, root signatures and the scanner, through the public API.

mod bugs;
mod containers;
mod hlsl;
mod hostile;
mod includes;
mod models;
mod root_signatures;
mod scanning;
mod snapshots;

use std::{fs, path::Path};

use dxcontainer::{Container, dump::Dump, rootsig::RootSignature};
use shader_common::{Diagnostic, Limits};

const LIMITS: &Limits = &Limits::DEFAULT;

/// The name and the bytes of each file in a folder of `tests/inputs`.
fn inputs(folder: &str) -> Vec<(String, Vec<u8>)> {
    let entries = fs::read_dir(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/inputs")
            .join(folder),
    )
    .unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
        .iter()
        .map(|path| {
            (
                path.file_stem().unwrap().to_str().unwrap().to_owned(),
                fs::read(path).unwrap(),
            )
        })
        .collect()
}

/// The container that one of the dumps among the inputs builds.
fn built(name: &str) -> Vec<u8> {
    let (_, json) = inputs("dumps").into_iter().find(|(own, _)| own == name).unwrap();
    serde_json::from_slice::<Dump>(&json)
        .unwrap()
        .build(LIMITS)
        .unwrap()
}

fn all_built() -> Vec<Vec<u8>> {
    inputs("dumps").iter().map(|(name, _)| built(name)).collect()
}

fn dumped(file: &[u8]) -> Dump {
    Dump::new(&Container::parse(file).unwrap(), LIMITS).unwrap()
}

fn signature(text: &str) -> RootSignature {
    text.parse().unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn bytes_of(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn error_codes(found: &[Diagnostic]) -> Vec<&str> {
    found
        .iter()
        .filter(|finding| finding.is_error())
        .map(|finding| finding.code.as_str())
        .collect()
}

fn survives_serde<T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug>(model: T) {
    assert_eq!(
        serde_json::from_str::<T>(&serde_json::to_string(&model).unwrap()).unwrap(),
        model
    );
    let config = bincode::config::standard();
    let encoded = bincode::serde::encode_to_vec(&model, config).unwrap();
    assert_eq!(
        bincode::serde::decode_from_slice(&encoded, config).unwrap(),
        (model, encoded.len())
    );
}
