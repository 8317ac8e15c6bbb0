//! The names by which vertex attributes are fed and stages are joined.

use std::fmt;

shader_common::named_enum! {
    /// What an input or an output is for, in the order of `D3DDECLUSAGE`.
    pub enum Usage {
        Position = "POSITION",
        BlendWeight = "BLENDWEIGHT",
        BlendIndices = "BLENDINDICES",
        Normal = "NORMAL",
        PointSize = "PSIZE",
        TexCoord = "TEXCOORD",
        Tangent = "TANGENT",
        Binormal = "BINORMAL",
        TessFactor = "TESSFACTOR",
        PositionT = "POSITIONT",
        Color = "COLOR",
        Fog = "FOG",
        Depth = "DEPTH",
        Sample = "SAMPLE",
    }
}

/// A usage and its index, such as `TEXCOORD3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Semantic {
    /// The usage.
    pub usage: Usage,
    /// The index, up to 15.
    pub index: u8,
}

impl Semantic {
    /// `POSITION0`.
    pub const POSITION: Self = Self::new(Usage::Position, 0);
    /// `PSIZE0`.
    pub const POINT_SIZE: Self = Self::new(Usage::PointSize, 0);
    /// `FOG0`.
    pub const FOG: Self = Self::new(Usage::Fog, 0);
    /// `DEPTH0`.
    pub const DEPTH: Self = Self::new(Usage::Depth, 0);

    /// A usage with an index.
    #[inline]
    pub const fn new(usage: Usage, index: u8) -> Self {
        Self { usage, index }
    }

    /// The Location at which stages that are translated apart meet. Rare semantics have none.
    pub const fn location(self) -> Option<u32> {
        let index = self.index as u32;
        Some(match (self.usage, index) {
            (Usage::TexCoord, 0..=7) => index,
            (Usage::Color, 0..=1) => 8 + index,
            (Usage::Fog, 0) => 10,
            (Usage::Normal, 0) => 11,
            (Usage::Tangent, 0) => 12,
            (Usage::Binormal, 0) => 13,
            (Usage::TexCoord, 8..=15) => 6 + index,
            (Usage::Position, 1..=4) => 21 + index,
            (Usage::Color, 2..=3) => 24 + index,
            (Usage::Depth, 0) => 28,
            (Usage::BlendWeight, 0) => 29,
            (Usage::BlendIndices, 0) => 30,
            (Usage::Normal, 1) => 31,
            _ => return None,
        })
    }

    /// What a Direct3D 8 vertex shader, which has no `dcl`, finds in an input register.
    pub(crate) const fn of_direct3d8_input(register: u16) -> Option<Self> {
        Some(match register {
            0 => Self::POSITION,
            1 => Self::new(Usage::BlendWeight, 0),
            2 => Self::new(Usage::BlendIndices, 0),
            3 => Self::new(Usage::Normal, 0),
            4 => Self::POINT_SIZE,
            5..=6 => Self::new(Usage::Color, register as u8 - 5),
            7..=14 => Self::new(Usage::TexCoord, register as u8 - 7),
            15 => Self::new(Usage::Position, 1),
            16 => Self::new(Usage::Normal, 1),
            _ => return None,
        })
    }
}

impl fmt::Display for Semantic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.usage, self.index)
    }
}
