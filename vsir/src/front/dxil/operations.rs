//! Sends each `dx.op.` call to the code for its family, and refuses the rest by name.

use dxil::Op as Dx;
use shader_common::Stage;

use super::{
    Declared, buffers, formulas, images, math, ray_query,
    wave::{self, Wave},
    writer::{Call, Slot, Writer, ZERO},
};
use crate::{
    Error, Result,
    ir::{Flags, Mask, Op},
};

pub(super) fn lift(writer: &mut Writer<'_>, declared: &mut Declared, call: &Call<'_>) -> Result<Slot> {
    let op = call.op;
    let Some(info) = op.info() else {
        return Err(refusal(op));
    };
    if call.arguments.len() != info.argument_count {
        return Err(Error::invalid(format!(
            "{op} takes {} arguments, not {}",
            info.argument_count,
            call.arguments.len()
        )));
    }

    let Declared {
        signatures,
        resources,
        memory,
        mesh,
        ray_queries,
    } = declared;
    let varyings = &signatures.varyings;
    match op {
        Dx::LOAD_INPUT
        | Dx::LOAD_OUTPUT_CONTROL_POINT
        | Dx::LOAD_PATCH_CONSTANT
        | Dx::EVAL_SNAPPED
        | Dx::EVAL_SAMPLE_INDEX
        | Dx::EVAL_CENTROID
        | Dx::ATTRIBUTE_AT_VERTEX => signatures.load(writer, call).map(Slot::Scalar),
        Dx::STORE_OUTPUT
        | Dx::STORE_PATCH_CONSTANT
        | Dx::STORE_VERTEX_OUTPUT
        | Dx::STORE_PRIMITIVE_OUTPUT => signatures.store(writer, call),
        Dx::EMIT_STREAM | Dx::CUT_STREAM | Dx::EMIT_THEN_CUT_STREAM => signatures.emit(writer, call),

        Dx::CREATE_HANDLE
        | Dx::CREATE_HANDLE_FROM_BINDING
        | Dx::CREATE_HANDLE_FROM_HEAP
        | Dx::ANNOTATE_HANDLE => resources.make_handle(writer, call).map(Slot::Handle),
        Dx::CBUFFER_LOAD_LEGACY => buffers::load_row(writer, call),
        Dx::CBUFFER_LOAD => buffers::load_constant(writer, call).map(Slot::Scalar),
        Dx::BUFFER_LOAD | Dx::RAW_BUFFER_LOAD => buffers::load(writer, resources, call),
        Dx::BUFFER_STORE | Dx::RAW_BUFFER_STORE => buffers::store(writer, resources, call),
        Dx::BUFFER_UPDATE_COUNTER => buffers::count(writer, resources, call).map(Slot::Scalar),
        Dx::ATOMIC_BIN_OP | Dx::ATOMIC_COMPARE_EXCHANGE => {
            buffers::atomic(writer, resources, call).map(Slot::Scalar)
        }
        Dx::TEXTURE_LOAD => images::load(writer, call),
        Dx::TEXTURE_STORE | Dx::TEXTURE_STORE_SAMPLE => images::store(writer, call),
        Dx::GET_DIMENSIONS => images::dimensions(writer, call),
        Dx::CALCULATE_LOD => images::level(writer, call).map(Slot::Scalar),
        Dx::TEXTURE_GATHER | Dx::TEXTURE_GATHER_CMP | Dx::TEXTURE_GATHER_RAW => images::gather(writer, call),
        Dx::TEXTURE_GET_SAMPLE_POSITION
        | Dx::RENDER_TARGET_GET_SAMPLE_POSITION
        | Dx::RENDER_TARGET_GET_SAMPLE_COUNT => {
            images::samples(writer, &mut resources.sample_positions, call)
        }

        Dx::BARRIER | Dx::BARRIER_BY_MEMORY_TYPE | Dx::BARRIER_BY_MEMORY_HANDLE => barrier(writer, call),
        Dx::DISCARD => {
            let condition = writer.read(call.arguments[0])?;
            writer.out.emit(Op::DiscardIf, &[condition]);
            Ok(Slot::Nothing)
        }
        Dx::IS_HELPER_LANE if writer.shader.stage == Stage::Pixel => {
            Ok(writer.word(Op::IsHelper, &[]).into())
        }
        Dx::IS_HELPER_LANE => Ok(ZERO.into()),
        Dx::CYCLE_COUNTER_LEGACY => {
            let clock = writer.emit(Op::Clock, Flags::empty(), Mask::XY, &[]);
            Ok(writer.pair([clock.splat(0), clock.splat(1)]))
        }

        Dx::SET_MESH_OUTPUT_COUNTS | Dx::EMIT_INDICES | Dx::GET_MESH_PAYLOAD | Dx::DISPATCH_MESH => {
            mesh.lift(writer, memory, varyings, call)
        }
        _ if let Some(direct) = math::direct(op) => math::lift(writer, direct, call).map(Slot::Scalar),
        _ if let Some(roles) = images::sampling_roles(op) => images::sample(writer, roles, call),
        _ if let Some(value) = signatures.system_value(writer, call)? => Ok(value.into()),
        _ if let Some(result) = formulas::lift(writer, call)? => Ok(result),
        _ if wave::is_quad(op) => wave::quad(writer, call).map(Slot::Scalar),
        _ if let Some(result) = (Wave {
            writer,
            varyings: &signatures.varyings,
        })
        .lift(call)? =>
        {
            Ok(result)
        }
        _ => ray_query::lift(writer, ray_queries, call)?.ok_or_else(|| refusal(op)),
    }
}

