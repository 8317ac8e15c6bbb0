//! A function's code.

use std::ops::Range;

use shader_common::Location;

use crate::{
    BlockId, EdgeList, InstructionId, MetadataId, Name, TypeId, ValueId, ValueList, WordList,
    bitstream::Buffers, table::Table,
};

macro_rules! coded {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $code:literal $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $(#[doc = concat!("`", $text, "`.")] $variant = $code,)* }

        impl $name {
            /// Every value.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The value with this number in bitcode.
            #[inline]
            pub const fn from_code(code: u64) -> Option<Self> {
                match code { $($code => Some(Self::$variant),)* _ => None }
            }

            /// LLVM's spelling.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$variant => $text,)* }
            }
        }
    };
}

coded! {
    /// An operation on two values of one type. On floats, the signed division and remainder are theirs.
    BinaryOp {
        Add = 0 "add", Sub = 1 "sub", Mul = 2 "mul", UDiv = 3 "udiv", SDiv = 4 "sdiv", URem = 5 "urem",
        SRem = 6 "srem", Shl = 7 "shl", LShr = 8 "lshr", AShr = 9 "ashr", And = 10 "and", Or = 11 "or",
        Xor = 12 "xor",
    }
}

impl BinaryOp {
    /// LLVM's spelling for floats, if they have the operation.
    pub const fn float_name(self) -> Option<&'static str> {
        match self {
            Self::Add => Some("fadd"),
            Self::Sub => Some("fsub"),
            Self::Mul => Some("fmul"),
            Self::SDiv => Some("fdiv"),
            Self::SRem => Some("frem"),
            _ => None,
        }
    }
}

coded! {
    /// A conversion.
    CastOp {
        Trunc = 0 "trunc", ZExt = 1 "zext", SExt = 2 "sext", FpToUi = 3 "fptoui", FpToSi = 4 "fptosi",
        UiToFp = 5 "uitofp", SiToFp = 6 "sitofp", FpTrunc = 7 "fptrunc", FpExt = 8 "fpext",
        PtrToInt = 9 "ptrtoint", IntToPtr = 10 "inttoptr", Bitcast = 11 "bitcast",
        AddressSpaceCast = 12 "addrspacecast",
    }
}

coded! {
    /// A comparison. Those of floats are sets of bits: 1 equal, 2 greater, 4 less, 8 unordered.
    Predicate {
        False = 0 "false", OrderedEq = 1 "oeq", OrderedGt = 2 "ogt", OrderedGe = 3 "oge", OrderedLt = 4 "olt",
        OrderedLe = 5 "ole", OrderedNe = 6 "one", Ordered = 7 "ord", Unordered = 8 "uno",
        UnorderedEq = 9 "ueq", UnorderedGt = 10 "ugt", UnorderedGe = 11 "uge", UnorderedLt = 12 "ult",
        UnorderedLe = 13 "ule", UnorderedNe = 14 "une", True = 15 "true",
        Eq = 32 "eq", Ne = 33 "ne", UGt = 34 "ugt", UGe = 35 "uge", ULt = 36 "ult", ULe = 37 "ule",
        SGt = 38 "sgt", SGe = 39 "sge", SLt = 40 "slt", SLe = 41 "sle",
    }
}

impl Predicate {
    /// Whether it compares floats.
    #[inline]
    pub const fn is_float(self) -> bool {
        self as u8 <= Self::True as u8
    }
}

coded! {
    /// What `atomicrmw` does.
    AtomicOp {
        Exchange = 0 "xchg", Add = 1 "add", Sub = 2 "sub", And = 3 "and", Nand = 4 "nand", Or = 5 "or",
        Xor = 6 "xor", Max = 7 "max", Min = 8 "min", UMax = 9 "umax", UMin = 10 "umin",
    }
}

/// What an operation may assume. The bits' meaning depends on the operation and its type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MathFlags(pub u8);

impl MathFlags {
    /// For floats: whether the operation may be reordered and fused. Without this, it is `precise`.
    #[inline]
    pub const fn is_fast(self) -> bool {
        self.0 & 1 != 0
    }
}

/// How memory is read or written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryAccess {
    /// One more than the logarithm of the alignment, or 0 for none.
    pub alignment: u8,
    /// The access may not be left out.
    pub volatile: bool,
    /// LLVM's number for the atomic ordering, or 0 for a plain access.
    pub ordering: u8,
}

/// A value and a block: where a phi's value comes from, or where a switch goes for a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The value.
    pub value: ValueId,
    /// The block.
    pub block: BlockId,
}

