//! Finding a root signature's string in HLSL source.
//!
//! The source goes through a C preprocessor. The string is then the macro
//! that the caller names; or else the file's one `[RootSignature(...)]` attribute or subobject; or else
//! its one macro that is a root signature and no piece of another.

mod condition;
mod expand;
mod files;
mod include;
mod lex;
mod map;
mod preprocess;

use std::{borrow::Cow, collections::HashSet};

use expand::Macros;
use files::Files;
pub use include::{Define, Includes, ReadFile};
use lex::{Kind, Spliced, Token};
use map::SourceMap;
use shader_common::text::{with_line_feeds, without_log};
use typed_arena::Arena;

use super::{Options, Version, text::looks_like_one};
use crate::{ErrorKind, Result, error::quoted};

/// How many names a message lists.
const NAMES_LISTED: usize = 12;

/// A position (see [`map`]), and what is wrong there.
struct Fault(usize, ErrorKind);

impl Fault {
    fn new(at: usize, message: impl Into<String>) -> Self {
        Self(at, ErrorKind::RootSignatureText(message.into()))
    }
}

/// A root signature's string, and where its pieces came from.
#[derive(Default)]
pub(super) struct Found {
    pub(super) text: String,
    /// The version that a comment names.
    pub(super) version: Option<Version>,
    /// Whether it is declared as a `LocalRootSignature`.
    pub(super) is_local: bool,
    pieces: Vec<Piece>,
}

struct Piece {
    /// Where it starts in the string.
    start: usize,
    /// Its position.
    at: usize,
    /// Whether the source has its text. If not, a macro made it, and `at` is as near as one can point.
    is_verbatim: bool,
}

impl Found {
    /// The position of the byte at `offset` of the string.
    pub(super) fn position(&self, offset: usize) -> usize {
        let piece = self.pieces[..self.pieces.partition_point(|piece| piece.start <= offset)].last();
        piece.map_or(0, |it| {
            if it.is_verbatim {
                it.at + (offset - it.start)
            } else {
                it.at
            }
        })
    }

    /// Joins string literals.
    fn join(tokens: &[Token<'_>]) -> Result<Self, Fault> {
        let mut found = Self::default();
        for token in tokens {
            let Some(content) = token.string_content() else {
                return Err(not_a_string(token));
            };
            let at = token.at + usize::from(token.is_verbatim);
            found.pieces.push(Piece {
                start: found.text.len(),
                at,
                is_verbatim: token.is_verbatim,
            });
            // Two blanks for an escape of two characters keep the offsets right.
            found.text += &content
                .replace("\\n", "  ")
                .replace("\\r", "  ")
                .replace("\\t", "  ");
        }
        Ok(found)
    }
}

fn not_a_string(token: &Token<'_>) -> Fault {
    let text = quoted(&token.text);
    let message = match token.kind {
        Kind::Word => format!("{text} is no string and no macro"),
        _ if token.is("\"") => "this string has no closing quote".to_owned(),
        _ => format!("expected a string, found {text}"),
    };
    Fault::new(token.at, message)
}

/// A file's text without what editors add. A lone carriage return ends a line, and so a `//` comment.
pub(super) fn clean(source: &str) -> Cow<'_, str> {
    with_line_feeds(
        source
            .trim_start_matches('\u{feff}')
            .trim_end_matches('\0')
            .into(),
    )
}

pub(super) fn extract(source: &str, options: &Options<'_>) -> Result<(Found, SourceMap)> {
    let Spliced { text, splices } = Spliced::new(source, &options.limits)?;
    let text = without_log(&text, looks_like_one, is_log_line);
    let outline = lex::outline(&text, &options.limits)?;
    let arena = Arena::new();
    let mut files = Files::new(&text, &outline, options.includes, options.limits, &arena);
    files.map.splices = splices;
    let found = if outline.is_hlsl {
        search(text.len(), &mut files, options)
    } else if outline.code_start == text.len() && outline.version.is_none() && !text.trim().is_empty() {
        Err(Fault::new(
            0,
            "found no root signature: the text is nothing but comments",
        ))
    } else {
        let pieces = vec![Piece {
            start: 0,
            at: outline.code_start,
            is_verbatim: true,
        }];
        Ok(Found {
            text: text[outline.code_start..].to_owned(),
            pieces,
            ..Found::default()
        })
    };
    match found {
        Ok(found) => Ok((
            Found {
                version: files.version(found.position(0)),
                ..found
            },
            files.map,
        )),
        Err(Fault(at, kind)) => Err(files.map.error(source, at, kind)),
    }
}

/// Whether a line above the bare language is neither HLSL nor a mistyped element.
fn is_log_line(line: &str) -> bool {
    let after_word = line
        .trim_start_matches(|c: char| c.is_alphanumeric() || c == '_')
        .trim_start();
    !(after_word.starts_with('(')
        || line
            .split_whitespace()
            .next()
            .is_some_and(|word| looks_like_one(&format!("{word}(")))
        || line.starts_with(['#', '"'])
        || line.ends_with([',', '(', ';', '{', '}'])
        || line.contains("/*")
        || line.contains("RootSignature"))
}

/// Something in the file that may be the root signature.
struct Candidate {
    name: String,
    at: usize,
    found: Result<Found, Fault>,
}

