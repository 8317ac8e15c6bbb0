//! Floats as their bits, and as the digits that fxc prints.

use std::fmt;

/// A 32-bit float, kept as its bits. JSON holds a number, or hex digits for what is not finite.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Float(pub u32);

/// How a listing prints floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum FloatStyle {
    /// With nine digits, which give every finite float back. Others are printed as hex bits.
    #[default]
    Exact,
    /// As hex bits.
    Hex,
}

impl Float {
    /// The value.
    pub const fn get(self) -> f32 {
        f32::from_bits(self.0)
    }

    pub(crate) fn styled(self, style: FloatStyle) -> impl fmt::Display {
        fmt::from_fn(move |f| match style {
            FloatStyle::Exact if self.get().is_finite() => write_nine_digits(f, self.get().into()),
            _ => write!(f, "{:#010x}", self.0),
        })
    }

    /// The float that a listing's digits or hex bits stand for.
    pub(crate) fn from_text(text: &str) -> Option<Self> {
        match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
            Some(bits) => u32::from_str_radix(bits, 16).ok().map(Self),
            None => text.parse::<f32>().ok().map(Self::from),
        }
    }
}

impl From<f32> for Float {
    fn from(value: f32) -> Self {
        Self(value.to_bits())
    }
}

impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.styled(FloatStyle::Exact).fmt(f)
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// `%.9g` as Microsoft's C library has it, with three digits in an exponent.
pub(crate) fn write_nine_digits(f: &mut fmt::Formatter<'_>, value: f64) -> fmt::Result {
    if value.fract() == 0.0 && value.abs() < 1e9 || !value.is_finite() {
        return write!(f, "{value}");
    }
    // That library rounds a tie away from zero, and Rust to the even digit.
    let value = f64::from_bits(value.to_bits() | 1);
    let scientific = format!("{value:.8e}");
    let (digits, exponent) = scientific.split_once('e').ok_or(fmt::Error)?;
    let exponent: i32 = exponent.parse().map_err(|_| fmt::Error)?;
    if (-4..9).contains(&exponent) {
        let decimals = (8 - exponent) as usize;
        f.write_str(without_trailing_zeros(&format!("{value:.decimals$}")))
    } else {
        write!(f, "{}e{exponent:+04}", without_trailing_zeros(digits))
    }
}

fn without_trailing_zeros(digits: &str) -> &str {
    if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    }
}

#[cfg(feature = "serde")]
mod with_serde {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    use super::Float;

    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a number, or a float's bits such as \"0x7f800000\"")]
    enum Written {
        Number(f32),
        Bits(String),
    }

    impl Serialize for Float {
        fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
            if !to.is_human_readable() {
                to.serialize_u32(self.0)
            } else if self.get().is_finite() {
                to.serialize_f32(self.get())
            } else {
                to.collect_str(self)
            }
        }
    }

    impl<'de> Deserialize<'de> for Float {
        fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
            if !from.is_human_readable() {
                return u32::deserialize(from).map(Self);
            }
            match Written::deserialize(from)? {
                Written::Number(value) => Ok(value.into()),
                Written::Bits(text) => {
                    Self::from_text(&text).ok_or_else(|| D::Error::custom("expected a float"))
                }
            }
        }
    }
}
