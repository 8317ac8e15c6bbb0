//! Clears shared memory, which on Vulkan starts with whatever an earlier workgroup left there.

use shader_common::{BuiltIn, ScalarType::U32};
use spirv_types::spirv::{LoopControl, Op as Spv};

use super::{memory::Memory, sync};
use crate::{
    Result,
    back::spirv::{emitter::Emitter, registers::Registers, value::Value},
    ir::{Flags, SharedId},
};

/// A shader that is not trusted with its buffers' bounds must not see another shader's data either.
#[inline]
pub(super) fn clear_if_guarded(emitter: &mut Emitter, registers: &mut Registers<'_>) -> Result<()> {
    let plan = registers.plan;
    if !plan.guards || plan.profile.zeroes_shared_memory || !plan.stage.has_workgroup() {
        return Ok(());
    }

    let mut is_any_used = false;
    for (id, how) in (0..).map(SharedId).zip(&plan.scan.shared) {
        if !how.is_empty() && !plan.declarations.shared[id.index()].payload {
            let memory = Memory::shared(emitter, registers, id)?;
            let first = registers.invocation_number(emitter, BuiltIn::LOCAL_INVOCATION_INDEX);
            let invocations = plan.declarations.modes.workgroup_size.into_iter().product();
            clear(emitter, &memory, first, invocations);
            is_any_used = true;
        }
    }
    if is_any_used {
        sync::barrier(emitter, plan, Flags::WAIT | Flags::SHARED)?;
    }
    Ok(())
}

/// The invocations take the elements in turn, each from its own number on.
fn clear(emitter: &mut Emitter, memory: &Memory, first: Value, invocations: u32) {
    let count = memory.element_count(emitter);
    let step = emitter.uint(invocations);
    let before = emitter.current_label();
    let [header, body, done, next] = [(); 4].map(|()| emitter.module.id());
    emitter.code(Spv::Branch, &[header.0]);

    emitter.begin_block(header);
    let element = emitter.op(Spv::Phi, U32, 1, &[first.word(), before.0, next.0, body.0]);
    let is_inside = emitter.compare(Spv::ULessThan, element, count);
    emitter.code(Spv::LoopMerge, &[done.0, body.0, LoopControl::NONE.bits()]);
    emitter.code(Spv::BranchConditional, &[is_inside.word(), body.0, done.0]);

    emitter.begin_block(body);
    memory.clear_shared_element(emitter, element);
    let ty = emitter.ty(U32, 1);
    emitter.code(Spv::IAdd, &[ty.0, next.0, element.word(), step.word()]);
    emitter.code(Spv::Branch, &[header.0]);

    emitter.begin_block(done);
}
