//! Inline ray tracing. Its flags and statuses have the numbers that Vulkan's have.

use dxil::Op as Dx;

use super::{
    resources::View,
    writer::{Call, Slot, Writer},
};
use crate::{
    Error, Result,
    ir::{Flags, Mask, Op, Operand, RAY_QUERIES},
};

const CANDIDATE: Option<u32> = Some(0);
const COMMITTED: Option<u32> = Some(1);

/// The operation that answers a question, and the hit that it is about, if it is about one.
fn question(op: Dx) -> Option<(Op, Option<u32>)> {
    Some(match op {
        Dx::RAY_QUERY_PROCEED => (Op::RayProceed, None),
        Dx::RAY_QUERY_RAY_FLAGS => (Op::RayFlags, None),
        Dx::RAY_QUERY_RAY_T_MIN => (Op::RayMinDistance, None),
        Dx::RAY_QUERY_WORLD_RAY_ORIGIN => (Op::RayOrigin, None),
        Dx::RAY_QUERY_WORLD_RAY_DIRECTION => (Op::RayDirection, None),
        Dx::RAY_QUERY_CANDIDATE_PROCEDURAL_PRIMITIVE_NON_OPAQUE => (Op::HitIsOpaque, None),
        Dx::RAY_QUERY_CANDIDATE_TYPE => (Op::HitKind, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_STATUS => (Op::HitKind, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_TRIANGLE_RAY_T => (Op::HitDistance, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_RAY_T => (Op::HitDistance, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_INSTANCE_INDEX => (Op::HitInstance, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_INSTANCE_INDEX => (Op::HitInstance, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_INSTANCE_ID => (Op::HitCustomIndex, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_INSTANCE_ID => (Op::HitCustomIndex, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX => (Op::HitGroupOffset, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX => (Op::HitGroupOffset, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_GEOMETRY_INDEX => (Op::HitGeometry, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_GEOMETRY_INDEX => (Op::HitGeometry, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_PRIMITIVE_INDEX => (Op::HitPrimitive, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_PRIMITIVE_INDEX => (Op::HitPrimitive, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_TRIANGLE_BARYCENTRICS => (Op::HitBarycentrics, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_TRIANGLE_BARYCENTRICS => (Op::HitBarycentrics, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_TRIANGLE_FRONT_FACE => (Op::HitIsFrontFace, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_TRIANGLE_FRONT_FACE => (Op::HitIsFrontFace, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_OBJECT_RAY_ORIGIN => (Op::HitOrigin, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_OBJECT_RAY_ORIGIN => (Op::HitOrigin, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_OBJECT_RAY_DIRECTION => (Op::HitDirection, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_OBJECT_RAY_DIRECTION => (Op::HitDirection, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_OBJECT_TO_WORLD3X4 => (Op::HitObjectToWorld, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_OBJECT_TO_WORLD3X4 => (Op::HitObjectToWorld, COMMITTED),
        Dx::RAY_QUERY_CANDIDATE_WORLD_TO_OBJECT3X4 => (Op::HitWorldToObject, CANDIDATE),
        Dx::RAY_QUERY_COMMITTED_WORLD_TO_OBJECT3X4 => (Op::HitWorldToObject, COMMITTED),
        _ => return None,
    })
}

/// `None` if the operation is not a ray query's. `allocated` counts the shader's queries.
pub(super) fn lift(writer: &mut Writer<'_>, allocated: &mut u32, call: &Call<'_>) -> Result<Option<Slot>> {
    let arguments = call.arguments;
    if call.op == Dx::ALLOCATE_RAY_QUERY {
        if *allocated == RAY_QUERIES {
            return Err(Error::unsupported(format!(
                "a shader with more than {RAY_QUERIES} ray queries"
            )));
        }
        *allocated += 1;
        return Ok(Some(Slot::RayQuery {
            number: *allocated - 1,
            flags: writer.constant(arguments[0])?,
        }));
    }
    if !call
        .op
        .info()
        .is_some_and(|info| info.function.starts_with("rayQuery_"))
    {
        return Ok(None);
    }

    let Slot::RayQuery { number, flags } = writer.slot(arguments[0]) else {
        return Err(Error::unsupported(
            "a ray query that is stored or chosen at run time",
        ));
    };
    let query = Operand::u32(number);
    match call.op {
        _ if let Some((op, hit)) = question(call.op) => {
            return ask(writer, op, query, hit, call).map(|it| Some(it.into()));
        }
        Dx::RAY_QUERY_TRACE_RAY_INLINE => {
            let structure = View::of(writer, arguments[1])?.operand();
            let [own_flags, instances] = writer.read_all(&arguments[2..4])?;
            let flags = match own_flags.as_u32() {
                Some(own) => Operand::u32(own | flags),
                None => writer.word(Op::Or, &[own_flags, Operand::u32(flags)]),
            };
            let sources = [
                query,
                structure,
                flags,
                instances,
                writer.read_vector(&arguments[4..8])?,
                writer.read_vector(&arguments[8..])?,
            ];
            writer.out.emit(Op::RayStart, &sources);
        }
        Dx::RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT => {
            let distance = writer.read(arguments[1])?;
            writer.out.emit(Op::RayCommitBox, &[query, distance]);
        }
        Dx::RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT => writer.out.emit(Op::RayCommitTriangle, &[query]),
        Dx::RAY_QUERY_ABORT => writer.out.emit(Op::RayAbort, &[query]),
        _ => return Ok(None),
    }
    Ok(Some(Slot::Nothing))
}

/// A vector's component, or a matrix's row and then its column, follow the query.
fn ask(
    writer: &mut Writer<'_>,
    op: Op,
    query: Operand,
    hit: Option<u32>,
    call: &Call<'_>,
) -> Result<Operand> {
    let column = call
        .arguments
        .get(2)
        .map_or(Ok(0), |&column| writer.lane(column))?;
    let sources = [query, Operand::u32(hit.unwrap_or(0)), Operand::u32(column.into())];
    let sources = &sources[..op.info().sources.len()];
    let Some(&component) = call.arguments.get(1) else {
        let answer = writer.word(op, sources);
        return Ok(if op == Op::HitIsOpaque {
            writer.word(Op::Not, &[answer])
        } else {
            answer
        });
    };
    let vector = writer.emit(op, Flags::empty(), Mask::XYZ, sources);
    let component = writer.read_extended(component, false)?;
    Ok(writer.pick(vector, 3, component))
}
