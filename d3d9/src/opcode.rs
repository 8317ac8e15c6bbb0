//! The instruction set, in the one table that decoding, encoding, printing, parsing and checking read.

use std::fmt;

use crate::{Model, ShaderType, Version};

/// An opcode's row in the table.
#[derive(Debug)]
pub struct OpcodeInfo {
    /// The mnemonic, without a comparison or modifiers.
    pub name: &'static str,
    /// Its number in `D3DSHADER_INSTRUCTION_OPCODE_TYPE`.
    pub code: u16,
    /// Whether its first operand is a destination.
    pub has_destination: bool,
    sources: u8,
    vertex_models: Option<(Model, Model)>,
    pixel_models: Option<(Model, Model)>,
}

macro_rules! opcodes {
    (@models) => { None };
    (@models $first:ident) => { Some((Model::$first, Model::V3Sw)) };
    (@models $first:ident $last:ident) => { Some((Model::$first, Model::$last)) };
    ($($opcode:ident = $code:literal $name:literal, $destinations:literal <- $sources:literal,
        vs [$($vertex:ident)*] ps [$($pixel:ident)*];)*) => {
        /// What an instruction does. Forms that share a number but not a mnemonic are kept apart.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Opcode { $(#[doc = concat!("`", $name, "`.")] $opcode,)* }

        const TABLE: &[OpcodeInfo] = &[$(OpcodeInfo {
            name: $name,
            code: $code,
            has_destination: $destinations == 1,
            sources: $sources,
            vertex_models: opcodes!(@models $($vertex)*),
            pixel_models: opcodes!(@models $($pixel)*),
        }),*];

        impl Opcode {
            /// Every opcode.
            pub const ALL: &[Self] = &[$(Self::$opcode),*];
        }
    };
}

