//! What each arithmetic operation means.
//!
//! A [`Kernel`] is written once, for one lane and for every width. That form folds constants and serves 8,
//! 16 and 64 bits. The common ones are also compiled into a loop over all lanes at 32 bits, which vectorises.

/// Declares kernels. The body is an `Option<u64>`, and `None` says that SPIR-V gives no value.
/// `fast` asks for the loop over all lanes, and `slow` leaves it out where it would not vectorise. `shift` and
/// `index` add a loop for when the last operand, or the last two, are constants.
macro_rules! kernels {
    ($($(#[$doc:meta])* $speed:ident $name:ident($($operand:ident),+; $widths:pat_param) $(as $class:expr)? => $body:expr;)*) => {$(
        $(#[$doc])*
        pub const $name: $crate::kernel::Kernel = {
            #[inline(always)]
            fn one(operands: [u64; 4], $widths: $crate::kernel::Widths) -> Option<u64> {
                let [$($operand,)+ ..] = operands;
                $body
            }
            const COUNT: usize = [$(stringify!($operand)),+].len();
            let class = [$($class,)? $crate::kernel::Class::Plain][0];
            $crate::kernel::Kernel { one, all: kernels!(@$speed one COUNT), steady: kernels!(@steady $speed one COUNT), operands: COUNT as u8, class }
        };
    )*};
    (@steady shift $one:ident $count:ident) => {
        Some((1, |slots, operands| $crate::kernel::all_lanes::<$count, 1>(slots, operands, $one)))
    };
    (@steady index $one:ident $count:ident) => {
        Some((2, |slots, operands| $crate::kernel::all_lanes::<$count, 2>(slots, operands, $one)))
    };
    (@steady $speed:ident $one:ident $count:ident) => { None };
    (@slow $one:ident $count:ident) => { None };
    (@$speed:ident $one:ident $count:ident) => {
        Some(|slots, operands| $crate::kernel::all_lanes::<$count, 0>(slots, operands, $one))
    };
}

pub(crate) mod convert;
pub(crate) mod float;
pub(crate) mod integer;

use crate::lanes::{self, LANES, Lanes, Slot};

/// The result where SPIR-V gives none. It is neither 0 nor all ones, so that a translation that lacks a
/// guard does not come out right by luck.
pub(crate) const NO_VALUE: u64 = 0x5bad_5bad_5bad_5bad;

/// Computes every lane of the first slot from the others. True if some lane has no value.
pub(crate) type AllLanes = fn(&mut [Lanes], &[Slot]) -> bool;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Kernel {
    pub one: fn([u64; 4], Widths) -> Option<u64>,
    /// For operands and a result of 32 bits.
    pub all: Option<AllLanes>,
    /// The same where so many of the last operands are constants, which plain x86-64 needs to shift vectors.
    pub steady: Option<(usize, AllLanes)>,
    pub operands: u8,
    pub class: Class,
}

/// What the checks need to know of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Class {
    Plain,
    /// It can make a NaN.
    Float,
    /// It compares floats.
    FloatTest,
    /// It passes over one of its last two operands.
    Select,
    /// An operand with this value decides the result alone.
    DecidedBy(u32),
    /// It ignores its first operand.
    Overwrite,
}

/// The bits of the first operand and of the result. Narrow values are held with zeros above them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Widths {
    pub operand: u8,
    pub result: u8,
}

impl Widths {
    pub const WORD: Self = Self::both(32);

    pub const fn both(bits: u8) -> Self {
        Self {
            operand: bits,
            result: bits,
        }
    }

    #[inline(always)]
    pub fn signed(self, operand: u64) -> i64 {
        sign_extend(operand, self.operand)
    }

    #[inline(always)]
    pub fn float(self, operand: u64) -> f64 {
        convert::to_f64(operand, self.operand)
    }

    /// A sum, product, quotient or root that is rounded to `f64` and then to fewer bits is still exact.
    #[inline(always)]
    pub fn rounded(self, value: f64) -> Option<u64> {
        Some(convert::from_f64(value, self.result))
    }
}

#[inline(always)]
pub(crate) fn sign_extend(value: u64, bits: u8) -> i64 {
    match bits {
        8 => (value as i8).into(),
        16 => (value as i16).into(),
        32 => (value as i32).into(),
        _ => value as i64,
    }
}

/// The greatest unsigned number of so many bits, from 1 to 64.
#[inline(always)]
pub(crate) fn ones(bits: u8) -> u64 {
    u64::MAX >> (64 - bits)
}

impl Kernel {
    /// One lane's result, cut to its width.
    #[inline]
    pub fn apply(&self, operands: [u64; 4], widths: Widths) -> Option<u64> {
        (self.one)(operands, widths).map(|result| result & ones(widths.result))
    }
}

#[inline(always)]
pub(crate) fn all_lanes<const N: usize, const STEADY: usize>(
    slots: &mut [Lanes],
    operands: &[Slot],
    one: impl Fn([u64; 4], Widths) -> Option<u64>,
) -> bool {
    let mut named = [Slot::ZERO; N];
    named.copy_from_slice(&operands[1..=N]);
    let (result, operands) = lanes::split(slots, operands[0], named);
    fill::<N, STEADY>(result, operands, one)
}

/// A function of its own, because only a `&mut` parameter tells the compiler that the result aliases nothing.
#[inline]
fn fill<const N: usize, const STEADY: usize>(
    result: &mut Lanes,
    operands: [&Lanes; N],
    one: impl Fn([u64; 4], Widths) -> Option<u64>,
) -> bool {
    let mut missing = 0;
    for lane in 0..LANES {
        let operand = |index: usize| {
            if index < N {
                u64::from(operands[index].0[if index < N - STEADY { lane } else { 0 }])
            } else {
                0
            }
        };
        let value = one([operand(0), operand(1), operand(2), operand(3)], Widths::WORD);
        missing |= u32::from(value.is_none());
        result.0[lane] = value.unwrap_or(NO_VALUE) as u32;
    }
    missing != 0
}
