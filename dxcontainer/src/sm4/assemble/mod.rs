//! The assembler, for this crate's listings and fxc's own.
//!
//! A listing is anything, then the version line, then one statement to a line. Above the version line only
//! the signature tables and the list of features count, so log lines and level 9 code are passed over.

mod cursor;
mod declaration;
mod error;
mod header;
mod number;
mod operand;
mod replace;
mod signatures;
mod statement;

use std::borrow::Cow;

use cursor::{Cursor, Fault, Parsed, Token, integer, rest_of_line, word};
pub use error::{AssembleError, AssembleErrorKind};
use header::Header;
use nom::{
    Offset, Parser,
    bytes::complete::{tag, tag_no_case},
    character::complete::{alphanumeric1, char, one_of, space0, u8},
    combinator::opt,
    sequence::preceded,
};
use shader_common::{Limit, Limits, Lines, Location, Stage, text};
pub use signatures::implied_elements;

use super::{
    Program, ProgramType, Version,
    decode::bytes_of,
    features::required_features,
    model::{EncodeError, Instruction, version_word},
    print,
    spelling::ENCODED_AS,
};
use crate::{ContainerBuf, Tag, parts::features::Features};

/// Assembles a listing into a whole container, under the default [`Limits`]. [`Assembly`] offers more.
pub fn assemble(text: impl AsRef<[u8]>) -> Result<Vec<u8>, AssembleError> {
    let container = Assembly::parse(text, &Limits::DEFAULT)?.to_container()?;
    container.to_bytes().map_err(AssembleError::from)
}

/// Whether a file is a text with a version line such as `ps_5_0`. The rest of it is not parsed.
pub fn is_listing(file: impl AsRef<[u8]>) -> bool {
    let text = decode(file.as_ref());
    // Debug information in a binary file can hold such a line too.
    find_version(&text).is_some_and(|(_, above, _)| !above.contains('\0'))
}

/// An assembled listing.
///
/// ```
/// use dxcontainer::sm4::{Assembly, Program};
/// use shader_common::{Limits, Location};
///
/// let assembly = Assembly::parse("cs_5_0\ndcl_thread_group 8, 8, 1\n  ret", &Limits::DEFAULT)?;
/// let last = Program::parse(assembly.code(), 0)?.instructions().last().unwrap()?;
/// assert_eq!(assembly.locate(last.location()), Location::Text { line: 3, column: 3 });
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Assembly {
    version: Version,
    code: Vec<u8>,
    header: Header,
    /// Where each instruction is in the text.
    places: Vec<Location>,
}

/// One table of data can be as long as the file, so the items of lists count as instructions too.
const ITEMS_PER_INSTRUCTION: usize = 8;

impl Assembly {
    /// Assembles a text in UTF-8, or in UTF-16 with a byte order mark.
    ///
    /// Only the syntax is judged; [`check`](super::check()) finds undeclared registers and the like.
    pub fn parse(text: impl AsRef<[u8]>, limits: &Limits) -> Result<Self, AssembleError> {
        limits.check(Limit::InputBytes, text.as_ref().len())?;
        let text = decode(text.as_ref());
        if text.trim().is_empty() {
            return Err(AssembleErrorKind::Empty.into());
        }
        let items = memchr::memchr_iter(b',', text.as_bytes()).count();
        limits.check(Limit::Instructions, items / ITEMS_PER_INSTRUCTION)?;
        let (version, _, cursor) = find_version(&text).ok_or(AssembleErrorKind::NoVersion)?;
        let placed = |Fault { at, kind }| AssembleError::new(kind, Location::in_text(&text, text.offset(at)));
        // A signature's table would pass for a plain comment, or for a log.
        if let Some(at) = text.find("\x1b[") {
            return Err(AssembleError::new(
                AssembleErrorKind::ColourCodes,
                Location::in_text(&text, at),
            ));
        }
        let header = Header::parse(&text, version, limits).map_err(placed)?;
        let (words, places) = cursor.code(&text, version, limits).map_err(placed)?;
        Ok(Self {
            version,
            code: bytes_of(&words),
            header,
            places,
        })
    }

    /// The stage and the shader model.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The data of the code part.
    pub fn code(&self) -> &[u8] {
        &self.code
    }

    /// The place in the text of an instruction's location. Other locations become [`Location::Unknown`].
    ///
    /// This works wherever in a file the code has been put.
    pub fn locate(&self, location: Location) -> Location {
        match location {
            Location::Instruction { index, .. } => {
                self.places.get(index as usize).copied().unwrap_or_default()
            }
            _ => Location::Unknown,
        }
    }

