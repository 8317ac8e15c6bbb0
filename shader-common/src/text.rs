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

/// The text with a line feed in the place of each carriage return that ends a line by itself.
pub fn with_line_feeds(text: Cow<'_, str>) -> Cow<'_, str> {
    if text.split('\r').skip(1).all(|rest| rest.starts_with('\n')) {
        return text;
    }
    text.replace("\r\n", " \n").replace('\r', "\n").into()
}

/// The text with the lines of a log above it made blank, so that every other byte keeps its place.
///
/// The log is what lies above the first line that `starts` the content, within the first few lines. It is
/// passed over only if `is_log` holds for each of its lines, since a mistyped first line must not be.
/// Both are given trimmed lines. Blank lines and `//` comments stay as they are.
pub fn without_log(text: &str, starts: impl Fn(&str) -> bool, is_log: impl Fn(&str) -> bool) -> Cow<'_, str> {
    const MOST_LOG_LINES: usize = 8;
    let counts = |line: &str| !line.is_empty() && !line.starts_with("//");
    let lines = text.lines().map(str::trim).filter(|line| counts(line));
    let mut ends = lines
        .take(MOST_LOG_LINES + 1)
        .enumerate()
        .filter(|(_, it)| starts(it) || !is_log(it));
    let Some((mut left @ 1.., _)) = ends.next().filter(|(_, line)| starts(line)) else {
        return text.into();
    };
    let blanked = text.split_inclusive('\n').map(|line| {
        if left == 0 || !counts(line.trim()) {
            return Cow::Borrowed(line);
        }
        left -= 1;
        Cow::Owned(" ".repeat(line.len() - 1) + "\n")
    });
    Cow::Owned(blanked.collect())
}

/// Whether a character ends a line, steers a terminal or reverses text, rather than being shown.
pub fn is_hidden(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Prints a name from a shader with its control characters escaped, so that it cannot end a line,
/// steer a terminal or reverse the text around it.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.contains(is_hidden) {
            return f.pad(self.0);
        }
        self.0.chars().try_for_each(|c| {
            if is_hidden(c) {
                c.escape_default().fmt(f)
            } else {
                f.write_char(c)
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn saved_forms_decode_alike() {
        for bytes in [
            &b"ret"[..],
            b"\xef\xbb\xbfret\0",
            b"\xff\xfer\0e\0t\0\0\0",
            b"\xfe\xff\0r\0e\0t",
        ] {
            assert_eq!(decode(bytes), "ret");
        }
    }

    #[test]
    fn a_log_is_blanked_only_if_all_of_it_is_one() {
        let skip = |text| without_log(text, |line| line == "go", |line| line.starts_with('['));
        assert_eq!(skip("[é]\r\n\n// note\ngo\n[b]"), "     \n\n// note\ngo\n[b]");
        for kept in ["go\n[a]", "[a]\ntypo\ngo", "[a]\n[b]", ""] {
            assert_eq!(skip(kept), kept);
        }
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(
            Printable("é\n\x1b[2J\u{202e}").to_string(),
            r"é\n\u{1b}[2J\u{202e}"
        );
    }
}
