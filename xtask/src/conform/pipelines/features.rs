//! Where Vulkan keeps each feature. Those that are left out count as missing.

use anyhow::Result;
use ash::vk;
use shader_common::Feature;

use super::vulkan::Features;

macro_rules! structures {
    (
        core { $($core:ident $core_member:ident,)* }
        float_controls { $($control:ident $control_member:ident,)* }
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
                // These are properties: a device has them or not, and nothing enables them.
                let mut controls = vk::PhysicalDeviceFloatControlsProperties::default();
                let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut controls);
                // SAFETY: the chains outlive the calls.
                let extensions = unsafe {
                    instance.get_physical_device_features2(device, &mut head);
                    instance.get_physical_device_properties2(device, &mut properties);
                    instance.enumerate_device_extension_properties(device)?
                };
                all.core = head.features;
                let names = extensions.iter().filter_map(|it| it.extension_name_as_c_str().ok()?.to_str().ok());
                let names: Vec<_> = names.collect();
                let is_offered = |feature: &Feature| match feature {
                    $(Feature::$core => all.core.$core_member == vk::TRUE,)*
                    $($(Feature::$feature => all.$field.$member == vk::TRUE,)*)*
                    $(Feature::$control => controls.$control_member == vk::TRUE,)*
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
        ShaderInt16 shader_int16,
        DepthClamp depth_clamp,
        LargePoints large_points,
        ShaderStorageImageReadWithoutFormat shader_storage_image_read_without_format,
        ShaderSampledImageArrayDynamicIndexing shader_sampled_image_array_dynamic_indexing,
        ShaderStorageImageArrayDynamicIndexing shader_storage_image_array_dynamic_indexing,
        ShaderResourceResidency shader_resource_residency,
        ShaderResourceMinLod shader_resource_min_lod,
    }
    float_controls {
        ShaderSignedZeroInfNanPreserveFloat16 shader_signed_zero_inf_nan_preserve_float16,
        ShaderSignedZeroInfNanPreserveFloat32 shader_signed_zero_inf_nan_preserve_float32,
        ShaderSignedZeroInfNanPreserveFloat64 shader_signed_zero_inf_nan_preserve_float64,
        ShaderDenormPreserveFloat32 shader_denorm_preserve_float32,
        ShaderDenormPreserveFloat64 shader_denorm_preserve_float64,
        ShaderDenormFlushToZeroFloat32 shader_denorm_flush_to_zero_float32,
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
        TransformFeedback transform_feedback,
    }
    maintenance4: PhysicalDeviceMaintenance4Features {
        Maintenance4 maintenance4,
    }
    indexing: PhysicalDeviceDescriptorIndexingFeatures {
        RuntimeDescriptorArray runtime_descriptor_array,
        ShaderUniformTexelBufferArrayDynamicIndexing shader_uniform_texel_buffer_array_dynamic_indexing,
        ShaderStorageTexelBufferArrayDynamicIndexing shader_storage_texel_buffer_array_dynamic_indexing,
        ShaderUniformBufferArrayNonUniformIndexing shader_uniform_buffer_array_non_uniform_indexing,
        ShaderSampledImageArrayNonUniformIndexing shader_sampled_image_array_non_uniform_indexing,
        ShaderStorageBufferArrayNonUniformIndexing shader_storage_buffer_array_non_uniform_indexing,
        ShaderStorageImageArrayNonUniformIndexing shader_storage_image_array_non_uniform_indexing,
        ShaderUniformTexelBufferArrayNonUniformIndexing shader_uniform_texel_buffer_array_non_uniform_indexing,
        ShaderStorageTexelBufferArrayNonUniformIndexing shader_storage_texel_buffer_array_non_uniform_indexing,
    }
    interlock: PhysicalDeviceFragmentShaderInterlockFeaturesEXT {
        FragmentShaderPixelInterlock fragment_shader_pixel_interlock,
        FragmentShaderSampleInterlock fragment_shader_sample_interlock,
    }
    small_types: PhysicalDeviceShaderFloat16Int8Features {
        ShaderFloat16 shader_float16,
        ShaderInt8 shader_int8,
    }
    storage_16: PhysicalDevice16BitStorageFeatures {
        StorageBuffer16BitAccess storage_buffer16_bit_access,
        UniformAndStorageBuffer16BitAccess uniform_and_storage_buffer16_bit_access,
    }
    atomics_64: PhysicalDeviceShaderAtomicInt64Features {
        ShaderBufferInt64Atomics shader_buffer_int64_atomics,
        ShaderSharedInt64Atomics shader_shared_int64_atomics,
    }
    image_atomics_64: PhysicalDeviceShaderImageAtomicInt64FeaturesEXT {
        ShaderImageInt64Atomics shader_image_int64_atomics,
    }
    subgroup_types: PhysicalDeviceShaderSubgroupExtendedTypesFeatures {
        ShaderSubgroupExtendedTypes shader_subgroup_extended_types,
    }
    subgroup_size: PhysicalDeviceSubgroupSizeControlFeatures {
        SubgroupSizeControl subgroup_size_control,
        ComputeFullSubgroups compute_full_subgroups,
    }
    mesh: PhysicalDeviceMeshShaderFeaturesEXT {
        MeshShader mesh_shader,
        TaskShader task_shader,
    }
    ray_query: PhysicalDeviceRayQueryFeaturesKHR {
        RayQuery ray_query,
    }
    acceleration: PhysicalDeviceAccelerationStructureFeaturesKHR {
        AccelerationStructure acceleration_structure,
    }
    addresses: PhysicalDeviceBufferDeviceAddressFeatures {
        BufferDeviceAddress buffer_device_address,
    }
    multiview: PhysicalDeviceMultiviewFeatures {
        Multiview multiview,
    }
    zeroed_memory: PhysicalDeviceZeroInitializeWorkgroupMemoryFeatures {
        ShaderZeroInitializeWorkgroupMemory shader_zero_initialize_workgroup_memory,
    }
}