    /// A new container: the signatures, the code, and `SFI0` if an optional feature is needed.
    ///
    /// Signatures come from the listing's tables. What those lack is derived from the declarations.
    pub fn to_container(&self) -> Result<ContainerBuf, AssembleError> {
        let mut container = ContainerBuf::new();
        let mut features = self.header.features;
        if let Ok(program) = Program::parse(&self.code, 0) {
            features |= required_features(&program).difference(self.header.withheld);
            for signature in signatures::signatures(&program, &self.header, features) {
                let data = signature.to_bytes()?;
                container.set(signature.tag(), data);
            }
        }
        container.set(self.tag(features), self.code.as_slice());
        if !features.is_empty() {
            container.set(Tag::SFI0, features.to_bytes());
        }
        Ok(container)
    }

    /// `SHDR` for what Direct3D 10 can run, else `SHEX`.
    fn tag(&self, features: Features) -> Tag {
        let is_extended = self.version.major >= 5
            || self.version.stage() == Some(Stage::Compute)
            || features.contains(Features::RAW_AND_STRUCTURED_BUFFERS);
        if is_extended { Tag::SHEX } else { Tag::SHDR }
    }
}

/// The text of a file, with a line feed at the end of each line.
fn decode(file: &[u8]) -> Cow<'_, str> {
    text::with_line_feeds(text::decode(file))
}

/// The instruction that `text` is, if it is one.
pub(super) fn statement(text: &str, version: Version) -> Option<Instruction> {
    Cursor { rest: text }.statement(version).ok()
}

/// `ps_5_0`, or a profile such as `vs_4_0_level_9_1`.
fn version(input: &str) -> Token<'_, Version> {
    let program_type =
        |name: &str| ProgramType::from_name(name).or_else(|| name.parse().ok().map(ProgramType));
    let level = opt((tag_no_case("_level_9_"), u8));
    (
        alphanumeric1.map_opt(program_type),
        preceded(char('_'), one_of("45")),
        preceded(char('_'), u8),
        level,
    )
        .map(|(program_type, major, minor, _)| Version {
            program_type,
            major: major as u8 - b'0',
            minor,
        })
        .parse(input)
}

/// The version, the text above it, and a cursor after it.
///
/// A listing in a block comment does not count: decompilers put one under their HLSL.
fn find_version(text: &str) -> Option<(Version, &str, Cursor<'_>)> {
    let mut cursor = Cursor { rest: text };
    loop {
        cursor.skip_blank();
        if cursor.rest.is_empty() || cursor.rest.starts_with("/*") {
            return None;
        }
        let above = &text[..text.offset(cursor.rest)];
        match cursor.attached(version) {
            Some(version) if cursor.is_at_end() => return Some((version, above, cursor)),
            _ => cursor.attached(rest_of_line),
        };
    }
}

impl<'a> Cursor<'a> {
    /// The words of all that follows the version, and the place of each instruction.
    fn code(
        mut self,
        text: &str,
        version: Version,
        limits: &Limits,
    ) -> Parsed<'a, (Vec<u32>, Vec<Location>)> {
        let plain = version_word(version).map_err(|error| self.fault(error))?;
        let noted = self.noted_words().and_then(|words| words.first().copied());
        let mut words = vec![
            noted
                .filter(|&word| Version::from_word(word) == version)
                .unwrap_or(plain),
            0,
        ];
        let (mut places, mut lines) = (Vec::new(), Lines::new(text));
        while self.next_statement() {
            let start = self;
            places.push(lines.advance(text.offset(start.here())));
            limits
                .check(Limit::Instructions, places.len())
                .map_err(|error| start.fault(error))?;
            let mut instruction = self.statement(version)?;
            // The noted words hold only for as long as nobody has edited the line.
            if let Some(noted) = self
                .noted_words()
                .filter(|noted| reads_as(noted, version).as_ref() == Some(&instruction))
            {
                instruction = Instruction::Words(noted);
            }
            instruction
                .encode(version, &mut words)
                .map_err(|error| start.fault(error))?;
            limits
                .check(Limit::OutputBytes, words.len().saturating_mul(4))
                .map_err(|error| start.fault(error))?;
        }
        words[1] = u32::try_from(words.len()).map_err(|_| self.fault(EncodeError::TooLong))?;
        Ok((words, places))
    }

    /// Moves past blanks, `#line` marks, and the numbers and offsets of fxc's `/Ni` and `/No`.
    fn next_statement(&mut self) -> bool {
        self.skip_blank();
        while self
            .attached((char('#'), space0, tag_no_case("line"), rest_of_line))
            .is_some()
        {
            self.skip_blank();
        }
        while self
            .attempt((integer::<u32>, opt((space0, word)), space0, tag(":")))
            .is_some()
        {}
        !self.rest.is_empty()
    }

    fn noted_words(mut self) -> Option<Vec<u32>> {
        self.attempt(tag_no_case(ENCODED_AS))?;
        self.words().ok()
    }
}

/// What the text of the instruction in `words` assembles to.
fn reads_as(words: &[u32], version: Version) -> Option<Instruction> {
    let decoded = Instruction::decode(&super::Instruction::alone(&bytes_of(words))?).ok()?;
    statement(&print::statement(&decoded, version), version)
}
