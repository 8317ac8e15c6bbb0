//! TGSI 1.1, the format of Mesa's `gallium-0.1` branch and of Mesa 7.6 (2009).
//!
//! [`Program`] reads and writes its tokens and its text, and [`Program::upgrade`] gives a modern program
//! with the same meaning. [`token`] has the bits of single words.

mod names;
mod opcode;
mod parse;
mod print;
mod program;
mod read;
pub mod token;
mod upgrade;
mod write;

pub(crate) use self::read::is_plausible;
pub use self::{
    names::{Condition, File, Modulate, Precision, Processor, Saturate, Selector, Target},
    opcode::{Mnemonics, Opcode},
    program::{Address, Declaration, Dst, Index, Instruction, Item, Program, Src},
};

/// The one version that has this layout.
const VERSION: token::Version = token::Version { major: 1, minor: 1 };

/// The kinds of extension word, which are numbered apart for instructions, sources and destinations.
mod kind {
    pub const NV: u8 = 0;
    pub const LABEL: u8 = 1;
    pub const TEXTURE: u8 = 2;
    pub const PREDICATE: u8 = 3;

    pub const SWIZZLE: u8 = 0;
    pub const MODIFIERS: u8 = 1;

    pub const CONDITION: u8 = 0;
    pub const MODULATE: u8 = 1;
    pub const GUARD: u8 = 2;
}
