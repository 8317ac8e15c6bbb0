//! Every field of each of the 22 views of a 2009 token, against the layout in Mesa's header.

use tgsi::{
    ImmediateType, InterpolationMode, Mask, SemanticName, Swizzle,
    legacy::{Condition, File, Modulate, Opcode, Precision, Processor, Saturate, Selector, Target, token::*},
};

/// A field's bits, by way of its public meaning.
trait Bits {
    fn raw(self) -> u32;
}

macro_rules! bits {
    ($($($type:ty),+ => |$value:ident| $raw:expr;)*) => {
        $($(impl Bits for $type {
            fn raw(self) -> u32 {
                let $value = self;
                $raw
            }
        })+)*
    };
}

bits! {
    bool, u8, u16 => |value| value.into();
    u32 => |value| value;
    i16 => |value| value.cast_unsigned().into();
    Mask => |value| value.lanes().map(|lane| 1 << lane).sum();
    Swizzle => |value| value.lanes().iter().rfold(0, |high, lane| high << 2 | u32::from(*lane));
    Condition, File, Modulate, Opcode, Precision, Processor, Saturate, Selector, Target => |value| value.0.into();
    ImmediateType, InterpolationMode, SemanticName => |value| value.0.into();
}

/// Naming the fields in a pattern without `..` makes sure that none is left out.
macro_rules! assert_views {
    ($word:expr, $other:expr; $($method:ident: $view:ident { $($field:ident $low:literal..=$high:literal),* })*) => {$({
        let (token, other) = (AnyToken { value: $word }, AnyToken { value: $other }.$method());
        let $view { $($field),* } = token.$method();
        let mask = |low: u32, high: u32| (u32::MAX >> (31 - high)) & (u32::MAX << low);
        let all = 0 $(| mask($low, $high))*;
        $(
            let name = concat!(stringify!($method), ".", stringify!($field));
            assert_eq!($field.raw(), ($word & mask($low, $high)) >> $low, "reading {name}");
            let mut edited = token.$method();
            edited.$field = other.$field;
            let expected = $word & all & !mask($low, $high) | $other & mask($low, $high);
            assert_eq!(AnyToken::try_from(edited), Ok(AnyToken { value: expected }), "writing {name}");
        )*
    })*};
}

#[test]
fn each_field_reads_and_writes_its_own_bits_and_no_others() {
    let mut random = fastrand::Rng::with_seed(22);
    let edges = (0..32)
        .flat_map(|bit| [1u32 << bit, !(1 << bit)])
        .chain([0, u32::MAX]);
    for word in edges.chain((0..500).map(|_| random.u32(..))) {
        assert_fields(word, !word);
        assert_fields(word, word.rotate_left(7));
    }
}

fn assert_fields(word: u32, other: u32) {
    assert_views! { word, other;
        version: Version { major 0..=7, minor 8..=15 }
        header: Header { header_size 0..=7, body_size 8..=31 }
        processor: ProcessorToken { processor 0..=3 }
        token: Token { kind 0..=3, size 4..=11, extended 31..=31 }
        decl: Decl { kind 0..=3, size 4..=11, file 12..=15, usage_mask 16..=19, interpolate 20..=23,
            semantic 24..=24, centroid 25..=25, invariant 26..=26, extended 31..=31 }
        decl_range: DeclRange { first 0..=15, last 16..=31 }
        decl_semantic: DeclSemantic { name 0..=7, index 8..=23 }
        imm: Imm { kind 0..=3, size 4..=11, data_type 12..=15, extended 31..=31 }
        imm_data: ImmData { bits 0..=31 }
        insn: Insn { kind 0..=3, size 4..=11, opcode 12..=19, saturate 20..=21, dst_count 22..=23,
            src_count 24..=27, extended 31..=31 }
        insn_ext_nv: InsnExtNv { kind 0..=3, precision 4..=7, cond_dst_index 8..=11,
            cond_flow_index 12..=15, condition 16..=19, cond_swizzle 20..=27, cond_dst_update 28..=28,
            cond_flow_enable 29..=29, extended 31..=31 }
        insn_ext_label: InsnExtLabel { kind 0..=3, label 4..=27, extended 31..=31 }
        insn_ext_texture: InsnExtTexture { kind 0..=3, target 4..=11, extended 31..=31 }
        insn_ext_predicate: InsnExtPredicate { kind 0..=3, pred_dst_index 4..=7, pred_write_mask 8..=11,
            extended 31..=31 }
        src: SrcToken { file 0..=3, swizzle 4..=11, negate 12..=12, indirect 13..=13, dimension 14..=14,
            index 15..=30, extended 31..=31 }
        src_ext_swz: SrcExtSwz { kind 0..=3, x 4..=7, y 8..=11, z 12..=15, w 16..=19, negate 20..=23,
            extended 31..=31 }
        src_ext_mod: SrcExtMod { kind 0..=3, complement 4..=4, bias 5..=5, scale_2x 6..=6, absolute 7..=7,
            negate 8..=8, extended 31..=31 }
        dim: Dim { indirect 0..=0, dimension 1..=1, index 15..=30, extended 31..=31 }
        dst: DstToken { file 0..=3, write_mask 4..=7, indirect 8..=8, dimension 9..=9, index 10..=25,
            extended 31..=31 }
        dst_ext_code: DstExtCode { kind 0..=3, condition 4..=7, cond_swizzle 8..=15,
            cond_src_index 16..=19, extended 31..=31 }
        dst_ext_mod: DstExtMod { kind 0..=3, modulate 4..=7, extended 31..=31 }
        dst_ext_pred: DstExtPred { kind 0..=3, pred_swizzle 4..=11, pred_src_index 12..=15,
            negate 16..=16, extended 31..=31 }
    }
}

#[test]
fn indices_are_signed_and_a_value_too_wide_is_refused() {
    assert_eq!(AnyToken { value: 0x7fff_8000 }.src().index, -1);
    assert_eq!(AnyToken { value: 0x3fc0_0000 }.imm_data().float(), 1.5);
    let error = AnyToken::try_from(Insn {
        dst_count: 4,
        ..Insn::default()
    })
    .unwrap_err();
    assert_eq!(
        error.to_string(),
        "4 is out of range for the field `Insn.dst_count`"
    );
}
