//! What each capability asks of a module and of a device.

use shader_common::{Feature as F, Stage};
use spirv_types::{
    features::{extension_for, features_for},
    spirv::Capability as C,
};

use super::Writer;
use crate::{Error, Result, ir::Op};

/// The capabilities of arrays of resources that came with descriptor indexing.
fn is_descriptor_indexing(capability: C) -> bool {
    (C::ShaderNonUniform..=C::StorageTexelBufferArrayNonUniformIndexing).contains(&capability)
}

/// What to call a capability when wgpu refuses it; `None` if wgpu has it.
fn not_on_wgpu(capability: C) -> Option<&'static str> {
    Some(match capability {
        C::Tessellation => "tessellation",
        C::Float64 => "doubles",
        C::Int64 => "64-bit integers",
        C::TessellationPointSize | C::GeometryPointSize => "point sizes",
        C::InterpolationFunction => "interpolation at a chosen place",
        C::MultiViewport | C::ShaderViewportIndex => "the viewport index",
        C::ShaderLayer => "the render target's layer",
        C::ShaderViewportIndexLayerEXT => "the render target's layer or the viewport index",
        C::DrawParameters => "the draw's index",
        C::ImageGatherExtended => "a gather offset that is not a constant",
        C::SparseResidency => "feedback from tiled resources",
        C::MinLod => "a lowest level of detail",
        C::StorageImageMultisample | C::ImageMSArray => "multisampled storage images",
        C::StorageImageReadWithoutFormat | C::StorageImageWriteWithoutFormat => "images of no format",
        C::GeometryStreams => "geometry streams",
        C::UniformBufferArrayDynamicIndexing
        | C::SampledImageArrayDynamicIndexing
        | C::StorageBufferArrayDynamicIndexing
        | C::StorageImageArrayDynamicIndexing => "arrays of resources",
        _ if is_descriptor_indexing(capability) => "arrays of resources",
        C::FragmentShaderPixelInterlockEXT | C::FragmentShaderSampleInterlockEXT => {
            "rasterizer-ordered views"
        }
        C::DemoteToHelperInvocation => "asking whether an invocation is a helper",
        C::ShaderClockKHR => "the cycle counter",
        C::AtomicFloat32AddEXT => "atomic addition of floats",
        C::StencilExportEXT => "the stencil output",
        C::FragmentFullyCoveredEXT => "inner coverage",
        C::SampleMaskPostDepthCoverage => "post-depth coverage",
        C::GroupNonUniform
        | C::GroupNonUniformShuffle
        | C::GroupNonUniformVote
        | C::GroupNonUniformBallot => "subgroup operations",
        _ => return None,
    })
}

impl Writer<'_> {
    /// Declares a capability with all that it needs, or refuses it by name.
    pub(super) fn require(&mut self, capability: C) -> Result<()> {
        if self.out.capabilities().contains(&capability) {
            return Ok(());
        }
        if let Some(what) = not_on_wgpu(capability) {
            self.only_on_vulkan(what)?;
        }
        self.out.capability(capability);
        self.features
            .extend(features_for(capability, self.profile.version));
        if let Some(name) = extension_for(capability, self.profile.version) {
            self.out.extension(name);
        }
        // The capability does not say which clock is read.
        if capability == C::ShaderClockKHR {
            self.features.insert(F::ShaderSubgroupClock);
        }
        Ok(())
    }

    /// Notes that the module counts on the device to give 0 outside a buffer or an image.
    pub(super) fn rely_on_robustness(&mut self, feature: F) {
        if feature == F::RobustBufferAccess2 {
            self.features.insert(F::RobustBufferAccess);
        }
        self.features.insert(feature);
        self.features.insert(F::ExtRobustness2);
    }

    pub(super) fn only_on_vulkan(&self, what: &'static str) -> Result<()> {
        if self.profile.all_capabilities {
            Ok(())
        } else {
            Err(self.options.target.lacks(what))
        }
    }

    pub(super) fn only_in(&self, stages: &[Stage], op: Op) -> Result<()> {
        if stages.contains(&self.stage) {
            Ok(())
        } else {
            Err(Error::invalid(format!(
                "a {} shader cannot use `{op}`",
                self.stage
            )))
        }
    }
}
