//! One instruction, as fxc prints it.

use std::fmt::{self, Display, Formatter, Write};

use super::statement;
use crate::{
    Address, Data, Destination, File, Float, FloatStyle, Instruction, Mask, Opcode, Semantic, Shift, Source,
    Swizzle, TextureType, Version,
};

fn write_swizzle(f: &mut Formatter<'_>, swizzle: Swizzle) -> fmt::Result {
    let first = swizzle.at(0);
    match swizzle {
        Swizzle::IDENTITY => Ok(()),
        _ if swizzle == Swizzle::splat(first) => write!(f, ".{}", Mask::lane(first)),
        _ => write!(f, ".{swizzle}"),
    }
}

impl Display for Address {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "[{}", self.register)?;
        write_swizzle(f, self.swizzle)?;
        f.write_char(']')
    }
}

impl Display for Source {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let (prefix, suffix) = self.modifier.affixes();
        f.write_str(prefix)?;
        self.register.fmt(f)?;
        f.write_str(suffix)?;
        self.address.map_or(Ok(()), |address| address.fmt(f))?;
        write_swizzle(f, self.swizzle)
    }
}

/// Prints the register and its mask. The modifiers belong to the mnemonic.
impl Display for Destination {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.register.fmt(f)?;
        self.address.map_or(Ok(()), |address| address.fmt(f))?;
        if self.mask == Mask::ALL {
            Ok(())
        } else {
            write!(f, ".{}", self.mask)
        }
    }
}

impl Instruction {
    /// Its line of assembly.
    pub fn display(&self, version: Version) -> impl Display {
        self.styled(version, FloatStyle::Exact)
    }

    pub(crate) fn styled(&self, version: Version, floats: FloatStyle) -> impl Display {
        fmt::from_fn(move |f| {
            if self.coissue {
                f.write_char('+')?;
            }
            if let Some(predicate) = self.predicate {
                write!(f, "({predicate}) ")?;
            }
            self.write_mnemonic(f, version)?;
            self.write_operands(f, floats)
        })
    }

    fn write_mnemonic(&self, f: &mut Formatter<'_>, version: Version) -> fmt::Result {
        f.write_str(self.opcode.info().name)?;
        match self.data {
            Data::Comparison(comparison) => write!(f, "_{comparison}")?,
            Data::Texture(texture) if texture != TextureType::UNKNOWN => write!(f, "_{texture}")?,
            Data::Semantic(semantic) if semantic != Semantic::POSITION || self.declares_usage(version) => {
                write!(f, "_{}", semantic.usage.name().to_ascii_lowercase())?;
                if semantic.index != 0 {
                    write!(f, "{}", semantic.index)?;
                }
            }
            _ => {}
        }

        let Some(destination) = self.destination else {
            return Ok(());
        };
        if destination.shift != Shift::NONE {
            write!(f, "_{}", destination.shift)?;
        }
        let flags = [
            (destination.saturate, "_sat"),
            (destination.partial_precision, "_pp"),
            (destination.centroid, "_centroid"),
        ];
        flags
            .iter()
            .filter(|(is_set, _)| *is_set)
            .try_for_each(|(_, name)| f.write_str(name))
    }

    /// Whether the usage of this `dcl` means anything. In other cases the register says what it is.
    pub(crate) fn declares_usage(&self, version: Version) -> bool {
        let file = self.destination.map(|destination| destination.register.file);
        !version.is_pixel() || version.model.major() == 3 && file == Some(File::Input)
    }

    fn write_operands(&self, f: &mut Formatter<'_>, floats: FloatStyle) -> fmt::Result {
        let mut separator = " ";
        let mut operand = |text: &dyn Display| {
            f.write_str(std::mem::replace(&mut separator, ", "))?;
            text.fmt(f)
        };
        self.destination
            .iter()
            .try_for_each(|destination| operand(destination))?;
        self.sources.iter().try_for_each(|source| operand(source))?;
        match self.data {
            Data::Vector(values) if self.opcode == Opcode::Def => values
                .iter()
                .try_for_each(|&bits| operand(&Float(bits).styled(floats))),
            Data::Vector(values) => values.iter().try_for_each(|bits| operand(&bits.cast_signed())),
            Data::Boolean(value) => operand(&value),
            _ => Ok(()),
        }
    }
}

/// The directive for tokens that no instruction's text would give back.
pub(crate) fn write_words_line(out: &mut impl Write, words: impl Iterator<Item = u32>) -> fmt::Result {
    out.write_str(statement::WORDS)?;
    words
        .enumerate()
        .try_for_each(|(at, word)| write!(out, "{} {word:#010x}", if at == 0 { "" } else { "," }))
}

/// The directive for a comment's data.
#[cfg(feature = "serde")]
pub(crate) fn write_comment_line(out: &mut impl Write, data: &[u8]) -> fmt::Result {
    write!(out, "{} {}", statement::COMMENT, hex::encode(data))
}
