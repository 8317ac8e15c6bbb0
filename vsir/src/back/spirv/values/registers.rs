//! Reads sources and writes destinations, whatever their register.

use shader_common::ScalarType::{self, F32, F64, I32, I64, U32, U64};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op};

use super::{Lane, Lanes, Value};
use crate::{
    back::spirv::Writer,
    ir::{Index, Mask, Modifiers, Operand, Register, Swizzle},
};

const SIGN: Modifiers = Modifiers::ABS.union(Modifiers::NEGATE);

/// The lanes that a swizzle picks at some positions.
#[inline(always)]
pub(in crate::back::spirv) fn pick(all: &[Lane; 4], swizzle: Swizzle, positions: Mask) -> Lanes {
    let packed = swizzle.packed(positions);
    let at = |position| all[usize::from(packed.at(position))];
    Lanes {
        all: [at(0), at(1), at(2), at(3)],
        count: positions.count(),
    }
}

impl Writer<'_> {
    /// A source's lanes at some positions, if they are at hand and it has no modifier.
    #[inline(always)]
    fn at_hand(&self, source: &Operand, positions: Mask) -> Option<Lanes> {
        match source.register {
            _ if source.modifiers.intersects(SIGN) => None,
            Register::Temp(temp) => Some(pick(
                self.temps.known(temp, source.swizzle.lanes_at(positions))?,
                source.swizzle,
                positions,
            )),
            Register::Immediate(ref words) => {
                let packed = source.swizzle.packed(positions);
                let at = |position| Lane::immediate(words[usize::from(packed.at(position))]);
                Some(Lanes {
                    all: [at(0), at(1), at(2), at(3)],
                    count: positions.count(),
                })
            }
            _ => None,
        }
    }

    /// As [`Writer::source`], for one that may need instructions.
    #[inline(never)]
    fn fetch(&mut self, source: &Operand, positions: Mask, scalar: ScalarType) -> Lanes {
        let all = self.register_lanes(source, source.swizzle.lanes_at(positions));
        if source.modifiers.intersects(SIGN) {
            return self.modify(&pick(&all, source.swizzle, positions), source.modifiers, scalar);
        }
        pick(&all, source.swizzle, positions)
    }

    #[inline(always)]
    fn register_lanes(&mut self, source: &Operand, wanted: Mask) -> [Lane; 4] {
        match source.register {
            Register::Temp(temp) => *self.temp_lanes(temp, wanted),
            Register::Immediate(words) => words.map(Lane::immediate),
            Register::Constant { buffer, element, row } => self.constant_row(
                buffer,
                element,
                row,
                source.modifiers.contains(Modifiers::NON_UNIFORM),
                wanted,
            ),
            Register::Input(input, vertex) => self.read_input(input, vertex, wanted),
            Register::Output(output, vertex) => self.read_output(output, vertex, wanted),
            Register::Array(array, row) => self.array_row(array, row),
            Register::Driver(value, slot) => self.read_driver_value(value, slot),
            _ => [Lane::ZERO; 4],
        }
    }

    /// A source's lanes after its modifiers, which take them for `scalar`s. Immediates stay immediates.
    pub(in crate::back::spirv) fn source(
        &mut self,
        source: &Operand,
        positions: Mask,
        scalar: ScalarType,
    ) -> Lanes {
        match self.at_hand(source, positions) {
            Some(lanes) => lanes,
            None => self.fetch(source, positions, scalar),
        }
    }

    /// A source at some positions, as one value.
    pub(in crate::back::spirv) fn read(
        &mut self,
        source: &Operand,
        positions: Mask,
        scalar: ScalarType,
    ) -> Value {
        match self.at_hand(source, positions) {
            Some(lanes) => self.assemble(&lanes, scalar),
            None => {
                let lanes = self.fetch(source, positions, scalar);
                self.assemble(&lanes, scalar)
            }
        }
    }

    pub(in crate::back::spirv) fn modify(
        &mut self,
        lanes: &Lanes,
        modifiers: Modifiers,
        scalar: ScalarType,
    ) -> Lanes {
        let (abs, negate) = (
            modifiers.contains(Modifiers::ABS),
            modifiers.contains(Modifiers::NEGATE),
        );
        let signed = match scalar {
            F32 | F64 => scalar,
            I64 | U64 => I64,
            _ => I32,
        };
        if let (Some(words), F32 | I32) = (lanes.as_immediates(), signed) {
            let fold = |word: u32| match signed {
                F32 => (if abs { word & !(1 << 31) } else { word }) ^ u32::from(negate) << 31,
                _ => {
                    let word = if abs { (word as i32).unsigned_abs() } else { word };
                    if negate { word.wrapping_neg() } else { word }
                }
            };
            return words[..lanes.len()]
                .iter()
                .map(|&word| Lane::immediate(fold(word)))
                .collect();
        }
        let is_unsigned_negation = !abs && signed == I32 && lanes.scalar() != Some(I32);
        let mut value = self.assemble(lanes, if is_unsigned_negation { U32 } else { signed });
        if abs {
            value = self.glsl(if signed.is_float() { Glsl::FAbs } else { Glsl::SAbs }, [value]);
        }
        if negate {
            value = self.negate(value);
        }
        value.lanes()
    }

    pub(in crate::back::spirv) fn negate(&mut self, value: Value) -> Value {
        let Value { scalar, width, .. } = value;
        match scalar {
            F32 | F64 => self.cached_op(Op::FNegate, scalar, width, [value.word()]),
            I32 | I64 => self.cached_op(Op::SNegate, scalar, width, [value.word()]),
            // naga refuses to negate an unsigned value.
            _ => {
                let zero = self.constant_like(value, 0);
                self.cached_op(Op::ISub, scalar, width, [zero.word(), value.word()])
            }
        }
    }

    /// An index's value.
    #[inline]
    pub(in crate::back::spirv) fn index(&mut self, index: Index) -> Lane {
        let Some(relative) = index.relative else {
            return Lane::immediate(index.offset);
        };
        let lane =
            self.temp_lanes(relative.temp(), Mask::lane(relative.lane()))[usize::from(relative.lane())];
        self.offset(lane, index.offset)
    }

    /// An integer plus a number.
    pub(in crate::back::spirv) fn offset(&mut self, lane: Lane, by: u32) -> Lane {
        match lane.as_immediate() {
            Some(word) => Lane::immediate(word.wrapping_add(by)),
            None if by == 0 => lane,
            None => {
                let (base, by) = (self.assemble_lane(lane, U32), self.uint(by));
                self.cached_op(Op::IAdd, U32, 1, [base.word(), by.word()]).lane(0)
            }
        }
    }

    /// An index as an unsigned value that is at most `last`.
    pub(in crate::back::spirv) fn clamp_index(&mut self, index: Lane, last: u32) -> Value {
        if let Some(word) = index.as_immediate() {
            return self.uint(word.min(last));
        }
        let (index, last) = (self.assemble_lane(index, U32), self.uint(last));
        self.glsl(Glsl::UMin, [index, last])
    }

    /// Writes one lane for each lane of the destination's mask.
    #[inline(always)]
    pub(in crate::back::spirv) fn write(&mut self, destination: &Operand, lanes: &Lanes) {
        match destination.register {
            Register::Temp(temp) => self.set_temp(temp, destination.mask, lanes),
            Register::Output(output, _) => self.write_output(output, destination.mask, lanes),
            Register::Array(array, row) => self.write_array(array, row, destination.mask, lanes),
            _ => {}
        }
    }
}
