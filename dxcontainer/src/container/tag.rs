//! The four bytes that say what a part is.

use std::{fmt, str::FromStr};

use crate::{Error, ErrorKind};

/// A part's four-character code. Any value is allowed; letter case matters.
///
/// As text, a byte that is not a printable character, and `\`, is written `\xNN`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag(pub [u8; 4]);

macro_rules! tags {
    ($($name:ident = $bytes:literal, $what:literal;)*) => {
        impl Tag {
            $(#[doc = concat!("The part that holds ", $what, ".")] pub const $name: Self = Self(*$bytes);)*

            /// What a part with this tag holds, if the tag is a known one.
            pub const fn description(self) -> Option<&'static str> {
                match &self.0 { $($bytes => Some($what),)* _ => None }
            }
        }
    };
}

tags! {
    SHDR = b"SHDR", "shader model 4 code";
    SHEX = b"SHEX", "shader model 4 or 5 code";
    DXIL = b"DXIL", "DXIL code";
    ILDB = b"ILDB", "DXIL code with debug information";
    ILDN = b"ILDN", "the name of the debug file";
    ISGN = b"ISGN", "the input signature";
    ISG1 = b"ISG1", "the input signature, with precisions";
    OSGN = b"OSGN", "the output signature";
    OSG5 = b"OSG5", "the output signature, with streams";
    OSG1 = b"OSG1", "the output signature, with streams and precisions";
    PCSG = b"PCSG", "the patch constant signature";
    PSG1 = b"PSG1", "the patch constant or primitive signature, with precisions";
    RDEF = b"RDEF", "resource definitions";
    STAT = b"STAT", "statistics, or reflection data for DXIL";
    SFI0 = b"SFI0", "the features that the shader needs";
    HASH = b"HASH", "the shader's hash";
    VERS = b"VERS", "the compiler's version";
    PSV0 = b"PSV0", "pipeline state validation data";
    RDAT = b"RDAT", "a library's runtime data";
    RTS0 = b"RTS0", "a root signature";
    AON9 = b"Aon9", "Direct3D 9 code for feature level 9";
    IFCE = b"IFCE", "class interfaces";
    SDBG = b"SDBG", "debug information";
    SPDB = b"SPDB", "a program database";
    SRCI = b"SRCI", "the shader's source";
    PDBI = b"PDBI", "information on the program database";
    PRIV = b"PRIV", "private data";
    FX10 = b"FX10", "an effect";
    LIBH = b"LIBH", "a function library's header";
    LIBF = b"LIBF", "a library function, as a container";
    LFS0 = b"LFS0", "a library function's signature";
}

impl Tag {
    /// Whether this is `SHDR` or `SHEX`.
    #[inline]
    pub const fn is_sm4_code(self) -> bool {
        matches!(self, Self::SHDR | Self::SHEX)
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let spell = |byte: u8| match byte {
            b' '..=b'~' if byte != b'\\' => char::from(byte).to_string(),
            _ => format!("\\x{byte:02x}"),
        };
        f.pad(&self.0.map(spell).concat())
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Tag {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        use nom::{
            Parser,
            bytes::complete::{tag, take},
            character::complete::satisfy,
            combinator::all_consuming,
            multi::count,
            sequence::preceded,
        };
        let escape =
            preceded(tag::<_, _, ()>("\\x"), take(2usize)).map_res(|hex| u8::from_str_radix(hex, 16));
        let byte = escape.or(satisfy(|c| c.is_ascii()).map(|c| c as u8));
        let bytes = all_consuming(count(byte, 4))
            .parse(text)
            .ok()
            .and_then(|(_, bytes)| bytes.try_into().ok());
        bytes
            .map(Self)
            .ok_or_else(|| ErrorKind::BadTag(text.to_owned()).into())
    }
}

#[cfg(feature = "serde")]
impl serde::Serialize for Tag {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

#[cfg(feature = "serde")]
impl<'de> serde::Deserialize<'de> for Tag {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        String::deserialize(from)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
