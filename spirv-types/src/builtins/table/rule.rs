//! How a record is lowered.

use shader_common::ScalarType;
use spirv::{BuiltIn, GroupOperation, MemorySemantics, Op, OpenclStd100Op, Scope};

use crate::builtins::{Number, suffix::Modifiers};

#[derive(Clone, Copy, Debug)]
pub(in crate::builtins) enum Rule {
    /// An instruction of OpenCL.std, with a last operand that the name gives.
    Extended {
        instruction: OpenclStd100Op,
        literal: Option<u32>,
    },
    /// One core instruction, whose operands are a scope, a group operation and then the arguments.
    Direct {
        op: ByKind,
        scope: Option<Scope>,
        operation: Option<GroupOperation>,
    },
    /// `any` and `all`.
    TopBits(Op),
    Dot,
    /// The signs of the factors come from the name if they are packed, and else from their types.
    IntegerDot {
        packed_signs: Option<[bool; 2]>,
    },
    Convert(Modifiers),
    SpirvConvert(Op),
    Load(Variable),
    Barrier(Scope),
    /// With this order, unless an argument gives one.
    Fence(MemorySemantics),
    Atomic1(Atomic),
    Atomic2(Atomic),
    /// A cast from the generic address space to the result's.
    CastFromGeneric,
    GetFence,
    Broadcast(Scope),
    NonUniformBroadcast,
    AsyncCopy,
    ReadImage(ScalarType),
    WriteImage(ScalarType),
    ImageSize(ImageSize),
    /// A query, and OpenCL's value for SPIR-V's first enumerant.
    ImageChannel(Op, u32),
    Sampler,
    /// With this many dimensions.
    NdRange(u32),
    EnqueueKernel {
        has_events: bool,
    },
    KernelQuery(Op),
    NoInstruction,
}

impl Rule {
    pub(super) const fn op(op: Op) -> Self {
        Self::Direct {
            op: ByKind::all(op),
            scope: None,
            operation: None,
        }
    }

    pub(super) const fn scoped(op: Op, scope: Scope) -> Self {
        Self::Direct {
            op: ByKind::all(op),
            scope: Some(scope),
            operation: None,
        }
    }
}

/// An opcode for each kind of number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::builtins) struct ByKind {
    pub signed: Op,
    pub unsigned: Op,
    pub float: Op,
}

impl ByKind {
    pub(super) const fn new(signed: Op, unsigned: Op, float: Op) -> Self {
        Self {
            signed,
            unsigned,
            float,
        }
    }

    pub(super) const fn all(op: Op) -> Self {
        Self::new(op, op, op)
    }

    pub(in crate::builtins) fn choose(self, number: Option<Number>) -> Op {
        match number {
            Some(number) if number.scalar.is_float() => self.float,
            Some(number) if number.scalar.is_signed() => self.signed,
            _ => self.unsigned,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::builtins) enum Atomic {
    /// One instruction, with the call's value if it has one.
    Op(ByKind),
    Subtract,
    CompareExchange,
}

/// A variable that tells a work-item where it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::builtins) enum Variable {
    /// Three `size_t`s, and the answer for any other dimension.
    PerDimension(BuiltIn, u64),
    Size(BuiltIn),
    Uint(BuiltIn),
    Mask(BuiltIn),
}

impl Variable {
    pub(in crate::builtins) const fn built_in(self) -> BuiltIn {
        let (Self::PerDimension(which, _) | Self::Size(which) | Self::Uint(which) | Self::Mask(which)) = self;
        which
    }
}

#[derive(Clone, Copy, Debug)]
pub(in crate::builtins) enum ImageSize {
    Component(u32),
    Layers,
    Dimensions,
}
