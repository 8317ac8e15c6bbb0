//! One 32-bit token of the 2009 format, and the 22 ways to read it.
//!
//! ```
//! use tgsi::legacy::{Opcode, token::{AnyToken, Insn}};
//!
//! let token = AnyToken { value: 0x0240_8052 };
//! assert_eq!((token.insn().opcode, token.insn().src_count), (Opcode::ADD, 2));
//! let multiply = AnyToken::try_from(Insn { opcode: Opcode::MUL, ..token.insn() })?;
//! assert_eq!(multiply.value, 0x0240_7052);
//! # Ok::<(), tgsi::ErrorKind>(())
//! ```

use super::{Condition, File, Modulate, Opcode, Precision, Processor, Saturate, Selector, Target};
use crate::{ErrorKind, ImmediateType, InterpolationMode, Mask, SemanticName, Swizzle};

/// Mesa's `union tgsi_any_token`, without its danger: every view of every word is defined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct AnyToken {
    /// The raw word.
    pub value: u32,
}

macro_rules! views {
    ($($method:ident: $view:ident,)*) => {$(
        impl AnyToken {
            #[doc = concat!("The word as a [`", stringify!($view), "`].")]
            pub fn $method(self) -> $view {
                $view::from_word(self.value)
            }
        }

        impl TryFrom<$view> for AnyToken {
            type Error = ErrorKind;

            fn try_from(view: $view) -> Result<Self, ErrorKind> {
                view.to_word().map(|value| Self { value })
            }
        }
    )*};
}

views! {
    version: Version,
    header: Header,
    processor: ProcessorToken,
    token: Token,
    decl: Decl,
    decl_range: DeclRange,
    decl_semantic: DeclSemantic,
    imm: Imm,
    imm_data: ImmData,
    insn: Insn,
    insn_ext_nv: InsnExtNv,
    insn_ext_label: InsnExtLabel,
    insn_ext_texture: InsnExtTexture,
    insn_ext_predicate: InsnExtPredicate,
    src: SrcToken,
    src_ext_swz: SrcExtSwz,
    src_ext_mod: SrcExtMod,
    dim: Dim,
    dst: DstToken,
    dst_ext_code: DstExtCode,
    dst_ext_mod: DstExtMod,
    dst_ext_pred: DstExtPred,
}

impl ImmData {
    /// The value.
    pub const fn float(self) -> f32 {
        f32::from_bits(self.bits)
    }
}

