//! The instruction set: the one table behind decoding, encoding, printing, assembling and checking.

/// What an instruction makes of one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ValueType {
    /// 32-bit floats.
    F32,
    /// Signed 32-bit integers.
    I32,
    /// Unsigned 32-bit integers, bit fields, and the results of comparisons.
    U32,
    /// Doubles, each in a pair of components.
    F64,
    /// Bits that are copied or tested, or whose type a resource or a control decides.
    Bits,
    /// A `t` or `u` register, or the rasterizer.
    Resource,
    /// An `s` register.
    Sampler,
    /// A `t`, `u` or `g` register that is read or written by address.
    Memory,
    /// A subroutine or a function body.
    Label,
    /// An `m` register.
    Stream,
    /// An `fp` register.
    Interface,
}

/// What an instruction holds beside its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Saturation and the precise mask at most.
    Plain,
    /// The choice between `_z` and `_nz`.
    Test,
    /// The type of `resinfo`'s result.
    ResInfo,
    /// The type of `sampleinfo`'s result.
    SampleInfo,
    /// What `sync` waits for.
    Sync,
    /// A call site, in a word before the operand.
    InterfaceCall,
    /// The fields of a [`Declaration`](super::Declaration).
    Declaration,
    /// A class and a block of words, which also decode as a [`Declaration`](super::Declaration).
    CustomData,
}

#[derive(Clone, Copy)]
struct Row {
    mnemonic: &'static str,
    form: Form,
    destinations: &'static [ValueType],
    sources: &'static [ValueType],
}

macro_rules! opcodes {
    ($($name:ident = $code:literal, $text:literal, $form:ident, [$($dst:ident)*] <- [$($src:ident)*];)*) => {
        /// An operation or a kind of declaration.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(u8)]
        pub enum Opcode {
            $(
                #[doc = concat!("`", $text, "`.")]
                #[cfg_attr(feature = "serde", serde(rename = $text))]
                $name = $code,
            )*
        }

        impl Opcode {
            /// Every opcode, by rising number.
            pub const ALL: &'static [Self] = &[$(Self::$name),*];

            /// The opcode with this number.
            #[inline(always)]
            pub const fn from_code(code: u32) -> Option<Self> {
                static BY_CODE: [Option<Opcode>; 256] = {
                    let mut table = [None; 256];
                    $(table[$code] = Some(Opcode::$name);)*
                    table
                };
                if code < 256 { BY_CODE[code as usize] } else { None }
            }

            #[inline(always)]
            const fn row(self) -> &'static Row {
                // A `match` would become a jump, which is mispredicted at every other instruction.
                static ROWS: [Row; 256] = {
                    let mut table = [Row { mnemonic: "", form: Form::Plain, destinations: &[], sources: &[] }; 256];
                    $(table[$code] = Row {
                        mnemonic: $text,
                        form: Form::$form,
                        destinations: &[$(ValueType::$dst),*],
                        sources: &[$(ValueType::$src),*],
                    };)*
                    table
                };
                &ROWS[self as usize]
            }
        }
    };
}

impl Opcode {
    /// The number in bits 10:0 of the opcode word.
    #[inline]
    pub const fn code(self) -> u32 {
        self as u32
    }

    /// The name in fxc's listings, without suffixes such as `_sat` and `_nz`.
    #[inline]
    pub const fn mnemonic(self) -> &'static str {
        self.row().mnemonic
    }

    /// What the instruction holds beside its operands.
    #[inline]
    pub const fn form(self) -> Form {
        self.row().form
    }

    /// The operands that are written, which come first. The memory of a store or an atomic is one of them.
    #[inline]
    pub const fn destinations(self) -> &'static [ValueType] {
        self.row().destinations
    }

    /// The operands that are read.
    #[inline]
    pub const fn sources(self) -> &'static [ValueType] {
        self.row().sources
    }

    /// The types of all operands, in order.
    pub fn operand_types(self) -> impl Iterator<Item = ValueType> {
        self.destinations().iter().chain(self.sources()).copied()
    }

    /// Whether the instruction decodes as a [`Declaration`](super::Declaration). Custom data does.
    #[inline]
    pub const fn is_declaration(self) -> bool {
        matches!(self.form(), Form::Declaration | Form::CustomData)
    }

    /// Whether bit 31 of the opcode word announces a length word, not an extended opcode word.
    #[inline]
    pub(super) const fn has_long_form(self) -> bool {
        matches!(
            self,
            Self::DclFunctionBody | Self::DclFunctionTable | Self::DclInterface | Self::InterfaceCall
        )
    }
}

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(self.mnemonic())
    }
}

