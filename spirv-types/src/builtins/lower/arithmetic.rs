//! Extended instructions, tests of top bits, dot products and conversions.

use shader_common::ScalarType;
use spirv::{Op, OpenclStd100Op, PackedVectorFormat, StorageClass};

use super::{
    emitter::{Emitter, Operand, Outcome, Pending, Typed},
    instruction::Encoder,
};
use crate::{
    builtins::{
        IncomingCall, Number, Reason, Type,
        pattern::Param,
        suffix::{Modifiers, Suffix},
    },
    grammar::ExtSet,
};

impl Emitter<'_> {
    pub(super) fn extended(
        &mut self,
        call: &IncomingCall<'_>,
        instruction: OpenclStd100Op,
        result: Typed,
        operands: &[Operand],
        literal: Option<u32>,
    ) -> Result<Outcome, Reason> {
        let entry = ExtSet::OpenCl
            .instruction(instruction as u32)
            .ok_or(Reason::NoInstruction)?;
        let form = &call.builtin.form;
        let width = form
            .generic_type(call.parameters)
            .map_or(1, |generic| generic.width);
        let mut operands = operands.to_vec();
        for (operand, param) in operands.iter_mut().zip(&form.params) {
            if matches!(param, Param::TOrScalar | Param::IntsOrScalar) && operand.number()?.width != width {
                let vector = self.typed(operand.number()?.with_width(width));
                *operand = self.value(Op::CompositeConstruct, vector, &vec![operand.id.0; width.into()]);
            }
        }
        operands.extend(literal.map(Operand::literal));
        if let (OpenclStd100Op::printf, [format, ..]) = (instruction, &operands[..])
            && format.pointer()?.class != StorageClass::UniformConstant
        {
            self.require_extension("SPV_EXT_relaxed_printf_string_address_space");
        }
        let set = *self
            .lowerer
            .opencl_std
            .get_or_insert_with(|| self.builder.import("OpenCL.std"));
        let words = Encoder {
            operands: &operands,
            words: vec![set.0, instruction as u32],
        }
        .all(entry)?;
        Ok(Outcome::value(Op::ExtInst, result, words))
    }

    /// Whether any, or all, of the components have their top bit set.
    pub(super) fn top_bits(&mut self, op: Op, value: Operand) -> Result<Outcome, Reason> {
        let number = value.number()?;
        let (bools, zero) = (
            self.typed(number.with_scalar(ScalarType::Bool)),
            self.constant(number, 0),
        );
        let negative = self.value(Op::SLessThan, bools, &[value.id.0, zero.id.0]);
        Ok(match number.width {
            1 => Outcome::Existing(negative),
            _ => Outcome::value(op, self.typed(Type::scalar(ScalarType::Bool)), [negative.id.0]),
        })
    }

    pub(super) fn dot(&mut self, result: Typed, left: Operand, right: Operand) -> Result<Outcome, Reason> {
        let op = if left.number()?.width == 1 {
            Op::FMul
        } else {
            Op::Dot
        };
        Ok(Outcome::value(op, result, [left.id.0, right.id.0]))
    }

    pub(super) fn integer_dot(
        &mut self,
        call: &IncomingCall<'_>,
        result: Typed,
        mut operands: Vec<Operand>,
        packed_signs: Option<[bool; 2]>,
    ) -> Result<Outcome, Reason> {
        let is_signed = |at: usize| {
            call.parameters
                .get(at)
                .and_then(|ty| ty.as_number())
                .is_some_and(|n| n.scalar.is_signed())
        };
        let signs = packed_signs.unwrap_or([is_signed(0), is_signed(1)]);
        let [plain, accumulating] = match signs {
            [true, true] => [Op::SDot, Op::SDotAccSat],
            [false, false] => [Op::UDot, Op::UDotAccSat],
            _ => [Op::SUDot, Op::SUDotAccSat],
        };
        // The mixed instructions take the signed factor first.
        if let ([false, true], [left, right, ..]) = (signs, &mut operands[..]) {
            std::mem::swap(left, right);
        }
        let op = if operands.len() > 2 { accumulating } else { plain };
        operands.extend(
            packed_signs.map(|_| Operand::literal(PackedVectorFormat::PackedVectorFormat4x8Bit as u32)),
        );
        self.instruction(op, result, &operands)
    }

    pub(super) fn convert(
        &mut self,
        call: &IncomingCall<'_>,
        result: Typed,
        value: Operand,
        modifiers: Modifiers,
    ) -> Result<Outcome, Reason> {
        let form = &call.builtin.form;
        let from = form.generic_type(call.parameters);
        let to = form
            .result(call.name, call.parameters, self.lowerer.addressing)
            .and_then(Type::as_number);
        let (from, to) = from
            .zip(to)
            .map(|(from, to)| (from.scalar, to.scalar))
            .ok_or(Reason::UnknownTypes)?;
        let by_sign =
            |scalar: ScalarType, signed, unsigned| if scalar.is_signed() { signed } else { unsigned };
        let op = match (from.is_float(), to.is_float()) {
            (true, true) => Op::FConvert,
            (true, false) => by_sign(to, Op::ConvertFToS, Op::ConvertFToU),
            (false, true) => by_sign(from, Op::ConvertSToF, Op::ConvertUToF),
            _ if modifiers.saturate && from.is_signed() != to.is_signed() => {
                by_sign(from, Op::SatConvertSToU, Op::SatConvertUToS)
            }
            // It is the source's sign that says how to widen.
            _ => by_sign(from, Op::SConvert, Op::UConvert),
        };
        Ok(conversion(op, result, value, modifiers))
    }

    pub(super) fn spirv_convert(
        &mut self,
        call: &IncomingCall<'_>,
        op: Op,
        result: Typed,
        value: Operand,
    ) -> Result<Outcome, Reason> {
        let from = value.number()?;
        if from.scalar.is_float() != matches!(op, Op::ConvertFToS | Op::ConvertFToU | Op::FConvert) {
            return Err(Reason::UnfitArgument(value.typed.ty));
        }
        let gives_float = matches!(op, Op::ConvertSToF | Op::ConvertUToF | Op::FConvert);
        let fits = |to: Number| {
            to.width == from.width
                && if gives_float {
                    to.scalar.is_float()
                } else {
                    to.is_integer()
                }
        };
        if !result.ty.as_number().is_some_and(fits) {
            let given = from
                .with_scalar(if gives_float {
                    ScalarType::F32
                } else {
                    ScalarType::U32
                })
                .into();
            return Err(Reason::ResultType {
                given,
                declared: result.ty,
            });
        }
        Ok(conversion(op, result, value, Suffix::of(call.name).modifiers))
    }
}

/// A conversion, with only the decorations that mean something on it.
fn conversion(op: Op, result: Typed, value: Operand, modifiers: Modifiers) -> Outcome {
    use Op::*;
    if matches!(op, SConvert | UConvert | FConvert) && result.id == value.typed.id {
        return Outcome::Existing(value);
    }
    let modifiers = Modifiers {
        saturate: modifiers.saturate && matches!(op, ConvertFToS | ConvertFToU | SConvert | UConvert),
        rounding: modifiers
            .rounding
            .filter(|_| !matches!(op, SConvert | UConvert | SatConvertSToU | SatConvertUToS)),
    };
    Outcome::Pending(Pending {
        op,
        typed: Some(result),
        words: vec![value.id.0],
        modifiers,
    })
}
