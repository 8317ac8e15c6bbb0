//! A shader's numbers and values, as JSON and as text.

use std::fmt::{self, Display};

use serde::{Serialize, Serializer};
use shader_common::{ScalarType, text::Printable};
use spirv_run::{Observed, f16};

/// A number by its type and its bits.
#[derive(Clone, Copy)]
pub(super) struct Typed(pub ScalarType, pub u64);

impl Typed {
    fn signed(self) -> i64 {
        let spare = 64 - self.0.bits().unwrap_or(64);
        (self.1 << spare) as i64 >> spare
    }

    pub fn to_f64(self) -> f64 {
        match self.0 {
            ScalarType::F16 => f16::from_bits(self.1 as u16).into(),
            ScalarType::F32 => f32::from_bits(self.1 as u32).into(),
            ScalarType::F64 => f64::from_bits(self.1),
            scalar if scalar.is_signed() => self.signed() as f64,
            _ => self.1 as f64,
        }
    }

    fn hex(self) -> String {
        format!("{:#01$x}", self.1, 2 + self.0.bits().unwrap_or(32) as usize / 4)
    }
}

/// Floats read back to the same bits. One that is not finite is given as its bits.
impl Serialize for Typed {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            ScalarType::Bool => to.serialize_bool(self.1 != 0),
            scalar if scalar.is_float() && !self.to_f64().is_finite() => to.serialize_str(&self.hex()),
            ScalarType::F16 | ScalarType::F32 => to.serialize_f32(self.to_f64() as f32),
            ScalarType::F64 => to.serialize_f64(self.to_f64()),
            scalar if scalar.is_signed() => to.serialize_i64(self.signed()),
            _ => to.serialize_u64(self.1),
        }
    }
}

impl Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&match self.0 {
            ScalarType::Bool => (self.1 != 0).to_string(),
            ScalarType::F16 | ScalarType::F32 => format!("{:?}", self.to_f64() as f32),
            ScalarType::F64 => format!("{:?}", self.to_f64()),
            scalar if scalar.is_signed() => self.signed().to_string(),
            _ => self.1.to_string(),
        })
    }
}

/// How the bits of a value are shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cast {
    /// As their own type.
    None,
    Float,
    Signed,
    Unsigned,
    Hex,
    /// A register has no type. This shows a float, unless the bits are a denormal's or a NaN's.
    Guess,
}

impl Cast {
    fn apply(self, scalar: ScalarType, bits: u64) -> Typed {
        use ScalarType::*;
        let by_width = |choices: [ScalarType; 4]| {
            scalar
                .bits()
                .map_or(scalar, |width| choices[width.ilog2() as usize - 3])
        };
        let scalar = match self {
            Self::None | Self::Hex => scalar,
            Self::Guess if scalar.bits() != Some(32) => scalar,
            Self::Guess if f32::from_bits(bits as u32).is_subnormal() || bits > 0xffc0_0000 => I32,
            Self::Float | Self::Guess => by_width([scalar, F16, F32, F64]),
            Self::Signed => by_width([I8, I16, I32, I64]),
            Self::Unsigned => by_width([U8, U16, U32, U64]),
        };
        Typed(scalar, bits)
    }
}

/// A value under a cast.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a>(pub &'a Observed, pub Cast);

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self(Observed::Undefined, _) => to.serialize_none(),
            Self(&Observed::Number(scalar, bits), Cast::Hex) => to.serialize_str(&Typed(scalar, bits).hex()),
            Self(&Observed::Number(scalar, bits), cast) => cast.apply(scalar, bits).serialize(to),
            Self(Observed::List(parts), cast) => to.collect_seq(parts.iter().map(|part| Self(part, cast))),
            Self(Observed::Members(members), cast) => {
                to.collect_map(members.iter().map(|(name, member)| (name, Self(member, cast))))
            }
        }
    }
}

impl Display for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match *self {
            Self(Observed::Undefined, _) => f.write_str("_"),
            Self(&Observed::Number(scalar, bits), Cast::Hex) => f.write_str(&Typed(scalar, bits).hex()),
            Self(&Observed::Number(scalar, bits), cast) => cast.apply(scalar, bits).fmt(f),
            Self(Observed::List(parts), cast) => write!(
                f,
                "[{}]",
                joined(parts.iter().map(|part| Self(part, cast).to_string()).collect())
            ),
            Self(Observed::Members(members), cast) => {
                let member = |(name, member): &(String, Observed)| {
                    format!("{}: {}", Printable(name), Shown(member, cast))
                };
                write!(f, "{{{}}}", joined(members.iter().map(member).collect()))
            }
        }
    }
}
