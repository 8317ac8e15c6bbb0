//! Floats. All widths compute in `f64` with `libm`, and round once more to their own.

use std::f64::consts::PI;

use super::{Class, Widths, ones};

fn sign_bit(widths: Widths) -> u64 {
    1 << (widths.operand - 1)
}

/// Whether it is 0 or a denormal: its exponent's bits, which are those of infinity, are all clear.
#[inline(always)]
fn is_tiny(value: u64, widths: Widths) -> bool {
    value & super::convert::from_f64(f64::INFINITY, widths.operand) == 0
}

/// Processors disagree on the sign of a new NaN, so the functions give this one.
#[inline(always)]
fn plain_nan(value: f64) -> f64 {
    if value.is_nan() { f64::NAN } else { value }
}

#[inline(always)]
fn fused(a: f64, b: f64, c: f64, widths: Widths) -> f64 {
    if widths.result == 64 {
        return libm::fma(a, b, c);
    }
    // The product is exact. Rounding the sum to an odd last bit keeps the second rounding right.
    let product = a * b;
    let sum = product + c;
    let part = sum - product;
    let lost = (product - (sum - part)) + (c - part);
    let is_inexact = u64::from(lost.abs() > 0.0);
    let went_outward = ((sum.to_bits() ^ lost.to_bits()) >> 63) & is_inexact;
    f64::from_bits(sum.to_bits().wrapping_sub(went_outward) | is_inexact)
}

/// Adding 2^52 pushes the fraction out. Unlike a call, this vectorises on every processor.
#[inline(always)]
fn nearest_even(value: f64) -> f64 {
    const NO_FRACTION: f64 = (1u64 << 52) as f64;
    if value.abs() < NO_FRACTION {
        (value.abs() + NO_FRACTION - NO_FRACTION).copysign(value)
    } else {
        value
    }
}

#[inline(always)]
fn floor(value: f64) -> f64 {
    let nearest = nearest_even(value);
    if nearest > value { nearest - 1.0 } else { nearest }
}

/// The operand that is a number, if only one is. -0 is less than 0.
#[inline(always)]
fn least_number(a: u64, b: u64, widths: Widths) -> u64 {
    let (x, y) = (widths.float(a), widths.float(b));
    if x == y {
        a | b
    } else if x < y || y.is_nan() {
        a
    } else {
        b
    }
}

#[inline(always)]
fn greatest_number(a: u64, b: u64, widths: Widths) -> u64 {
    let (x, y) = (widths.float(a), widths.float(b));
    if x == y {
        a & b
    } else if x > y || y.is_nan() {
        a
    } else {
        b
    }
}

/// Where GLSL leaves the choice open the NaN wins, because in Direct3D it loses.
#[inline(always)]
fn unless_nan(a: u64, b: u64, widths: Widths, chosen: u64) -> u64 {
    if widths.float(a).is_nan() {
        a
    } else if widths.float(b).is_nan() {
        b
    } else {
        chosen
    }
}

fn by_magnitude(a: u64, b: u64, widths: Widths, choose: fn(u64, u64, Widths) -> u64) -> Option<u64> {
    let [size_a, size_b] = [a, b].map(|bits| bits & !sign_bit(widths));
    let chosen = choose(size_a, size_b, widths);
    Some(if size_a == size_b {
        choose(a, b, widths)
    } else if chosen == size_a {
        a
    } else {
        b
    })
}

/// The sine of `turns * π`, which is exactly 0 at whole numbers.
fn sine_of_half_turns(turns: f64) -> f64 {
    let near = libm::remainder(turns, 2.0);
    let folded = if near.abs() > 0.5 {
        1f64.copysign(near) - near
    } else {
        near
    };
    if folded == 0.0 {
        0f64.copysign(turns)
    } else {
        libm::sin(folded * PI)
    }
}

fn cosine_of_half_turns(turns: f64) -> f64 {
    sine_of_half_turns(0.5 - libm::remainder(turns, 2.0).abs())
}

fn root(value: f64, degree: i32) -> f64 {
    let is_odd = degree % 2 != 0;
    let size = libm::pow(value.abs(), 1.0 / f64::from(degree));
    if degree == 0 || (value < 0.0 && !is_odd) {
        f64::NAN
    } else if is_odd {
        size.copysign(value)
    } else {
        size
    }
}

