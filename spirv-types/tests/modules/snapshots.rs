//! Each printer over each input.

use std::fmt::Write;

use serde_json::Value;
use spirv_types::{layout::Report, rustgen};

/// One line for each binding and varying, without the keys that say nothing.
fn brief(value: &Value) -> String {
    let Value::Object(fields) = value else {
        return value.to_string();
    };
    let said = fields.iter().filter(|(key, value)| {
        !(value.is_null() || (*key != "used" && **value == false) || *key == "stream")
    });
    said.map(|(key, value)| format!("{key}={value}"))
        .collect::<Vec<_>>()
        .join(" ")
        .replace('"', "")
}

#[test]
fn snapshot_of_reflection() {
    for name in crate::inputs() {
        let (module, mut text) = (crate::module(&name), String::new());
        let reflection = module.reflect().unwrap();
        for interface in reflection.interfaces().unwrap() {
            writeln!(text, "== {} {}", interface.stage, interface.entry_point).unwrap();
            for (key, value) in serde_json::to_value(&interface).unwrap().as_object().unwrap() {
                match value {
                    Value::Array(items) if key != "workgroup_size" => {
                        items
                            .iter()
                            .for_each(|item| writeln!(text, "{key}: {}", brief(item)).unwrap());
                    }
                    Value::Null | Value::String(_) => {}
                    other => writeln!(text, "{key}: {}", brief(other)).unwrap(),
                }
            }
        }
        write!(text, "\n{}\n", Report::new(&reflection.blocks(), None).unwrap()).unwrap();
        module
            .check()
            .iter()
            .for_each(|found| writeln!(text, "{found}").unwrap());
        insta::assert_snapshot!(format!("reflection-{name}"), text);
    }
}

#[test]
fn snapshot_of_rust() {
    for name in ["scalar.comp", "kernel.spvasm", "scene.frag"] {
        let source = rustgen::generate(&crate::reflect(name).blocks(), None).unwrap();
        insta::assert_snapshot!(format!("rust-{name}"), source);
    }
}

#[test]
fn snapshot_of_disassembly() {
    for name in crate::inputs()
        .into_iter()
        .filter(|name| name.ends_with(".spvasm"))
    {
        insta::assert_snapshot!(
            format!("disassembly-{name}"),
            crate::module(&name).disassemble().unwrap()
        );
    }
}
