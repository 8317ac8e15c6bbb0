//! Builtins that compute a value from their arguments.

use shader_common::ScalarType::{F32, I8, I16, I32, U8, U16, U32, U64};
use spirv::{Op, OpenclStd100Op as Std};

use super::{Builtin, FLOATS, Group, INT, INTEGERS, NUMBERS, Rows, Rule, SIGNED, UINT, UNSIGNED, any_width};
use crate::builtins::{
    Number,
    pattern::{Generic, Param, Param::T, Returns},
    suffix::{Modifiers, ROUNDINGS},
    types::{SCALAR_NAMES, Value, WIDTHS},
};

pub(super) fn add(rows: &mut Rows) {
    math(rows);
    integer(rows);
    common(rows);
    geometric(rows);
    relational(rows);
    conversions(rows);
    bits_and_shuffles(rows);
    dot_products(rows);
}

impl Rows {
    /// Adds an instruction of OpenCL.std. In the source its name has no `s_` or `u_`.
    pub(super) fn extended(
        &mut self,
        instruction: Std,
        generic: Generic,
        params: &[Param],
        returns: Returns,
    ) -> &mut Builtin {
        let name = format!("{instruction:?}");
        let spelling = name
            .strip_prefix("s_")
            .or(name.strip_prefix("u_"))
            .unwrap_or(&name)
            .to_owned();
        self.add(
            name,
            generic,
            params,
            returns,
            Rule::Extended {
                instruction,
                literal: None,
            },
        )
        .spelled(spelling)
    }

    /// Adds instructions whose result is `T`.
    fn all_extended(&mut self, instructions: &[Std], generic: Generic, params: &[Param]) {
        for &instruction in instructions {
            self.extended(instruction, generic, params, Returns::T);
        }
    }
}

#[rustfmt::skip]
fn math(rows: &mut Rows) {
    use Std::*;
    rows.group = Group::Math;
    rows.all_extended(&[
        acos, acosh, acospi, asin, asinh, asinpi, atan, atanh, atanpi, cbrt, ceil, cos, cosh, cospi, erf, erfc,
        exp, exp2, exp10, expm1, fabs, floor, lgamma, log, log2, log10, log1p, logb, rint, round, rsqrt, sin,
        sinh, sinpi, sqrt, tan, tanh, tanpi, tgamma, trunc,
    ], FLOATS, &[T]);
    rows.all_extended(&[
        atan2, atan2pi, copysign, fdim, fmod, hypot, maxmag, minmag, nextafter, pow, powr, remainder,
    ], FLOATS, &[T, T]);
    rows.all_extended(&[fma, mad], FLOATS, &[T, T, T]);
    rows.all_extended(&[fmax, fmin], FLOATS, &[T, Param::TOrScalar]);
    rows.all_extended(&[fract, modf, sincos], FLOATS, &[T, Param::PointerToT]);
    rows.all_extended(&[frexp, lgamma_r], FLOATS, &[T, Param::PointerToInts]);
    rows.all_extended(&[remquo], FLOATS, &[T, T, Param::PointerToInts]);
    rows.all_extended(&[pown, rootn], FLOATS, &[T, Param::Ints]);
    rows.all_extended(&[ldexp], FLOATS, &[T, Param::IntsOrScalar]);
    rows.extended(ilogb, FLOATS, &[T], Returns::Like(I32));
    rows.extended(nan, any_width(&[U16, U32, U64]), &[T], Returns::Float);
    rows.all_extended(&[
        half_cos, half_exp, half_exp2, half_exp10, half_log, half_log2, half_log10, half_recip, half_rsqrt,
        half_sin, half_sqrt, half_tan, native_cos, native_exp, native_exp2, native_exp10, native_log,
        native_log2, native_log10, native_recip, native_rsqrt, native_sin, native_sqrt, native_tan,
    ], any_width(&[F32]), &[T]);
    rows.all_extended(&[half_divide, half_powr, native_divide, native_powr], any_width(&[F32]), &[T, T]);
}

