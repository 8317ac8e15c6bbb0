//! Macro expansion, with arguments, `#` and `##`.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
    rc::Rc,
};

use shader_common::{Limit, Limits};

use super::{
    Fault,
    lex::{Kind, Token, lexeme},
};
use crate::ErrorKind;

/// What a token costs beside its length, in the bytes that the budget counts.
const TOKEN_COST: usize = 8;

/// How many bytes of the budget each byte of source brings.
const GROWTH: usize = 16;

struct Macro<'a> {
    name: &'a str,
    at: usize,
    /// Each parameter's position. A macro without parentheses has none.
    parameters: Option<HashMap<Cow<'a, str>, usize>>,
    /// The position of `...`.
    variadic: Option<usize>,
    body: Vec<Token<'a>>,
}

/// What is still to be read. It is a stack, with the next item last.
enum Pending<'a> {
    Token(Token<'a>),
    /// The innermost macro's expansion ends here.
    End,
}

pub(super) struct Macros<'a> {
    pub(super) limits: Limits,
    defined: HashMap<&'a str, Rc<Macro<'a>>>,
    /// The macros being expanded, outermost first.
    active: Vec<&'a str>,
    used: HashSet<&'a str>,
    /// Keeps the work in proportion to the source, though each level of macros can double the text.
    budget: usize,
    /// What the expansions so far count against `output_bytes`.
    made_bytes: usize,
}

impl<'a> Macros<'a> {
    pub(super) fn new(source_length: usize, limits: Limits) -> Self {
        let budget = source_length.saturating_mul(GROWTH).saturating_add(8 << 20);
        Self {
            limits,
            defined: HashMap::new(),
            active: Vec::new(),
            used: HashSet::new(),
            budget,
            made_bytes: 0,
        }
    }

    /// Lets the work grow with a file that is included.
    pub(super) fn allow_for(&mut self, source_length: usize) {
        self.budget = self.budget.saturating_add(source_length.saturating_mul(GROWTH));
    }

