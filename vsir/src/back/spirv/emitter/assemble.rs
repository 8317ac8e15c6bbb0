//! Makes one SPIR-V value of a given type out of lanes, with as few instructions as it can.

use shader_common::ScalarType::{self, Bool, F16, F32, I32, U16, U32};
use spirv_types::{
    builder::Id,
    spirv::{GlslStd450Op as Glsl, Op},
};

use super::{Emitter, Key};
use crate::back::spirv::value::{Lane, Lanes, Value, is_wide};

impl Emitter {
    /// The lanes as one value: for a 64-bit type two lanes make a scalar, and as bools they are tested.
    #[inline(always)]
    pub fn assemble(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if lanes.count() == 1 {
            return self.assemble_lane(lanes.repeated()[0], scalar);
        }
        match lanes.as_whole(scalar) {
            Some(whole) if !is_wide(scalar) => whole,
            _ => self.assemble_pieces(lanes, scalar),
        }
    }

    /// One lane as a scalar.
    #[inline(always)]
    pub fn assemble_lane(&mut self, lane: Lane, scalar: ScalarType) -> Value {
        let whole = Value::new(Id(lane.word()), scalar, 1);
        if lane == whole.lane(0) && !is_wide(scalar) {
            whole
        } else {
            self.make_scalar(lane, scalar)
        }
    }

    #[inline(never)]
    fn make_scalar(&mut self, lane: Lane, scalar: ScalarType) -> Value {
        if is_wide(scalar) || lane.needs_cast_to(scalar) {
            return self.assemble_pieces(&Lanes::splat(lane, 1), scalar);
        }
        self.extract(lane, scalar)
    }

    /// As [`Emitter::assemble`], for the first operand of some arithmetic.
    ///
    /// WGSL refuses arithmetic on constants that overflows or gives NaN, so there the operand is hidden.
    #[inline(always)]
    pub fn first_operand(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if self.profile.any_constants {
            self.assemble(lanes, scalar)
        } else {
            self.assemble_opaque(lanes, scalar)
        }
    }

    /// An integer plus a number.
    pub fn offset(&mut self, lane: Lane, by: u32) -> Lane {
        if let Some(word) = lane.as_immediate() {
            return Lane::immediate(word.wrapping_add(by));
        }
        if by == 0 {
            return lane;
        }
        let highest = self.highest(lane).checked_add(by);
        let base = self.assemble_lane(lane, U32);
        let by = self.uint(by);
        let sum = self.cached_op(Op::IAdd, U32, 1, [base.word(), by.word()]);
        if let Some(highest) = highest {
            self.set_highest(sum, [highest; 4]);
        }
        sum.lane(0)
    }

    /// An index as an unsigned value that is at most `last`.
    pub fn clamp_index(&mut self, index: Lane, last: u32) -> Value {
        if let Some(word) = index.as_immediate() {
            return self.uint(word.min(last));
        }
        let is_within = self.highest(index) <= last;
        let index = self.assemble_lane(index, U32);
        if is_within {
            return index;
        }

        let last = self.uint(last);
        let key = Key::new(Op::ExtInst, Glsl::UMin as u16, [index.word(), last.word(), 0, 0]);
        let id = self.cached(key, |this| this.glsl(Glsl::UMin, [index, last]).id);
        Value { id, ..index }
    }

    /// The same bits as a 32-bit type. A bool becomes all ones or zero.
    pub fn cast(&mut self, value: Value, scalar: ScalarType) -> Value {
        if value.scalar == scalar {
            return value;
        }
        if matches!(value.scalar, F16 | U16) || matches!(scalar, F16 | U16) {
            return self.cast_short(value, scalar);
        }
        if value.scalar != Bool {
            let width = if is_wide(value.scalar) { 2 } else { value.width };
            return self.cached_op(Op::Bitcast, scalar, width, [value.word()]);
        }
        // As a float constant, all ones would be a NaN, whose bits a driver may change.
        if scalar == F32 {
            let mask = self.cast(value, U32);
            return self.cast(mask, F32);
        }
        let ones = self.constant(scalar, u32::MAX.into(), value.width);
        let zero = self.constant(scalar, 0, value.width);
        let operands = [value.word(), ones.word(), zero.word()];
        self.cached_op(Op::Select, scalar, value.width, operands)
    }

    /// A half stands for the float of its value, and a 16-bit integer for the word with zeros above it.
    #[cold]
    fn cast_short(&mut self, value: Value, scalar: ScalarType) -> Value {
        let conversion = |short| {
            if short == F16 {
                (Op::FConvert, F32)
            } else {
                (Op::UConvert, U32)
            }
        };
        if matches!(value.scalar, F16 | U16) {
            let (op, lane) = conversion(value.scalar);
            let widened = self.cached_op(op, lane, value.width, [value.word()]);
            return self.cast(widened, scalar);
        }
        let (op, lane) = conversion(scalar);
        let lane = self.cast(value, lane);
        self.cached_op(op, scalar, lane.width, [lane.word()])
    }

    #[inline]
    fn assemble_pieces(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if is_wide(scalar) {
            self.assemble_wide(lanes, scalar)
        } else if let Some(words) = lanes.as_immediates() {
            self.constants(scalar, words, lanes.count())
        } else if lanes.repeated().iter().any(|lane| lane.needs_cast_to(scalar)) {
            self.assemble_cast(lanes, scalar)
        } else if lanes.count() == 1 {
            self.extract(lanes.repeated()[0], scalar)
        } else {
            self.combine(lanes, scalar)
        }
    }