/// Finds the root signature in a text of this length, and in the files that it includes.
fn search(length: usize, files: &mut Files<'_>, options: &Options<'_>) -> Result<Found, Fault> {
    let mut macros = Macros::new(length, options.limits);
    let preprocess::Output { code, stray_string } = preprocess::run(options.predefined, files, &mut macros)?;
    let mut candidates = declarations(&code);
    if let Some(name) = options.define {
        candidates.retain(|candidate| candidate.name == name);
        if let Some(tokens) = macros.expand_name(name)? {
            if tokens.is_empty() {
                let at = macros
                    .plain_names()
                    .into_iter()
                    .find(|&(own, _)| own == name)
                    .map_or(0, |(_, at)| at);
                return Err(Fault::new(
                    at,
                    format!("the macro {} holds no string", quoted(name)),
                ));
            }
            candidates = vec![Candidate {
                name: name.to_owned(),
                at: 0,
                found: Found::join(&tokens),
            }];
        } else if candidates.is_empty() {
            let others = list(&string_macros(&mut macros)?);
            let hint = if others.is_empty() {
                others
            } else {
                format!("; the file has {others}")
            };
            return Err(Fault::new(
                0,
                format!("no macro is called {}{hint}", quoted(name)),
            ));
        }
    } else if candidates.is_empty() {
        candidates = string_macros(&mut macros)?;
    }
    // Dropping the rest of a macro without a word would give a root signature that lacks entries.
    if let Some(at) = stray_string {
        return Err(Fault::new(
            at,
            "this string is not part of the macro above it: a `\\` is missing",
        ));
    }
    if candidates.is_empty() && code.iter().any(|token| token.kind == Kind::String) {
        let literals: Vec<_> = code
            .into_iter()
            .filter(|token| !token.is("\\") && !token.is(";"))
            .collect();
        if literals[0].kind == Kind::String {
            return Found::join(&literals);
        }
    }
    // A shared header may hold the root signatures of other shaders.
    if candidates.iter().any(|candidate| candidate.at < length) {
        candidates.retain(|candidate| candidate.at < length);
    }
    only(candidates)
}

/// The one candidate. Several are one if they have the same string, or the same fault.
fn only(mut candidates: Vec<Candidate>) -> Result<Found, Fault> {
    let mut seen = HashSet::new();
    let mut failed = HashSet::new();
    candidates.retain(|it| match &it.found {
        Ok(found) => seen.insert((found.text.clone(), found.is_local)),
        Err(Fault(_, why)) => failed.insert(why.to_string()),
    });
    if let [_, second, ..] = &candidates[..] {
        let message = format!(
            "the file has several root signatures ({}); name the macro to take",
            list(&candidates)
        );
        return Err(Fault::new(second.at, message));
    }
    let none = || {
        Fault::new(
            0,
            "found no root signature: no macro and no `[RootSignature(...)]` holds one",
        )
    };
    candidates.pop().ok_or_else(none)?.found
}

fn list(candidates: &[Candidate]) -> String {
    let names = candidates
        .iter()
        .take(NAMES_LISTED)
        .map(|candidate| quoted(&candidate.name));
    names.collect::<Vec<_>>().join(", ")
}

/// `[RootSignature(...)]`, and `GlobalRootSignature name = { ... }` with its local twin.
fn declarations(mut code: &[Token<'_>]) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    while let [first, rest @ ..] = code {
        code = rest;
        let is_local = first.is("LocalRootSignature");
        let (name, body, closer) = match rest {
            [word, open, body @ ..]
                if first.is("[") && word.text.eq_ignore_ascii_case("RootSignature") && open.is("(") =>
            {
                (
                    body.first()
                        .and_then(|token| token.macro_name)
                        .unwrap_or("[RootSignature]"),
                    body,
                    ")",
                )
            }
            [name, equals, open, body @ ..]
                if (is_local || first.is("GlobalRootSignature")) && equals.is("=") && open.is("{") =>
            {
                (&*name.text, body, "}")
            }
            _ => continue,
        };
        let (strings, after) = body.split_at(
            body.iter()
                .position(|token| token.is(closer))
                .unwrap_or(body.len()),
        );
        let found = Found::join(strings).map(|found| Found { is_local, ..found });
        candidates.push(Candidate {
            name: name.to_owned(),
            at: first.at,
            found,
        });
        code = after;
    }
    candidates
}

/// The macros that are root signatures, less those that others of them are made of. If none is, then
/// every macro that is a string, so that a fault in its first word is reported as such.
fn string_macros(macros: &mut Macros<'_>) -> Result<Vec<Candidate>, Fault> {
    let (mut likely, mut unlikely, mut pieces) = (Vec::new(), Vec::new(), HashSet::new());
    for (name, at) in macros.plain_names() {
        let tokens = macros.expand_name(name)?.unwrap_or_default();
        let used = macros.take_used();
        let mut strings = tokens
            .iter()
            .skip_while(|token| token.kind == Kind::Word)
            .peekable();
        if !strings
            .peek()
            .is_some_and(|token| token.kind == Kind::String || token.is("\""))
        {
            continue;
        }
        pieces.extend(used.into_iter().filter(|&used| used != name));
        let text: String = strings.filter_map(Token::string_content).collect();
        let group = if looks_like_one(text.trim_start_matches([',', ' '])) {
            &mut likely
        } else {
            &mut unlikely
        };
        group.push(Candidate {
            name: name.to_owned(),
            at,
            found: Found::join(&tokens),
        });
    }
    likely.retain(|candidate| !pieces.contains(&*candidate.name));
    unlikely.retain(|candidate| !pieces.contains(&*candidate.name));
    Ok(if likely.is_empty() { unlikely } else { likely })
}
