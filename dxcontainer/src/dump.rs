//! A whole container as one editable model, for JSON or any other serde format.
//!
//! ```
//! use dxcontainer::{Container, dump::Dump, rootsig::RootSignature};
//! use shader_common::Limits;
//!
//! let file = "CBV(b0)".parse::<RootSignature>()?.to_container()?;
//! let dump = Dump::new(&Container::parse(&file)?, &Limits::DEFAULT)?;
//! assert_eq!(dump.build(&Limits::DEFAULT)?, file);
//! # Ok::<(), dxcontainer::Error>(())
//! ```

use std::{collections::HashSet, fmt};

use shader_common::{Limit, Limits, Location};

use crate::{
    Bytes, Checksum, Container, ContainerBuf, Error, ErrorKind, Format, Part, PartBuf, Result, Tag,
    parts::{
        debug_name::DebugName,
        features::Features,
        hash::ShaderHash,
        program::{DxilProgram, ShaderKind},
        psv::Psv,
        rdat::Rdat,
        rdef::Rdef,
        signature::{Signature, SignatureKind},
        statistics::Statistics,
        version::CompilerVersion,
    },
    rootsig::RootSignature,
    sm4::{Assembly, PrintOptions, Program, disassemble_code},
};

/// The version of a dump's keys. A dump of another version is refused as it is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(try_from = "u32", into = "u32")
)]
pub struct Version(u32);

impl Version {
    /// The version that is written.
    pub const CURRENT: Self = Self(1);
}

impl TryFrom<u32> for Version {
    type Error = Error;

    fn try_from(number: u32) -> Result<Self> {
        if Self(number) == Self::CURRENT {
            Ok(Self::CURRENT)
        } else {
            Err(ErrorKind::DumpVersion(number).into())
        }
    }
}

