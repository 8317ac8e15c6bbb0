//! Where Vulkan keeps each feature. Those that are left out count as missing: Mesa 22.3's lavapipe has none.

use anyhow::Result;
use ash::vk;
use shader_common::Feature;

use super::vulkan::Features;

macro_rules! structures {
    (
        core { $($core:ident $core_member:ident,)* }
        $($field:ident: $structure:ident { $($feature:ident $member:ident,)* })*
    ) => {
        #[derive(Default)]
        pub(super) struct Structures {
            core: vk::PhysicalDeviceFeatures,
            $($field: vk::$structure<'static>,)*
        }

        impl Structures {
            /// The features and extensions that a device has.
            pub(super) fn offered(instance: &ash::Instance, device: vk::PhysicalDevice) -> Result<Features> {
                let mut all = Self::default();
                let mut head = vk::PhysicalDeviceFeatures2::default()$(.push_next(&mut all.$field))*;
                // SAFETY: the chain outlives the call.
                let extensions = unsafe {
                    instance.get_physical_device_features2(device, &mut head);
                    instance.enumerate_device_extension_properties(device)?
                };
                all.core = head.features;
                let names = extensions.iter().filter_map(|it| it.extension_name_as_c_str().ok()?.to_str().ok());
                let names: Vec<_> = names.collect();
                let is_offered = |feature: &Feature| match feature {
                    $(Feature::$core => all.core.$core_member == vk::TRUE,)*
                    $($(Feature::$feature => all.$field.$member == vk::TRUE,)*)*
                    _ => names.contains(&feature.name()),
                };
                Ok(Feature::ALL.iter().copied().filter(is_offered).collect())
            }

            /// Asks for these features, through no structure but those that hold one of them.
            pub(super) fn enable<'a>(
                &'a mut self,
                features: &Features,
                mut info: vk::DeviceCreateInfo<'a>,
            ) -> vk::DeviceCreateInfo<'a> {
                $(self.core.$core_member = features.contains(&Feature::$core).into();)*
                $(
                    $(self.$field.$member = features.contains(&Feature::$feature).into();)*
                    if [$(self.$field.$member),*].contains(&vk::TRUE) {
                        info = info.push_next(&mut self.$field);
                    }
                )*
                info.enabled_features(&self.core)
            }
        }
    };
}

structures! {
    core {
        RobustBufferAccess robust_buffer_access,
        ImageCubeArray image_cube_array,
        GeometryShader geometry_shader,
        TessellationShader tessellation_shader,
        SampleRateShading sample_rate_shading,
        DualSrcBlend dual_src_blend,
        MultiViewport multi_viewport,
        VertexPipelineStoresAndAtomics vertex_pipeline_stores_and_atomics,
        FragmentStoresAndAtomics fragment_stores_and_atomics,
        ShaderTessellationAndGeometryPointSize shader_tessellation_and_geometry_point_size,
        ShaderImageGatherExtended shader_image_gather_extended,
        ShaderStorageImageExtendedFormats shader_storage_image_extended_formats,
        ShaderStorageImageMultisample shader_storage_image_multisample,
        ShaderStorageImageWriteWithoutFormat shader_storage_image_write_without_format,
        ShaderUniformBufferArrayDynamicIndexing shader_uniform_buffer_array_dynamic_indexing,
        ShaderStorageBufferArrayDynamicIndexing shader_storage_buffer_array_dynamic_indexing,
        ShaderClipDistance shader_clip_distance,
        ShaderCullDistance shader_cull_distance,
        ShaderFloat64 shader_float64,
        ShaderInt64 shader_int64,
    }
    robustness: PhysicalDeviceRobustness2FeaturesEXT {
        RobustBufferAccess2 robust_buffer_access2,
        RobustImageAccess2 robust_image_access2,
    }
    draw_parameters: PhysicalDeviceShaderDrawParametersFeatures {
        ShaderDrawParameters shader_draw_parameters,
    }
    vulkan_1_2: PhysicalDeviceVulkan12Features {
        ShaderOutputLayer shader_output_layer,
        ShaderOutputViewportIndex shader_output_viewport_index,
    }
    demote: PhysicalDeviceShaderDemoteToHelperInvocationFeatures {
        ShaderDemoteToHelperInvocation shader_demote_to_helper_invocation,
    }
    clock: PhysicalDeviceShaderClockFeaturesKHR {
        ShaderSubgroupClock shader_subgroup_clock,
    }
    atomic_float: PhysicalDeviceShaderAtomicFloatFeaturesEXT {
        ShaderBufferFloat32AtomicAdd shader_buffer_float32_atomic_add,
        ShaderSharedFloat32AtomicAdd shader_shared_float32_atomic_add,
        ShaderImageFloat32Atomics shader_image_float32_atomics,
        ShaderImageFloat32AtomicAdd shader_image_float32_atomic_add,
    }
    transform_feedback: PhysicalDeviceTransformFeedbackFeaturesEXT {
        GeometryStreams geometry_streams,
    }
    maintenance4: PhysicalDeviceMaintenance4Features {
        Maintenance4 maintenance4,
    }
}
