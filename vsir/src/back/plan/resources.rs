//! What each resource becomes on the target.

use shader_common::{BindingKind, Dimension};

use super::{Layout, Plan, images, scan::Use};
use crate::{
    Error, Result,
    binding::Placement,
    ir::{ConstantBuffer, Image, ResourceId, ResourceKind},
};

/// A resource as the target has it.
#[derive(Clone, Copy, Debug)]
pub struct Planned {
    pub kind: BindingKind,
    pub form: Form,
}

#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// A uniform buffer of this many rows.
    Rows(u32),
    /// This many words of the push constants.
    Pushed(u32),
    /// A storage buffer.
    Words(Layout),
    /// An image or a texel buffer, which may be a storage buffer with this layout.
    Image(Image, Option<Layout>),
    Sampler,
    AccelerationStructure,
}

pub(super) fn choose_forms(plan: &Plan<'_>, planned: &mut Vec<Planned>) -> Result<()> {
    planned.clear();
    for id in (0..plan.declarations.resources.len() as u32).map(ResourceId) {
        planned.push(describe(plan, id)?);
    }
    Ok(())
}

#[inline(always)]
fn describe(plan: &Plan<'_>, id: ResourceId) -> Result<Planned> {
    let resource = plan.resource(id);
    let how = plan.use_of(id);
    if how.contains(Use::WRITTEN) && !resource.is_writable() {
        return Err(Error::invalid(format!("{} cannot be written", resource.register)));
    }

    let target = plan.options.target;
    if resource.register.class == shader_common::RegisterClass::Heap {
        target.demand(plan.profile.resource_arrays, "descriptor heaps")?;
    } else if resource.alias_of.is_some() {
        target.demand(
            plan.profile.shared_bindings,
            "a buffer that is used at two widths",
        )?;
    }

    let (kind, form) = match resource.kind {
        ResourceKind::ConstantBuffer(buffer) => {
            let form = if let Placement::Pushed { words, .. } = plan.placement(id) {
                Form::Pushed(words)
            } else {
                Form::Rows(declared_rows(plan, id, buffer))
            };
            (BindingKind::UniformBuffer, form)
        }
        ResourceKind::Buffer(buffer) => {
            let layout = Layout::of_words(plan, buffer.word, buffer.stride, how)?;
            (BindingKind::StorageBuffer, Form::Words(layout))
        }
        ResourceKind::Sampler(_) => (BindingKind::Sampler, Form::Sampler),
        ResourceKind::AccelerationStructure(_) => {
            (BindingKind::AccelerationStructure, Form::AccelerationStructure)
        }
        ResourceKind::Image(image) => {
            let (image, layout) = images::on_target(plan, id, image)?;
            let kind = match (image.dimension == Dimension::Buffer, resource.is_writable()) {
                (false, _) if layout.is_some() => BindingKind::StorageBuffer,
                (true, _) if !plan.profile.texel_buffers => BindingKind::StorageBuffer,
                (true, true) => BindingKind::StorageTexelBuffer,
                (true, false) => BindingKind::UniformTexelBuffer,
                (false, true) => BindingKind::StorageImage,
                (false, false) => BindingKind::SampledImage,
            };
            (kind, Form::Image(image, layout))
        }
    };
    Ok(Planned { kind, form })
}

/// How many rows a buffer's block has.
///
/// Games read past the size that a shader declares, and count on getting the bound data. So the block is as
/// large as the code could need, unless nothing would keep reads within the data that is bound.
fn declared_rows(plan: &Plan<'_>, id: ResourceId, buffer: ConstantBuffer) -> u32 {
    let usage = plan.scan.resources[id.index()];
    let is_indexed = usage.how.contains(Use::INDEXED);
    let device_guards = !plan.guards && plan.profile.oversized_blocks;
    let rows = if is_indexed && (device_guards || plan.options.whole_constant_buffers) {
        ConstantBuffer::MAX_ROWS
    } else if device_guards || !plan.profile.oversized_blocks {
        // A target that has no oversized blocks refuses a buffer that is too short, so this is safe there.
        buffer.rows.max(usage.rows)
    } else {
        buffer.rows
    };
    let most = buffer
        .rows
        .clamp(ConstantBuffer::MAX_ROWS, ConstantBuffer::MAX_SOFTWARE_ROWS);
    rows.clamp(1, most)
}
