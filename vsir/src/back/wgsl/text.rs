//! The text being written, and the spelling of types and numbers.

use std::fmt::Write;

use shader_common::ScalarType;

use crate::{
    back::source::tree::{Type, VariableId},
    ir::{Mask, Swizzle},
};

/// Appends each [`Piece`] to a [`Text`]. `write!` would be most of a translation's time.
macro_rules! put {
    ($out:expr, $($piece:expr),+ $(,)?) => {{
        $($crate::back::wgsl::text::Piece::put($piece, &mut *$out);)+
    }};
}
pub(super) use put;

const INDENT: &str = "    ";
const LANES: [char; 4] = ['x', 'y', 'z', 'w'];

#[derive(Debug, Default)]
pub(super) struct Text {
    text: String,
    /// How many blocks are open.
    pub depth: usize,
}

impl Text {
    pub fn clear(&mut self) {
        self.text.clear();
        self.depth = 0;
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// Appends a template. `fill` writes what `$` and the letter after it stand for.
    pub fn expand(&mut self, template: &str, mut fill: impl FnMut(&mut Self, u8)) {
        let mut rest = template;
        while let Some(at) = rest.bytes().position(|byte| byte == b'$') {
            self.text.push_str(&rest[..at]);
            fill(self, rest.as_bytes()[at + 1]);
            rest = &rest[at + 2..];
        }
        self.text.push_str(rest);
    }
}

pub(super) trait Piece {
    fn put(self, out: &mut Text);
}

impl Piece for &str {
    #[inline]
    fn put(self, out: &mut Text) {
        out.text.push_str(self);
    }
}

impl Piece for char {
    #[inline]
    fn put(self, out: &mut Text) {
        out.text.push(self);
    }
}

impl Piece for u32 {
    #[inline]
    fn put(self, out: &mut Text) {
        if self < 10 {
            out.text.push(char::from(b'0' + self as u8));
        } else {
            out.text.push_str(itoa::Buffer::new().format(self));
        }
    }
}

impl<P: Piece> Piece for Option<P> {
    #[inline]
    fn put(self, out: &mut Text) {
        if let Some(piece) = self {
            piece.put(out);
        }
    }
}

impl Piece for VariableId {
    #[inline]
    fn put(self, out: &mut Text) {
        put!(out, 'v', self.0);
    }
}

/// The start of a line.
pub(super) struct Indent;

impl Piece for Indent {
    #[inline]
    fn put(self, out: &mut Text) {
        for _ in 0..out.depth {
            out.text.push_str(INDENT);
        }
    }
}

/// The first lanes of a swizzle, with their dot.
pub(super) struct Lanes(pub Swizzle, pub u8);

impl Lanes {
    pub fn of(mask: Mask) -> Self {
        Self(Swizzle::IDENTITY.packed(mask), mask.count())
    }

    /// These lanes, unless they are all that a value of this width has.
    #[inline]
    pub fn within(self, width: u8) -> Option<Self> {
        let is_whole = self.1 == width && (0..width).all(|at| self.0.at(at) == at);
        (!is_whole).then_some(self)
    }
}

impl Piece for Lanes {
    #[inline]
    fn put(self, out: &mut Text) {
        out.text.push('.');
        for at in 0..self.1 {
            out.text.push(LANES[usize::from(self.0.at(at))]);
        }
    }
}

impl Piece for Mask {
    fn put(self, out: &mut Text) {
        out.text.extend(self.lanes().map(|lane| LANES[usize::from(lane)]));
    }
}

impl Piece for ScalarType {
    #[inline]
    fn put(self, out: &mut Text) {
        out.text.push_str(self.name());
    }
}

impl Piece for Type {
    #[inline]
    fn put(self, out: &mut Text) {
        if self.width == 1 {
            put!(out, self.scalar);
        } else if self.scalar == ScalarType::Bool {
            put!(out, "vec", u32::from(self.width), "<bool>");
        } else {
            put!(out, "vec", u32::from(self.width), &self.scalar.name()[..1]);
        }
    }
}

/// A `u32` literal.
pub(super) struct Uint(pub u32);

impl Piece for Uint {
    #[inline]
    fn put(self, out: &mut Text) {
        put!(out, Number(ScalarType::U32, self.0));
    }
}

/// Whether a float's literal is sure to give these bits.
pub(super) fn has_float_literal(bits: u32) -> bool {
    bits == 0 || f32::from_bits(bits).is_normal()
}

/// A scalar's literal. A float must [have one](has_float_literal).
pub(super) struct Number(pub ScalarType, pub u32);

impl Piece for Number {
    #[inline]
    fn put(self, out: &mut Text) {
        let Self(scalar, bits) = self;
        if scalar == ScalarType::F32 {
            put_float(out, bits);
        } else if scalar == ScalarType::Bool {
            put!(out, if bits == 0 { "false" } else { "true" });
        } else if scalar == ScalarType::I32 && bits == 1 << 31 {
            // With a suffix, this would be the negation of a number that does not fit.
            put!(out, "i32(-2147483648)");
        } else if scalar == ScalarType::I32 {
            let value = bits.cast_signed();
            put!(out, (value < 0).then_some('-'), value.unsigned_abs(), 'i');
        } else if bits <= 0xffff {
            put!(out, bits, 'u');
        } else {
            let _ = write!(out.text, "{bits:#x}u");
        }
    }
}

fn put_float(out: &mut Text, bits: u32) {
    let value = f32::from_bits(bits);
    let size = value.abs();
    put!(out, (value < 0.0).then_some('-'));
    if size < 1e6 && size == size as u32 as f32 {
        put!(out, size as u32, ".0");
    } else if (1e-20..1e30).contains(&size) {
        put!(out, zmij::Buffer::new().format_finite(size));
    } else {
        // A decimal is rounded twice, through a double. Out here that can miss, and the largest float overflows.
        let exponent = (size.to_bits() >> 23).cast_signed() - 127;
        let _ = write!(out.text, "0x1.{:06x}p{exponent}", bits << 9 >> 8);
    }
    put!(out, 'f');
}
