//! Describes the module that was written.

use shader_common::{
    Access, Binding, BindingKind, Dimension, Interface, Interpolation, SampleType, ScalarType, Stage,
};

use super::{
    Writer,
    driver::DriverBuffer,
    entry::ENTRY_POINT,
    resources::{Form, access_of},
    scan::Use,
    varyings::Variable,
};
use crate::{
    binding::{Placement, Slot},
    ir::{self, Declarations, Place, Resource, ResourceKind},
};

fn is_listed(varying: &ir::Varying) -> bool {
    varying.semantic.is_some() || matches!(varying.place, Place::Location(_))
}

/// Moves the names into an interface that was made without them, so that none is copied.
pub(super) fn move_names(from: &mut Declarations, placements: &[Placement], into: &mut Interface) {
    for (sources, entries) in [
        (&mut from.inputs, &mut into.inputs),
        (&mut from.outputs, &mut into.outputs),
    ] {
        for (source, entry) in sources
            .iter_mut()
            .filter(|varying| is_listed(varying))
            .zip(entries)
        {
            entry.semantic = source.semantic.take();
        }
    }
    let bound = from
        .resources
        .iter_mut()
        .zip(placements)
        .filter(|(_, placement)| !matches!(placement, Placement::Pushed { .. }));
    bound
        .zip(&mut into.bindings)
        .for_each(|((resource, _), binding)| binding.name = resource.name.take());
}

impl Writer<'_> {
    /// The interface, with no names in it.
    #[inline(always)]
    pub(super) fn interface(&self, driver_slot: Option<Slot>) -> Interface {
        let all = &self.program.declarations;
        let mut bindings = Vec::with_capacity(all.resources.len() + usize::from(driver_slot.is_some()));
        let described = all
            .resources
            .iter()
            .enumerate()
            .filter_map(|(at, resource)| self.binding(at, resource));
        described.for_each(|binding| bindings.push(binding));
        bindings.extend(driver_slot.map(|slot| Binding {
            register: Some(DriverBuffer::REGISTER),
            set: Some(slot.set),
            binding: Some(slot.binding),
            size: self.driver.size().map(u64::from),
            ..Binding::new(BindingKind::UniformBuffer)
        }));
        let entries = |varyings: &[ir::Varying], variables: &[Variable], is_input| {
            let mut entries = Vec::with_capacity(varyings.len());
            let listed = varyings
                .iter()
                .zip(variables)
                .filter(|(varying, _)| is_listed(varying));
            listed.for_each(|(varying, variable)| self.add_entry(&mut entries, varying, variable, is_input));
            entries
        };

        let mut interface = Interface::new(self.stage, ENTRY_POINT);
        interface.workgroup_size = (self.stage == Stage::Compute).then_some(all.modes.workgroup_size);
        interface.push_constants = self.push_constants;
        interface.bindings = bindings;
        interface.inputs = entries(&all.inputs, self.inputs, true);
        interface.outputs = entries(&all.outputs, self.outputs, false);
        interface.driver_values = self.driver.values.clone();
        interface.features = self.features.to_vec();
        interface
    }

    #[inline(always)]
    fn binding(&self, at: usize, resource: &Resource) -> Option<Binding> {
        let slot = match self.placements[at] {
            Placement::Descriptor(slot) => Some(slot),
            Placement::Unbound => None,
            Placement::Pushed { .. } => return None,
        };
        let (declared, how) = (self.resources[at], self.scan.resources[at].how);
        let mut binding = Binding {
            register: Some(resource.register),
            set: slot.map(|slot| slot.set),
            binding: slot.map(|slot| slot.binding),
            count: resource.count,
            used: self.is_named(at),
            ..Binding::new(declared.kind)
        };
        match (resource.kind, declared.form) {
            (ResourceKind::ConstantBuffer(buffer), _) => binding.size = Some(u64::from(buffer.rows) * 16),
            (ResourceKind::Sampler(sampler), _) => {
                binding.comparison =
                    Some(how.contains(Use::COMPARED) || sampler.comparison && !how.contains(Use::FILTERED));
            }
            (_, Form::Image(image, _)) => {
                binding.dimension = Some(image.dimension);
                if image.dimension != Dimension::Buffer {
                    (binding.arrayed, binding.multisampled) = (Some(image.arrayed), Some(image.multisampled));
                }
                binding.sample_type = Some(match image.scalar {
                    ScalarType::I32 => SampleType::Sint,
                    ScalarType::U32 => SampleType::Uint,
                    _ if how.contains(Use::COMPARED) => SampleType::Depth,
                    _ => SampleType::Float,
                });
                binding.format = image.format;
                let is_texture = !resource.is_writable() && image.dimension != Dimension::Buffer;
                binding.comparison = is_texture.then_some(how.contains(Use::COMPARED));
            }
            _ => {}
        }
        match declared.kind {
            BindingKind::StorageBuffer => {
                binding.size = Some(0);
                binding.access = Some(if how.contains(Use::WRITTEN) {
                    Access::ReadWrite
                } else {
                    Access::Read
                });
            }
            BindingKind::StorageImage | BindingKind::StorageTexelBuffer => {
                binding.access = Some(access_of(how))
            }
            _ => {}
        }
        Some(binding)
    }

    #[inline(always)]
    fn add_entry(
        &self,
        entries: &mut Vec<shader_common::Varying>,
        varying: &ir::Varying,
        variable: &Variable,
        is_input: bool,
    ) {
        let entry = entries.push_mut(shader_common::Varying {
            semantic_index: varying.semantic.as_ref().map(|_| varying.semantic_index),
            patch: varying.patch,
            stream: varying.stream.into(),
            ..shader_common::Varying::new(
                if variable.exists() {
                    variable.scalar
                } else {
                    varying.scalar
                },
                varying.components.into(),
            )
        });
        match varying.place {
            Place::Nowhere => {}
            Place::BuiltIn(builtin) => entry.builtin = Some(builtin),
            Place::Location(location) => {
                let is_second_source =
                    self.options.dual_source_blending && self.stage == Stage::Pixel && !is_input;
                entry.location = Some(if is_second_source { 0 } else { location });
                entry.component = Some((varying.component - variable.first).into());
                entry.components = variable.length.into();
                let is_interpolated = if is_input {
                    self.stage == Stage::Pixel
                } else {
                    self.stage != Stage::Pixel && !self.profile.components
                };
                if is_interpolated {
                    let stated = varying.interpolation.unwrap_or(Interpolation::Perspective);
                    let interpolation = if variable.scalar.is_float() {
                        stated
                    } else {
                        Interpolation::Flat
                    };
                    entry.interpolation = Some(interpolation);
                    entry.sampling = varying.sampling.filter(|_| interpolation != Interpolation::Flat);
                }
            }
        }
    }
}
