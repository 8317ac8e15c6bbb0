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
    #[inline]
    pub(in crate::back::spirv) fn cached(&mut self, key: Key, make: impl FnOnce(&mut Self) -> Id) -> Id {
        self.cache.get(&key).unwrap_or_else(|| {
            let id = make(self);
            self.cache.insert(key, id);
            id
        })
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
        let key = Key::new(
            op,
            shape(scalar, width),
            std::array::from_fn(|at| operands.get(at).copied().unwrap_or(0)),
        );
        Value::new(self.cached(key, |this| this.op(op, scalar, width, &operands).id), scalar, width)
    }

    /// The lanes as one value: for a 64-bit type two lanes make a scalar, and as bools they are tested.
    #[inline]
    pub(in crate::back::spirv) fn assemble(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let whole = lanes.all[0].value();
        if whole.scalar == scalar
            && whole.width == lanes.count
            && !is_wide(scalar)
            && is_in_order(lanes, whole)
        {
            return whole;
        }
        self.assemble_pieces(lanes, scalar)
    }

    pub(in crate::back::spirv) fn assemble_lane(&mut self, lane: Lane, scalar: ScalarType) -> Value {
        self.assemble(&Lanes::splat(lane, 1), scalar)
    }

    fn assemble_pieces(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if is_wide(scalar) {
            return self.assemble_wide(lanes, scalar);
        }
        if let Some(words) = lanes.as_immediates() {
            return self.constants(scalar, words, lanes.count);
        }
        if scalar == Bool && lanes.iter().any(|lane| lane.scalar().is_some_and(|scalar| scalar != Bool)) {
            let integer = self.assemble(lanes, if lanes.scalar() == Some(I32) { I32 } else { U32 });
            let zero = self.constant_like(integer, 0);
            return self.cached_op(Op::INotEqual, Bool, lanes.count, [integer.word(), zero.word()]);
        }
        let mut typed = *lanes;
        for lane in typed.all.iter_mut().take(lanes.count.into()) {
            if lane.width != 0 && lane.scalar != scalar {
                *lane = self.cast(lane.value(), scalar).lane(lane.index);
            }
        }
        let first = typed.all[0].value();
        if first.width == typed.count && is_in_order(&typed, first) {
            first
        } else if typed.count == 1 {
            self.extract(typed.all[0], scalar)
        } else {
            self.shuffle(&typed, scalar).unwrap_or_else(|| self.construct(&typed, scalar))
        }
    }

    fn assemble_wide(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let whole = lanes.all[0].value();
        let bits = match lanes.as_immediates() {
            Some([low, high, ..]) => return self.constant(scalar, u64::from(high) << 32 | u64::from(low), 1),
            None if is_wide(whole.scalar) && is_in_order(lanes, whole) => whole,
            None => self.assemble(lanes, U32),
        };
        if bits.scalar == scalar { bits } else { self.cached_op(Op::Bitcast, scalar, 1, [bits.word()]) }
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
                let (ones, zero) =
                    (self.constant(scalar, u32::MAX.into(), width), self.constant(scalar, 0, width));
                self.cached_op(Op::Select, scalar, width, [value.word(), ones.word(), zero.word()])
            }
            from => {
                self.cached_op(Op::Bitcast, scalar, if is_wide(from) { 2 } else { width }, [value.word()])
            }
        }
    }

    /// A lane that is an immediate or of the right type already, as a scalar.
    #[inline]
    fn extract(&mut self, lane: Lane, scalar: ScalarType) -> Value {
        match lane.width {
            0 => self.constant(scalar, lane.word.into(), 1),
            1 => lane.value(),
            _ => self.cached_op(Op::CompositeExtract, scalar, 1, [lane.word, lane.index.into()]),
        }
    }

    /// One shuffle, if the lanes come from at most two vectors.
    #[inline]
    fn shuffle(&mut self, lanes: &Lanes, scalar: ScalarType) -> Option<Value> {
        let first = lanes.all[0];
        let mut operands = [first.word, first.word, 0, 0, 0, 0];
        let mut selectors = 0;
        for (at, lane) in lanes.iter().enumerate() {
            let is_second = lane.word != first.word;
            if lane.width < 2 || is_second && operands[1] != first.word && operands[1] != lane.word {
                return None;
            }
            if is_second {
                operands[1] = lane.word;
            }
            let selector = u32::from(lane.index + if is_second { first.width } else { 0 });
            operands[2 + at] = selector;
            selectors = selectors << 4 | selector;
        }
        let key = Key::new(Op::VectorShuffle, lanes.count.into(), [operands[0], operands[1], selectors, 0]);
        let operands = &operands[..2 + lanes.len()];
        let id = self.cached(key, |this| this.op(Op::VectorShuffle, scalar, lanes.count, operands).id);
        Some(Value::new(id, scalar, lanes.count))
    }

    /// A vector of scalars, and of the vectors that are used whole.
    fn construct(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let (mut pieces, mut count) = ([0; 4], 0);
        let mut rest = &lanes[..];
        while let Some(&lane) = rest.first() {
            let run = rest
                .get(..usize::from(lane.width))
                .filter(|run| run.len() > 1 && is_in_order(run, lane.value()));
            pieces[count] = if run.is_some() { lane.word } else { self.extract(lane, scalar).word() };
            count += 1;
            rest = &rest[run.map_or(1, <[Lane]>::len)..];
        }
        let key = Key::new(Op::CompositeConstruct, 0, pieces);
        let id = self
            .cached(key, |this| this.op(Op::CompositeConstruct, scalar, lanes.count, &pieces[..count]).id);
        Value::new(id, scalar, lanes.count)
    }

    /// A 32-bit scalar or vector with these bits.
    #[inline]
    pub(in crate::back::spirv) fn constants(
        &mut self,
        scalar: ScalarType,
        words: [u32; 4],
        width: u8,
    ) -> Value {
        let used = &words[..usize::from(width)];
        if scalar == F32
            && !self.profile.any_constants
            && used.iter().any(|&w| !f32::from_bits(w).is_finite())
        {
            let hidden = self.opaque_constants(words, width);
            return self.cast(hidden, F32);
        }
        let id = match (scalar, width) {
            (U32, 1) => self.out.constant_u32(words[0]),
            (_, 1) => self.out.constant(scalar, words[0].into()),
            _ => self.cached(Key::new(Op::ConstantComposite, shape(scalar, width), words), |this| {
                let mut members = [0; 4];
                for (at, &word) in used.iter().enumerate() {
                    let repeats = at > 0 && word == used[at - 1];
                    members[at] =
                        if repeats { members[at - 1] } else { this.out.constant(scalar, word.into()).0 };
                }
                let ty = this.ty(scalar, width);
                this.out.constant_composite(ty, &members[..used.len()])
            }),
        };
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
            if like.scalar == F32 { (number as f32).to_bits().into() } else { number.to_bits() },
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
