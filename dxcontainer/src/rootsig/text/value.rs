//! How each kind of value is spelled, in both directions.
//!
//! A binary can hold values that HLSL cannot spell. So that printing loses nothing, they have spellings
//! of ours: a number after the set's prefix (`COMPARISON_9`), `BIT_31`, and `FLOAT_7F800000`.

use bitflags::Flags;
use nom::{
    Parser,
    character::complete::one_of,
    combinator::{all_consuming, opt},
    number::complete::recognize_float,
    sequence::terminated,
};
use shader_common::Visibility;

use crate::rootsig::{
    AddressMode, BorderColor, Comparison, DescriptorFlags, Filter, Lod, RootFlags, SamplerFlags, Version,
};

const BIT_PREFIX: &str = "BIT_";
const FLOAT_PREFIX: &str = "FLOAT_";

#[derive(Clone, Copy)]
pub(super) enum Syntax {
    /// A letter and a number, with no `name =` before it.
    Register,
    Number,
    /// A number, or this word for `u32::MAX`.
    NumberOr(&'static str),
    Float,
    Named {
        prefix: &'static str,
        name: fn(u32) -> Option<&'static str>,
        value: fn(&str) -> Option<u32>,
        example: u32,
    },
    /// `0`, or names joined by `|`.
    Flags {
        names: fn() -> Vec<(&'static str, u32)>,
        since: Version,
    },
}

macro_rules! named {
    ($prefix:literal, $set:ident::$example:ident) => {
        Syntax::Named {
            prefix: $prefix,
            name: |value| $set(value).name(),
            value: |name| $set::from_name(name).map(|value| value.0),
            example: $set::$example.0,
        }
    };
}

fn names_in<F: Flags<Bits = u32>>(flags: F) -> Vec<(&'static str, u32)> {
    flags
        .iter_names()
        .map(|(name, flag)| (name, flag.bits()))
        .collect()
}

impl Syntax {
    pub(super) const VISIBILITY: Self = named!("SHADER_VISIBILITY_", Visibility::PIXEL);
    pub(super) const FILTER: Self = named!("FILTER_", Filter::MIN_MAG_MIP_LINEAR);
    pub(super) const ADDRESS: Self = named!("TEXTURE_ADDRESS_", AddressMode::CLAMP);
    pub(super) const COMPARISON: Self = named!("COMPARISON_", Comparison::LESS);
    pub(super) const BORDER: Self = named!("STATIC_BORDER_COLOR_", BorderColor::OPAQUE_BLACK);
    pub(super) const ROOT_FLAGS: Self = Self::Flags {
        names: || names_in(RootFlags::all()),
        since: Version::V1_0,
    };
    pub(super) const DATA_FLAGS: Self = Self::Flags {
        names: || names_in(DescriptorFlags::DATA),
        since: Version::V1_1,
    };
    pub(super) const RANGE_FLAGS: Self = Self::Flags {
        names: || names_in(DescriptorFlags::all()),
        since: Version::V1_1,
    };
    pub(super) const SAMPLER_FLAGS: Self = Self::Flags {
        names: || names_in(SamplerFlags::all()),
        since: Version::V1_2,
    };

    /// The value of one token: for flags, one flag; for a register, what follows the letter.
    pub(super) fn read(self, token: &str) -> Option<u32> {
        match self {
            // DXC reads `b1x` as `b1`.
            Self::Register => token[..token.find(|c: char| !c.is_ascii_digit()).unwrap_or(token.len())]
                .parse()
                .ok(),
            Self::NumberOr(word) if token.eq_ignore_ascii_case(word) => Some(u32::MAX),
            Self::Number | Self::NumberOr(_) => token.parse().ok(),
            Self::Float => match after(FLOAT_PREFIX, token) {
                Some(bits) => u32::from_str_radix(bits, 16).ok(),
                // DXC reads a whole number as an integer first, which has no negative zero.
                None if token.parse() == Ok(0_i32) => Some(0),
                None => {
                    let mut float = all_consuming(terminated(recognize_float::<_, ()>, opt(one_of("fF"))));
                    narrow(float.parse(token).ok()?.1.parse().ok()?).map(|lod| lod.0)
                }
            },
            Self::Named {
                prefix, name, value, ..
            } => {
                let rest = after(prefix, token)?;
                value(rest).or_else(|| rest.parse().ok().filter(|&number| name(number).is_none()))
            }
            Self::Flags { names, .. } => match after(BIT_PREFIX, token) {
                Some(bit) => 1_u32.checked_shl(bit.parse().ok()?),
                None => names()
                    .into_iter()
                    .find(|(name, _)| name.eq_ignore_ascii_case(token))
                    .map(|(_, bit)| bit),
            },
        }
    }

    pub(super) fn spell(self, word: u32) -> String {
        match self {
            Self::NumberOr(name) if word == u32::MAX => name.to_owned(),
            Self::Register | Self::Number | Self::NumberOr(_) => word.to_string(),
            Self::Float => {
                decimal(Lod(word)).map_or_else(|| format!("{FLOAT_PREFIX}{word:08X}"), |it| format!("{it:?}"))
            }
            Self::Named { prefix, name, .. } => {
                format!(
                    "{prefix}{}",
                    name(word).map_or_else(|| word.to_string(), str::to_ascii_uppercase)
                )
            }
            Self::Flags { .. } if word == 0 => "0".to_owned(),
            Self::Flags { names, .. } => {
                let names = names();
                let name = |bit: u32| match names.iter().find(|&&(_, flag)| flag == 1 << bit) {
                    Some((name, _)) => name.to_string(),
                    None => format!("{BIT_PREFIX}{bit}"),
                };
                (0..32)
                    .filter(|bit| word >> bit & 1 != 0)
                    .map(name)
                    .collect::<Vec<_>>()
                    .join(" | ")
            }
        }
    }

    /// What to say was expected.
    pub(super) fn describe(self) -> String {
        match self {
            Self::Register | Self::Number => format!("a decimal number from 0 to {}", u32::MAX),
            Self::NumberOr(word) => format!("{} or `{word}`", Self::Number.describe()),
            Self::Float => "a number that fits a 32-bit float".to_owned(),
            Self::Named { example, .. } => format!("a value such as `{}`", self.spell(example)),
            Self::Flags { names, .. } => {
                let names: Vec<_> = names().into_iter().map(|(name, _)| name).collect();
                format!("`0` alone, or flags from {}", names.join(", "))
            }
        }
    }
}

fn after<'a>(prefix: &str, token: &'a str) -> Option<&'a str> {
    token
        .split_at_checked(prefix.len())
        .filter(|(start, _)| start.eq_ignore_ascii_case(prefix))
        .map(|(_, rest)| rest)
}

/// As DXC does: read a double, refuse it if it is beyond the largest float, and only then round.
fn narrow(number: f64) -> Option<Lod> {
    (number.abs() <= f32::MAX.into()).then(|| Lod::new(number as f32))
}

/// A short decimal that reads back as exactly this value, if the value is finite.
pub(in crate::rootsig) fn decimal(lod: Lod) -> Option<f64> {
    let shortest = lod.get().to_string().parse().ok();
    [shortest, Some(lod.get().into())]
        .into_iter()
        .flatten()
        .find(|&number| narrow(number) == Some(lod))
}
