//! What each input gives: a root signature's text and findings, and a container's summary and findings.

use std::fmt::Write;

use dxcontainer::{CheckOptions, Container, check, rootsig};
use serde_json::Value;

use crate::{LIMITS, built, inputs};

fn assert_snapshot(name: String, text: &str) {
    insta::with_settings!({prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn root_signature_snapshots() {
    for (name, file) in inputs("rootsig") {
        let text = match rootsig::load(&file, &rootsig::Options::default()) {
            Ok(loaded) => {
                let findings: String = loaded
                    .diagnostics
                    .iter()
                    .map(|finding| format!("{finding}\n"))
                    .collect();
                format!(
                    "{}{} dwords\n{findings}",
                    loaded.signature.to_hlsl("RS"),
                    loaded.signature.cost_in_dwords()
                )
            }
            Err(error) => error.to_string(),
        };
        assert_snapshot(format!("rootsig_{name}"), &text);
    }
}

#[test]
fn summary_snapshots() {
    for (name, _) in inputs("dumps") {
        let (file, mut text) = (built(&name), String::new());
        let summary = Container::parse(&file).unwrap().summary(LIMITS).unwrap();
        outline(&serde_json::to_value(summary).unwrap(), 0, &mut text);
        check(&file, &CheckOptions::default())
            .iter()
            .for_each(|finding| writeln!(text, "{finding}").unwrap());
        assert_snapshot(format!("summary_{name}"), &text);
    }
}

/// One line for each object, without what is null or empty; lists of objects follow, indented.
fn outline(value: &Value, depth: usize, text: &mut String) {
    let is_blank = |value: &Value| value.is_null() || value.as_array().is_some_and(Vec::is_empty);
    let fields = value
        .as_object()
        .unwrap()
        .iter()
        .filter(|(_, value)| !is_blank(value));
    let (lists, plain): (Vec<_>, Vec<_>) = fields.partition(|(_, value)| value[0].is_object());
    let plain: Vec<_> = plain
        .iter()
        .map(|(key, value)| format!("{key}={value}").replace('"', ""))
        .collect();
    writeln!(text, "{:depth$}{}", "", plain.join(" ")).unwrap();
    for (key, list) in lists {
        writeln!(text, "{:depth$}{key}:", "").unwrap();
        list.as_array()
            .unwrap()
            .iter()
            .for_each(|item| outline(item, depth + 2, text));
    }
}
