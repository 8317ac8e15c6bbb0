//! Scalars to and from their bits.

use super::{SmallFloat, Value};
use crate::{ErrorKind, Type, types::TypeKind};

/// The low `width` bits.
pub(crate) fn truncate(bits: u64, width: u32) -> u64 {
    bits & u64::MAX >> (64 - width.clamp(1, 64))
}

/// The signed number in the low `width` bits.
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let unused = 64 - width.clamp(1, 64);
    (bits << unused) as i64 >> unused
}

impl Value {
    pub(super) fn from_bits(bits: u64, ty: Type<'_>) -> Result<Self, ErrorKind> {
        let value = match ty.kind() {
            TypeKind::Bool => Some(Self::Bool(bits != 0)),
            TypeKind::Int {
                width: width @ ..=64,
                signed: true,
            } => Some(Self::Int(sign_extend(bits, width))),
            TypeKind::Int {
                width: ..=64,
                signed: false,
            } => Some(Self::Uint(bits)),
            TypeKind::Float {
                width: 32,
                encoding: None,
            } => Some(Self::Float(f32::from_bits(bits as u32))),
            TypeKind::Float {
                width: 64,
                encoding: None,
            } => Some(Self::Double(f64::from_bits(bits))),
            TypeKind::Float { width, encoding } => {
                SmallFloat::new(width, encoding).map(|format| Self::Float(format.decode(bits as u32)))
            }
            TypeKind::Pointer { .. } => Some(Self::Pointer(bits)),
            _ => None,
        };
        value.ok_or_else(|| ErrorKind::NoValue(format!("`{ty:#}`")))
    }

    /// An integer must be in range; a float is rounded, and may be given as an integer.
    pub(crate) fn to_bits(&self, ty: Type<'_>) -> Result<u64, ErrorKind> {
        let bits = match (ty.kind(), self) {
            (TypeKind::Bool, &Self::Bool(value)) => Some(value.into()),
            (
                TypeKind::Int {
                    width: width @ ..=64,
                    signed,
                },
                _,
            ) => {
                let half = 1i128 << (width - 1);
                // A kernel's integers say nothing of their sign, so both readings fit.
                let lowest = if signed || ty.types.is_kernel { -half } else { 0 };
                let range = lowest..if signed { half } else { 2 * half };
                self.integer()
                    .filter(|value| range.contains(value))
                    .map(|value| truncate(value as u64, width))
            }
            (
                TypeKind::Float {
                    width: 32,
                    encoding: None,
                },
                &Self::Float(value),
            ) => Some(value.to_bits().into()),
            (
                TypeKind::Float {
                    width: 32,
                    encoding: None,
                },
                _,
            ) => self.real().map(|value| (value as f32).to_bits().into()),
            (
                TypeKind::Float {
                    width: 64,
                    encoding: None,
                },
                _,
            ) => self.real().map(f64::to_bits),
            (TypeKind::Float { width, encoding }, _) => SmallFloat::new(width, encoding)
                .zip(self.real())
                .map(|(format, value)| format.encode(value).into()),
            (TypeKind::Pointer { .. }, &(Self::Pointer(address) | Self::Uint(address))) => {
                Some(address).filter(|&address| ty.size() == Some(8) || address <= u32::MAX.into())
            }
            _ => None,
        };
        bits.ok_or_else(|| self.mismatch(ty))
    }

    fn integer(&self) -> Option<i128> {
        match *self {
            Self::Int(value) => Some(value.into()),
            Self::Uint(value) => Some(value.into()),
            // GLSL declares a block's bools as integers.
            Self::Bool(value) => Some(value.into()),
            _ => None,
        }
    }

    fn real(&self) -> Option<f64> {
        match *self {
            Self::Float(value) => Some(value.into()),
            Self::Double(value) => Some(value),
            Self::Int(value) => Some(value as f64),
            Self::Uint(value) => Some(value as f64),
            _ => None,
        }
    }

    pub(super) fn mismatch(&self, ty: Type<'_>) -> ErrorKind {
        let value = self
            .count()
            .map_or_else(|| self.to_string(), |count| format!("a list of {count} values"));
        ErrorKind::ValueMismatch {
            value,
            ty: format!("`{ty:#}`"),
        }
    }
}
