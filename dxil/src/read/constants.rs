//! Block 11, of the module or of a function.

use shader_common::{Limit, Limits};

use super::{Decoded, Filling, TOO_SHORT, each_record, first, signed};
use crate::{BinaryOp, CastOp, ErrorKind, Result, Type, ValueKind, bitstream::Cursor, code::constant};

pub(super) fn read(cursor: &mut Cursor<'_>, table: &mut Filling<'_>, limits: &Limits) -> Result<()> {
    let mut current = None;
    each_record(cursor, |code, operands| {
        if code == constant::SET_TYPE {
            let [number] = first(operands)?;
            let id = table.type_id(number)?;
            current = Some((id, table.scope().ty(id)));
            return Ok(());
        }
        let (id, ty) = *current.get_or_insert_with(|| {
            let ty = Type::Integer { bits: 32 };
            (table.push_type(ty), ty)
        });
        let kind = decode(code, operands, ty, table)?;
        table.push_value(id, kind);
        Ok(limits.check(Limit::Instructions, table.inner.values.len())?)
    })
}

#[inline]
fn decode(code: u32, operands: &[u64], ty: Type, table: &mut Filling<'_>) -> Decoded<ValueKind> {
    let cut = |value: u64, bits: u8| ValueKind::Scalar(value & u64::MAX >> (64 - bits));
    Ok(match (code, ty) {
        (constant::UNDEF, _) => ValueKind::Undef,
        (constant::ZERO, Type::Integer { .. } | Type::Float { .. }) => ValueKind::Scalar(0),
        (constant::ZERO, _) => ValueKind::Zero,
        (constant::INTEGER, Type::Integer { bits }) => cut(signed(first::<1>(operands)?[0]) as u64, bits),
        (constant::FLOAT, Type::Float { bits }) => cut(first::<1>(operands)?[0], bits),
        (constant::AGGREGATE, Type::Struct { .. } | Type::Array { .. } | Type::Vector { .. }) => {
            ValueKind::Aggregate(table.value_list(operands.iter().copied()))
        }
        (
            constant::DATA | constant::STRING | constant::C_STRING,
            Type::Array { .. } | Type::Vector { .. },
        ) => {
            let terminator = (code == constant::C_STRING).then_some(0);
            ValueKind::Data(table.word_list(operands.iter().copied().chain(terminator)))
        }
        (constant::BINARY, _) => {
            let [number, lhs, rhs] = first(operands)?;
            let op = BinaryOp::from_code(number).ok_or(ErrorKind::NoSuch {
                what: "binary operation",
                number,
            })?;
            ValueKind::Binary {
                op,
                lhs: table.value_id(lhs),
                rhs: table.value_id(rhs),
            }
        }
        (constant::CAST, _) => {
            let [number, _type, value] = first(operands)?;
            let op = CastOp::from_code(number).ok_or(ErrorKind::NoSuch { what: "cast", number })?;
            ValueKind::Cast {
                op,
                value: table.value_id(value),
            }
        }
        (constant::GEP | constant::IN_BOUNDS_GEP, _) => {
            // Pairs of a type and a value, after the pointee's type if the length is odd.
            let mut values = operands.iter().copied().skip(operands.len() % 2 + 1).step_by(2);
            let base = table.value_id(values.next().ok_or(TOO_SHORT)?);
            ValueKind::Gep {
                in_bounds: code == constant::IN_BOUNDS_GEP,
                base,
                indices: table.value_list(values),
            }
        }
        (
            constant::INTEGER
            | constant::FLOAT
            | constant::AGGREGATE
            | constant::DATA
            | constant::STRING
            | constant::C_STRING,
            _,
        ) => {
            return Err(ErrorKind::Malformed("a constant does not suit its type"));
        }
        _ => {
            return Err(ErrorKind::NotDxil {
                what: "constant record",
                number: code.into(),
            });
        }
    })
}
