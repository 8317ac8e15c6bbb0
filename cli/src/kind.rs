//! Tells from the bytes which library an input belongs to.

use dxcontainer::{Container, rootsig, sm4};
use shader_common::text;
use spirv_types::Module;
use vsir::{ErrorKind, Foreign};

use crate::{problem::Problem, stop::Result};

/// The words that an element of a root signature can start with.
const ROOT_ELEMENTS: [&str; 7] = [
    "RootFlags",
    "RootConstants",
    "CBV",
    "SRV",
    "UAV",
    "DescriptorTable",
    "StaticSampler",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// DXBC, DXIL, or a root signature in a container.
    Container,
    /// Shader model 4 or 5 assembly text.
    Listing,
    /// Text or tokens, of either era.
    Tgsi,
    Spirv,
    /// SPIR-V assembly.
    SpirvText,
    /// Text or bare `RTS0` data.
    RootSignature,
    Pack,
    /// A shader, though not one that any verb reads.
    Direct3d9,
}

impl Kind {
    /// The kind of a file that shows it beyond doubt, as one that is met in a folder must.
    pub fn evident(bytes: &[u8]) -> Option<Self> {
        Some(match bytes {
            _ if bytes.starts_with(&Container::MAGIC) => Self::Container,
            _ if Module::has_magic(bytes) => Self::Spirv,
            _ if bytes.starts_with(&vsir::pack::MAGIC) => Self::Pack,
            // A version, a count, and the offset of parameters that follow the header.
            [1..=3, 0, 0, 0, _, _, 0, 0, 24, 0, 0, 0, ..] => Self::RootSignature,
            _ if tgsi::recognize(bytes).is_some() => Self::Tgsi,
            _ if sm4::is_listing(bytes) => Self::Listing,
            _ if is_direct3d9(bytes) => Self::Direct3d9,
            _ => match text::decode(bytes) {
                text if is_spirv_text(&text) => Self::SpirvText,
                text if is_root_signature_text(&text) => Self::RootSignature,
                _ => return None,
            },
        })
    }

    /// The kind of a file that the user has named.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        match Self::evident(bytes).or_else(|| Self::likely(bytes)) {
            Some(Self::Direct3d9) => Err(Problem::new(Foreign::Direct3d9).into()),
            Some(kind) => Ok(kind),
            None => Err(match vsir::Format::of(bytes) {
                Err(error) if !matches!(error.kind(), ErrorKind::Unrecognised) => error.into(),
                _ => Problem::new("this is not DXBC, DXIL, a root signature, SPIR-V or TGSI")
                    .with_help("`shaderlith scan` finds shaders inside other files")
                    .into(),
            }),
        }
    }

    /// The reader that can best tell what is wrong with a file, or can find a root signature in its HLSL.
    fn likely(bytes: &[u8]) -> Option<Self> {
        if is_rts0(bytes) && rootsig::load(bytes, &Default::default()).is_ok() {
            return Some(Self::RootSignature);
        }
        let text = text::decode(bytes);
        if text
            .lines()
            .any(|line| line.trim_start().starts_with("OpMemoryModel"))
        {
            return Some(Self::SpirvText);
        }
        let is_macro = || text.contains("#define") && rootsig::load(bytes, &Default::default()).is_ok();
        (mentions_root_element(&text) || is_macro()).then_some(Self::RootSignature)
    }

    /// The problem of having this where `wanted` is needed.
    pub fn is_not(self, wanted: &str) -> Problem {
        let found = match self {
            Self::Container => "a Direct3D container",
            Self::Listing => "shader model 4 or 5 assembly",
            Self::Tgsi => "TGSI",
            Self::Spirv => "a SPIR-V module",
            Self::SpirvText => "SPIR-V assembly",
            Self::RootSignature => "a root signature",
            Self::Pack => "a shader pack",
            Self::Direct3d9 => "Direct3D 9 bytecode",
        };
        Problem::new(format_args!("this is {found}, not {wanted}"))
    }
}

/// Whether a root signature is bare `RTS0` data. That starts with its version, a small word, as no text does.
pub fn is_rts0(bytes: &[u8]) -> bool {
    matches!(bytes, [_, 0, 0, 0, ..])
}

fn is_spirv_text(text: &str) -> bool {
    let text = text::without_log(text, |line| line == "; SPIR-V", |line| !line.starts_with("Op"));
    first_statement(&text, ";")
        .is_some_and(|first| first.starts_with("OpCapability") || first.starts_with("OpMemoryModel"))
}

/// The first word tells, so the rest need not be searched for other formats.
fn is_direct3d9(bytes: &[u8]) -> bool {
    vsir::Format::of(bytes.get(..4).unwrap_or_default())
        .is_err_and(|error| matches!(error.kind(), ErrorKind::Foreign(Foreign::Direct3d9)))
}

/// Whether the text is a root signature and nothing else: bare, or in macros. HLSL with code is not.
fn is_root_signature_text(text: &str) -> bool {
    let Some(first) = first_statement(text, "//") else {
        return false;
    };
    let first_word = first.split('(').next().unwrap_or(first).trim_end();
    (is_root_element(first_word) || first.starts_with("#define") && !text.contains([';', '{']))
        && mentions_root_element(text)
}

fn first_statement<'a>(text: &'a str, comment: &str) -> Option<&'a str> {
    text.lines()
        .map(str::trim)
        .find(|line| !line.is_empty() && !line.starts_with(comment))
}

fn mentions_root_element(text: &str) -> bool {
    let before_brackets = text.rsplit('(').skip(1);
    let mut words =
        before_brackets.filter_map(|it| it.trim_end().rsplit(|c: char| !c.is_alphanumeric()).next());
    !text.contains('\0') && words.any(is_root_element)
}

fn is_root_element(word: &str) -> bool {
    ROOT_ELEMENTS
        .iter()
        .any(|element| element.eq_ignore_ascii_case(word))
}
