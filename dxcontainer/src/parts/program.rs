//! `DXIL` and `ILDB`, and the `STAT` beside them: a header, then LLVM 3.7 bitcode.

use std::fmt;

use shader_common::{Stage, open_enum};

use crate::{
    Bytes, ErrorKind, Part, Result, Tag,
    bytes::{Writer, words},
};

open_enum! {
    /// What a program is for, as a version word numbers it.
    pub struct ShaderKind(u16) {
        PIXEL = 0 => "pixel",
        VERTEX = 1 => "vertex",
        GEOMETRY = 2 => "geometry",
        HULL = 3 => "hull",
        DOMAIN = 4 => "domain",
        COMPUTE = 5 => "compute",
        LIBRARY = 6 => "library",
        RAY_GENERATION = 7 => "ray_generation",
        INTERSECTION = 8 => "intersection",
        ANY_HIT = 9 => "any_hit",
        CLOSEST_HIT = 10 => "closest_hit",
        MISS = 11 => "miss",
        CALLABLE = 12 => "callable",
        MESH = 13 => "mesh",
        AMPLIFICATION = 14 => "amplification",
        NODE = 15 => "node",
    }
}

impl ShaderKind {
    /// The stage, unless the kind is unknown.
    pub fn stage(self) -> Option<Stage> {
        Stage::from_name(self.name()?)
    }
}

model! {
    /// A kind of program and a shader model. It prints as a profile, such as `ps_6_0`.
    #[derive(Copy)]
    pub struct ProgramVersion {
        /// The kind.
        pub kind: ShaderKind,
        /// The major and minor number of the shader model, each below 16.
        pub model: [u8; 2],
    }

    /// A DXIL program. `B` is [`Bytes`], or a slice of the file.
    pub struct DxilProgram<B = Bytes> {
        /// The kind and the shader model.
        pub version: ProgramVersion,
        /// The major and minor version of DXIL itself.
        pub dxil_version: [u8; 2],
        /// The bitcode, which is not read here.
        pub bitcode: B,
    }
}

impl ProgramVersion {
    pub(crate) const fn from_word(word: u32) -> Self {
        Self {
            kind: ShaderKind((word >> 16) as u16),
            model: [(word >> 4 & 15) as u8, (word & 15) as u8],
        }
    }

    pub(crate) fn to_word(self, out: &Writer<'_>) -> Result<u32> {
        match self.model.map(u32::from) {
            [major @ ..16, minor @ ..16] => Ok(u32::from(self.kind.0) << 16 | major << 4 | minor),
            _ => Err(out.refuse("a shader model's numbers go up to 15")),
        }
    }
}

impl fmt::Display for ProgramVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = match self.kind {
            ShaderKind::PIXEL => "ps",
            ShaderKind::VERTEX => "vs",
            ShaderKind::GEOMETRY => "gs",
            ShaderKind::HULL => "hs",
            ShaderKind::DOMAIN => "ds",
            ShaderKind::COMPUTE => "cs",
            ShaderKind::MESH => "ms",
            ShaderKind::AMPLIFICATION => "as",
            ShaderKind::LIBRARY => "lib",
            other => &other.to_string(),
        };
        write!(f, "{prefix}_{}_{}", self.model[0], self.model[1])
    }
}

/// Where the inner header starts. The bitcode's offset counts from here.
const MAGIC_OFFSET: usize = 8;
const INNER_HEADER_SIZE: u32 = 16;

impl<'a> DxilProgram<&'a [u8]> {
    /// Whether a part starts as a DXIL program does. This tells the two kinds of `STAT` apart.
    pub fn is_in(part: Part<'_>) -> bool {
        part.data
            .get(MAGIC_OFFSET..)
            .is_some_and(|rest| rest.starts_with(&Tag::DXIL.0))
    }

    /// Reads the header.
    pub fn parse(part: Part<'a>) -> Result<Self> {
        let [version, _size, _magic, dxil_version, offset, size] = part.read(0, "the header", words)?;
        if !Self::is_in(part) {
            return Err(part.error(
                MAGIC_OFFSET,
                ErrorKind::WrongPart {
                    tag: part.tag,
                    expected: "a DXIL program",
                },
            ));
        }
        Ok(Self {
            version: ProgramVersion::from_word(version),
            dxil_version: (dxil_version as u16).to_be_bytes(),
            bitcode: part.table(
                MAGIC_OFFSET.saturating_add(offset as usize),
                size,
                1,
                "the bitcode",
            )?,
        })
    }

    /// An owned copy.
    pub fn into_owned(self) -> DxilProgram {
        DxilProgram {
            version: self.version,
            dxil_version: self.dxil_version,
            bitcode: Bytes(self.bitcode.to_vec()),
        }
    }
}

impl<B: AsRef<[u8]>> DxilProgram<B> {
    /// The part's data.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (mut out, bitcode) = (Writer::new(Tag::DXIL), self.bitcode.as_ref());
        out.words(&[self.version.to_word(&out)?, 0]);
        out.bytes(&Tag::DXIL.0);
        out.words(&[
            u16::from_be_bytes(self.dxil_version).into(),
            INNER_HEADER_SIZE,
            bitcode.len() as u32,
        ]);
        out.bytes(bitcode);
        out.align(0);
        out.patch(4, &[out.position() / 4]);
        out.finish()
    }
}
