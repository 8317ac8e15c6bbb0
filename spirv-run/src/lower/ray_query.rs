//! Ray queries. A job has no geometry, so every acceleration structure is empty and every ray misses.

use std::ops::Range;

use spirv_types::{shader_common::ScalarType, spirv::Op};

use super::{
    Inst, Lowered, Lowerer,
    memory::{self, Pointer},
};
use crate::{lanes::Slot, shape::Leaf};

/// The words of a query: the ray as it was given.
const FLAGS: Range<u32> = 0..1;
const ORIGIN: Range<u32> = 1..4;
const NEAR: Range<u32> = 4..5;
const DIRECTION: Range<u32> = 5..8;
const FAR: Range<u32> = 8..9;
pub(crate) const RAY_QUERY_BYTES: u32 = 4 * FAR.end;

fn leaves(words: Range<u32>) -> Vec<Leaf> {
    words
        .map(|word| Leaf {
            offset: 4 * word,
            scalar: ScalarType::U32,
            bytes: 4,
        })
        .collect()
}

pub(super) fn lower(lowerer: &mut Lowerer<'_, '_>, inst: &Inst<'_>) -> Lowered {
    let words = match inst.op {
        Op::RayQueryInitializeKHR => {
            let query = Pointer::operand(lowerer, inst, 0)?;
            for (operand, words) in [(2, FLAGS), (4, ORIGIN), (5, NEAR), (6, DIRECTION), (7, FAR)] {
                let scalars = lowerer.scalars(inst, operand)?;
                memory::store_leaves(lowerer, query.address, query.class, &leaves(words), &scalars);
            }
            return Ok(Some(Vec::new()));
        }
        Op::RayQueryTerminateKHR
        | Op::RayQueryConfirmIntersectionKHR
        | Op::RayQueryGenerateIntersectionKHR => return Ok(Some(Vec::new())),
        // There is no candidate, and the committed intersection is of the type "none".
        Op::RayQueryProceedKHR | Op::RayQueryGetIntersectionTypeKHR => {
            return lowerer.filled(inst.shape()?, Slot::ZERO).map(Some);
        }
        Op::RayQueryGetRayFlagsKHR => FLAGS,
        Op::RayQueryGetWorldRayOriginKHR => ORIGIN,
        Op::RayQueryGetRayTMinKHR => NEAR,
        Op::RayQueryGetWorldRayDirectionKHR => DIRECTION,
        Op::RayQueryGetIntersectionTKHR => FAR,
        // What describes an intersection has no value where there is none.
        _ if (Op::RayQueryGetIntersectionInstanceCustomIndexKHR as u32
            ..=Op::RayQueryGetIntersectionWorldToObjectKHR as u32)
            .contains(&(inst.op as u32)) =>
        {
            return lowerer.filled(inst.shape()?, Slot::UNDEFINED).map(Some);
        }
        _ => return Ok(None),
    };
    let query = Pointer::operand(lowerer, inst, 0)?;
    Ok(Some(memory::load_leaves(
        lowerer,
        query.address,
        query.class,
        &leaves(words),
    )))
}
