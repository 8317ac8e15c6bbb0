//! Declares constant buffers, as uniform buffers or as push constants.

use shader_common::ScalarType::{F32, U32};
use spirv_types::{
    builder::{Id, Section},
    spirv::{Decoration, Op, StorageClass},
};

use super::Declared;
use crate::{
    back::{
        plan::{Plan, scan::Use},
        spirv::emitter::Emitter,
    },
    binding::Placement,
    ir::{ResourceId, Span},
};

const ROW_BYTES: u32 = 16;

/// A buffer's block. Where every row is picked by a constant, each name that the source has is a member,
/// whose rows are added to `members`. Otherwise the block is one array, which an index can cross.
pub(super) fn block(
    emitter: &mut Emitter,
    plan: &Plan<'_>,
    id: ResourceId,
    rows: u32,
    name: Option<&str>,
    members: &mut Vec<Span>,
) -> Id {
    let row = emitter.ty(F32, 4);
    let names = &plan.declarations.row_names;
    if plan.options.strip || plan.use_of(id).contains(Use::INDEXED) || !names.has_any(id, rows) {
        let array = emitter.laid_out_array(row, Some(rows), ROW_BYTES);
        return emitter.block_of(array, name);
    }

    // The struct must follow its members' types, but they are named and decorated under its id.
    let block = emitter.module.id();
    emitter.module.name(block, name.unwrap_or_default());
    emitter.scratch.clear();
    emitter.scratch.push(block.0);

    for (member, (Span { start, end }, name)) in (0..).zip(names.cover(id, rows)) {
        let ty = if end - start > 1 {
            emitter.laid_out_array(row, Some(end - start), ROW_BYTES)
        } else {
            row
        };
        emitter.scratch.push(ty.0);
        emitter
            .module
            .decorate_member(block, member, Decoration::Offset, &[ROW_BYTES * start]);
        emitter.module.member_name(block, member, name);
        members.push(Span { start, end });
    }

    emitter
        .module
        .emit(Section::Globals, Op::TypeStruct, &emitter.scratch);
    emitter.decorate(block, Decoration::Block);
    block
}

/// A buffer that is part of the push constants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Pushed {
    offset: u32,
    words: u32,
    id: ResourceId,
}

/// Declares the one block of push constants, with a member for each pushed buffer that the code names.
pub(super) fn declare_pushed(emitter: &mut Emitter, plan: &Plan<'_>, resources: &mut [Declared]) {
    let mut pushed = Vec::new();
    for (id, placement) in (0..).map(ResourceId).zip(plan.binder.placements()) {
        if let Placement::Pushed { offset, words } = *placement
            && plan.use_of(id).contains(Use::NAMED)
        {
            pushed.push(Pushed { offset, words, id });
        }
    }
    pushed.sort_unstable();
    if pushed.is_empty() {
        return;
    }

    let word = emitter.ty(U32, 1);
    let array_of = |buffer: &Pushed| emitter.laid_out_array(word, Some(buffer.words), 4).0;
    let members: Vec<u32> = pushed.iter().map(array_of).collect();
    let block = emitter.module.unique(Op::TypeStruct, None, &members);
    emitter.decorate(block, Decoration::Block);
    let variable = emitter.global(StorageClass::PushConstant, block, None);

    for (member, Pushed { offset, id, .. }) in (0..).zip(pushed) {
        emitter
            .module
            .decorate_member(block, member, Decoration::Offset, &[offset]);
        if let Some(name) = plan.resource(id).name.as_ref().filter(|_| !plan.options.strip) {
            emitter.module.member_name(block, member, name);
        }
        resources[id.index()].variable = variable;
        resources[id.index()].pushed_member = member;
    }
}
