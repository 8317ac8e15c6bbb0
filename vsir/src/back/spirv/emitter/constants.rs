//! Constants, as typed values.

use shader_common::ScalarType::{self, F16, F32, F64, U16, U32};
use spirv_types::{builder::Id, spirv::Op};

use super::{Emitter, Key, shape};
use crate::back::spirv::value::{Value, is_wide};

impl Emitter {
    #[inline]
    pub fn uint(&mut self, number: u32) -> Value {
        Value::new(self.module.constant_u32(number), U32, 1)
    }

    /// A value with these bits in every component.
    #[inline]
    pub fn constant(&mut self, scalar: ScalarType, bits: u64, width: u8) -> Value {
        if is_wide(scalar) {
            return Value::new(self.module.constant(scalar, bits), scalar, 1);
        }
        self.constants(scalar, [bits as u32; 4], width)
    }

    /// As [`Emitter::constant`], with the type of another value.
    #[inline]
    pub fn constant_like(&mut self, like: Value, bits: u64) -> Value {
        self.constant(like.scalar, bits, like.width)
    }

    /// A number, with the type of another float or double.
    pub fn float_like(&mut self, like: Value, number: f64) -> Value {
        let bits = if like.scalar != F64 {
            (number as f32).to_bits().into()
        } else {
            number.to_bits()
        };
        self.constant_like(like, bits)
    }

    /// A 32-bit scalar or vector with these bits.
    #[inline(always)]
    pub fn constants(&mut self, scalar: ScalarType, words: [u32; 4], width: u8) -> Value {
        if width == 1 && scalar == U32 {
            return self.uint(words[0]);
        }
        if matches!(scalar, F16 | U16) {
            return self.short_constants(scalar, words, width);
        }
        if width == 1 && self.profile.any_constants && !(scalar == F32 && self.is_fragile(words[0])) {
            return Value::new(self.module.constant(scalar, words[0].into()), scalar, 1);
        }
        self.other_constants(scalar, words, width)
    }

    /// The halves nearest to these floats, or the low halves of these integers.
    #[cold]
    fn short_constants(&mut self, scalar: ScalarType, words: [u32; 4], width: u8) -> Value {
        // naga reads no 16-bit integer constant.
        if scalar == U16 && !self.profile.any_constants {
            let wide = self.constants(U32, words.map(|word| word & 0xFFFF), width);
            return self.cast(wide, U16);
        }
        let halves = words.map(|word| half::f16::from_f32(f32::from_bits(word)));
        if scalar == F16 && !self.profile.any_constants && halves.iter().any(|half| !half.is_finite()) {
            let bits = self.opaque_constants(words, width);
            return self.cast(bits, F16);
        }
        let shorts = if scalar == F16 {
            halves.map(half::f16::to_bits)
        } else {
            words.map(|word| word as u16)
        };
        Value::new(
            self.intern_constants(scalar, &shorts.map(u32::from)[..width.into()]),
            scalar,
            width,
        )
    }

    /// Whether these bits might not survive as a float literal.
    ///
    /// A denormal is mostly a small integer in a float's variable, and a compiler may flush it.
    #[inline(always)]
    fn is_fragile(&self, word: u32) -> bool {
        let number = f32::from_bits(word);
        number.is_subnormal() || !self.profile.any_constants && !number.is_finite()
    }

    #[inline(never)]
    fn other_constants(&mut self, scalar: ScalarType, words: [u32; 4], width: u8) -> Value {
        let used = &words[..usize::from(width)];
        if scalar == F32 && used.iter().any(|&word| self.is_fragile(word)) {
            let bits = if self.profile.any_constants {
                self.constants(U32, words, width)
            } else {
                self.opaque_constants(words, width)
            };
            return self.cast(bits, F32);
        }

        // The module interns constants too, but the cache finds a vector in one step and not five.
        let key = Key::new(Op::ConstantComposite, shape(scalar, width), words);
        let id = self.cached(key, |this| this.intern_constants(scalar, used));
        Value::new(id, scalar, width)
    }

    #[inline(always)]
    fn intern_constants(&mut self, scalar: ScalarType, words: &[u32]) -> Id {
        let mut members = [0; 4];
        for (at, &word) in words.iter().enumerate() {
            let repeats = at > 0 && word == words[at - 1];
            members[at] = if repeats {
                members[at - 1]
            } else {
                self.module.constant(scalar, word.into()).0
            };
        }
        if words.len() == 1 {
            return Id(members[0]);
        }
        let ty = self.ty(scalar, words.len() as u8);
        self.module.constant_composite(ty, &members[..words.len()])
    }

    /// Unsigned integers that come out of a variable, so that no consumer takes them for constants.
    pub fn opaque_constants(&mut self, words: [u32; 4], width: u8) -> Value {
        let bits = self.constants(U32, words, width);
        let key = Key::new(Op::Variable, 0, [bits.word(), 0, 0, 0]);
        let id = self.cached(key, |this| {
            let ty = this.ty(U32, width);
            let variable = this.module.local_variable(ty, Some(bits.id));
            this.load(variable, U32, width).id
        });
        Value { id, ..bits }
    }
}
