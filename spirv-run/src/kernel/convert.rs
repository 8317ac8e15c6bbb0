//! Conversions between floats and integers, and between widths.

use std::cmp::Ordering;

use half::f16;
use spirv_types::spirv::FPRoundingMode;

use super::{Widths, ones};

#[inline(always)]
pub(crate) fn to_f64(value: u64, bits: u8) -> f64 {
    match bits {
        32 => f32::from_bits(value as u32).into(),
        64 => f64::from_bits(value),
        _ => f16::from_bits(value as u16).to_f64(),
    }
}

/// Rounds to nearest even.
#[inline(always)]
pub(crate) fn from_f64(value: f64, bits: u8) -> u64 {
    match bits {
        32 => (value as f32).to_bits().into(),
        64 => value.to_bits(),
        _ => to_half(value).into(),
    }
}

fn to_half(value: f64) -> u16 {
    // `half` rounds twice on the way from `f64`. An odd last bit in between makes that harmless.
    let near = value as f32;
    let went_outward = f64::from(near).abs() > value.abs();
    let is_inexact = f64::from(near) != value && !value.is_nan();
    f16::from_f32(f32::from_bits(
        (near.to_bits() - u32::from(went_outward)) | u32::from(is_inexact),
    ))
    .to_bits()
}

/// Moves the nearest float to the one that `mode` asks for. `error` is how it compares with the exact value.
fn directed(nearest: u64, error: Option<Ordering>, mode: u64, bits: u8) -> Option<u64> {
    let is_negative = nearest >> (bits - 1) != 0;
    let is_too_far = if is_negative {
        Ordering::Less
    } else {
        Ordering::Greater
    };
    let goes_outward = match FPRoundingMode::from_u32(mode as u32)? {
        FPRoundingMode::RTE => return Some(nearest),
        FPRoundingMode::RTZ => false,
        FPRoundingMode::RTP => !is_negative,
        FPRoundingMode::RTN => is_negative,
    };
    Some(match error {
        Some(error) if error == is_too_far && !goes_outward => nearest.wrapping_sub(1),
        Some(error) if error == is_too_far.reverse() && goes_outward => nearest.wrapping_add(1),
        _ => nearest,
    })
}

fn integer_to_float(value: i128, mode: u64, bits: u8) -> Option<u64> {
    let nearest = if bits == 32 {
        (value as f32).to_bits().into()
    } else {
        from_f64(value as f64, bits)
    };
    directed(
        nearest,
        Some((to_f64(nearest, bits) as i128).cmp(&value)),
        mode,
        bits,
    )
}

/// 2 to the power of the result's bits.
#[inline(always)]
fn range(widths: Widths) -> f64 {
    2.0 * (1u64 << (widths.result - 1)) as f64
}

/// A float from -1 or 0 to 1, as a multiple of `1 / most`.
pub(crate) fn to_normalized(value: f32, least: f32, most: u32) -> u32 {
    libm::rintf(value.clamp(least, 1.0) * most as f32) as i32 as u32
}

pub(crate) fn from_normalized(value: i64, most: u32) -> f32 {
    (value as f32 / most as f32).max(-1.0)
}

kernels! {
    fast FLOAT_TO_SIGNED(a; w) => {
        let value = w.float(a);
        (value + range(w) / 2.0 > -1.0 && value < range(w) / 2.0).then_some(value as i64 as u64)
    };
    fast FLOAT_TO_UNSIGNED(a; w) => (w.float(a) > -1.0 && w.float(a) < range(w)).then(|| w.float(a) as u64);
    slow FLOAT_TO_SIGNED_SATURATED(a; w) => {
        let most = ones(w.result - 1) as i64;
        Some((w.float(a) as i64).clamp(-most - 1, most) as u64)
    };
    slow FLOAT_TO_UNSIGNED_SATURATED(a; w) => Some((w.float(a) as u64).min(ones(w.result)));
    fast SIGNED_TO_FLOAT(a; w) => if w.result == 32 { Some((w.signed(a) as f32).to_bits().into()) } else { w.rounded(w.signed(a) as f64) };
    fast UNSIGNED_TO_FLOAT(a; w) => if w.result == 32 { Some((a as f32).to_bits().into()) } else { w.rounded(a as f64) };
    slow RESIZE_FLOAT(a; w) => w.rounded(w.float(a));

    /// These take an `FPRoundingMode`.
    slow SIGNED_TO_FLOAT_DIRECTED(a, mode; w) => integer_to_float(w.signed(a).into(), mode, w.result);
    slow UNSIGNED_TO_FLOAT_DIRECTED(a, mode; w) => integer_to_float(a.into(), mode, w.result);
    slow RESIZE_FLOAT_DIRECTED(a, mode; w) => {
        let nearest = w.rounded(w.float(a))?;
        directed(nearest, to_f64(nearest, w.result).partial_cmp(&w.float(a)), mode, w.result)
    };

    /// What is too small for a normal half becomes 0.
    slow QUANTIZE_TO_HALF(a; w) => {
        let half = f16::from_bits(to_half(w.float(a)));
        w.rounded(if half.to_f64().abs() < f16::MIN_POSITIVE.to_f64() { 0f64.copysign(w.float(a)) } else { half.to_f64() })
    };
    slow TO_UNORM(a; w) => Some(to_normalized(w.float(a) as f32, 0.0, ones(w.result) as u32).into());
    slow TO_SNORM(a; w) => Some(to_normalized(w.float(a) as f32, -1.0, ones(w.result - 1) as u32).into());
    slow FROM_UNORM(a; w) => w.rounded(from_normalized(a as i64, ones(w.operand) as u32).into());
    slow FROM_SNORM(a; w) => w.rounded(from_normalized(w.signed(a), ones(w.operand - 1) as u32).into());
}
