//! Operations that work lane by lane: reads their sources with the right types, and writes their results.

mod convert;
mod float;
mod integer;

use shader_common::ScalarType::{self, Bool, F32, F64, I32, I64, U32, U64};
use spirv_types::spirv::Capability;

use super::{
    Writer,
    values::{Lane, Lanes, Value},
};
use crate::{
    Result,
    ir::{Arithmetic, Class, Flags, Instruction, Kind, Mask, Modifiers, Op, Operand},
};

/// The 64-bit elements that a destination's mask touches.
pub(super) fn elements(mask: Mask) -> impl Iterator<Item = Mask> {
    [Mask::XY, Mask::ZW]
        .into_iter()
        .filter(move |&pair| !(pair & mask).is_empty())
}

/// One SPIR-V operation's worth of an instruction: all its lanes, or one 64-bit element.
#[derive(Clone, Copy)]
pub(super) struct Step<'a> {
    op: Op,
    sources: &'a [Operand],
    /// The positions that the result has, counted as 32-bit elements.
    positions: Mask,
    flags: Flags,
}

impl Step<'_> {
    fn width(&self) -> u8 {
        self.positions.count()
    }

    /// The type of source `at`, and its positions.
    #[inline(always)]
    fn source_shape(&self, at: usize) -> (ScalarType, Mask) {
        let kind = self.op.info().sources[at];
        if self.flags.contains(Flags::WIDE_SOURCES) && !matches!(kind, Kind::Truth | Kind::Count) {
            (scalar_of(kind, true), Mask::from_bits(self.positions.bits() * 3))
        } else {
            (scalar_of(kind, false), self.positions)
        }
    }

    /// The two sources of a subtraction that equals this sum, if one of them is negated.
    #[inline(always)]
    fn as_difference(&self) -> Option<[Operand; 2]> {
        match self.sources {
            [a, b] | [b, a] if b.modifiers.contains(Modifiers::NEGATE) => Some([*a, b.negated()]),
            _ => None,
        }
    }

    fn result_scalar(&self) -> ScalarType {
        scalar_of(
            self.op.info().result.unwrap_or(Kind::Bits),
            self.flags.contains(Flags::WIDE_RESULT),
        )
    }
}

#[inline(always)]
fn scalar_of(kind: Kind, wide: bool) -> ScalarType {
    match (kind, wide) {
        (Kind::Truth, _) => Bool,
        (Kind::Float | Kind::Floats | Kind::Bits, false) => F32,
        (Kind::Float | Kind::Floats | Kind::Bits, true) => F64,
        (Kind::Int, false) => I32,
        (Kind::Int, true) => I64,
        (_, false) => U32,
        (_, true) => U64,
    }
}

