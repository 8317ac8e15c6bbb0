//! Operations that work lane by lane: reads their sources with the right types, and writes their results.

mod bits;
mod compare;
mod convert;
mod derivative;
mod float;
mod halves;
mod integer;
mod moves;
mod ranges;

use shader_common::ScalarType::{self, Bool, F16, F32, F64, I32, I64, U32, U64};
use spirv_types::spirv::{Capability, Decoration};

pub use self::{
    convert::{float_to_integer, pack_half, unpack_half},
    float::saturate,
};
use crate::{
    Result,
    back::plan::scan::elements,
    back::spirv::{
        emitter::{Emitter, FloatWidths},
        registers::Registers,
        value::{Lanes, Value},
    },
    ir::{Arithmetic, Flags, Instruction, Kind, Mask, Modifiers, MoveOp, OpInfo, Operand},
};

/// A fault here is rare, so it is left with the registers and costs the common case nothing.
#[inline(always)]
pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: Arithmetic,
    instruction: &Instruction,
    operands: &[Operand],
) {
    let [destination, sources @ ..] = operands else {
        return;
    };
    let positions = destination.mask;
    if positions.is_empty() {
        return;
    }

    // The most common instruction of all writes no SPIR-V, unless its registers need some.
    let flags = instruction.flags;
    let is_plain = !flags.intersects(Flags::WIDE | Flags::SAT | Flags::HALF);
    if let (Arithmetic::Move(MoveOp::Mov), [source], true) = (op, sources, is_plain) {
        let lanes = registers.lanes(emitter, source, positions, F32);
        return registers.write(emitter, destination, &lanes);
    }

    if flags.contains(Flags::PRECISE) {
        note_precise(emitter, instruction);
    }

    let mut step = Step {
        registers,
        info: instruction.op.info(),
        sources,
        positions,
        flags,
    };
    let result = if is_plain {
        compute(emitter, &mut step, op)
    } else {
        compute_with_flags(emitter, &mut step, op)
    };
    registers.write(emitter, destination, &result);
}

/// Says which floats must keep their special values. A move only copies bits, unless it saturates.
#[inline]
fn note_precise(emitter: &mut Emitter, instruction: &Instruction) {
    let info = instruction.op.info();
    let width = |wide| {
        if instruction.flags.contains(wide) {
            FloatWidths::DOUBLE
        } else if instruction.flags.contains(Flags::HALF) {
            FloatWidths::HALF
        } else {
            FloatWidths::SINGLE
        }
    };
    if matches!(info.sources[0], Kind::Float | Kind::Floats) {
        emitter.precise_widths |= width(Flags::WIDE_SOURCES);
    }
    if info.result == Some(Kind::Float) || instruction.flags.contains(Flags::SAT) {
        emitter.precise_widths |= width(Flags::WIDE_RESULT);
    }
}

fn compute(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Arithmetic) -> Lanes {
    match op {
        Arithmetic::Move(op) => moves::compute(emitter, step, op),
        Arithmetic::Float(op) => float::compute(emitter, step, op),
        Arithmetic::Dot(op) => float::dot(emitter, step, op),
        Arithmetic::Derivative(op) => derivative::compute(emitter, step, op).lanes(),
        Arithmetic::Compare(op) => compare::compute(emitter, step, op).lanes(),
        Arithmetic::Integer(integer) => ranges::bound(emitter, step, op, |emitter, step| {
            integer::compute(emitter, step, integer).lanes()
        }),
        Arithmetic::Bit(bit) => ranges::bound(emitter, step, op, |emitter, step| {
            bits::compute(emitter, step, bit)
        }),
        Arithmetic::Convert(op) => convert::compute(emitter, step, op),
    }
}

fn compute_saturated(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Arithmetic) -> Lanes {
    let lanes = compute(emitter, step, op);
    if !step.flags.contains(Flags::SAT) {
        return lanes;
    }
    saturate(
        emitter,
        &lanes,
        step.narrowed(scalar_of(Kind::Float, step.flags.contains(Flags::WIDE_RESULT))),
    )
}

/// With 64 bits, works on each element in turn, and gives the lanes of the whole mask.
#[inline(never)]
fn compute_with_flags(emitter: &mut Emitter, step: &mut Step<'_, '_>, op: Arithmetic) -> Lanes {
    if step.flags.contains(Flags::HALF) {
        return halves::compute(emitter, step, op);
    }
    if !step.flags.intersects(Flags::WIDE) {
        return compute_saturated(emitter, step, op);
    }
    let required = require_wide_types(emitter, step);
    step.note(required);

    let whole = step.positions;
    let mut result = Lanes::EMPTY;
    for pair in elements(whole) {
        step.positions = pair & (Mask::X | Mask::Z);
        let lanes = compute_saturated(emitter, step, op);
        // A 32-bit result has one lane, which serves for either of the pair.
        for lane in (pair & whole).lanes() {
            result.push(lanes.repeated()[usize::from(lane & 1)]);
        }
    }
    result
}

fn require_wide_types(emitter: &mut Emitter, step: &Step<'_, '_>) -> Result<()> {
    let sources = (0..step.sources.len()).map(|at| step.source_shape(at).0);
    let saturated = step
        .flags
        .contains(Flags::SAT | Flags::WIDE_RESULT)
        .then_some(F64);
    for scalar in sources.chain([step.result_scalar()]).chain(saturated) {
        if scalar == F64 {
            emitter.require(Capability::Float64)?;
        } else if matches!(scalar, I64 | U64) {
            emitter.require(Capability::Int64)?;
        }
    }
    Ok(())
}

