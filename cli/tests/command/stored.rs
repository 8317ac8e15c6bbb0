//! What users stored with an earlier release still opens, whole. That release wrote or read each file in
//! `tests/stored`, so never write one anew.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::shell::Shell;

const RELEASE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/0.1");

fn stored(name: &str) -> Vec<u8> {
    fs::read(Path::new(RELEASE).join(name)).unwrap()
}

fn stored_json(name: &str) -> Value {
    serde_json::from_slice(&stored(name)).unwrap()
}

/// Later releases may add keys, and must keep every value.
#[track_caller]
fn assert_kept(old: &Value, new: &Value, path: &str) {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            for (key, value) in old {
                let kept = new.get(key).unwrap_or_else(|| panic!("{path}.{key} is lost"));
                assert_kept(value, kept, &format!("{path}.{key}"));
            }
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => {
            for (at, (value, kept)) in old.iter().zip(new).enumerate() {
                assert_kept(value, kept, &format!("{path}[{at}]"));
            }
        }
        (Value::Number(old), Value::Number(new)) if old.is_f64() => {
            assert_eq!(
                old.as_f64().map(|it| it as f32),
                new.as_f64().map(|it| it as f32),
                "{path}"
            );
        }
        _ => assert_eq!(old, new, "{path}"),
    }
}

#[test]
fn each_dump_builds_the_bytes_that_it_was_made_from() {
    let shell = Shell::with(&[]);
    let direct3d = [
        "hull_5_0",
        "pixel_5_0",
        "hull_6_0",
        "library_6_8",
        "root_signature",
    ];
    for name in direct3d.into_iter().chain(["spirv", "tgsi", "tgsi_2009"]) {
        shell.write("dump.json", stored(&format!("dumps/{name}.json")));
        shell.ok("build dump.json -o built");
        assert!(
            shell.read("built") == stored(&format!("dumps/{name}.bin")),
            "{name}"
        );
    }
}

#[test]
fn options_keep_every_value() {
    let old = stored_json("options.json");
    let options: vsir::Options = serde_json::from_value(old.clone()).unwrap();
    assert_kept(&old, &json!(options), "options");

    let shell = Shell::with(&[]);
    shell.write("old.json", stored("options.json"));
    shell.ok("translate vertex.asm --options old.json --interface -o out.spv");
    let constants = &shell.json("out.spv.json")["bindings"][0];
    assert_eq!([&constants["set"], &constants["binding"]], [2, 7]);
}

#[test]
fn an_interface_keeps_every_value_and_still_links_by_semantic() {
    let old = stored_json("interface.json");
    let interface: vsir::shader_common::Interface = serde_json::from_value(old.clone()).unwrap();
    assert_kept(&old, &json!(interface), "interface");

    let shell = Shell::with(&[]);
    shell.write("old.json", stored("interface.json"));
    shell.ok("translate vertex.asm --next-stage old.json --interface -o linked.spv");
    let outputs = &shell.json("linked.spv.json")["outputs"];
    let fed = outputs
        .as_array()
        .unwrap()
        .iter()
        .find(|output| output["semantic"] == "TEXCOORD");
    assert_eq!(fed.unwrap()["location"], old["inputs"][0]["location"]);
}

#[test]
fn a_pack_keeps_every_interface() {
    let shell = Shell::with(&[]);
    shell.write("old.pack", stored("shaders.pack"));
    shell.ok("check old.pack");
    let found = shell.ok("inspect old.pack --json").json();
    assert_kept(&stored_json("pack_interfaces.json"), &found["interfaces"], "pack");
}
