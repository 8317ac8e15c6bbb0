//! The opcodes of the 2009 format. Freed numbers were reused later, so none is ever passed through.

/// Which names the text gives to opcodes. The tokens do not tell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mnemonics {
    /// Those of Mesa's `gallium-0.1` branch, such as `LERP` and `BGNLOOP2`.
    #[default]
    Gallium01,
    /// Those of Mesa 7.6, such as `LRP` and `BGNLOOP`.
    Mesa76,
}

/// Each row has the branch's name, the number, the operand counts, Mesa 7.6's name if that differs, and the
/// opcode of the modern model with the same meaning, if there is one.
macro_rules! opcodes {
    ($($name:ident $text:literal = $number:literal, $dst:literal / $src:literal $(, $short:literal)? $(=> $modern:ident)?;)*) => {
        shader_common::open_enum! {
            /// An operation of the 2009 format.
            pub struct Opcode(u8) { $($name = $number => $text,)* }
        }

        impl Opcode {
            /// The numbers of destinations and of sources.
            pub const fn operand_counts(self) -> Option<(usize, usize)> {
                match self { $(Self::$name => Some(($dst, $src)),)* _ => None }
            }

            /// The name in one of the two sets.
            pub const fn mnemonic(self, set: Mnemonics) -> Option<&'static str> {
                match (set, self) {
                    $($((Mnemonics::Mesa76, Self::$name) => Some($short),)?)*
                    _ => self.name(),
                }
            }

            pub(super) const fn modern(self) -> Option<crate::Opcode> {
                match self { $($(Self::$name => Some(crate::Opcode::$modern),)?)* _ => None }
            }
        }
    };
}

crate::bits::newtype_fields!(Opcode);

impl Opcode {
    /// Whether the text shows a label after it.
    pub(super) const fn has_label(self) -> bool {
        matches!(
            self,
            Self::IF | Self::ELSE | Self::CAL | Self::BGNLOOP2 | Self::ENDLOOP2
        )
    }

    /// The modern opcode that nests in the same way, even where the meaning has no modern form.
    pub(super) fn nests_like(self) -> crate::Opcode {
        match self {
            Self::LOOP | Self::REP => crate::Opcode::BGNLOOP,
            Self::ENDLOOP | Self::ENDREP => crate::Opcode::ENDLOOP,
            Self::IFC => crate::Opcode::IF,
            _ => self.modern().unwrap_or_default(),
        }
    }
}