    /// Takes in what follows `#define`.
    pub(super) fn define(&mut self, directive: &Token<'a>, line: &[Token<'a>]) -> Result<(), Fault> {
        let &[
            Token {
                kind: Kind::Word,
                text: Cow::Borrowed(name),
                at,
                ..
            },
            ref body @ ..,
        ] = line
        else {
            return Err(Fault::new(directive.at, "`#define` needs a name"));
        };
        let mut new = Macro {
            name,
            at,
            parameters: None,
            variadic: None,
            body: body.to_vec(),
        };
        if let [open, rest @ ..] = body
            && open.is("(")
            && !open.follows_blank
        {
            let close = rest.iter().position(|token| token.is(")"));
            let close =
                close.ok_or_else(|| Fault::new(open.at, "the macro's parameters have no closing `)`"))?;
            let names = rest[..close].iter().filter(|token| !token.is(","));
            new.variadic = names.clone().position(|token| token.is("..."));
            let names = names.map(|token| {
                if token.is("...") {
                    "__VA_ARGS__".into()
                } else {
                    token.text.clone()
                }
            });
            new.parameters = Some(names.zip(0..).collect());
            new.body.drain(..close + 2);
        }
        self.defined.insert(name, Rc::new(new));
        Ok(())
    }

    pub(super) fn undefine(&mut self, name: &str) {
        self.defined.remove(name);
    }

    pub(super) fn is_defined(&self, name: &str) -> bool {
        self.defined.contains_key(name)
    }

    /// The macros that take no arguments, with their offsets, in the file's order.
    pub(super) fn plain_names(&self) -> Vec<(&'a str, usize)> {
        let plain = self.defined.values().filter(|it| it.parameters.is_none());
        let mut names: Vec<_> = plain.map(|it| (it.name, it.at)).collect();
        names.sort_unstable_by_key(|&(_, at)| at);
        names
    }

    /// The macros that the last [`expand_name`](Self::expand_name) went through.
    pub(super) fn take_used(&mut self) -> HashSet<&'a str> {
        std::mem::take(&mut self.used)
    }

    /// What a macro stands for, if there is one of this name.
    pub(super) fn expand_name(&mut self, name: &str) -> Result<Option<Vec<Token<'a>>>, Fault> {
        let Some(found) = self.defined.get(name) else {
            return Ok(None);
        };
        let tokens = super::lex::tokens(found.name)
            .map(|token| Token {
                at: found.at,
                ..token
            })
            .collect();
        self.used = HashSet::new();
        self.expand(tokens).map(Some)
    }

    pub(super) fn expand(&mut self, tokens: Vec<Token<'a>>) -> Result<Vec<Token<'a>>, Fault> {
        self.expand_at(tokens, 0)
    }

    /// `depth` counts the arguments that this is inside of; only they recurse.
    fn expand_at(&mut self, tokens: Vec<Token<'a>>, depth: usize) -> Result<Vec<Token<'a>>, Fault> {
        let mut pending: Vec<_> = tokens.into_iter().rev().map(Pending::Token).collect();
        let mut output = Vec::new();
        while let Some(mut token) = self.next(&mut pending) {
            let found = self
                .defined
                .get(&*token.text)
                .filter(|_| !token.is_final)
                .cloned();
            token.is_final |= found.as_ref().is_some_and(|it| self.active.contains(&it.name));
            let call = match found.filter(|_| !token.is_final) {
                Some(found) => self
                    .arguments(&found, &mut pending)?
                    .map(|arguments| (found, arguments)),
                None => None,
            };
            let Some((found, arguments)) = call else {
                output.push(token);
                continue;
            };
            let allowed = self.limits.check(Limit::Nesting, depth + self.active.len() + 1);
            allowed.map_err(|limit| Fault(token.at, ErrorKind::Limit(limit)))?;
            let mut body = self.substitute(&found, &arguments, depth)?;
            if let Some(first) = body.first_mut() {
                first.follows_blank = token.follows_blank;
            }
            let macro_name = token.macro_name.or(Some(found.name));
            pending.push(Pending::End);
            pending.extend(
                body.into_iter()
                    .rev()
                    .map(|token| Pending::Token(Token { macro_name, ..token })),
            );
            self.active.push(found.name);
            self.used.insert(found.name);
        }
        Ok(output)
    }

    fn next(&mut self, pending: &mut Vec<Pending<'a>>) -> Option<Token<'a>> {
        loop {
            match pending.pop()? {
                Pending::Token(token) => return Some(token),
                Pending::End => self.active.pop(),
            };
        }
    }

    /// The arguments of a call, or `None` if the macro wants some and no parenthesis follows.
    fn arguments(
        &mut self,
        called: &Macro<'a>,
        pending: &mut Vec<Pending<'a>>,
    ) -> Result<Option<Vec<Vec<Token<'a>>>>, Fault> {
        if called.parameters.is_none() {
            return Ok(Some(Vec::new()));
        }
        let Some(open) = self.next(pending) else {
            return Ok(None);
        };
        if !open.is("(") {
            pending.push(Pending::Token(open));
            return Ok(None);
        }
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0_usize);
        // A directive may cut a call short; then the arguments so far are all that there is.
        while let Some(token) = self.next(pending).filter(|token| depth > 0 || !token.is(")")) {
            self.spend(std::slice::from_ref(&token))?;
            depth = depth + usize::from(token.is("(")) - usize::from(token.is(")"));
            if depth == 0 && token.is(",") && called.variadic != Some(arguments.len()) {
                arguments.push(std::mem::take(&mut current));
            } else {
                current.push(token);
            }
        }
        arguments.push(current);
        Ok(Some(arguments))
    }

    /// A macro's body with the arguments in place.
    fn substitute(
        &mut self,
        called: &Macro<'a>,
        arguments: &[Vec<Token<'a>>],
        depth: usize,
    ) -> Result<Vec<Token<'a>>, Fault> {
        let argument = |token: &Token<'a>| {
            let &index = called.parameters.as_ref()?.get(&token.text)?;
            Some(arguments.get(index).map_or(&[][..], Vec::as_slice))
        };
        self.spend(&called.body)?;
        let mut output: Vec<Token<'a>> = Vec::new();
        let (mut body, mut is_glued, mut has_left) = (called.body.iter().peekable(), false, false);
        while let Some(token) = body.next() {
            if token.is("##") {
                is_glued = true;
                continue;
            }
            let quoted = body
                .next_if(|next| token.is("#") && argument(next).is_some())
                .and_then(argument);
            self.spend(quoted.or(argument(token)).unwrap_or_default())?;
            let mut tokens = match (quoted, argument(token)) {
                (Some(tokens), _) => vec![stringize(token, tokens)],
                (_, Some(tokens)) if is_glued || body.peek().is_some_and(|next| next.is("##")) => {
                    tokens.to_vec()
                }
                (_, Some(tokens)) => self.expand_at(tokens.to_vec(), depth + 1)?,
                _ => vec![token.clone()],
            };
            if let Some(first) = tokens.first_mut() {
                first.follows_blank = token.follows_blank;
            }
            let glues = std::mem::take(&mut is_glued) && has_left;
            has_left = glues || !tokens.is_empty();
            if let (true, Some(left), Some(right)) = (glues, output.last_mut(), tokens.first()) {
                self.spend(std::slice::from_ref(left))?;
                if paste(left, right) {
                    tokens.remove(0);
                }
            }
            output.extend(tokens);
        }
        Ok(output)
    }

    fn spend(&mut self, tokens: &[Token<'_>]) -> Result<(), Fault> {
        for token in tokens {
            let left = self.budget.checked_sub(TOKEN_COST + token.text.len());
            self.budget =
                left.ok_or_else(|| Fault::new(token.at, "macros expand out of all proportion to the file"))?;
            self.made_bytes += super::lex::TOKEN_BYTES + token.text.len();
            let allowed = self.limits.check(Limit::OutputBytes, self.made_bytes);
            allowed.map_err(|limit| Fault(token.at, ErrorKind::Limit(limit)))?;
        }
        Ok(())
    }
}

fn stringize<'a>(hash: &Token<'a>, tokens: &[Token<'a>]) -> Token<'a> {
    let text = format!("\"{}\"", super::lex::spelling(tokens));
    Token {
        kind: Kind::String,
        text: text.into(),
        is_verbatim: false,
        ..tokens.first().unwrap_or(hash).clone()
    }
}

/// Joins two tokens if they make one. Otherwise they stay apart, as fxc leaves two pasted strings.
fn paste(left: &mut Token<'_>, right: &Token<'_>) -> bool {
    let text = format!("{}{}", left.text, right.text);
    let Ok(("", kind)) = lexeme(&text) else {
        return false;
    };
    (left.kind, left.text, left.is_verbatim, left.is_final) = (kind, text.into(), false, false);
    true
}
