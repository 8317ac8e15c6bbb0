//! TGSI in any of its four forms: recognising the form, and the calls that work on all of them.

use shader_common::{Diagnostic, Interface, Limit, Limits, text::decode};

use crate::{Error, ErrorKind, FloatStyle, Program, legacy, text, text::source::Source, token};

/// How much of a file is searched for the start of TGSI text.
const TEXT_PROBE_BYTES: usize = 8192;

shader_common::named_enum! {
    /// The forms in which TGSI is stored.
    pub enum Form {
        Text = "text",
        /// In Mesa 22.3's numbering.
        Tokens = "tokens",
        LegacyText = "legacy_text",
        LegacyTokens = "legacy_tokens",
    }
}

/// The form of a file, if it is TGSI. This reads only its start, so a recognised file can still be faulty.
pub fn recognize(bytes: &[u8]) -> Option<Form> {
    match bytes {
        [1, 1, 0, 0, ..] => legacy::is_plausible(bytes).then_some(Form::LegacyTokens),
        [2, ..] => token::is_plausible(bytes).then_some(Form::Tokens),
        _ => {
            let start = decode(&bytes[..bytes.len().min(TEXT_PROBE_BYTES)]);
            let header = text::header::recognize(start.as_bytes())?;
            Some(if header.version.is_some() {
                Form::LegacyText
            } else {
                Form::Text
            })
        }
    }
}

/// A program of either era.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Shader {
    /// Today's format.
    Modern(Program),
    /// The 2009 format.
    Legacy(legacy::Program),
}

impl Shader {
    /// Reads tokens or text of either era. Text may be UTF-8 or UTF-16.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self, Error> {
        let mut program = Program::default();
        Ok(read_into(&mut program, bytes, limits)?.map_or(Self::Modern(program), Self::Legacy))
    }

    /// The text, as the Mesa of its era prints it.
    pub fn to_text(&self, floats: FloatStyle) -> String {
        match self {
            Self::Modern(program) => program.to_text(floats),
            Self::Legacy(program) => program.to_text(floats, legacy::Mnemonics::default()),
        }
    }

    /// A warning for each part of the meaning that [`Self::to_text`] cannot show. Only 2009 programs have
    /// any.
    pub fn unlisted(&self) -> Vec<Diagnostic> {
        match self {
            Self::Modern(_) => Vec::new(),
            Self::Legacy(program) => program.unlisted(),
        }
    }

    /// The file of tokens, in the format of its era. Removed opcodes of older text are rewritten on the way.
    pub fn to_bytes(&self) -> Result<Vec<u8>, Error> {
        let words = match self {
            Self::Modern(program) if program.has_older_text() => self.clone().into_modern()?.to_tokens(),
            Self::Modern(program) => program.to_tokens(),
            Self::Legacy(program) => program.to_tokens(),
        };
        Ok(token::stream::to_bytes(&words?))
    }

    /// Every fault of the program.
    pub fn check(&self) -> Vec<Diagnostic> {
        match self {
            Self::Modern(program) => program.check(),
            Self::Legacy(program) => program.check(),
        }
    }

    /// The inputs, outputs and resources.
    pub fn interface(&self) -> Result<Interface, Error> {
        match self {
            Self::Modern(program) => Ok(program.interface()),
            Self::Legacy(program) => program.interface(),
        }
    }

    /// The same program in the modern model, with no removed opcode.
    pub fn into_modern(self) -> Result<Program, Error> {
        match self {
            Self::Modern(mut program) => program.modernize().map(|_| program),
            Self::Legacy(program) => program.upgrade(),
        }
    }
}

impl Program {
    /// Replaces the program by the one in `bytes`, in any form, upgraded and free of removed opcodes.
    ///
    /// This is the call for translators: modern input reuses the program's buffers. On failure it is left
    /// empty.
    pub fn load(&mut self, bytes: &[u8], limits: &Limits) -> Result<(), Error> {
        let loaded = read_into(self, bytes, limits).and_then(|legacy| match legacy {
            Some(legacy) => legacy
                .upgrade_with(Some(limits), Err)
                .map(|upgraded| *self = upgraded),
            None => self.modernize_within(limits).map(|_| ()),
        });
        loaded.inspect_err(|_| self.clear())
    }
}

/// Reads a modern program into `program`, or returns a 2009 one. No text starts with the first byte of
/// tokens.
fn read_into(program: &mut Program, bytes: &[u8], limits: &Limits) -> Result<Option<legacy::Program>, Error> {
    limits.check(Limit::InputBytes, bytes.len())?;
    program.clear();
    match bytes {
        [] => Err(ErrorKind::Empty.into()),
        [1, ..] => legacy::Program::from_tokens(bytes, limits).map(Some),
        [2, ..] => program.read_tokens(bytes, limits).map(|()| None),
        _ => {
            let mut text = decode(bytes);
            // A listing that is copied from a web page has spaces that do not break.
            if !text.is_ascii() {
                text = text.replace('\u{a0}', " ").into();
            }
            let source = Source::new(&text, limits)?;
            match source.header.version {
                Some(_) => legacy::Program::from_source(source).map(Some),
                None => program.parse_source(source).map(|()| None),
            }
        }
    }
}

/// Every finding about a file in any form. If it cannot be read, that is the one finding.
pub fn check(bytes: &[u8], limits: &Limits) -> Vec<Diagnostic> {
    Shader::read(bytes, limits).map_or_else(|error| vec![error.into()], |shader| shader.check())
}

/// Parses modern text, as virgl sends it. [`Program::parse_text`] does so into an existing program.
pub fn parse_text(text: &str, limits: &Limits) -> Result<Program, Error> {
    let mut program = Program::default();
    program.parse_text(text, limits).map(|()| program)
}

/// Reads modern tokens. [`Program::read_tokens`] does so into an existing program.
pub fn read_tokens(bytes: &[u8], limits: &Limits) -> Result<Program, Error> {
    let mut program = Program::default();
    program.read_tokens(bytes, limits).map(|()| program)
}
