//! From interfaces to the layouts of a pipeline and of its bind groups.

use std::collections::{BTreeMap, btree_map::Entry};

use vsir::shader_common::{Binding, Interface, Register, Stage};

use crate::{Error, Key, Result, binding_type, filtering};

/// More bind groups than any device of wgpu has.
const MAX_GROUPS: u32 = 32;

/// The layout of a pipeline whose stages were translated for wgpu, to WGSL or to SPIR-V.
#[derive(Debug)]
pub struct Layout {
    /// The pipeline's layout.
    pub pipeline: wgpu::PipelineLayout,
    groups: Vec<(wgpu::BindGroupLayout, Vec<Slot>)>,
}

/// One entry of a bind group, and what the source shader calls it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Slot {
    /// The first stage that uses it. Stages share a slot only under a root signature, or your own bindings.
    pub stage: Stage,
    /// Its register.
    pub register: Register,
    /// Its name, if the shader kept it.
    pub name: Option<String>,
    /// Its entry in the group's layout.
    pub entry: wgpu::BindGroupLayoutEntry,
}

impl Layout {
    /// The layout for these stages. What none of them uses is left out, since wgpu's limits are low.
    pub fn new(device: &wgpu::Device, stages: &[&Interface]) -> Result<Self> {
        Self::with_nearest(device, stages, &[])
    }

    pub(crate) fn with_nearest(
        device: &wgpu::Device,
        stages: &[&Interface],
        nearest: &[Key<'_>],
    ) -> Result<Self> {
        let mut groups = Vec::new();
        for slots in slots(stages, nearest)? {
            let entries: Vec<_> = slots.iter().map(|slot| slot.entry).collect();
            let descriptor = wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            };
            groups.push((device.create_bind_group_layout(&descriptor), slots));
        }

        let layouts: Vec<_> = groups.iter().map(|(layout, _)| Some(layout)).collect();
        let pushed = stages.iter().filter_map(|stage| stage.push_constants);
        let pipeline = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &layouts,
            immediate_size: pushed
                .map(|range| range.offset.saturating_add(range.size))
                .max()
                .unwrap_or(0),
        });
        Ok(Self { pipeline, groups })
    }

    /// The layouts of bind groups 0, 1 and so on, each with its slots.
    pub fn groups(&self) -> impl Iterator<Item = (&wgpu::BindGroupLayout, &[Slot])> {
        self.groups
            .iter()
            .map(|(layout, slots)| (layout, slots.as_slice()))
    }

    /// Bind groups 0, 1 and so on, with the resource that `find` gives for each slot.
    pub fn bind<'r>(
        &self,
        device: &wgpu::Device,
        find: impl Fn(&Slot) -> Option<wgpu::BindingResource<'r>>,
    ) -> Result<Vec<wgpu::BindGroup>> {
        let entry = |slot: &Slot| match find(slot) {
            Some(resource) => Ok(wgpu::BindGroupEntry {
                binding: slot.entry.binding,
                resource,
            }),
            None => Err(Error::Unbound {
                stage: slot.stage,
                register: slot.register,
                name: slot.name.clone(),
            }),
        };

        let mut groups = Vec::new();
        for (layout, slots) in &self.groups {
            let entries = slots.iter().map(entry).collect::<Result<Vec<_>>>()?;
            groups.push(device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            }));
        }
        Ok(groups)
    }
}

/// The slots of each bind group.
fn slots(stages: &[&Interface], nearest: &[Key<'_>]) -> Result<Vec<Vec<Slot>>> {
    let mut groups: Vec<BTreeMap<u32, Slot>> = Vec::new();
    for interface in stages {
        let filtered = interface.bindings.iter().zip(filtering::of(interface, nearest));
        for (binding, filters) in filtered.filter(|(binding, _)| binding.used) {
            let (set, slot) = slot(interface.stage, binding, filters)?;
            groups.resize_with(groups.len().max(set + 1), BTreeMap::new);
            match groups[set].entry(slot.entry.binding) {
                Entry::Vacant(vacant) => drop(vacant.insert(slot)),
                Entry::Occupied(mut shared) => binding_type::merge(&mut shared.get_mut().entry, &slot.entry),
            }
        }
    }
    Ok(groups
        .into_iter()
        .map(|group| group.into_values().collect())
        .collect())
}

/// A binding's group, and its slot there.
fn slot(stage: Stage, binding: &Binding, filters: bool) -> Result<(usize, Slot)> {
    let visibility = match stage {
        Stage::Vertex => wgpu::ShaderStages::VERTEX,
        Stage::Pixel => wgpu::ShaderStages::FRAGMENT,
        Stage::Compute => wgpu::ShaderStages::COMPUTE,
        other => return Err(Error::NotForWgpu(format!("{other} shaders"))),
    };
    let (Some(register), Some(set), Some(number)) = (binding.register, binding.set, binding.binding) else {
        return Err(Error::NotForWgpu(
            "place for a binding without a register, a set and a number".into(),
        ));
    };
    if set >= MAX_GROUPS {
        return Err(Error::NotForWgpu(format!("bind group {set}")));
    }

    let ty = binding_type::of(binding, filters)?;
    let entry = wgpu::BindGroupLayoutEntry {
        binding: number,
        visibility,
        ty,
        count: None,
    };
    Ok((
        set as usize,
        Slot {
            stage,
            register,
            name: binding.name.clone(),
            entry,
        },
    ))
}
