//! JSON as users save it, and as it is safe to show.

use std::borrow::Cow;

use serde::{Serialize, de::DeserializeOwned};
use shader_common::text::{self, is_hidden};

use crate::{Error, Result};

/// Reads an object, such as [`vsir::Options`]. It may be in UTF-16, and have a log or comments above it.
pub fn read<T: DeserializeOwned>(file: &[u8]) -> Result<T> {
    let text = without_preamble(file);
    match text.trim_start().chars().next() {
        Some('{') => Ok(serde_json::from_str(&text)?),
        Some(_) => Err(Error::unreadable(
            "this is not a JSON object: it does not start with `{`",
        )),
        None => Err(Error::unreadable("the input is empty")),
    }
}

/// Whether a file starts as [`read`] needs it to.
pub fn is_object(file: &[u8]) -> bool {
    without_preamble(file).trim_start().starts_with('{')
}

/// A value on one line, with its line feed.
pub fn line(value: &impl Serialize) -> Result<String> {
    Ok(finish(serde_json::to_string(value)?))
}

/// A value as an indented file.
pub fn pretty(value: &impl Serialize) -> Result<String> {
    Ok(finish(serde_json::to_string_pretty(value)?))
}

/// The text without a log or comments above it. Its lines keep their numbers.
fn without_preamble(file: &[u8]) -> Cow<'_, str> {
    let text = text::decode(file);
    if text.starts_with('{') {
        return text;
    }

    // A line that starts with a quote is no log: it is a key whose brace was lost.
    let is_log = |line: &str| !line.starts_with('"') && !line.contains('\0');
    let text = text::without_log(&text, |line| line.starts_with('{'), is_log);

    let is_comment = |line: &&str| line.trim().is_empty() || line.trim_start().starts_with("//");
    let above: Vec<_> = text.split_inclusive('\n').take_while(is_comment).collect();
    ("\n".repeat(above.len()) + &text[above.concat().len()..]).into()
}

/// JSON must escape only the first 32 control characters, but the others can steer a terminal too.
fn finish(json: String) -> String {
    let is_raw = |c: char| c >= '\x7f' && is_hidden(c);
    let is_plain = json.is_ascii() && !json.contains('\x7f');
    if is_plain || !json.contains(is_raw) {
        return json + "\n";
    }

    let mut escaped = String::with_capacity(json.len());
    for c in json.chars() {
        if is_raw(c) {
            escaped += &format!("\\u{:04x}", c as u32);
        } else {
            escaped.push(c);
        }
    }
    escaped + "\n"
}
