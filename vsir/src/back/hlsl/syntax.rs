//! HLSL's expressions and statements.
//!
//! An expression owns its operands, so two are the same value where they are equal, and a rewrite is a match.
//! Nothing is converted silently here either: the printer alone leaves out what HLSL does by itself.

use shader_common::{ScalarType, named_enum};

use crate::back::source::{
    names::Name,
    tree::{self, Storage},
};

/// A scalar, a vector, a matrix, or something that holds no numbers of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Type {
    pub scalar: ScalarType,
    /// The components of a vector, or of a matrix's row. 0 for a struct, an array or a resource.
    pub width: u8,
    /// 0 unless it is a matrix.
    pub rows: u8,
}

impl Type {
    pub(super) const OPAQUE: Self = Self::new(ScalarType::U32, 0);
    pub(super) const UINT: Self = Self::new(ScalarType::U32, 1);
    pub(super) const FLOAT: Self = Self::new(ScalarType::F32, 1);

    pub(super) const fn new(scalar: ScalarType, width: u8) -> Self {
        Self {
            scalar,
            width,
            rows: 0,
        }
    }

    pub(super) const fn of(self, scalar: ScalarType) -> Self {
        Self { scalar, ..self }
    }

    pub(super) const fn wide(self, width: u8) -> Self {
        Self::new(self.scalar, width)
    }

    /// Whether it is made of `int` or of `uint`.
    pub(super) const fn is_word(self) -> bool {
        matches!(self.scalar, ScalarType::I32 | ScalarType::U32)
    }

    pub(super) fn is_short(self) -> bool {
        self.scalar.bits() == Some(16)
    }

    /// Whether it is a scalar or a vector.
    pub(super) const fn is_plain(self) -> bool {
        self.width > 0 && self.rows == 0
    }
}

impl From<tree::Type> for Type {
    fn from(ty: tree::Type) -> Self {
        Self::new(ty.scalar, ty.width)
    }
}

named_enum! {
    /// An operator between two operands.
    pub(super) enum Operator {
        Multiply = "*", Divide = "/", Remainder = "%", Add = "+", Subtract = "-",
        ShiftLeft = "<<", ShiftRight = ">>",
        Less = "<", LessOrEqual = "<=", Greater = ">", GreaterOrEqual = ">=", Equal = "==", NotEqual = "!=",
        BitAnd = "&", BitXor = "^", BitOr = "|", And = "&&", Or = "||",
    }
}

impl Operator {
    pub(super) fn compares(self) -> bool {
        (Self::Less..=Self::NotEqual).contains(&self)
    }
}

