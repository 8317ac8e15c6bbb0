//! Reads constants, and evaluates the integer expressions of specialization.
//!
//! Each is evaluated where it is declared, from those before it, so nothing recurses. An expression that
//! has no value fails only what depends on it.

use shader_common::{BuiltIn, SpecializationConstant};
use spirv::{Decoration, Op};

use super::{
    ids::Meaning,
    reader::{Reader, missing_operand},
};
use crate::{
    Error, ErrorKind, Id, Instruction,
    types::{Length, Span, TypeId, Unevaluated},
    value::{sign_extend, truncate},
};

/// The longest vector that is evaluated.
const MOST_LANES: u64 = 16;

#[derive(Clone)]
pub(super) struct Constant<'m> {
    ty: TypeId,
    is_plain: bool,
    /// Whether it follows from a value that the caller gave.
    is_overridden: bool,
    value: Evaluated<Contents<'m>>,
}

type Evaluated<T> = Result<T, Unevaluated>;

#[derive(Clone)]
enum Contents<'m> {
    /// A scalar's bits, or those of each scalar in a null constant.
    Bits(u64),
    /// A vector that was computed.
    Lanes(Vec<u64>),
    /// The ids of a composite's parts.
    Parts(&'m [u32]),
    /// The id of every part.
    Replicated(u32),
}

impl<'m> Reader<'m> {
    pub fn read_constant(&mut self, op: Option<Op>, instruction: &Instruction<'m>) -> Result<(), Error> {
        let &[ty, id, ref operands @ ..] = instruction.operands else {
            return Err(missing_operand(instruction));
        };
        let ty = self.type_of(ty)?;
        let bits = |low: u32, high: u32| {
            Ok(Contents::Bits(truncate(
                u64::from(high) << 32 | u64::from(low),
                self.width(ty),
            )))
        };
        let value = match (op, operands) {
            (Some(Op::Constant | Op::SpecConstant), &[low]) => bits(low, 0),
            (Some(Op::Constant | Op::SpecConstant), &[low, high]) => bits(low, high),
            (Some(Op::ConstantTrue | Op::SpecConstantTrue), _) => Ok(Contents::Bits(1)),
            (Some(Op::ConstantFalse | Op::SpecConstantFalse | Op::ConstantNull), _) => Ok(Contents::Bits(0)),
            (Some(Op::ConstantComposite | Op::SpecConstantComposite), parts) => Ok(Contents::Parts(parts)),
            (Some(Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT), &[part]) => {
                Ok(Contents::Replicated(part))
            }
            (Some(Op::SpecConstantOp), [op, operands @ ..]) => self.evaluate(*op, operands, ty),
            _ => Err(Unevaluated::NotConstant),
        };
        let inputs = match (op, &value) {
            _ if self.overrides.0.is_empty() => &[],
            (Some(Op::SpecConstantOp), _) => operands.get(1..).unwrap_or_default(),
            (_, Ok(Contents::Parts(_) | Contents::Replicated(_))) => operands,
            _ => &[],
        };
        let is_overridden = inputs.iter().any(|&input| self.is_overridden(input));
        let mut constant = Constant {
            ty,
            is_plain: op == Some(Op::Constant),
            is_overridden,
            value,
        };
        if self.ids.get(id).annotations != 0 {
            self.specialize(id, &mut constant)?;
        }
        self.define(id, Meaning::Constant(self.constants.len() as u32))?;
        self.constants.push(constant);
        Ok(())
    }

    fn specialize(&mut self, id: u32, constant: &mut Constant<'m>) -> Result<(), Error> {
        let described = self.describe(id, Span::default());
        let types = &self.reflection.types;
        let (decorations, ty) = (
            types.decorations.view(described.decorations),
            types.at(constant.ty),
        );
        if decorations.value(Decoration::BuiltIn) == Some(BuiltIn::WORKGROUP_SIZE.0) {
            self.workgroup_size = Some(id);
        }
        if let (Some(id), Some(scalar), Ok(Contents::Bits(bits))) = (
            decorations.value(Decoration::SpecId),
            ty.shared_scalar(),
            &mut constant.value,
        ) {
            let name = self.annotations.name(described.name);
            self.reflection
                .specialization_constants
                .push(SpecializationConstant {
                    name,
                    id,
                    scalar,
                    default: *bits,
                });
            if let Some(value) = self.overrides.0.get(&id) {
                *bits = value.to_bits(ty)?;
                constant.is_overridden = true;
            }
        }
        Ok(())
    }

