//! Dumps in JSON and bincode.

use std::path::Path;

use tgsi::{Dump, to_bytes};

use crate::{inputs::inputs, read};

fn build(json: &str) -> Result<Vec<u8>, String> {
    let dump: Dump = serde_json::from_str(json).map_err(|error| error.to_string())?;
    dump.shader.to_bytes().map_err(|error| error.to_string())
}

#[test]
fn every_input_comes_back_through_both_encodings() {
    for (name, text) in inputs() {
        let dump = Dump::new(read(text));
        assert_eq!(
            serde_json::from_str::<Dump>(&serde_json::to_string(&dump).unwrap()).unwrap(),
            dump,
            "{name}"
        );
        let config = bincode::config::standard();
        let bytes = bincode::serde::encode_to_vec(&dump, config).unwrap();
        assert_eq!(
            bincode::serde::decode_from_slice(&bytes, config).unwrap(),
            (dump, bytes.len()),
            "{name}"
        );
    }
}

/// These files stand for the ones that users keep. Never change them to make this pass.
#[test]
fn files_of_version_1_stay_readable() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/dumps");
    for name in ["modern", "legacy"] {
        let file = |extension| std::fs::read_to_string(folder.join(name).with_extension(extension)).unwrap();
        assert_eq!(
            build(&file("json")),
            Ok(read(file("tgsi")).to_bytes().unwrap()),
            "{name}"
        );
    }
}

#[test]
fn an_edit_wins_over_the_words_that_were_kept() {
    let odd_size = to_bytes(&[0x202, 0, 0x6_b092, 0x7_5092]);
    let json = serde_json::to_string(&Dump::new(read(&odd_size))).unwrap();
    assert_eq!(build(&json), Ok(odd_size));
    assert_eq!(
        build(&json.replace("NOP", "RET")),
        Ok(to_bytes(&[0x202, 0, 0x4_0002, 0x7_5092]))
    );
}

#[test]
fn wrong_edits_are_named() {
    let json = serde_json::to_string(&Dump::new(read(
        "VERT DCL TEMP[0], ARRAY(1) MOV TEMP[0].x, IN[0]",
    )))
    .unwrap();
    let cases = [
        ("\"version\":1", "\"version\":2", "this dump has version 2"),
        ("\"tgsi\"", "\"dxbc\"", "unknown variant `dxbc`"),
        ("\"negate\"", "\"negated\"", "unknown field `negated`"),
        ("\"x\"", "\"q\"", "expected lanes in xyzw order"),
        (
            "\"array\":1",
            "\"array\":1024",
            "1024 is out of range for the field `Array.id`",
        ),
    ];
    for (right, wrong, message) in cases {
        let error = build(&json.replace(right, wrong)).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}