fn integer(rows: &mut Rows) {
    use Std::*;
    rows.group = Group::Integer;
    let mut by_sign = |pairs: &[[Std; 2]], generics: [Generic; 2], params: &[Param], returns| {
        for (&instruction, generic) in pairs.iter().flat_map(|pair| pair.iter().zip(generics)) {
            rows.extended(instruction, generic, params, returns);
        }
    };
    let (all, words) = ([SIGNED, UNSIGNED], [any_width(&[I32]), any_width(&[U32])]);
    let narrow = [any_width(&[I8, I16, I32]), any_width(&[U8, U16, U32])];
    by_sign(&[[s_abs, u_abs]], all, &[T], Returns::Unsigned);
    by_sign(&[[s_abs_diff, u_abs_diff]], all, &[T, T], Returns::Unsigned);
    by_sign(
        &[[s_add_sat, u_add_sat], [s_sub_sat, u_sub_sat]],
        all,
        &[T, T],
        Returns::T,
    );
    by_sign(
        &[[s_hadd, u_hadd], [s_rhadd, u_rhadd], [s_mul_hi, u_mul_hi]],
        all,
        &[T, T],
        Returns::T,
    );
    by_sign(
        &[[s_mad_hi, u_mad_hi], [s_mad_sat, u_mad_sat]],
        all,
        &[T, T, T],
        Returns::T,
    );
    by_sign(
        &[[s_max, u_max], [s_min, u_min]],
        all,
        &[T, Param::TOrScalar],
        Returns::T,
    );
    by_sign(
        &[[s_clamp, u_clamp]],
        all,
        &[T, Param::TOrScalar, Param::TOrScalar],
        Returns::T,
    );
    by_sign(&[[s_mul24, u_mul24]], words, &[T, T], Returns::T);
    by_sign(&[[s_mad24, u_mad24]], words, &[T, T, T], Returns::T);
    by_sign(
        &[[s_upsample, u_upsample]],
        narrow,
        &[T, Param::Unsigned],
        Returns::Wider,
    );
    rows.all_extended(&[clz, ctz, popcount], INTEGERS, &[T]);
    rows.all_extended(&[rotate], INTEGERS, &[T, T]);
}

fn common(rows: &mut Rows) {
    use {Param::TOrScalar, Std::*};
    rows.group = Group::Common;
    rows.all_extended(&[degrees, radians, sign], FLOATS, &[T]);
    rows.extended(fmax, FLOATS, &[T, TOrScalar], Returns::T)
        .spelled("max");
    rows.extended(fmin, FLOATS, &[T, TOrScalar], Returns::T)
        .spelled("min");
    rows.extended(fclamp, FLOATS, &[T, TOrScalar, TOrScalar], Returns::T)
        .spelled("clamp");
    rows.extended(mix, FLOATS, &[T, T, TOrScalar], Returns::T);
    rows.extended(step, FLOATS, &[TOrScalar, T], Returns::T);
    rows.extended(smoothstep, FLOATS, &[TOrScalar, TOrScalar, T], Returns::T);
}

fn geometric(rows: &mut Rows) {
    use Std::*;
    rows.group = Group::Geometric;
    let points = Generic {
        widths: &[1, 2, 3, 4],
        ..FLOATS
    };
    let scalar = Returns::Components(1);
    for [between, size, unit] in [
        [distance, length, normalize],
        [fast_distance, fast_length, fast_normalize],
    ] {
        rows.extended(between, points, &[T, T], scalar);
        rows.extended(size, points, &[T], scalar);
        rows.extended(unit, points, &[T], Returns::T);
    }
    rows.extended(
        cross,
        Generic {
            widths: &[3, 4],
            ..FLOATS
        },
        &[T, T],
        Returns::T,
    );
    rows.add("dot", points, &[T, T], scalar, Rule::Dot);
}

