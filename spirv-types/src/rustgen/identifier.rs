//! Makes any name a legal Rust identifier.

/// Longer names are cut.
const MOST_CHARACTERS: usize = 128;

/// Strict and reserved keywords of every edition.
const KEYWORDS: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do",
    "dyn", "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop",
    "macro", "match", "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static",
    "struct", "super", "trait", "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual",
    "where", "while", "yield",
];

/// Type names that generated code, or the code around it, needs for itself.
pub(super) const RESERVED_TYPES: &[&str] = &[
    "Padded",
    "Trimmed",
    "Unaligned",
    "T",
    "L",
    "N",
    "Box",
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "From",
    "Option",
    "PartialEq",
    "Result",
    "String",
    "Vec",
    "core",
    "std",
    "bool",
    "char",
    "str",
    "f32",
    "f64",
    "i8",
    "i16",
    "i32",
    "i64",
    "i128",
    "isize",
    "u8",
    "u16",
    "u32",
    "u64",
    "u128",
    "usize",
];

/// `name` with every character that is not an ASCII letter or digit replaced by `_`.
pub(super) fn legal(name: &str) -> String {
    let characters = name.chars().take(MOST_CHARACTERS);
    let mut legal: String = characters
        .map(|c| if c.is_ascii_alphanumeric() { c } else { '_' })
        .collect();
    if legal.starts_with(|c: char| c.is_ascii_digit()) {
        legal.insert(0, '_');
    }
    if legal.len() <= 1 && !legal.starts_with(|c: char| c.is_ascii_alphabetic()) {
        legal.push_str("unnamed");
    }
    if KEYWORDS.contains(&legal.as_str()) {
        legal.push('_');
    }
    legal
}
