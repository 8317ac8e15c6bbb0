//! What a shader's code declares and uses. [`Shader::interface`] and translators both start from a [`Survey`].

mod interface;
mod survey;

use shader_common::{Dimension, Location};

pub use self::interface::{ConstantBuffer, DEFAULT_CONSTANTS, sampler_names};
#[cfg(doc)]
use crate::Shader;
use crate::{Instruction, Mask, Register, Semantic};

/// How many samplers a shader can have.
pub const SAMPLERS: usize = 16;

/// Some lanes of an input or an output register, and what they are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Port {
    /// The register. A model 1 pixel shader's colour is that of `oC0`, and its depth that of `oDepth`.
    pub register: Register,
    /// The declared lanes.
    pub mask: Mask,
    /// What they are for.
    pub semantic: Semantic,
    /// Whether a pixel shader gets them at the centroid, as it gets every colour.
    pub centroid: bool,
}

/// A sampler that is declared or used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sampler {
    /// The shape that its `dcl` gives, or that an instruction implies.
    pub dimension: Option<Dimension>,
    /// Whether an instruction samples it.
    pub used: bool,
}

impl Sampler {
    /// The shape to assume unless the caller knows better.
    pub fn likely_dimension(self) -> Dimension {
        self.dimension.unwrap_or(Dimension::D2)
    }
}

/// The value that a `def`, `defi` or `defb` gives a register, in place of the caller's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The register's number.
    pub number: u16,
    /// The bits of its lanes. A boolean is 0 or 1 in each.
    pub value: [u32; 4],
}

/// How the code uses one file of constants.
#[derive(Clone, Debug, Default)]
pub struct Constants {
    /// By rising number, each register once.
    pub definitions: Vec<Definition>,
    /// One more than the highest register that is read from the caller, or 0.
    pub end: u16,
    /// The instruction that reads that register.
    pub end_location: Location,
    /// Whether any read is relative.
    pub is_indexed: bool,
}

impl Constants {
    /// The value that the shader itself gives a register.
    #[inline]
    pub fn defined(&self, number: u16) -> Option<[u32; 4]> {
        // Compilers put their `def`s after the caller's constants.
        if self.definitions.first()?.number > number {
            return None;
        }
        let at = self
            .definitions
            .binary_search_by_key(&number, |it| it.number)
            .ok()?;
        Some(self.definitions[at].value)
    }
}

/// A shader's code, decoded, and all that it uses. It keeps its buffers from one shader to the next.
///
/// Every register that the code names exists, and every input and output has a semantic.
#[derive(Clone, Debug, Default)]
pub struct Survey {
    /// The instructions that are no declarations.
    pub code: Vec<(Instruction, Location)>,
    /// The inputs, apart from `vPos` and `vFace`.
    pub inputs: Vec<Port>,
    /// The outputs.
    pub outputs: Vec<Port>,
    /// Whether `vPos` is declared or read.
    pub has_pixel_position: bool,
    /// Whether `vFace` is declared or read.
    pub has_face: bool,
    /// Whether an input is read relatively.
    pub indexes_inputs: bool,
    /// Whether an output is written relatively.
    pub indexes_outputs: bool,
    /// The `c` registers.
    pub floats: Constants,
    /// The `i` registers.
    pub integers: Constants,
    /// The `b` registers.
    pub booleans: Constants,
    /// By number.
    pub samplers: [Option<Sampler>; SAMPLERS],
}