    #[inline(never)]
    fn assemble_opaque(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let hide = |words| self.opaque_constants(words, lanes.count()).lanes();
        let hidden = lanes.as_immediates().map(hide);
        self.assemble(hidden.as_ref().unwrap_or(lanes), scalar)
    }

    /// Casts each value that a lane is part of, whole, so that its other lanes share the cast.
    #[inline(never)]
    fn assemble_cast(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if scalar == Bool {
            let integer = self.assemble(lanes, if lanes.scalar() == Some(I32) { I32 } else { U32 });
            let zero = self.constant_like(integer, 0);
            return self.cached_op(Op::INotEqual, Bool, lanes.count(), [integer.word(), zero.word()]);
        }

        let mut typed = Lanes::EMPTY;
        let mut latest: Option<(u32, Value)> = None;
        for &lane in lanes.iter() {
            if !lane.needs_cast_to(scalar) {
                typed.push(lane);
                continue;
            }
            let cast = match latest {
                Some((original, cast)) if original == lane.word() => cast,
                _ => self.cast(lane.value(), scalar),
            };
            latest = Some((lane.word(), cast));
            typed.push(cast.lane(lane.index()));
        }
        self.assemble(&typed, scalar)
    }

    #[inline(never)]
    fn assemble_wide(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if let Some([low, high, ..]) = lanes.as_immediates() {
            return self.constant(scalar, u64::from(high) << 32 | u64::from(low), 1);
        }
        let whole = lanes.repeated()[0].value();
        let bits = if is_wide(whole.scalar) && is_in_order(lanes, whole) {
            whole
        } else {
            self.assemble(lanes, U32)
        };
        if bits.scalar == scalar {
            return bits;
        }
        self.cached_op(Op::Bitcast, scalar, 1, [bits.word()])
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
        let all = lanes.repeated();
        let first = all[0].word();
        let other = all.iter().map(|lane| lane.word()).find(|&id| id != first);
        let second = other.unwrap_or(first);
        let is_elsewhere = |lane: &Lane| lane.width() < 2 || lane.word() != first && lane.word() != second;
        if all.iter().any(is_elsewhere) {
            return self
                .insert(lanes, scalar)
                .unwrap_or_else(|| self.construct(lanes, scalar));
        }

        // The second vector's components are numbered after the first's.
        let selector = |lane: Lane| {
            let skipped = if lane.word() == first { 0 } else { all[0].width() };
            u32::from(lane.index() + skipped)
        };
        let [x, y, z, w] = [
            selector(all[0]),
            selector(all[1]),
            selector(all[2]),
            selector(all[3]),
        ];

        let count = lanes.count();
        let selectors = x | y << 4 | z << 8 | w << 12;
        let key = Key::new(Op::VectorShuffle, count.into(), [first, second, selectors, 0]);
        let id = self.cached(key, |this| {
            let shuffled = match count {
                2 => this.op(Op::VectorShuffle, scalar, 2, &[first, second, x, y]),
                3 => this.op(Op::VectorShuffle, scalar, 3, &[first, second, x, y, z]),
                _ => this.op(Op::VectorShuffle, scalar, 4, &[first, second, x, y, z, w]),
            };
            shuffled.id
        });
        Value::new(id, scalar, count)
    }

    /// A vector that is another with one component replaced, as a position with a w of 1 is.
    #[inline(always)]
    fn insert(&mut self, lanes: &Lanes, scalar: ScalarType) -> Option<Value> {
        let count = lanes.count();
        let base = lanes.repeated()[..2]
            .iter()
            .find(|lane| lane.width() == count && count > 2)?
            .value();
        let mut others = (0..count).filter(|&at| lanes[usize::from(at)] != base.lane(at));
        let at = others.next().filter(|_| others.next().is_none())?;
        let component = self.extract(lanes[usize::from(at)], scalar);
        Some(self.cached_op(
            Op::CompositeInsert,
            scalar,
            count,
            [component.word(), base.word(), at.into()],
        ))
    }

    /// A vector of scalars, and of the vectors that are used whole.
    #[inline(never)]
    fn construct(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let mut pieces = [0; 4];
        let mut count = 0;
        let mut at = 0;
        while let Some(&lane) = lanes.get(at) {
            let width = usize::from(lane.width());
            let is_all_there = |run: &[Lane]| is_in_order(run, lane.value());
            let is_whole = width == 1
                || width > 1 && lane.index() == 0 && lanes.get(at..at + width).is_some_and(is_all_there);
            if is_whole {
                pieces[count & 3] = lane.word();
                at += width;
            } else {
                pieces[count & 3] = self.extract(lane, scalar).word();
                at += 1;
            }
            count += 1;
        }

        let [a, b, c, d] = pieces;
        let width = lanes.count();
        let id = self.cached(Key::new(Op::CompositeConstruct, 0, pieces), |this| match count {
            2 => this.op(Op::CompositeConstruct, scalar, width, &[a, b]).id,
            3 => this.op(Op::CompositeConstruct, scalar, width, &[a, b, c]).id,
            _ => this.op(Op::CompositeConstruct, scalar, width, &[a, b, c, d]).id,
        });
        Value::new(id, scalar, width)
    }
}

/// Whether the lanes are the value's, from its first on.
#[inline]
fn is_in_order(lanes: &[Lane], value: Value) -> bool {
    (0..).zip(lanes).all(|(index, lane)| *lane == value.lane(index))
}
