//! Names and strings as LLVM quotes them, and a text that may not grow past a limit.

use std::fmt::{self, Display, Write};

/// A text whose writes fail once it would pass its limit.
pub(super) struct Bounded {
    pub text: String,
    /// The length that the last write asked for.
    pub wanted: usize,
    limit: usize,
}

impl Bounded {
    pub fn new(limit: usize) -> Self {
        Self {
            text: String::new(),
            wanted: 0,
            limit,
        }
    }
}

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.wanted = self.text.len() + text.len();
        if self.wanted > self.limit {
            return Err(fmt::Error);
        }
        self.text.push_str(text);
        Ok(())
    }
}

/// What stands between quotes: printable ASCII, and any other byte as `\XX`.
pub(super) struct Escaped<'a>(pub &'a [u8]);

impl Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|&byte| match byte {
            b'"' | b'\\' | ..b' ' | 0x7f.. => write!(f, "\\{byte:02X}"),
            _ => f.write_char(byte.into()),
        })
    }
}

/// What follows `%`, `@` or `!`: bare if it can be, else quoted.
pub(super) struct Identifier<'a>(pub &'a [u8]);

impl Display for Identifier<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"._$-".contains(byte);
        let is_bare =
            self.0.first().is_some_and(|first| !first.is_ascii_digit()) && self.0.iter().all(is_plain);
        match str::from_utf8(self.0) {
            Ok(name) if is_bare => f.write_str(name),
            _ => write!(f, "\"{}\"", Escaped(self.0)),
        }
    }
}

/// The items with commas between them.
pub(super) fn commas<T: Display>(items: impl Iterator<Item = T> + Clone) -> impl Display {
    fmt::from_fn(move |f| {
        items.clone().enumerate().try_for_each(|(position, item)| {
            f.write_str(if position == 0 { "" } else { ", " })?;
            item.fmt(f)
        })
    })
}
