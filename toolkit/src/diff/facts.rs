//! What `inspect` finds, as lines that can be compared.

use std::fmt::Write;

use serde_json::Value;
use shader_common::{Register, text::Printable};

use crate::{Inspection, Result};

/// The keys of an [`Inspection`] that a shader's caller depends on. The others tell how the file was saved.
const INTERFACE: [&str; 5] = [
    "profile",
    "interfaces",
    "root_signature",
    "subobjects",
    "techniques",
];
const LAYOUTS: [&str; 4] = ["buffers", "blocks", "constants", "parameters"];

pub(super) struct Facts {
    pub interface: Vec<String>,
    pub layouts: Vec<String>,
}

pub(super) fn of(inspection: &Inspection) -> Result<Facts> {
    let all = serde_json::to_value(inspection)?;
    let lines_of = |keys: &[&str]| {
        let mut lines = Vec::new();
        for key in keys {
            describe(key, &all[key], &mut lines);
        }
        lines
    };
    Ok(Facts {
        interface: lines_of(&INTERFACE),
        layouts: lines_of(&LAYOUTS),
    })
}

/// An object is one line of its plain values, and then the lines of the objects in it.
fn describe(label: &str, value: &Value, lines: &mut Vec<String>) {
    match value {
        Value::Null => {}
        Value::Array(items) => items.iter().for_each(|item| describe(label, item, lines)),
        Value::Object(members) => {
            let name = members.get("name").and_then(Value::as_str);
            let mut line = format!("{label}:");
            if let Some(name) = name {
                let _ = write!(line, " {}", Printable(name));
            }

            let mut inner = Vec::new();
            for (key, member) in members.iter().filter(|(key, _)| name.is_none() || *key != "name") {
                match plain(member) {
                    // Leaving out what is unset keeps a line short.
                    _ if matches!(member, Value::Null | Value::Bool(false)) => {}
                    Some(text) => drop(write!(line, " {key}={text}")),
                    None => describe(key, member, &mut inner),
                }
            }
            lines.push(line);
            lines.append(&mut inner);
        }
        other => lines.extend(plain(other).map(|text| format!("{label}: {text}"))),
    }
}

/// The text of a value that fits into its object's line.
fn plain(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(Printable(text).to_string()),
        Value::Array(items) if items.is_empty() || !items.iter().all(Value::is_number) => None,
        Value::Object(_) => serde::Deserialize::deserialize(value)
            .ok()
            .map(|register: Register| register.to_string()),
        other => Some(other.to_string()),
    }
}
