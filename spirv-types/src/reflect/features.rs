//! The Vulkan features and extensions that an entry point needs.

use shader_common::{Access, Feature, Interface, Stage};
use spirv::Decoration;

use super::EntryPoint;
use crate::features::needed_in;

pub(super) fn needed(entry: EntryPoint<'_>, interface: &Interface) -> Vec<Feature> {
    let reflection = entry.reflection;
    if interface.stage == Stage::Kernel {
        return Vec::new();
    }
    let mut features = reflection.features;

    // Without these features, Vulkan wants every storage resource of the stage to be NonWritable.
    if interface
        .bindings
        .iter()
        .any(|binding| binding.used && binding.access.is_some_and(|access| access != Access::Read))
    {
        features.extend(match interface.stage {
            Stage::Vertex | Stage::Hull | Stage::Domain | Stage::Geometry => {
                Some(Feature::VertexPipelineStoresAndAtomics)
            }
            Stage::Pixel => Some(Feature::FragmentStoresAndAtomics),
            _ => None,
        });
    }
    if entry
        .listed_variables()
        .any(|variable| variable.decorations().value(Decoration::Index) == Some(1))
    {
        features.insert(Feature::DualSrcBlend);
    }
    if entry.data.has_local_size_id {
        features.extend(needed_in(
            &[Feature::Maintenance4, Feature::KhrMaintenance4],
            reflection.version,
        ));
    }
    features.to_vec()
}
