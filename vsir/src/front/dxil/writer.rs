//! What each LLVM value stands for, and short ways to compute new ones.

use dxil::{Scope, Type, TypeId, ValueId, ValueKind};

use super::{Shader, instructions, memory::Pointer, resources::Handle};
use crate::{
    Error, Result,
    ir::{Builder, Flags, Index, Mask, Op, Operand, Register, Swizzle},
};

pub(super) const ZERO: Operand = Operand::u32(0);
pub(super) const ONES: Operand = Operand::u32(u32::MAX);

/// Constant expressions are lifted at each use, and may refer to themselves.
const MAX_CONSTANT_STEPS: u8 = 64;

/// The type of a scalar, with its bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Integer(u8),
    Float(u8),
}

impl Scalar {
    pub const BOOL: Self = Self::Integer(1);
    pub const WORD: Self = Self::Integer(32);
    pub const LONG: Self = Self::Integer(64);
    pub const HALF: Self = Self::Float(16);
    pub const FLOAT: Self = Self::Float(32);
    pub const DOUBLE: Self = Self::Float(64);

    #[inline]
    pub fn of(ty: Type) -> Result<Self> {
        match ty {
            Type::Integer { bits } => Ok(Self::Integer(bits)),
            Type::Float { bits } => Ok(Self::Float(bits)),
            other => Err(not_scalar(other)),
        }
    }

    #[inline]
    pub fn bits(self) -> u8 {
        let (Self::Integer(bits) | Self::Float(bits)) = self;
        bits
    }

    #[inline]
    pub fn is_float(self) -> bool {
        matches!(self, Self::Float(_))
    }

    /// Whether it takes two lanes.
    #[inline]
    pub fn is_wide(self) -> bool {
        self.bits() > 32
    }

    /// The lanes that hold it.
    #[inline]
    pub fn mask(self) -> Mask {
        if self.is_wide() { Mask::XY } else { Mask::X }
    }

    /// One of these at every position, from the lane or pair with this number in `register`.
    #[inline]
    pub fn element(self, register: Operand, number: u8) -> Operand {
        if self.is_wide() {
            register.swizzled([0, 1, 0, 1].map(|half| (2 * number + half) & 3))
        } else {
            register.splat(number & 3)
        }
    }

    /// The constant with these bits.
    #[inline]
    pub fn constant(self, bits: u64) -> Operand {
        match self {
            Self::BOOL => Operand::u32((bits as u32 & 1).wrapping_neg()),
            Self::HALF => Operand::f32(half::f16::from_bits(bits as u16).to_f32()),
            _ if self.is_wide() => {
                Operand::words([bits, bits >> 32, bits, bits >> 32].map(|word| word as u32))
            }
            _ => Operand::u32(bits as u32),
        }
    }
}

#[cold]
fn not_scalar(ty: Type) -> Error {
    match ty {
        Type::Vector { .. } => Error::unsupported("a vector as one value, as shader model 6.9 has,"),
        Type::Struct { .. } | Type::Array { .. } => Error::unsupported("a struct or an array as one value"),
        _ => Error::invalid("a number is needed here"),
    }
}

/// What an instruction gives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Slot {
    #[default]
    Nothing,
    /// A source that has the scalar at every position, and no modifier but `NON_UNIFORM`.
    Scalar(Operand),
    /// A struct of scalars, as a run of [`Values::members`].
    Members {
        first: u32,
        count: u8,
    },
    Handle(Handle),
    Pointer(Pointer),
    /// A ray query, and the flags that all of its rays have.
    RayQuery {
        number: u32,
        flags: u32,
    },
}

impl From<Operand> for Slot {
    #[inline]
    fn from(operand: Operand) -> Self {
        Self::Scalar(operand)
    }
}

/// What a function's instructions have given so far, by their positions.
#[derive(Debug, Default)]
pub(super) struct Values {
    pub slots: Vec<Slot>,
    pub members: Vec<Operand>,
}

/// A call of an operation.
#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    pub op: dxil::Op,
    /// As many as the operation's row lists.
    pub arguments: &'a [ValueId],
    pub result: Option<TypeId>,
    /// One bit for each member of the result that the code extracts.
    pub extracted: u8,
}