/// One SPIR-V operation's worth of an instruction: all its lanes, or one 64-bit element.
struct Step<'a, 'plan> {
    registers: &'a mut Registers<'plan>,
    info: &'static OpInfo,
    sources: &'a [Operand],
    /// The positions that the result has, counted as 32-bit elements.
    positions: Mask,
    flags: Flags,
}

impl<'plan> Step<'_, 'plan> {
    /// Source `at`, after its modifiers.
    #[inline(always)]
    fn lanes(&mut self, emitter: &mut Emitter, at: usize) -> Lanes {
        let (scalar, positions) = self.source_shape(at);
        self.registers
            .lanes(emitter, &self.sources[at], positions, scalar)
    }

    /// Source `at`, with the type that the table gives it.
    #[inline(always)]
    fn argument(&mut self, emitter: &mut Emitter, at: usize) -> Value {
        let (scalar, positions) = self.source_shape(at);
        if at > 0 || emitter.profile.any_constants {
            return self.registers.read(emitter, &self.sources[at], positions, scalar);
        }
        let lanes = self.lanes(emitter, at);
        emitter.first_operand(&lanes, scalar)
    }

    /// The first two sources, with the types that the table gives them.
    #[inline(always)]
    fn pair(&mut self, emitter: &mut Emitter) -> [Value; 2] {
        [self.argument(emitter, 0), self.argument(emitter, 1)]
    }

    /// The first source, as an integer. Where the sign does not matter, it keeps the one that it has.
    fn integer(&mut self, emitter: &mut Emitter) -> Value {
        let lanes = self.lanes(emitter, 0);
        emitter.first_operand(&lanes, self.integer_type(lanes.scalar()))
    }

    /// As [`Step::integer`], for the first two sources, which get one type.
    fn integer_pair(&mut self, emitter: &mut Emitter) -> [Value; 2] {
        let a = self.lanes(emitter, 0);
        let b = self.lanes(emitter, 1);
        let scalar = self.integer_type(a.scalar().or(b.scalar()));
        [emitter.first_operand(&a, scalar), emitter.assemble(&b, scalar)]
    }

    /// The type for the first source, which has the type `present` so far.
    ///
    /// Operands always get the sign that the operation means: naga goes by the type and not the opcode.
    #[inline]
    fn integer_type(&self, present: Option<ScalarType>) -> ScalarType {
        let is_wide = self.flags.contains(Flags::WIDE_SOURCES);
        let signed = scalar_of(Kind::Int, is_wide);
        let kind = self.info.sources[0];
        if kind == Kind::Int || kind == Kind::Integer && present == Some(signed) {
            signed
        } else {
            scalar_of(Kind::Uint, is_wide)
        }
    }

    /// The type of source `at`, and its positions.
    #[inline(always)]
    fn source_shape(&self, at: usize) -> (ScalarType, Mask) {
        let kind = self.info.sources[at];
        if self.flags.contains(Flags::WIDE_SOURCES) && !matches!(kind, Kind::Truth | Kind::Count) {
            // x becomes xy, and z becomes zw.
            (scalar_of(kind, true), Mask::from_bits(self.positions.bits() * 3))
        } else {
            (self.narrowed(scalar_of(kind, false)), self.positions)
        }
    }

    fn result_scalar(&self) -> ScalarType {
        let kind = self.info.result.unwrap_or(Kind::Bits);
        self.narrowed(scalar_of(kind, self.flags.contains(Flags::WIDE_RESULT)))
    }

    /// A float is a half, if the instruction says so.
    #[inline(always)]
    fn narrowed(&self, scalar: ScalarType) -> ScalarType {
        if scalar == F32 && self.flags.contains(Flags::HALF) {
            F16
        } else {
            scalar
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

    /// The same step on other sources.
    #[inline(always)]
    fn with_sources<'b>(&'b mut self, sources: &'b [Operand]) -> Step<'b, 'plan> {
        Step {
            registers: self.registers,
            info: self.info,
            sources,
            positions: self.positions,
            flags: self.flags,
        }
    }

    /// Keeps a result from being fused with its neighbours, if the instruction is precise.
    #[inline]
    fn exact(&self, emitter: &mut Emitter, value: Value) -> Value {
        if self.flags.contains(Flags::PRECISE) {
            emitter.decorate(value.id, Decoration::NoContraction);
        }
        value
    }

    /// Ends the translation after this instruction, if the outcome is a fault.
    #[inline]
    fn note(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.registers.fail(error);
        }
    }
}

#[inline(always)]
fn scalar_of(kind: Kind, is_wide: bool) -> ScalarType {
    let [narrow, wide] = match kind {
        Kind::Truth => [Bool, Bool],
        Kind::Float | Kind::Floats | Kind::Bits => [F32, F64],
        Kind::Int => [I32, I64],
        Kind::Uint
        | Kind::Integer
        | Kind::Count
        | Kind::Scalar
        | Kind::Words
        | Kind::Object
        | Kind::Function => [U32, U64],
    };
    if is_wide { wide } else { narrow }
}
