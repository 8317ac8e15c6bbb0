//! Finds the instruction that defines an id.

use spirv::Op;

use crate::{
    Id, Module,
    builder::{BuildError, MAX_ID_BOUND},
    builtins::{Argument, Constant, Error, lower::TypeMap},
    grammar,
};

/// Casts between a block's function and the pointer that is passed for it.
const MAX_CASTS: usize = 8;

pub(super) struct Index<'a> {
    pub module: &'a Module<'a>,
    pub types: TypeMap,
    /// By id, the word at which its instruction starts, or 0.
    starts: Vec<u32>,
}

impl<'a> Index<'a> {
    pub(super) fn new(module: &'a Module<'a>) -> Result<Self, Error> {
        // This caps the tables by id at a few MiB, of which only the pages in use are ever touched.
        if module.bound() > MAX_ID_BOUND {
            return Err(BuildError::TooManyIds.into());
        }
        let mut index = Self {
            module,
            types: TypeMap::default(),
            starts: vec![0; module.bound() as usize],
        };
        for instruction in module.instructions() {
            let Some(id) = instruction.result_id() else {
                continue;
            };
            let start = index.starts.get_mut(id.0 as usize);
            *start.ok_or(Error::IdPastBound {
                id,
                location: instruction.location(),
            })? = instruction.offset / 4;
            index.types.learn(&instruction);
        }
        Ok(index)
    }

    /// The opcode and operands of the instruction that defines `id`.
    pub(super) fn definition(&self, id: u32) -> Option<(Op, &'a [u32])> {
        let start = *self.starts.get(id as usize).filter(|&&start| start != 0)? as usize;
        let (first, rest) = self.module.words().get(start..)?.split_first()?;
        Some((
            Op::from_u32(first & 0xffff)?,
            rest.get(..(first >> 16) as usize - 1)?,
        ))
    }

    /// A value's type, and what is known of it.
    pub(super) fn argument(&self, id: u32) -> Option<Argument> {
        let (op, operands) = self.definition(id)?;
        let ty = Id(*operands
            .first()
            .filter(|_| grammar::instruction(op as u16).is_some_and(|g| g.has_result_type()))?);
        let is_scalar = || {
            self.types
                .get(ty)
                .as_number()
                .is_some_and(|number| number.width == 1)
        };
        let constant = match (op, operands) {
            (Op::Constant, &[_, _, low]) => Some(Constant::Bits(low.into())),
            (Op::Constant, &[_, _, low, high]) => {
                Some(Constant::Bits(u64::from(high) << 32 | u64::from(low)))
            }
            (Op::ConstantTrue, _) => Some(Constant::Bits(1)),
            (Op::ConstantFalse | Op::ConstantNull, _) if is_scalar() => Some(Constant::Bits(0)),
            _ => self.function_behind(id).map(Constant::Function),
        };
        Some(Argument {
            id: Id(id),
            ty,
            constant,
        })
    }

    fn function_behind(&self, mut id: u32) -> Option<Id> {
        for _ in 0..MAX_CASTS {
            id = match self.definition(id)? {
                (Op::ConstantFunctionPointerINTEL, &[_, _, function]) => return Some(Id(function)),
                (Op::Bitcast | Op::PtrCastToGeneric | Op::CopyObject, &[_, _, source]) => source,
                (Op::SpecConstantOp, &[_, _, _, source]) => source,
                _ => return None,
            };
        }
        None
    }
}
