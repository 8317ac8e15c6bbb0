//! Shaders that are saved as C arrays: bytes from `fxc /Fh`, `dxc -Fh` and `xxd -i`, words from `glslang --vn`.

use std::iter;

use shader_common::text;

use crate::Kind;

/// How much of a file is looked at to tell text from binary data.
const PROBE_BYTES: usize = 512;

/// How far before its `=` an array's name is looked for.
const LONGEST_DECLARATION: usize = 256;

/// An array whose elements start as a binary shader does.
pub(crate) struct Array {
    pub name: String,
    /// Where its opening brace is in the text.
    pub offset: usize,
    pub bytes: Vec<u8>,
}

/// Whether a file can be text. This spares large binary files from being decoded.
pub(crate) fn starts_as_text(file: &[u8]) -> bool {
    !text::decode(&file[..file.len().min(PROBE_BYTES)]).contains('\0')
}

/// The shaders in a file, in one pass. An array that is cut short gives the bytes that it has.
pub(crate) fn shaders(file: &[u8]) -> impl Iterator<Item = Array> {
    let text = text::decode(if starts_as_text(file) { file } else { &[] });
    let mut position = 0;

    iter::from_fn(move || {
        loop {
            let equals = position + text[position..].find('=')?;
            let after = text[equals + 1..].trim_start();
            position = text.len() - after.len();
            let Some(mut rest) = after.strip_prefix('{') else {
                continue;
            };

            let offset = position;
            let bytes = to_bytes(iter::from_fn(|| element(&mut rest)).collect());
            position = text.len() - rest.len();
            if Kind::of_binary(&bytes).is_some() {
                let name = declared_name(&text[..equals]).to_owned();
                return Some(Array { name, offset, bytes });
            }
        }
    })
}

/// The elements are words if the first is too large for a byte, as that of every format is.
fn to_bytes(elements: Vec<i64>) -> Vec<u8> {
    if elements.first().is_some_and(|&first| first > 0xff) {
        elements
            .iter()
            .flat_map(|&word| (word as u32).to_le_bytes())
            .collect()
    } else {
        elements.iter().map(|&byte| byte as u8).collect()
    }
}

/// Takes the next integer, or stops before whatever else follows.
fn element(rest: &mut &str) -> Option<i64> {
    *rest = after_separators(rest);
    let length = rest
        .bytes()
        .take_while(|&it| it.is_ascii_alphanumeric() || it == b'-')
        .count();
    let digits = rest[..length].trim_end_matches(['u', 'U', 'l', 'L']);

    let value = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => i64::from_str_radix(&digits[2..], 16),
        [b'0', _, ..] => i64::from_str_radix(digits, 8),
        _ => digits.parse(),
    };
    let value = value.ok()?;
    *rest = &rest[length..];
    Some(value)
}

/// Passes over commas, white space and comments. Test suites keep a shader's source in `#if 0` among its words.
fn after_separators(mut rest: &str) -> &str {
    const COMMENTS: [(&str, &str); 3] = [("//", "\n"), ("/*", "*/"), ("#if 0", "#endif")];
    loop {
        rest = rest.trim_start_matches(|c: char| c == ',' || c.is_ascii_whitespace());
        let Some((start, end)) = COMMENTS.iter().find(|(start, _)| rest.starts_with(start)) else {
            return rest;
        };
        rest = rest[start.len()..].split_once(end).map_or("", |(_, after)| after);
    }
}

/// The `name` in a text that ends with `const BYTE name[] `.
fn declared_name(before: &str) -> &str {
    let declaration = &before[before.ceil_char_boundary(before.len().saturating_sub(LONGEST_DECLARATION))..];
    let declaration = declaration.trim_end();
    let declarator = match declaration.rsplit_once('[') {
        Some((declarator, _)) if declaration.ends_with(']') => declarator.trim_end(),
        _ => declaration,
    };
    declarator
        .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or_default()
}
