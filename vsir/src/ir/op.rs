//! The operations, and the one meaning of each.

/// What an operation takes an operand for, or gives as its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Floats, lane by lane. Denormals may be flushed at 32 bits.
    Float,
    /// Signed integers, lane by lane.
    Int,
    /// Unsigned integers, lane by lane.
    Uint,
    /// Integers of either sign, lane by lane.
    Integer,
    /// Bits that are passed on unchanged, lane by lane. A modifier or `sat` takes them for floats.
    Bits,
    /// 32 bits, lane by lane: a source is true if any is set; a result is all ones or zero.
    Truth,
    /// An integer, lane by lane, that has 32 bits also in a 64-bit operation.
    Count,
    /// One 32-bit integer, at the first position.
    Scalar,
    /// As many floats, from the first position on, as the operation says.
    Floats,
    /// As many 32-bit values, from the first position on, as the operation and its resource say.
    Words,
    /// A resource or shared memory. Its swizzle permutes what is read from it.
    Object,
    /// A function.
    Function,
}

/// Which operands may have 64 bits, by [`Flags::WIDE_SOURCES`](super::Flags::WIDE_SOURCES) and
/// [`Flags::WIDE_RESULT`](super::Flags::WIDE_RESULT).
///
/// A 64-bit operand has two elements, in `xy` and `zw`, low word first. The 32-bit operands of the same
/// instruction have their elements in `x` and `z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Widths {
    /// None.
    Narrow,
    /// All or none.
    Same,
    /// The sources, but not the result.
    Sources,
    /// Sources and result, each as it likes.
    Any,
    /// Either the sources or the result.
    Differ,
    /// The result always, and never the sources.
    Widen,
}

shader_common::named_enum! {
    /// The meaning of an optional operand. These follow an instruction's fixed operands.
    pub enum Role {
        /// A fixed operand.
        Fixed = "fixed",
        /// Integers that are added to the texel coordinates.
        Offset = "offset",
        /// The float that depths are compared with.
        Reference = "reference",
        /// A float that is added to the level of detail.
        Bias = "bias",
        /// The level of detail: a float for `sample`, else an integer.
        Level = "level",
        /// The coordinates' derivatives along x.
        GradientX = "dx",
        /// The coordinates' derivatives along y.
        GradientY = "dy",
        /// The lowest level of detail, a float.
        MinLevel = "min_level",
        /// The number of a sample.
        Sample = "sample",
        /// A second destination, for the value that [`Op::Resident`] takes.
        Status = "status",
    }
}

/// An operation's row in the table.
#[derive(Debug)]
pub struct OpInfo {
    /// The spelling.
    pub name: &'static str,
    /// What it gives. If it gives anything, the first operand is the destination.
    pub result: Option<Kind>,
    /// What it takes.
    pub sources: &'static [Kind],
    /// The optional operands that it may have.
    pub roles: &'static [Role],
    /// Its 64-bit forms.
    pub widths: Widths,
}

macro_rules! operations {
    (@result) => { None };
    (@result $kind:ident) => { Some(Kind::$kind) };
    ($($(#[$meaning:meta])* $op:ident $name:literal $widths:ident
        [$($result:ident)?] <- [$($source:ident)*] $(with [$($role:ident)*])?;)*) => {
        /// An operation. The sources are called a, b, c and d; all are read before the result is written.
        ///
        /// A lane-by-lane result takes, for each lane of its mask, the same position of each source's
        /// swizzle. Integer arithmetic wraps.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum Op { $($(#[$meaning])* $op,)* }

        static TABLE: &[OpInfo] = &[$(OpInfo {
            name: $name,
            result: operations!(@result $($result)?),
            sources: &[$(Kind::$source),*],
            roles: &[$($(Role::$role),*)?],
            widths: Widths::$widths,
        }),*];

        impl Op {
            /// Every operation.
            pub const ALL: &[Self] = &[$(Self::$op),*];

            /// The operation with this spelling.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($name => Some(Self::$op),)* _ => None }
            }
        }
    };
}