fn relational(rows: &mut Rows) {
    rows.group = Group::Relational;
    for (name, op, count) in [
        ("isequal", Op::FOrdEqual, 2),
        ("isnotequal", Op::FUnordNotEqual, 2),
        ("isgreater", Op::FOrdGreaterThan, 2),
        ("isgreaterequal", Op::FOrdGreaterThanEqual, 2),
        ("isless", Op::FOrdLessThan, 2),
        ("islessequal", Op::FOrdLessThanEqual, 2),
        ("islessgreater", Op::FOrdNotEqual, 2),
        ("isordered", Op::Ordered, 2),
        ("isunordered", Op::Unordered, 2),
        ("isfinite", Op::IsFinite, 1),
        ("isinf", Op::IsInf, 1),
        ("isnan", Op::IsNan, 1),
        ("isnormal", Op::IsNormal, 1),
        ("signbit", Op::SignBitSet, 1),
    ] {
        rows.add(name, FLOATS, &[T, T][..count], Returns::Truth, Rule::op(op));
    }
    rows.add("any", SIGNED, &[T], INT, Rule::TopBits(Op::Any));
    rows.add("all", SIGNED, &[T], INT, Rule::TopBits(Op::All));
    rows.extended(Std::bitselect, NUMBERS, &[T, T, T], Returns::T);
    rows.extended(Std::select, NUMBERS, &[T, T, Param::EitherSign], Returns::T);
}

/// Each rounding mode with its suffix, after the default with none.
pub(super) fn roundings() -> impl Iterator<Item = (String, Option<spirv::FPRoundingMode>)> {
    [(String::new(), None)]
        .into_iter()
        .chain(ROUNDINGS.map(|(name, mode)| (format!("_{name}"), Some(mode))))
}

fn conversions(rows: &mut Rows) {
    rows.group = Group::Conversion;
    let roundings: Vec<_> = roundings().collect();
    for (&(scalar, _), widths) in SCALAR_NAMES
        .iter()
        .flat_map(|to| WIDTHS.chunks(1).map(move |w| (to, w)))
    {
        let to = Number::new(scalar, widths[0]);
        let saturations = &[("", false), ("_sat", true)][..if scalar.is_float() { 1 } else { 2 }];
        for &(sat, saturate) in saturations {
            for (suffix, rounding) in &roundings {
                let rule = Rule::Convert(Modifiers {
                    saturate,
                    rounding: *rounding,
                });
                let from = Generic { widths, ..NUMBERS };
                rows.add(
                    format!("convert_{to}{sat}{suffix}"),
                    from,
                    &[T],
                    Returns::Like(scalar),
                    rule,
                );
            }
        }
    }
}

fn bits_and_shuffles(rows: &mut Rows) {
    use Param::{Int, Mask};
    rows.group = Group::BitField;
    rows.add(
        "bitfield_insert",
        INTEGERS,
        &[T, T, Int, Int],
        Returns::T,
        Rule::op(Op::BitFieldInsert),
    );
    for (name, returns, op) in [
        ("bitfield_extract_signed", Returns::Signed, Op::BitFieldSExtract),
        (
            "bitfield_extract_unsigned",
            Returns::Unsigned,
            Op::BitFieldUExtract,
        ),
    ] {
        rows.add(name, INTEGERS, &[T, Int, Int], returns, Rule::op(op));
    }
    rows.add(
        "bit_reverse",
        INTEGERS,
        &[T],
        Returns::T,
        Rule::op(Op::BitReverse),
    );

    rows.group = Group::Shuffle;
    let vectors = Generic {
        widths: &[2, 4, 8, 16],
        ..NUMBERS
    };
    rows.extended(Std::shuffle, vectors, &[T, Mask], Returns::Shuffled);
    rows.extended(Std::shuffle2, vectors, &[T, T, Mask], Returns::Shuffled);
}

fn dot_products(rows: &mut Rows) {
    rows.group = Group::DotProduct;
    let bytes = |is_signed| Param::Exactly(Value::number(if is_signed { I8 } else { U8 }, 4));
    for (letters, signs) in [
        ("uu", [false, false]),
        ("ss", [true, true]),
        ("us", [false, true]),
        ("su", [true, false]),
    ] {
        let (returns, sum) = if signs == [false, false] {
            (UINT, "uint")
        } else {
            (INT, "int")
        };
        for (name, count) in [("dot", 2), ("dot_acc_sat", 3)] {
            let params = [bytes(signs[0]), bytes(signs[1]), Param::Int];
            rows.plain(
                name,
                &params[..count],
                returns,
                Rule::IntegerDot { packed_signs: None },
            );
            let rule = Rule::IntegerDot {
                packed_signs: Some(signs),
            };
            rows.plain(
                format!("{name}_4x8packed_{letters}_{sum}"),
                &[Param::Int; 3][..count],
                returns,
                rule,
            );
        }
    }
}
