//! The operands of instructions.

use std::{fmt, ops::Neg};

use crate::{File, Lane, Mask, Swizzle};

/// A register, as an operand names it: `FILE[dimension][index]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Register {
    /// The file.
    pub file: File,
    /// The number in the file, or what is added to the address.
    pub index: i16,
    /// The address that is added to `index`. The sum counts from the start of the file.
    pub indirect: Option<Indirect>,
    /// The first of two brackets: a constant buffer, a counter buffer or a vertex.
    pub dimension: Option<Index>,
}

/// What one bracket holds: a number, plus an optional address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Index {
    /// The number.
    pub index: i16,
    /// The address that is added to it.
    pub indirect: Option<Indirect>,
}

/// One lane of a register that holds an integer address.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Indirect {
    /// The file, usually `ADDR`.
    pub file: File,
    /// The register.
    pub index: i16,
    /// The lane.
    #[cfg_attr(feature = "serde", serde(default))]
    pub lane: Lane,
    /// The `ARRAY` that the access stays in, or 0 if it can reach the whole file.
    #[cfg_attr(feature = "serde", serde(default))]
    pub array: u16,
}

impl Register {
    /// `FILE[index]`.
    pub const fn new(file: File, index: i16) -> Self {
        Self {
            file,
            index,
            indirect: None,
            dimension: None,
        }
    }

    /// `FILE[dimension][index]`.
    #[must_use]
    pub const fn in_dimension(self, dimension: i16) -> Self {
        Self {
            dimension: Some(Index {
                index: dimension,
                indirect: None,
            }),
            ..self
        }
    }

    /// The register that lies one lane of `address` further on.
    #[must_use]
    pub const fn offset_by(self, address: Self, lane: Lane) -> Self {
        Self {
            indirect: Some(Indirect {
                file: address.file,
                index: address.index,
                lane,
                array: 0,
            }),
            ..self
        }
    }

    /// As a destination, with every lane written.
    pub const fn dst(self) -> Dst {
        self.masked(Mask::ALL)
    }

    /// As a destination, with these lanes written.
    pub const fn masked(self, mask: Mask) -> Dst {
        Dst { register: self, mask }
    }

    /// As a source, unchanged.
    pub const fn src(self) -> Src {
        Src {
            register: self,
            swizzle: Swizzle::IDENTITY,
            absolute: false,
            negate: false,
        }
    }

    /// The addresses that it depends on.
    pub fn addresses(&self) -> impl Iterator<Item = Indirect> + use<> {
        self.indirect
            .into_iter()
            .chain(self.dimension.and_then(|dimension| dimension.indirect))
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&crate::text::register_text(self))
    }
}

/// A destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Dst {
    /// The register.
    pub register: Register,
    /// The lanes that are written.
    #[cfg_attr(feature = "serde", serde(default = "crate::bits::Field::unset"))]
    pub mask: Mask,
}

impl Default for Dst {
    fn default() -> Self {
        Self {
            register: Register::default(),
            mask: Mask::ALL,
        }
    }
}

/// A source: `-|register.swizzle|`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct Src {
    /// The register.
    pub register: Register,
    /// The lanes that are read.
    #[cfg_attr(feature = "serde", serde(default))]
    pub swizzle: Swizzle,
    /// Whether the absolute value is taken. This comes before `negate`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub absolute: bool,
    /// Whether the value is negated, in the type that the opcode reads.
    #[cfg_attr(feature = "serde", serde(default))]
    pub negate: bool,
}

impl Src {
    /// These lanes of the operand's present value.
    #[must_use]
    pub fn swizzled(self, lanes: [Lane; 4]) -> Self {
        Self {
            swizzle: self.swizzle.then(lanes.map(|lane| lane as u8)),
            ..self
        }
    }

    /// One lane of the operand's present value, four times.
    #[must_use]
    pub fn lane(self, lane: Lane) -> Self {
        self.swizzled([lane; 4])
    }

    /// The absolute value of the operand's present value.
    #[must_use]
    pub const fn abs(self) -> Self {
        Self {
            absolute: true,
            negate: false,
            ..self
        }
    }
}

impl Neg for Src {
    type Output = Self;

    fn neg(self) -> Self {
        Self {
            negate: !self.negate,
            ..self
        }
    }
}

/// Three lanes of a register that hold an offset in texels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(deny_unknown_fields)
)]
pub struct TextureOffset {
    /// The file.
    pub file: File,
    /// The register.
    pub index: i16,
    /// The lane for each axis.
    pub lanes: [Lane; 3],
}

impl TextureOffset {
    /// As a source. Its w repeats its z.
    pub fn src(self) -> Src {
        let [x, y, z] = self.lanes;
        Register::new(self.file, self.index).src().swizzled([x, y, z, z])
    }
}
