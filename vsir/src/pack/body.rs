//! An entry's body: named sections, so that new keys and new kinds of code need no new layout.

use shader_common::Interface;

use super::{file, version_1};
use crate::Language;

/// A body of version 1 starts with the length of its stage's name, which is never 0. So this byte tells the
/// two layouts apart, and an old entry is copied into a new pack as it is, with its checksum.
const SECTIONS_FOLLOW: u8 = 0;

/// The section that holds the `Interface` as JSON, whose keys can grow.
const INTERFACE: &str = "interface";

pub(super) enum Fault {
    Malformed,
    /// What a later release wrote, as a message names it.
    Unknown(String),
}

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// What an entry holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contents<'a> {
    /// All that a pipeline needs to know of the code.
    pub interface: Interface,
    /// The kind of code.
    pub language: Language,
    /// The code: whole words of SPIR-V, or UTF-8 text.
    pub code: &'a [u8],
}

impl<'a> Contents<'a> {
    fn new(interface: Interface, language: Language, code: &'a [u8]) -> Result<Self> {
        let is_whole = match language {
            Language::Spirv => code.len().is_multiple_of(size_of::<u32>()),
            Language::Wgsl | Language::Hlsl => str::from_utf8(code).is_ok(),
        };
        is_whole
            .then_some(Self {
                interface,
                language,
                code,
            })
            .ok_or(Fault::Malformed)
    }

    /// The code, unless it is SPIR-V.
    pub fn text(&self) -> Option<&'a str> {
        str::from_utf8(self.code)
            .ok()
            .filter(|_| self.language != Language::Spirv)
    }
}

pub(super) fn encode(interface: &Interface, language: Language, code: &[u8]) -> Vec<u8> {
    let json = serde_json::to_vec(interface).expect("an interface has only strings for keys");

    let mut body = vec![SECTIONS_FOLLOW];
    for (name, data) in [(INTERFACE, json.as_slice()), (language.name(), code)] {
        body.extend(file::encode(&(name, data.len() as u64)));
        body.extend_from_slice(data);
    }
    body
}

pub(super) fn decode(body: &[u8]) -> Result<Contents<'_>> {
    let Some(mut rest) = body.strip_prefix(&[SECTIONS_FOLLOW]) else {
        let (interface, code) = version_1::decode(body)?;
        return Contents::new(interface, Language::Spirv, code);
    };

    let mut json = None;
    let mut code = None;
    // A section with an unknown name is a later release's, and is passed over.
    while !rest.is_empty() {
        let ((name, data), after) = file::decode::<(&str, &[u8])>(rest).ok_or(Fault::Malformed)?;
        if name == INTERFACE {
            json = Some(data);
        } else if let Some(language) = Language::from_name(name) {
            code = Some((language, data));
        }
        rest = after;
    }

    let interface = serde_json::from_slice(json.ok_or(Fault::Malformed)?).map_err(json_fault)?;
    let (language, code) = code.ok_or_else(|| Fault::Unknown("a kind of code".to_owned()))?;
    Contents::new(interface, language, code)
}

/// Well-formed JSON under a right checksum that is no `Interface` has a value that a later release added.
fn json_fault(error: serde_json::Error) -> Fault {
    if !error.is_data() {
        return Fault::Malformed;
    }
    let message = error.to_string();
    let cause = message
        .split_once(", expected")
        .map_or(&*message, |(cause, _)| cause);
    Fault::Unknown(format!("a value ({})", shader_common::text::Printable(cause)))
}