    fn constant(&self, id: u32) -> Evaluated<Constant<'m>> {
        match self.ids.get(id).meaning {
            Meaning::Constant(index) => Ok(self.constants[index as usize].clone()),
            Meaning::Literal(at) => {
                let [ty, bits] = [1, 3].map(|operand| self.words[at as usize + operand]);
                let Meaning::Type(ty) = self.ids.get(ty).meaning else {
                    return Err(Unevaluated::NotConstant);
                };
                Ok(Constant {
                    ty,
                    is_plain: true,
                    is_overridden: false,
                    value: Ok(Contents::Bits(truncate(bits.into(), self.width(ty)))),
                })
            }
            _ => Err(Unevaluated::NotConstant),
        }
    }

    fn is_overridden(&self, id: u32) -> bool {
        matches!(self.ids.get(id).meaning, Meaning::Constant(index) if self.constants[index as usize].is_overridden)
    }

    /// The bits in each scalar of a type.
    fn width(&self, ty: TypeId) -> u32 {
        let ty = self.reflection.types.at(ty);
        ty.bit_width()
            .or_else(|| ty.scalar_type()?.bit_width())
            .unwrap_or(1)
    }

    pub fn scalar(&self, id: u32) -> Evaluated<u64> {
        match self.constant(id)?.value {
            Ok(Contents::Bits(bits)) => Ok(bits),
            Ok(_) => Err(Unevaluated::NotConstant),
            Err(cause) => Err(cause),
        }
    }

    /// The components of a vector, or a scalar alone.
    pub fn lanes(&self, id: u32) -> Evaluated<Vec<u64>> {
        let constant = self.constant(id)?;
        let ty = self.reflection.types.at(constant.ty);
        let count = ty.element_count().unwrap_or(1);
        if count > MOST_LANES || !(ty.is_scalar() || ty.is_vector()) {
            return Err(Unevaluated::NotConstant);
        }
        match constant.value.as_ref().map_err(|&cause| cause)? {
            Contents::Bits(bits) => Ok(vec![*bits; count as usize]),
            Contents::Lanes(lanes) => Ok(lanes.clone()),
            Contents::Parts(parts) => parts
                .iter()
                .take(count as usize)
                .map(|&part| self.scalar(part))
                .collect(),
            Contents::Replicated(part) => Ok(vec![self.scalar(*part)?; count as usize]),
        }
    }

    pub fn length(&self, id: u32) -> Result<Length, Error> {
        let value = self.constant(id).and_then(|constant| {
            let (bits, ty) = (self.scalar(id)?, self.reflection.types.at(constant.ty));
            let is_signed = ty.is_signed().ok_or(Unevaluated::NotConstant)?;
            let is_negative = is_signed && sign_extend(bits, self.width(constant.ty)) < 0;
            if bits == 0 || is_negative {
                Err(Unevaluated::BelowOne)
            } else {
                Ok(bits)
            }
        });
        let is_plain = self.constant(id).is_ok_and(|constant| constant.is_plain);
        match value {
            Ok(length) if is_plain => Ok(Length::Fixed(length)),
            // Defaults that make no sense are only placeholders, but a caller's values must work.
            Err(cause) if is_plain || (cause != Unevaluated::NotConstant && self.is_overridden(id)) => {
                Err(ErrorKind::Unevaluated {
                    what: "an array's length",
                    cause,
                }
                .into())
            }
            _ => Ok(Length::Specialized {
                constant: Id(id),
                value,
            }),
        }
    }

    fn evaluate(&self, op: u32, operands: &[u32], ty: TypeId) -> Evaluated<Contents<'m>> {
        const UNKNOWN: Unevaluated = Unevaluated::NotConstant;
        let lanes: Vec<u64> = match (Op::from_u32(op).ok_or(UNKNOWN)?, operands) {
            (Op::CompositeExtract, [composite, path @ ..]) => return self.extract(*composite, path),
            (Op::CompositeInsert, &[object, vector, index]) => {
                let mut lanes = self.lanes(vector)?;
                *lanes.get_mut(index as usize).ok_or(UNKNOWN)? = self.scalar(object)?;
                lanes
            }
            (Op::VectorShuffle, &[first, second, ref picks @ ..]) if picks.len() as u64 <= MOST_LANES => {
                let both = [self.lanes(first)?, self.lanes(second)?].concat();
                picks
                    .iter()
                    .map(|&pick| both.get(pick as usize).copied().ok_or(UNKNOWN))
                    .collect::<Evaluated<_>>()?
            }
            (Op::Select, &[condition, yes, no]) => match &self.lanes(condition)?[..] {
                // The side that is not chosen may divide by zero.
                &[condition] => return self.constant(if condition != 0 { yes } else { no })?.value,
                conditions => {
                    let sides = self.lanes(yes)?.into_iter().zip(self.lanes(no)?);
                    conditions
                        .iter()
                        .zip(sides)
                        .map(|(&test, (yes, no))| if test != 0 { yes } else { no })
                        .collect()
                }
            },
            (op, &[left, ref right @ ..]) if right.len() <= 1 => {
                let width = self.width(self.constant(left)?.ty);
                let pairs = self
                    .lanes(left)?
                    .into_iter()
                    .zip(self.lanes(*right.first().unwrap_or(&left))?);
                let lane = |(left, right)| Ok(truncate(apply(op, left, right, width)?, self.width(ty)));
                pairs.map(lane).collect::<Evaluated<_>>()?
            }
            _ => return Err(UNKNOWN),
        };
        Ok(if let [bits] = lanes[..] {
            Contents::Bits(bits)
        } else {
            Contents::Lanes(lanes)
        })
    }

    fn extract(&self, composite: u32, path: &[u32]) -> Evaluated<Contents<'m>> {
        path.iter()
            .try_fold(self.constant(composite)?.value?, |contents, &index| {
                let missing = Unevaluated::NotConstant;
                match contents {
                    Contents::Bits(bits) => Ok(Contents::Bits(bits)),
                    Contents::Lanes(lanes) => lanes
                        .get(index as usize)
                        .copied()
                        .map(Contents::Bits)
                        .ok_or(missing),
                    Contents::Parts(parts) => {
                        self.constant(*parts.get(index as usize).ok_or(missing)?)?.value
                    }
                    Contents::Replicated(part) => self.constant(part)?.value,
                }
            })
    }
}

