//! A geometry shader's vertices and strips.

use shader_common::Stage;
use spirv_types::spirv::{Capability, Op as Spv};

use super::{NO_RESULT, Operands};
use crate::{
    Error, Result,
    back::{
        plan::Plan,
        spirv::{emitter::Emitter, value::Lanes},
    },
    ir::GeometryOp,
};

const STREAMS: u32 = 4;

pub(super) fn write(
    emitter: &mut Emitter,
    plan: &Plan<'_>,
    op: GeometryOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    plan.only_in(&[Stage::Geometry], op)?;
    let stream = operands.sources[0].as_u32().unwrap_or(0);
    if stream >= STREAMS {
        return Err(Error::invalid(format!("there is no stream {stream}")));
    }

    let (plain, streamed) = match op {
        GeometryOp::EmitVertex => (Spv::EmitVertex, Spv::EmitStreamVertex),
        GeometryOp::EndPrimitive => (Spv::EndPrimitive, Spv::EndStreamPrimitive),
    };
    // The plain instructions need no feature, but are only for a module that has one stream.
    if stream == 0 && !emitter.has(Capability::GeometryStreams) {
        emitter.code(plain, &[]);
    } else {
        emitter.require(Capability::GeometryStreams)?;
        let stream = emitter.uint(stream);
        emitter.code(streamed, &[stream.word()]);
    }
    Ok(NO_RESULT)
}
