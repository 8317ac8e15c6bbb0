//! Words, marks, names and strings.

use shader_common::Location;

use super::Symbol;
use crate::{Error, ErrorKind, Result};

/// Stands at the start of a token, or at the end of the text.
#[derive(Clone, Copy)]
pub(super) struct Lexer<'a> {
    text: &'a str,
    rest: &'a str,
}

fn is_word(letter: u8) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, b'.' | b'_' | b'$' | b'-' | b'+')
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut lexer = Self { text, rest: text };
        lexer.advance(0);
        lexer
    }

    fn advance(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
        while self.rest.starts_with(';') {
            self.rest = self
                .rest
                .split_once('\n')
                .map_or("", |(_, next)| next.trim_start());
        }
    }

    pub fn position(&self) -> usize {
        self.text.len() - self.rest.len()
    }

    pub fn is_at_end(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn fault(&self, kind: ErrorKind) -> Error {
        self.fault_at(self.position(), kind)
    }

    pub fn fault_at(&self, position: usize, kind: ErrorKind) -> Error {
        kind.at(Location::in_text(self.text, position))
    }

    pub fn expected(&self, what: &'static str) -> Error {
        self.fault(ErrorKind::Expected(what))
    }

    /// The word that comes next, which may be empty.
    pub fn peek_word(&self) -> &'a str {
        &self.rest[..self.rest.bytes().take_while(|&letter| is_word(letter)).count()]
    }

    pub fn word(&mut self) -> &'a str {
        let word = self.peek_word();
        self.advance(word.len());
        word
    }

    /// Whether this whole word, or these marks, come next.
    #[inline]
    pub fn is_at(&self, token: &str) -> bool {
        let starts_word = |text: &[u8]| text.first().copied().is_some_and(is_word);
        let (rest, token) = (self.rest.as_bytes(), token.as_bytes());
        rest.first() == token.first()
            && rest
                .strip_prefix(token)
                .is_some_and(|after| !(starts_word(token) && starts_word(after)))
    }

    #[inline]
    pub fn eat(&mut self, token: &str) -> bool {
        let is_there = self.is_at(token);
        if is_there {
            self.advance(token.len());
        }
        is_there
    }

    /// Takes all of the tokens, or none.
    pub fn eat_all(&mut self, tokens: &[&str]) -> bool {
        let mut ahead = *self;
        let are_there = tokens.iter().all(|token| ahead.eat(token));
        if are_there {
            *self = ahead;
        }
        are_there
    }

    pub fn expect(&mut self, token: &'static str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.fault(ErrorKind::ExpectedToken(token)))
        }
    }

    /// Takes the next word, if `meaning` makes something of it.
    pub fn known<T>(&mut self, meaning: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        meaning(self.peek_word()).inspect(|_| _ = self.word())
    }

    pub fn number(&mut self) -> Result<u64> {
        self.known(|word| word.parse().ok())
            .ok_or_else(|| self.expected("a number"))
    }

    /// What stands between quotes, with `\XX` as a byte.
    pub fn string(&mut self) -> Result<Vec<u8>> {
        let quoted = self.rest.strip_prefix('"').and_then(|rest| rest.split_once('"'));
        let (quoted, _) = quoted.ok_or_else(|| self.expected("a string"))?;
        let mut pieces = quoted.split('\\');
        let mut bytes = pieces.next().unwrap_or_default().as_bytes().to_vec();
        for piece in pieces {
            let escape = piece
                .split_at_checked(2)
                .and_then(|(digits, plain)| Some((u8::from_str_radix(digits, 16).ok()?, plain)));
            let (byte, plain) = escape.ok_or_else(|| self.expected("two hex digits after each backslash"))?;
            bytes.push(byte);
            bytes.extend_from_slice(plain.as_bytes());
        }
        self.advance(quoted.len() + 2);
        Ok(bytes)
    }

    /// A word or a string.
    pub fn name(&mut self) -> Result<Symbol> {
        let at = self.position();
        match self.word() {
            "" if self.is_at("\"") => Ok(Symbol {
                name: self.string()?,
                at,
            }),
            "" => Err(self.expected("a name")),
            word => Ok(Symbol {
                name: word.into(),
                at,
            }),
        }
    }

    /// A name after `%`, `@` or `!`.
    pub fn symbol(&mut self, sigil: &'static str) -> Result<Symbol> {
        self.expect(sigil)?;
        self.name()
    }

    /// A block's name and its colon, if those come next.
    pub fn label(&mut self) -> Option<Symbol> {
        let mut ahead = *self;
        let could_be = !self.peek_word().is_empty() || self.is_at("\"");
        let name = could_be
            .then(|| ahead.name().ok())
            .flatten()
            .filter(|_| ahead.eat(":"))?;
        *self = ahead;
        Some(name)
    }
}
