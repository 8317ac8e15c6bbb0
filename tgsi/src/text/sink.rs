//! The pieces that both printers append, written without `fmt` where they are frequent.

use std::fmt::{Display, Write};

use crate::{Lane, Mask, Swizzle};

/// Deeper levels are indented no further, so that the text stays in proportion to the program.
const DEEPEST_INDENT: isize = 64;

/// How the floats of immediates are printed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FloatStyle {
    /// Mesa's four decimals where they keep the value, else its bits in hexadecimal. A double that
    /// Mesa's eight decimals would change gets all its digits, since Mesa cannot read a double's bits.
    #[default]
    Exact,
    /// Every 32-bit float as its bits, as virgl sends them. Doubles are as under `Exact`.
    Hex,
    /// Always Mesa's decimals, even where they change the value.
    Rounded,
}

pub(crate) struct Sink<'a>(pub &'a mut String);

impl Sink<'_> {
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.0.push_str(text);
    }

    #[inline]
    pub fn char(&mut self, char: char) {
        self.0.push(char);
    }

    pub fn display(&mut self, value: impl Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.0, "{value}");
    }

    /// The name of an enumerant, or its number if it has none.
    #[inline]
    pub fn name(&mut self, name: Option<&str>, number: impl Into<u64>) {
        match name {
            Some(name) => self.text(name),
            None => self.unsigned(number.into()),
        }
    }

    /// The same after a comma.
    pub fn attribute(&mut self, name: Option<&str>, number: impl Into<u64>) {
        self.text(", ");
        self.name(name, number);
    }

    #[inline]
    pub fn text_if(&mut self, condition: bool, text: &str) {
        if condition {
            self.text(text);
        }
    }

    #[inline]
    fn digit(&mut self, value: u64) {
        self.char(char::from(b'0' + (value % 10) as u8));
    }

    #[inline]
    pub fn unsigned(&mut self, value: u64) {
        if value >= 10 {
            self.leading_digits(value / 10);
        }
        self.digit(value);
    }

    fn leading_digits(&mut self, value: u64) {
        self.unsigned(value);
    }

    #[inline]
    pub fn signed(&mut self, value: impl Into<i64>) {
        let value = value.into();
        self.text_if(value < 0, "-");
        self.unsigned(value.unsigned_abs());
    }

    /// `+3`, `-3`, or nothing for 0.
    pub fn offset(&mut self, value: i16) {
        if value != 0 {
            self.text_if(value > 0, "+");
            self.signed(value);
        }
    }

    /// `[3]`.
    #[inline]
    pub fn bracketed(&mut self, value: impl Into<i64>) {
        self.char('[');
        self.signed(value);
        self.char(']');
    }

    pub fn range(&mut self, first: u16, last: u16) {
        self.char('[');
        self.signed(first);
        if last != first {
            self.text("..");
            self.signed(last);
        }
        self.char(']');
    }

    /// An instruction's number in at least three columns, and two spaces for each level.
    #[inline]
    pub fn line_start(&mut self, number: u64, depth: isize) {
        self.text_if(number < 10, " ");
        self.text_if(number < 100, " ");
        self.unsigned(number);
        self.text(": ");
        (0..depth.min(DEEPEST_INDENT)).for_each(|_| self.text("  "));
    }

    #[inline]
    pub fn lanes(&mut self, lanes: impl IntoIterator<Item = Lane>) {
        self.char('.');
        lanes.into_iter().for_each(|lane| self.char(lane.letter()));
    }

    #[inline]
    pub fn mask(&mut self, mask: Mask) {
        if mask != Mask::ALL {
            self.lanes(mask.lanes().map(|lane| Lane::from_index(lane.into())));
        }
    }

    #[inline]
    pub fn swizzle(&mut self, swizzle: Swizzle) {
        if swizzle != Swizzle::IDENTITY {
            self.lanes(Lane::XYZW.map(|position| swizzle.get(position)));
        }
    }

    /// C's `%10.4f`, or `0x%08x`.
    pub fn float(&mut self, bits: u32, style: FloatStyle) {
        let value = f32::from_bits(bits);
        // The product is exact in a double, so this rounds as C does.
        let units = (f64::from(value).abs() * 1e4).round_ties_even();
        // Mesa cannot read its own `inf` back.
        let is_kept = (units / 1e4) as f32 == value.abs() && value.is_finite();
        if style == FloatStyle::Hex || style == FloatStyle::Exact && !is_kept {
            self.text("0x");
            let digits = (0..8)
                .rev()
                .filter_map(|place| char::from_digit(bits >> (4 * place) & 15, 16));
            self.0.extend(digits);
        } else if value.is_nan() {
            self.not_a_number(value.is_sign_negative());
        } else if units >= 1e15 {
            self.display(format_args!("{:10.4}", f64::from(value)));
        } else {
            let (whole, fraction) = (units as u64 / 10_000, units as u64 % 10_000);
            let width = whole.checked_ilog10().unwrap_or(0) + 6 + u32::from(value.is_sign_negative());
            (width..10).for_each(|_| self.char(' '));
            self.text_if(value.is_sign_negative(), "-");
            self.unsigned(whole);
            self.char('.');
            [1000, 100, 10, 1]
                .into_iter()
                .for_each(|place| self.digit(fraction / place));
        }
    }

    /// C's `%10.8f`, or what keeps the value.
    pub fn double(&mut self, bits: u64, style: FloatStyle) {
        let (value, start) = (f64::from_bits(bits), self.0.len());
        if value.is_nan() && style == FloatStyle::Rounded {
            self.not_a_number(value.is_sign_negative());
        } else if !value.is_finite() && style != FloatStyle::Rounded {
            self.display(format_args!("{bits:#018x}"));
        } else if value.fract() == 0.0 && value.abs() < 1e15 {
            self.text_if(value.is_sign_negative(), "-");
            self.unsigned(value.abs() as u64);
            self.text(".00000000");
        } else {
            self.display(format_args!("{value:10.8}"));
            if style != FloatStyle::Rounded && self.0[start..].trim_start().parse() != Ok(value) {
                self.0.truncate(start);
                self.display(format_args!("{value:?}"));
            }
        }
    }

    fn not_a_number(&mut self, negative: bool) {
        self.text(if negative { "      -nan" } else { "       nan" });
    }
}
