//! Block 17.

use shader_common::{Limit, Limits};

use super::{Decoded, Filling, each_record, first};
use crate::{
    AddressSpace, ErrorKind, Name, Result, Type, TypeId, TypeList, bitstream::Cursor, code::ty, ids::Span,
};

struct Types<'a, 'b> {
    table: &'a mut Filling<'b>,
    depths: &'a [u32],
    /// The depth of the deepest type that this record has named.
    deepest: u32,
}

pub(super) fn read(
    cursor: &mut Cursor<'_>,
    table: &mut Filling<'_>,
    depths: &mut Vec<u32>,
    limits: &Limits,
) -> Result<()> {
    let mut name = Name::default();
    each_record(cursor, |code, operands| {
        match code {
            ty::COUNT => {}
            ty::NAME => name = table.name(operands),
            _ => {
                let mut types = Types {
                    table,
                    depths,
                    deepest: 0,
                };
                let ty = types.decode(code, operands, &mut name)?;
                let depth = types.deepest + 1;
                limits.check(Limit::TypeDepth, depth as usize)?;
                limits.check(Limit::Types, depths.len() + 1)?;
                table.push_type(ty);
                depths.push(depth);
            }
        }
        Ok(())
    })
}

impl Types<'_, '_> {
    fn decode(&mut self, code: u32, operands: &[u64], name: &mut Name) -> Decoded<Type> {
        Ok(match code {
            ty::VOID => Type::Void,
            ty::HALF => Type::Float { bits: 16 },
            ty::FLOAT => Type::Float { bits: 32 },
            ty::DOUBLE => Type::Float { bits: 64 },
            ty::LABEL => Type::Label,
            ty::METADATA => Type::Metadata,
            ty::OPAQUE => Type::Opaque {
                name: std::mem::take(name),
            },
            ty::INTEGER => match first(operands)? {
                [bits @ 1..=64] => Type::Integer { bits: bits as u8 },
                [number] => {
                    return Err(ErrorKind::NotDxil {
                        what: "integers of width",
                        number,
                    });
                }
            },
            ty::POINTER => {
                let [to] = first(operands)?;
                let space = AddressSpace(operands.get(1).map_or(0, |&space| space as u32));
                Type::Pointer {
                    to: self.earlier(to)?,
                    space,
                }
            }
            ty::ARRAY | ty::VECTOR => {
                let [number, element] = first(operands)?;
                let length = u32::try_from(number).map_err(|_| ErrorKind::NotDxil {
                    what: "arrays of length",
                    number,
                })?;
                let element = self.earlier(element)?;
                if code == ty::ARRAY {
                    Type::Array { length, element }
                } else {
                    Type::Vector { length, element }
                }
            }
            ty::STRUCT | ty::NAMED_STRUCT => {
                let [packed] = first(operands)?;
                let name = (code == ty::NAMED_STRUCT).then(|| std::mem::take(name));
                Type::Struct {
                    name,
                    members: self.list(&operands[1..])?,
                    packed: packed != 0,
                }
            }
            ty::FUNCTION => {
                let [variadic, result] = first(operands)?;
                Type::Function {
                    result: self.earlier(result)?,
                    parameters: self.list(&operands[2..])?,
                    variadic: variadic != 0,
                }
            }
            _ => {
                return Err(ErrorKind::NotDxil {
                    what: "type record",
                    number: code.into(),
                });
            }
        })
    }

    /// LLVM refers forwards only for recursive types, which HLSL cannot declare.
    fn earlier(&mut self, number: u64) -> Decoded<TypeId> {
        let id = self.table.type_id(number)?;
        self.deepest = self.deepest.max(self.depths[id.index()]);
        Ok(id)
    }

    fn list(&mut self, numbers: &[u64]) -> Decoded<TypeList> {
        let start = self.table.inner.type_lists.len();
        for &number in numbers {
            let id = self.earlier(number)?;
            self.table.inner.type_lists.push(id);
        }
        Ok(TypeList(Span::between(start, start + numbers.len())))
    }
}
