//! From the language to the model.

use std::collections::HashMap;

use nom::{
    IResult, Offset, Parser, bytes::complete::take_while, character::complete::char, combinator::opt,
    sequence::terminated,
};
use shader_common::{Limit, Limits, Visibility};

use super::{
    Argument, CONSTANTS, DESCRIPTOR, Keyword, OTHER_RANGE, RANGE, RANGES, SAMPLER, Syntax, VISIBILITY,
    defaults, range_words,
};
use crate::{
    ErrorKind,
    error::quoted,
    rootsig::{
        DescriptorFlags, DescriptorRange, Payload, RangeType, RootConstants, RootDescriptor, RootFlags,
        RootSignature, Site, StaticSampler, Version, model::unless_max,
    },
};

/// The text from the place of a fault on, and the fault.
struct Fault<'a>(&'a str, ErrorKind);

impl<'a> nom::error::ParseError<&'a str> for Fault<'a> {
    fn from_error_kind(at: &'a str, _: nom::error::ErrorKind) -> Self {
        // Only `opt` ever sees this, and it drops it.
        Self(at, ErrorKind::Empty)
    }

    fn append(_: &'a str, _: nom::error::ErrorKind, inner: Self) -> Self {
        inner
    }
}

type Parsed<'a, T> = IResult<&'a str, T, Fault<'a>>;

fn fail<T>(at: &str, message: String) -> Parsed<'_, T> {
    Err(nom::Err::Failure(Fault(
        at,
        ErrorKind::RootSignatureText(message),
    )))
}

fn expected<'a, T>(at: &'a str, what: &str) -> Parsed<'a, T> {
    let found = match (token(at)?.1, at.chars().next()) {
        (_, None) => "the end".to_owned(),
        _ if at.starts_with("//") || at.starts_with("/*") => {
            "a comment, which a root signature cannot hold".to_owned()
        }
        ("", Some(character)) => format!("`{}`", character.escape_debug()),
        (word, _) => quoted(word),
    };
    fail(at, format!("expected {what}, found {found}"))
}

fn blank(input: &str) -> Parsed<'_, &str> {
    take_while(char::is_whitespace).parse(input)
}

/// A name or a number, which may be empty, and the blanks after it.
fn token(input: &str) -> Parsed<'_, &str> {
    terminated(
        take_while(|c: char| c.is_alphanumeric() || "_.+-".contains(c)),
        blank,
    )
    .parse(input)
}

fn has_symbol(input: &str, symbol: char) -> Parsed<'_, bool> {
    opt(terminated(char(symbol), blank))
        .map(|found| found.is_some())
        .parse(input)
}

fn symbol(input: &str, symbol: char) -> Parsed<'_, ()> {
    match has_symbol(input, symbol)? {
        (rest, true) => Ok((rest, ())),
        _ => expected(input, &format!("`{symbol}`")),
    }
}

/// Items in parentheses, with commas between them and perhaps after the last.
fn list<'a>(input: &'a str, mut item: impl FnMut(&'a str) -> Parsed<'a, ()>) -> Parsed<'a, ()> {
    let (mut input, ()) = symbol(input, '(')?;
    while !input.starts_with(')') {
        let (rest, has_comma) = has_symbol(item(input)?.0, ',')?;
        input = rest;
        if !has_comma && !input.starts_with(')') {
            return expected(input, "`,` or `)`");
        }
    }
    symbol(input, ')')
}

fn value(mut input: &str, syntax: Syntax) -> Parsed<'_, u32> {
    let is_flags = matches!(syntax, Syntax::Flags { .. });
    if let (rest, "0") = token(input)?
        && is_flags
    {
        return Ok((rest, 0));
    }
    let mut word = 0;
    loop {
        let (rest, text) = token(input)?;
        let Some(bits) = syntax.read(text) else {
            return expected(input, &syntax.describe());
        };
        word |= bits;
        match has_symbol(rest, '|')? {
            (next, true) if is_flags => input = next,
            _ => return Ok((rest, word)),
        }
    }
}

struct Reader<'a> {
    text: &'a str,
    limits: &'a Limits,
    signature: RootSignature,
    offsets: HashMap<Site, usize>,
}

