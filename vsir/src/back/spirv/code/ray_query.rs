//! Ray queries.

use shader_common::ScalarType::{self, Bool, F32, U32};
use spirv_types::{
    builder::Id,
    spirv::{Capability, Op as Spv, RayFlags},
};

use super::{NO_RESULT, Operands, memory::wrong_resource};
use crate::{
    Error, Result,
    back::{
        plan::Form,
        spirv::{emitter::Emitter, registers::Registers, value::Lanes},
    },
    ir::{Mask, Modifiers, Operand, RayQueryOp as Ray, Register},
};

pub(super) fn write(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    op: Ray,
    operands: Operands<'_>,
) -> Result<Lanes> {
    emitter.require(Capability::RayQueryKHR)?;
    let sources = operands.sources;
    let query = registers
        .files
        .arrays
        .ray_query(emitter, sources[0].as_u32().unwrap_or(0));

    let (opcode, scalar): (Spv, ScalarType) = match op {
        Ray::RayStart => return start(emitter, registers, query, sources),
        Ray::RayAbort | Ray::RayCommitTriangle => {
            let opcode = if op == Ray::RayAbort {
                Spv::RayQueryTerminateKHR
            } else {
                Spv::RayQueryConfirmIntersectionKHR
            };
            emitter.code(opcode, &[query.0]);
            return Ok(NO_RESULT);
        }
        Ray::RayCommitBox => {
            let distance = registers.read(emitter, &sources[1], Mask::X, F32);
            emitter.code(Spv::RayQueryGenerateIntersectionKHR, &[query.0, distance.word()]);
            return Ok(NO_RESULT);
        }
        Ray::RayProceed => (Spv::RayQueryProceedKHR, Bool),
        Ray::RayFlags => (Spv::RayQueryGetRayFlagsKHR, U32),
        Ray::RayMinDistance => (Spv::RayQueryGetRayTMinKHR, F32),
        Ray::RayOrigin => (Spv::RayQueryGetWorldRayOriginKHR, F32),
        Ray::RayDirection => (Spv::RayQueryGetWorldRayDirectionKHR, F32),
        Ray::HitIsOpaque => (Spv::RayQueryGetIntersectionCandidateAABBOpaqueKHR, Bool),
        Ray::HitKind => (Spv::RayQueryGetIntersectionTypeKHR, U32),
        Ray::HitDistance => (Spv::RayQueryGetIntersectionTKHR, F32),
        Ray::HitInstance => (Spv::RayQueryGetIntersectionInstanceIdKHR, U32),
        Ray::HitCustomIndex => (Spv::RayQueryGetIntersectionInstanceCustomIndexKHR, U32),
        Ray::HitGroupOffset => (
            Spv::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR,
            U32,
        ),
        Ray::HitGeometry => (Spv::RayQueryGetIntersectionGeometryIndexKHR, U32),
        Ray::HitPrimitive => (Spv::RayQueryGetIntersectionPrimitiveIndexKHR, U32),
        Ray::HitIsFrontFace => (Spv::RayQueryGetIntersectionFrontFaceKHR, Bool),
        Ray::HitBarycentrics => (Spv::RayQueryGetIntersectionBarycentricsKHR, F32),
        Ray::HitOrigin => (Spv::RayQueryGetIntersectionObjectRayOriginKHR, F32),
        Ray::HitDirection => (Spv::RayQueryGetIntersectionObjectRayDirectionKHR, F32),
        Ray::HitObjectToWorld => (Spv::RayQueryGetIntersectionObjectToWorldKHR, F32),
        Ray::HitWorldToObject => (Spv::RayQueryGetIntersectionWorldToObjectKHR, F32),
    };

    let value = match sources {
        [_, hit, column] => {
            let words = [query.0, emitter.uint(immediate_below(hit, 2)?).word()];
            let column_type = emitter.ty(F32, 3);
            let matrix_type = emitter.module.intern(Spv::TypeMatrix, None, &[column_type.0, 4]);
            let matrix = emitter.module.value(opcode, matrix_type, &words);
            emitter.op(
                Spv::CompositeExtract,
                F32,
                3,
                &[matrix.0, immediate_below(column, 4)?],
            )
        }
        [_, hit] => {
            let words = [query.0, emitter.uint(immediate_below(hit, 2)?).word()];
            emitter.op(opcode, scalar, op.width(), &words)
        }
        _ => emitter.op(opcode, scalar, op.width(), &[query.0]),
    };
    Ok(if value.width == 1 {
        operands.everywhere(value.lane(0))
    } else {
        operands.in_place(value)
    })
}

fn immediate_below(operand: &Operand, count: u32) -> Result<u32> {
    let number = operand.as_u32().filter(|&number| number < count);
    number.ok_or_else(|| Error::invalid(format!("the operand must be an immediate below {count}")))
}

fn start(
    emitter: &mut Emitter,
    registers: &mut Registers<'_>,
    query: Id,
    sources: &[Operand],
) -> Result<Lanes> {
    let scene = &sources[1];
    let is_scene = |id: crate::ir::ResourceId| {
        matches!(
            registers.plan.resources[id.index()].form,
            Form::AccelerationStructure
        )
    };
    let (Register::Resource(id, element), true) = (
        scene.register,
        matches!(scene.register, Register::Resource(id, _) if is_scene(id)),
    ) else {
        return Err(wrong_resource(registers.plan, Ray::RayStart, scene));
    };
    let descriptor = registers.descriptor(
        emitter,
        id,
        element,
        scene.modifiers.contains(Modifiers::NON_UNIFORM),
    )?;
    let handle = descriptor.handle(emitter, registers.globals.resources[id.index()].ty);

    let skips = (RayFlags::SKIP_TRIANGLES_KHR | RayFlags::SKIP_AAB_BS_KHR).bits();
    if sources[2].as_u32().is_none_or(|flags| flags & skips != 0) {
        emitter.require(Capability::RayTraversalPrimitiveCullingKHR)?;
    }
    let parts = [
        (2, Mask::X, U32),
        (3, Mask::X, U32),
        (4, Mask::XYZ, F32),
        (4, Mask::W, F32),
        (5, Mask::XYZ, F32),
        (5, Mask::W, F32),
    ];
    let [flags, mask, origin, near, direction, far] =
        parts.map(|(at, positions, scalar)| registers.read(emitter, &sources[at], positions, scalar).word());
    emitter.code(
        Spv::RayQueryInitializeKHR,
        &[query.0, handle.0, flags, mask, origin, near, direction, far],
    );
    Ok(NO_RESULT)
}
