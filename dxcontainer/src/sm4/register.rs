//! What an operand is made of: a kind of register, a choice of components and a modifier.

use std::fmt;

use shader_common::{Mask, Swizzle};

macro_rules! operand_kinds {
    ($($name:ident = $code:literal, $text:literal;)*) => {
        /// A register file, a special register, or an immediate.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
        #[repr(u8)]
        pub enum OperandKind {
            $(#[doc = concat!("`", $text, "`.")] $name = $code,)*
        }

        impl OperandKind {
            /// Every kind, by rising number.
            pub const ALL: &'static [Self] = &[$(Self::$name),*];

            /// The kind with this number in bits 19:12 of an operand word.
            #[inline(always)]
            pub const fn from_code(code: u32) -> Option<Self> {
                match code { $($code => Some(Self::$name),)* _ => None }
            }

            /// The name in listings.
            pub const fn name(self) -> &'static str {
                match self { $(Self::$name => $text,)* }
            }
        }
    };
}

operand_kinds! {
    Temp = 0, "r";
    Input = 1, "v";
    Output = 2, "o";
    IndexableTemp = 3, "x";
    Immediate32 = 4, "l";
    Immediate64 = 5, "d";
    Sampler = 6, "s";
    Resource = 7, "t";
    ConstantBuffer = 8, "cb";
    ImmediateConstantBuffer = 9, "icb";
    Label = 10, "l";
    PrimitiveId = 11, "vPrim";
    Depth = 12, "oDepth";
    Null = 13, "null";
    Rasterizer = 14, "rasterizer";
    OutputCoverage = 15, "oMask";
    Stream = 16, "m";
    FunctionBody = 17, "fb";
    FunctionTable = 18, "ft";
    Interface = 19, "fp";
    FunctionInput = 20, "fi";
    FunctionOutput = 21, "fo";
    OutputControlPointId = 22, "vOutputControlPointID";
    ForkInstanceId = 23, "vForkInstanceID";
    JoinInstanceId = 24, "vJoinInstanceID";
    InputControlPoint = 25, "vicp";
    OutputControlPoint = 26, "vocp";
    PatchConstant = 27, "vpc";
    DomainPoint = 28, "vDomain";
    This = 29, "this";
    Uav = 30, "u";
    SharedMemory = 31, "g";
    ThreadId = 32, "vThreadID";
    ThreadGroupId = 33, "vThreadGroupID";
    ThreadIdInGroup = 34, "vThreadIDInGroup";
    InputCoverage = 35, "vCoverage";
    ThreadIdInGroupFlattened = 36, "vThreadIDInGroupFlattened";
    GsInstanceId = 37, "vGSInstanceID";
    DepthGreaterEqual = 38, "oDepthGE";
    DepthLessEqual = 39, "oDepthLE";
    CycleCounter = 40, "vCycleCounter";
    StencilRef = 41, "oStencilRef";
    InnerCoverage = 42, "vInnerCoverage";
}

impl OperandKind {
    /// Whether the operand holds values and names no register.
    #[inline]
    pub const fn is_immediate(self) -> bool {
        matches!(self, Self::Immediate32 | Self::Immediate64)
    }
}

impl fmt::Display for OperandKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// How many components an operand has, and which of them it uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Components {
    /// None, as in `s0` and `null`.
    None,
    /// One, as in `oDepth` and `l(1)`.
    Scalar,
    /// Four, of which these are written. An immediate of four components has an empty mask.
    Mask(Mask),
    /// Four, read in this order.
    Swizzle(Swizzle),
    /// Four, of which this one is read: 0 for x to 3 for w.
    Select(u8),
}

impl Components {
    /// The components, taken as those of a destination.
    #[inline]
    pub const fn mask(self) -> Mask {
        match self {
            Self::None => Mask::NONE,
            Self::Scalar => Mask::X,
            Self::Mask(mask) => mask,
            Self::Select(lane) => Mask::lane(lane),
            Self::Swizzle(swizzle) => {
                let [x, y, z, w] = swizzle.lanes();
                Mask::from_bits(1 << x | 1 << y | 1 << z | 1 << w)
            }
        }
    }

    /// The components, taken as those of a source. A single one is repeated; a mask moves nothing.
    #[inline]
    pub const fn swizzle(self) -> Swizzle {
        match self {
            Self::None | Self::Scalar => Swizzle::splat(0),
            Self::Mask(_) => Swizzle::IDENTITY,
            Self::Swizzle(swizzle) => swizzle,
            Self::Select(lane) => Swizzle::splat(lane),
        }
    }
}

/// What is done to a source before it is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "snake_case")
)]
pub enum Modifier {
    /// Nothing.
    #[default]
    None = 0,
    /// `-r0`: two's complement in integer instructions, a flip of the sign elsewhere.
    Neg = 1,
    /// `|r0|`.
    Abs = 2,
    /// `-|r0|`.
    AbsNeg = 3,
}
