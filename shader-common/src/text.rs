//! Text on its way in from a file, and names on their way out to a person.

use std::{
    borrow::Cow,
    fmt::{self, Write},
};

/// The text in a file: UTF-8, or UTF-16 after a byte order mark. The mark and final NULs are left out.
///
/// Bytes that are not valid become U+FFFD, so a comment in a legacy code page does no harm.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match encoding_rs::UTF_8.decode(bytes).0 {
        Cow::Borrowed(text) => Cow::Borrowed(text.trim_end_matches('\0')),
        Cow::Owned(mut text) => {
            text.truncate(text.trim_end_matches('\0').len());
            Cow::Owned(text)
        }
    }
}

/// Prints a name from a shader with its control characters escaped, so that it cannot end a line,
/// steer a terminal or reverse the text around it.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_hidden =
            |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if !self.0.contains(is_hidden) {
            return f.pad(self.0);
        }
        self.0
            .chars()
            .try_for_each(|c| if is_hidden(c) { c.escape_default().fmt(f) } else { f.write_char(c) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_decode_alike() {
        for bytes in [&b"ret"[..], b"\xef\xbb\xbfret\0", b"\xff\xfer\0e\0t\0\0\0", b"\xfe\xff\0r\0e\0t"] {
            assert_eq!(decode(bytes), "ret");
        }
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(Printable("é\n\x1b[2J\u{202e}").to_string(), r"é\n\u{1b}[2J\u{202e}");
    }
}
