//! The layout of a whole pipeline, from the interfaces of its stages.

use std::collections::{BTreeMap, BTreeSet, btree_map::Entry};

use shader_common::{Binding, BindingKind, Feature, Interface, Stage, text::Printable};

use crate::{Error, ErrorKind};

/// What `vkCreatePipelineLayout` and its descriptor set layouts need.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PipelineLayout {
    /// One entry for each slot that some stage uses, by set and binding.
    pub bindings: Vec<PipelineBinding>,
    /// The push-constant ranges. As Vulkan demands, no stage is in two of them.
    pub push_constants: Vec<PushConstantRange>,
    /// What any stage needs of the device.
    pub features: BTreeSet<Feature>,
}

/// One slot of a descriptor set.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct PipelineBinding {
    /// The descriptor set.
    pub set: u32,
    /// The binding number.
    pub binding: u32,
    /// The first name that a stage gives it.
    pub name: Option<String>,
    /// The descriptor type. An image and a sampler that share a slot make a combined one.
    pub kind: BindingKind,
    /// The most descriptors that a stage declares; `None` if one is unbounded.
    pub count: Option<u32>,
    /// The largest block that a stage declares, in bytes.
    pub size: Option<u64>,
    /// The stages that use it.
    pub stages: BTreeSet<Stage>,
}

/// A range of push constants, and the stages that see it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct PushConstantRange {
    /// The first byte.
    pub offset: u32,
    /// How many bytes.
    pub size: u32,
    /// The stages.
    pub stages: BTreeSet<Stage>,
}

impl PipelineLayout {
    /// Joins the bindings that the stages use. Fails if no one descriptor type can serve a slot.
    pub fn merge<'i>(stages: impl IntoIterator<Item = &'i Interface>) -> Result<Self, Error> {
        let (mut slots, mut features) = (BTreeMap::new(), BTreeSet::new());
        let mut pushed = BTreeMap::new();
        for interface in stages {
            for resource in interface.bindings.iter().filter(|resource| resource.used) {
                let Some(slot) = resource.set.zip(resource.binding) else {
                    continue;
                };
                match slots.entry(slot) {
                    Entry::Vacant(free) => {
                        _ = free.insert(PipelineBinding::new(slot, resource, interface.stage))
                    }
                    Entry::Occupied(taken) => taken.into_mut().share(resource, interface.stage)?,
                }
            }
            // A ray-tracing pipeline has several shaders of one stage.
            if let Some(range) = interface.push_constants {
                let (start, end) = pushed.entry(interface.stage).or_insert((u32::MAX, 0));
                (*start, *end) = (
                    range.offset.min(*start),
                    range.offset.saturating_add(range.size).max(*end),
                );
            }
            features.extend(&interface.features);
        }
        let mut ranges: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
        pushed
            .into_iter()
            .for_each(|(stage, range)| _ = ranges.entry(range).or_default().insert(stage));
        let range = |((offset, end), stages)| PushConstantRange {
            offset,
            size: end - offset,
            stages,
        };
        Ok(Self {
            bindings: slots.into_values().collect(),
            push_constants: ranges.into_iter().map(range).collect(),
            features,
        })
    }
}

impl PipelineBinding {
    fn new((set, binding): (u32, u32), resource: &Binding, stage: Stage) -> Self {
        let &Binding {
            kind, count, size, ..
        } = resource;
        Self {
            set,
            binding,
            name: resource.name.clone(),
            kind,
            count,
            size,
            stages: [stage].into(),
        }
    }

    fn share(&mut self, resource: &Binding, stage: Stage) -> Result<(), ErrorKind> {
        use BindingKind::{CombinedImageSampler, SampledImage, Sampler};
        if self.kind != resource.kind {
            if ![self.kind, resource.kind]
                .iter()
                .all(|kind| matches!(kind, Sampler | SampledImage | CombinedImageSampler))
            {
                let describe = |kind, name: &Option<String>, stage: Option<&Stage>| {
                    let name = Printable(name.as_deref().unwrap_or("unnamed"));
                    format!(
                        "the {kind} `{name}` of the {} stage",
                        stage.map_or("first", |stage| stage.name())
                    )
                };
                return Err(ErrorKind::BindingConflict {
                    set: self.set,
                    binding: self.binding,
                    first: describe(self.kind, &self.name, self.stages.first()),
                    second: describe(resource.kind, &resource.name, Some(&stage)),
                });
            }
            self.kind = CombinedImageSampler;
        }
        self.name = self.name.take().or_else(|| resource.name.clone());
        self.count = self
            .count
            .zip(resource.count)
            .map(|(ours, theirs)| ours.max(theirs));
        self.size = self.size.max(resource.size);
        self.stages.insert(stage);
        Ok(())
    }
}
