#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

/// Structs and enums that are compared, cloned and serialised.
macro_rules! model {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(deny_unknown_fields, rename_all = "snake_case"))]
        $item
    )*};
}

mod bytes;
mod check;
pub mod constants;
#[cfg(feature = "serde")]
mod dump;
pub mod effect;
mod error;
mod float;
mod form;
mod instruction;
mod opcode;
mod operand;
pub mod preshader;
mod program;
pub mod reflect;
mod register;
mod scan;
mod semantic;
mod shader;
mod text;
mod version;

pub use shader_common::{Diagnostic, Interface, Limits, Location, Mask, Swizzle};

#[cfg(feature = "serde")]
pub use self::dump::Dump;
pub use self::{
    constants::ConstantTable,
    effect::Effect,
    error::{Error, ErrorKind, Result},
    float::{Float, FloatStyle},
    form::{Form, check, recognize},
    instruction::{Comparison, Data, Instruction, TextureType},
    opcode::{Opcode, OpcodeInfo},
    operand::{Address, Destination, Shift, Source, SourceModifier},
    preshader::Preshader,
    program::{Item, Program},
    register::{File, Register},
    scan::{Find, scan},
    semantic::{Semantic, Usage},
    shader::{Shader, Token, Tokens},
    text::{Assembly, ListingOptions},
    version::{Model, ShaderType, Version},
};