named_enum! {
    /// A function that HLSL has, or that [`helpers`](super::helpers) defines. No name of the shader may hide one.
    pub(super) enum Function {
        Abs = "abs", Acos = "acos", All = "all", Any = "any", AsDouble = "asdouble", AsFloat = "asfloat", AsFloat16 = "asfloat16", Asin = "asin",
        AsInt = "asint", AsUint = "asuint", AsUint16 = "asuint16",
        Atan = "atan", Ceil = "ceil", Clamp = "clamp", Cos = "cos", Cosh = "cosh",
        CountBits = "countbits", Cross = "cross",
        Ddx = "ddx", DdxCoarse = "ddx_coarse", DdxFine = "ddx_fine",
        Ddy = "ddy", DdyCoarse = "ddy_coarse", DdyFine = "ddy_fine",
        Dot = "dot", Exp = "exp", Exp2 = "exp2", F16ToF32 = "f16tof32", F32ToF16 = "f32tof16",
        FirstBitHigh = "firstbithigh", FirstBitLow = "firstbitlow", Floor = "floor", Fma = "fma", Fmod = "fmod", Frac = "frac",
        Length = "length", Lerp = "lerp", Log = "log", Log2 = "log2", Mad = "mad", Max = "max", Min = "min",
        Mul = "mul", Normalize = "normalize", Pow = "pow", Rcp = "rcp", ReverseBits = "reversebits",
        Round = "round", Rsqrt = "rsqrt", Saturate = "saturate", Sign = "sign", Sin = "sin", Sinh = "sinh", Sqrt = "sqrt",
        Tan = "tan", Tanh = "tanh", Transpose = "transpose", Trunc = "trunc",
        AllMemoryBarrier = "AllMemoryBarrier", AllMemoryBarrierWithGroupSync = "AllMemoryBarrierWithGroupSync",
        DeviceMemoryBarrier = "DeviceMemoryBarrier", DeviceMemoryBarrierWithGroupSync = "DeviceMemoryBarrierWithGroupSync",
        GroupMemoryBarrier = "GroupMemoryBarrier", GroupMemoryBarrierWithGroupSync = "GroupMemoryBarrierWithGroupSync",
        CheckAccessFullyMapped = "CheckAccessFullyMapped", DispatchMesh = "DispatchMesh",
        SetMeshOutputCounts = "SetMeshOutputCounts", GetAttributeAtVertex = "GetAttributeAtVertex",
        EvaluateAttributeCentroid = "EvaluateAttributeCentroid", EvaluateAttributeAtSample = "EvaluateAttributeAtSample",
        EvaluateAttributeSnapped = "EvaluateAttributeSnapped",
        GetRenderTargetSampleCount = "GetRenderTargetSampleCount",
        InterlockedAdd = "InterlockedAdd", InterlockedAnd = "InterlockedAnd", InterlockedOr = "InterlockedOr",
        InterlockedXor = "InterlockedXor", InterlockedMin = "InterlockedMin", InterlockedMax = "InterlockedMax",
        InterlockedExchange = "InterlockedExchange", InterlockedCompareExchange = "InterlockedCompareExchange",
        InterlockedCompareStore = "InterlockedCompareStore",
        IsHelperLane = "IsHelperLane", NonUniformResourceIndex = "NonUniformResourceIndex",
        WaveActiveAllEqual = "WaveActiveAllEqual", WaveActiveAllTrue = "WaveActiveAllTrue",
        WaveActiveAnyTrue = "WaveActiveAnyTrue", WaveActiveBallot = "WaveActiveBallot",
        WaveActiveBitAnd = "WaveActiveBitAnd", WaveActiveBitOr = "WaveActiveBitOr", WaveActiveBitXor = "WaveActiveBitXor",
        WaveActiveCountBits = "WaveActiveCountBits", WaveActiveMax = "WaveActiveMax", WaveActiveMin = "WaveActiveMin",
        WaveActiveProduct = "WaveActiveProduct", WaveActiveSum = "WaveActiveSum",
        WaveGetLaneCount = "WaveGetLaneCount", WaveGetLaneIndex = "WaveGetLaneIndex", WaveIsFirstLane = "WaveIsFirstLane",
        WavePrefixCountBits = "WavePrefixCountBits", WavePrefixProduct = "WavePrefixProduct", WavePrefixSum = "WavePrefixSum",
        WaveMultiPrefixBitAnd = "WaveMultiPrefixBitAnd", WaveMultiPrefixBitOr = "WaveMultiPrefixBitOr",
        WaveMultiPrefixBitXor = "WaveMultiPrefixBitXor",
        WaveReadLaneAt = "WaveReadLaneAt", WaveReadLaneFirst = "WaveReadLaneFirst",
        QuadReadAcrossX = "QuadReadAcrossX", QuadReadAcrossY = "QuadReadAcrossY",
        QuadReadAcrossDiagonal = "QuadReadAcrossDiagonal", QuadReadLaneAt = "QuadReadLaneAt",
        Select = "select", AndEach = "and", OrEach = "or",
        ExtractBits = "extract_bits", InsertBits = "insert_bits", MultiplyHigh = "multiply_high",
        MulZero = "mul_zero", DotZero = "dot_zero", SplitWords = "split_words", JoinWords = "join_words",
        MakeRay = "make_ray",
    }
}

impl Function {
    /// Whether its result depends on which other invocations run it too.
    fn needs_neighbours(self) -> bool {
        (Self::Ddx..=Self::DdyFine).contains(&self)
            || (Self::WaveActiveAllEqual..=Self::QuadReadLaneAt).contains(&self)
    }
}

/// A place in [`Locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LocalId(pub usize);

