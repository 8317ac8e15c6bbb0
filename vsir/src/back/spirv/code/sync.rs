//! Barriers, and the section in which overlapping pixels run in order.

use shader_common::{BindingKind, Stage};
use spirv_types::spirv::{Capability, ExecutionMode, MemorySemantics, Op as Spv, Scope};

use super::{NO_RESULT, Operands};
use crate::{
    Result,
    back::{
        plan::{Plan, Planned},
        spirv::{emitter::Emitter, value::Lanes},
    },
    ir::{Flags, SyncOp},
};

pub(super) fn write(
    emitter: &mut Emitter,
    plan: &Plan<'_>,
    op: SyncOp,
    operands: Operands<'_>,
) -> Result<Lanes> {
    match op {
        SyncOp::Barrier => barrier(emitter, plan, operands.flags)?,
        SyncOp::BeginInterlock => {
            require_interlock(emitter, plan, op)?;
            emitter.code(Spv::BeginInvocationInterlockEXT, &[]);
        }
        SyncOp::EndInterlock => {
            require_interlock(emitter, plan, op)?;
            emitter.code(Spv::EndInvocationInterlockEXT, &[]);
        }
    }
    Ok(NO_RESULT)
}

pub(super) fn barrier(emitter: &mut Emitter, plan: &Plan<'_>, flags: Flags) -> Result<()> {
    let has_workgroup = plan.stage.has_workgroup();
    let mut semantics = MemorySemantics::empty();
    if flags.contains(Flags::SHARED) && has_workgroup {
        semantics |= MemorySemantics::WORKGROUP_MEMORY;
    }
    if flags.intersects(Flags::GROUP | Flags::DEVICE) {
        semantics |= MemorySemantics::UNIFORM_MEMORY;
        let is_image = |planned: &Planned| planned.kind == BindingKind::StorageImage;
        if plan.profile.idle_image_barriers || plan.resources.iter().any(is_image) {
            semantics |= MemorySemantics::IMAGE_MEMORY;
        }
    }
    let orders_memory = !semantics.is_empty();
    semantics.set(MemorySemantics::ACQUIRE_RELEASE, orders_memory);

    // Vulkan allows the memory scope of a workgroup only in a stage that has one.
    let scope = match (orders_memory, has_workgroup) {
        (false, false) => Scope::Invocation,
        (true, false) => Scope::Device,
        (true, true) if flags.contains(Flags::DEVICE) => Scope::Device,
        (_, true) => Scope::Workgroup,
    };
    let workgroup = emitter.uint(Scope::Workgroup as u32).word();
    let scope = emitter.uint(scope as u32).word();
    let semantics = emitter.uint(semantics.bits()).word();

    if flags.contains(Flags::WAIT) {
        plan.only_in(
            &[Stage::Compute, Stage::Hull, Stage::Mesh, Stage::Amplification],
            SyncOp::Barrier,
        )?;
        emitter.code(Spv::ControlBarrier, &[workgroup, scope, semantics]);
    } else if orders_memory {
        // A barrier that waits is no substitute: it would hang where only some invocations get here.
        let what = "a memory barrier that does not wait for the workgroup";
        emitter.target.demand(plan.profile.memory_barriers, what)?;
        emitter.code(Spv::MemoryBarrier, &[scope, semantics]);
    }
    Ok(())
}

/// Declares, once, whether it is samples or whole pixels that wait for one another.
fn require_interlock(emitter: &mut Emitter, plan: &Plan<'_>, op: SyncOp) -> Result<()> {
    const BY_SAMPLE: Capability = Capability::FragmentShaderSampleInterlockEXT;
    const BY_PIXEL: Capability = Capability::FragmentShaderPixelInterlockEXT;
    plan.only_in(&[Stage::Pixel], op)?;
    if emitter.has(BY_SAMPLE) || emitter.has(BY_PIXEL) {
        return Ok(());
    }

    if emitter.has(Capability::SampleRateShading) {
        emitter.require(BY_SAMPLE)?;
        emitter.mode(ExecutionMode::SampleInterlockOrderedEXT, &[]);
    } else {
        emitter.require(BY_PIXEL)?;
        emitter.mode(ExecutionMode::PixelInterlockOrderedEXT, &[]);
    }
    Ok(())
}
