//! The table of operations.
//!
//! A row has the name, the spelling, the [`Widths`], `[result] <- [sources]` by [`Kind`], and the [`Role`]s
//! of optional operands. It is written under its class, which makes it a variant of both [`Op`] and the
//! class's own enum. The order of rows and of classes means nothing.

use super::{Arithmetic, Class, Kind, OpInfo, Role, Widths};

macro_rules! operations {
    (@result) => { None };
    (@result $kind:ident) => { Some(Kind::$kind) };
    ($($(#[$about:meta])* $class:ident in $outer:ident::$variant:ident {
        $($(#[$meaning:meta])* $op:ident $name:literal $widths:ident
            [$($result:ident)?] <- [$($source:ident)*] $(with [$($role:ident)*])?;)*
    })*) => {
        /// An operation. The sources are called a, b, c and d; all are read before the result is written.
        ///
        /// A lane-by-lane result takes, for each lane of its mask, the same position of each source's
        /// swizzle. Integer arithmetic wraps.
        ///
        /// Front ends name operations by this enum. Passes and back ends match on [`Op::class`].
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum Op { $($($(#[$meaning])* $op,)*)* }

        $(
            $(#[$about])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[non_exhaustive]
            pub enum $class { $($(#[$meaning])* $op,)* }

            impl From<$class> for Op {
                #[inline]
                fn from(op: $class) -> Self {
                    match op { $($class::$op => Self::$op,)* }
                }
            }
        )*

        static TABLE: &[OpInfo] = &[$($(OpInfo {
            name: $name,
            class: $outer::$variant($class::$op).class(),
            result: operations!(@result $($result)?),
            sources: &[$(Kind::$source),*],
            roles: &[$($(Role::$role),*)?],
            widths: Widths::$widths,
        },)*)*];

        impl Op {
            /// Every operation.
            pub const ALL: &[Self] = &[$($(Self::$op,)*)*];

            /// The operation with this spelling.
            pub fn from_name(name: &str) -> Option<Self> {
                match name { $($($name => Some(Self::$op),)*)* _ => None }
            }

            /// Its row in the table.
            #[inline]
            pub fn info(self) -> &'static OpInfo {
                &TABLE[self as usize]
            }
        }
    };
}

operations! {
    /// Passes bits on unchanged.
    MoveOp in Arithmetic::Move {
        /// a.
        Mov "mov" Same [Bits] <- [Bits];
        /// b if a is true, else c.
        Select "select" Same [Bits] <- [Truth Bits Bits];
    }

    /// Floats from floats, lane by lane.
    FloatOp in Arithmetic::Float {
        /// a + b.
        FAdd "fadd" Same [Float] <- [Float Float];
        /// a × b.
        FMul "fmul" Same [Float] <- [Float Float];
        /// a × b, but 0 if either is 0, although the other is infinite or NaN.
        FMulZero "fmul_zero" Narrow [Float] <- [Float Float];
        /// `fmul_zero` of a and b, plus c; fused or not.
        FMadZero "fmad_zero" Narrow [Float] <- [Float Float Float];
        /// a / b.
        FDiv "fdiv" Same [Float] <- [Float Float];
        /// a × b + c, fused or not; if `precise`, the same way everywhere.
        FMad "fmad" Same [Float] <- [Float Float Float];
        /// a − b × trunc(a / b), which has the sign of a.
        FRem "frem" Same [Float] <- [Float Float];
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
        /// The sine, of radians. Within 0.0008 as far as ±100π.
        Sin "sin" Narrow [Float] <- [Float];
        /// The cosine, of radians. Within 0.0008 as far as ±100π.
        Cos "cos" Narrow [Float] <- [Float];
        /// The tangent, of radians.
        Tan "tan" Narrow [Float] <- [Float];
        /// The arc sine, in radians.
        Asin "asin" Narrow [Float] <- [Float];
        /// The arc cosine, in radians.
        Acos "acos" Narrow [Float] <- [Float];
        /// The arc tangent, in radians.
        Atan "atan" Narrow [Float] <- [Float];
        /// The hyperbolic sine.
        Sinh "sinh" Narrow [Float] <- [Float];
        /// The hyperbolic cosine.
        Cosh "cosh" Narrow [Float] <- [Float];
        /// The hyperbolic tangent.
        Tanh "tanh" Narrow [Float] <- [Float];
        /// a − floor(a), or the float below 1 where that would round to 1. NaN for an infinity.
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
    }

    /// A sum of products across lanes.
    DotOp in Arithmetic::Dot {
        /// The dot product of the first two positions, in every lane.
        Dot2 "dot2" Narrow [Float] <- [Floats Floats];
        /// The dot product of the first three positions, in every lane.
        Dot3 "dot3" Narrow [Float] <- [Floats Floats];
        /// The dot product of all four positions, in every lane.
        Dot4 "dot4" Narrow [Float] <- [Floats Floats];
        /// As `dot2`, with the products of `fmul_zero`.
        Dot2Zero "dot2_zero" Narrow [Float] <- [Floats Floats];
        /// As `dot3`, with the products of `fmul_zero`.
        Dot3Zero "dot3_zero" Narrow [Float] <- [Floats Floats];
        /// As `dot4`, with the products of `fmul_zero`.
        Dot4Zero "dot4_zero" Narrow [Float] <- [Floats Floats];
    }

    /// A difference between neighbouring pixels.
    DerivativeOp in Arithmetic::Derivative {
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
    }

    /// A comparison, lane by lane.
    CompareOp in Arithmetic::Compare {
        /// a = b; false if either is NaN.
        FEq "feq" Sources [Truth] <- [Float Float];
        /// a ≠ b; true if either is NaN.
        FNe "fne" Sources [Truth] <- [Float Float];
        /// a < b; false if either is NaN.
        FLt "flt" Sources [Truth] <- [Float Float];
        /// a ≥ b; false if either is NaN.
        FGe "fge" Sources [Truth] <- [Float Float];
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
    }

    /// Integer arithmetic, lane by lane.
    IntegerOp in Arithmetic::Integer {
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
    }

    /// Logic, shifts and bit fields, lane by lane.
    BitOp in Arithmetic::Bit {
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
    }

    /// A change of type, lane by lane.
    ConvertOp in Arithmetic::Convert {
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
    }

    /// An access to the words of a buffer or of shared memory.
    MemoryOp in Class::Memory {
        /// Words of the buffer or shared memory a, from byte c of element b on; memory with no stride has only
        /// element 0. Past the end a buffer gives 0, and shared memory any of its own words.
        Load "load" Narrow [Bits] <- [Object Scalar Scalar];
        /// Writes the lanes of d that are in the mask of a, where `load` would read them. Past the end, nothing.
        Store "store" Narrow [] <- [Object Scalar Scalar Words];
        /// How many whole elements the buffer has, or bytes if it has no stride; in every lane.
        BufferSize "buffer_size" Narrow [Uint] <- [Object];
    }

    /// An indivisible change to one word of a buffer, an image or shared memory.
    AtomicOp in Class::Atomic {
        /// Adds d to a word, and gives the old value in every lane. In a buffer or shared memory, b and c are
        /// as for `load`; in an image, b holds the coordinates and c the sample. With 64 bits, which the memory must have
        /// too, d and the result are in `xy`.
        AtomicAdd "atomic_add" Same [Integer] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, with bitwise and.
        AtomicAnd "atomic_and" Same [Integer] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, with bitwise or.
        AtomicOr "atomic_or" Same [Integer] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, with bitwise exclusive or.
        AtomicXor "atomic_xor" Same [Integer] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, with the signed minimum.
        AtomicIMin "atomic_imin" Same [Int] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, with the signed maximum.
        AtomicIMax "atomic_imax" Same [Int] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, with the unsigned minimum.
        AtomicUMin "atomic_umin" Same [Uint] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, with the unsigned maximum.
        AtomicUMax "atomic_umax" Same [Uint] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, on floats.
        AtomicFAdd "atomic_fadd" Narrow [Float] <- [Object Words Scalar Scalar];
        /// As `atomic_add`, storing d.
        AtomicExchange "atomic_exchange" Same [Bits] <- [Object Words Scalar Scalar];
        /// As `atomic_exchange`, if the word equals the last source.
        AtomicCompareExchange "atomic_compare_exchange" Same [Bits] <- [Object Words Scalar Scalar Scalar];
    }

    /// Puts invocations, or their memory accesses, in order.
    SyncOp in Class::Sync {
        /// Orders memory accesses, and waits for the workgroup or the patch, as its flags say.
        Barrier "barrier" Narrow [] <- [];
        /// Opens the section in which overlapping pixels run in order. Once, in the entry point.
        BeginInterlock "begin_interlock" Narrow [] <- [];
        /// Closes that section. Once on every path.
        EndInterlock "end_interlock" Narrow [] <- [];
    }

    /// An access to an image or a texel buffer, or a question about one.
    ImageOp in Class::Image {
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
    }

    /// Reads a pixel shader's input at another place in the pixel.
    InterpolateOp in Class::Interpolate {
        /// The input a, interpolated at the centroid.
        AtCentroid "at_centroid" Narrow [Float] <- [Float];
        /// The input a, interpolated at sample b.
        AtSample "at_sample" Narrow [Float] <- [Float Scalar];
        /// The input a, interpolated at two floats' offset from the pixel's centre.
        AtOffset "at_offset" Narrow [Float] <- [Float Floats];
    }

    /// Concerns whether a pixel counts.
    PixelOp in Class::Pixel {
        /// If a is true (or, with `zero`, false), the pixel writes nothing more. It goes on helping its
        /// neighbours' derivatives.
        DiscardIf "discard_if" Narrow [] <- [Scalar];
        /// Whether this invocation only helps derivatives.
        IsHelper "is_helper" Narrow [Truth] <- [];
    }

    /// Builds a geometry shader's strips.
    GeometryOp in Class::Geometry {
        /// Makes the outputs a vertex of the stream a, an immediate. They are undefined afterwards.
        EmitVertex "emit_vertex" Narrow [] <- [Scalar];
        /// Ends the strip of the stream a, an immediate.
        EndPrimitive "end_primitive" Narrow [] <- [Scalar];
    }

    /// Involves the other invocations of the subgroup.
    WaveOp in Class::Wave {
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
        /// Whether this is the first active invocation.
        Elect "elect" Narrow [Truth] <- [];
        /// a, as the quad's invocation across x (0), across y (1) or across both (2) has it. b is an immediate.
        QuadSwap "quad_swap" Narrow [Uint] <- [Uint Scalar];
        /// a, as invocation b & 3 of the quad has it.
        QuadRead "quad_read" Narrow [Uint] <- [Uint Scalar];
    }

    /// Combines a over the subgroup's active invocations, lane by lane and in any order; with `prefix`, over
    /// those before this one. With 64 bits there is one element, in `xy`.
    ReduceOp in Class::Reduce {
        /// The sum.
        WaveFAdd "wave_fadd" Same [Float] <- [Float];
        /// The product.
        WaveFMul "wave_fmul" Same [Float] <- [Float];
        /// The least, leaving out NaNs.
        WaveFMin "wave_fmin" Same [Float] <- [Float];
        /// The greatest, leaving out NaNs.
        WaveFMax "wave_fmax" Same [Float] <- [Float];
        /// The sum.
        WaveIAdd "wave_iadd" Same [Integer] <- [Integer];
        /// The low half of the product.
        WaveIMul "wave_imul" Same [Integer] <- [Integer];
        /// The least.
        WaveIMin "wave_imin" Same [Int] <- [Int];
        /// The greatest.
        WaveIMax "wave_imax" Same [Int] <- [Int];
        /// The least.
        WaveUMin "wave_umin" Same [Uint] <- [Uint];
        /// The greatest.
        WaveUMax "wave_umax" Same [Uint] <- [Uint];
        /// Bitwise and.
        WaveAnd "wave_and" Narrow [Uint] <- [Uint];
        /// Bitwise or.
        WaveOr "wave_or" Narrow [Uint] <- [Uint];
        /// Bitwise exclusive or.
        WaveXor "wave_xor" Narrow [Uint] <- [Uint];
        /// In how many of them a is true, in every lane.
        WaveCount "wave_count" Narrow [Uint] <- [Scalar];
    }

    /// Sizes a mesh, or starts mesh shaders. All of the workgroup must run it, with equal sources.
    MeshOp in Class::Mesh {
        /// The mesh has a vertices and b primitives. It comes before any output is written.
        SetMeshCounts "set_mesh_counts" Narrow [] <- [Scalar Scalar];
        /// Starts mesh workgroups, as many along each axis as a says, with the payload. It ends the shader.
        EmitMeshTasks "emit_mesh_tasks" Narrow [] <- [Words];
    }

    /// Traces a ray, or asks about it. a is an immediate that names the query. Scalar results are in every lane.
    RayQueryOp in Class::RayQuery {
        /// Starts a ray through the scene b, with Vulkan's flags c and the mask of instances d. The last two
        /// sources are the origin and the least distance, and the direction and the greatest.
        RayStart "ray_start" Narrow [] <- [Scalar Object Scalar Scalar Floats Floats];
        /// Goes on to the next candidate, and says whether there is one.
        RayProceed "ray_proceed" Narrow [Truth] <- [Scalar];
        /// Makes the next `ray_proceed` false.
        RayAbort "ray_abort" Narrow [] <- [Scalar];
        /// Accepts the candidate, a triangle.
        RayCommitTriangle "ray_commit_triangle" Narrow [] <- [Scalar];
        /// Accepts the candidate, a box, as hit at the distance b.
        RayCommitBox "ray_commit_box" Narrow [] <- [Scalar Floats];
        /// The ray's flags.
        RayFlags "ray_flags" Narrow [Uint] <- [Scalar];
        /// The ray's least distance.
        RayMinDistance "ray_min_distance" Narrow [Float] <- [Scalar];
        /// The ray's origin, in `xyz`.
        RayOrigin "ray_origin" Narrow [Float] <- [Scalar];
        /// The ray's direction, in `xyz`.
        RayDirection "ray_direction" Narrow [Float] <- [Scalar];
        /// Whether the candidate, a box, is opaque.
        HitIsOpaque "hit_is_opaque" Narrow [Truth] <- [Scalar];
        /// For a candidate, 0 is a triangle and 1 a box. For the committed hit, 0 is none, 1 a triangle and 2 a
        /// box. b is an immediate: 0 asks of the candidate, and 1 of the committed hit.
        HitKind "hit_kind" Narrow [Uint] <- [Scalar Scalar];
        /// As `hit_kind`: how far along the ray it is.
        HitDistance "hit_distance" Narrow [Float] <- [Scalar Scalar];
        /// As `hit_kind`: its instance's position in the scene.
        HitInstance "hit_instance" Narrow [Uint] <- [Scalar Scalar];
        /// As `hit_kind`: the number that its instance was given.
        HitCustomIndex "hit_custom_index" Narrow [Uint] <- [Scalar Scalar];
        /// As `hit_kind`: its instance's offset in the table of hit groups.
        HitGroupOffset "hit_group_offset" Narrow [Uint] <- [Scalar Scalar];
        /// As `hit_kind`: its geometry's position in the instance.
        HitGeometry "hit_geometry" Narrow [Uint] <- [Scalar Scalar];
        /// As `hit_kind`: its position in the geometry.
        HitPrimitive "hit_primitive" Narrow [Uint] <- [Scalar Scalar];
        /// As `hit_kind`: whether the ray met the triangle's front.
        HitIsFrontFace "hit_is_front_face" Narrow [Truth] <- [Scalar Scalar];
        /// As `hit_kind`: the weights of the triangle's second and third vertices, in `xy`.
        HitBarycentrics "hit_barycentrics" Narrow [Float] <- [Scalar Scalar];
        /// As `hit_kind`: the ray's origin in the instance's space, in `xyz`.
        HitOrigin "hit_origin" Narrow [Float] <- [Scalar Scalar];
        /// As `hit_kind`: the ray's direction in the instance's space, in `xyz`.
        HitDirection "hit_direction" Narrow [Float] <- [Scalar Scalar];
        /// As `hit_kind`: of its instance's matrix of four columns, the one that the immediate c names, in `xyz`.
        HitObjectToWorld "hit_object_to_world" Narrow [Float] <- [Scalar Scalar Scalar];
        /// As `hit_object_to_world`, of the inverse matrix.
        HitWorldToObject "hit_world_to_object" Narrow [Float] <- [Scalar Scalar Scalar];
    }

    /// Runs another function.
    CallOp in Class::Call {
        /// Runs a function, which shares all registers. There is no recursion.
        Call "call" Narrow [] <- [Function];
    }

    /// A marker of the structured form, which the block form does without.
    FlowOp in Class::Flow {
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
}
