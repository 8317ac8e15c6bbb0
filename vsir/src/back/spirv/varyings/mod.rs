//! Inputs and outputs.

mod access;
mod builtins;
mod declare;

use shader_common::ScalarType;
use spirv_types::builder::Id;

/// The SPIR-V variable behind a varying. Several varyings may share one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Variable {
    /// Zero if there is none.
    pub id: Id,
    pub scalar: ScalarType,
    /// The width of the vector, or the length of the array.
    pub length: u8,
    pub is_array: bool,
    /// Which of its components the varying's first lane is.
    pub first: u8,
    /// The length of the array of vertices around it; 0 if there is none.
    pub vertices: u8,
}

impl Variable {
    const NONE: Self = Self {
        id: Id(0),
        scalar: ScalarType::F32,
        length: 0,
        is_array: false,
        first: 0,
        vertices: 0,
    };

    /// Whether it is one scalar or vector.
    fn is_plain(&self) -> bool {
        self.exists() && !self.is_array && self.vertices == 0
    }

    pub(super) fn exists(&self) -> bool {
        self.id.0 != 0
    }
}
