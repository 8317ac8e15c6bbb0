//! Conversions between types.

use shader_common::ScalarType::{self, F32, U32};
use spirv_types::spirv::{GlslStd450Op as Glsl, Op as Spv};

use super::Step;
use crate::{
    back::spirv::{
        Writer,
        values::{Lane, Lanes, Value, is_wide},
    },
    ir::Op,
};

impl Writer<'_> {
    pub(super) fn conversion(&mut self, step: &Step<'_>) -> Lanes {
        let op = match step.op {
            Op::FToI | Op::FToU => {
                let a = self.argument(step, 0);
                return self.float_to_integer(a, step.result_scalar()).lanes();
            }
            Op::FToHalf | Op::FToHalfAny | Op::HalfToF => return self.half_conversion(step),
            Op::IToF => Spv::ConvertSToF,
            Op::UToF => Spv::ConvertUToF,
            Op::FToF => Spv::FConvert,
            Op::IWiden => Spv::SConvert,
            _ => Spv::UConvert,
        };
        let a = self.argument(step, 0);
        self.op(op, step.result_scalar(), a.width, &[a.word()]).lanes()
    }

    /// SPIR-V defines only conversions that fit. The highest integer is no float, so it is chosen afterwards.
    pub(in crate::back::spirv) fn float_to_integer(&mut self, a: Value, to: ScalarType) -> Value {
        let bits = (if is_wide(to) { 64 } else { 32 }) - u32::from(to.is_signed());
        let past_highest = (1_u128 << bits) as f64;
        let below = if a.scalar == F32 {
            (past_highest as f32).next_down().into()
        } else {
            past_highest.next_down()
        };
        let clamped = self.clamp(a, if to.is_signed() { -past_highest } else { 0.0 }, below);
        let op = if to.is_signed() {
            Spv::ConvertFToS
        } else {
            Spv::ConvertFToU
        };
        let converted = self.op(op, to, a.width, &[clamped.word()]);
        let (limit, highest) = (
            self.float_like(a, past_highest),
            self.constant_like(converted, u64::MAX >> (64 - bits)),
        );
        let overflows = self.compare(Spv::FOrdGreaterThanEqual, a, limit);
        let result = self.select(overflows, highest, converted);
        if !to.is_signed() {
            return result;
        }
        let (is_nan, zero) = (self.is_nan(a), self.constant_like(result, 0));
        self.select(is_nan, zero, result)
    }

    fn half_conversion(&mut self, step: &Step<'_>) -> Lanes {
        let lanes = self.lanes_of(step, 0);
        if step.op == Op::HalfToF {
            return lanes.iter().map(|&lane| self.unpack_half(lane)).collect();
        }
        let halves: Lanes = lanes
            .iter()
            .map(|&lane| self.pack_halves(lane, Lane::ZERO).lane(0))
            .collect();
        if step.op == Op::FToHalfAny {
            return halves;
        }
        // Where the device rounded away from zero, the half before its answer is the right one.
        let rounded: Lanes = halves.iter().map(|&half| self.unpack_half(half)).collect();
        let [rounded, exact] = [rounded, lanes].map(|lanes| {
            let value = self.assemble(&lanes, F32);
            self.glsl(Glsl::FAbs, [value])
        });
        let (grew, halves) = (
            self.compare(Spv::FOrdGreaterThan, rounded, exact),
            self.assemble(&halves, U32),
        );
        let before = self.apply_constant(Spv::ISub, halves, 1);
        self.select(grew, before, halves).lanes()
    }

    pub(in crate::back::spirv) fn pack_halves(&mut self, low: Lane, high: Lane) -> Value {
        let pair = self.assemble(&[low, high].into_iter().collect(), F32);
        self.glsl_as(Glsl::PackHalf2x16, U32, 1, &[pair.word()])
    }

    pub(in crate::back::spirv) fn unpack_half(&mut self, bits: Lane) -> Lane {
        let bits = self.assemble_lane(bits, U32);
        self.glsl_as(Glsl::UnpackHalf2x16, F32, 2, &[bits.word()]).lane(0)
    }
}
