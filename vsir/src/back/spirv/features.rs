//! What each capability asks of a module and of a device.

use shader_common::{Feature as F, Stage};
use spirv_types::{builder::Version, spirv::Capability as C};

use super::Writer;
use crate::{Error, Result, ir::Op};

/// A SPIR-V extension, the Vulkan extension that allows it, and the SPIR-V version that made both needless.
type Extension = (&'static str, F, Option<Version>);

const INDEXING: Extension =
    ("SPV_EXT_descriptor_indexing", F::ExtDescriptorIndexing, Some(Version::new(1, 5)));
const INTERLOCK: Extension = ("SPV_EXT_fragment_shader_interlock", F::ExtFragmentShaderInterlock, None);

struct Needs {
    feature: Option<F>,
    extension: Option<Extension>,
    /// What to call it when wgpu refuses it; `None` if wgpu has it.
    not_on_wgpu: Option<&'static str>,
}

fn needs(capability: C) -> Needs {
    let row = |feature, extension, not_on_wgpu| Needs { feature, extension, not_on_wgpu };
    let core = |feature, what| row(Some(feature), None, Some(what));
    let anywhere = |feature| row(Some(feature), None, None);
    let indexing = |feature| row(Some(feature), Some(INDEXING), Some("arrays of resources"));
    let extension = |name, allowed_by, what| row(None, Some((name, allowed_by, None)), Some(what));
    match capability {
        C::Geometry => anywhere(F::GeometryShader),
        C::SampleRateShading => anywhere(F::SampleRateShading),
        C::ClipDistance => anywhere(F::ShaderClipDistance),
        C::CullDistance => anywhere(F::ShaderCullDistance),
        C::SampledCubeArray | C::ImageCubeArray => anywhere(F::ImageCubeArray),
        C::StorageImageExtendedFormats => anywhere(F::ShaderStorageImageExtendedFormats),
        C::Tessellation => core(F::TessellationShader, "tessellation"),
        C::Float64 => core(F::ShaderFloat64, "doubles"),
        C::Int64 => core(F::ShaderInt64, "64-bit integers"),
        C::TessellationPointSize | C::GeometryPointSize => {
            core(F::ShaderTessellationAndGeometryPointSize, "point sizes")
        }
        C::InterpolationFunction => core(F::SampleRateShading, "interpolation at a chosen place"),
        C::MultiViewport => core(F::MultiViewport, "the viewport index"),
        C::ShaderLayer => core(F::ShaderOutputLayer, "the render target's layer"),
        C::ShaderViewportIndex => core(F::ShaderOutputViewportIndex, "the viewport index"),
        C::DrawParameters => core(F::ShaderDrawParameters, "the draw's index"),
        C::ImageGatherExtended => {
            core(F::ShaderImageGatherExtended, "a gather offset that is not a constant")
        }
        C::SparseResidency => core(F::ShaderResourceResidency, "feedback from tiled resources"),
        C::MinLod => core(F::ShaderResourceMinLod, "a lowest level of detail"),
        C::StorageImageMultisample | C::ImageMSArray => {
            core(F::ShaderStorageImageMultisample, "multisampled storage images")
        }
        C::StorageImageReadWithoutFormat => {
            core(F::ShaderStorageImageReadWithoutFormat, "images of no format")
        }
        C::StorageImageWriteWithoutFormat => {
            core(F::ShaderStorageImageWriteWithoutFormat, "images of no format")
        }
        C::GeometryStreams => core(F::GeometryStreams, "geometry streams"),
        C::UniformBufferArrayDynamicIndexing => {
            core(F::ShaderUniformBufferArrayDynamicIndexing, "arrays of resources")
        }
        C::SampledImageArrayDynamicIndexing => {
            core(F::ShaderSampledImageArrayDynamicIndexing, "arrays of resources")
        }
        C::StorageBufferArrayDynamicIndexing => {
            core(F::ShaderStorageBufferArrayDynamicIndexing, "arrays of resources")
        }
        C::StorageImageArrayDynamicIndexing => {
            core(F::ShaderStorageImageArrayDynamicIndexing, "arrays of resources")
        }
        C::RuntimeDescriptorArray => indexing(F::RuntimeDescriptorArray),
        C::UniformTexelBufferArrayDynamicIndexing => {
            indexing(F::ShaderUniformTexelBufferArrayDynamicIndexing)
        }
        C::StorageTexelBufferArrayDynamicIndexing => {
            indexing(F::ShaderStorageTexelBufferArrayDynamicIndexing)
        }
        C::UniformBufferArrayNonUniformIndexing => indexing(F::ShaderUniformBufferArrayNonUniformIndexing),
        C::SampledImageArrayNonUniformIndexing => indexing(F::ShaderSampledImageArrayNonUniformIndexing),
        C::StorageBufferArrayNonUniformIndexing => indexing(F::ShaderStorageBufferArrayNonUniformIndexing),
        C::StorageImageArrayNonUniformIndexing => indexing(F::ShaderStorageImageArrayNonUniformIndexing),
        C::UniformTexelBufferArrayNonUniformIndexing => {
            indexing(F::ShaderUniformTexelBufferArrayNonUniformIndexing)
        }
        C::StorageTexelBufferArrayNonUniformIndexing => {
            indexing(F::ShaderStorageTexelBufferArrayNonUniformIndexing)
        }
        C::ShaderNonUniform => row(None, Some(INDEXING), Some("arrays of resources")),
        C::FragmentShaderPixelInterlockEXT => {
            row(Some(F::FragmentShaderPixelInterlock), Some(INTERLOCK), Some("rasterizer-ordered views"))
        }
        C::FragmentShaderSampleInterlockEXT => {
            row(Some(F::FragmentShaderSampleInterlock), Some(INTERLOCK), Some("rasterizer-ordered views"))
        }
        C::DemoteToHelperInvocation => row(
            Some(F::ShaderDemoteToHelperInvocation),
            Some((
                "SPV_EXT_demote_to_helper_invocation",
                F::ExtShaderDemoteToHelperInvocation,
                Some(Version::new(1, 6)),
            )),
            Some("asking whether an invocation is a helper"),
        ),
        C::ShaderClockKHR => Needs {
            feature: Some(F::ShaderSubgroupClock),
            ..extension("SPV_KHR_shader_clock", F::KhrShaderClock, "the cycle counter")
        },
        C::AtomicFloat32AddEXT => {
            extension("SPV_EXT_shader_atomic_float_add", F::ExtShaderAtomicFloat, "atomic addition of floats")
        }
        C::StencilExportEXT => {
            extension("SPV_EXT_shader_stencil_export", F::ExtShaderStencilExport, "the stencil output")
        }
        C::FragmentFullyCoveredEXT => {
            extension("SPV_EXT_fragment_fully_covered", F::ExtConservativeRasterization, "inner coverage")
        }
        C::SampleMaskPostDepthCoverage => {
            extension("SPV_KHR_post_depth_coverage", F::ExtPostDepthCoverage, "post-depth coverage")
        }
        C::ShaderViewportIndexLayerEXT => extension(
            "SPV_EXT_shader_viewport_index_layer",
            F::ExtShaderViewportIndexLayer,
            "the render target's layer or the viewport index",
        ),
        C::GroupNonUniform
        | C::GroupNonUniformShuffle
        | C::GroupNonUniformVote
        | C::GroupNonUniformBallot => row(None, None, Some("subgroup operations")),
        _ => row(None, None, None),
    }
}

/// A set of features.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Features(u128);

const _: () = assert!(F::ALL.len() <= 128);

impl Features {
    #[inline]
    pub(super) fn insert(&mut self, feature: F) {
        self.0 |= 1 << feature as u32;
    }

    pub(super) fn to_vec(self) -> Vec<F> {
        let mut rest = self.0;
        let next = |_| {
            let feature = F::ALL[rest.trailing_zeros() as usize];
            rest &= rest - 1;
            feature
        };
        (0..self.0.count_ones()).map(next).collect()
    }
}

impl Writer<'_> {
    /// Declares a capability with all that it needs, or refuses it by name.
    pub(super) fn require(&mut self, capability: C) -> Result<()> {
        if self.out.capabilities().contains(&capability) {
            return Ok(());
        }
        let Needs { feature, extension, not_on_wgpu } = needs(capability);
        if let Some(what) = not_on_wgpu {
            self.only_on_vulkan(what)?;
        }
        self.out.capability(capability);
        feature.into_iter().for_each(|feature| self.features.insert(feature));
        if let Some((name, allowed_by, core_since)) = extension
            && core_since.is_none_or(|version| self.profile.version < version)
        {
            self.out.extension(name);
            self.features.insert(allowed_by);
        }
        if capability == C::GeometryStreams {
            self.features.insert(F::ExtTransformFeedback);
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
        if self.profile.all_capabilities { Ok(()) } else { Err(self.options.target.lacks(what)) }
    }

    pub(super) fn only_in(&self, stages: &[Stage], op: Op) -> Result<()> {
        if stages.contains(&self.stage) {
            Ok(())
        } else {
            Err(Error::invalid(format!("a {} shader cannot use `{op}`", self.stage)))
        }
    }
}