/// One lane of an operation on operands of `width` bits. An operation with one operand ignores `right`.
fn apply(op: Op, left: u64, right: u64, width: u32) -> Evaluated<u64> {
    let (signed_left, signed_right) = (sign_extend(left, width), sign_extend(right, width));
    Ok(match op {
        Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod if right == 0 || signed_right == 0 => {
            return Err(Unevaluated::DivisionByZero);
        }
        Op::ShiftLeftLogical | Op::ShiftRightLogical | Op::ShiftRightArithmetic
            if right >= width.min(64).into() =>
        {
            return Err(Unevaluated::ShiftTooFar);
        }
        Op::UConvert | Op::Bitcast => left,
        Op::SConvert => signed_left as u64,
        Op::SNegate => left.wrapping_neg(),
        Op::Not | Op::LogicalNot => !left,
        Op::IAdd => left.wrapping_add(right),
        Op::ISub => left.wrapping_sub(right),
        Op::IMul => left.wrapping_mul(right),
        Op::UDiv => left / right,
        Op::UMod => left % right,
        Op::SDiv => signed_left.wrapping_div(signed_right) as u64,
        Op::SRem => signed_left.wrapping_rem(signed_right) as u64,
        // The result takes the divisor's sign.
        Op::SMod => match signed_left.wrapping_rem(signed_right) {
            rest if rest != 0 && (rest < 0) != (signed_right < 0) => (rest + signed_right) as u64,
            rest => rest as u64,
        },
        Op::ShiftLeftLogical => left << right,
        Op::ShiftRightLogical => left >> right,
        Op::ShiftRightArithmetic => (signed_left >> right) as u64,
        Op::BitwiseOr | Op::LogicalOr => left | right,
        Op::BitwiseAnd | Op::LogicalAnd => left & right,
        Op::BitwiseXor => left ^ right,
        Op::IEqual | Op::LogicalEqual => (left == right).into(),
        Op::INotEqual | Op::LogicalNotEqual => (left != right).into(),
        Op::ULessThan => (left < right).into(),
        Op::ULessThanEqual => (left <= right).into(),
        Op::UGreaterThan => (left > right).into(),
        Op::UGreaterThanEqual => (left >= right).into(),
        Op::SLessThan => (signed_left < signed_right).into(),
        Op::SLessThanEqual => (signed_left <= signed_right).into(),
        Op::SGreaterThan => (signed_left > signed_right).into(),
        Op::SGreaterThanEqual => (signed_left >= signed_right).into(),
        _ => return Err(Unevaluated::NotConstant),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn signed_operations_read_the_sign_at_the_operands_width() {
        let minus_seven = 0xf9;
        let result = |op, right| apply(op, minus_seven, right, 8).map(|bits| sign_extend(bits, 8));
        assert_eq!(
            [Op::SDiv, Op::SRem, Op::SMod, Op::UDiv].map(|op| result(op, 3)),
            [-2, -1, 2, 83].map(Ok)
        );
        assert_eq!(result(Op::ShiftRightArithmetic, 1), Ok(-4));
        assert_eq!(result(Op::SLessThan, 0), Ok(1));
        assert_eq!(result(Op::SMod, 0), Err(Unevaluated::DivisionByZero));
        assert_eq!(result(Op::ShiftLeftLogical, 8), Err(Unevaluated::ShiftTooFar));
    }
}
