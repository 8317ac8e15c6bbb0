//! The Vulkan features and extensions that a module needs, of those that [`Feature`] can name.

use shader_common::{Access, Feature, Interface, Stage};
use spirv::{Capability, Decoration};

use super::EntryPoint;
use crate::Version;

pub(super) fn needed(entry: EntryPoint<'_>, interface: &Interface) -> Vec<Feature> {
    let reflection = entry.reflection;
    if interface.stage == Stage::Kernel {
        return Vec::new();
    }
    let capabilities = reflection
        .capabilities
        .iter()
        .filter_map(|capability| capability.known());
    let mut features: Vec<_> = capabilities.flat_map(features_for).collect();
    features.extend(
        reflection
            .extensions
            .iter()
            .filter_map(|name| for_extension(name, reflection.version)),
    );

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
        features.push(Feature::DualSrcBlend);
    }
    features.extend(entry.data.has_local_size_id.then_some(Feature::Maintenance4));
    features.sort_unstable();
    features.dedup();
    features
}

fn for_extension(name: &str, version: Version) -> Option<Feature> {
    match name {
        // A module this new needs a Vulkan version in which the extension is core.
        "SPV_EXT_descriptor_indexing" if version < Version::new(1, 5) => Some(Feature::ExtDescriptorIndexing),
        "SPV_EXT_demote_to_helper_invocation" if version < Version::new(1, 6) => {
            Some(Feature::ExtShaderDemoteToHelperInvocation)
        }
        "SPV_KHR_shader_clock" => Some(Feature::KhrShaderClock),
        "SPV_EXT_fragment_shader_interlock" => Some(Feature::ExtFragmentShaderInterlock),
        "SPV_EXT_shader_atomic_float_add" => Some(Feature::ExtShaderAtomicFloat),
        _ => None,
    }
}

/// The Vulkan features and extensions that allow a capability, of those that [`Feature`] can name.
pub fn features_for(capability: Capability) -> impl Iterator<Item = Feature> {
    let extension = (capability == Capability::GeometryStreams).then_some(Feature::ExtTransformFeedback);
    for_capability(capability).into_iter().chain(extension)
}

fn for_capability(capability: Capability) -> Option<Feature> {
    use {Capability as C, Feature as F};
    Some(match capability {
        C::Geometry => F::GeometryShader,
        C::Tessellation => F::TessellationShader,
        C::Float16 => F::ShaderFloat16,
        C::Float64 => F::ShaderFloat64,
        C::Int8 => F::ShaderInt8,
        C::Int16 => F::ShaderInt16,
        C::Int64 => F::ShaderInt64,
        C::TessellationPointSize | C::GeometryPointSize => F::ShaderTessellationAndGeometryPointSize,
        C::ImageGatherExtended => F::ShaderImageGatherExtended,
        C::StorageImageMultisample | C::ImageMSArray => F::ShaderStorageImageMultisample,
        C::StorageImageReadWithoutFormat => F::ShaderStorageImageReadWithoutFormat,
        C::StorageImageWriteWithoutFormat => F::ShaderStorageImageWriteWithoutFormat,
        C::StorageImageExtendedFormats => F::ShaderStorageImageExtendedFormats,
        C::UniformBufferArrayDynamicIndexing => F::ShaderUniformBufferArrayDynamicIndexing,
        C::SampledImageArrayDynamicIndexing => F::ShaderSampledImageArrayDynamicIndexing,
        C::StorageBufferArrayDynamicIndexing => F::ShaderStorageBufferArrayDynamicIndexing,
        C::StorageImageArrayDynamicIndexing => F::ShaderStorageImageArrayDynamicIndexing,
        C::UniformTexelBufferArrayDynamicIndexing => F::ShaderUniformTexelBufferArrayDynamicIndexing,
        C::StorageTexelBufferArrayDynamicIndexing => F::ShaderStorageTexelBufferArrayDynamicIndexing,
        C::UniformBufferArrayNonUniformIndexing => F::ShaderUniformBufferArrayNonUniformIndexing,
        C::SampledImageArrayNonUniformIndexing => F::ShaderSampledImageArrayNonUniformIndexing,
        C::StorageBufferArrayNonUniformIndexing => F::ShaderStorageBufferArrayNonUniformIndexing,
        C::StorageImageArrayNonUniformIndexing => F::ShaderStorageImageArrayNonUniformIndexing,
        C::UniformTexelBufferArrayNonUniformIndexing => F::ShaderUniformTexelBufferArrayNonUniformIndexing,
        C::StorageTexelBufferArrayNonUniformIndexing => F::ShaderStorageTexelBufferArrayNonUniformIndexing,
        C::RuntimeDescriptorArray => F::RuntimeDescriptorArray,
        C::ClipDistance => F::ShaderClipDistance,
        C::CullDistance => F::ShaderCullDistance,
        C::ImageCubeArray | C::SampledCubeArray => F::ImageCubeArray,
        C::SampleRateShading | C::InterpolationFunction => F::SampleRateShading,
        C::SparseResidency => F::ShaderResourceResidency,
        C::MinLod => F::ShaderResourceMinLod,
        C::MultiViewport => F::MultiViewport,
        C::DrawParameters => F::ShaderDrawParameters,
        C::ShaderLayer => F::ShaderOutputLayer,
        C::ShaderViewportIndex => F::ShaderOutputViewportIndex,
        C::ShaderViewportIndexLayerEXT => F::ExtShaderViewportIndexLayer,
        C::DemoteToHelperInvocation => F::ShaderDemoteToHelperInvocation,
        C::GeometryStreams => F::GeometryStreams,
        C::TransformFeedback => F::ExtTransformFeedback,
        C::FragmentShaderPixelInterlockEXT => F::FragmentShaderPixelInterlock,
        C::FragmentShaderSampleInterlockEXT => F::FragmentShaderSampleInterlock,
        C::StencilExportEXT => F::ExtShaderStencilExport,
        C::FragmentFullyCoveredEXT => F::ExtConservativeRasterization,
        C::SampleMaskPostDepthCoverage => F::ExtPostDepthCoverage,
        _ => return None,
    })
}