#[derive(Clone, Copy, Debug)]
pub(super) struct Local {
    pub ty: Type,
    pub storage: Storage,
    pub precise: bool,
    /// Its definition has an effect, so it can neither move nor go.
    pub is_pinned: bool,
    pub name: Option<Name>,
}

/// The variables of all functions.
#[derive(Debug, Default)]
pub(super) struct Locals(pub Vec<Local>);

impl Locals {
    pub(super) fn add(&mut self, ty: Type, storage: Storage) -> LocalId {
        self.0.push(Local {
            ty,
            storage,
            precise: false,
            is_pinned: false,
            name: None,
        });
        LocalId(self.0.len() - 1)
    }

    pub(super) fn read(&self, id: LocalId) -> Expression {
        Expression::leaf(self[id].ty, Kind::Local(id))
    }

    /// Whether an expression has the same value wherever it can be named.
    pub(super) fn is_timeless(&self, expression: &Expression) -> bool {
        !expression.has(&|part| {
            matches!(part.kind, Kind::Memory(_))
                || matches!(part.kind, Kind::Local(id) if self[id].storage != Storage::Fixed)
        })
    }
}

impl std::ops::Index<LocalId> for Locals {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.0[id.0]
    }
}

impl std::ops::IndexMut<LocalId> for Locals {
    fn index_mut(&mut self, id: LocalId) -> &mut Local {
        &mut self.0[id.0]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// The bits of each component, and then zeros; of a 64-bit scalar, its two words. True is all ones.
    /// A half has the bits of the float with its value.
    Literal([u32; 4]),
    Local(LocalId),
    /// A parameter or a global that never changes.
    Global(Name),
    /// One that can be written.
    Memory(Name),
    Member(Name),
    /// The first operand's element, or its row.
    Index,
    /// A descriptor of a heap: the first operand is the function that gives it its type.
    Descriptor,
    /// The component for each position, and then zeros.
    Swizzle([u8; 4]),
    /// A scalar in every component.
    Splat,
    /// The operands' components, one after the other.
    Construct,
    /// The same value as another type; or a matrix's upper left part.
    Convert,
    Negate,
    /// The opposite of bools, or the complement of integers.
    Not,
    Infix(Operator),
    /// `?:` on one bool.
    Choice,
    Call(Function),
    /// A method of the first operand.
    Method(&'static str),
    /// A function of this module.
    Routine(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Expression {
    pub ty: Type,
    pub kind: Kind,
    pub operands: Vec<Expression>,
}

impl Expression {
    pub(super) fn new(ty: Type, kind: Kind, operands: impl Into<Vec<Self>>) -> Self {
        Self {
            ty,
            kind,
            operands: operands.into(),
        }
    }

    pub(super) const fn leaf(ty: Type, kind: Kind) -> Self {
        Self {
            ty,
            kind,
            operands: Vec::new(),
        }
    }

    /// What a rewrite matches on.
    pub(super) fn shape(&self) -> (Kind, &[Self]) {
        (self.kind, &self.operands)
    }

    /// Moves it out, and leaves something cheap in its place.
    pub(super) fn take(&mut self) -> Self {
        std::mem::replace(self, Self::leaf(Type::OPAQUE, Kind::Construct))
    }

    /// Whether it, or any part of it, passes the test.
    pub(super) fn has(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands.iter().any(|operand| operand.has(test))
    }

    pub(super) fn visit<'e>(&'e self, visitor: &mut impl FnMut(&'e Self)) {
        visitor(self);
        for operand in &self.operands {
            operand.visit(visitor);
        }
    }

    /// The variable that it is, if it is all of one.
    pub(super) fn local(&self) -> Option<LocalId> {
        if let Kind::Local(local) = self.kind {
            Some(local)
        } else {
            None
        }
    }

    pub(super) fn each_local(&self, visitor: &mut impl FnMut(LocalId)) {
        self.visit(&mut |part| part.local().into_iter().for_each(&mut *visitor));
    }

    pub(super) fn size(&self) -> usize {
        1 + self.operands.iter().map(Self::size).sum::<usize>()
    }

    /// The word of an integer or a float whose components are all the same literal.
    pub(super) fn constant(&self) -> Option<u32> {
        let Kind::Literal(words) = self.kind else {
            return None;
        };
        let is_uniform = words[..self.ty.width.into()].iter().all(|&word| word == words[0]);
        (is_uniform && self.ty.scalar.bits() != Some(64)).then_some(words[0])
    }

    /// Whether it is a vector whose components are all the same, so that a scalar can stand for it.
    pub(super) fn is_uniform(&self) -> bool {
        self.ty.width > 1 && (self.kind == Kind::Splat || self.constant().is_some())
    }

    /// Whether it only names something, and computes nothing but perhaps an index.
    pub(super) fn is_path(&self) -> bool {
        match self.shape() {
            (Kind::Local(_) | Kind::Global(_) | Kind::Memory(_), _) => true,
            (Kind::Member(_) | Kind::Index | Kind::Descriptor | Kind::Swizzle(_), [whole, ..]) => {
                whole.is_path()
            }
            (_, _) => false,
        }
    }

    /// Whether it must not move into a branch.
    pub(super) fn needs_neighbours(&self) -> bool {
        self.has(&|part| {
            matches!(part.kind, Kind::Method(_))
                || matches!(part.kind, Kind::Call(function) if function.needs_neighbours())
        })
    }
}

/// A statement. Those of a function are a flat list, in which [`Statement::End`] closes a block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Statement {
    /// Declares a variable that is set later.
    Declare(LocalId),
    Define(LocalId, Expression),
    /// The target, and its value.
    Assign([Expression; 2]),
    Run(Expression),
    If(Expression),
    ElseIf(Expression),
    Else,
    Loop,
    While(Expression),
    /// The variable that it declares, if any. Then the condition, the step's target and value, and that
    /// variable's first value.
    For(Option<LocalId>, Vec<Expression>),
    Switch(Expression),
    /// Opens a block for these labels. `None` is the default.
    Case(Vec<Option<Expression>>),
    End,
    Discard,
    Break,
    Continue,
    Return(Option<Expression>),
}

/// The two getters differ only in what they borrow.
macro_rules! expressions {
    ($name:ident, $one:ident, $some:ident $(, $mutable:tt)?) => {
        pub(super) fn $name(&$($mutable)? self) -> &$($mutable)? [Expression] {
            match self {
                Self::Define(_, only) | Self::Run(only) | Self::If(only) | Self::ElseIf(only) | Self::While(only)
                | Self::Switch(only) => std::slice::$one(only),
                Self::Assign(both) => both,
                Self::For(_, all) => all,
                Self::Return(value) => value.$some(),
                Self::Declare(_) | Self::Else | Self::Loop | Self::Case(_) | Self::End | Self::Discard | Self::Break
                | Self::Continue => &$($mutable)? [],
            }
        }
    };
}

impl Statement {
    expressions!(expressions, from_ref, as_slice);
    expressions!(expressions_mut, from_mut, as_mut_slice, mut);

    /// Whether the next statement always follows it, and only it.
    pub(super) fn is_straight(&self) -> bool {
        matches!(
            self,
            Self::Declare(_) | Self::Define(..) | Self::Assign(_) | Self::Run(_)
        )
    }

    pub(super) fn is_loop(&self) -> bool {
        matches!(self, Self::Loop | Self::While(_) | Self::For(..))
    }

    /// Whether an [`End`](Self::End) belongs to it.
    pub(super) fn opens(&self) -> bool {
        self.is_loop() || matches!(self, Self::If(_) | Self::Switch(_) | Self::Case(_))
    }

    /// Whether its expressions run once, right after the statement before it. Only then can they be moved there.
    pub(super) fn runs_once(&self) -> bool {
        !matches!(self, Self::ElseIf(_) | Self::While(_) | Self::For(..))
    }
}

/// A function of the module.
#[derive(Debug)]
pub(super) struct Routine {
    /// All that stands before its body.
    pub heading: String,
    /// The declarations of its ray queries, and of the structs that it fills in.
    pub objects: Vec<String>,
    pub body: Vec<Statement>,
}
