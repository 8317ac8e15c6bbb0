#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]

mod bits;
mod budget;
mod builder;
mod check;
#[cfg(feature = "serde")]
mod dump;
mod error;
mod item;
pub mod legacy;
mod names;
mod opcode;
mod operand;
mod pipe_format;
mod pool;
mod program;
mod reflect;
mod rewrite;
mod shader;
mod text;
mod token;

pub use shader_common::{Diagnostic, Interface, Limits, Location};

#[cfg(feature = "serde")]
pub use self::dump::Dump;
pub use self::{
    builder::{Builder, Label, TemporaryArray},
    error::{Error, ErrorKind},
    item::{
        Declaration, Image, Immediate, Instruction, Interpolation, Item, Memory, Operation, Property,
        Semantic, Texture, View,
    },
    names::{
        CoordOrigin, DepthLayout, File, ImmediateType, InterpolationLocation, InterpolationMode, MemoryType,
        PixelCenter, Primitive, Processor, PropertyName, ReturnType, SemanticName, Spacing, Target,
    },
    opcode::{LaneRule, Opcode, OpcodeInfo, OperandType, Trailer},
    operand::{Dst, Index, Indirect, Register, Src, TextureOffset},
    pipe_format::PipeFormat,
    program::Program,
    shader::{Form, Shader, check, parse_text, read_tokens, recognize},
    text::sink::FloatStyle,
    token::stream::to_bytes,
};
pub use shader_common::{Lane, Mask, Swizzle};