opcodes! {
    ARL "ARL" = 0, 1 / 1 => ARL;
    MOV "MOV" = 1, 1 / 1 => MOV;
    LIT "LIT" = 2, 1 / 1 => LIT;
    RCP "RCP" = 3, 1 / 1 => RCP;
    RSQ "RSQ" = 4, 1 / 1 => RSQ;
    EXP "EXP" = 5, 1 / 1 => EXP;
    LOG "LOG" = 6, 1 / 1 => LOG;
    MUL "MUL" = 7, 1 / 2 => MUL;
    ADD "ADD" = 8, 1 / 2 => ADD;
    DP3 "DP3" = 9, 1 / 2 => DP3;
    DP4 "DP4" = 10, 1 / 2 => DP4;
    DST "DST" = 11, 1 / 2 => DST;
    MIN "MIN" = 12, 1 / 2 => MIN;
    MAX "MAX" = 13, 1 / 2 => MAX;
    SLT "SLT" = 14, 1 / 2 => SLT;
    SGE "SGE" = 15, 1 / 2 => SGE;
    MAD "MAD" = 16, 1 / 3 => MAD;
    SUB "SUB" = 17, 1 / 2 => SUB;
    LERP "LERP" = 18, 1 / 3, "LRP" => LRP;
    CND "CND" = 19, 1 / 3 => CND;
    CND0 "CND0" = 20, 1 / 3 => CND0;
    DOT2ADD "DOT2ADD" = 21, 1 / 3, "DP2A" => DP2A;
    INDEX "INDEX" = 22, 1 / 2;
    NEGATE "NEGATE" = 23, 1 / 1;
    FRAC "FRAC" = 24, 1 / 1, "FRC" => FRC;
    CLAMP "CLAMP" = 25, 1 / 3 => CLAMP;
    FLOOR "FLOOR" = 26, 1 / 1, "FLR" => FLR;
    ROUND "ROUND" = 27, 1 / 1 => ROUND;
    EXPBASE2 "EXPBASE2" = 28, 1 / 1, "EX2" => EX2;
    LOGBASE2 "LOGBASE2" = 29, 1 / 1, "LG2" => LG2;
    POWER "POWER" = 30, 1 / 2, "POW" => POW;
    CROSSPRODUCT "CROSSPRODUCT" = 31, 1 / 2, "XPD" => XPD;
    MULTIPLYMATRIX "MULTIPLYMATRIX" = 32, 1 / 2;
    ABS "ABS" = 33, 1 / 1 => ABS;
    RCC "RCC" = 34, 1 / 1 => RCC;
    DPH "DPH" = 35, 1 / 2 => DPH;
    COS "COS" = 36, 1 / 1 => COS;
    DDX "DDX" = 37, 1 / 1 => DDX;
    DDY "DDY" = 38, 1 / 1 => DDY;
    KILP "KILP" = 39, 0 / 0 => KILL;
    PK2H "PK2H" = 40, 1 / 1 => PK2H;
    PK2US "PK2US" = 41, 1 / 1 => PK2US;
    PK4B "PK4B" = 42, 1 / 1 => PK4B;
    PK4UB "PK4UB" = 43, 1 / 1 => PK4UB;
    RFL "RFL" = 44, 1 / 2 => RFL;
    SEQ "SEQ" = 45, 1 / 2 => SEQ;
    SFL "SFL" = 46, 1 / 2 => SFL;
    SGT "SGT" = 47, 1 / 2 => SGT;
    SIN "SIN" = 48, 1 / 1 => SIN;
    SLE "SLE" = 49, 1 / 2 => SLE;
    SNE "SNE" = 50, 1 / 2 => SNE;
    STR "STR" = 51, 1 / 2 => STR;
    TEX "TEX" = 52, 1 / 2 => TEX;
    TXD "TXD" = 53, 1 / 4 => TXD;
    TXP "TXP" = 54, 1 / 2 => TXP;
    UP2H "UP2H" = 55, 1 / 1 => UP2H;
    UP2US "UP2US" = 56, 1 / 1 => UP2US;
    UP4B "UP4B" = 57, 1 / 1 => UP4B;
    UP4UB "UP4UB" = 58, 1 / 1 => UP4UB;
    X2D "X2D" = 59, 1 / 3 => X2D;
    ARA "ARA" = 60, 1 / 1;
    ARR "ARR" = 61, 1 / 1 => ARR;
    BRA "BRA" = 62, 0 / 1;
    CAL "CAL" = 63, 0 / 0 => CAL;
    RET "RET" = 64, 0 / 0 => RET;
    SSG "SSG" = 65, 1 / 1 => SSG;
    CMP "CMP" = 66, 1 / 3 => CMP;
    SCS "SCS" = 67, 1 / 1 => SCS;
    TXB "TXB" = 68, 1 / 2 => TXB;
    NRM "NRM" = 69, 1 / 1 => NRM;
    DIV "DIV" = 70, 1 / 2 => DIV;
    DP2 "DP2" = 71, 1 / 2 => DP2;
    TXL "TXL" = 72, 1 / 2 => TXL;
    BRK "BRK" = 73, 0 / 0 => BRK;
    IF "IF" = 74, 0 / 1 => IF;
    LOOP "LOOP" = 75, 1 / 1, "BGNFOR";
    REP "REP" = 76, 0 / 1;
    ELSE "ELSE" = 77, 0 / 0 => ELSE;
    ENDIF "ENDIF" = 78, 0 / 0 => ENDIF;
    ENDLOOP "ENDLOOP" = 79, 0 / 0, "ENDFOR";
    ENDREP "ENDREP" = 80, 0 / 0;
    PUSHA "PUSHA" = 81, 0 / 1;
    POPA "POPA" = 82, 1 / 0;
    CEIL "CEIL" = 83, 1 / 1 => CEIL;
    I2F "I2F" = 84, 1 / 1 => I2F;
    NOT "NOT" = 85, 1 / 1 => NOT;
    TRUNC "TRUNC" = 86, 1 / 1 => TRUNC;
    SHL "SHL" = 87, 1 / 2 => SHL;
    SHR "SHR" = 88, 1 / 2 => ISHR;
    AND "AND" = 89, 1 / 2 => AND;
    OR "OR" = 90, 1 / 2 => OR;
    MOD "MOD" = 91, 1 / 2 => MOD;
    XOR "XOR" = 92, 1 / 2 => XOR;
    SAD "SAD" = 93, 1 / 3;
    TXF "TXF" = 94, 1 / 2 => TXF;
    TXQ "TXQ" = 95, 1 / 2 => TXQ;
    CONT "CONT" = 96, 0 / 0 => CONT;
    EMIT "EMIT" = 97, 0 / 0 => EMIT;
    ENDPRIM "ENDPRIM" = 98, 0 / 0 => ENDPRIM;
    BGNLOOP2 "BGNLOOP2" = 99, 0 / 0, "BGNLOOP" => BGNLOOP;
    BGNSUB "BGNSUB" = 100, 0 / 0 => BGNSUB;
    ENDLOOP2 "ENDLOOP2" = 101, 0 / 0, "ENDLOOP" => ENDLOOP;
    ENDSUB "ENDSUB" = 102, 0 / 0 => ENDSUB;
    NOISE1 "NOISE1" = 103, 1 / 1;
    NOISE2 "NOISE2" = 104, 1 / 1;
    NOISE3 "NOISE3" = 105, 1 / 1;
    NOISE4 "NOISE4" = 106, 1 / 1;
    NOP "NOP" = 107, 0 / 0 => NOP;
    M4X3 "M4X3" = 108, 1 / 2;
    M3X4 "M3X4" = 109, 1 / 2;
    M3X3 "M3X3" = 110, 1 / 2;
    M3X2 "M3X2" = 111, 1 / 2;
    NRM4 "NRM4" = 112, 1 / 1 => NRM4;
    CALLNZ "CALLNZ" = 113, 0 / 1;
    IFC "IFC" = 114, 0 / 1;
    BREAKC "BREAKC" = 115, 0 / 1;
    KIL "KIL" = 116, 0 / 1 => KILL_IF;
    END "END" = 117, 0 / 0 => END;
    SWZ "SWZ" = 118, 1 / 1 => MOV;
}