/// A root signature and the offset in `text` of each of its sites, or a fault and its offset.
pub(in crate::rootsig) fn parse(
    text: &str,
    version: Version,
    limits: &Limits,
) -> Result<(RootSignature, HashMap<Site, usize>), (usize, ErrorKind)> {
    let signature = RootSignature {
        version,
        ..Default::default()
    };
    let mut reader = Reader {
        text,
        limits,
        signature,
        offsets: HashMap::new(),
    };
    match nom::Finish::finish(reader.elements(text)) {
        Ok(_) => Ok((reader.signature, reader.offsets)),
        Err(Fault(at, kind)) => Err((text.offset(at), kind)),
    }
}

impl<'a> Reader<'a> {
    fn elements(&mut self, input: &'a str) -> Parsed<'a, ()> {
        let (mut input, _) = blank(input)?;
        while !input.is_empty() {
            let (rest, has_comma) = has_symbol(self.element(input)?.0, ',')?;
            input = rest;
            if !has_comma && !input.is_empty() {
                return expected(input, "`,` or the end");
            }
        }
        Ok((input, ()))
    }

    fn note(&mut self, site: Site, at: &'a str) -> Parsed<'a, ()> {
        if self.offsets.insert(site, self.text.offset(at)).is_some() {
            return fail(at, "RootFlags is given twice".to_owned());
        }
        let count = self.offsets.len() - usize::from(self.offsets.contains_key(&Site::Flags));
        let allowed = self.limits.check(Limit::Resources, count);
        allowed
            .map(|()| (at, ()))
            .map_err(|limit| nom::Err::Failure(Fault(at, ErrorKind::Limit(limit))))
    }

    fn element(&mut self, input: &'a str) -> Parsed<'a, ()> {
        let (rest, word) = token(input)?;
        let (rest, (payload, visibility)) = match Keyword::find(word) {
            Some(Keyword::RootFlags) => return self.root_flags(input, rest),
            Some(Keyword::StaticSampler) => return self.static_sampler(input, rest),
            Some(Keyword::DescriptorTable) => self.table(rest)?,
            Some(keyword @ Keyword::RootConstants) => {
                let (rest, [count, register, space, visibility]) =
                    self.arguments(rest, keyword, &CONSTANTS, [0; 4])?;
                (
                    rest,
                    (
                        Payload::Constants(RootConstants {
                            register,
                            space,
                            count,
                        }),
                        visibility,
                    ),
                )
            }
            Some(keyword @ Keyword::Cbv) => self.descriptor(rest, keyword, Payload::Cbv)?,
            Some(keyword @ Keyword::Srv) => self.descriptor(rest, keyword, Payload::Srv)?,
            Some(keyword @ Keyword::Uav) => self.descriptor(rest, keyword, Payload::Uav)?,
            Some(Keyword::Sampler) | None => {
                return expected(
                    input,
                    "RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable or StaticSampler",
                );
            }
        };
        let index = self.signature.push(payload, Visibility(visibility));
        self.note(Site::Parameter(index), input)?;
        Ok((rest, ()))
    }

    fn root_flags(&mut self, start: &'a str, input: &'a str) -> Parsed<'a, ()> {
        self.note(Site::Flags, start)?;
        let (rest, flags) = value(symbol(input, '(')?.0, Syntax::ROOT_FLAGS)?;
        self.signature.flags = RootFlags::from_bits_retain(flags);
        symbol(rest, ')')
    }

    fn static_sampler(&mut self, start: &'a str, input: &'a str) -> Parsed<'a, ()> {
        self.note(Site::StaticSampler(self.signature.static_samplers.len()), start)?;
        let (rest, words) = self.arguments(
            input,
            Keyword::StaticSampler,
            &SAMPLER,
            StaticSampler::new(0).to_words(),
        )?;
        self.signature
            .static_samplers
            .push(StaticSampler::from_words(words));
        Ok((rest, ()))
    }

    fn descriptor(
        &self,
        input: &'a str,
        keyword: Keyword,
        payload: fn(RootDescriptor) -> Payload,
    ) -> Parsed<'a, (Payload, u32)> {
        let (rest, [register, space, flags, visibility]) =
            self.arguments(input, keyword, &DESCRIPTOR, [0; 4])?;
        let descriptor = RootDescriptor {
            register,
            space,
            flags: DescriptorFlags::from_bits_retain(flags),
        };
        Ok((rest, (payload(descriptor), visibility)))
    }

