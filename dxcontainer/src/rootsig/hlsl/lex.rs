//! The first phases of a C compiler: joining continued lines, dropping comments, and cutting tokens.

use std::borrow::Cow;

use nom::{
    IResult, Offset, Parser,
    branch::alt,
    bytes::complete::{is_not, tag, take, take_till, take_until, take_while, take_while1},
    character::complete::{anychar, char, satisfy},
    combinator::{opt, recognize, rest},
    multi::many0_count,
    sequence::{preceded, terminated},
};

use shader_common::{Limit, LimitExceeded, Limits};

use crate::rootsig::Version;

/// What a token counts against `output_bytes`: about a third of the memory of its copies in the preprocessor.
pub(super) const TOKEN_BYTES: usize = 56;

/// The same for a blank, a line's end or a comment, which cost little but time.
const BLANK_BYTES: usize = 5;

/// Source without its backslash-newline pairs.
pub(super) struct Spliced {
    pub(super) text: String,
    /// For each join: its offset in `text`, and the offset in the source at which the text goes on.
    pub(super) splices: Vec<(usize, usize)>,
}

impl Spliced {
    /// Blanks after the backslash are forgiven, as compilers forgive them.
    pub(super) fn new(source: &str, limits: &Limits) -> Result<Self, LimitExceeded> {
        let lines = memchr::memchr_iter(b'\n', source.as_bytes()).count();
        limits.check(Limit::OutputBytes, lines.saturating_mul(BLANK_BYTES))?;
        let (mut text, mut splices) = (String::with_capacity(source.len()), Vec::new());
        for line in source.split_inclusive('\n') {
            match line.trim_end().strip_suffix('\\') {
                Some(continued) => {
                    text += continued;
                    splices.push((text.len(), source.offset(line) + line.len()));
                }
                None => text += line,
            }
        }
        Ok(Self { text, splices })
    }
}

/// The offset in the source of an offset in the spliced text.
pub(super) fn unsplice(splices: &[(usize, usize)], offset: usize) -> usize {
    let last = splices[..splices.partition_point(|&(at, _)| at <= offset)].last();
    last.map_or(offset, |&(at, resumed)| resumed + (offset - at))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    String,
    Symbol,
    Newline,
    Comment,
    Blank,
}

#[derive(Clone, Debug)]
pub(super) struct Token<'a> {
    pub(super) kind: Kind,
    pub(super) text: Cow<'a, str>,
    /// Its position: see [`map`](super::map).
    pub(super) at: usize,
    /// Whether it stands so in the text, and was not made by `#` or `##`.
    pub(super) is_verbatim: bool,
    pub(super) follows_blank: bool,
    /// Whether it names a macro inside that macro's own expansion, and so is never expanded.
    pub(super) is_final: bool,
    /// The outermost macro that it came out of.
    pub(super) macro_name: Option<&'a str>,
}

impl Token<'_> {
    pub(super) fn is(&self, text: &str) -> bool {
        self.text == text
    }

    /// What is between the quotes, if this is a string.
    pub(super) fn string_content(&self) -> Option<&str> {
        self.text
            .strip_prefix('"')?
            .strip_suffix('"')
            .filter(|_| self.kind == Kind::String)
    }
}

pub(super) fn lexeme(input: &str) -> IResult<&str, Kind, ()> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let string_body = many0_count(is_not("\"\\\n").or(preceded(char('\\'), take(1_usize))));
    alt((
        char('\n').map(|_| Kind::Newline),
        take_while1(|c: char| c.is_whitespace() && c != '\n').map(|_| Kind::Blank),
        (tag("//"), take_till(|c| c == '\n')).map(|_| Kind::Comment),
        (tag("/*"), terminated(take_until("*/"), tag("*/")).or(rest)).map(|_| Kind::Comment),
        (char('"'), string_body, opt(char('"')))
            .map(|(_, _, end)| end.map_or(Kind::Symbol, |_| Kind::String)),
        (
            satisfy(|c| c.is_ascii_digit()),
            take_while(move |c| is_word(c) || c == '.'),
        )
            .map(|_| Kind::Number),
        take_while1(is_word).map(|_| Kind::Word),
        alt((
            tag("##"),
            tag("..."),
            tag("&&"),
            tag("||"),
            tag("=="),
            tag("!="),
            tag("<="),
            tag(">="),
            tag("<<"),
            tag(">>"),
        ))
        .or(recognize(anychar))
        .map(|_| Kind::Symbol),
    ))
    .parse(input)
}

fn lexemes(text: &str) -> impl Iterator<Item = (&str, Kind)> {
    let mut input = text;
    std::iter::from_fn(move || {
        let (rest, kind) = lexeme(input).ok()?;
        let spelling = &input[..input.len() - rest.len()];
        input = rest;
        // A string that is never closed is its opening quote alone.
        Some((
            if kind == Kind::Symbol && spelling.starts_with('"') {
                &spelling[..1]
            } else {
                spelling
            },
            kind,
        ))
    })
}

/// Every token but blanks and comments.
pub(super) fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> {
    let mut after_blank = false;
    lexemes(text).filter_map(move |(spelling, kind)| {
        let is_blank = matches!(kind, Kind::Blank | Kind::Comment);
        let follows_blank = std::mem::replace(&mut after_blank, is_blank || kind == Kind::Newline);
        let (at, text) = (text.offset(spelling), Cow::Borrowed(spelling));
        (!is_blank).then_some(Token {
            kind,
            text,
            at,
            is_verbatim: true,
            follows_blank,
            is_final: false,
            macro_name: None,
        })
    })
}

/// The tokens as one text, with a blank wherever the source had some.
pub(super) fn spelling(tokens: &[Token<'_>]) -> String {
    let mut text = String::new();
    for token in tokens {
        if token.follows_blank && !text.is_empty() {
            text.push(' ');
        }
        text += &token.text;
    }
    text
}

/// What can be told of a text before it is preprocessed.
pub(super) struct Outline {
    /// Whether it has a quote or a directive. If not, it is the bare language.
    pub(super) is_hlsl: bool,
    /// Where the comments at its top end.
    pub(super) code_start: usize,
    /// The version that the first comment such as `// rootsig_1_0` names.
    pub(super) version: Option<Version>,
    /// What its tokens count against `output_bytes`.
    pub(super) cost: usize,
}

pub(super) fn outline(text: &str, limits: &Limits) -> Result<Outline, LimitExceeded> {
    let mut outline = Outline {
        is_hlsl: false,
        code_start: text.len(),
        version: None,
        cost: 0,
    };
    for (spelling, kind) in lexemes(text) {
        outline.cost += if matches!(kind, Kind::Blank | Kind::Newline | Kind::Comment) {
            BLANK_BYTES
        } else {
            TOKEN_BYTES
        };
        limits.check(Limit::OutputBytes, outline.cost)?;
        match kind {
            Kind::Blank | Kind::Newline => {}
            Kind::Comment => {
                let words = spelling.trim_matches(|c: char| c.is_whitespace() || "/*".contains(c));
                let named = || {
                    Version::ALL
                        .iter()
                        .copied()
                        .find(|it| words.eq_ignore_ascii_case(&it.profile()))
                };
                outline.version = outline.version.or_else(named);
            }
            _ => {
                outline.code_start = outline.code_start.min(text.offset(spelling));
                outline.is_hlsl |=
                    spelling.starts_with(['"', '#']) || spelling.eq_ignore_ascii_case("RootSignature");
            }
        }
    }
    Ok(outline)
}
