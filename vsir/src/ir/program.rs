//! Instructions, and the structured form.

use shader_common::{Location, Stage};

use super::{Declarations, Op, Operand, Span};

bitflags::bitflags! {
    /// What varies an operation. In text, each follows the name after a dot, in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
    pub struct Flags: u16 {
        /// Clamps the result, as floats, to 0..=1. NaN gives 0.
        const SAT = 1;
        /// The arithmetic may be neither fused nor reordered with its neighbours, and must keep NaN,
/// infinities and the sign of zero.
        const PRECISE = 1 << 1;
        /// The sources have 64 bits.
        const WIDE_SOURCES = 1 << 2;
        /// The result has 64 bits.
        const WIDE_RESULT = 1 << 3;
        /// The condition holds if the source is zero.
        const ZERO = 1 << 4;
        /// The barrier waits for the other invocations.
        const WAIT = 1 << 5;
        /// The barrier orders shared memory.
        const SHARED = 1 << 6;
        /// The barrier orders buffers and images within the workgroup.
        const GROUP = 1 << 7;
        /// The barrier orders buffers and images across the device.
        const DEVICE = 1 << 8;
/// The floats have 16 bits: the sources are rounded to halves, and so is the result. A lane still
/// holds a half as the 32-bit float of the same value.
const HALF = 1 << 9;
/// Only the active invocations before this one are combined. For the first, the result changes nothing.
const PREFIX = 1 << 10;
    }
}

impl Flags {
    /// Sources and result have 64 bits.
    pub const WIDE: Self = Self::WIDE_SOURCES.union(Self::WIDE_RESULT);
}

/// One operation on some operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Instruction {
    /// The operation.
    pub op: Op,
    /// What varies it.
    pub flags: Flags,
    /// In the program's pool: the destination if there is one, the sources, then the optional operands.
    pub operands: Span,
    /// Where in the source it came from.
    pub location: Location,
}

/// A program in the structured form. [`Builder`](super::Builder) makes one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Program {
    /// All that the code can name.
    pub declarations: Declarations,
    /// Each function's instructions. The first function is the entry point.
    pub functions: Vec<Span>,
    /// The instructions of all functions.
    pub instructions: Vec<Instruction>,
    /// The operands of all instructions.
    pub operands: Vec<Operand>,
}

impl Program {
    pub(crate) fn empty(stage: Stage) -> Self {
        Self {
            declarations: Declarations::new(stage),
            functions: Vec::new(),
            instructions: Vec::new(),
            operands: Vec::new(),
        }
    }
}
