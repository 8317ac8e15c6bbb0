//! Makes identifiers of a shader's names, which may hold anything.

use std::{collections::HashSet, hash::BuildHasher};

use crate::ir::Span;

/// A name is cut at this many bytes.
const LONGEST: usize = 128;

/// An identifier in some [`Names`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Name(Span);

/// The identifiers that must differ from each other: the globals, or the members of one structure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scope(pub u32);

/// The identifiers of one module.
#[derive(Debug, Default)]
pub(crate) struct Names {
    text: String,
    /// The hash of each scope and identifier. Should two meet, one only gets a number that it did not need.
    taken: HashSet<u64, foldhash::fast::RandomState>,
    repeats: u32,
}

impl Names {
    pub(crate) fn clear(&mut self) {
        self.text.clear();
        self.taken.clear();
        self.repeats = 0;
    }

    /// A word as it is, which claims nothing.
    #[cfg(feature = "sm4")]
    pub(crate) fn fixed(&mut self, word: &str) -> Name {
        let start = self.text.len();
        self.text.push_str(word);
        Name(Span::new(start, self.text.len()))
    }

    /// Gives a new identifier that is as near to these pieces, joined, as it can be.
    ///
    /// It has only ASCII letters, digits and `_`, and starts with a letter or with one `_`. A reserved word gets a
    /// `_` at its end, so no reserved word may end in one. A repeated name gets a number.
    pub(crate) fn claim(
        &mut self,
        scope: Scope,
        pieces: &[&str],
        is_reserved: impl Fn(&str) -> bool,
    ) -> Name {
        let start = self.text.len();
        let is_legal = |piece: &str| {
            piece.len() <= LONGEST
                && piece.starts_with(|first: char| first.is_ascii_alphabetic())
                && piece
                    .bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        match pieces {
            [only] if is_legal(only) => self.text.push_str(only),
            _ => self.push_legal(pieces),
        }
        if matches!(&self.text[start..], "" | "_") {
            self.text.push_str("unnamed");
        }
        if is_reserved(&self.text[start..]) {
            self.text.push('_');
        }

        let plain = self.text.len();
        while !self
            .taken
            .insert(self.taken.hasher().hash_one((scope, &self.text[start..])))
        {
            self.repeats += 1;
            self.text.truncate(plain);
            self.text.extend(["_", itoa::Buffer::new().format(self.repeats)]);
        }
        Name(Span::new(start, self.text.len()))
    }

    fn push_legal(&mut self, pieces: &[&str]) {
        let start = self.text.len();
        for byte in pieces.iter().flat_map(|piece| piece.bytes()).take(LONGEST) {
            let so_far = &self.text.as_bytes()[start..];
            if byte.is_ascii_digit() && so_far.is_empty() {
                self.text.push('n');
            } else if !byte.is_ascii_alphanumeric() && (so_far == b"_" || so_far.is_empty() && byte != b'_') {
                continue;
            }
            self.text.push(if byte.is_ascii_alphanumeric() {
                byte.into()
            } else {
                '_'
            });
        }
    }
}

impl std::ops::Index<Name> for Names {
    type Output = str;

    #[inline]
    fn index(&self, name: Name) -> &str {
        &self.text[name.0.range()]
    }
}
