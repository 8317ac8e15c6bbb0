//! One function per format, and the assertions that they share.

pub(crate) mod container;
pub(crate) mod d3d9;
pub(crate) mod dxil;
pub(crate) mod json;
pub(crate) mod pack;
pub(crate) mod rootsig;
pub(crate) mod running;
pub(crate) mod sm4;
pub(crate) mod spirv;
pub(crate) mod tgsi;
pub(crate) mod translation;
pub(crate) mod verbs;

use std::{any::type_name, fmt::Display, hint::black_box};

use serde::{Serialize, de::DeserializeOwned};
use shader_common::{Diagnostic, Limits};

pub(crate) const LIMITS: &Limits = &Limits::DEFAULT;

/// The value, if there is one. Otherwise the error is made into its message.
#[track_caller]
fn ok<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(say).ok()
}

/// The value of a step that has no right to fail.
#[track_caller]
fn must<T>(result: Result<T, impl Display>, step: &str) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{step}: {error}"),
    }
}

/// Makes a message. Whatever the input held, it must be one line that cannot steer a terminal.
#[track_caller]
fn say(message: impl Display) {
    let message = message.to_string();
    assert!(
        !message.contains(char::is_control),
        "a message has a control character: {message:?}"
    );
}

#[track_caller]
fn say_all(findings: &[Diagnostic]) {
    for finding in findings {
        say(finding);
    }
}

fn print(value: impl Display) {
    black_box(value.to_string());
}

fn to_json(value: &impl Serialize) -> Vec<u8> {
    must(serde_json::to_vec(value), "writing JSON")
}

/// Asserts that a model comes back from JSON and from bincode.
fn survives_serde<T: Serialize + DeserializeOwned + PartialEq>(model: &T) {
    let (name, config) = (type_name::<T>(), bincode::config::standard());
    assert!(
        must(serde_json::from_slice::<T>(&to_json(model)), name) == *model,
        "JSON changes a {name}"
    );
    let encoded = must(bincode::serde::encode_to_vec(model, config), name);
    let (decoded, _): (T, _) = must(bincode::serde::decode_from_slice(&encoded, config), name);
    assert!(decoded == *model, "bincode changes a {name}");
}