// The number, the mnemonic, destinations <- sources, then each stage's first model and perhaps its last.
opcodes! {
    Nop          =  0 "nop",          0 <- 0, vs [V1_0] ps [V1_0];
    Mov          =  1 "mov",          1 <- 1, vs [V1_0] ps [V1_0];
    Add          =  2 "add",          1 <- 2, vs [V1_0] ps [V1_0];
    Sub          =  3 "sub",          1 <- 2, vs [V1_0] ps [V1_0];
    Mad          =  4 "mad",          1 <- 3, vs [V1_0] ps [V1_0];
    Mul          =  5 "mul",          1 <- 2, vs [V1_0] ps [V1_0];
    Rcp          =  6 "rcp",          1 <- 1, vs [V1_0] ps [V2_0];
    Rsq          =  7 "rsq",          1 <- 1, vs [V1_0] ps [V2_0];
    Dp3          =  8 "dp3",          1 <- 2, vs [V1_0] ps [V1_0];
    Dp4          =  9 "dp4",          1 <- 2, vs [V1_0] ps [V1_2];
    Min          = 10 "min",          1 <- 2, vs [V1_0] ps [V2_0];
    Max          = 11 "max",          1 <- 2, vs [V1_0] ps [V2_0];
    Slt          = 12 "slt",          1 <- 2, vs [V1_0] ps [];
    Sge          = 13 "sge",          1 <- 2, vs [V1_0] ps [];
    Exp          = 14 "exp",          1 <- 1, vs [V1_0] ps [V2_0];
    Log          = 15 "log",          1 <- 1, vs [V1_0] ps [V2_0];
    Lit          = 16 "lit",          1 <- 1, vs [V1_0] ps [];
    Dst          = 17 "dst",          1 <- 2, vs [V1_0] ps [];
    Lrp          = 18 "lrp",          1 <- 3, vs [V2_0] ps [V1_0];
    Frc          = 19 "frc",          1 <- 1, vs [V1_0] ps [V2_0];
    M4x4         = 20 "m4x4",         1 <- 2, vs [V1_0] ps [V2_0];
    M4x3         = 21 "m4x3",         1 <- 2, vs [V1_0] ps [V2_0];
    M3x4         = 22 "m3x4",         1 <- 2, vs [V1_0] ps [V2_0];
    M3x3         = 23 "m3x3",         1 <- 2, vs [V1_0] ps [V2_0];
    M3x2         = 24 "m3x2",         1 <- 2, vs [V1_0] ps [V2_0];
    Call         = 25 "call",         0 <- 1, vs [V2_0] ps [V2X];
    CallNz       = 26 "callnz",       0 <- 2, vs [V2_0] ps [V2X];
    Loop         = 27 "loop",         0 <- 2, vs [V2_0] ps [V3_0];
    Ret          = 28 "ret",          0 <- 0, vs [V2_0] ps [V2X];
    EndLoop      = 29 "endloop",      0 <- 0, vs [V2_0] ps [V3_0];
    Label        = 30 "label",        0 <- 1, vs [V2_0] ps [V2X];
    Dcl          = 31 "dcl",          1 <- 0, vs [V1_0] ps [V2_0];
    Pow          = 32 "pow",          1 <- 2, vs [V2_0] ps [V2_0];
    Crs          = 33 "crs",          1 <- 2, vs [V2_0] ps [V2_0];
    Sgn          = 34 "sgn",          1 <- 3, vs [V2_0] ps [];
    Abs          = 35 "abs",          1 <- 1, vs [V2_0] ps [V2_0];
    Nrm          = 36 "nrm",          1 <- 1, vs [V2_0] ps [V2_0];
    SinCos       = 37 "sincos",       1 <- 3, vs [V2_0] ps [V2_0];
    Rep          = 38 "rep",          0 <- 1, vs [V2_0] ps [V2X];
    EndRep       = 39 "endrep",       0 <- 0, vs [V2_0] ps [V2X];
    If           = 40 "if",           0 <- 1, vs [V2_0] ps [V2X];
    IfCompare    = 41 "if",           0 <- 2, vs [V2X]  ps [V2X];
    Else         = 42 "else",         0 <- 0, vs [V2_0] ps [V2X];
    EndIf        = 43 "endif",        0 <- 0, vs [V2_0] ps [V2X];
    Break        = 44 "break",        0 <- 0, vs [V2X]  ps [V2X];
    BreakCompare = 45 "break",        0 <- 2, vs [V2X]  ps [V2X];
    Mova         = 46 "mova",         1 <- 1, vs [V2_0] ps [];
    DefB         = 47 "defb",         1 <- 0, vs [V2_0] ps [V2X];
    DefI         = 48 "defi",         1 <- 0, vs [V2_0] ps [V2X];
    TexCrd       = 64 "texcrd",       1 <- 1, vs []     ps [V1_4 V1_4];
    TexCoord     = 64 "texcoord",     1 <- 0, vs []     ps [V1_0 V1_3];
    TexKill      = 65 "texkill",      1 <- 0, vs []     ps [V1_0];
    TexLd        = 66 "texld",        1 <- 2, vs []     ps [V1_4];
    TexLdP       = 66 "texldp",       1 <- 2, vs []     ps [V2_0];
    TexLdB       = 66 "texldb",       1 <- 2, vs []     ps [V2_0];
    Tex          = 66 "tex",          1 <- 0, vs []     ps [V1_0 V1_3];
    TexBem       = 67 "texbem",       1 <- 1, vs []     ps [V1_0 V1_3];
    TexBemL      = 68 "texbeml",      1 <- 1, vs []     ps [V1_0 V1_3];
    TexReg2Ar    = 69 "texreg2ar",    1 <- 1, vs []     ps [V1_0 V1_3];
    TexReg2Gb    = 70 "texreg2gb",    1 <- 1, vs []     ps [V1_0 V1_3];
    TexM3x2Pad   = 71 "texm3x2pad",   1 <- 1, vs []     ps [V1_0 V1_3];
    TexM3x2Tex   = 72 "texm3x2tex",   1 <- 1, vs []     ps [V1_0 V1_3];
    TexM3x3Pad   = 73 "texm3x3pad",   1 <- 1, vs []     ps [V1_0 V1_3];
    TexM3x3Tex   = 74 "texm3x3tex",   1 <- 1, vs []     ps [V1_0 V1_3];
    TexM3x3Spec  = 76 "texm3x3spec",  1 <- 2, vs []     ps [V1_0 V1_3];
    TexM3x3VSpec = 77 "texm3x3vspec", 1 <- 1, vs []     ps [V1_0 V1_3];
    ExpP         = 78 "expp",         1 <- 1, vs [V1_0] ps [];
    LogP         = 79 "logp",         1 <- 1, vs [V1_0] ps [];
    Cnd          = 80 "cnd",          1 <- 3, vs []     ps [V1_0 V1_4];
    Def          = 81 "def",          1 <- 0, vs [V1_0] ps [V1_0];
    TexReg2Rgb   = 82 "texreg2rgb",   1 <- 1, vs []     ps [V1_2 V1_3];
    TexDp3Tex    = 83 "texdp3tex",    1 <- 1, vs []     ps [V1_2 V1_3];
    TexM3x2Depth = 84 "texm3x2depth", 1 <- 1, vs []     ps [V1_3 V1_3];
    TexDp3       = 85 "texdp3",       1 <- 1, vs []     ps [V1_2 V1_3];
    TexM3x3      = 86 "texm3x3",      1 <- 1, vs []     ps [V1_2 V1_3];
    TexDepth     = 87 "texdepth",     1 <- 0, vs []     ps [V1_4 V1_4];
    Cmp          = 88 "cmp",          1 <- 3, vs []     ps [V1_2];
    Bem          = 89 "bem",          1 <- 2, vs []     ps [V1_4 V1_4];
    Dp2Add       = 90 "dp2add",       1 <- 3, vs []     ps [V2_0];
    Dsx          = 91 "dsx",          1 <- 1, vs []     ps [V2X];
    Dsy          = 92 "dsy",          1 <- 1, vs []     ps [V2X];
    TexLdd       = 93 "texldd",       1 <- 4, vs []     ps [V2X];
    Setp         = 94 "setp",         1 <- 2, vs [V2X]  ps [V2X];
    TexLdl       = 95 "texldl",       1 <- 2, vs [V3_0] ps [V3_0];
    BreakP       = 96 "breakp",       0 <- 1, vs [V2X]  ps [V2X];
    Phase    = 0xfffd "phase",        0 <- 0, vs []     ps [V1_4 V1_4];
}

