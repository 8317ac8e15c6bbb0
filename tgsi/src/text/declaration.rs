//! What follows `DCL`.

use std::ops::RangeInclusive;

use nom::{
    Parser,
    combinator::{cut, opt},
    sequence::{delimited, preceded, terminated},
};

use super::{
    instruction::{file, write_mask},
    lex::{Input, Parsed, Problem, after, failure, name, name_or_number, skip_space, split_word, symbol},
    number::integer,
};
use crate::{
    Declaration, File, Image, InterpolationLocation, InterpolationMode, MemoryType, PipeFormat, Processor,
    ReturnType, Semantic, SemanticName, Target, View,
};

/// Tokens have ten bits for the number of an array.
pub(super) fn array_number(input: Input<'_>) -> Parsed<'_, u16> {
    const WHAT: &str = "an array's number";
    match terminated(integer(WHAT), symbol("`)`")).parse(input)? {
        (_, 1024..) => Err(failure(input, Problem::OutOfRange(WHAT))),
        parsed => Ok(parsed),
    }
}

pub(super) fn declaration(input: Input<'_>, processor: Processor) -> Parsed<'_, Declaration> {
    let (input, file) = file(input)?;
    let (input, (dimension, range)) = brackets(input, processor.has_vertex_arrays(file))?;
    let (mut input, mask) = write_mask(input)?;
    let mut declaration = Declaration {
        mask,
        dimension,
        ..Declaration::new(file, range)
    };
    while let Some(rest) = after(input, b',') {
        (input, ()) = attribute(rest, &mut declaration)?;
    }
    if file == File::IMAGE && declaration.image.is_none() || file == File::SVIEW && declaration.view.is_none()
    {
        return Err(failure(input, Problem::Expected("`,` and a texture target")));
    }
    Ok((input, declaration))
}

/// One bracket or two. Where the first of two counts vertices it can be empty, and tokens do not keep it.
fn brackets(input: Input<'_>, per_vertex: bool) -> Parsed<'_, (Option<u16>, RangeInclusive<u16>)> {
    if per_vertex && let Some(rest) = after(input, b'[').and_then(|inside| after(inside, b']')) {
        return range.map(|range| (None, range)).parse(rest);
    }
    let (rest, first) = range(input)?;
    if after(rest, b'[').is_none() {
        return Ok((rest, (None, first)));
    }
    if !per_vertex && first.len() != 1 {
        return Err(failure(
            input,
            Problem::Expected("one number in the first of two brackets"),
        ));
    }
    range
        .map(|range| ((!per_vertex).then_some(*first.start()), range))
        .parse(rest)
}

/// `[first]` or `[first..last]`.
pub(crate) fn range(input: Input<'_>) -> Parsed<'_, RangeInclusive<u16>> {
    let number = || integer("a register's number");
    let last = opt(preceded(symbol("`.`"), cut(preceded(symbol("`.`"), number()))));
    let (rest, (first, last)) = delimited(symbol("`[`"), (number(), last), symbol("`]`")).parse(input)?;
    Ok((rest, first..=last.unwrap_or(first)))
}

/// The optional `[n]` after the name of a semantic.
pub(crate) fn semantic_index(input: Input<'_>) -> Parsed<'_, u16> {
    let index = preceded(
        symbol("`[`"),
        cut(terminated(integer("a semantic's index"), symbol("`]`"))),
    );
    opt(index).map(Option::unwrap_or_default).parse(input)
}

/// One of the things after a comma. Mesa wants them in a fixed order; any order that is clear will do here.
fn attribute<'a>(input: Input<'a>, declaration: &mut Declaration) -> Parsed<'a, ()> {
    let (mut rest, word) = split_word(skip_space(input));
    let word = str::from_utf8(word).unwrap_or_default();
    let is = |keyword: &str| word.eq_ignore_ascii_case(keyword);
    if is("ARRAY") {
        (rest, declaration.array) = preceded(symbol("`(`"), array_number.map(Some)).parse(rest)?;
    } else if is("LOCAL") {
        declaration.local = true;
    } else if is("INVARIANT") {
        declaration.invariant = true;
    } else if is("STREAM")
        && let Some(semantic) = &mut declaration.semantic
    {
        (rest, semantic.streams) = streams(rest)?;
    } else if matches!(
        declaration.file,
        File::IMAGE | File::SVIEW | File::BUFFER | File::MEMORY
    ) {
        return resource_attribute(input, declaration);
    } else if declaration.semantic.is_none()
        && declaration.interpolation.is_none()
        && let Some(name) = name_or_number!(SemanticName)(word)
    {
        (rest, declaration.semantic) = semantic_index
            .map(|index| Some(Semantic::new(name, index)))
            .parse(rest)?;
    } else if declaration.interpolation.is_none()
        && let Some(mode) = InterpolationMode::from_name(word)
    {
        declaration.interpolation.get_or_insert_default().mode = mode;
    } else if let Some(location) = InterpolationLocation::from_name(word) {
        declaration.interpolation.get_or_insert_default().location = location;
    } else {
        let set = if declaration.semantic.is_none() {
            "a semantic or attribute"
        } else {
            "an attribute at this place"
        };
        return Err(failure(input, Problem::Unknown(set)));
    }
    Ok((rest, ()))
}

fn resource_attribute<'a>(input: Input<'a>, declaration: &mut Declaration) -> Parsed<'a, ()> {
    let (mut rest, word) = split_word(skip_space(input));
    let is = |keyword: &str| word.eq_ignore_ascii_case(keyword.as_bytes());
    match (declaration.file, &mut declaration.image) {
        (_, Some(image)) if is("WR") => image.writable = true,
        (_, Some(image)) if is("RAW") => image.raw = true,
        (_, Some(image)) => {
            (rest, image.format) = name("an image format", name_or_number!(PipeFormat))(input)?
        }
        (File::IMAGE, image) => {
            (rest, *image) = target
                .map(|target| {
                    Some(Image {
                        target,
                        ..Image::default()
                    })
                })
                .parse(input)?;
        }
        (File::SVIEW, _) if declaration.view.is_none() => {
            (rest, declaration.view) = view.map(Some).parse(input)?
        }
        (File::MEMORY, _) => {
            (rest, declaration.memory) = name("a memory type", MemoryType::from_name)(input)?
        }
        (File::BUFFER, _) if is("ATOMIC") => declaration.atomic = true,
        _ => return Err(failure(input, Problem::Unknown("an attribute of this file"))),
    }
    Ok((rest, ()))
}

pub(super) fn target(input: Input<'_>) -> Parsed<'_, Target> {
    name("a texture target", name_or_number!(Target))(input)
}

/// A target, and one return type or four.
fn view(input: Input<'_>) -> Parsed<'_, View> {
    let next = || preceded(symbol("`,`"), name("a return type", name_or_number!(ReturnType)));
    let (rest, (target, x, more)) = (target, next(), opt((next(), cut((next(), next()))))).parse(input)?;
    Ok((
        rest,
        View {
            target,
            return_types: more.map_or([x; 4], |(y, (z, w))| [x, y, z, w]),
        },
    ))
}

fn streams(input: Input<'_>) -> Parsed<'_, [u8; 4]> {
    let stream = || {
        name("a stream from 0 to 3", |word| {
            word.parse().ok().filter(|&stream: &u8| stream < 4)
        })
    };
    let next = || preceded(symbol("`,`"), stream());
    delimited(symbol("`(`"), (stream(), next(), next(), next()), symbol("`)`"))
        .map(<[u8; 4]>::from)
        .parse(input)
}