impl From<Version> for u32 {
    fn from(version: Version) -> Self {
        version.0
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

shader_common::named_enum! {
    /// What is stored as the checksum.
    pub enum ChecksumRule {
        /// The right one for the bytes that are built.
        Computed = "computed",
        Zero = "zero",
        Bypass = "bypass",
        PreviewBypass = "preview_bypass",
    }
}

impl ChecksumRule {
    const fn marker(self) -> Option<Checksum> {
        match self {
            Self::Computed => None,
            Self::Zero => Some(Checksum::ZERO),
            Self::Bypass => Some(Checksum::BYPASS),
            Self::PreviewBypass => Some(Checksum::PREVIEW_BYPASS),
        }
    }
}

model! {
    /// A container.
    pub struct Dump {
        /// The version of these keys.
        pub version: Version,
        /// What the container held. It tells this dump from those of other formats, and is not built.
        pub format: Format,
        /// The major and minor version in the container's header.
        pub container_version: [u16; 2],
        /// What is stored as the checksum.
        pub checksum: ChecksumRule,
        /// The parts, in order.
        pub parts: Vec<DumpedPart>,
        /// What the file has after the container.
        #[cfg_attr(feature = "serde", serde(default))]
        pub trailing: Bytes,
    }

    /// A part.
    pub struct DumpedPart {
        /// The tag.
        pub tag: Tag,
        /// What it holds.
        pub content: Content,
        /// The bytes that it was read from, if writing the content would give others: the same fields with
        /// other padding, say. They are built for as long as they still read as the content.
        pub original: Option<Bytes>,
    }

    /// A part's data, as its typed model if it has one.
    #[non_exhaustive]
    pub enum Content {
        /// `SHDR` or `SHEX`: lines of assembly.
        Assembly(Vec<String>),
        /// Any of the signatures.
        Signature(Signature),
        /// `RDEF`.
        Rdef(Rdef),
        /// fxc's `STAT`.
        Statistics(Box<Statistics>),
        /// `SFI0`.
        Features(Features),
        /// `HASH`.
        Hash(ShaderHash),
        /// `ILDN`.
        DebugName(DebugName),
        /// `VERS`.
        CompilerVersion(CompilerVersion),
        /// `PSV0`.
        Psv(Box<Psv>),
        /// `DXIL`, `ILDB` or DXC's `STAT`.
        Dxil(DxilProgram),
        /// `RDAT`.
        Rdat(Rdat),
        /// `RTS0`.
        RootSignature(RootSignature),
        /// A part that is unknown, damaged or repeated, or that its model could not write back.
        Bytes(Bytes),
    }
}

impl Dump {
    /// Reads every part. One that cannot be read is kept as bytes, so this fails only past a limit.
    pub fn new(container: &Container<'_>, limits: &Limits) -> Result<Self> {
        container.check_size(limits)?;
        if let Some(code) = container
            .sm4_code()
            .and_then(|part| Program::parse(part.data, part.offset).ok())
        {
            limits.check(Limit::Instructions, code.instructions().count())?;
        }
        let code = container
            .part(Tag::DXIL)
            .and_then(|part| DxilProgram::parse(part).ok());
        let kind = code.map(|program| program.version.kind);
        let (stored, mut seen) = (Some(container.stored_checksum()), HashSet::new());
        // No reader looks at a second part with the same tag, and any number of them could follow.
        let parts = container.parts().map(|part| {
            let content = seen.insert(part.tag).then(|| Content::read(part, kind, limits));
            DumpedPart::new(part, content.flatten(), limits)
        });
        Ok(Self {
            version: Version::CURRENT,
            format: container.format(),
            container_version: container.version(),
            checksum: *ChecksumRule::ALL
                .iter()
                .find(|rule| rule.marker() == stored)
                .unwrap_or(&ChecksumRule::Computed),
            parts: parts.collect(),
            trailing: Bytes(container.trailing_bytes().to_vec()),
        })
    }

    /// The file. A part that was not edited has the bytes that it was dumped from.
    pub fn build(&self, limits: &Limits) -> Result<Vec<u8>> {
        limits.check(Limit::Resources, self.parts.len())?;
        let parts = self.parts.iter().map(|part| {
            Ok(PartBuf {
                tag: part.tag,
                data: part.build(limits)?,
            })
        });
        let mut container: ContainerBuf = parts.collect::<Result<_>>()?;
        container.version = self.container_version;
        container.marker = self.checksum.marker();
        container.trailing.clone_from(&self.trailing.0);
        container.to_bytes()
    }
}

impl DumpedPart {
    fn new(part: Part<'_>, content: Option<Content>, limits: &Limits) -> Self {
        let bytes = || Bytes(part.data.to_vec());
        let typed = content.and_then(|content| {
            // The printer has assembled each line of a listing again, so only bytes after the code can be lost.
            let fills_its_part = |code: Program<'_>| code.words().as_bytes().len() == part.data.len();
            if matches!(content, Content::Assembly(_))
                && Program::parse(part.data, part.offset).is_ok_and(fills_its_part)
            {
                return Some((content, None));
            }
            let written = content.write(part.tag, limits).ok()?;
            Some((content, (written != part.data).then(bytes)))
        });
        let (content, original) = typed.unwrap_or_else(|| (Content::Bytes(bytes()), None));
        Self {
            tag: part.tag,
            content,
            original,
        }
    }

    fn build(&self, limits: &Limits) -> Result<Vec<u8>> {
        let kind = if let Content::Psv(psv) = &self.content {
            Some(psv.stage.kind())
        } else {
            None
        };
        let is_unedited = |it: &&Bytes| {
            Content::read(Part::new(self.tag, &it.0), kind, limits).as_ref() == Some(&self.content)
        };
        match self.original.as_ref().filter(is_unedited) {
            Some(original) => Ok(original.0.clone()),
            None => self.content.write(self.tag, limits),
        }
    }
}

impl Content {
    /// `kind` is what version 0 of `PSV0` needs to be told.
    fn read(part: Part<'_>, kind: Option<ShaderKind>, limits: &Limits) -> Option<Self> {
        let content = match part.tag {
            Tag::SHDR | Tag::SHEX => {
                let options = PrintOptions {
                    limits: *limits,
                    ..PrintOptions::default()
                };
                let text = disassemble_code(&Program::parse(part.data, part.offset).ok()?, &options).ok()?;
                Ok(Self::Assembly(
                    text.lines().map(|line| line.trim_end().to_owned()).collect(),
                ))
            }
            Tag::DXIL | Tag::ILDB | Tag::STAT if DxilProgram::is_in(part) => {
                DxilProgram::parse(part).map(|program| Self::Dxil(program.into_owned()))
            }
            Tag::STAT => Statistics::parse(part).map(Box::new).map(Self::Statistics),
            Tag::RDEF => Rdef::parse(part).map(Self::Rdef),
            Tag::SFI0 => Features::parse(part).map(Self::Features),
            Tag::HASH => ShaderHash::parse(part).map(Self::Hash),
            Tag::ILDN => DebugName::parse(part).map(Self::DebugName),
            Tag::VERS => CompilerVersion::parse(part).map(Self::CompilerVersion),
            Tag::PSV0 => Psv::parse(part, kind).map(Box::new).map(Self::Psv),
            Tag::RDAT => Rdat::parse(part).map(Self::Rdat),
            Tag::RTS0 => RootSignature::parse(part).map(Self::RootSignature),
            tag if SignatureKind::of(tag).is_some() => Signature::parse(part).map(Self::Signature),
            _ => return None,
        };
        content.ok()
    }

    fn write(&self, tag: Tag, limits: &Limits) -> Result<Vec<u8>> {
        match self {
            Self::Assembly(lines) => assemble(lines, tag, limits),
            Self::Signature(signature) if signature.tag() != tag => {
                let why = format!(
                    "the signature's kind, layout and elements call for the tag {}",
                    signature.tag()
                );
                Err(ErrorKind::Unwritable { tag, why }.into())
            }
            Self::Signature(it) => it.to_bytes(),
            Self::Rdef(it) => it.to_bytes(),
            Self::Statistics(it) => it.to_bytes(),
            Self::Features(it) => Ok(it.to_bytes()),
            Self::Hash(it) => it.to_bytes(),
            Self::DebugName(it) => it.to_bytes(),
            Self::CompilerVersion(it) => it.to_bytes(),
            Self::Psv(it) => it.to_bytes(),
            Self::Dxil(it) => it.to_bytes(),
            Self::Rdat(it) => it.to_bytes(),
            Self::RootSignature(it) => it.to_bytes(),
            Self::Bytes(it) => Ok(it.0.clone()),
        }
    }
}

/// A fault's line counts within the code, not within the file that holds the dump, so it is no [`Location`].
fn assemble(lines: &[String], tag: Tag, limits: &Limits) -> Result<Vec<u8>> {
    let assembly = Assembly::parse(lines.join("\n"), limits).map_err(|error| {
        let cause = error.kind().to_string();
        match error.location() {
            Location::Text { line, column } => ErrorKind::DumpedCode {
                tag,
                line,
                column,
                cause,
            },
            _ => ErrorKind::Unwritable { tag, why: cause },
        }
    })?;
    Ok(assembly.code().to_vec())
}
