//! What instructions read and write.

use std::num::NonZeroU32;

use super::{
    ArrayId, DriverId, FunctionId, InputId, Mask, OutputId, ResourceId, Role, SharedId, Swizzle, TempId,
};

/// One lane of one temporary.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct TempLane(NonZeroU32);

impl TempLane {
    /// The lane `lane` of `temp`.
    #[inline]
    pub fn new(temp: TempId, lane: u8) -> Self {
        Self(NonZeroU32::MIN | (temp.0.min(u32::MAX >> 3) << 3 | u32::from(lane & 3) << 1))
    }

    /// The temporary.
    #[inline]
    pub fn temp(self) -> TempId {
        TempId(self.0.get() >> 3)
    }

    /// The lane.
    #[inline]
    pub fn lane(self) -> u8 {
        (self.0.get() >> 1) as u8 & 3
    }
}

/// A position in an array: a number, to which a temporary's lane may be added. The sum wraps.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Index {
    /// The number.
    pub offset: u32,
    /// What is added to it.
    pub relative: Option<TempLane>,
}

impl Index {
    /// Position 0.
    pub const ZERO: Self = Self::at(0);

    /// A fixed position.
    #[inline]
    pub const fn at(offset: u32) -> Self {
        Self {
            offset,
            relative: None,
        }
    }
}

/// Where an operand's lanes are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Register {
    /// A destination that keeps nothing.
    Null,
    /// A temporary. It starts as zero.
    Temp(TempId),
    /// Four fixed words.
    Immediate([u32; 4]),
    /// A row of an array. Past its end, reads give zero and writes do nothing.
    Array(ArrayId, Index),
    /// An input, and for a per-vertex one the vertex. The lanes that it does not have read as zero.
    Input(InputId, Index),
    /// An output. The vertex counts only when a hull shader reads: it always writes its own control point.
    Output(OutputId, Index),
    /// A row of a constant buffer. Past the end of the bound data, zero.
    Constant {
        /// The buffer, or the array of buffers.
        buffer: ResourceId,
        /// Which buffer of the array.
        element: Index,
        /// Which 16 bytes.
        row: Index,
    },
    /// A driver value, from lane x on, and which slot of it.
    Driver(DriverId, Index),
    /// A buffer, image or sampler, and which one of its array.
    Resource(ResourceId, Index),
    /// Memory that a workgroup shares.
    Shared(SharedId),
    /// A function.
    Function(FunctionId),
}

impl Register {
    /// The indices that it has, or zero in their place.
    #[inline]
    pub fn indices(&self) -> [Index; 2] {
        match *self {
            Self::Array(_, index)
            | Self::Driver(_, index)
            | Self::Input(_, index)
            | Self::Output(_, index)
            | Self::Resource(_, index) => [index, Index::ZERO],
            Self::Constant { element, row, .. } => [element, row],
            Self::Null | Self::Temp(_) | Self::Immediate(_) | Self::Shared(_) | Self::Function(_) => {
                [Index::ZERO; 2]
            }
        }
    }
}

bitflags::bitflags! {
    /// What happens to a source before it is used.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Modifiers: u8 {
        /// Takes the absolute value, as a float or as a signed integer by the operand's kind.
        const ABS = 1;
        /// Negates, after `ABS`: a float's sign flips, an integer becomes its two's complement.
        const NEGATE = 2;
        /// The index into an array of resources may differ between invocations.
        const NON_UNIFORM = 4;
    }
}

/// A source or a destination.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Operand {
    /// Where the lanes are.
    pub register: Register,
    /// For a source, the lane that each position reads.
    pub swizzle: Swizzle,
    /// For a destination, the lanes that are written.
    pub mask: Mask,
    /// For a source, what happens to it first.
    pub modifiers: Modifiers,
    /// For an optional operand, what it means.
    pub role: Role,
}

impl From<Register> for Operand {
    #[inline]
    fn from(register: Register) -> Self {
        Self::new(register)
    }
}

impl Operand {
    /// The destination that keeps nothing.
    pub const NULL: Self = Self::new(Register::Null);

    /// A whole register.
    #[inline]
    pub const fn new(register: Register) -> Self {
        Self {
            register,
            swizzle: Swizzle::IDENTITY,
            mask: Mask::ALL,
            modifiers: Modifiers::empty(),
            role: Role::Fixed,
        }
    }

    /// A whole temporary.
    #[inline]
    pub const fn temp(temp: TempId) -> Self {
        Self::new(Register::Temp(temp))
    }

    /// An input that is not per vertex.
    #[inline]
    pub const fn input(input: InputId) -> Self {
        Self::new(Register::Input(input, Index::ZERO))
    }

    /// An output.
    #[inline]
    pub const fn output(output: OutputId) -> Self {
        Self::new(Register::Output(output, Index::ZERO))
    }

    /// A resource that is not an array.
    #[inline]
    pub const fn resource(resource: ResourceId) -> Self {
        Self::new(Register::Resource(resource, Index::ZERO))
    }

    /// Four fixed words.
    #[inline]
    pub const fn words(words: [u32; 4]) -> Self {
        Self::new(Register::Immediate(words))
    }

    /// One integer in every lane.
    #[inline]
    pub const fn u32(value: u32) -> Self {
        Self::words([value; 4])
    }

    /// One float in every lane.
    #[inline]
    pub const fn f32(value: f32) -> Self {
        Self::u32(value.to_bits())
    }

    /// As a destination that writes these lanes.
    #[inline]
    pub const fn masked(self, mask: Mask) -> Self {
        Self { mask, ..self }
    }

    /// As a source that reads these positions of its present swizzle.
    #[inline]
    pub fn swizzled(self, positions: [u8; 4]) -> Self {
        Self {
            swizzle: self.swizzle.then(positions),
            ..self
        }
    }

    /// As a source that reads one position of its present swizzle everywhere.
    #[inline]
    pub const fn splat(self, position: u8) -> Self {
        Self {
            swizzle: Swizzle::splat(self.swizzle.at(position)),
            ..self
        }
    }

    /// With the opposite sign.
    #[inline]
    pub const fn negated(self) -> Self {
        Self {
            modifiers: self.modifiers.symmetric_difference(Modifiers::NEGATE),
            ..self
        }
    }

    /// Without its sign.
    #[inline]
    pub const fn abs(self) -> Self {
        Self {
            modifiers: self.modifiers.difference(Modifiers::NEGATE).union(Modifiers::ABS),
            ..self
        }
    }

    /// As an optional operand.
    #[inline]
    pub const fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// The word at the first position, if this is an immediate with no modifier.
    #[inline]
    pub fn as_u32(&self) -> Option<u32> {
        let Register::Immediate(words) = self.register else {
            return None;
        };
        self.modifiers
            .is_empty()
            .then(|| words[usize::from(self.swizzle.at(0))])
    }
}
