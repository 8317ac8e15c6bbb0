//! A key changes with all that can change a translation.

use std::collections::BTreeSet;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use vsir::{Options, pack::Key};

use crate::{PIXEL, translation_of};

/// Every value that differs from this one in a single flag or number.
fn neighbours(value: &Value) -> Vec<Value> {
    match value {
        Value::Bool(flag) => vec![json!(!flag)],
        Value::Number(number) => vec![json!(number.as_u64().unwrap() + 1)],
        Value::Object(fields) => {
            let with = |name: &String, field| {
                let mut changed = value.clone();
                changed[name] = field;
                changed
            };
            let changeable = fields.iter().filter(|(name, _)| *name != "version");
            changeable
                .flat_map(|(name, field)| neighbours(field).into_iter().map(move |new| with(name, new)))
                .collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn every_option_changes_the_key() {
    let register = |index| json!({"class": "u", "index": index});
    let mut next_stage = translation_of(PIXEL).interface;
    let mut all = vec![
        json!({}),
        json!({"target": "wgpu"}),
        json!({"target": "vulkan1.3"}),
        json!({"bounds": "code"}),
        json!({"bindings": [{"register": register(0), "set": 0, "binding": 1}]}),
        json!({"bindings": [{"register": register(0), "set": 1, "binding": 0}]}),
        json!({"formats": [{"register": register(0), "format": "r32f"}]}),
        json!({"formats": [{"register": register(1), "format": "r32f"}]}),
        json!({"formats": [{"register": register(0), "format": "rgba8"}]}),
        json!({"next_stage": next_stage}),
    ];
    next_stage.inputs[0].sampling = None;
    all.push(json!({"next_stage": next_stage}));
    for text in [
        "CBV(b0)",
        "CBV(b1)",
        "StaticSampler(s0, mipLODBias = 1)",
        "StaticSampler(s0, mipLODBias = 2)",
    ] {
        all.push(json!({"root_signature": text.parse::<dxcontainer::rootsig::RootSignature>().unwrap()}));
    }
    let flags_and_numbers = neighbours(&json!(Options::default()));
    assert!(flags_and_numbers.len() > 10);
    all.extend(flags_and_numbers);

    let mut seen = BTreeSet::new();
    for options in all {
        let key = Key::new(PIXEL, &serde_json::from_value(options.clone()).unwrap());
        assert!(seen.insert(key), "{options} has the key of other options");
    }
}

#[test]
fn a_key_hashes_the_revision_the_options_and_the_source() {
    let options = Options::default();
    let recipe = (
        env!("CARGO_PKG_VERSION"),
        env!("SHADERLITH_SOURCE_HASH"),
        true,
        cfg!(feature = "tgsi"),
        &options,
    );
    let recipe = bincode::serde::encode_to_vec(recipe, bincode::config::standard()).unwrap();
    assert_eq!(
        Key::new(PIXEL, &options),
        Key(Sha256::digest([&recipe, PIXEL].concat()).into())
    );
}

#[test]
fn a_key_prints_as_64_digits() {
    assert_eq!(Key([0x0a; 32]).to_string(), "0a".repeat(32));
}