/// What an instruction does, and to which values. All ids are absolute, and name things that exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(
    missing_docs,
    reason = "these are LLVM's instructions, and the fields' names say the rest"
)]
pub enum Operation {
    Binary {
        op: BinaryOp,
        lhs: ValueId,
        rhs: ValueId,
        flags: MathFlags,
    },
    Cast {
        op: CastOp,
        value: ValueId,
    },
    Compare {
        predicate: Predicate,
        lhs: ValueId,
        rhs: ValueId,
        flags: MathFlags,
    },
    Select {
        condition: ValueId,
        if_true: ValueId,
        if_false: ValueId,
    },
    ExtractValue {
        aggregate: ValueId,
        indices: WordList,
    },
    InsertValue {
        aggregate: ValueId,
        value: ValueId,
        indices: WordList,
    },
    ExtractElement {
        vector: ValueId,
        index: ValueId,
    },
    InsertElement {
        vector: ValueId,
        value: ValueId,
        index: ValueId,
    },
    ShuffleVector {
        first: ValueId,
        second: ValueId,
        mask: ValueId,
    },
    /// Arguments that are metadata, as those of the debug intrinsics are, are left out.
    Call {
        callee: ValueId,
        arguments: ValueList,
    },
    Phi {
        incoming: EdgeList,
    },
    Alloca {
        pointee: TypeId,
        count: ValueId,
        alignment: u8,
    },
    Gep {
        in_bounds: bool,
        base: ValueId,
        indices: ValueList,
    },
    Load {
        pointer: ValueId,
        access: MemoryAccess,
    },
    Store {
        pointer: ValueId,
        value: ValueId,
        access: MemoryAccess,
    },
    Atomic {
        op: AtomicOp,
        pointer: ValueId,
        value: ValueId,
        access: MemoryAccess,
    },
    CompareExchange {
        pointer: ValueId,
        expected: ValueId,
        value: ValueId,
        access: MemoryAccess,
    },
    Fence {
        ordering: u8,
    },
    Branch {
        target: BlockId,
    },
    BranchIf {
        condition: ValueId,
        if_true: BlockId,
        if_false: BlockId,
    },
    Switch {
        selector: ValueId,
        default: BlockId,
        cases: EdgeList,
    },
    Return {
        value: Option<ValueId>,
    },
    Unreachable,
}

impl Operation {
    /// Whether it ends its block.
    #[inline]
    pub const fn is_terminator(&self) -> bool {
        matches!(
            self,
            Self::Branch { .. }
                | Self::BranchIf { .. }
                | Self::Switch { .. }
                | Self::Return { .. }
                | Self::Unreachable
        )
    }
}

/// An instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// What it does.
    pub operation: Operation,
    /// The value that it gives.
    pub result: Option<ValueId>,
    /// The byte of the file in which its record starts.
    pub offset: u32,
}

/// Metadata on an instruction, such as `dx.precise`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Attachment {
    /// The instruction.
    pub instruction: InstructionId,
    /// The number that [`Module::attachment_kind`](crate::Module::attachment_kind) gives for its name.
    pub kind: u32,
    /// The node, unless only the function has it.
    pub node: Option<MetadataId>,
}

/// One function's code, which [`Module::read_body`](crate::Module::read_body) fills.
///
/// It has at least one block, and each block ends in its only terminator.
#[derive(Clone, Debug, Default)]
pub struct Body {
    pub(crate) table: Table,
    pub(crate) instructions: Vec<Instruction>,
    /// For each block, the instruction after its last.
    pub(crate) block_ends: Vec<u32>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) value_names: Vec<(ValueId, Name)>,
    pub(crate) block_names: Vec<(BlockId, Name)>,
    pub(crate) buffers: Buffers,
}

impl Body {
    /// The instructions of all blocks, in the file's order.
    #[inline]
    pub fn instructions(&self) -> &[Instruction] {
        &self.instructions
    }

    /// How many basic blocks there are.
    #[inline]
    pub fn block_count(&self) -> usize {
        self.block_ends.len()
    }

    /// Which of [`instructions`](Self::instructions) a block holds.
    #[inline]
    pub fn block(&self, block: BlockId) -> Range<usize> {
        let start = block
            .index()
            .checked_sub(1)
            .map_or(0, |before| self.block_ends[before]);
        start as usize..self.block_ends[block.index()] as usize
    }

    /// The instruction that ends a block.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> &Instruction {
        &self.instructions[self.block_ends[block.index()] as usize - 1]
    }

    /// The blocks that can follow a block, once for each way there. A switch's default comes first.
    pub fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let (direct, cases) = match self.terminator(block).operation {
            Operation::Branch { target } => ([Some(target), None], EdgeList::default()),
            Operation::BranchIf {
                if_true, if_false, ..
            } => ([Some(if_true), Some(if_false)], EdgeList::default()),
            Operation::Switch { default, cases, .. } => ([Some(default), None], cases),
            _ => ([None; 2], EdgeList::default()),
        };
        direct
            .into_iter()
            .flatten()
            .chain(self.edges(cases).iter().map(|case| case.block))
    }

    /// A phi's inputs, or a switch's cases.
    #[inline]
    pub fn edges(&self, list: EdgeList) -> &[Edge] {
        list.0.of(&self.edges)
    }

    /// The metadata on instructions, in their order.
    #[inline]
    pub fn attachments(&self) -> &[Attachment] {
        &self.attachments
    }

    /// Where an instruction is in the file.
    #[inline]
    pub fn location(&self, index: usize) -> Location {
        Location::Instruction {
            offset: self.instructions[index].offset,
            index: index as u32,
        }
    }
}
