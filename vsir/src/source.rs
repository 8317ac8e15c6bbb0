//! What a translation to a language of text gives.

use shader_common::Interface;

/// Source text, and all that is needed to build a pipeline around it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Source {
    /// The module. Its one entry point is `main`.
    pub text: String,
    /// Its bindings, inputs, outputs and needs.
    pub interface: Interface,
    /// For WGSL, what it needs beyond that.
    pub needs: WgslNeeds,
}

/// What a WGSL module needs of a device, and [`Interface::features`] has no name for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct WgslNeeds {
    /// The least `maxComputeWorkgroupStorageSize`.
    pub shared_memory_bytes: u32,
    /// The feature `subgroups`.
    pub subgroups: bool,
    /// wgpu's feature `SHADER_EARLY_DEPTH_TEST`. Only [`Options::native_wgsl`](crate::Options::native_wgsl) allows it.
    pub early_depth_test: bool,
}

impl WgslNeeds {
    /// WebGPU counts each variable as a multiple of 16 bytes.
    pub(crate) fn add_shared_memory(&mut self, bytes: u32) {
        self.shared_memory_bytes = self
            .shared_memory_bytes
            .saturating_add(bytes.next_multiple_of(16));
    }
}