// The views that the model holds leave `kind` and `extended` to the writer, so dumps do not show those.
crate::bits::bitfields! {
    /// The first word of a stream: 1.1.
    pub struct Version {
        major: u8 = 0..=7,
        minor: u8 = 8..=15,
    }
    /// The sizes of the header and of the body, in words.
    pub struct Header {
        header_size: u8 = 0..=7,
        body_size: u32 = 8..=31,
    }
    /// The stage.
    pub struct ProcessorToken {
        processor: Processor = 0..=3,
    }
    /// What the first word of every item has. An extension word has its kind in the same bits.
    pub struct Token {
        kind: u8 = 0..=3,
        size: u8 = 4..=11,
        extended: bool = 31..=31,
    }
    /// The first word of a declaration, of kind 0.
    pub struct Decl {
        kind: u8 = 0..=3,
        size: u8 = 4..=11,
        file: File = 12..=15,
        usage_mask: Mask = 16..=19,
        interpolate: InterpolationMode = 20..=23,
        semantic: bool = 24..=24,
        centroid: bool = 25..=25,
        invariant: bool = 26..=26,
        extended: bool = 31..=31,
    }
    /// The registers of a declaration.
    pub struct DeclRange {
        first: u16 = 0..=15,
        last: u16 = 16..=31,
    }
    /// The semantic of a declaration.
    pub struct DeclSemantic {
        name: SemanticName = 0..=7,
        index: u16 = 8..=23,
    }
    /// The first word of an immediate, of kind 1.
    pub struct Imm {
        kind: u8 = 0..=3,
        size: u8 = 4..=11,
        data_type: ImmediateType = 12..=15,
        extended: bool = 31..=31,
    }
    /// One float of an immediate.
    pub struct ImmData {
        bits: u32 = 0..=31,
    }
    /// The first word of an instruction, of kind 2.
    pub struct Insn {
        kind: u8 = 0..=3,
        size: u8 = 4..=11,
        opcode: Opcode = 12..=19,
        saturate: Saturate = 20..=21,
        dst_count: u8 = 22..=23,
        src_count: u8 = 24..=27,
        extended: bool = 31..=31,
    }
    /// Instruction extension 0: precision, and the condition registers that are updated and tested.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    pub struct InsnExtNv {
        #[cfg_attr(feature = "serde", serde(skip))]
        kind: u8 = 0..=3,
        precision: Precision = 4..=7,
        cond_dst_index: u8 = 8..=11,
        cond_flow_index: u8 = 12..=15,
        condition: Condition = 16..=19,
        cond_swizzle: Swizzle = 20..=27,
        cond_dst_update: bool = 28..=28,
        cond_flow_enable: bool = 29..=29,
        #[cfg_attr(feature = "serde", serde(skip))]
        extended: bool = 31..=31,
    }
    /// Instruction extension 1: the number of an instruction.
    pub struct InsnExtLabel {
        kind: u8 = 0..=3,
        label: u32 = 4..=27,
        extended: bool = 31..=31,
    }
    /// Instruction extension 2: the shape of the texture.
    pub struct InsnExtTexture {
        kind: u8 = 0..=3,
        target: Target = 4..=11,
        extended: bool = 31..=31,
    }
    /// Instruction extension 3: the predicate that also gets the result.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    pub struct InsnExtPredicate {
        #[cfg_attr(feature = "serde", serde(skip))]
        kind: u8 = 0..=3,
        pred_dst_index: u8 = 4..=7,
        pred_write_mask: Mask = 8..=11,
        #[cfg_attr(feature = "serde", serde(skip))]
        extended: bool = 31..=31,
    }
    /// A source, or the address of an indirect operand.
    pub struct SrcToken {
        file: File = 0..=3,
        swizzle: Swizzle = 4..=11,
        negate: bool = 12..=12,
        indirect: bool = 13..=13,
        dimension: bool = 14..=14,
        index: i16 = 15..=30,
        extended: bool = 31..=31,
    }
    /// Source extension 0: a second swizzle that can give constants and negate single lanes.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    pub struct SrcExtSwz {
        #[cfg_attr(feature = "serde", serde(skip))]
        kind: u8 = 0..=3,
        x: Selector = 4..=7,
        y: Selector = 8..=11,
        z: Selector = 12..=15,
        w: Selector = 16..=19,
        negate: Mask = 20..=23,
        #[cfg_attr(feature = "serde", serde(skip))]
        extended: bool = 31..=31,
    }
    /// Source extension 1. In this order: 1 - v, v - 0.5, 2v, |v|, -v.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    pub struct SrcExtMod {
        #[cfg_attr(feature = "serde", serde(skip))]
        kind: u8 = 0..=3,
        complement: bool = 4..=4,
        bias: bool = 5..=5,
        scale_2x: bool = 6..=6,
        absolute: bool = 7..=7,
        negate: bool = 8..=8,
        #[cfg_attr(feature = "serde", serde(skip))]
        extended: bool = 31..=31,
    }
    /// The second index of a source.
    pub struct Dim {
        indirect: bool = 0..=0,
        dimension: bool = 1..=1,
        index: i16 = 15..=30,
        extended: bool = 31..=31,
    }
    /// A destination.
    pub struct DstToken {
        file: File = 0..=3,
        write_mask: Mask = 4..=7,
        indirect: bool = 8..=8,
        dimension: bool = 9..=9,
        index: i16 = 10..=25,
        extended: bool = 31..=31,
    }
    /// Destination extension 0: the condition code under which lanes are written.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    pub struct DstExtCode {
        #[cfg_attr(feature = "serde", serde(skip))]
        kind: u8 = 0..=3,
        condition: Condition = 4..=7,
        cond_swizzle: Swizzle = 8..=15,
        cond_src_index: u8 = 16..=19,
        #[cfg_attr(feature = "serde", serde(skip))]
        extended: bool = 31..=31,
    }
    /// Destination extension 1: the factor on the result.
    pub struct DstExtMod {
        kind: u8 = 0..=3,
        modulate: Modulate = 4..=7,
        extended: bool = 31..=31,
    }
    /// Destination extension 2: the predicate under which lanes are written.
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
    pub struct DstExtPred {
        #[cfg_attr(feature = "serde", serde(skip))]
        kind: u8 = 0..=3,
        pred_swizzle: Swizzle = 4..=11,
        pred_src_index: u8 = 12..=15,
        negate: bool = 16..=16,
        #[cfg_attr(feature = "serde", serde(skip))]
        extended: bool = 31..=31,
    }
}
