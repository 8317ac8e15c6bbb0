//! Integers, truth values (0 or 1) and offsets.

use super::{Class, Widths, ones};
use crate::shape::MOST_BYTES;

/// The offset of a pointer that has left its array. It stays so, and no allocation reaches it.
pub(crate) const OUTSIDE: u32 = 1 << 31;

fn saturate_signed(value: i128, bits: u8) -> Option<u64> {
    let most = i128::from(ones(bits - 1));
    Some(value.clamp(-most - 1, most) as u64)
}

fn saturate_unsigned(value: i128, bits: u8) -> Option<u64> {
    Some(value.clamp(0, ones(bits).into()) as u64)
}

/// Both operands of a signed division, unless it divides by 0 or overflows.
fn divisible(a: u64, b: u64, widths: Widths) -> Option<(i64, i64)> {
    let overflows = a == 1 << (widths.operand - 1) && widths.signed(b) == -1;
    (b != 0 && !overflows).then(|| (widths.signed(a), widths.signed(b)))
}

/// The low `count` bits, unless the field leaves the value.
fn field(offset: u64, count: u64, widths: Widths) -> Option<u64> {
    (offset.checked_add(count)? <= widths.operand.into())
        .then(|| if count == 0 { 0 } else { ones(count as u8) })
}

fn highest_bit(value: u64) -> Option<u64> {
    Some(value.checked_ilog2().map_or(u64::MAX, u64::from))
}

fn wide(operand: u64, widths: Widths) -> i128 {
    widths.signed(operand).into()
}

