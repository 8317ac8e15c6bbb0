//! The integer expressions of `#if`.

use shader_common::Limit;

use super::{
    Fault,
    expand::Macros,
    lex::{Kind, Token},
};
use crate::ErrorKind;

type Operation = fn(i64, i64) -> i64;

/// Each binary operator with its precedence. Division by zero gives 0, as it may lie in a dead operand.
const OPERATORS: [(&str, u8, Operation); 18] = [
    ("||", 1, |a, b| (a != 0 || b != 0).into()),
    ("&&", 2, |a, b| (a != 0 && b != 0).into()),
    ("|", 3, |a, b| a | b),
    ("^", 4, |a, b| a ^ b),
    ("&", 5, |a, b| a & b),
    ("==", 6, |a, b| (a == b).into()),
    ("!=", 6, |a, b| (a != b).into()),
    ("<", 7, |a, b| (a < b).into()),
    (">", 7, |a, b| (a > b).into()),
    ("<=", 7, |a, b| (a <= b).into()),
    (">=", 7, |a, b| (a >= b).into()),
    ("<<", 8, |a, b| a.wrapping_shl(b as u32)),
    (">>", 8, |a, b| a.wrapping_shr(b as u32)),
    ("+", 9, i64::wrapping_add),
    ("-", 9, i64::wrapping_sub),
    ("*", 10, i64::wrapping_mul),
    ("/", 10, |a, b| a.checked_div(b).unwrap_or(0)),
    ("%", 10, |a, b| a.checked_rem(b).unwrap_or(0)),
];

pub(super) fn holds<'a>(
    directive: &Token<'a>,
    mut line: &[Token<'a>],
    macros: &mut Macros<'a>,
) -> Result<bool, Fault> {
    // `defined` is answered before its operand could be expanded.
    let mut tokens = Vec::new();
    while let [first, rest @ ..] = line {
        let (name, rest) = match rest {
            [open, name, close, rest @ ..] if first.is("defined") && open.is("(") && close.is(")") => {
                (Some(name), rest)
            }
            [name, rest @ ..] if first.is("defined") => (Some(name), rest),
            _ => (None, rest),
        };
        let answer = name.map(|name| if macros.is_defined(&name.text) { "1" } else { "0" });
        tokens.push(answer.map_or_else(
            || first.clone(),
            |it| Token {
                kind: Kind::Number,
                text: it.into(),
                ..first.clone()
            },
        ));
        line = rest;
    }
    let tokens = macros.expand(tokens)?;
    let mut reader = Reader {
        tokens: &tokens,
        depth_left: macros.limits.nesting,
    };
    match reader.choice().filter(|_| reader.tokens.is_empty()) {
        Some(value) => Ok(value != 0),
        None if reader.depth_left == 0 => {
            let limit = shader_common::LimitExceeded {
                limit: Limit::Nesting,
                allowed: macros.limits.nesting,
            };
            Err(Fault(directive.at, ErrorKind::Limit(limit)))
        }
        None => Err(Fault::new(
            directive.at,
            "this condition is not an integer expression",
        )),
    }
}

struct Reader<'t, 'a> {
    tokens: &'t [Token<'a>],
    depth_left: u32,
}

impl Reader<'_, '_> {
    fn take(&mut self, symbol: &str) -> Option<()> {
        self.tokens.first().filter(|token| token.is(symbol))?;
        self.tokens.split_off_first().map(drop)
    }

    fn nested(&mut self, read: fn(&mut Self) -> Option<i64>) -> Option<i64> {
        self.depth_left = self.depth_left.checked_sub(1)?;
        let value = read(self)?;
        self.depth_left += 1;
        Some(value)
    }

    fn choice(&mut self) -> Option<i64> {
        let test = self.binary(0)?;
        if self.take("?").is_none() {
            return Some(test);
        }
        let (then, (), otherwise) = (
            self.nested(Self::choice)?,
            self.take(":")?,
            self.nested(Self::choice)?,
        );
        Some(if test != 0 { then } else { otherwise })
    }

    fn binary(&mut self, above: u8) -> Option<i64> {
        let mut value = self.unary()?;
        while let Some(&(_, precedence, apply)) = OPERATORS
            .iter()
            .find(|row| row.1 > above && self.take(row.0).is_some())
        {
            value = apply(value, self.binary(precedence)?);
        }
        Some(value)
    }

    fn unary(&mut self) -> Option<i64> {
        let token = self.tokens.split_off_first()?;
        match (token.kind, &*token.text) {
            (Kind::Number, digits) => integer(digits),
            (Kind::Word, word) => {
                // A query such as `__has_include(...)` is false, like any name that is no macro.
                if self.take("(").is_some() {
                    self.tokens = &self.tokens[self.tokens.iter().position(|token| token.is(")"))? + 1..];
                }
                Some((word == "true").into())
            }
            (_, "(") => self.nested(Self::choice).filter(|_| self.take(")").is_some()),
            (_, "!") => self.nested(Self::unary).map(|value| (value == 0).into()),
            (_, "~") => self.nested(Self::unary).map(|value| !value),
            (_, "-") => self.nested(Self::unary).map(i64::wrapping_neg),
            (_, "+") => self.nested(Self::unary),
            _ => None,
        }
    }
}

fn integer(text: &str) -> Option<i64> {
    let text = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (digits, radix) = match text.split_at_checked(2) {
        Some(("0x" | "0X", digits)) => (digits, 16),
        _ => (text, if text.starts_with('0') { 8 } else { 10 }),
    };
    u64::from_str_radix(digits, radix).ok().map(u64::cast_signed)
}
