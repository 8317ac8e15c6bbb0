//! Directives: `#define`, `#undef`, `#include`, `#pragma once`, `#error` and the conditionals. All others are passed over.

use shader_common::Limit;

use super::{
    Define, Fault, condition,
    expand::Macros,
    files::{FileId, Files},
    include::Brackets,
    lex::{self, Kind, Token},
};
use crate::{error::quoted, rootsig::text::looks_like_one};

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

pub(super) fn run<'a>(
    predefined: &[Define],
    files: &mut Files<'a>,
    macros: &mut Macros<'a>,
) -> Result<Output<'a>, Fault> {
    let mut preprocessor = Preprocessor {
        files,
        macros,
        reading: Vec::new(),
        pending: Vec::new(),
        output: Output {
            code: Vec::new(),
            stray_string: None,
        },
    };
    if !predefined.is_empty() {
        let file = preprocessor.files.predefined(predefined)?;
        preprocessor.file(file)?;
    }
    preprocessor.file(FileId::MAIN)?;
    Ok(preprocessor.output)
}

struct Preprocessor<'p, 'a> {
    files: &'p mut Files<'a>,
    macros: &'p mut Macros<'a>,
    /// The files being read, outermost first.
    reading: Vec<FileId>,
    /// The code since the last directive, not yet expanded.
    pending: Vec<Token<'a>>,
    output: Output<'a>,
}

impl<'a> Preprocessor<'_, 'a> {
    fn file(&mut self, id: FileId) -> Result<(), Fault> {
        let file = self.files.get(id);
        let start = file.start;
        let mut tokens = lex::tokens(file.text)
            .map(|token| Token {
                at: start + token.at,
                ..token
            })
            .peekable();
        self.reading.push(id);

        let mut open = Vec::<Conditional>::new();
        // The name and the body of a `#define` on the line before.
        let mut defined_above = Vec::new();
        while tokens.peek().is_some() {
            let line: Vec<_> = tokens
                .by_ref()
                .take_while(|token| token.kind != Kind::Newline)
                .collect();
            let is_active = open.last().is_none_or(|conditional| conditional.is_active);
            match &line[..] {
                [hash, name, rest @ ..] if hash.is("#") => {
                    self.expand_pending()?;
                    defined_above.clear();
                    conditional(name, rest, &mut open, self.macros)?;
                    if is_active {
                        self.directive(id, name, rest)?;
                        defined_above.extend(rest.iter().filter(|_| name.is("define")).cloned());
                    }
                }
                [first, ..] if is_active => {
                    let above = std::mem::take(&mut defined_above);
                    if !above.is_empty()
                        && is_string(first, self.macros)?
                        && holds_signature(&above, self.macros)?
                    {
                        self.output.stray_string.get_or_insert(first.at);
                    }
                    self.pending.extend(line);
                }
                _ => {}
            }
        }
        self.reading.pop();
        self.expand_pending()
    }

    /// Code is expanded with the macros that are defined above it.
    fn expand_pending(&mut self) -> Result<(), Fault> {
        let expanded = self.macros.expand(std::mem::take(&mut self.pending))?;
        self.output.code.extend(expanded);
        Ok(())
    }

    fn directive(&mut self, file: FileId, name: &Token<'a>, rest: &[Token<'a>]) -> Result<(), Fault> {
        match (&*name.text, rest) {
            ("define", _) => self.macros.define(name, rest)?,
            ("undef", _) => rest.iter().for_each(|name| self.macros.undefine(&name.text)),
            ("include", _) => self.include(name.at, rest)?,
            ("pragma", [once]) if once.is("once") => self.files.get(file).is_once = true,
            ("error", _) => self
                .files
                .map
                .error_directives
                .push((format!("#error {}", lex::spelling(rest)), name.at)),
            _ => {}
        }
        Ok(())
    }

    fn include(&mut self, position: usize, rest: &[Token<'a>]) -> Result<(), Fault> {
        // A macro may stand for the name, but no word of a name is taken for a macro.
        let rest = match rest {
            [first, ..] if first.kind == Kind::Word => self.macros.expand(rest.to_vec())?,
            _ => rest.to_vec(),
        };
        let spelled = lex::spelling(&rest);
        let between = |open, close| Some(spelled.strip_prefix(open)?.split_once(close)?.0);
        let (name, brackets) = match (between('"', '"'), between('<', '>')) {
            (Some(name), _) => (name, Brackets::Quotes),
            (_, Some(name)) => (name, Brackets::Angles),
            _ => {
                return Err(Fault::new(
                    position,
                    "`#include` needs a name in quotes or angle brackets",
                ));
            }
        };
        let Some(file) = self.files.include(name, brackets, &self.reading, position)? else {
            return Ok(());
        };
        // A file with a guard may lead back to itself, so only the depth shows that one has none.
        if let Err(limit) = self.macros.limits.check(Limit::Nesting, self.reading.len()) {
            return Err(if self.reading.contains(&file) {
                Fault::new(
                    position,
                    format!("{} includes itself without a guard", quoted(name)),
                )
            } else {
                Fault(position, crate::ErrorKind::Limit(limit))
            });
        }
        self.macros.allow_for(self.files.get(file).text.len());
        self.file(file)
    }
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
