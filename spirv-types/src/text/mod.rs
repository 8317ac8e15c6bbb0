//! SPIR-V assembly, in the syntax of SPIRV-Tools.
//!
//! What that syntax cannot say exactly is written as raw words, `!0x7fc00000`: unknown opcodes and
//! enumerants, floats that are not finite, and strings that are not plain text. So printing loses nothing.

mod assemble;
mod disassemble;
mod number;
mod token;

pub(crate) use assemble::{Header, assemble};
