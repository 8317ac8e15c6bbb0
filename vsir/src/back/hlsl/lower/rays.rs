//! Ray queries.

use super::Lowering;
use crate::{
    Result,
    back::{
        hlsl::{
            build,
            syntax::{Expression, Function, Kind, Type},
        },
        source::tree::Argument,
    },
    ir::RayQueryOp,
};

/// The method; or for a question about a hit, that for the candidate and that for the committed one.
fn methods(op: RayQueryOp) -> &'static [&'static str] {
    match op {
        RayQueryOp::RayStart => &["TraceRayInline"],
        RayQueryOp::RayProceed => &["Proceed"],
        RayQueryOp::RayAbort => &["Abort"],
        RayQueryOp::RayCommitTriangle => &["CommitNonOpaqueTriangleHit"],
        RayQueryOp::RayCommitBox => &["CommitProceduralPrimitiveHit"],
        RayQueryOp::RayFlags => &["RayFlags"],
        RayQueryOp::RayMinDistance => &["RayTMin"],
        RayQueryOp::RayOrigin => &["WorldRayOrigin"],
        RayQueryOp::RayDirection => &["WorldRayDirection"],
        RayQueryOp::HitIsOpaque => &["CandidateProceduralPrimitiveNonOpaque"],
        RayQueryOp::HitKind => &["CandidateType", "CommittedStatus"],
        RayQueryOp::HitDistance => &["CandidateTriangleRayT", "CommittedRayT"],
        RayQueryOp::HitInstance => &["CandidateInstanceIndex", "CommittedInstanceIndex"],
        RayQueryOp::HitCustomIndex => &["CandidateInstanceID", "CommittedInstanceID"],
        RayQueryOp::HitGroupOffset => &[
            "CandidateInstanceContributionToHitGroupIndex",
            "CommittedInstanceContributionToHitGroupIndex",
        ],
        RayQueryOp::HitGeometry => &["CandidateGeometryIndex", "CommittedGeometryIndex"],
        RayQueryOp::HitPrimitive => &["CandidatePrimitiveIndex", "CommittedPrimitiveIndex"],
        RayQueryOp::HitIsFrontFace => &["CandidateTriangleFrontFace", "CommittedTriangleFrontFace"],
        RayQueryOp::HitBarycentrics => &["CandidateTriangleBarycentrics", "CommittedTriangleBarycentrics"],
        RayQueryOp::HitOrigin => &["CandidateObjectRayOrigin", "CommittedObjectRayOrigin"],
        RayQueryOp::HitDirection => &["CandidateObjectRayDirection", "CommittedObjectRayDirection"],
        RayQueryOp::HitObjectToWorld => &["CandidateObjectToWorld4x3", "CommittedObjectToWorld4x3"],
        RayQueryOp::HitWorldToObject => &["CandidateWorldToObject4x3", "CommittedWorldToObject4x3"],
    }
}

impl Lowering<'_, '_> {
    pub(super) fn ray_query(
        &mut self,
        op: RayQueryOp,
        ty: Type,
        arguments: &[Argument],
    ) -> Result<Expression> {
        let mut operands = self.values(arguments)?;
        let number = operands[0].constant().unwrap_or(0);
        let name = *self
            .ray_queries
            .entry(number)
            .or_insert_with(|| self.module.names.global("query"));
        operands[0] = Expression::leaf(Type::OPAQUE, Kind::Memory(name));

        if let [candidate, committed] = methods(op) {
            let method = if operands[1].constant() == Some(0) {
                candidate
            } else {
                committed
            };
            let answer = build::method(ty, method, [operands[0].take()]);
            return Ok(match operands.get_mut(2) {
                Some(row) => build::index(
                    Expression {
                        ty: Type::OPAQUE,
                        ..answer
                    },
                    row.take(),
                    ty,
                ),
                None => answer,
            });
        }
        if op == RayQueryOp::RayStart {
            let vectors: Vec<_> = operands.drain(4..).map(|vector| self.kept(vector)).collect();
            let parts = vectors
                .into_iter()
                .flat_map(|vector| [build::first(vector.clone(), 3), build::swizzle(vector, &[3])]);
            operands.push(build::call(
                Type::OPAQUE,
                Function::MakeRay,
                parts.collect::<Vec<_>>(),
            ));
        }
        let call = build::method(ty, methods(op)[0], operands);
        Ok(if op == RayQueryOp::HitIsOpaque {
            build::not(call)
        } else {
            call
        })
    }
}
