//! Describes what a back end wrote, for the caller who builds a pipeline around it.

use shader_common::{
    Access, Binding, BindingKind, Feature, Interface, PushConstants, SampleType, SampledPair, Usage,
};

use super::{DriverLayout, Form, Holder, Plan, Side, scan::Use};
use crate::{
    binding::{Placement, Slot},
    ir::{self, Declarations, Image, Place, ResourceId, ResourceKind},
};

/// The name of every translation's entry point.
pub const ENTRY_POINT: &str = "main";

/// The interface, with no names in it: [`move_names`] adds those.
#[inline(always)]
pub fn describe(
    plan: &Plan<'_>,
    driver: &DriverLayout,
    driver_slot: Option<Slot>,
    features: Vec<Feature>,
) -> Interface {
    let mut bindings = Vec::with_capacity(plan.resources.len() + usize::from(driver_slot.is_some()));
    let mut push_constants = None;
    for id in (0..plan.resources.len() as u32).map(ResourceId) {
        match plan.placement(id) {
            _ if plan.resource(id).alias_of.is_some() => add_alias(&mut bindings, plan, id),
            Placement::Descriptor(slot) => add_binding(&mut bindings, plan, id, Some(slot)),
            Placement::Unbound => add_binding(&mut bindings, plan, id, None),
            Placement::Pushed { offset, words } if plan.use_of(id).contains(Use::NAMED) => {
                push_constants = Some(widened(push_constants, offset, offset + 4 * words));
            }
            Placement::Pushed { .. } => {}
        }
    }
    if let Some(slot) = driver_slot {
        let binding = bindings.push_mut(Binding::new(BindingKind::UniformBuffer));
        binding.register = Some(DriverLayout::REGISTER);
        binding.set = Some(slot.set);
        binding.binding = Some(slot.binding);
        binding.size = Some(driver.size().into());
    }

    let mut interface = Interface::new(plan.stage, ENTRY_POINT);
    let modes = &plan.declarations.modes;
    interface.workgroup_size = plan.stage.has_workgroup().then_some(modes.workgroup_size);
    interface.subgroup_size = modes.subgroup_size;
    interface.payload_size = (modes.payload_bytes != 0).then_some(modes.payload_bytes);
    interface.mesh = modes.mesh_topology.map(|topology| shader_common::Mesh {
        max_vertices: modes.output_vertices,
        max_primitives: modes.output_primitives,
        topology,
    });
    interface.push_constants = push_constants;
    interface.bindings = bindings;
    interface.inputs = entries(&Side::inputs(plan), plan.inputs);
    interface.outputs = entries(&Side::outputs(plan), plan.outputs);
    interface.driver_values = driver.values().to_vec();
    interface.features = features;
    interface.sampled_pairs = sampled_pairs(plan);
    interface
}

fn sampled_pairs(plan: &Plan<'_>) -> Vec<SampledPair> {
    if plan.scan.sampled_pairs.is_empty() {
        return Vec::new();
    }
    // Root constants are no bindings, so they move those after them.
    let placements = plan.binder.placements().iter().enumerate();
    let is_pushed = |(at, placement)| matches!(placement, &Placement::Pushed { .. }).then_some(at);
    let pushed: Vec<usize> = placements.filter_map(is_pushed).collect();
    let position = |id: ResourceId| id.index() - pushed.partition_point(|&at| at < id.index());

    let pair = |&(image, sampler)| SampledPair {
        image: position(image),
        sampler: position(sampler),
    };
    let mut pairs: Vec<_> = plan.scan.sampled_pairs.iter().map(pair).collect();
    pairs.sort_unstable();
    pairs.dedup();
    pairs
}

/// Moves the names and the warnings into an interface that was made without them, so that none is copied.
pub fn move_names(from: &mut Declarations, placements: &[Placement], into: &mut Interface) {
    for (varyings, entries) in [
        (&mut from.inputs, &mut into.inputs),
        (&mut from.outputs, &mut into.outputs),
    ] {
        let listed = varyings.iter_mut().filter(|varying| is_listed(varying));
        for (varying, entry) in listed.zip(entries) {
            entry.semantic = varying.semantic.take();
        }
    }

    into.warnings.append(&mut from.warnings);

    let placed = from.resources.iter_mut().zip(placements);
    let bound = placed.filter(|(resource, placement)| {
        resource.alias_of.is_none() && !matches!(placement, Placement::Pushed { .. })
    });
    for ((resource, _), binding) in bound.zip(&mut into.bindings) {
        binding.name = resource.name.take();
    }
}

#[cold]
fn add_alias(bindings: &mut Vec<Binding>, plan: &Plan<'_>, id: ResourceId) {
    let slot = if let Placement::Descriptor(slot) = plan.placement(id) {
        Some(slot)
    } else {
        None
    };
    add_binding(bindings, plan, id, slot);
    if let Some(alias) = bindings.pop()
        && let Some(entry) = bindings
            .iter_mut()
            .rfind(|entry| entry.register == alias.register)
    {
        super::aliases::merge(entry, &alias);
    }
}

