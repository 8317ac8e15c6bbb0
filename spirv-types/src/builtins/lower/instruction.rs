//! Makes any one instruction from operands: the grammar tells which are literals, and this file tells what
//! the instruction needs declared, and where it takes or gives bools.

use shader_common::ScalarType;
use spirv::{Capability, GroupOperation, ImageOperands, Op};

use super::emitter::{Emitter, Operand, Outcome, Pending, Typed};
use crate::{
    Version,
    builtins::{Number, Reason, Value, suffix::Modifiers},
    grammar::{self, Entry, Kind},
};

/// Turns operands into words, as a row of the grammar says.
pub(super) struct Encoder<'a> {
    pub operands: &'a [Operand],
    pub words: Vec<u32>,
}

impl Encoder<'_> {
    pub(super) fn all(mut self, entry: &Entry) -> Result<Vec<u32>, Reason> {
        self.entry(entry)?;
        if self.operands.is_empty() {
            Ok(self.words)
        } else {
            Err(Reason::ArgumentCount)
        }
    }

    fn entry(&mut self, entry: &Entry) -> Result<(), Reason> {
        for &kind in entry
            .required()
            .iter()
            .filter(|kind| !matches!(kind, Kind::ResultType | Kind::Result))
        {
            self.operand(kind)?;
        }
        for &kind in entry.optional().iter().chain(entry.repeated().iter().cycle()) {
            if self.operands.is_empty() {
                break;
            }
            self.operand(kind)?;
        }
        Ok(())
    }

    fn operand(&mut self, kind: Kind) -> Result<(), Reason> {
        let operand = self.operands.split_off_first().ok_or(Reason::ArgumentCount)?;
        if kind == Kind::Id {
            self.words.push(operand.id.0);
            return Ok(());
        }
        let what = literal_name(kind);
        let value = operand.bits().ok_or(Reason::NotConstant(what))?;
        let invalid = Reason::InvalidConstant { what, value };
        let word = u32::try_from(value).map_err(|_| invalid)?;
        self.words.push(word);
        if kind.is_mask() {
            let mut bits = (0..32).map(|bit| word & 1 << bit).filter(|&bit| bit != 0);
            bits.try_for_each(|bit| self.entry(kind.enumerant(bit).ok_or(invalid)?))
        } else if kind.enumerants().is_empty() || kind.enumerant(word).is_some() {
            Ok(())
        } else {
            Err(invalid)
        }
    }
}

fn literal_name(kind: Kind) -> &'static str {
    match kind {
        Kind::GroupOperation => "group operation",
        Kind::ImageOperands => "mask of image operands",
        Kind::MemoryAccess => "mask of memory operands",
        Kind::FPRoundingMode => "rounding mode",
        Kind::StorageClass => "storage class",
        Kind::PackedVectorFormat => "packed vector format",
        _ => "literal operand",
    }
}

fn is_among(op: Op, first: Op, last: Op) -> bool {
    (first..=last).contains(&op)
}

/// Flags apart, which have no value.
fn is_atomic(op: Op) -> bool {
    is_among(op, Op::AtomicLoad, Op::AtomicXor)
        || matches!(op, Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT)
}

fn is_logical_group_op(op: Op) -> bool {
    is_among(op, Op::GroupNonUniformLogicalAnd, Op::GroupNonUniformLogicalXor)
        || is_among(op, Op::GroupLogicalAndKHR, Op::GroupLogicalXorKHR)
}

/// Which operand must be a bool. OpenCL C passes an integer there.
fn predicate_position(op: Op) -> Option<usize> {
    use Op::*;
    match op {
        Any | All | Select => Some(0),
        GroupAll | GroupAny | GroupNonUniformAll | GroupNonUniformAny | GroupNonUniformBallot => Some(1),
        _ => is_logical_group_op(op).then_some(2),
    }
}

fn gives_bool(op: Op) -> bool {
    use Op::*;
    is_among(op, Any, Unordered)
        || is_among(op, FOrdEqual, FUnordGreaterThanEqual)
        || is_among(op, GroupNonUniformElect, GroupNonUniformAllEqual)
        || is_logical_group_op(op)
        || matches!(
            op,
            GroupAll | GroupAny | GroupNonUniformInverseBallot | GroupNonUniformBallotBitExtract
        )
        || matches!(op, AtomicFlagTestAndSet | IsValidEvent | IsValidReserveId)
}

