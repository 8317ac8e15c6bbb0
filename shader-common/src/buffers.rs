//! The variables in a Direct3D shader's buffers, whichever format described them.
//!
//! Offsets and strides are stated, so that no reader needs a format's packing rules.

use crate::{Register, ScalarType};

/// The buffers of one shader, and the structs that they share.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BufferTypes {
    /// The buffers, in the shader's order.
    pub buffers: Vec<Buffer>,
    /// Each struct once, after the structs that it holds.
    pub structs: Vec<Struct>,
}

/// A buffer whose contents have names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Buffer {
    /// The name in the source.
    pub name: String,
    /// Where it is bound, if it is.
    pub register: Option<Register>,
    /// The bytes of a constant buffer, or of one element of a structured buffer.
    pub size: u32,
    /// What it holds.
    pub contents: Contents,
}

/// What a [`Buffer`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Contents {
    /// The variables of a constant buffer or a texture buffer.
    Variables(Vec<Member>),
    /// A structured buffer's elements, each of this type.
    Elements(Type),
}

/// A struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Struct {
    /// The name in the source, which shader model 4 does not keep.
    pub name: Option<String>,
    /// The members, in order of declaration.
    pub members: Vec<Member>,
}

/// A variable of a buffer, or a member of a struct.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Member {
    /// The name in the source.
    pub name: String,
    /// Bytes from the start of the buffer or the struct.
    pub offset: u32,
    /// The type.
    pub ty: Type,
}

/// A type with its layout.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    /// What it is, or is an array of.
    pub element: Element,
    /// The levels of array, outermost first.
    pub arrays: Vec<Array>,
}

/// One level of an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Array {
    /// How many elements it has.
    pub length: u32,
    /// Bytes from one to the next.
    pub stride: u32,
}

/// A type that is no array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Element {
    /// One number.
    Scalar(Number),
    /// One to four numbers, side by side.
    Vector(Number, u8),
    /// A matrix.
    Matrix(Matrix),
    /// The struct at this place in [`BufferTypes::structs`].
    Struct(usize),
}

/// The type of one component.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    /// How it is stored. A bool takes 4 bytes.
    pub scalar: ScalarType,
    /// For a type such as `min16float`, the bits that arithmetic on it must keep.
    pub min_bits: Option<u8>,
}

impl Number {
    /// Its bytes in a buffer.
    pub fn size(self) -> u32 {
        self.scalar.bits().map_or(4, |bits| bits / 8)
    }
}

impl From<ScalarType> for Number {
    fn from(scalar: ScalarType) -> Self {
        Self {
            scalar,
            min_bits: None,
        }
    }
}

/// A matrix, in HLSL's terms: `float4x3` has four rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Matrix {
    /// The components' type.
    pub number: Number,
    /// How many rows.
    pub rows: u8,
    /// How many columns.
    pub columns: u8,
    /// Whether the components of a row lie side by side, and not those of a column.
    pub is_row_major: bool,
    /// Bytes from one such row or column to the next.
    pub stride: u32,
}

impl Matrix {
    /// How many vectors it is stored as, and how many components each has.
    pub fn stored_vectors(self) -> (u8, u8) {
        if self.is_row_major {
            (self.rows, self.columns)
        } else {
            (self.columns, self.rows)
        }
    }
}
