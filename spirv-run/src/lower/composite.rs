//! Building composites and taking them apart. With constant indices that makes no code.

use std::ops::Range;

use spirv_types::spirv::Op;

use super::{Inst, Lowered, Lowerer, mismatch};
use crate::{
    code::Scalar,
    error::{Error, Result},
    kernel::integer,
    lanes::Slot,
    program::Value,
};

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    Ok(Some(match inst.op {
        Op::Undef => lowerer.filled(inst.shape()?, Slot::UNDEFINED)?,
        Op::CopyLogical | Op::ExpectKHR => lowerer.operand(inst, 0)?.scalars.to_vec(),
        Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
            let most = lowerer.shapes[inst.shape()?].scalars as usize;
            let mut scalars = Vec::new();
            for &part in inst.operands {
                scalars.extend_from_slice(&lowerer.value(part)?.scalars);
                if scalars.len() > most {
                    return Err(mismatch());
                }
            }
            scalars
        }
        Op::CompositeConstructReplicateEXT
        | Op::ConstantCompositeReplicateEXT
        | Op::SpecConstantCompositeReplicateEXT => lowerer
            .scalars(inst, 0)?
            .into_iter()
            .cycle()
            .take(lowerer.shapes[inst.shape()?].scalars as usize)
            .collect(),
        Op::CompositeExtract => {
            let composite = lowerer.operand(inst, 0)?;
            composite
                .scalars
                .get(locate(lowerer, &composite, inst.words_from(1))?)
                .ok_or_else(mismatch)?
                .to_vec()
        }
        Op::CompositeInsert => {
            let composite = lowerer.operand(inst, 1)?;
            let place = locate(lowerer, &composite, inst.words_from(2))?;
            let [before, after] = [
                composite.scalars.get(..place.start),
                composite.scalars.get(place.end..),
            ];
            [
                before.ok_or_else(mismatch)?,
                &lowerer.operand(inst, 0)?.scalars,
                after.ok_or_else(mismatch)?,
            ]
            .concat()
        }
        Op::VectorShuffle => {
            let both = [lowerer.scalars(inst, 0)?, lowerer.scalars(inst, 1)?].concat();
            let undefined = Scalar::filled(Slot::UNDEFINED, both[0].bits);
            inst.words_from(2)
                .iter()
                .map(|&pick| both.get(pick as usize).copied().unwrap_or(undefined))
                .collect()
        }
        Op::VectorExtractDynamic => vec![pick(
            lowerer,
            &lowerer.scalars(inst, 0)?,
            lowerer.scalar(inst, 1)?,
        )],
        Op::VectorInsertDynamic => {
            let [new, index] = [lowerer.scalar(inst, 1)?, lowerer.scalar(inst, 2)?];
            let vector = lowerer.scalars(inst, 0)?;
            vector
                .into_iter()
                .zip(0..)
                .map(|(old, position)| select_at(lowerer, index, position, new, old))
                .collect()
        }
        Op::Select => {
            let tests = lowerer.scalars(inst, 0)?;
            let [yes, no] = [lowerer.operand(inst, 1)?, lowerer.operand(inst, 2)?];
            let sides = yes.scalars.iter().zip(&*no.scalars).zip(tests.iter().cycle());
            sides
                .map(|((&yes, &no), &test)| lowerer.code.select(test, yes, no))
                .collect()
        }
        Op::Bitcast => lowerer
            .code
            .regroup(&lowerer.scalars(inst, 0)?, lowerer.result_bits(inst)?),
        _ => return Ok(None),
    }))
}

/// The scalars of the part that these indices name.
fn locate(lowerer: &Lowerer<'_, '_>, composite: &Value, indices: &[u32]) -> Result<Range<usize>> {
    let (shape, first) = indices
        .iter()
        .try_fold((composite.shape, 0), |(shape, first), &index| {
            let (part, before) = lowerer
                .shapes
                .component(shape, index)
                .ok_or_else(|| Error::invalid("an index names no part"))?;
            Ok::<_, Error>((part, first + before as usize))
        })?;
    Ok(first..first + lowerer.shapes[shape].scalars as usize)
}

fn select_at(lowerer: &mut Lowerer<'_, '_>, index: Scalar, position: u64, yes: Scalar, no: Scalar) -> Scalar {
    let position = lowerer.code.constant(position, index.bits);
    let is_here = lowerer.code.test(&integer::EQUAL, [index, position]);
    lowerer.code.select(is_here, yes, no)
}

/// The component at `index`. One past the end counts as never written.
pub(super) fn pick(lowerer: &mut Lowerer<'_, '_>, vector: &[Scalar], index: Scalar) -> Scalar {
    let undefined = Scalar::filled(Slot::UNDEFINED, vector.first().map_or(32, |first| first.bits));
    vector
        .iter()
        .zip(0..)
        .fold(undefined, |other, (&component, position)| {
            select_at(lowerer, index, position, component, other)
        })
}
