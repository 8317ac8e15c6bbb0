//! Places in an input.

use std::fmt;

/// Where in its input something was found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Location {
    /// The input as a whole, or a model that was built in memory.
    #[default]
    Unknown,
    /// A place in binary data.
    Byte {
        /// Bytes from the start of the input.
        offset: u32,
    },
    /// An instruction in binary code.
    Instruction {
        /// Bytes from the start of the input.
        offset: u32,
        /// How many instructions come before it.
        index: u32,
    },
    /// A place in text.
    Text {
        /// The line, from 1.
        line: u32,
        /// The character in the line, from 1.
        column: u32,
    },
}

impl Location {
    /// The byte at `offset`.
    pub fn byte(offset: usize) -> Self {
        Self::Byte {
            offset: saturate(offset),
        }
    }

    /// The line and column of the byte at `offset` of `text`. This scans the text: for many, use [`Lines`].
    pub fn in_text(text: &str, offset: usize) -> Self {
        Lines::new(text).advance(offset)
    }

    /// What ends a message about this place: ` (at line 1, column 2)`, or nothing if it is unknown.
    pub fn suffix(self) -> impl fmt::Display {
        fmt::from_fn(move |f| {
            if self == Self::Unknown {
                Ok(())
            } else {
                write!(f, " (at {self})")
            }
        })
    }
}

/// Gives the lines and columns of rising offsets, in one pass over a text.
#[derive(Clone, Debug)]
pub struct Lines<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Lines<'a> {
    /// At the start of `text`.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            offset: 0,
            line: 1,
            column: 1,
        }
    }

    /// Moves on to the byte at `offset`, and gives its place. It never moves back.
    pub fn advance(&mut self, offset: usize) -> Location {
        let end = self.text.floor_char_boundary(offset).max(self.offset);
        let passed = &self.text[self.offset..end];
        let (column, last_line) = passed
            .rsplit_once('\n')
            .map_or((self.column, passed), |(_, last)| (1, last));
        self.line += passed.matches('\n').count();
        (self.offset, self.column) = (end, column + last_line.chars().count());
        Location::Text {
            line: saturate(self.line),
            column: saturate(self.column),
        }
    }
}

fn saturate(number: usize) -> u32 {
    u32::try_from(number).unwrap_or(u32::MAX)
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown => f.write_str("no particular place"),
            Self::Byte { offset } => write!(f, "byte {offset:#x}"),
            Self::Instruction { offset, index } => write!(f, "byte {offset:#x}, instruction {index}"),
            Self::Text { line, column } => write!(f, "line {line}, column {column}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Location;

    #[test]
    fn columns_count_characters_and_lines_count_crlf_once() {
        let text = "a\r\né b";
        assert_eq!(Location::in_text(text, 6), Location::Text { line: 2, column: 3 });
        assert_eq!(Location::in_text(text, 4), Location::Text { line: 2, column: 1 });
        assert_eq!(Location::in_text(text, 99), Location::Text { line: 2, column: 4 });
    }
}
