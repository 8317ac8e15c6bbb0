//! What a module needs of a device, and what a target refuses.

use std::borrow::Cow;

use shader_common::Feature;
use spirv_types::{
    features::{extension_for, features_for},
    spirv::Capability as C,
};

use super::Emitter;
use crate::Result;

impl Emitter {
    #[inline]
    pub fn has(&self, capability: C) -> bool {
        self.module.capabilities().contains(&capability)
    }

    /// Declares a capability with all that it needs, or refuses it by name.
    pub fn require(&mut self, capability: C) -> Result<()> {
        if self.has(capability) {
            return Ok(());
        }
        if self
            .profile
            .capabilities
            .is_some_and(|known| !known.contains(&capability))
        {
            return Err(self.target.lacks(purpose_of(capability)));
        }

        let version = self.profile.version;
        self.module.capability(capability);
        self.features.extend(features_for(capability, version));
        if let Some(name) = extension_for(capability, version) {
            self.module.extension(name);
        }
        Ok(())
    }

    /// Lists features that no capability stands for, less the extensions that the target has in its core.
    pub fn need(&mut self, features: &'static [Feature]) {
        self.features
            .extend(spirv_types::features::needed_in(features, self.profile.version));
    }

    /// Notes that the module counts on the device to give 0 outside a buffer or an image.
    pub fn rely_on_robustness(&mut self, feature: Feature) {
        if feature == Feature::RobustBufferAccess2 {
            self.features.insert(Feature::RobustBufferAccess);
        }
        self.features.insert(feature);
        self.features.insert(Feature::ExtRobustness2);
    }
}

/// What a shader does that needs a capability, for the message of a target that lacks it.
#[expect(
    clippy::wildcard_enum_match_arm,
    reason = "any other capability goes by its own name"
)]
fn purpose_of(capability: C) -> Cow<'static, str> {
    let is_descriptor_indexing =
        (C::ShaderNonUniform..=C::StorageTexelBufferArrayNonUniformIndexing).contains(&capability);
    Cow::Borrowed(match capability {
        C::Tessellation => "tessellation",
        C::Float64 => "doubles",
        C::RayQueryKHR => "ray queries",
        C::FragmentBarycentricKHR => "barycentrics, or an input at one vertex",
        C::MeshShadingEXT => "mesh shading",
        C::Int64 => "64-bit integers",
        C::TessellationPointSize | C::GeometryPointSize => "point sizes",
        C::InterpolationFunction => "interpolation at a chosen place",
        C::MultiViewport | C::ShaderViewportIndex => "the viewport index",
        C::ShaderLayer => "the render target's layer",
        C::ShaderViewportIndexLayerEXT => "the render target's layer or the viewport index",
        C::DrawParameters => "the draw's index",
        C::ImageGatherExtended => "a texel offset that is not a constant",
        C::SparseResidency => "feedback from tiled resources",
        C::MinLod => "a lowest level of detail",
        C::StorageImageMultisample | C::ImageMSArray => "multisampled storage images",
        C::StorageImageReadWithoutFormat | C::StorageImageWriteWithoutFormat => "images of no format",
        C::GeometryStreams => "geometry streams",
        C::UniformBufferArrayDynamicIndexing
        | C::SampledImageArrayDynamicIndexing
        | C::StorageBufferArrayDynamicIndexing
        | C::StorageImageArrayDynamicIndexing => "arrays of resources",
        _ if is_descriptor_indexing => "arrays of resources",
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
        _ => return format!("what needs SPIR-V's capability {capability:?}").into(),
    })
}