/// Writes one function's code.
pub(super) struct Writer<'a> {
    pub out: &'a mut Builder,
    pub shader: &'a Shader<'a>,
    pub scope: Scope<'a>,
    pub values: &'a mut Values,
    /// The flags of the instruction being lifted.
    pub flags: Flags,
    /// How many operations of the current constant expression have been met.
    pub constant_steps: u8,
}

impl Writer<'_> {
    #[inline]
    pub fn scalar_of(&self, value: ValueId) -> Result<Scalar> {
        Scalar::of(self.scope.type_of(value))
    }

    /// The type of a call's result, or of the first member of that.
    #[inline]
    pub fn result_of(&self, call: &Call<'_>) -> Result<Scalar> {
        Scalar::of(match call.result.map_or(Type::Void, |ty| self.scope.ty(ty)) {
            Type::Struct { members, .. } if let Some(&first) = self.scope.types(members).first() => {
                self.scope.ty(first)
            }
            other => other,
        })
    }

    /// What an instruction gave. Any other value is `Nothing`.
    #[inline]
    pub fn slot(&self, value: ValueId) -> Slot {
        match self.scope.value(value).kind {
            ValueKind::Instruction(instruction) => self.values.slots[instruction.index()],
            _ => Slot::Nothing,
        }
    }

    /// A scalar, as a source. An undefined one is zero.
    #[inline]
    pub fn read(&mut self, id: ValueId) -> Result<Operand> {
        let value = self.scope.value(id);
        match value.kind {
            ValueKind::Instruction(instruction)
                if let Slot::Scalar(operand) = self.values.slots[instruction.index()] =>
            {
                Ok(operand)
            }
            ValueKind::Scalar(bits) => Ok(Scalar::of(self.scope.ty(value.ty))?.constant(bits)),
            ValueKind::Undef => Ok(ZERO),
            _ => self.read_expression(id),
        }
    }

    #[cold]
    fn read_expression(&mut self, id: ValueId) -> Result<Operand> {
        let ty = self.scalar_of(id)?;
        self.constant_step(|writer| match writer.scope.value(id).kind {
            ValueKind::Binary { op, lhs, rhs } => instructions::binary(writer, op, lhs, rhs),
            ValueKind::Cast { op, value } => instructions::cast(writer, op, value, ty),
            _ if matches!(writer.slot(id), Slot::RayQuery { .. }) => Err(Error::unsupported(
                "a ray query that is stored or chosen at run time",
            )),
            _ => Err(Error::invalid("a value is used where it has not been made")),
        })
    }

    /// Lifts one operation of a constant expression, and counts it against the outermost.
    pub fn constant_step<T>(&mut self, lift: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let earlier = self.constant_steps;
        if earlier == MAX_CONSTANT_STEPS {
            return Err(Error::unsupported(format!(
                "a constant expression of over {MAX_CONSTANT_STEPS} operations"
            )));
        }
        self.constant_steps += 1;
        let lifted = lift(self);
        if earlier == 0 {
            self.constant_steps = 0;
        }
        lifted
    }

    pub fn read_all<const N: usize>(&mut self, values: &[ValueId]) -> Result<[Operand; N]> {
        let mut operands = [ZERO; N];
        for (operand, &value) in operands.iter_mut().zip(values) {
            *operand = self.read(value)?;
        }
        Ok(operands)
    }

    /// An argument that DXIL demands to be a constant.
    #[inline]
    pub fn constant(&self, value: ValueId) -> Result<u32> {
        match self.scope.value(value).kind {
            ValueKind::Scalar(bits) => Ok(bits as u32),
            ValueKind::Undef => Ok(0),
            _ => Err(Error::invalid("an argument must be a constant, and is not")),
        }
    }

    /// Such an argument that names one of four lanes.
    #[inline]
    pub fn lane(&self, value: ValueId) -> Result<u8> {
        match self.constant(value)? {
            lane @ ..4 => Ok(lane as u8),
            other => Err(Error::invalid(format!("there is no component {other}"))),
        }
    }

    /// An integer as an index that stays right for the rest of the function.
    #[inline]
    pub fn index(&mut self, value: Operand) -> Index {
        if let Some(offset) = value.as_u32() {
            return Index::at(offset);
        }
        let is_temp = matches!(value.register, Register::Temp(_));
        let value = if is_temp {
            value
        } else {
            self.copy(Scalar::WORD, value)
        };
        self.out.index(value, 0)
    }

    /// Up to four 32-bit values as one source, until the next instruction is lifted.
    pub fn vector(&mut self, elements: &[Operand]) -> Operand {
        let Some(&first) = elements.first() else {
            return ZERO;
        };
        let element = |position: usize| elements.get(position).unwrap_or(&first);
        if elements.iter().all(|it| it.as_u32().is_some()) {
            return Operand::words([0, 1, 2, 3].map(|position| element(position).as_u32().unwrap_or(0)));
        }
        if elements.iter().all(|it| it.register == first.register) {
            return Operand {
                swizzle: Swizzle::new([0, 1, 2, 3].map(|position| element(position).swizzle.at(0))),
                ..first
            };
        }
        let vector = Operand::temp(self.out.scratch());
        for (lane, element) in (0..4).zip(elements) {
            self.out
                .emit(Op::Mov, &[vector.masked(Mask::lane(lane)), element.splat(0)]);
        }
        vector
    }

    /// As [`Writer::vector`], of some arguments.
    #[inline]
    pub fn read_vector(&mut self, values: &[ValueId]) -> Result<Operand> {
        let elements: [Operand; 4] = self.read_all(values)?;
        Ok(self.vector(&elements[..values.len().min(4)]))
    }

    /// Computes some lanes of a new temporary.
    #[inline]
    pub fn emit(&mut self, op: Op, flags: Flags, mask: Mask, sources: &[Operand]) -> Operand {
        let result = Operand::temp(self.out.value_temp());
        let start = self.out.operand_count();
        let operands = self.out.operands_mut();
        operands.push(result.masked(mask));
        operands.extend_from_slice(sources);
        self.out.emit_pushed(op, flags, start);
        result
    }

    /// An operation on sources of one type, whose result has another.
    #[inline]
    pub fn convert(&mut self, op: Op, from: Scalar, to: Scalar, sources: &[Operand]) -> Operand {
        let mut flags = if from.is_float() {
            self.flags
        } else {
            Flags::empty()
        };
        flags.set(Flags::WIDE_SOURCES, from.is_wide());
        flags.set(Flags::WIDE_RESULT, to.is_wide());
        flags.set(Flags::HALF, self.is_native_half(from));
        to.element(self.emit(op, flags, to.mask(), sources), 0)
    }

    /// An operation whose sources and result have one type.
    #[inline]
    pub fn compute(&mut self, op: Op, ty: Scalar, sources: &[Operand]) -> Operand {
        self.convert(op, ty, ty, sources)
    }

    /// An operation on 32-bit integers, or on truths.
    #[inline]
    pub fn word(&mut self, op: Op, sources: &[Operand]) -> Operand {
        self.on_bits(op, Scalar::WORD, sources)
    }

    /// An operation that treats each of a value's lanes alone, and so needs no type.
    #[inline]
    pub fn on_bits(&mut self, op: Op, ty: Scalar, sources: &[Operand]) -> Operand {
        ty.element(self.emit(op, Flags::empty(), ty.mask(), sources), 0)
    }

    /// The value that a source has now. Scratch temporaries and memory do not keep theirs.
    #[inline]
    pub fn copy(&mut self, ty: Scalar, source: Operand) -> Operand {
        self.on_bits(Op::Mov, ty, &[source])
    }

    /// A 64-bit value from its halves.
    pub fn join(&mut self, low: Operand, high: Operand) -> Operand {
        let pair = self.vector(&[low, high]);
        self.copy(Scalar::LONG, pair)
    }

    /// The lane of `vector` with a number that may be computed.
    pub fn pick(&mut self, vector: Operand, count: u8, lane: Operand) -> Operand {
        if let Some(lane) = lane.as_u32() {
            return if lane < count.into() {
                vector.splat(lane as u8)
            } else {
                ZERO
            };
        }
        (1..count).fold(vector.splat(0), |picked, candidate| {
            let is_it = self.word(Op::IEq, &[lane, Operand::u32(candidate.into())]);
            self.word(Op::Select, &[is_it, vector.splat(candidate), picked])
        })
    }

    /// An integer with its junk bits filled in, so that it has its value at 32 or 64 bits.
    #[inline]
    pub fn extend(&mut self, value: Operand, ty: Scalar, is_signed: bool) -> Operand {
        match ty {
            Scalar::WORD | Scalar::LONG | Scalar::Float(_) => value,
            Scalar::BOOL if is_signed => value,
            Scalar::Integer(bits) => self.extend_narrow(value, bits, is_signed),
        }
    }

    fn extend_narrow(&mut self, value: Operand, bits: u8, is_signed: bool) -> Operand {
        let junk = u32::from(64 - bits) % 32;
        if bits > 32 {
            let high = self.extend_narrow(value.splat(1), bits - 32, is_signed);
            return self.join(value.splat(0), high);
        }
        match value.as_u32() {
            Some(word) if is_signed => Operand::u32(((word << junk) as i32 >> junk) as u32),
            Some(word) => Operand::u32(word << junk >> junk),
            None if is_signed => self.word(Op::IExtract, &[value, ZERO, Operand::u32(bits.into())]),
            None => self.word(Op::And, &[value, Operand::u32(u32::MAX >> junk)]),
        }
    }

    /// An integer argument at its full width.
    #[inline]
    pub fn read_extended(&mut self, value: ValueId, is_signed: bool) -> Result<Operand> {
        let ty = self.scalar_of(value)?;
        let operand = self.read(value)?;
        Ok(self.extend(operand, ty, is_signed))
    }

    #[inline]
    pub fn is_native_half(&self, ty: Scalar) -> bool {
        ty == Scalar::HALF && self.shader.native_16_bit
    }

    /// What was computed at 32 bits, as a value of `ty`.
    #[inline]
    pub fn narrow(&mut self, value: Operand, ty: Scalar) -> Operand {
        match ty {
            Scalar::BOOL => self.word(Op::INe, &[value, ZERO]),
            _ if self.is_native_half(ty) => self.compute(Op::Mov, ty, &[value]),
            _ => value,
        }
    }

    fn half_flag(&self) -> Flags {
        if self.shader.native_16_bit {
            Flags::HALF
        } else {
            Flags::empty()
        }
    }

    /// The `half` whose bits are the low 16 of an integer.
    pub fn half_from_bits(&mut self, bits: Operand) -> Operand {
        self.emit(Op::HalfToF, self.half_flag(), Mask::X, &[bits])
            .splat(0)
    }

    pub fn half_to_bits(&mut self, value: Operand) -> Operand {
        self.emit(Op::FToHalfAny, self.half_flag(), Mask::X, &[value])
            .splat(0)
    }

    /// A value of `ty` from what memory holds for it.
    #[inline]
    pub fn loaded(&mut self, bits: Operand, ty: Scalar) -> Operand {
        if self.is_native_half(ty) {
            self.half_from_bits(bits)
        } else {
            bits
        }
    }

    /// What memory holds for a value of `ty`.
    #[inline]
    pub fn stored(&mut self, value: Operand, ty: Scalar) -> Operand {
        if self.is_native_half(ty) {
            self.half_to_bits(value)
        } else {
            value
        }
    }

    /// A struct of `count` members. Only those that the code extracts are made.
    #[inline]
    pub fn members(
        &mut self,
        call: &Call<'_>,
        count: u8,
        mut member: impl FnMut(&mut Self, u8) -> Operand,
    ) -> Slot {
        let first = self.values.members.len() as u32;
        for number in 0..count {
            let operand = if call.extracted >> number & 1 != 0 {
                member(self, number)
            } else {
                ZERO
            };
            self.values.members.push(operand);
        }
        Slot::Members { first, count }
    }

    /// A struct of two members.
    pub fn pair(&mut self, members: [Operand; 2]) -> Slot {
        self.values.members.extend(members);
        Slot::Members {
            first: self.values.members.len() as u32 - 2,
            count: 2,
        }
    }
}
