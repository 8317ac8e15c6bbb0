//! Which samplers may filter, and so which textures must have a format that can be filtered.

use vsir::shader_common::{Descriptor, Interface, SampleType};

use crate::Key;

/// For each of the stage's bindings, whether it takes part in filtering.
///
/// A sampler may filter unless the caller promises otherwise, or it meets a texture that WebGPU never filters:
/// one of integers, or of depths. A texture is filtered only if it meets such a sampler.
pub(crate) fn of(interface: &Interface, nearest: &[Key<'_>]) -> Vec<bool> {
    let mut filters: Vec<bool> = interface
        .bindings
        .iter()
        .map(|binding| {
            let is_this =
                |key: &Key<'_>| key.fits(interface.stage, binding.register, binding.name.as_deref());
            binding.descriptor() == Descriptor::Sampler { comparison: false } && !nearest.iter().any(is_this)
        })
        .collect();

    let count = filters.len();
    let pairs = || {
        interface
            .sampled_pairs
            .iter()
            .filter(|pair| pair.image < count && pair.sampler < count)
    };
    for pair in pairs() {
        filters[pair.sampler] &= interface.bindings[pair.image].sample_type == Some(SampleType::Float);
    }
    for pair in pairs() {
        filters[pair.image] |= filters[pair.sampler];
    }
    filters
}