operations! {
    /// a.
    Mov "mov" Same [Bits] <- [Bits];
    /// b if a is true, else c.
    Select "select" Same [Bits] <- [Truth Bits Bits];

    /// a + b.
    FAdd "fadd" Same [Float] <- [Float Float];
    /// a × b.
    FMul "fmul" Same [Float] <- [Float Float];
    /// a / b.
    FDiv "fdiv" Same [Float] <- [Float Float];
    /// a × b + c, fused or not; if `precise`, the same way everywhere.
    FMad "fmad" Same [Float] <- [Float Float Float];
    /// The lesser. If one is NaN, the other.
    FMin "fmin" Same [Float] <- [Float Float];
    /// The greater. If one is NaN, the other.
    FMax "fmax" Same [Float] <- [Float Float];
    /// 1 / a.
    Rcp "rcp" Same [Float] <- [Float];
    /// 1 / √a.
    Rsq "rsq" Same [Float] <- [Float];
    /// √a.
    Sqrt "sqrt" Same [Float] <- [Float];
    /// 2 to the power of a.
    Exp2 "exp2" Narrow [Float] <- [Float];
    /// The logarithm to base 2.
    Log2 "log2" Narrow [Float] <- [Float];
    /// a to the power of b. Unspecified if a < 0, or if a = 0 and b ≤ 0.
    Pow "pow" Narrow [Float] <- [Float Float];
    /// The sine, of radians.
    Sin "sin" Narrow [Float] <- [Float];
    /// The cosine, of radians.
    Cos "cos" Narrow [Float] <- [Float];
    /// a − floor(a).
    Fract "fract" Same [Float] <- [Float];
    /// Rounds down.
    Floor "floor" Same [Float] <- [Float];
    /// Rounds up.
    Ceil "ceil" Same [Float] <- [Float];
    /// Rounds towards zero.
    Trunc "trunc" Same [Float] <- [Float];
    /// Rounds to the nearest integer, and a tie to the even one.
    RoundEven "round_even" Same [Float] <- [Float];
    /// −1, 0 or 1. Unspecified for NaN.
    FSign "fsign" Same [Float] <- [Float];
    /// a × 2 to the power of the signed b.
    Ldexp "ldexp" Same [Float] <- [Float Count];
    /// a scaled by a power of two into ±[0.5, 1), or 0.
    Mantissa "mantissa" Same [Float] <- [Float];
    /// The power of two that `mantissa` leaves out.
    Exponent "exponent" Sources [Int] <- [Float];
    /// The dot product of the first two positions, in every lane.
    Dot2 "dot2" Narrow [Float] <- [Floats Floats];
    /// The dot product of the first three positions, in every lane.
    Dot3 "dot3" Narrow [Float] <- [Floats Floats];
    /// The dot product of all four positions, in every lane.
    Dot4 "dot4" Narrow [Float] <- [Floats Floats];
    /// a = b; false if either is NaN.
    FEq "feq" Sources [Truth] <- [Float Float];
    /// a ≠ b; true if either is NaN.
    FNe "fne" Sources [Truth] <- [Float Float];
    /// a < b; false if either is NaN.
    FLt "flt" Sources [Truth] <- [Float Float];
    /// a ≥ b; false if either is NaN.
    FGe "fge" Sources [Truth] <- [Float Float];
    /// The derivative along x, coarse or fine.
    Ddx "ddx" Narrow [Float] <- [Float];
    /// The derivative along y, which grows downwards; coarse or fine.
    Ddy "ddy" Narrow [Float] <- [Float];
    /// The derivative along x, one per quad.
    DdxCoarse "ddx_coarse" Narrow [Float] <- [Float];
    /// The derivative along y, one per quad.
    DdyCoarse "ddy_coarse" Narrow [Float] <- [Float];
    /// The derivative along x, one per row of the quad.
    DdxFine "ddx_fine" Narrow [Float] <- [Float];
    /// The derivative along y, one per column of the quad.
    DdyFine "ddy_fine" Narrow [Float] <- [Float];

    /// a + b.
    IAdd "iadd" Same [Integer] <- [Integer Integer];
    /// The low half of a × b.
    IMul "imul" Same [Integer] <- [Integer Integer];
    /// The low half of a × b + c.
    IMad "imad" Same [Integer] <- [Integer Integer Integer];
    /// −a.
    INeg "ineg" Same [Integer] <- [Integer];
    /// |a|. The lowest integer stays as it is.
    IAbs "iabs" Same [Int] <- [Int];
    /// −1, 0 or 1.
    ISign "isign" Same [Int] <- [Int];
    /// The high half of the signed a × b.
    IMulHigh "imul_high" Narrow [Int] <- [Int Int];
    /// The high half of the unsigned a × b.
    UMulHigh "umul_high" Narrow [Uint] <- [Uint Uint];
    /// a / b; all ones if b is 0.
    UDiv "udiv" Same [Uint] <- [Uint Uint];
    /// The remainder of a / b; all ones if b is 0.
    URem "urem" Same [Uint] <- [Uint Uint];
    /// a / b, towards zero; 0 if b is 0.
    IDiv "idiv" Same [Int] <- [Int Int];
    /// The remainder of a / b, with the sign of a; −1 if b is 0.
    IRem "irem" Same [Int] <- [Int Int];
    /// The lesser.
    IMin "imin" Same [Int] <- [Int Int];
    /// The greater.
    IMax "imax" Same [Int] <- [Int Int];
    /// The lesser.
    UMin "umin" Same [Uint] <- [Uint Uint];
    /// The greater.
    UMax "umax" Same [Uint] <- [Uint Uint];
    /// a = b.
    IEq "ieq" Sources [Truth] <- [Integer Integer];
    /// a ≠ b.
    INe "ine" Sources [Truth] <- [Integer Integer];
    /// a < b.
    ILt "ilt" Sources [Truth] <- [Int Int];
    /// a ≥ b.
    IGe "ige" Sources [Truth] <- [Int Int];
    /// a < b.
    ULt "ult" Sources [Truth] <- [Uint Uint];
    /// a ≥ b.
    UGe "uge" Sources [Truth] <- [Uint Uint];

    /// Bitwise and.
    And "and" Narrow [Integer] <- [Integer Integer];
    /// Bitwise or.
    Or "or" Narrow [Integer] <- [Integer Integer];
    /// Bitwise exclusive or.
    Xor "xor" Narrow [Integer] <- [Integer Integer];
    /// Bitwise complement.
    Not "not" Narrow [Integer] <- [Integer];
    /// a shifted left by b, modulo the width.
    Shl "shl" Same [Integer] <- [Integer Count];
    /// a shifted right by b, modulo the width, filling with its sign.
    IShr "ishr" Same [Int] <- [Int Count];
    /// a shifted right by b, modulo the width, filling with zeros.
    UShr "ushr" Same [Uint] <- [Uint Count];
    /// How many bits are set.
    BitCount "bit_count" Narrow [Uint] <- [Uint];
    /// The bits in reverse order.
    BitReverse "bit_reverse" Narrow [Uint] <- [Uint];
    /// The number of the lowest set bit; −1 if there is none.
    LowestBit "lowest_bit" Narrow [Uint] <- [Uint];
    /// The number of the highest set bit, counted from the lowest; −1 if there is none.
    UHighestBit "uhighest_bit" Narrow [Uint] <- [Uint];
    /// The number of the highest bit that differs from the sign; −1 if there is none.
    IHighestBit "ihighest_bit" Narrow [Int] <- [Int];
    /// The field of a at offset b & 31, of width c & 31, cut short at bit 31. An empty field gives 0.
    UExtract "uextract" Narrow [Uint] <- [Uint Count Count];
    /// As `uextract`, extended with the field's top bit.
    IExtract "iextract" Narrow [Int] <- [Int Count Count];
    /// a, with the low bits of b in the field at offset c & 31, of width d & 31, cut short at bit 31.
    Insert "insert" Narrow [Uint] <- [Uint Uint Count Count];

    /// Towards zero, and clamped to the result's range. NaN gives 0.
    FToI "ftoi" Any [Int] <- [Float];
    /// Towards zero, and clamped to the result's range. NaN gives 0.
    FToU "ftou" Any [Uint] <- [Float];
    /// The nearest float.
    IToF "itof" Any [Float] <- [Int];
    /// The nearest float.
    UToF "utof" Any [Float] <- [Uint];
    /// The nearest float of the other width.
    FToF "ftof" Differ [Float] <- [Float];
    /// Extends with the sign.
    IWiden "iwiden" Widen [Int] <- [Int];
    /// Extends with zeros.
    UWiden "uwiden" Widen [Uint] <- [Uint];
    /// A half in the low 16 bits, rounded towards zero, so that no finite value becomes infinite.
    FToHalf "ftohalf" Narrow [Uint] <- [Float];
    /// A half in the low 16 bits, rounded as the device likes.
    FToHalfAny "ftohalf_any" Narrow [Uint] <- [Float];
    /// The value of the half in the low 16 bits.
    HalfToF "halftof" Narrow [Float] <- [Uint];

    /// Words of the buffer or shared memory a, from byte c of element b on; memory with no stride has only
    /// element 0. Past the end a buffer gives 0, and shared memory any of its own words.
    Load "load" Narrow [Bits] <- [Object Scalar Scalar];
    /// Writes the lanes of d that are in the mask of a, where `load` would read them. Past the end, nothing.
    Store "store" Narrow [] <- [Object Scalar Scalar Words];
    /// How many whole elements the buffer has, or bytes if it has no stride; in every lane.
    BufferSize "buffer_size" Narrow [Uint] <- [Object];
    /// Adds d to a word, and gives the old value in every lane. In a buffer or shared memory, b and c are
    /// as for `load`; in an image, b holds the coordinates and c the sample.
    AtomicAdd "atomic_add" Narrow [Integer] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, with bitwise and.
    AtomicAnd "atomic_and" Narrow [Integer] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, with bitwise or.
    AtomicOr "atomic_or" Narrow [Integer] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, with bitwise exclusive or.
    AtomicXor "atomic_xor" Narrow [Integer] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, with the signed minimum.
    AtomicIMin "atomic_imin" Narrow [Int] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, with the signed maximum.
    AtomicIMax "atomic_imax" Narrow [Int] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, with the unsigned minimum.
    AtomicUMin "atomic_umin" Narrow [Uint] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, with the unsigned maximum.
    AtomicUMax "atomic_umax" Narrow [Uint] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, on floats.
    AtomicFAdd "atomic_fadd" Narrow [Float] <- [Object Words Scalar Scalar];
    /// As `atomic_add`, storing d.
    AtomicExchange "atomic_exchange" Narrow [Bits] <- [Object Words Scalar Scalar];
    /// As `atomic_exchange`, if the word equals the last source.
    AtomicCompareExchange "atomic_compare_exchange" Narrow [Bits] <- [Object Words Scalar Scalar Scalar];
    /// Orders memory accesses, and waits for the workgroup or the patch, as its flags say.
    Barrier "barrier" Narrow [] <- [];
    /// Opens the section in which overlapping pixels run in order. Once, in the entry point.
    BeginInterlock "begin_interlock" Narrow [] <- [];
    /// Closes that section. Once on every path.
    EndInterlock "end_interlock" Narrow [] <- [];

    /// Filters the image a with the sampler b at the coordinates c, which end in the layer. With neither a
    /// level nor gradients, the level comes from derivatives; outside pixel shaders these are 0.
    /// A comparison's result is in every lane.
    Sample "sample" Narrow [Bits] <- [Object Object Floats]
        with [Offset Reference Bias Level GradientX GradientY MinLevel Status];
    /// The four texels that `sample` would filter at level 0: of each, the channel that the sampler
    /// operand's swizzle names first.
    Gather "gather" Narrow [Bits] <- [Object Object Floats] with [Offset Reference Status];
    /// The texel of the image or texel buffer a at the integer coordinates b. Outside it, 0.
    Fetch "fetch" Narrow [Bits] <- [Object Words] with [Offset Level Sample Status];
    /// Writes c to the texel of a at the integer coordinates b. Outside it, nothing.
    WriteTexel "write_texel" Narrow [] <- [Object Words Words] with [Sample];
    /// The size along each axis, then the layers (or cubes), then zeros. All 0 for a level that is not there.
    ImageSize "image_size" Narrow [Uint] <- [Object] with [Level];
    /// How many levels the image has, in every lane.
    ImageLevels "image_levels" Narrow [Uint] <- [Object];
    /// How many samples the image has, in every lane.
    ImageSamples "image_samples" Narrow [Uint] <- [Object];
    /// The level that `sample` would use, the same before clamping, 0 and 0.
    QueryLevel "query_level" Narrow [Float] <- [Object Object Floats];
    /// Whether all texels behind the status a were mapped.
    Resident "resident" Narrow [Truth] <- [Scalar];

    /// The input a, interpolated at the centroid.
    AtCentroid "at_centroid" Narrow [Float] <- [Float];
    /// The input a, interpolated at sample b.
    AtSample "at_sample" Narrow [Float] <- [Float Scalar];
    /// The input a, interpolated at two floats' offset from the pixel's centre.
    AtOffset "at_offset" Narrow [Float] <- [Float Floats];
    /// If a is true (or, with `zero`, false), the pixel writes nothing more. It goes on helping its
    /// neighbours' derivatives.
    DiscardIf "discard_if" Narrow [] <- [Scalar];
    /// Whether this invocation only helps derivatives.
    IsHelper "is_helper" Narrow [Truth] <- [];
    /// Makes the outputs a vertex of the stream a, an immediate. They are undefined afterwards.
    EmitVertex "emit_vertex" Narrow [] <- [Scalar];
    /// Ends the strip of the stream a, an immediate.
    EndPrimitive "end_primitive" Narrow [] <- [Scalar];
    /// A counter that runs with the subgroup: its low word, its high word, 0 and 0.
    Clock "clock" Narrow [Uint] <- [];
    /// Whether a is true in any active invocation of the subgroup.
    VoteAny "vote_any" Narrow [Truth] <- [Scalar];
    /// Whether a is true in all of them.
    VoteAll "vote_all" Narrow [Truth] <- [Scalar];
    /// Whether a is equally true in all of them.
    VoteEqual "vote_equal" Narrow [Truth] <- [Scalar];
    /// 128 bits, one per invocation of the subgroup, set where a is true.
    Ballot "ballot" Narrow [Uint] <- [Scalar];
    /// a, as the first active invocation has it.
    ReadFirst "read_first" Narrow [Uint] <- [Uint];
    /// a, as invocation b has it.
    ReadInvocation "read_invocation" Narrow [Uint] <- [Uint Scalar];
    /// Runs a function, which shares all registers. There is no recursion.
    Call "call" Narrow [] <- [Function];

    /// Opens what runs if a is true (or, with `zero`, false).
    If "if" Narrow [] <- [Scalar];
    /// Opens what runs otherwise.
    Else "else" Narrow [] <- [];
    /// Closes an `if`.
    EndIf "endif" Narrow [] <- [];
    /// Opens what repeats until it is left.
    Loop "loop" Narrow [] <- [];
    /// Closes a `loop`.
    EndLoop "endloop" Narrow [] <- [];
    /// Jumps to the `case` that equals a, else to `default`, else past the end.
    Switch "switch" Narrow [] <- [Scalar];
    /// A label with the immediate value a. The code before it falls through.
    Case "case" Narrow [] <- [Scalar];
    /// The label for all other values. It may stand anywhere.
    Default "default" Narrow [] <- [];
    /// Closes a `switch`.
    EndSwitch "endswitch" Narrow [] <- [];
    /// Leaves the innermost loop or switch.
    Break "break" Narrow [] <- [];
    /// `break`, if a is true (or, with `zero`, false).
    BreakIf "break_if" Narrow [] <- [Scalar];
    /// Starts the innermost loop again, through any switch.
    Continue "continue" Narrow [] <- [];
    /// `continue`, if a is true (or, with `zero`, false).
    ContinueIf "continue_if" Narrow [] <- [Scalar];
    /// Leaves the function, as its end does.
    Return "return" Narrow [] <- [];
}

impl Op {
    /// Its row in the table.
    #[inline]
    pub fn info(self) -> &'static OpInfo {
        &TABLE[self as usize]
    }

    /// Whether this is control flow of the structured form, which the block form does without.
    #[inline]
    pub fn is_marker(self) -> bool {
        self as u8 >= Self::If as u8
    }

    /// Whether this is one of the `atomic_` operations.
    #[inline]
    pub fn is_atomic(self) -> bool {
        (Self::AtomicAdd as u8..=Self::AtomicCompareExchange as u8).contains(&(self as u8))
    }

    /// Whether this is one of the `ddx` and `ddy` operations.
    #[inline]
    pub fn is_derivative(self) -> bool {
        (Self::Ddx as u8..=Self::DdyFine as u8).contains(&(self as u8))
    }

    /// Whether the result is a function of the sources' values alone, or of their derivatives.
    #[inline]
    pub fn is_arithmetic(self) -> bool {
        (self as u8) < Self::Load as u8
    }
}

impl OpInfo {
    /// How many operands stand before the optional ones.
    #[inline]
    pub fn fixed_operands(&self) -> usize {
        usize::from(self.result.is_some()) + self.sources.len()
    }
}

impl std::fmt::Display for Op {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.info().name)
    }
}
