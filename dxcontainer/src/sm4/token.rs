//! The version word, and what opcode words and their extensions hold.

use std::fmt;

use shader_common::Stage;

use super::{InfoType, Mask, ProgramType, ResourceDimension, ReturnType, SyncFlags};

/// Bit 31 of an opcode or operand word: another word follows.
pub(super) const EXTENDED: u32 = 1 << 31;

/// The `width` bits of `word` from bit `low` up.
#[inline]
pub(super) const fn bits(word: u32, low: u32, width: u32) -> u32 {
    word >> low & ((1 << width) - 1)
}

/// The stage and the shader model, such as `ps_5_0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Version {
    /// The stage.
    pub program_type: ProgramType,
    /// 4 or 5.
    pub major: u8,
    /// 0 or 1.
    pub minor: u8,
}

impl Version {
    /// The stage, if the program type is a known one.
    #[inline]
    pub const fn stage(self) -> Option<Stage> {
        match self.program_type {
            ProgramType::PIXEL => Some(Stage::Pixel),
            ProgramType::VERTEX => Some(Stage::Vertex),
            ProgramType::GEOMETRY => Some(Stage::Geometry),
            ProgramType::HULL => Some(Stage::Hull),
            ProgramType::DOMAIN => Some(Stage::Domain),
            ProgramType::COMPUTE => Some(Stage::Compute),
            ProgramType::LIBRARY => Some(Stage::Library),
            _ => None,
        }
    }

    /// Whether resources are declared as ranges and used with one more index, as they are from model 5.1.
    #[inline]
    pub const fn has_ranges(self) -> bool {
        self.major > 5 || (self.major == 5 && self.minor >= 1)
    }

    #[inline]
    pub(super) const fn from_word(word: u32) -> Self {
        Self {
            program_type: ProgramType((word >> 16) as u16),
            major: bits(word, 4, 4) as u8,
            minor: bits(word, 0, 4) as u8,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}_{}", self.program_type, self.major, self.minor)
    }
}

/// When a conditional instruction acts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Test {
    /// `_z`: if no bit is set.
    Zero,
    /// `_nz`: if any bit is set.
    NonZero,
}

/// Bits 23:11 of an opcode word, in place. The opcode's [`Form`](super::Form) tells which methods apply.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Controls(pub u32);

impl Controls {
    /// `_sat`.
    pub const SATURATE: Self = Self(1 << 13);
    /// `_nz`.
    pub const NON_ZERO: Self = Self(1 << 18);
    pub(super) const BITS: u32 = 0x00ff_f800;

    /// Whether the result is clamped to 0..1.
    #[inline]
    pub const fn saturate(self) -> bool {
        self.0 & Self::SATURATE.0 != 0
    }

    /// When a conditional instruction acts.
    #[inline]
    pub const fn test(self) -> Test {
        if self.0 & Self::NON_ZERO.0 != 0 {
            Test::NonZero
        } else {
            Test::Zero
        }
    }

    /// The components of the result that must be computed as written.
    #[inline]
    pub const fn precise(self) -> Mask {
        Mask::from_bits(bits(self.0, 19, 4) as u8)
    }

    /// The type of `resinfo`'s result.
    #[inline]
    pub const fn resinfo_type(self) -> InfoType {
        InfoType(bits(self.0, 11, 2) as u8)
    }

    /// The type of `sampleinfo`'s result.
    #[inline]
    pub const fn sample_info_type(self) -> InfoType {
        if bits(self.0, 11, 1) != 0 {
            InfoType::UINT
        } else {
            InfoType::FLOAT
        }
    }

    /// What `sync` waits for.
    #[inline]
    pub const fn sync_flags(self) -> SyncFlags {
        SyncFlags::from_bits_truncate(self.0)
    }
}

/// The shape of a resource, repeated on an instruction that reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ResourceShape {
    /// The dimension.
    pub dimension: ResourceDimension,
    /// The bytes in one structure of a structured buffer, otherwise 0.
    pub stride: u16,
}

/// What an instruction's extended opcode words hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Extensions {
    /// `_aoffimmi(u,v,w)`: texels added to the address, each from -8 to 7.
    pub offsets: Option<[i8; 3]>,
    /// `_indexable(texture2d)`.
    pub shape: Option<ResourceShape>,
    /// `(float,float,float,float)`.
    pub return_types: Option<[ReturnType; 4]>,
}

impl Extensions {
    /// Takes in one extended opcode word. Returns whether its type is a known one.
    #[inline]
    pub(super) fn read(&mut self, word: u32) -> bool {
        match bits(word, 0, 6) {
            0 => {}
            1 => self.offsets = Some([9, 13, 17].map(|low| (bits(word, low, 4) as i8) << 4 >> 4)),
            2 => {
                let dimension = ResourceDimension(bits(word, 6, 5) as u8);
                self.shape = Some(ResourceShape {
                    dimension,
                    stride: bits(word, 11, 12) as u16,
                });
            }
            3 => self.return_types = Some(return_types(word >> 6)),
            _ => return false,
        }
        true
    }
}

#[inline]
pub(super) fn return_types(nibbles: u32) -> [ReturnType; 4] {
    [0, 4, 8, 12].map(|low| ReturnType(bits(nibbles, low, 4) as u8))
}

/// The inverse of [`return_types`], unless a type does not fit its four bits.
pub(super) fn pack_return_types(types: [ReturnType; 4]) -> Option<u32> {
    types.iter().rev().try_fold(0, |nibbles, ty| {
        (ty.0 < 16).then(|| nibbles << 4 | u32::from(ty.0))
    })
}
