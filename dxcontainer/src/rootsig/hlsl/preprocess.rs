//! Directives: `#define`, `#undef` and the conditionals. All others are passed over.

use super::{
    Fault, condition,
    expand::Macros,
    lex::{self, Kind, Token},
};
use crate::rootsig::text::looks_like_one;

pub(super) struct Output<'a> {
    /// The tokens outside directives, with macros expanded.
    pub(super) code: Vec<Token<'a>>,
    /// A string that opens the line after a `#define` of a root signature, which must have lost a backslash.
    pub(super) stray_string: Option<usize>,
}

/// An open `#if`.
struct Conditional {
    is_active: bool,
    /// Whether no later branch can be taken.
    is_decided: bool,
}

pub(super) fn run<'a>(text: &'a str, macros: &mut Macros<'a>) -> Result<Output<'a>, Fault> {
    let mut output = Output {
        code: Vec::new(),
        stray_string: None,
    };
    let (mut open, mut pending) = (Vec::<Conditional>::new(), Vec::new());
    // The name and the body of a `#define` on the line before.
    let mut defined_above = Vec::new();
    let mut tokens = lex::tokens(text).peekable();
    while tokens.peek().is_some() {
        let line: Vec<_> = tokens
            .by_ref()
            .take_while(|token| token.kind != Kind::Newline)
            .collect();
        let is_active = open.last().is_none_or(|conditional| conditional.is_active);
        match &line[..] {
            [hash, name, rest @ ..] if hash.is("#") => {
                // Code is expanded with the macros that are defined above it.
                output.code.extend(macros.expand(std::mem::take(&mut pending))?);
                defined_above.clear();
                match &*name.text {
                    "define" if is_active => {
                        macros.define(name, rest)?;
                        defined_above.extend_from_slice(rest);
                    }
                    "undef" if is_active => rest.iter().for_each(|name| macros.undefine(&name.text)),
                    _ => conditional(name, rest, &mut open, macros)?,
                }
            }
            [first, ..] if is_active => {
                let above = std::mem::take(&mut defined_above);
                if !above.is_empty() && is_string(first, macros)? && holds_signature(&above, macros)? {
                    output.stray_string.get_or_insert(first.at);
                }
                pending.extend(line);
            }
            _ => {}
        }
    }
    output.code.extend(macros.expand(pending)?);
    Ok(output)
}

fn holds_signature(definition: &[Token<'_>], macros: &mut Macros<'_>) -> Result<bool, Fault> {
    let expansion = macros.expand_name(&definition[0].text)?.unwrap_or_default();
    let mut strings = definition.iter().filter_map(Token::string_content);
    Ok(strings.any(looks_like_one)
        || looks_like_one(
            &expansion
                .iter()
                .filter_map(Token::string_content)
                .collect::<String>(),
        ))
}

fn is_string(token: &Token<'_>, macros: &mut Macros<'_>) -> Result<bool, Fault> {
    let expansion = macros.expand_name(&token.text)?.unwrap_or_default();
    Ok(expansion.first().map_or(token.kind, |first| first.kind) == Kind::String)
}

/// A pasted piece of a file may open or close more than it should, so neither is an error.
fn conditional<'a>(
    directive: &Token<'a>,
    rest: &[Token<'a>],
    open: &mut Vec<Conditional>,
    macros: &mut Macros<'a>,
) -> Result<(), Fault> {
    let name = &*directive.text;
    match name {
        "if" | "ifdef" | "ifndef" => {
            let is_decided = open.last().is_some_and(|outer| !outer.is_active);
            open.push(Conditional {
                is_active: false,
                is_decided,
            });
        }
        "elif" | "else" => {}
        "endif" => {
            open.pop();
            return Ok(());
        }
        _ => return Ok(()),
    }
    let Some(current) = open.last_mut() else {
        return Ok(());
    };
    let is_defined = rest.first().is_some_and(|name| macros.is_defined(&name.text));
    current.is_active = match name {
        _ if current.is_decided => false,
        "ifdef" => is_defined,
        "ifndef" => !is_defined,
        "else" => true,
        _ => condition::holds(directive, rest, macros)?,
    };
    current.is_decided |= current.is_active;
    Ok(())
}