impl Writer<'_> {
    #[inline(always)]
    pub(super) fn arithmetic(&mut self, instruction: &Instruction, operands: &[Operand]) {
        let [destination, sources @ ..] = operands else {
            return;
        };
        if destination.mask.is_empty() {
            return;
        }
        let Instruction { op, flags, .. } = *instruction;
        if let (Op::Mov, [source], false) = (op, sources, flags.intersects(Flags::WIDE | Flags::SAT)) {
            let lanes = self.source(source, destination.mask, F32);
            return self.write(destination, &lanes);
        }
        self.precise = flags.contains(Flags::PRECISE);
        let step = Step {
            op,
            sources,
            positions: destination.mask,
            flags,
        };
        let result = if flags.intersects(Flags::WIDE | Flags::SAT) {
            self.flagged_result(step)
        } else {
            self.step_result(&step)
        };
        self.write(destination, &result);
    }

    #[inline(never)]
    fn flagged_result(&mut self, step: Step<'_>) -> Lanes {
        if !step.flags.intersects(Flags::WIDE) {
            return self.saturated_result(&step);
        }
        self.wide_steps(step)
            .unwrap_or_else(|error| Lanes::splat(self.fail(error), step.width()))
    }

    fn saturated_result(&mut self, step: &Step<'_>) -> Lanes {
        let lanes = self.step_result(step);
        if !step.flags.contains(Flags::SAT) {
            return lanes;
        }
        self.saturate(
            &lanes,
            if step.flags.contains(Flags::WIDE_RESULT) {
                F64
            } else {
                F32
            },
        )
    }

    /// Works on each 64-bit element in turn, and gives the lanes of the whole mask.
    fn wide_steps(&mut self, whole: Step<'_>) -> Result<Lanes> {
        let types = (0..whole.sources.len())
            .map(|at| whole.source_shape(at).0)
            .chain([whole.result_scalar()]);
        for scalar in types {
            match scalar {
                F64 => self.require(Capability::Float64)?,
                I64 | U64 => self.require(Capability::Int64)?,
                _ => {}
            }
        }
        let mut result = Lanes::EMPTY;
        for pair in elements(whole.positions) {
            let lanes = self.saturated_result(&Step {
                positions: pair & (Mask::X | Mask::Z),
                ..whole
            });
            let half = |lane: u8| lanes[usize::from(lane & 1).min(lanes.len() - 1)];
            (pair & whole.positions)
                .lanes()
                .for_each(|lane| result.push(half(lane)));
        }
        Ok(result)
    }

    fn step_result(&mut self, step: &Step<'_>) -> Lanes {
        match step.op {
            Op::Mov => self.lanes_of(step, 0),
            Op::Select => self.choose(step),
            Op::Dot2 => self.dot(step, Mask::XY),
            Op::Dot3 => self.dot(step, Mask::XYZ),
            Op::Dot4 => self.dot(step, Mask::ALL),
            op if op.info().sources[0] == Kind::Float
                && !matches!(op.class(), Class::Arithmetic(Arithmetic::Convert(_))) =>
            {
                match self.float_operation(step) {
                    Ok(value) => value.lanes(),
                    Err(error) => Lanes::splat(self.fail(error), step.width()),
                }
            }
            op if !matches!(op.class(), Class::Arithmetic(Arithmetic::Convert(_))) => {
                self.integer_operation(step)
            }
            _ => self.conversion(step),
        }
    }

    /// Source `at`, after its modifiers.
    #[inline(always)]
    fn lanes_of(&mut self, step: &Step<'_>, at: usize) -> Lanes {
        let (scalar, positions) = step.source_shape(at);
        self.source(&step.sources[at], positions, scalar)
    }

    /// Source `at`, with the type that the table gives it.
    #[inline(always)]
    fn argument(&mut self, step: &Step<'_>, at: usize) -> Value {
        let (scalar, positions) = step.source_shape(at);
        if at > 0 || self.profile.any_constants {
            return self.read(&step.sources[at], positions, scalar);
        }
        let lanes = self.source(&step.sources[at], positions, scalar);
        self.first_operand(&lanes, scalar)
    }

    /// WGSL refuses arithmetic on constants that overflows or gives NaN, so there the first is hidden.
    #[inline(always)]
    fn first_operand(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        if self.profile.any_constants {
            self.assemble(lanes, scalar)
        } else {
            self.assemble_opaque(lanes, scalar)
        }
    }

    #[inline(never)]
    fn assemble_opaque(&mut self, lanes: &Lanes, scalar: ScalarType) -> Value {
        let hidden = lanes
            .as_immediates()
            .map(|words| self.opaque_constants(words, lanes.count()).lanes());
        self.assemble(hidden.as_ref().unwrap_or(lanes), scalar)
    }

    fn choose(&mut self, step: &Step<'_>) -> Lanes {
        let (condition, yes, no) = (
            self.lanes_of(step, 0),
            self.lanes_of(step, 1),
            self.lanes_of(step, 2),
        );
        if let Some(word) = condition.as_one_immediate() {
            return if word != 0 { yes } else { no };
        }
        // A driver may flush or quiet a float constant, so such bits are chosen as integers.
        let is_fragile = |lane: &Lane| {
            lane.as_immediate()
                .is_some_and(|w| w << 1 != 0 && !f32::from_bits(w).is_normal())
        };
        let scalar = match yes.scalar().or(no.scalar()) {
            _ if step.flags.contains(Flags::WIDE_RESULT) => F64,
            Some(I32) => I32,
            Some(F32) | None if !yes.iter().chain(no.iter()).any(is_fragile) => F32,
            _ => U32,
        };
        let (condition, yes, no) = (
            self.assemble(&condition, Bool),
            self.assemble(&yes, scalar),
            self.assemble(&no, scalar),
        );
        self.select(condition, yes, no).lanes()
    }
}