/// Where an image instruction has its mask of image operands.
fn image_operands_position(op: Op) -> Option<usize> {
    match op {
        Op::ImageRead | Op::ImageSampleExplicitLod => Some(2),
        Op::ImageWrite => Some(3),
        _ => None,
    }
}

/// The capability of an opcode, unless its operands decide, and the extension that brings it.
fn fixed_needs(op: Op) -> Option<(Capability, Option<&'static str>)> {
    use {Op::*, spirv::Capability as C};
    let among = |first, last| is_among(op, first, last);
    Some(match op {
        _ if among(GroupAll, GroupSMax) => (C::Groups, None),
        _ if among(GroupIMulKHR, GroupLogicalXorKHR) => (
            C::GroupUniformArithmeticKHR,
            Some("SPV_KHR_uniform_group_instructions"),
        ),
        GroupNonUniformElect => (C::GroupNonUniform, None),
        _ if among(GroupNonUniformAll, GroupNonUniformAllEqual) => (C::GroupNonUniformVote, None),
        _ if among(GroupNonUniformBroadcast, GroupNonUniformBallotFindMSB) => {
            (C::GroupNonUniformBallot, None)
        }
        GroupNonUniformShuffle | GroupNonUniformShuffleXor => (C::GroupNonUniformShuffle, None),
        GroupNonUniformShuffleUp | GroupNonUniformShuffleDown => (C::GroupNonUniformShuffleRelative, None),
        GroupNonUniformRotateKHR => (C::GroupNonUniformRotateKHR, Some("SPV_KHR_subgroup_rotate")),
        _ if among(BitFieldInsert, BitReverse) => (C::BitInstructions, Some("SPV_KHR_bit_instructions")),
        _ if among(ReadPipe, GroupCommitWritePipe) => (C::Pipes, None),
        _ if among(EnqueueMarker, BuildNDRange) => (C::DeviceEnqueue, None),
        ReadClockKHR => (C::ShaderClockKHR, Some("SPV_KHR_shader_clock")),
        ImageQueryLevels => (C::ImageMipmap, None),
        _ => return None,
    })
}