    fn table(&mut self, input: &'a str) -> Parsed<'a, (Payload, u32)> {
        let (mut ranges, mut visibility) = (Vec::new(), [None]);
        let (rest, ()) = list(input, |input| {
            let (rest, word) = token(input)?;
            if word.eq_ignore_ascii_case(VISIBILITY.name) {
                return self.argument(input, Keyword::DescriptorTable, &[VISIBILITY], &mut visibility);
            }
            let known = RANGES.into_iter().find(|row| Some(row.0) == Keyword::find(word));
            let other = || {
                Some((
                    Keyword::Srv,
                    RangeType(word.strip_prefix(OTHER_RANGE)?.parse().ok()?),
                ))
            };
            let Some((keyword, range_type)) = known.or_else(other) else {
                return expected(input, "CBV, SRV, UAV, Sampler or visibility");
            };
            self.note(
                Site::Range {
                    parameter: self.signature.parameters.len(),
                    range: ranges.len(),
                },
                input,
            )?;
            let (rest, range) = self.range(rest, keyword, range_type)?;
            ranges.push(range);
            Ok((rest, ()))
        })?;
        Ok((
            rest,
            (Payload::Table(ranges), visibility[0].unwrap_or(Visibility::ALL.0)),
        ))
    }

    fn range(&self, input: &'a str, keyword: Keyword, range_type: RangeType) -> Parsed<'a, DescriptorRange> {
        let usual = range_words(&DescriptorRange::new(range_type, 0));
        let (rest, [register, count, space, offset, flags]) =
            self.arguments(input, keyword, &RANGE, usual)?;
        let (count, offset, flags) = (
            unless_max(count),
            unless_max(offset),
            DescriptorFlags::from_bits_retain(flags),
        );
        Ok((
            rest,
            DescriptorRange {
                range_type,
                register,
                space,
                count,
                offset,
                flags,
            },
        ))
    }

    /// An element's arguments in any order, as words in the order of `arguments`.
    fn arguments<const N: usize>(
        &self,
        input: &'a str,
        keyword: Keyword,
        arguments: &[Argument; N],
        mut words: [u32; N],
    ) -> Parsed<'a, [u32; N]> {
        let mut given = [None; N];
        let (rest, ()) = list(input, |input| {
            self.argument(input, keyword, arguments, &mut given)
        })?;
        for (index, default) in defaults(arguments, words).into_iter().enumerate() {
            let Some(word) = given[index].or(default) else {
                return fail(
                    input,
                    format!("{keyword} needs {}", describe(&arguments[index], keyword)),
                );
            };
            words[index] = word;
        }
        Ok((rest, words))
    }

    fn argument(
        &self,
        input: &'a str,
        keyword: Keyword,
        arguments: &[Argument],
        given: &mut [Option<u32>],
    ) -> Parsed<'a, ()> {
        let (rest, word) = token(input)?;
        let number = word
            .strip_prefix(keyword.letter())
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
        let is_meant = |argument: &Argument| match argument.syntax {
            Syntax::Register => number.is_some(),
            _ => argument.name.eq_ignore_ascii_case(word),
        };
        let Some(index) = arguments.iter().position(is_meant) else {
            let names: Vec<_> = arguments
                .iter()
                .map(|argument| describe(argument, keyword))
                .collect();
            return expected(input, &format!("an argument of {keyword} ({})", names.join(", ")));
        };
        let (Argument { name, syntax }, version) = (arguments[index], self.signature.version);
        let (rest, word) = match (syntax, number.and_then(|number| syntax.read(number))) {
            (Syntax::Register, Some(register)) => (rest, register),
            (Syntax::Register, None) => return expected(input, "a register whose number fits 32 bits"),
            (Syntax::Flags { since, .. }, _) if since > version => {
                return fail(
                    input,
                    format!("{keyword} takes flags from version {since} on, and this is version {version}"),
                );
            }
            _ => value(symbol(rest, '=')?.0, syntax)?,
        };
        match given[index].replace(word) {
            Some(_) => fail(input, format!("{name} is given twice")),
            None => Ok((rest, ())),
        }
    }
}

fn describe(argument: &Argument, keyword: Keyword) -> String {
    match argument.syntax {
        Syntax::Register => format!("a register such as {}0", keyword.letter()),
        _ => argument.name.to_owned(),
    }
}