kernels! {
    fast ADD(a, b; _) => Some(a.wrapping_add(b));
    fast SUBTRACT(a, b; _) => Some(a.wrapping_sub(b));
    fast MULTIPLY(a, b; _) as Class::DecidedBy(0) => Some(a.wrapping_mul(b));
    fast NEGATE(a; _) => Some(a.wrapping_neg());
    fast U_DIVIDE(a, b; _) => a.checked_div(b);
    fast U_MODULO(a, b; _) => a.checked_rem(b);
    slow S_DIVIDE(a, b; w) => divisible(a, b, w).and_then(|(a, b)| a.checked_div(b)).map(i64::cast_unsigned);
    slow S_REMAINDER(a, b; w) => divisible(a, b, w).and_then(|(a, b)| a.checked_rem(b)).map(i64::cast_unsigned);
    /// The result takes the divisor's sign.
    slow S_MODULO(a, b; w) => divisible(a, b, w).and_then(|(a, b)| {
        let rest = a.checked_rem(b)?;
        Some(if rest != 0 && (rest < 0) != (b < 0) { rest + b } else { rest } as u64)
    });
    fast U_MULTIPLY_HIGH(a, b; w) => Some(((u128::from(a) * u128::from(b)) >> w.operand) as u64);
    slow S_MULTIPLY_HIGH(a, b; w) => Some(((wide(a, w) * wide(b, w)) >> w.operand) as u64);

    fast AND(a, b; _) as Class::DecidedBy(0) => Some(a & b);
    fast OR(a, b; _) as Class::DecidedBy(u32::MAX) => Some(a | b);
    fast XOR(a, b; _) => Some(a ^ b);
    fast NOT(a; _) => Some(!a);
    fast LOGICAL_OR(a, b; _) as Class::DecidedBy(1) => Some(a | b);
    fast LOGICAL_NOT(a; _) => Some(a ^ 1);
    fast SELECT(test, yes, no; _) as Class::Select => Some(if test != 0 { yes } else { no });

    /// The shifts spell 32 bits out, since the compiler does not narrow them by itself.
    shift SHIFT_LEFT(a, b; w) => (b < w.operand.into()).then(|| match w.operand {
        32 => (a as u32).wrapping_shl(b as u32).into(),
        _ => a.wrapping_shl(b as u32),
    });
    shift SHIFT_RIGHT(a, b; w) => (b < w.operand.into()).then(|| match w.operand {
        32 => (a as u32).wrapping_shr(b as u32).into(),
        _ => a.wrapping_shr(b as u32),
    });
    shift SHIFT_RIGHT_SIGNED(a, b; w) => (b < w.operand.into()).then(|| match w.operand {
        32 => (a as i32).wrapping_shr(b as u32) as u64,
        _ => w.signed(a).wrapping_shr(b as u32) as u64,
    });
    slow ROTATE(a, b; w) => {
        let by = (b % u64::from(w.operand)) as u32;
        Some(a << by | a.unbounded_shr(u32::from(w.operand) - by))
    };
    fast INSERT_FIELD(base, insert, offset, count; w) => field(offset, count, w).map(|field| {
        base & !field.unbounded_shl(offset as u32) | (insert & field).unbounded_shl(offset as u32)
    });
    index U_EXTRACT_FIELD(base, offset, count; w) => field(offset, count, w).map(|field| base.unbounded_shr(offset as u32) & field);
    index S_EXTRACT_FIELD(base, offset, count; w) => field(offset, count, w).map(|field| {
        let bits = base.unbounded_shr(offset as u32) & field;
        if bits > field >> 1 { bits | !field } else { bits }
    });
    slow REVERSE_BITS(a; w) => Some(a.reverse_bits() >> (64 - w.operand));
    fast COUNT_BITS(a; _) => Some(a.count_ones().into());
    slow LOWEST_BIT(a; _) => Some(if a == 0 { u64::MAX } else { a.trailing_zeros().into() });
    slow U_HIGHEST_BIT(a; _) => highest_bit(a);
    slow S_HIGHEST_BIT(a; w) => highest_bit((w.signed(a) ^ (w.signed(a) >> 63)) as u64);
    slow LEADING_ZEROS(a; w) => Some(u64::from(a.leading_zeros()).wrapping_sub((64 - w.operand).into()));
    slow TRAILING_ZEROS(a; w) => Some(a.trailing_zeros().min(w.operand.into()).into());
    slow BIT_SELECT(no, yes, test; _) => Some(no & !test | yes & test);

    fast EQUAL(a, b; _) => Some((a == b).into());
    fast NOT_EQUAL(a, b; _) => Some((a != b).into());
    fast U_LESS(a, b; _) => Some((a < b).into());
    fast U_LESS_EQUAL(a, b; _) => Some((a <= b).into());
    fast U_GREATER(a, b; _) => Some((a > b).into());
    fast U_GREATER_EQUAL(a, b; _) => Some((a >= b).into());
    fast S_LESS(a, b; w) => Some((w.signed(a) < w.signed(b)).into());
    fast S_LESS_EQUAL(a, b; w) => Some((w.signed(a) <= w.signed(b)).into());
    fast S_GREATER(a, b; w) => Some((w.signed(a) > w.signed(b)).into());
    fast S_GREATER_EQUAL(a, b; w) => Some((w.signed(a) >= w.signed(b)).into());
    slow IS_NEGATIVE(a; w) => Some((w.signed(a) < 0).into());

    fast U_MIN(a, b; _) => Some(a.min(b));
    fast U_MAX(a, b; _) => Some(a.max(b));
    fast S_MIN(a, b; w) => Some(w.signed(a).min(w.signed(b)) as u64);
    fast S_MAX(a, b; w) => Some(w.signed(a).max(w.signed(b)) as u64);
    fast U_CLAMP(a, low, high; _) => (low <= high).then(|| a.max(low).min(high));
    fast S_CLAMP(a, low, high; w) => (w.signed(low) <= w.signed(high)).then(|| w.signed(a).max(w.signed(low)).min(w.signed(high)) as u64);
    fast S_ABS(a; w) => Some(w.signed(a).unsigned_abs());
    slow S_SIGN(a; w) => Some(w.signed(a).signum() as u64);
    slow U_DISTANCE(a, b; _) => Some(a.abs_diff(b));
    slow S_DISTANCE(a, b; w) => Some(w.signed(a).abs_diff(w.signed(b)));

    slow U_ADD_SATURATED(a, b; w) => saturate_unsigned(i128::from(a) + i128::from(b), w.result);
    slow S_ADD_SATURATED(a, b; w) => saturate_signed(wide(a, w) + wide(b, w), w.result);
    slow U_SUBTRACT_SATURATED(a, b; _) => Some(a.saturating_sub(b));
    slow S_SUBTRACT_SATURATED(a, b; w) => saturate_signed(wide(a, w) - wide(b, w), w.result);
    slow U_MULTIPLY_ADD_SATURATED(a, b, c; w) => Some(a.saturating_mul(b).saturating_add(c).min(ones(w.result)));
    slow S_MULTIPLY_ADD_SATURATED(a, b, c; w) => saturate_signed(wide(a, w) * wide(b, w) + wide(c, w), w.result);
    slow U_HALF_SUM(a, b; _) => Some(a.midpoint(b));
    slow S_HALF_SUM(a, b; w) => Some(((wide(a, w) + wide(b, w)) >> 1) as u64);
    slow U_HALF_SUM_UP(a, b; _) => Some((a | b) - ((a ^ b) >> 1));
    slow S_HALF_SUM_UP(a, b; w) => Some(((wide(a, w) + wide(b, w) + 1) >> 1) as u64);
    slow JOIN(high, low; w) => Some(high.unbounded_shl(w.operand.into()) | low);

    slow S_RESIZE(a; w) => Some(w.signed(a) as u64);
    slow U_TO_U_SATURATED(a; w) => saturate_unsigned(a.into(), w.result);
    slow U_TO_S_SATURATED(a; w) => saturate_signed(a.into(), w.result);
    slow S_TO_U_SATURATED(a; w) => saturate_unsigned(wide(a, w), w.result);
    slow S_TO_S_SATURATED(a; w) => saturate_signed(wide(a, w), w.result);

    /// What an atomic leaves in memory, from what was there.
    slow EXCHANGE(_old, new; _) as Class::Overwrite => Some(new);
    slow COMPARE_EXCHANGE(old, new, expected; _) => Some(if old == expected { new } else { old });
    slow FIRST(a, _b; _) => Some(a);

    /// An element's offset. `count * stride` is at most [`MOST_BYTES`].
    index ELEMENT(base, index, stride, count; _) => {
        let [base, index, stride, count] = [base as u32, index as u32, stride as u32, count as u32];
        let bytes = if stride.is_power_of_two() { index << stride.trailing_zeros() } else { index.wrapping_mul(stride) };
        Some(if (index < count) & (base < MOST_BYTES) { base.wrapping_add(bytes) } else { OUTSIDE }.into())
    };
    /// A pointer's offset after a step, which may leave the allocation and come back.
    fast STEP(base, index, stride; w) => {
        let offset = w.signed(base) + w.signed(index) * w.signed(stride);
        let is_near = offset.unsigned_abs() < MOST_BYTES.into() && base != OUTSIDE.into();
        Some(if is_near { offset as u32 } else { OUTSIDE }.into())
    };
}