impl Emitter<'_> {
    /// The core instruction `op`. One that gives bools gives as many as `result` has components.
    pub(super) fn instruction(
        &mut self,
        op: Op,
        mut result: Typed,
        operands: &[Operand],
    ) -> Result<Outcome, Reason> {
        let entry = grammar::instruction(op as u16).ok_or(Reason::NoInstruction)?;
        let mut operands = operands.to_vec();
        if let Some(predicate) = predicate_position(op).and_then(|at| operands.get_mut(at)) {
            *predicate = self.convert_to(*predicate, predicate.number()?.with_scalar(ScalarType::Bool))?;
        }
        if let Some(at) = image_operands_position(op) {
            self.settle_image_operands(&mut operands, at);
        }
        if is_atomic(op) {
            // The value tells the pointee where no mangled name does.
            let value = if op == Op::AtomicStore {
                operands.last().map(|it| it.typed)
            } else {
                Some(result)
            };
            if let (Some(pointer), Some(number)) =
                (operands.first_mut(), value.and_then(|it| it.ty.as_number()))
            {
                *pointer = self.point_at(*pointer, Value::Number(number))?;
            }
        }
        if gives_bool(op) {
            result = self.typed(Number::new(
                ScalarType::Bool,
                result.ty.as_number().map_or(1, |n| n.width),
            ));
        }
        let words = Encoder {
            operands: &operands,
            words: Vec::with_capacity(operands.len() + 2),
        }
        .all(entry)?;
        self.require_for_instruction(op, &operands)?;
        let typed = entry.has_result_type().then_some(result);
        Ok(Outcome::Pending(Pending {
            op,
            typed,
            words,
            modifiers: Modifiers::default(),
        }))
    }

    /// Writes the core instruction `op` now.
    pub(super) fn emit_instruction(
        &mut self,
        op: Op,
        result: Typed,
        operands: &[Operand],
    ) -> Result<Operand, Reason> {
        let outcome = self.instruction(op, result, operands)?;
        Ok(self.emit(outcome))
    }

    /// The core instruction `op`, which has no result.
    pub(super) fn statement(&mut self, op: Op, operands: &[Operand]) -> Result<Outcome, Reason> {
        self.instruction(op, Operand::literal(0).typed, operands)
    }

    /// Takes out what the module's version lacks, and declares the use of levels.
    fn settle_image_operands(&mut self, operands: &mut Vec<Operand>, at: usize) {
        let Some(bits) = operands.get(at).and_then(|mask| u32::try_from(mask.bits()?).ok()) else {
            return;
        };
        let mut mask = ImageOperands::from_bits_retain(bits);
        let is_base_level = operands.get(at + 1).is_some_and(|level| level.bits() == Some(0));
        if mask.contains(ImageOperands::GRAD) || mask.contains(ImageOperands::LOD) && !is_base_level {
            self.require(Capability::ImageMipmap);
        }
        if self.builder.version() < Version::new(1, 4) {
            mask -= ImageOperands::SIGN_EXTEND | ImageOperands::ZERO_EXTEND;
        }
        operands[at] = Operand::literal(mask.bits());
        if mask.is_empty() && operands.len() == at + 1 {
            operands.pop();
        }
    }

    pub(super) fn require_version(&self, version: Version) -> Result<(), Reason> {
        if self.builder.version() < version {
            Err(Reason::NeedsVersion(version))
        } else {
            Ok(())
        }
    }

    fn require_for_instruction(&mut self, op: Op, operands: &[Operand]) -> Result<(), Reason> {
        use {Op::*, spirv::Capability};
        if is_among(op, GroupNonUniformElect, GroupNonUniformLogicalXor) || op == GroupNonUniformRotateKHR {
            self.require_version(Version::new(1, 3))?;
        }
        if let Some((capability, extension)) = fixed_needs(op) {
            self.require(capability);
            extension.inspect(|name| self.require_extension(name));
        }
        match operands {
            [_, operation, ..] if is_among(op, GroupNonUniformIAdd, GroupNonUniformLogicalXor) => {
                self.require(
                    match operation.bits() == Some(GroupOperation::ClusteredReduce as u64) {
                        true => Capability::GroupNonUniformClustered,
                        false => Capability::GroupNonUniformArithmetic,
                    },
                );
            }
            [factor, ..] if is_among(op, SDot, SUDotAccSat) => self.require_for_dot(factor.number()?),
            [pointer, ..] if is_atomic(op) => {
                let number = pointer.pointer().ok().and(pointer.typed.ty.element());
                self.require_for_atomic(op, number.ok_or(Reason::UnfitArgument(pointer.typed.ty))?);
            }
            [_, level] if op == ImageQuerySizeLod && level.bits() != Some(0) => {
                self.require(Capability::ImageMipmap)
            }
            _ => {}
        }
        Ok(())
    }

    fn require_for_dot(&mut self, factor: Number) {
        self.require(Capability::DotProduct);
        self.require(match (factor.scalar, factor.width) {
            (_, 1) => Capability::DotProductInput4x8BitPacked,
            (ScalarType::U8, 4) => Capability::DotProductInput4x8Bit,
            _ => Capability::DotProductInputAll,
        });
        if self.builder.version() < Version::new(1, 6) {
            self.require_extension("SPV_KHR_integer_dot_product");
        }
    }

    fn require_for_atomic(&mut self, op: Op, number: Number) {
        use Capability as C;
        let (add, min_max) = match number.scalar {
            ScalarType::F16 => (C::AtomicFloat16AddEXT, C::AtomicFloat16MinMaxEXT),
            ScalarType::F32 => (C::AtomicFloat32AddEXT, C::AtomicFloat32MinMaxEXT),
            ScalarType::F64 => (C::AtomicFloat64AddEXT, C::AtomicFloat64MinMaxEXT),
            ScalarType::U64 => return self.require(C::Int64Atomics),
            _ => return,
        };
        match op {
            Op::AtomicFAddEXT => {
                self.require(add);
                self.require_extension("SPV_EXT_shader_atomic_float_add");
                if number.scalar == ScalarType::F16 {
                    self.require_extension("SPV_EXT_shader_atomic_float16_add");
                }
            }
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
                self.require(min_max);
                self.require_extension("SPV_EXT_shader_atomic_float_min_max");
            }
            _ => {}
        }
    }
}