#[cold]
fn refusal(op: Dx) -> Error {
    let family = match op {
        _ if op.info().is_none_or(|info| info.first_model > 8) => ", of shader model 6.9 or later,",
        _ if (Dx::WRITE_SAMPLER_FEEDBACK..=Dx::WRITE_SAMPLER_FEEDBACK_GRAD).contains(&op) => {
            ", which writes sampler feedback,"
        }
        _ if (Dx::ALLOCATE_NODE_OUTPUT_RECORDS..=Dx::GET_REMAINING_RECURSION_LEVELS).contains(&op) => {
            ", of work graphs,"
        }
        _ if op >= Dx::INSTANCE_ID => ", of libraries,",
        _ => "",
    };
    Error::unsupported(format!("{op}{family}"))
}

fn barrier(writer: &mut Writer<'_>, call: &Call<'_>) -> Result<Slot> {
    const UAV_MEMORY: u32 = 1;
    const SHARED_MEMORY: u32 = 2;
    let flags_of = |bits: u32, meanings: &[Flags]| -> Flags {
        meanings
            .iter()
            .enumerate()
            .filter(|(bit, _)| bits >> bit & 1 != 0)
            .map(|(_, &flag)| flag)
            .collect()
    };

    let flags = if call.op == Dx::BARRIER {
        flags_of(
            writer.constant(call.arguments[0])?,
            &[Flags::WAIT, Flags::DEVICE, Flags::GROUP, Flags::SHARED],
        )
    } else {
        let memory = if call.op == Dx::BARRIER_BY_MEMORY_TYPE {
            writer.constant(call.arguments[0])?
        } else {
            UAV_MEMORY
        };
        let mut flags = flags_of(
            writer.constant(call.arguments[1])?,
            &[Flags::WAIT, Flags::GROUP, Flags::DEVICE],
        );
        if memory & UAV_MEMORY == 0 {
            flags &= Flags::WAIT;
        }
        flags.set(Flags::SHARED, memory & SHARED_MEMORY != 0);
        flags
    };
    writer.out.emit_with(Op::Barrier, flags, &[]);
    Ok(Slot::Nothing)
}
