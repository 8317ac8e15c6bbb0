//! Declares buffers, images and samplers.

use shader_common::{Access, BindingKind, Feature, Stage};
use spirv_types::{
    builder::Id,
    spirv::{Capability, Decoration, Op, StorageClass},
};

use super::{constant_buffers, images};
use crate::{
    Result,
    back::{
        plan::{Form, Plan, interface::access_of, scan::Use},
        spirv::emitter::Emitter,
    },
    binding::{Placement, Slot},
    ir::{ResourceId, Span},
};

/// A resource as the module has it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Declared {
    /// Zero if the code does not name it.
    pub variable: Id,
    /// The type of one descriptor.
    pub ty: Id,
    /// A uniform buffer's named members, in [`Globals::members`](super::Globals::members); none if its rows
    /// are one array.
    pub members: Span,
    /// Which member of the push constants it is, if it is pushed.
    pub pushed_member: u32,
}

/// Gives a resource its variable, if the code names it and it has a descriptor.
#[inline(always)]
pub(super) fn declare(
    emitter: &mut Emitter,
    plan: &Plan<'_>,
    id: ResourceId,
    members: &mut Vec<Span>,
) -> Result<Declared> {
    let mut declared = Declared::default();
    if let Placement::Descriptor(slot) = plan.placement(id)
        && plan.use_of(id).contains(Use::NAMED)
    {
        let first_member = members.len();
        declared.ty = descriptor_type(emitter, plan, id, members)?;
        declared.members = Span::new(first_member, members.len());
        declared.variable = variable(emitter, plan, id, declared.ty, slot)?;
    }
    Ok(declared)
}

/// The type of one descriptor. A uniform buffer adds its members.
#[inline(always)]
fn descriptor_type(
    emitter: &mut Emitter,
    plan: &Plan<'_>,
    id: ResourceId,
    members: &mut Vec<Span>,
) -> Result<Id> {
    let form = &plan.resources[id.index()].form;
    let name = plan.resource(id).name.as_deref().filter(|_| !plan.options.strip);
    let is_buffer = matches!(form, Form::Rows(_) | Form::Words(_) | Form::Image(_, Some(_)));
    if is_buffer && !plan.guards {
        emitter.rely_on_robustness(Feature::RobustBufferAccess2);
    }

    Ok(match form {
        Form::Rows(rows) => constant_buffers::block(emitter, plan, id, *rows, name, members),
        Form::Words(layout) | Form::Image(_, Some(layout)) => {
            emitter.require_words(*layout, true)?;
            let elements = emitter.buffer_type(*layout);
            emitter.block_of(elements, name)
        }
        Form::Image(image, None) => images::image_type(emitter, plan, id, image)?,
        Form::AccelerationStructure => {
            emitter.require(Capability::RayQueryKHR)?;
            emitter.module.intern(Op::TypeAccelerationStructureKHR, None, &[])
        }
        // What is pushed has no descriptor, and does not get here.
        Form::Sampler | Form::Pushed(_) => emitter.module.intern(Op::TypeSampler, None, &[]),
    })
}

#[inline(always)]
fn variable(emitter: &mut Emitter, plan: &Plan<'_>, id: ResourceId, ty: Id, slot: Slot) -> Result<Id> {
    let resource = plan.resource(id);
    let planned = &plan.resources[id.index()];
    let whole = match resource.count {
        Some(1) => ty,
        Some(count) => {
            emitter
                .target
                .demand(plan.profile.resource_arrays, "arrays of resources")?;
            emitter.module.type_array(ty, count)
        }
        None => {
            emitter.require(Capability::RuntimeDescriptorArray)?;
            emitter.module.intern(Op::TypeRuntimeArray, None, &[ty.0])
        }
    };
    let class = match planned.form {
        Form::Rows(_) => StorageClass::Uniform,
        Form::Pushed(_) => StorageClass::PushConstant,
        Form::Words(_) | Form::Image(_, Some(_)) => StorageClass::StorageBuffer,
        Form::Image(_, None) | Form::Sampler | Form::AccelerationStructure => StorageClass::UniformConstant,
    };

    let variable = emitter.global(class, whole, None);
    emitter.decorate_slot(variable, slot);
    if matches!(
        planned.kind,
        BindingKind::StorageBuffer | BindingKind::StorageImage | BindingKind::StorageTexelBuffer
    ) {
        decorate_storage(
            emitter,
            plan,
            id,
            variable,
            planned.kind == BindingKind::StorageBuffer,
        );
    }

    match &resource.name {
        _ if plan.options.strip => {}
        Some(name) => emitter.module.name(variable, name),
        None => emitter.name(
            variable,
            "",
            resource.register.class.name(),
            resource.register.index,
        ),
    }
    Ok(variable)
}

/// Says how a storage buffer or image is accessed, and who must see its writes.
fn decorate_storage(emitter: &mut Emitter, plan: &Plan<'_>, id: ResourceId, variable: Id, is_buffer: bool) {
    let resource = plan.resource(id);
    // What one variable only reads, another on its binding may write.
    let of_aliases = plan.scan.resources[id.index()].of_aliases;
    let how = plan.use_of(id) | of_aliases;
    match access_of(how, is_buffer) {
        Access::Read => emitter.decorate(variable, Decoration::NonWritable),
        Access::Write => emitter.decorate(variable, Decoration::NonReadable),
        Access::ReadWrite => {}
    }

    let is_exchanged = plan.scan.orders_resources && how.contains(Use::READ | Use::WRITTEN);
    let is_declared_coherent = resource.coherent && (is_buffer || plan.profile.coherent_images);
    if is_declared_coherent || is_exchanged && plan.profile.barriers_need_coherent {
        emitter.decorate(variable, Decoration::Coherent);
    }

    if resource.volatile && (is_buffer || plan.profile.coherent_images) {
        emitter.decorate(variable, Decoration::Volatile);
    }
    // SPIR-V takes resources not to overlap unless they say so.
    if (resource.aliased || of_aliases.contains(Use::WRITTEN)) && plan.profile.aliasing {
        emitter.decorate(variable, Decoration::Aliased);
    }

    if how.contains(Use::WRITTEN) && !plan.stage.has_workgroup() {
        emitter.features.insert(if plan.stage == Stage::Pixel {
            Feature::FragmentStoresAndAtomics
        } else {
            Feature::VertexPipelineStoresAndAtomics
        });
    }
}
