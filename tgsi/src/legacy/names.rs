//! The enumerations of the 2009 format that differ from the modern ones.

use shader_common::open_enum;

open_enum! {
    /// The stage.
    pub struct Processor(u8) {
        FRAG = 0 => "FRAG",
        VERT = 1 => "VERT",
        GEOM = 2 => "GEOM",
    }
}

open_enum! {
    /// A register file. All but `LOOP` kept their numbers.
    pub struct File(u8) {
        NULL = 0 => "NULL",
        CONST = 1 => "CONST",
        IN = 2 => "IN",
        OUT = 3 => "OUT",
        TEMP = 4 => "TEMP",
        SAMP = 5 => "SAMP",
        ADDR = 6 => "ADDR",
        IMM = 7 => "IMM",
        LOOP = 8 => "LOOP",
    }
}

open_enum! {
    /// The shape of a texture. All but `UNKNOWN` kept their numbers.
    pub struct Target(u8) {
        UNKNOWN = 0 => "UNKNOWN",
        D1 = 1 => "1D",
        D2 = 2 => "2D",
        D3 = 3 => "3D",
        CUBE = 4 => "CUBE",
        RECT = 5 => "RECT",
        SHADOW1D = 6 => "SHADOW1D",
        SHADOW2D = 7 => "SHADOW2D",
        SHADOWRECT = 8 => "SHADOWRECT",
    }
}

open_enum! {
    /// How a result is clamped: not at all, to 0..1, or to -1..1.
    pub struct Saturate(u8) {
        NONE = 0 => "NONE",
        SAT = 1 => "SAT",
        SATNV = 2 => "SATNV",
    }
}

open_enum! {
    /// The least precision that an instruction needs.
    pub struct Precision(u8) {
        DEFAULT = 0 => "DEFAULT",
        FLOAT32 = 1 => "FLOAT32",
        FLOAT16 = 2 => "FLOAT16",
        FIXED12 = 3 => "FIXED12",
    }
}

open_enum! {
    /// A test of a condition register against zero. `TR` always passes and `FL` never does.
    pub struct Condition(u8) {
        GT = 0 => "GT",
        EQ = 1 => "EQ",
        LT = 2 => "LT",
        GE = 3 => "GE",
        LE = 4 => "LE",
        NE = 5 => "NE",
        TR = 6 => "TR",
        FL = 7 => "FL",
    }
}

open_enum! {
    /// What one lane of an extended swizzle gives: a lane of the source, 0.0 or 1.0.
    pub struct Selector(u8) {
        X = 0 => "x",
        Y = 1 => "y",
        Z = 2 => "z",
        W = 3 => "w",
        ZERO = 4 => "0",
        ONE = 5 => "1",
    }
}

open_enum! {
    /// The factor on a result: 1, 2, 4, 8, 1/2, 1/4 or 1/8.
    pub struct Modulate(u8) {
        X1 = 0 => "1X",
        X2 = 1 => "2X",
        X4 = 2 => "4X",
        X8 = 3 => "8X",
        D2 = 4 => "D2",
        D4 = 5 => "D4",
        D8 = 6 => "D8",
    }
}

crate::bits::newtype_fields!(
    Processor, File, Target, Saturate, Precision, Condition, Selector, Modulate
);