/// Kernels from functions of floats.
macro_rules! functions {
    ($($(#[$doc:meta])* $speed:ident $name:ident($($operand:ident),+) => $body:expr;)*) => {
        kernels! {$(
            $(#[$doc])*
            $speed $name($($operand),+; widths) as Class::Float => {
                $(let $operand = widths.float($operand);)+
                widths.rounded($body)
            };
        )*}
    };
}

/// Kernels from tests of floats.
macro_rules! tests {
    ($($speed:ident $name:ident($($operand:ident),+) => $body:expr;)*) => {
        kernels! {$(
            $speed $name($($operand),+; widths) as Class::FloatTest => {
                $(let $operand = widths.float($operand);)+
                Some(u64::from($body))
            };
        )*}
    };
}

functions! {
    fast ADD(a, b) => a + b;
    fast SUBTRACT(a, b) => a - b;
    fast MULTIPLY(a, b) => a * b;
    fast FLOOR(a) => floor(a);
    fast CEILING(a) => -floor(-a);
    fast TRUNCATE(a) => floor(a.abs()).copysign(a);
    fast ROUND_EVEN(a) => nearest_even(a);
    fast FRACTION(a) => a - floor(a);
    /// Halves go away from 0. SPIR-V's `Round` may do that, and Direct3D's may not.
    slow ROUND(a) => libm::round(a);
    fast SIGN(a) => if a > 0.0 { 1.0 } else if a < 0.0 { -1.0 } else { a };
    /// OpenCL's, which gives 0 for a NaN.
    slow SIGN_OR_ZERO(a) => if a.is_nan() { 0.0 } else if a == 0.0 { a } else { a.signum() };
    fast STEP(edge, a) => if a < edge { 0.0 } else { 1.0 };
    fast MIX(a, b, weight) => a * (1.0 - weight) + b * weight;
    fast SMOOTH_STEP(low, high, a) => {
        let t = ((a - low) / (high - low)).clamp(0.0, 1.0);
        t * t * (3.0 - 2.0 * t)
    };
    fast RADIANS(a) => a * (PI / 180.0);
    fast DEGREES(a) => a * (180.0 / PI);
    slow REMAINDER(a, b) => plain_nan(libm::fmod(a, b));
    /// The result takes the divisor's sign.
    slow MODULO(a, b) => match libm::fmod(a, b) {
        rest if rest != 0.0 && (rest < 0.0) != (b < 0.0) => plain_nan(rest + b),
        rest => plain_nan(rest),
    };
    slow NEAREST_REMAINDER(a, b) => plain_nan(libm::remainder(a, b));
    slow POSITIVE_DIFFERENCE(a, b) => libm::fdim(a, b);
    slow SIGNED_FRACTION(a) => libm::modf(a).0;
    slow SIGNIFICAND(a) => libm::frexp(a).0;

    slow SIN(a) => plain_nan(libm::sin(a));
    slow COS(a) => plain_nan(libm::cos(a));
    slow TAN(a) => plain_nan(libm::tan(a));
    slow ASIN(a) => plain_nan(libm::asin(a));
    slow ACOS(a) => plain_nan(libm::acos(a));
    slow ATAN(a) => libm::atan(a);
    slow ATAN2(y, x) => libm::atan2(y, x);
    slow SINH(a) => libm::sinh(a);
    slow COSH(a) => libm::cosh(a);
    slow TANH(a) => libm::tanh(a);
    slow ASINH(a) => libm::asinh(a);
    slow ACOSH(a) => if a < 1.0 { f64::NAN } else { libm::acosh(a) };
    slow ATANH(a) => plain_nan(libm::atanh(a));
    slow SIN_PI(a) => plain_nan(sine_of_half_turns(a));
    slow COS_PI(a) => plain_nan(cosine_of_half_turns(a));
    slow TAN_PI(a) => plain_nan(sine_of_half_turns(a) / cosine_of_half_turns(a));
    slow ASIN_PI(a) => plain_nan(libm::asin(a) / PI);
    slow ACOS_PI(a) => plain_nan(libm::acos(a) / PI);
    slow ATAN_PI(a) => libm::atan(a) / PI;
    slow ATAN2_PI(y, x) => libm::atan2(y, x) / PI;

    slow EXP(a) => libm::exp(a);
    slow EXP2(a) => libm::exp2(a);
    slow EXP10(a) => libm::exp10(a);
    slow EXP_MINUS_1(a) => libm::expm1(a);
    slow LOG(a) => plain_nan(libm::log(a));
    slow LOG2(a) => plain_nan(libm::log2(a));
    slow LOG10(a) => plain_nan(libm::log10(a));
    slow LOG_1_PLUS(a) => plain_nan(libm::log1p(a));
    slow LOG_B(a) => if a == 0.0 || !a.is_finite() { libm::log2(a.abs()) } else { libm::ilogb(a).into() };
    /// C's, which takes a negative base to a whole power.
    slow POWER(a, b) => plain_nan(libm::pow(a, b));
    slow CUBE_ROOT(a) => libm::cbrt(a);
    slow HYPOTENUSE(a, b) => libm::hypot(a, b);
    slow ERF(a) => libm::erf(a);
    slow ERFC(a) => libm::erfc(a);
    slow GAMMA(a) => plain_nan(libm::tgamma(a));
    slow LOG_GAMMA(a) => libm::lgamma(a);
}

tests! {
    fast EQUAL(a, b) => a == b;
    fast UNEQUAL(a, b) => a.partial_cmp(&b).is_some_and(|order| order.is_ne());
    fast LESS(a, b) => a < b;
    fast LESS_EQUAL(a, b) => a <= b;
    fast GREATER(a, b) => a > b;
    fast GREATER_EQUAL(a, b) => a >= b;
    fast UNORDERED(a, b) => a.is_nan() || b.is_nan();
    fast IS_NAN(a) => a.is_nan();
    fast IS_INFINITE(a) => a.is_infinite();
    slow IS_FINITE(a) => a.is_finite();
}

/// [`plain_nan`] after rounding, so that the operation before it is still done at its own width.
#[inline(always)]
fn with_plain_nan(value: f64, widths: Widths) -> Option<u64> {
    let bits = widths.rounded(value)?;
    if widths.float(bits).is_nan() {
        widths.rounded(f64::NAN)
    } else {
        Some(bits)
    }
}

kernels! {
    fast DIVIDE(a, b; w) as Class::Float => with_plain_nan(w.float(a) / w.float(b), w);
    fast SQUARE_ROOT(a; w) as Class::Float => with_plain_nan(w.float(a).sqrt(), w);
    fast FUSED(a, b, c; w) as Class::Float => w.rounded(fused(w.float(a), w.float(b), w.float(c), w));
    /// GLSL's, which is `exp2(b * log2(a))`. Below 64 bits, doing just that in `f64` loses nothing.
    slow POWER_OF_POSITIVE(a, b; w) as Class::Float => w.rounded(match libm::log2(w.float(a)) * w.float(b) {
        exponent if exponent.is_nan() => f64::NAN,
        _ if w.result == 64 => libm::pow(w.float(a).abs(), w.float(b)),
        exponent => libm::exp2(exponent),
    });
    fast NEGATE(a; w) => Some(a ^ sign_bit(w));
    fast ABS(a; w) => Some(a & !sign_bit(w));
    slow COPY_SIGN(a, b; w) => Some(a & !sign_bit(w) | b & sign_bit(w));
    fast N_MIN(a, b; w) => Some(least_number(a, b, w));
    fast N_MAX(a, b; w) => Some(greatest_number(a, b, w));
    fast N_CLAMP(a, low, high; w) => Some(least_number(greatest_number(a, low, w), high, w));
    fast MIN(a, b; w) => Some(unless_nan(a, b, w, least_number(a, b, w)));
    fast MAX(a, b; w) => Some(unless_nan(a, b, w, greatest_number(a, b, w)));
    fast CLAMP(a, low, high; w) => Some(unless_nan(a, a, w, least_number(greatest_number(a, low, w), high, w)));
    slow LEAST_MAGNITUDE(a, b; w) => by_magnitude(a, b, w, least_number);
    slow GREATEST_MAGNITUDE(a, b; w) => by_magnitude(a, b, w, greatest_number);
    slow IS_NORMAL(a; w) => Some((w.float(a).is_finite() && !is_tiny(a, w)).into());
    fast FLUSH(a; w) => Some(if is_tiny(a, w) { a & sign_bit(w) } else { a });
    /// OpenCL's, which stays below 1.
    slow FRACTION_BELOW_1(a; w) => match w.float(a) {
        value if value.is_nan() || value == 0.0 => Some(a),
        value if value.is_infinite() => Some(a & sign_bit(w)),
        value => Some(w.rounded(value - floor(value))?.min(w.rounded(1.0)? - 1)),
    };
    slow NEXT_AFTER(a, b; w) => Some(match (w.float(a), w.float(b)) {
        (from, to) if from.is_nan() || to.is_nan() => w.rounded(f64::NAN)?,
        (from, to) if from == to => b,
        (0.0, _) => b & sign_bit(w) | 1,
        (from, to) if (from < to) == (from > 0.0) => a.wrapping_add(1),
        _ => a.wrapping_sub(1),
    });
    slow NAN(payload; w) => Some(w.rounded(f64::NAN)? | payload & ones(w.result / 2));

    /// These take or give a 32-bit integer beside the float.
    slow SCALE(a, exponent; w) => w.rounded(libm::scalbn(w.float(a), exponent as i32));
    slow WHOLE_POWER(a, exponent; w) as Class::Float => w.rounded(libm::pow(w.float(a), (exponent as i32).into()));
    slow WHOLE_ROOT(a, degree; w) as Class::Float => w.rounded(root(w.float(a), degree as i32));
    slow EXPONENT(a; w) => Some(if w.float(a).is_finite() { libm::frexp(w.float(a)).1 as u64 } else { 0 });
    slow INTEGER_LOG_B(a; w) => Some(if w.float(a).is_nan() { i32::MAX } else { libm::ilogb(w.float(a)) } as u64);
    slow GAMMA_SIGN(a; w) => Some(libm::lgamma_r(w.float(a)).1 as u64);
    slow QUOTIENT_BITS(a, b; w) => Some((libm::remquo(w.float(a), w.float(b)).1 % 128) as u64);
}