opcodes! {
    Add = 0, "add", Plain, [F32] <- [F32 F32];
    And = 1, "and", Plain, [U32] <- [U32 U32];
    Break = 2, "break", Plain, [] <- [];
    BreakC = 3, "breakc", Test, [] <- [Bits];
    Call = 4, "call", Plain, [] <- [Label];
    CallC = 5, "callc", Test, [] <- [Bits Label];
    Case = 6, "case", Plain, [] <- [I32];
    Continue = 7, "continue", Plain, [] <- [];
    ContinueC = 8, "continuec", Test, [] <- [Bits];
    Cut = 9, "cut", Plain, [] <- [];
    Default = 10, "default", Plain, [] <- [];
    DerivRtx = 11, "deriv_rtx", Plain, [F32] <- [F32];
    DerivRty = 12, "deriv_rty", Plain, [F32] <- [F32];
    Discard = 13, "discard", Test, [] <- [Bits];
    Div = 14, "div", Plain, [F32] <- [F32 F32];
    Dp2 = 15, "dp2", Plain, [F32] <- [F32 F32];
    Dp3 = 16, "dp3", Plain, [F32] <- [F32 F32];
    Dp4 = 17, "dp4", Plain, [F32] <- [F32 F32];
    Else = 18, "else", Plain, [] <- [];
    Emit = 19, "emit", Plain, [] <- [];
    EmitThenCut = 20, "emit_then_cut", Plain, [] <- [];
    EndIf = 21, "endif", Plain, [] <- [];
    EndLoop = 22, "endloop", Plain, [] <- [];
    EndSwitch = 23, "endswitch", Plain, [] <- [];
    Eq = 24, "eq", Plain, [U32] <- [F32 F32];
    Exp = 25, "exp", Plain, [F32] <- [F32];
    Frc = 26, "frc", Plain, [F32] <- [F32];
    FtoI = 27, "ftoi", Plain, [I32] <- [F32];
    FtoU = 28, "ftou", Plain, [U32] <- [F32];
    Ge = 29, "ge", Plain, [U32] <- [F32 F32];
    IAdd = 30, "iadd", Plain, [I32] <- [I32 I32];
    If = 31, "if", Test, [] <- [Bits];
    IEq = 32, "ieq", Plain, [U32] <- [I32 I32];
    IGe = 33, "ige", Plain, [U32] <- [I32 I32];
    ILt = 34, "ilt", Plain, [U32] <- [I32 I32];
    IMad = 35, "imad", Plain, [I32] <- [I32 I32 I32];
    IMax = 36, "imax", Plain, [I32] <- [I32 I32];
    IMin = 37, "imin", Plain, [I32] <- [I32 I32];
    IMul = 38, "imul", Plain, [I32 I32] <- [I32 I32];
    INe = 39, "ine", Plain, [U32] <- [I32 I32];
    INeg = 40, "ineg", Plain, [I32] <- [I32];
    IShl = 41, "ishl", Plain, [I32] <- [I32 I32];
    IShr = 42, "ishr", Plain, [I32] <- [I32 I32];
    ItoF = 43, "itof", Plain, [F32] <- [I32];
    Label = 44, "label", Plain, [] <- [Label];
    Ld = 45, "ld", Plain, [Bits] <- [I32 Resource];
    LdMs = 46, "ldms", Plain, [Bits] <- [I32 Resource I32];
    Log = 47, "log", Plain, [F32] <- [F32];
    Loop = 48, "loop", Plain, [] <- [];
    Lt = 49, "lt", Plain, [U32] <- [F32 F32];
    Mad = 50, "mad", Plain, [F32] <- [F32 F32 F32];
    Min = 51, "min", Plain, [F32] <- [F32 F32];
    Max = 52, "max", Plain, [F32] <- [F32 F32];
    CustomData = 53, "customdata", CustomData, [] <- [];
    Mov = 54, "mov", Plain, [Bits] <- [Bits];
    MovC = 55, "movc", Plain, [Bits] <- [Bits Bits Bits];
    Mul = 56, "mul", Plain, [F32] <- [F32 F32];
    Ne = 57, "ne", Plain, [U32] <- [F32 F32];
    Nop = 58, "nop", Plain, [] <- [];
    Not = 59, "not", Plain, [U32] <- [U32];
    Or = 60, "or", Plain, [U32] <- [U32 U32];
    ResInfo = 61, "resinfo", ResInfo, [Bits] <- [U32 Resource];
    Ret = 62, "ret", Plain, [] <- [];
    RetC = 63, "retc", Test, [] <- [Bits];
    RoundNe = 64, "round_ne", Plain, [F32] <- [F32];
    RoundNi = 65, "round_ni", Plain, [F32] <- [F32];
    RoundPi = 66, "round_pi", Plain, [F32] <- [F32];
    RoundZ = 67, "round_z", Plain, [F32] <- [F32];
    Rsq = 68, "rsq", Plain, [F32] <- [F32];
    Sample = 69, "sample", Plain, [Bits] <- [F32 Resource Sampler];
    SampleC = 70, "sample_c", Plain, [F32] <- [F32 Resource Sampler F32];
    SampleCLz = 71, "sample_c_lz", Plain, [F32] <- [F32 Resource Sampler F32];
    SampleL = 72, "sample_l", Plain, [Bits] <- [F32 Resource Sampler F32];
    SampleD = 73, "sample_d", Plain, [Bits] <- [F32 Resource Sampler F32 F32];
    SampleB = 74, "sample_b", Plain, [Bits] <- [F32 Resource Sampler F32];
    Sqrt = 75, "sqrt", Plain, [F32] <- [F32];
    Switch = 76, "switch", Plain, [] <- [I32];
    SinCos = 77, "sincos", Plain, [F32 F32] <- [F32];
    UDiv = 78, "udiv", Plain, [U32 U32] <- [U32 U32];
    ULt = 79, "ult", Plain, [U32] <- [U32 U32];
    UGe = 80, "uge", Plain, [U32] <- [U32 U32];
    UMul = 81, "umul", Plain, [U32 U32] <- [U32 U32];
    UMad = 82, "umad", Plain, [U32] <- [U32 U32 U32];
    UMax = 83, "umax", Plain, [U32] <- [U32 U32];
    UMin = 84, "umin", Plain, [U32] <- [U32 U32];
    UShr = 85, "ushr", Plain, [U32] <- [U32 U32];
    UtoF = 86, "utof", Plain, [F32] <- [U32];
    Xor = 87, "xor", Plain, [U32] <- [U32 U32];
    DclResource = 88, "dcl_resource", Declaration, [] <- [];
    DclConstantBuffer = 89, "dcl_constantbuffer", Declaration, [] <- [];
    DclSampler = 90, "dcl_sampler", Declaration, [] <- [];
    DclIndexRange = 91, "dcl_indexrange", Declaration, [] <- [];
    DclOutputTopology = 92, "dcl_outputtopology", Declaration, [] <- [];
    DclInputPrimitive = 93, "dcl_inputprimitive", Declaration, [] <- [];
    DclMaxOutputVertexCount = 94, "dcl_maxout", Declaration, [] <- [];
    DclInput = 95, "dcl_input", Declaration, [] <- [];
    DclInputSgv = 96, "dcl_input_sgv", Declaration, [] <- [];
    DclInputSiv = 97, "dcl_input_siv", Declaration, [] <- [];
    DclInputPs = 98, "dcl_input_ps", Declaration, [] <- [];
    DclInputPsSgv = 99, "dcl_input_ps_sgv", Declaration, [] <- [];
    DclInputPsSiv = 100, "dcl_input_ps_siv", Declaration, [] <- [];
    DclOutput = 101, "dcl_output", Declaration, [] <- [];
    DclOutputSgv = 102, "dcl_output_sgv", Declaration, [] <- [];
    DclOutputSiv = 103, "dcl_output_siv", Declaration, [] <- [];
    DclTemps = 104, "dcl_temps", Declaration, [] <- [];
    DclIndexableTemp = 105, "dcl_indexableTemp", Declaration, [] <- [];
    DclGlobalFlags = 106, "dcl_globalFlags", Declaration, [] <- [];
    Lod = 108, "lod", Plain, [F32] <- [F32 Resource Sampler];
    Gather4 = 109, "gather4", Plain, [Bits] <- [F32 Resource Sampler];
    SamplePos = 110, "samplepos", Plain, [F32] <- [Resource U32];
    SampleInfo = 111, "sampleinfo", SampleInfo, [Bits] <- [Resource];
    HsDecls = 113, "hs_decls", Plain, [] <- [];
    HsControlPointPhase = 114, "hs_control_point_phase", Plain, [] <- [];
    HsForkPhase = 115, "hs_fork_phase", Plain, [] <- [];
    HsJoinPhase = 116, "hs_join_phase", Plain, [] <- [];
    EmitStream = 117, "emit_stream", Plain, [] <- [Stream];
    CutStream = 118, "cut_stream", Plain, [] <- [Stream];
    EmitThenCutStream = 119, "emit_then_cut_stream", Plain, [] <- [Stream];
    InterfaceCall = 120, "fcall", InterfaceCall, [] <- [Interface];
    BufInfo = 121, "bufinfo", Plain, [U32] <- [Resource];
    DerivRtxCoarse = 122, "deriv_rtx_coarse", Plain, [F32] <- [F32];
    DerivRtxFine = 123, "deriv_rtx_fine", Plain, [F32] <- [F32];
    DerivRtyCoarse = 124, "deriv_rty_coarse", Plain, [F32] <- [F32];
    DerivRtyFine = 125, "deriv_rty_fine", Plain, [F32] <- [F32];
    Gather4C = 126, "gather4_c", Plain, [F32] <- [F32 Resource Sampler F32];
    Gather4Po = 127, "gather4_po", Plain, [Bits] <- [F32 I32 Resource Sampler];
    Gather4PoC = 128, "gather4_po_c", Plain, [F32] <- [F32 I32 Resource Sampler F32];
    Rcp = 129, "rcp", Plain, [F32] <- [F32];
    F32toF16 = 130, "f32tof16", Plain, [U32] <- [F32];
    F16toF32 = 131, "f16tof32", Plain, [F32] <- [U32];
    UAddC = 132, "uaddc", Plain, [U32 U32] <- [U32 U32];
    USubB = 133, "usubb", Plain, [U32 U32] <- [U32 U32];
    CountBits = 134, "countbits", Plain, [U32] <- [U32];
    FirstBitHi = 135, "firstbit_hi", Plain, [U32] <- [U32];
    FirstBitLo = 136, "firstbit_lo", Plain, [U32] <- [U32];
    FirstBitShi = 137, "firstbit_shi", Plain, [U32] <- [I32];
    UBfe = 138, "ubfe", Plain, [U32] <- [U32 U32 U32];
    IBfe = 139, "ibfe", Plain, [I32] <- [U32 U32 I32];
    Bfi = 140, "bfi", Plain, [U32] <- [U32 U32 U32 U32];
    BfRev = 141, "bfrev", Plain, [U32] <- [U32];
    SwapC = 142, "swapc", Plain, [Bits Bits] <- [Bits Bits Bits];
    DclStream = 143, "dcl_stream", Declaration, [] <- [];
    DclFunctionBody = 144, "dcl_function_body", Declaration, [] <- [];
    DclFunctionTable = 145, "dcl_function_table", Declaration, [] <- [];
    DclInterface = 146, "dcl_interface", Declaration, [] <- [];
    DclInputControlPointCount = 147, "dcl_input_control_point_count", Declaration, [] <- [];
    DclOutputControlPointCount = 148, "dcl_output_control_point_count", Declaration, [] <- [];
    DclTessDomain = 149, "dcl_tessellator_domain", Declaration, [] <- [];
    DclTessPartitioning = 150, "dcl_tessellator_partitioning", Declaration, [] <- [];
    DclTessOutputPrimitive = 151, "dcl_tessellator_output_primitive", Declaration, [] <- [];
    DclHsMaxTessFactor = 152, "dcl_hs_max_tessfactor", Declaration, [] <- [];
    DclHsForkPhaseInstanceCount = 153, "dcl_hs_fork_phase_instance_count", Declaration, [] <- [];
    DclHsJoinPhaseInstanceCount = 154, "dcl_hs_join_phase_instance_count", Declaration, [] <- [];
    DclThreadGroup = 155, "dcl_thread_group", Declaration, [] <- [];
    DclUavTyped = 156, "dcl_uav_typed", Declaration, [] <- [];
    DclUavRaw = 157, "dcl_uav_raw", Declaration, [] <- [];
    DclUavStructured = 158, "dcl_uav_structured", Declaration, [] <- [];
    DclTgsmRaw = 159, "dcl_tgsm_raw", Declaration, [] <- [];
    DclTgsmStructured = 160, "dcl_tgsm_structured", Declaration, [] <- [];
    DclResourceRaw = 161, "dcl_resource_raw", Declaration, [] <- [];
    DclResourceStructured = 162, "dcl_resource_structured", Declaration, [] <- [];
    LdUavTyped = 163, "ld_uav_typed", Plain, [Bits] <- [I32 Resource];
    StoreUavTyped = 164, "store_uav_typed", Plain, [Memory] <- [I32 Bits];
    LdRaw = 165, "ld_raw", Plain, [Bits] <- [U32 Memory];
    StoreRaw = 166, "store_raw", Plain, [Memory] <- [U32 Bits];
    LdStructured = 167, "ld_structured", Plain, [Bits] <- [U32 U32 Memory];
    StoreStructured = 168, "store_structured", Plain, [Memory] <- [U32 U32 Bits];
    AtomicAnd = 169, "atomic_and", Plain, [Memory] <- [I32 U32];
    AtomicOr = 170, "atomic_or", Plain, [Memory] <- [I32 U32];
    AtomicXor = 171, "atomic_xor", Plain, [Memory] <- [I32 U32];
    AtomicCmpStore = 172, "atomic_cmp_store", Plain, [Memory] <- [I32 U32 U32];
    AtomicIAdd = 173, "atomic_iadd", Plain, [Memory] <- [I32 I32];
    AtomicIMax = 174, "atomic_imax", Plain, [Memory] <- [I32 I32];
    AtomicIMin = 175, "atomic_imin", Plain, [Memory] <- [I32 I32];
    AtomicUMax = 176, "atomic_umax", Plain, [Memory] <- [I32 U32];
    AtomicUMin = 177, "atomic_umin", Plain, [Memory] <- [I32 U32];
    ImmAtomicAlloc = 178, "imm_atomic_alloc", Plain, [U32 Memory] <- [];
    ImmAtomicConsume = 179, "imm_atomic_consume", Plain, [U32 Memory] <- [];
    ImmAtomicIAdd = 180, "imm_atomic_iadd", Plain, [I32 Memory] <- [I32 I32];
    ImmAtomicAnd = 181, "imm_atomic_and", Plain, [U32 Memory] <- [I32 U32];
    ImmAtomicOr = 182, "imm_atomic_or", Plain, [U32 Memory] <- [I32 U32];
    ImmAtomicXor = 183, "imm_atomic_xor", Plain, [U32 Memory] <- [I32 U32];
    ImmAtomicExch = 184, "imm_atomic_exch", Plain, [U32 Memory] <- [I32 U32];
    ImmAtomicCmpExch = 185, "imm_atomic_cmp_exch", Plain, [U32 Memory] <- [I32 U32 U32];
    ImmAtomicIMax = 186, "imm_atomic_imax", Plain, [I32 Memory] <- [I32 I32];
    ImmAtomicIMin = 187, "imm_atomic_imin", Plain, [I32 Memory] <- [I32 I32];
    ImmAtomicUMax = 188, "imm_atomic_umax", Plain, [U32 Memory] <- [I32 U32];
    ImmAtomicUMin = 189, "imm_atomic_umin", Plain, [U32 Memory] <- [I32 U32];
    Sync = 190, "sync", Sync, [] <- [];
    DAdd = 191, "dadd", Plain, [F64] <- [F64 F64];
    DMax = 192, "dmax", Plain, [F64] <- [F64 F64];
    DMin = 193, "dmin", Plain, [F64] <- [F64 F64];
    DMul = 194, "dmul", Plain, [F64] <- [F64 F64];
    DEq = 195, "deq", Plain, [U32] <- [F64 F64];
    DGe = 196, "dge", Plain, [U32] <- [F64 F64];
    DLt = 197, "dlt", Plain, [U32] <- [F64 F64];
    DNe = 198, "dne", Plain, [U32] <- [F64 F64];
    DMov = 199, "dmov", Plain, [F64] <- [F64];
    DMovC = 200, "dmovc", Plain, [F64] <- [Bits F64 F64];
    DtoF = 201, "dtof", Plain, [F32] <- [F64];
    FtoD = 202, "ftod", Plain, [F64] <- [F32];
    EvalSnapped = 203, "eval_snapped", Plain, [F32] <- [F32 I32];
    EvalSampleIndex = 204, "eval_sample_index", Plain, [F32] <- [F32 I32];
    EvalCentroid = 205, "eval_centroid", Plain, [F32] <- [F32];
    DclGsInstanceCount = 206, "dcl_gsinstances", Declaration, [] <- [];
    Abort = 207, "abort", Plain, [] <- [];
    DebugBreak = 208, "debug_break", Plain, [] <- [];
    DDiv = 210, "ddiv", Plain, [F64] <- [F64 F64];
    DFma = 211, "dfma", Plain, [F64] <- [F64 F64 F64];
    DRcp = 212, "drcp", Plain, [F64] <- [F64];
    Msad = 213, "msad", Plain, [U32] <- [U32 U32 U32];
    DtoI = 214, "dtoi", Plain, [I32] <- [F64];
    DtoU = 215, "dtou", Plain, [U32] <- [F64];
    ItoD = 216, "itod", Plain, [F64] <- [I32];
    UtoD = 217, "utod", Plain, [F64] <- [U32];
    Gather4Feedback = 219, "gather4_s", Plain, [Bits U32] <- [F32 Resource Sampler];
    Gather4CFeedback = 220, "gather4_c_s", Plain, [F32 U32] <- [F32 Resource Sampler F32];
    Gather4PoFeedback = 221, "gather4_po_s", Plain, [Bits U32] <- [F32 I32 Resource Sampler];
    Gather4PoCFeedback = 222, "gather4_po_c_s", Plain, [F32 U32] <- [F32 I32 Resource Sampler F32];
    LdFeedback = 223, "ld_s", Plain, [Bits U32] <- [I32 Resource];
    LdMsFeedback = 224, "ldms_s", Plain, [Bits U32] <- [I32 Resource I32];
    LdUavTypedFeedback = 225, "ld_uav_typed_s", Plain, [Bits U32] <- [I32 Resource];
    LdRawFeedback = 226, "ld_raw_s", Plain, [Bits U32] <- [U32 Memory];
    LdStructuredFeedback = 227, "ld_structured_s", Plain, [Bits U32] <- [U32 U32 Memory];
    SampleLFeedback = 228, "sample_l_s", Plain, [Bits U32] <- [F32 Resource Sampler F32];
    SampleCLzFeedback = 229, "sample_c_lz_s", Plain, [F32 U32] <- [F32 Resource Sampler F32];
    SampleClampFeedback = 230, "sample_cl_s", Plain, [Bits U32] <- [F32 Resource Sampler F32];
    SampleBClampFeedback = 231, "sample_b_cl_s", Plain, [Bits U32] <- [F32 Resource Sampler F32 F32];
    SampleDClampFeedback = 232, "sample_d_cl_s", Plain, [Bits U32] <- [F32 Resource Sampler F32 F32 F32];
    SampleCClampFeedback = 233, "sample_c_cl_s", Plain, [F32 U32] <- [F32 Resource Sampler F32 F32];
    CheckAccessFullyMapped = 234, "check_access_fully_mapped", Plain, [U32] <- [U32];
}
