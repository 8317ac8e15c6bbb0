//! Sources and destinations, and their tokens.

use crate::{ErrorKind, File, Mask, Register, Swizzle, Version};

macro_rules! source_modifiers {
    ($($(#[$meaning:meta])* $modifier:ident = $prefix:literal $suffix:literal,)*) => {
        /// What happens to a source before it is used, in the order of `D3DSHADER_PARAM_SRCMOD_TYPE`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum SourceModifier { $($(#[$meaning])* $modifier,)* }

        impl SourceModifier {
            /// Every modifier.
            pub const ALL: &[Self] = &[$(Self::$modifier),*];

            /// What is written before and after the register.
            pub const fn affixes(self) -> (&'static str, &'static str) {
                match self { $(Self::$modifier => ($prefix, $suffix),)* }
            }
        }
    };
}

source_modifiers! {
    /// x.
    None = "" "",
    /// −x.
    Negate = "-" "",
    /// x − 0.5.
    Bias = "" "_bias",
    /// −(x − 0.5).
    BiasNegate = "-" "_bias",
    /// 2x − 1.
    Sign = "" "_bx2",
    /// −(2x − 1).
    SignNegate = "-" "_bx2",
    /// 1 − x.
    Complement = "1-" "",
    /// 2x.
    Double = "" "_x2",
    /// −2x.
    DoubleNegate = "-" "_x2",
    /// xy divided by z.
    DivideByZ = "" "_dz",
    /// xy divided by w.
    DivideByW = "" "_dw",
    /// |x|.
    Abs = "" "_abs",
    /// −|x|.
    AbsNegate = "-" "_abs",
    /// The opposite of a boolean or a predicate.
    Not = "!" "",
}

shader_common::open_enum! {
    /// The power of two that scales a model 1 pixel shader's result: a signed number of four bits.
    pub struct Shift(u8) {
        NONE = 0 => "",
        X2 = 1 => "x2",
        X4 = 2 => "x4",
        X8 = 3 => "x8",
        D8 = 13 => "d8",
        D4 = 14 => "d4",
        D2 = 15 => "d2",
    }
}

impl Shift {
    /// What the result is multiplied by.
    pub fn factor(self) -> f32 {
        2_f32.powi(i32::from((self.0 << 4).cast_signed() >> 4))
    }
}

/// What is added to a register's number: a lane of `a0`, or `aL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Address {
    /// The register.
    pub register: Register,
    /// Its first position picks the lane.
    pub swizzle: Swizzle,
}

impl Address {
    /// `a0.x`, which model 1 implies.
    pub const IMPLIED: Self = Self {
        register: Register::new(File::Address, 0),
        swizzle: Swizzle::splat(0),
    };

    pub(crate) fn from_token(token: u32, version: Version) -> Result<Self, ErrorKind> {
        Ok(Self {
            register: Register::from_token(token, version)?,
            swizzle: Swizzle::from_bits((token >> 16) as u8),
        })
    }

    pub(crate) fn to_token(self) -> u32 {
        self.register.to_token() | u32::from(self.swizzle.bits()) << 16
    }
}

pub(crate) const RELATIVE: u32 = 1 << 13;
const SATURATE: u32 = 1 << 20;
const PARTIAL_PRECISION: u32 = 1 << 21;
const CENTROID: u32 = 1 << 22;

pub(crate) const fn bit_if(holds: bool, bit: u32) -> u32 {
    if holds { bit } else { 0 }
}

/// What an instruction reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Source {
    /// The register.
    pub register: Register,
    /// What is added to its number.
    pub address: Option<Address>,
    /// The lanes.
    pub swizzle: Swizzle,
    /// What happens to them.
    pub modifier: SourceModifier,
}

impl Source {
    /// A whole register, unchanged.
    #[inline]
    pub const fn new(register: Register) -> Self {
        Self {
            register,
            address: None,
            swizzle: Swizzle::IDENTITY,
            modifier: SourceModifier::None,
        }
    }

    #[inline(always)]
    pub(crate) fn from_token(
        token: u32,
        address: Option<Address>,
        version: Version,
    ) -> Result<Self, ErrorKind> {
        let modifier = token >> 24 & 15;
        let Some(&modifier) = SourceModifier::ALL.get(modifier as usize) else {
            return Err(ErrorKind::unknown("source modifier", modifier));
        };
        Ok(Self {
            register: Register::from_token(token, version)?,
            address,
            swizzle: Swizzle::from_bits((token >> 16) as u8),
            modifier,
        })
    }

    pub(crate) fn to_token(self) -> u32 {
        self.register.to_token()
            | bit_if(self.address.is_some(), RELATIVE)
            | u32::from(self.swizzle.bits()) << 16
            | (self.modifier as u32) << 24
    }
}

/// What an instruction writes, or declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Destination {
    /// The register.
    pub register: Register,
    /// What is added to its number.
    pub address: Option<Address>,
    /// The lanes.
    pub mask: Mask,
    /// What scales the result.
    pub shift: Shift,
    /// `_sat`: after the shift, the result is clamped to 0..=1.
    pub saturate: bool,
    /// `_pp`: 16-bit floats will do.
    pub partial_precision: bool,
    /// `_centroid`: the input is interpolated within the covered samples.
    pub centroid: bool,
}

impl Destination {
    /// A whole register, with no modifier.
    pub const fn new(register: Register) -> Self {
        Self {
            register,
            address: None,
            mask: Mask::ALL,
            shift: Shift::NONE,
            saturate: false,
            partial_precision: false,
            centroid: false,
        }
    }

    #[inline(always)]
    pub(crate) fn from_token(
        token: u32,
        address: Option<Address>,
        version: Version,
    ) -> Result<Self, ErrorKind> {
        Ok(Self {
            register: Register::from_token(token, version)?,
            address,
            mask: Mask::from_bits((token >> 16) as u8),
            shift: Shift((token >> 24) as u8 & 15),
            saturate: token & SATURATE != 0,
            partial_precision: token & PARTIAL_PRECISION != 0,
            centroid: token & CENTROID != 0,
        })
    }

    pub(crate) fn to_token(self) -> u32 {
        self.register.to_token()
            | bit_if(self.address.is_some(), RELATIVE)
            | u32::from(self.mask.bits()) << 16
            | bit_if(self.saturate, SATURATE)
            | bit_if(self.partial_precision, PARTIAL_PRECISION)
            | bit_if(self.centroid, CENTROID)
            | u32::from(self.shift.0 & 15) << 24
    }
}
