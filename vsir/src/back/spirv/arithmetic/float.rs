//! Floating-point arithmetic.

use shader_common::{
    ScalarType::{self, Bool, F32, I32, U32},
    Stage,
};
use spirv_types::spirv::{Capability, GlslStd450Op as Glsl, Op as Spv};

use super::Step;
use crate::{
    Result,
    back::spirv::{
        Writer,
        values::{Lanes, Value},
    },
    ir::{Mask, Op},
};

impl Writer<'_> {
    #[inline]
    pub(super) fn float_operation(&mut self, step: &Step<'_>) -> Result<Value> {
        let function = match step.op {
            Op::FAdd => return Ok(self.add(step)),
            Op::FMul => return Ok(self.multiply(step)),
            Op::FMad => {
                let operands = [
                    self.argument(step, 0),
                    self.argument(step, 1),
                    self.argument(step, 2),
                ];
                let result = self.glsl(Glsl::Fma, operands);
                return Ok(self.exact(result));
            }
            Op::Rsq => Glsl::InverseSqrt,
            Op::Sqrt => Glsl::Sqrt,
            Op::Exp2 => Glsl::Exp2,
            Op::Log2 => Glsl::Log2,
            Op::Sin => Glsl::Sin,
            Op::Cos => Glsl::Cos,
            Op::Fract => Glsl::Fract,
            Op::Floor => Glsl::Floor,
            Op::Ceil => Glsl::Ceil,
            Op::Trunc => Glsl::Trunc,
            Op::RoundEven => Glsl::RoundEven,
            Op::FSign => Glsl::FSign,
            _ if step.sources.len() == 2 => return Ok(self.float_binary(step)),
            _ => return self.float_unary(step),
        };
        // Unless told otherwise, a driver may fold these as if there were no NaN.
        let a = self.argument(step, 0);
        let result = self.glsl(function, [a]);
        Ok(self.exact(result))
    }

    fn add(&mut self, step: &Step<'_>) -> Value {
        let difference = step.as_difference();
        let (op, sources) = difference
            .as_ref()
            .map_or((Spv::FAdd, step.sources), |both| (Spv::FSub, both));
        let step = Step { sources, ..*step };
        let operands = [self.argument(&step, 0), self.argument(&step, 1)];
        let result = self.apply(op, operands);
        self.exact(result)
    }

    /// A source that repeats one lane needs no vector of its own.
    fn multiply(&mut self, step: &Step<'_>) -> Value {
        let scalar = step.result_scalar();
        let first = self.lanes_of(step, 0);
        let second = self.lanes_of(step, 1);
        let (a, b) = if first.is_splat() && !second.is_splat() {
            (&second, &first)
        } else {
            (&first, &second)
        };
        let a = self.first_operand(a, scalar);
        let (op, b) = if a.width > 1 && b.is_splat() {
            (Spv::VectorTimesScalar, self.assemble_lane(b[0], scalar))
        } else {
            (Spv::FMul, self.assemble(b, scalar))
        };
        let result = self.apply(op, [a, b]);
        self.exact(result)
    }

    pub(super) fn dot(&mut self, step: &Step<'_>, positions: Mask) -> Lanes {
        let inputs = Step { positions, ..*step };
        let operands = [self.argument(&inputs, 0).word(), self.argument(&inputs, 1).word()];
        let product = self.op(Spv::Dot, F32, 1, &operands);
        Lanes::splat(self.exact(product).lane(0), step.width())
    }

    fn float_binary(&mut self, step: &Step<'_>) -> Value {
        let a = self.argument(step, 0);
        let lanes = self.lanes_of(step, 1);
        let b = self.assemble(&lanes, if step.op == Op::Ldexp { I32 } else { a.scalar });
        match step.op {
            Op::FDiv => {
                let quotient = self.apply(Spv::FDiv, [a, b]);
                self.exact(quotient)
            }
            Op::FMin => self.extreme(Glsl::NMin, Glsl::FMin, a, b, &lanes),
            Op::FMax => self.extreme(Glsl::NMax, Glsl::FMax, a, b, &lanes),
            Op::Pow => self.glsl(Glsl::Pow, [a, b]),
            Op::Ldexp => self.glsl(Glsl::Ldexp, [a, b]),
            Op::FEq => self.compare(Spv::FOrdEqual, a, b),
            Op::FLt => self.compare(Spv::FOrdLessThan, a, b),
            Op::FGe => self.compare(Spv::FOrdGreaterThanEqual, a, b),
            _ if self.profile.nan_operations => self.compare(Spv::FUnordNotEqual, a, b),
            _ => {
                let equal = self.compare(Spv::FOrdEqual, a, b);
                self.apply(Spv::LogicalNot, [equal])
            }
        }
    }

    fn float_unary(&mut self, step: &Step<'_>) -> Result<Value> {
        let a = self.argument(step, 0);
        let derivative = match step.op {
            Op::Rcp => {
                let one = self.float_like(a, 1.0);
                return Ok(self.apply(Spv::FDiv, [one, a]));
            }
            Op::Mantissa => return self.frexp(a, 0),
            Op::Exponent => return self.frexp(a, 1),
            Op::Ddx => Spv::DPdx,
            Op::Ddy => Spv::DPdy,
            Op::DdxCoarse => Spv::DPdxCoarse,
            Op::DdyCoarse => Spv::DPdyCoarse,
            Op::DdxFine => Spv::DPdxFine,
            _ => Spv::DPdyFine,
        };
        self.only_in(&[Stage::Pixel], step.op)?;
        if !matches!(step.op, Op::Ddx | Op::Ddy) {
            self.require(Capability::DerivativeControl)?;
        }
        Ok(self.apply(derivative, [a]))
    }

    fn frexp(&mut self, a: Value, member: u32) -> Result<Value> {
        self.only_on_vulkan("a float's mantissa and exponent")?;
        let members = [self.ty(a.scalar, a.width).0, self.ty(I32, a.width).0];
        let pair = self.out.intern(Spv::TypeStruct, None, &members);
        let both = self.glsl_id(Glsl::FrexpStruct, pair, &[a.word()]);
        Ok(self.op(
            Spv::CompositeExtract,
            if member == 0 { a.scalar } else { I32 },
            a.width,
            &[both.0, member],
        ))
    }

    /// The minimum or maximum that ignores a NaN. `plain` is the function that need not.
    fn extreme(&mut self, careful: Glsl, plain: Glsl, a: Value, b: Value, b_lanes: &Lanes) -> Value {
        if self.profile.nan_operations {
            return self.glsl(careful, [a, b]);
        }
        let mut result = self.glsl(plain, [a, b]);
        if b_lanes
            .as_immediates()
            .is_none_or(|words| words.iter().any(|&word| f32::from_bits(word).is_nan()))
        {
            let b_is_nan = self.is_nan(b);
            result = self.select(b_is_nan, a, result);
        }
        let a_is_nan = self.is_nan(a);
        self.select(a_is_nan, b, result)
    }

    pub(super) fn is_nan(&mut self, value: Value) -> Value {
        if self.profile.nan_operations {
            return self.op(Spv::IsNan, Bool, value.width, &[value.word()]);
        }
        let bits = self.cast(value, U32);
        let magnitude = self.apply_constant(Spv::BitwiseAnd, bits, 0x7fff_ffff);
        self.compare_constant(Spv::UGreaterThan, magnitude, f32::INFINITY.to_bits().into())
    }

    /// Clamps to a range. NaN gives the lower bound.
    pub(super) fn clamp(&mut self, value: Value, low: f64, high: f64) -> Value {
        let (low, high) = (self.float_like(value, low), self.float_like(value, high));
        if self.profile.nan_operations {
            return self.glsl(Glsl::NClamp, [value, low, high]);
        }
        let (is_nan, clamped) = (self.is_nan(value), self.glsl(Glsl::FClamp, [value, low, high]));
        self.select(is_nan, low, clamped)
    }

    pub(in crate::back::spirv) fn saturate(&mut self, lanes: &Lanes, scalar: ScalarType) -> Lanes {
        let value = self.assemble(lanes, scalar);
        self.clamp(value, 0.0, 1.0).lanes()
    }
}