/// By the low byte of its number, the first opcode of the table that has it.
static BY_LOW_BYTE: [Option<Opcode>; 256] = {
    let mut opcodes = [None; 256];
    let mut row = TABLE.len();
    while row > 0 {
        row -= 1;
        opcodes[TABLE[row].code as u8 as usize] = Some(Opcode::ALL[row]);
    }
    opcodes
};

const CONTROL_PROJECT: u8 = 1;
const CONTROL_BIAS: u8 = 2;

impl Opcode {
    /// Its row in the table.
    #[inline]
    pub const fn info(self) -> &'static OpcodeInfo {
        &TABLE[self as usize]
    }

    /// The opcode of an instruction token.
    #[inline]
    pub(crate) fn from_token(token: u32, version: Version) -> Option<Self> {
        let first = BY_LOW_BYTE[usize::from(token as u8)].filter(|it| it.info().code == token as u16)?;
        Some(match (first, (token >> 16) as u8) {
            (Self::TexCrd, _) if version.model < Model::V1_4 => Self::TexCoord,
            (Self::TexLd, _) if version.model < Model::V1_4 => Self::Tex,
            (Self::TexLd, _) if version.model == Model::V1_4 => Self::TexLd,
            (Self::TexLd, CONTROL_PROJECT) => Self::TexLdP,
            (Self::TexLd, CONTROL_BIAS) => Self::TexLdB,
            _ => first,
        })
    }

    /// The control byte that tells it from the others with its number.
    pub(crate) const fn control(self) -> u8 {
        match self {
            Self::TexLdP => CONTROL_PROJECT,
            Self::TexLdB => CONTROL_BIAS,
            _ => 0,
        }
    }

    /// How many sources it has in a model.
    #[inline]
    pub fn sources(self, model: Model) -> u8 {
        match self {
            Self::TexLd if model == Model::V1_4 => 1,
            Self::SinCos if model >= Model::V3_0 => 1,
            _ => self.info().sources,
        }
    }

    /// Whether `count` sources will do. All but the first of `sgn` and `sincos` mean nothing, and tools differ
    /// on whether to write them.
    #[inline]
    pub(crate) fn takes_sources(self, count: usize, model: Model) -> bool {
        count == usize::from(self.sources(model))
            || matches!((self, count), (Self::Sgn | Self::SinCos, 1 | 3)) && model.major() > 1
    }

    /// Whether a comparison follows its mnemonic.
    #[inline]
    pub const fn compares(self) -> bool {
        matches!(self, Self::IfCompare | Self::BreakCompare | Self::Setp)
    }

    /// Whether it is `dcl` or one of the `def`s.
    #[inline]
    pub const fn is_declaration(self) -> bool {
        matches!(self, Self::Dcl | Self::Def | Self::DefI | Self::DefB)
    }

    /// Whether its mnemonic starts with `tex`.
    #[inline]
    pub const fn is_texture_instruction(self) -> bool {
        matches!(self.info().name.as_bytes(), [b't', b'e', b'x', ..])
    }

    /// For a matrix instruction: the lanes of each dot product, and how many registers its second source spans.
    #[inline]
    pub const fn matrix(self) -> Option<(u8, u8)> {
        match self {
            Self::M4x4 => Some((4, 4)),
            Self::M4x3 => Some((4, 3)),
            Self::M3x4 => Some((3, 4)),
            Self::M3x3 => Some((3, 3)),
            Self::M3x2 => Some((3, 2)),
            _ => None,
        }
    }

    /// Whether a version has it.
    #[inline]
    pub fn exists_in(self, version: Version) -> bool {
        let models = match version.shader_type {
            ShaderType::Vertex => self.info().vertex_models,
            ShaderType::Pixel => self.info().pixel_models,
        };
        models.is_some_and(|(first, last)| (first..=last).contains(&version.model))
    }
}

impl fmt::Display for Opcode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.info().name)
    }
}
