//! Makes one SPIR-V value of a given type out of lanes.

use shader_common::ScalarType::{self, Bool, F32, I32, U32};
use spirv_types::{builder::Id, spirv::Op};

use super::{Key, Lane, Lanes, Value, is_wide};
use crate::back::spirv::Writer;

fn shape(scalar: ScalarType, width: u8) -> u16 {
    (scalar as u16) << 3 | u16::from(width)
}

impl Writer<'_> {
    /// The result that `make` writes, unless this run of blocks has it already.
    #[inline(always)]
    pub(in crate::back::spirv) fn cached(&mut self, key: Key, make: impl FnOnce(&mut Self) -> Id) -> Id {
        if let Some(known) = self.cache.get(&key) {
            return known;
        }
        let id = make(self);
        self.cache.insert(key, id);
        id
    }

    /// As [`Writer::op`], for up to four operands, and shared with an equal instruction before it.
    #[inline]
    pub(in crate::back::spirv) fn cached_op<const N: usize>(
        &mut self,
        op: Op,
        scalar: ScalarType,
        width: u8,
        operands: [u32; N],
    ) -> Value {
        let operand = |at: usize| operands.get(at).copied().unwrap_or(0);
        let key = Key::new(
            op,
            shape(scalar, width),
            [operand(0), operand(1), operand(2), operand(3)],
        );
        Value::new(
            self.cached(key, |this| this.op(op, scalar, width, &operands).id),
            scalar,
            width,
        )
    }

    /// The lanes as one value: for a 64-bit type two lanes make a scalar, and as bools they are tested.
    #[inline(always)]
    pub(in crate::back::spirv) fn assemble(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        match lanes.as_whole(scalar) {
            Some(whole) if !is_wide(scalar) => whole,
            _ => self.assemble_pieces(lanes, scalar),
        }
    }

    #[inline]
    pub(in crate::back::spirv) fn assemble_lane(&mut self, lane: Lane, scalar: ScalarType) -> Value {
        if is_wide(scalar) || lane.needs_cast_to(scalar) {
            return self.assemble_pieces(&Lanes::splat(lane, 1), scalar);
        }
        self.extract(lane, scalar)
    }

    #[inline]
    fn assemble_pieces(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if is_wide(scalar) {
            self.assemble_wide(lanes, scalar)
        } else if let Some(words) = lanes.as_immediates() {
            self.constants(scalar, words, lanes.count)
        } else if lanes.all.iter().any(|lane| lane.needs_cast_to(scalar)) {
            self.assemble_cast(lanes, scalar)
        } else if lanes.count == 1 {
            self.extract(lanes.all[0], scalar)
        } else {
            self.combine(lanes, scalar)
        }
    }

    #[inline(never)]
    fn assemble_cast(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if scalar == Bool {
            let integer = self.assemble(lanes, if lanes.scalar() == Some(I32) { I32 } else { U32 });
            let zero = self.constant_like(integer, 0);
            return self.cached_op(Op::INotEqual, Bool, lanes.count, [integer.word(), zero.word()]);
        }
        let (mut typed, mut latest) = (Lanes::EMPTY, None::<(u32, Value)>);
        for &lane in lanes.iter() {
            if lane.needs_cast_to(scalar) {
                let known = latest.filter(|&(id, _)| id == lane.word());
                let (_, cast) =
                    *latest.insert(known.unwrap_or_else(|| (lane.word(), self.cast(lane.value(), scalar))));
                typed.push(cast.lane(lane.index()));
            } else {
                typed.push(lane);
            }
        }
        self.assemble(&typed, scalar)
    }

    #[inline(never)]
    fn assemble_wide(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let whole = lanes.all[0].value();
        let bits = match lanes.as_immediates() {
            Some([low, high, ..]) => return self.constant(scalar, u64::from(high) << 32 | u64::from(low), 1),
            None if is_wide(whole.scalar) && is_in_order(lanes, whole) => whole,
            None => self.assemble(lanes, U32),
        };
        if bits.scalar == scalar {
            bits
        } else {
            self.cached_op(Op::Bitcast, scalar, 1, [bits.word()])
        }
    }

    /// The same bits as a 32-bit type.
    pub(in crate::back::spirv) fn cast(&mut self, value: Value, scalar: ScalarType) -> Value {
        let Value { width, .. } = value;
        match value.scalar {
            from if from == scalar => value,
            Bool if scalar == F32 => {
                let mask = self.cast(value, U32);
                self.cast(mask, F32)
            }
            Bool => {
                let (ones, zero) = (
                    self.constant(scalar, u32::MAX.into(), width),
                    self.constant(scalar, 0, width),
                );
                self.cached_op(
                    Op::Select,
                    scalar,
                    width,
                    [value.word(), ones.word(), zero.word()],
                )
            }
            from => self.cached_op(
                Op::Bitcast,
                scalar,
                if is_wide(from) { 2 } else { width },
                [value.word()],
            ),
        }
    }

    /// A lane that is an immediate or of the right type already, as a scalar.
    #[inline(always)]
    fn extract(&mut self, lane: Lane, scalar: ScalarType) -> Value {
        match lane.width() {
            0 => self.constant(scalar, lane.word().into(), 1),
            1 => Value::new(Id(lane.word()), scalar, 1),
            _ => self.cached_op(
                Op::CompositeExtract,
                scalar,
                1,
                [lane.word(), lane.index().into()],
            ),
        }
    }

    /// A vector of lanes that have its type: one shuffle, if they come from at most two vectors.
    #[inline(never)]
    fn combine(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let (first, count) = (lanes.all[0].word(), lanes.count);
        let second = lanes
            .all
            .iter()
            .map(|lane| lane.word())
            .find(|&id| id != first)
            .unwrap_or(first);
        if lanes
            .all
            .iter()
            .any(|lane| lane.width() < 2 || lane.word() != first && lane.word() != second)
        {
            return self.construct(lanes, scalar);
        }
        let selector = |at: usize| {
            let lane = lanes.all[at];
            u32::from(
                lane.index()
                    + if lane.word() == first {
                        0
                    } else {
                        lanes.all[0].width()
                    },
            )
        };
        let [x, y, z, w] = [selector(0), selector(1), selector(2), selector(3)];
        let key = Key::new(
            Op::VectorShuffle,
            count.into(),
            [first, second, x | y << 4 | z << 8 | w << 12, 0],
        );
        let id = self.cached(key, |this| match count {
            2 => this.op(Op::VectorShuffle, scalar, 2, &[first, second, x, y]).id,
            3 => {
                this.op(Op::VectorShuffle, scalar, 3, &[first, second, x, y, z])
                    .id
            }
            _ => {
                this.op(Op::VectorShuffle, scalar, 4, &[first, second, x, y, z, w])
                    .id
            }
        });
        Value::new(id, scalar, count)
    }

    /// A vector of scalars, and of the vectors that are used whole.
    #[inline(never)]
    fn construct(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let (mut pieces, mut count, mut at) = ([0; 4], 0, 0);
        while let Some(&lane) = lanes.get(at) {
            let width = usize::from(lane.width());
            let is_whole = width == 1
                || width > 1
                    && lane.index() == 0
                    && lanes
                        .get(at..at + width)
                        .is_some_and(|run| is_in_order(run, lane.value()));
            pieces[count & 3] = if is_whole {
                lane.word()
            } else {
                self.extract(lane, scalar).word()
            };
            (count, at) = (count + 1, at + if is_whole { width } else { 1 });
        }
        let ([a, b, c, d], width) = (pieces, lanes.count);
        let id = self.cached(Key::new(Op::CompositeConstruct, 0, pieces), |this| match count {
            2 => this.op(Op::CompositeConstruct, scalar, width, &[a, b]).id,
            3 => this.op(Op::CompositeConstruct, scalar, width, &[a, b, c]).id,
            _ => this.op(Op::CompositeConstruct, scalar, width, &[a, b, c, d]).id,
        });
        Value::new(id, scalar, width)
    }

    /// A 32-bit scalar or vector with these bits.
    #[inline(always)]
    pub(in crate::back::spirv) fn constants(
        &mut self,
        scalar: ScalarType,
        words: [u32; 4],
        width: u8,
    ) -> Value {
        match (scalar, width) {
            (U32, 1) => self.uint(words[0]),
            (_, 1)
                if self.profile.any_constants
                    && (scalar != F32 || !f32::from_bits(words[0]).is_subnormal()) =>
            {
                Value::new(self.out.constant(scalar, words[0].into()), scalar, 1)
            }
            _ => self.other_constants(scalar, words, width),
        }
    }

    #[inline(never)]
    fn other_constants(&mut self, scalar: ScalarType, words: [u32; 4], width: u8) -> Value {
        let used = &words[..usize::from(width)];
        // A denormal is mostly a small integer in a float's variable, and a compiler may flush it as a literal.
        let is_fragile = |&word: &u32| {
            let number = f32::from_bits(word);
            number.is_subnormal() || !self.profile.any_constants && !number.is_finite()
        };
        if scalar == F32 && used.iter().any(is_fragile) {
            let bits = if self.profile.any_constants {
                self.constants(U32, words, width)
            } else {
                self.opaque_constants(words, width)
            };
            return self.cast(bits, F32);
        }
        let id = self.cached(
            Key::new(Op::ConstantComposite, shape(scalar, width), words),
            |this| {
                let mut members = [0; 4];
                for (at, &word) in used.iter().enumerate() {
                    let repeats = at > 0 && word == used[at - 1];
                    members[at] = if repeats {
                        members[at - 1]
                    } else {
                        this.out.constant(scalar, word.into()).0
                    };
                }
                let ty = this.ty(scalar, width);
                if width == 1 {
                    Id(members[0])
                } else {
                    this.out.constant_composite(ty, &members[..used.len()])
                }
            },
        );
        Value::new(id, scalar, width)
    }

    /// Unsigned integers that come out of a variable, so that no consumer takes them for constants.
    pub(in crate::back::spirv) fn opaque_constants(&mut self, words: [u32; 4], width: u8) -> Value {
        let bits = self.constants(U32, words, width);
        let id = self.cached(Key::new(Op::Variable, 0, [bits.word(), 0, 0, 0]), |this| {
            let ty = this.ty(U32, width);
            let variable = this.out.local_variable(ty, Some(bits.id));
            this.load(variable, U32, width).id
        });
        Value { id, ..bits }
    }

    /// A value with these bits in every component.
    #[inline]
    pub(in crate::back::spirv) fn constant(&mut self, scalar: ScalarType, bits: u64, width: u8) -> Value {
        if is_wide(scalar) {
            return Value::new(self.out.constant(scalar, bits), scalar, 1);
        }
        self.constants(scalar, [bits as u32; 4], width)
    }

    #[inline]
    pub(in crate::back::spirv) fn constant_like(&mut self, like: Value, bits: u64) -> Value {
        self.constant(like.scalar, bits, like.width)
    }

    pub(in crate::back::spirv) fn float_like(&mut self, like: Value, number: f64) -> Value {
        self.constant_like(
            like,
            if like.scalar == F32 {
                (number as f32).to_bits().into()
            } else {
                number.to_bits()
            },
        )
    }

    #[inline]
    pub(in crate::back::spirv) fn uint(&mut self, number: u32) -> Value {
        Value::new(self.out.constant_u32(number), U32, 1)
    }
}

#[inline]
fn is_in_order(lanes: &[Lane], value: Value) -> bool {
    (0..).zip(lanes).all(|(index, lane)| *lane == value.lane(index))
}
