//! What both token formats share: the header, the walk over items, and words that are kept as they were.

use nom::{Finish, IResult, Parser};
use shader_common::Location;

use crate::{
    Error, ErrorKind,
    budget::Budget,
    error::narrow,
    legacy::token::{Header, Token},
};

/// Little-endian words.
pub(crate) type Words<'a> = &'a [u8];
pub(crate) type Decoded<'a, T> = IResult<Words<'a>, T, Fault>;

/// The values of the low four bits of an item's first word.
pub(crate) const DECLARATION: u8 = 0;
pub(crate) const IMMEDIATE: u8 = 1;
pub(crate) const INSTRUCTION: u8 = 2;
pub(crate) const PROPERTY: u8 = 3;

/// Why an item cannot be decoded. Its place is that of the item.
#[derive(Debug)]
pub(crate) struct Fault(Box<ErrorKind>);

impl nom::error::ParseError<Words<'_>> for Fault {
    fn from_error_kind(_: Words<'_>, _: nom::error::ErrorKind) -> Self {
        Self(Box::new(ErrorKind::Truncated))
    }

    fn append(_: Words<'_>, _: nom::error::ErrorKind, inner: Self) -> Self {
        inner
    }
}

#[cold]
pub(crate) fn failure(kind: impl Into<ErrorKind>) -> nom::Err<Fault> {
    nom::Err::Failure(Fault(Box::new(kind.into())))
}

#[inline]
pub(crate) fn word(input: Words<'_>) -> Decoded<'_, u32> {
    match input.split_first_chunk() {
        Some((bytes, rest)) => Ok((rest, u32::from_le_bytes(*bytes))),
        None => Err(failure(ErrorKind::Truncated)),
    }
}

/// The little-endian bytes of tokens, as a file holds them.
pub fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn words(bytes: &[u8]) -> impl Iterator<Item = u32> {
    bytes.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk))
}

/// The header and the processor's word.
pub(crate) fn head(input: Words<'_>) -> Decoded<'_, (Header, u32)> {
    (word.map(Header::from_word), word).parse(input)
}

pub(crate) fn header(body_words: usize) -> Result<u32, ErrorKind> {
    Header {
        header_size: 2,
        body_size: narrow("the size of the body", body_words)?,
    }
    .to_word()
}

pub(crate) struct Stream<'a> {
    pub processor: u32,
    pub body: Words<'a>,
    pub trailing: Vec<u32>,
}

/// Splits a stream whose header is at byte `start`.
pub(crate) fn split(bytes: &[u8], start: usize) -> Result<Stream<'_>, Error> {
    if bytes.is_empty() {
        return Err(ErrorKind::Empty.into());
    }
    let truncated = || ErrorKind::Truncated.at(Location::byte(bytes.len()));
    let (rest, (header, processor)) =
        head(bytes.get(start..).unwrap_or_default()).map_err(|_| truncated())?;
    let at_header = |kind: ErrorKind| kind.at(Location::byte(start));
    if header.header_size != 2 {
        return Err(at_header(ErrorKind::Malformed(
            "these are not TGSI tokens: the header's size is not 2",
        )));
    }
    let (body, trailing) = rest
        .split_at_checked(header.body_size as usize * 4)
        .ok_or_else(|| {
            at_header(ErrorKind::BodyTooLong {
                declared: header.body_size,
                left: rest.len() / 4,
            })
        })?;
    if !trailing.len().is_multiple_of(4) {
        return Err(truncated());
    }
    Ok(Stream {
        processor,
        body,
        trailing: words(trailing).collect(),
    })
}

/// Calls `read` on each item of a body that starts at word `first_word`. `read` also writes the usual
/// encoding of what it read; the items whose words differ from that are returned.
pub(crate) fn read_items<'a>(
    body: Words<'a>,
    first_word: usize,
    budget: &mut Budget,
    mut read: impl FnMut(Words<'a>, Location, &mut Budget, &mut Vec<u32>) -> Decoded<'a, ()>,
) -> Result<Vec<VerbatimItem>, Error> {
    let (mut input, mut usual, mut unusual) = (body, Vec::new(), Vec::new());
    for item in 0.. {
        let Some(first) = words(input).next() else { break };
        // A body has at most 2^24 words, so these fit.
        let offset = (first_word * 4 + body.len() - input.len()) as u32;
        let location = match Token::from_word(first).kind {
            INSTRUCTION => Location::Instruction {
                offset,
                index: budget.instructions() as u32,
            },
            _ => Location::Byte { offset },
        };
        usual.clear();
        let (rest, ()) = read(input, location, budget, &mut usual)
            .finish()
            .map_err(|Fault(kind)| kind.at(location))?;
        let own = &input[..input.len() - rest.len()];
        if !words(own).eq(usual.iter().copied()) {
            unusual.push(VerbatimItem {
                item,
                words: words(own).collect(),
            });
        }
        input = rest;
    }
    Ok(unusual)
}

/// What tokens hold beyond their meaning: padding, sizes that no reader uses, and words after the body.
#[derive(Clone, Debug, Default)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[cfg_attr(feature = "serde", serde(default))]
pub(crate) struct Verbatim {
    /// Sorted by item.
    pub items: Vec<VerbatimItem>,
    pub trailing: Vec<u32>,
    /// Whether the stage was numbered as Mesa 21 numbers it.
    pub older_stage_order: bool,
}

#[derive(Clone, Debug)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub(crate) struct VerbatimItem {
    item: usize,
    words: Vec<u32>,
}

impl Verbatim {
    /// The words that an item was read from, unless it has been edited since.
    pub fn words_of(&self, item: usize, is_unchanged: impl FnOnce(Words<'_>) -> bool) -> Option<&[u32]> {
        let kept = &self.items[self.items.binary_search_by_key(&item, |kept| kept.item).ok()?];
        is_unchanged(&to_bytes(&kept.words)).then_some(&kept.words)
    }
}
