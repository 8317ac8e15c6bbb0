//! Functions for the operations that WGSL lacks, or leaves open where the table does not.
//!
//! Each is written once for every type that it is called with. In a template, `$T` is that type, and `$F`, `$I` and
//! `$U` are floats, and signed and unsigned integers, of its width. `$N` and `$M` test `a` and `b` for NaN, by their
//! bits, since a compiler may assume that no float is one.

use shader_common::ScalarType;

use super::{
    Writer,
    text::{Text, put},
};
use crate::back::source::tree::Type;

macro_rules! helpers {
    ($($(#[$about:meta])* $helper:ident $name:literal $template:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Helper { $($(#[$about])* $helper,)* }

        impl Helper {
            fn name(self) -> &'static str {
                match self { $(Self::$helper => $name,)* }
            }

            /// All that follows its name.
            fn template(self) -> &'static str {
                match self { $(Self::$helper => $template,)* }
            }
        }
    };
}

helpers! {
    /// A call is no constant expression.
    Runtime "_runtime" "(a: $T) -> $T {
    return a;
}";
    /// The row that takes a write to an array of `b` rows. Row `b` is the zero that stray reads give.
    WrittenRow "_written" "(a: $T, b: $T) -> $T {
    return select(b + 1u, a, a < b);
}";
    /// The nearest layer.
    Layer "_layer" "(a: $T) -> $I {
    return $I(round(a));
}";
    /// The level `a` within `b` levels, and as it is.
    Levels "_levels" "(a: f32, b: u32) -> $T {
    return $T(clamp(a, 0.0f, f32(b - 1u)), a);
}";
    ProductOrZero "_mul" "(a: $T, b: $T) -> $T {
    return select(a, $T(), b == $T()) * select(b, $T(), a == $T());
}";
    ProductSumOrZero "_mad" "(a: $T, b: $T, c: $T) -> $T {
    return fma(select(a, $T(), b == $T()), select(b, $T(), a == $T()), c);
}";
    DotOrZero "_dot" "(a: $T, b: $T) -> f32 {
    return dot(select(a, $T(), b == $T()), select(b, $T(), a == $T()));
}";
    Min "_min" "(a: $T, b: $T) -> $T {
    return select(select(min(a, b), a, $M), b, $N);
}";
    Max "_max" "(a: $T, b: $T) -> $T {
    return select(select(max(a, b), a, $M), b, $N);
}";
    /// Some compilers take `!=` to be false for NaN.
    Differs "_differs" "(a: $F, b: $F) -> $T {
    return (a != b) | ($N) | ($M);
}";
    Saturate "_saturate" "(a: $T) -> $T {
    return select(saturate(a), $T(), $N);
}";
    /// A NaN must stay one: shaders count on `max` to drop the power of a negative number.
    Exp2 "_exp2" "(a: $T) -> $T {
    return select(exp2(a), a, $N);
}";
    /// WGSL leaves the result open unless `a` is positive and finite.
    Log2 "_log2" "(a: $T) -> $T {
    let bits = bitcast<$U>(a);
    var result = select(bitcast<$U>(log2(a)), bits, bits == $U(0x7f800000u));
    result = select(result, $U(0x7fc00000u), bits > $U(0x7f800000u));
    return bitcast<$T>(select(result, $U(0xff800000u), (bits & $U(0x7f800000u)) == $U()));
}";
    /// A small negative number would give 1.
    Fract "_fract" "(a: $T) -> $T {
    let result = a - floor(a);
    return select(result, $T(0x1.fffffep-1f), result >= $T(1.0f));
}";
    /// The same angle within ±π, outside which a sine may be anything.
    Angle "_angle" "(a: $T) -> $T {
    return a - 6.2831855f * round(a * 0.15915494f);
}";
    /// WGSL stops at the highest integer that is also a float.
    ToSigned "_to" "(a: $F) -> $T {
    return select(select($T(a), $T(0x7fffffffi), a >= $F(0x1p31f)), $T(), $N);
}";
    ToUnsigned "_to" "(a: $F) -> $T {
    return select(select($T(max(a, $F())), $T(0xffffffffu), a >= $F(0x1p32f)), $T(), $N);
}";
    /// `pack2x16float` may give anything for a value that is no half.
    HalfTowardsZero "_halfTowardsZero" "(a: $F) -> $T {
    let bits = bitcast<$T>(a);
    let size = bits & $T(0x7fffffffu);
    var result = min((size - 0x38000000u) >> $T(13u), $T(0x7bffu));
    result = select(result, $T(min(abs(a), $F(1.0f)) * 0x1p24f), size < $T(0x38800000u));
    result = select(result, $T(0x7c00u), size == $T(0x7f800000u));
    result = select(result, $T(0x7e00u), size > $T(0x7f800000u));
    return result | ((bits ^ size) >> $T(16u));
}";
    NearestHalf "_nearestHalf" "(a: $F) -> $T {
    let bits = bitcast<$T>(a);
    let size = bits & $T(0x7fffffffu);
    var result = min((size - 0x37fff001u + ((size >> $T(13u)) & $T(1u))) >> $T(13u), $T(0x7c00u));
    result = select(result, $T(round(min(abs(a), $F(1.0f)) * 0x1p24f)), size < $T(0x38800000u));
    result = select(result, $T(0x7e00u), size > $T(0x7f800000u));
    return result | ((bits ^ size) >> $T(16u));
}";
    /// `unpack2x16float` may flush a small half.
    FromHalf "_fromHalf" "(a: $U) -> $T {
    let size = a & $U(0x7fffu);
    var result = (size << $U(13u)) + select($U(0x38000000u), $U(0x70000000u), size >= $U(0x7c00u));
    result = select(result, bitcast<$U>($T(size) * 0x1p-24f), size < $U(0x400u));
    return bitcast<$T>(result | ((a & $U(0x8000u)) << $U(16u)));
}";
    UnsignedQuotient "_divide" "(a: $T, b: $T) -> $T {
    return select(a / b, ~$T(), b == $T());
}";
    SignedQuotient "_divide" "(a: $T, b: $T) -> $T {
    return select(a / b, $T(), b == $T());
}";
    /// Some drivers get `%` wrong for negative numbers.
    Remainder "_remainder" "(a: $T, b: $T) -> $T {
    return select(a - a / b * b, ~$T(), b == $T());
}";
    /// The products of the halves. A negative factor, taken as unsigned, adds the other to the high word.
    HighProduct "_highProduct" "(first: $T, second: $T) -> $T {
    let a = bitcast<$U>(first);
    let b = bitcast<$U>(second);
    let low = $U(0xffffu);
    let by = $U(16u);
    let c = (a >> by) * (b & low) + (((a & low) * (b & low)) >> by);
    let d = (a & low) * (b >> by) + (c & low);
    let result = bitcast<$T>((a >> by) * (b >> by) + (c >> by) + (d >> by));
    return result - select($T(), second, (first < $T())) - select($T(), first, second < $T());
}";
    /// `extractBits` takes one offset for all lanes, and does not wrap it.
    Extract "_extract" "(a: $T, b: $U, c: $U) -> $T {
    let offset = b & $U(31u);
    let size = min(c & $U(31u), 32u - offset);
    return select((a << (32u - offset - size)) >> (32u - size), $T(), size == $U());
}";
    Insert "_insert" "(a: $T, b: $T, c: $T, d: $T) -> $T {
    let offset = c & $T(31u);
    let bits = (($T(1u) << (d & $T(31u))) - 1u) << offset;
    return (a & ~bits) | ((b << offset) & bits);
}";
    /// `quadBroadcast` takes only a constant.
    QuadRead "_quadRead" "(a: $T, b: u32) -> $T {
    let c = select(quadBroadcast(a, 0u), quadBroadcast(a, 1u), (b & 1u) != 0u);
    let d = select(quadBroadcast(a, 2u), quadBroadcast(a, 3u), (b & 1u) != 0u);
    return select(c, d, (b & 2u) != 0u);
}";
    VoteEqual "_isAgreed" "(a: $T) -> $T {
    return subgroupAll(a) | !subgroupAny(a);
}";
}