/// The least range that has an earlier one, and the bytes from `start` to `end`.
fn widened(earlier: Option<PushConstants>, start: u32, end: u32) -> PushConstants {
    let offset = earlier.map_or(start, |range| range.offset.min(start));
    let end = earlier.map_or(end, |range| end.max(range.offset + range.size));
    PushConstants {
        offset,
        size: end - offset,
    }
}

#[inline(always)]
fn add_binding(bindings: &mut Vec<Binding>, plan: &Plan<'_>, id: ResourceId, slot: Option<Slot>) {
    let resource = plan.resource(id);
    let planned = &plan.resources[id.index()];

    let binding = bindings.push_mut(Binding::new(planned.kind));
    binding.register = Some(resource.register);
    binding.set = slot.map(|slot| slot.set);
    binding.binding = slot.map(|slot| slot.binding);
    binding.count = resource.count;

    if let ResourceKind::ConstantBuffer(buffer) = resource.kind {
        // Unless the device makes up for what is missing, the caller must bind all of the block.
        let must_be_whole = plan.guards || !plan.profile.oversized_blocks;
        let rows = if let Form::Rows(rows) = planned.form
            && must_be_whole
            && rows > buffer.rows.max(1)
        {
            rows
        } else {
            buffer.rows
        };
        binding.size = Some(u64::from(rows) * 16);
    } else if let ResourceKind::Sampler(sampler) = resource.kind {
        binding.comparison = Some(sampler.comparison);
    } else if let Form::Image(image, packing) = &planned.form {
        describe_image(binding, image);
        // The code may take its words for another type, but the buffer is what the caller said.
        if let (Some(_), Some(given)) = (packing, plan.given_format(id)) {
            binding.format = Some(given);
        }
    }
    binding.apply_usage(usage_of(plan.use_of(id)));
}

/// What the code does with a resource, as reflection says it.
#[inline]
pub fn usage_of(how: Use) -> Usage {
    Usage {
        is_named: how.contains(Use::NAMED),
        is_read: how.contains(Use::READ),
        is_written: how.contains(Use::WRITTEN),
        has_atomics: how.intersects(Use::ATOMIC),
        compares: how.contains(Use::COMPARED),
        filters: how.contains(Use::FILTERED),
    }
}

/// Whether a sampler compares.
pub fn compares(resource: &ir::Resource, how: Use) -> bool {
    usage_of(how)
        .sampler_compares(matches!(resource.kind, ResourceKind::Sampler(sampler) if sampler.comparison))
}

/// What the code does to a storage buffer or image.
pub fn access_of(how: Use, is_buffer: bool) -> Access {
    let kind = if is_buffer {
        BindingKind::StorageBuffer
    } else {
        BindingKind::StorageImage
    };
    usage_of(how).access(kind).unwrap_or(Access::ReadWrite)
}

fn describe_image(binding: &mut Binding, image: &Image) {
    binding.dimension = Some(image.dimension);
    binding.arrayed = Some(image.arrayed);
    binding.multisampled = Some(image.multisampled);
    binding.format = image.format;
    binding.sample_type = Some(if image.scalar.is_float() {
        SampleType::Float
    } else if image.scalar.is_signed() {
        SampleType::Sint
    } else {
        SampleType::Uint
    });
}

/// A built-in with no semantic is one that a front end added, and is nothing to the caller.
fn is_listed(varying: &ir::Varying) -> bool {
    varying.semantic.is_some() || matches!(varying.place, Place::Location(_))
}

#[inline(always)]
fn entries(side: &Side<'_>, holders: &[Holder]) -> Vec<shader_common::Varying> {
    let mut entries = Vec::with_capacity(holders.len());
    for (varying, holder) in side.varyings.iter().zip(holders) {
        if !is_listed(varying) {
            continue;
        }
        let scalar = if holder.exists() {
            holder.scalar
        } else {
            varying.scalar
        };
        let entry = entries.push_mut(shader_common::Varying::new(scalar, varying.components.into()));
        entry.semantic_index = varying.semantic.as_ref().map(|_| varying.semantic_index);
        entry.register = varying.register.map(u32::from);
        entry.patch = varying.patch;
        entry.per_primitive = varying.per_primitive;
        entry.stream = varying.stream.into();
        match varying.place {
            Place::Nowhere => {}
            Place::BuiltIn(builtin) => entry.builtin = Some(builtin),
            Place::Location(location) => describe_location(entry, side, varying, holder, location),
        }
    }
    entries
}

#[inline(always)]
fn describe_location(
    entry: &mut shader_common::Varying,
    side: &Side<'_>,
    varying: &ir::Varying,
    holder: &Holder,
    location: u32,
) {
    entry.location = Some(if side.is_dual_source() { 0 } else { location });
    entry.component = Some((varying.component - holder.first).into());
    entry.components = holder.length.into();
    if let Some((interpolation, sampling)) = side.interpolation(varying, holder) {
        entry.interpolation = Some(interpolation);
        entry.sampling = sampling;
    }
}