fn put_name(out: &mut Text, helper: Helper, ty: Type) {
    put!(out, helper.name(), '_');
    if ty.scalar == ScalarType::Bool && ty.width > 1 {
        put!(out, "bool", u32::from(ty.width));
    } else {
        put!(out, ty);
    }
}

impl Writer<'_> {
    /// Writes a helper's name and the bracket after it.
    #[inline]
    pub(super) fn call_helper(&mut self, helper: Helper, ty: Type) {
        self.demands.helper(helper, ty);
        put_name(self.out, helper, ty);
        put!(self.out, '(');
    }

    /// Writes the helpers that were called.
    pub(super) fn helpers(&mut self) {
        for &(helper, ty) in &self.demands.helpers {
            put!(self.out, "\nfn ");
            put_name(self.out, helper, ty);
            let words = ty.of(ScalarType::U32);
            self.out.expand(helper.template(), |out, key| match key {
                b'F' => put!(out, ty.of(ScalarType::F32)),
                b'I' => put!(out, ty.of(ScalarType::I32)),
                b'U' => put!(out, words),
                b'N' | b'M' => {
                    let name = if key == b'N' { 'a' } else { 'b' };
                    put!(
                        out,
                        "bitcast<",
                        words,
                        ">(",
                        name,
                        ") * 2u > ",
                        words,
                        "(0xff000000u)"
                    );
                }
                _ => put!(out, ty),
            });
            put!(self.out, '\n');
        }
    }
}
