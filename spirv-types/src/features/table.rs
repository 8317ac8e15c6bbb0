//! What each capability and each SPIR-V extension asks of a device.
//!
//! The facts are from the Vulkan registry 1.4.341 and the SPIR-V grammar, (c) The Khronos Group Inc., MIT
//! licence. What every Vulkan 1.1 device has is left out, and so is what a device states as a property.

use shader_common::Feature;
use spirv::Capability;

use crate::Version;

pub(super) struct CapabilityRow {
    /// The SPIR-V extensions that each bring it, the most widely supported first.
    pub extensions: &'static [&'static str],
    /// What a device needs beside what those do.
    pub needs: &'static [Feature],
    /// The features of which the code's use of it picks one or more.
    pub one_of: &'static [Feature],
}

pub(super) struct ExtensionRow {
    /// The version of SPIR-V that took it in.
    pub core_since: Option<Version>,
    /// What a device needs, with the extensions that those depend on.
    pub needs: &'static [Feature],
}

macro_rules! capabilities {
    ($($capability:ident $($extension:literal)* [$($need:ident)*] $(one_of [$($choice:ident)*])?;)*) => {
        pub(super) fn capability(capability: Capability) -> &'static CapabilityRow {
            match capability {
                $(Capability::$capability => &CapabilityRow {
                    extensions: &[$($extension),*],
                    needs: &[$(Feature::$need),*],
                    one_of: &[$($(Feature::$choice),*)?],
                },)*
                _ => &CapabilityRow { extensions: &[], needs: &[], one_of: &[] },
            }
        }
    };
}

macro_rules! extensions {
    (@version) => { None };
    (@version $minor:literal) => { Some(Version::new(1, $minor)) };
    ($($name:literal $(core(1, $minor:literal))? [$($need:ident)*];)*) => {
        pub(super) fn extension(name: &str) -> Option<ExtensionRow> {
            Some(match name {
                $($name => ExtensionRow {
                    core_since: extensions!(@version $($minor)?),
                    needs: &[$(Feature::$need),*],
                },)*
                _ => return None,
            })
        }
    };
}

macro_rules! promoted {
    ($((1, $minor:literal) [$($extension:ident)*];)*) => {
        /// The version of SPIR-V that only devices take on which this Vulkan extension is core.
        pub(super) fn needless_since(feature: Feature) -> Option<Version> {
            match feature {
                $($(Feature::$extension)|* => Some(Version::new(1, $minor)),)*
                _ => None,
            }
        }
    };
}

capabilities! {
    Geometry [GeometryShader];
    Tessellation [TessellationShader];
    Float16 [ShaderFloat16 KhrShaderFloat16Int8];
    Float64 [ShaderFloat64];
    Int64 [ShaderInt64];
    Int64Atomics [KhrShaderAtomicInt64] one_of [ShaderBufferInt64Atomics ShaderSharedInt64Atomics
        ShaderImageInt64Atomics];
    Int16 [ShaderInt16];
    TessellationPointSize [ShaderTessellationAndGeometryPointSize];
    GeometryPointSize [ShaderTessellationAndGeometryPointSize];
    ImageGatherExtended [ShaderImageGatherExtended];
    StorageImageMultisample [ShaderStorageImageMultisample];
    UniformBufferArrayDynamicIndexing [ShaderUniformBufferArrayDynamicIndexing];
    SampledImageArrayDynamicIndexing [ShaderSampledImageArrayDynamicIndexing];
    StorageBufferArrayDynamicIndexing [ShaderStorageBufferArrayDynamicIndexing];
    StorageImageArrayDynamicIndexing [ShaderStorageImageArrayDynamicIndexing];
    ClipDistance [ShaderClipDistance];
    CullDistance [ShaderCullDistance];
    ImageCubeArray [ImageCubeArray];
    SampleRateShading [SampleRateShading];
    Int8 [ShaderInt8 KhrShaderFloat16Int8];
    SparseResidency [ShaderResourceResidency];
    MinLod [ShaderResourceMinLod];
    SampledCubeArray [ImageCubeArray];
    ImageMSArray [ShaderStorageImageMultisample];
    StorageImageExtendedFormats [ShaderStorageImageExtendedFormats];
    InterpolationFunction [SampleRateShading];
    TransformFeedback [TransformFeedback ExtTransformFeedback];
    GeometryStreams [GeometryStreams ExtTransformFeedback];
    StorageImageReadWithoutFormat [ShaderStorageImageReadWithoutFormat];
    StorageImageWriteWithoutFormat [ShaderStorageImageWriteWithoutFormat];
    MultiViewport [MultiViewport];
    ShaderLayer [ShaderOutputLayer];
    ShaderViewportIndex [ShaderOutputViewportIndex];
    CoreBuiltinsARM "SPV_ARM_core_builtins" [ShaderCoreBuiltins];
    TileImageColorReadAccessEXT "SPV_EXT_shader_tile_image" [ShaderTileImageColorReadAccess];
    TileImageDepthReadAccessEXT "SPV_EXT_shader_tile_image" [ShaderTileImageDepthReadAccess];
    TileImageStencilReadAccessEXT "SPV_EXT_shader_tile_image" [ShaderTileImageStencilReadAccess];
    TensorsARM "SPV_ARM_tensors" [ShaderTensorAccess];
    StorageTensorArrayDynamicIndexingARM "SPV_ARM_tensors" [ShaderStorageTensorArrayDynamicIndexing];
    StorageTensorArrayNonUniformIndexingARM "SPV_ARM_tensors" [ShaderStorageTensorArrayNonUniformIndexing];
    GraphARM "SPV_ARM_graph" [DataGraph];
    Float8EXT "SPV_EXT_float8" [ShaderFloat8];
    Float8CooperativeMatrixEXT "SPV_EXT_float8" [ShaderFloat8CooperativeMatrix];
    FragmentShadingRateKHR "SPV_KHR_fragment_shading_rate" [] one_of [PipelineFragmentShadingRate
        PrimitiveFragmentShadingRate AttachmentFragmentShadingRate];
    SubgroupBallotKHR "SPV_KHR_shader_ballot" [];
    DrawParameters "SPV_KHR_shader_draw_parameters" [ShaderDrawParameters];
    WorkgroupMemoryExplicitLayoutKHR "SPV_KHR_workgroup_memory_explicit_layout"
        [WorkgroupMemoryExplicitLayout];
    WorkgroupMemoryExplicitLayout8BitAccessKHR "SPV_KHR_workgroup_memory_explicit_layout"
        [WorkgroupMemoryExplicitLayout8BitAccess];
    WorkgroupMemoryExplicitLayout16BitAccessKHR "SPV_KHR_workgroup_memory_explicit_layout"
        [WorkgroupMemoryExplicitLayout16BitAccess];
    SubgroupVoteKHR "SPV_KHR_subgroup_vote" [];
    StorageBuffer16BitAccess "SPV_KHR_16bit_storage" [StorageBuffer16BitAccess];
    UniformAndStorageBuffer16BitAccess "SPV_KHR_16bit_storage" [UniformAndStorageBuffer16BitAccess];
    StoragePushConstant16 "SPV_KHR_16bit_storage" [StoragePushConstant16];
    StorageInputOutput16 "SPV_KHR_16bit_storage" [StorageInputOutput16];
    DeviceGroup "SPV_KHR_device_group" [];
    MultiView "SPV_KHR_multiview" [Multiview];
    VariablePointersStorageBuffer "SPV_KHR_variable_pointers" [VariablePointersStorageBuffer];
    VariablePointers "SPV_KHR_variable_pointers" [VariablePointers];
    SampleMaskPostDepthCoverage "SPV_KHR_post_depth_coverage" [];
    StorageBuffer8BitAccess "SPV_KHR_8bit_storage" [StorageBuffer8BitAccess];
    UniformAndStorageBuffer8BitAccess "SPV_KHR_8bit_storage" [UniformAndStorageBuffer8BitAccess];
    StoragePushConstant8 "SPV_KHR_8bit_storage" [StoragePushConstant8];
    DenormPreserve "SPV_KHR_float_controls" [];
    DenormFlushToZero "SPV_KHR_float_controls" [];
    SignedZeroInfNanPreserve "SPV_KHR_float_controls" [];
    RoundingModeRTE "SPV_KHR_float_controls" [];
    RoundingModeRTZ "SPV_KHR_float_controls" [];
    RayQueryKHR "SPV_KHR_ray_query" [RayQuery];
    UntypedPointersKHR "SPV_KHR_untyped_pointers" [ShaderUntypedPointers];
    RayTraversalPrimitiveCullingKHR "SPV_KHR_ray_tracing" "SPV_KHR_ray_query" [] one_of
        [RayTraversalPrimitiveCulling RayQuery];
    RayTracingKHR "SPV_KHR_ray_tracing" [RayTracingPipeline];
    TextureSampleWeightedQCOM "SPV_QCOM_image_processing" [TextureSampleWeighted];
    TextureBoxFilterQCOM "SPV_QCOM_image_processing" [TextureBoxFilter];
    TextureBlockMatchQCOM "SPV_QCOM_image_processing" [TextureBlockMatch];
    TileShadingQCOM "SPV_QCOM_tile_shading" [TileShading];
    TextureBlockMatch2QCOM "SPV_QCOM_image_processing2" [TextureBlockMatch2];
    ImageGatherBiasLodAMD "SPV_AMD_texture_gather_bias_lod" [];
    FragmentMaskAMD "SPV_AMD_shader_fragment_mask" [];
    StencilExportEXT "SPV_EXT_shader_stencil_export" [];
    ImageReadWriteLodAMD "SPV_AMD_shader_image_load_store_lod" [];
    Int64ImageEXT "SPV_EXT_shader_image_int64" [ShaderImageInt64Atomics];
    ShaderClockKHR "SPV_KHR_shader_clock" [] one_of [ShaderSubgroupClock ShaderDeviceClock];
    ShaderEnqueueAMDX "SPV_AMDX_shader_enqueue" [ShaderEnqueue];
    QuadControlKHR "SPV_KHR_quad_control" [ShaderQuadControl];
    BFloat16TypeKHR "SPV_KHR_bfloat16" [ShaderBFloat16Type];
    BFloat16DotProductKHR "SPV_KHR_bfloat16" [ShaderBFloat16DotProduct];
    BFloat16CooperativeMatrixKHR "SPV_KHR_bfloat16" [ShaderBFloat16CooperativeMatrix];
    DescriptorHeapEXT "SPV_EXT_descriptor_heap" [DescriptorHeap];
    SampleMaskOverrideCoverageNV "SPV_NV_sample_mask_override_coverage" [];
    GeometryShaderPassthroughNV "SPV_NV_geometry_shader_passthrough" [];
    ShaderViewportIndexLayerEXT "SPV_EXT_shader_viewport_index_layer" "SPV_NV_viewport_array2" [];
    ShaderViewportMaskNV "SPV_NV_viewport_array2" [];
    PerViewAttributesNV "SPV_NVX_multiview_per_view_attributes" [];
    FragmentFullyCoveredEXT "SPV_EXT_fragment_fully_covered" [];
    MeshShadingNV "SPV_NV_mesh_shader" [] one_of [MeshShader TaskShader];
    ImageFootprintNV "SPV_NV_shader_image_footprint" [ImageFootprint];
    MeshShadingEXT "SPV_EXT_mesh_shader" [] one_of [MeshShader TaskShader];
    FragmentBarycentricKHR "SPV_KHR_fragment_shader_barycentric" "SPV_NV_fragment_shader_barycentric"
        [FragmentShaderBarycentric];
    ComputeDerivativeGroupQuadsKHR "SPV_KHR_compute_shader_derivatives" "SPV_NV_compute_shader_derivatives"
        [ComputeDerivativeGroupQuads];
    FragmentDensityEXT "SPV_EXT_fragment_invocation_density" "SPV_NV_shading_rate" [];
    GroupNonUniformPartitionedEXT "SPV_EXT_shader_subgroup_partitioned" "SPV_NV_shader_subgroup_partitioned"
        [];
    ShaderNonUniform "SPV_EXT_descriptor_indexing" [];
    RuntimeDescriptorArray "SPV_EXT_descriptor_indexing" [RuntimeDescriptorArray];
    InputAttachmentArrayDynamicIndexing "SPV_EXT_descriptor_indexing"
        [ShaderInputAttachmentArrayDynamicIndexing];
    UniformTexelBufferArrayDynamicIndexing "SPV_EXT_descriptor_indexing"
        [ShaderUniformTexelBufferArrayDynamicIndexing];
    StorageTexelBufferArrayDynamicIndexing "SPV_EXT_descriptor_indexing"
        [ShaderStorageTexelBufferArrayDynamicIndexing];
    UniformBufferArrayNonUniformIndexing "SPV_EXT_descriptor_indexing"
        [ShaderUniformBufferArrayNonUniformIndexing];
    SampledImageArrayNonUniformIndexing "SPV_EXT_descriptor_indexing"
        [ShaderSampledImageArrayNonUniformIndexing];
    StorageBufferArrayNonUniformIndexing "SPV_EXT_descriptor_indexing"
        [ShaderStorageBufferArrayNonUniformIndexing];
    StorageImageArrayNonUniformIndexing "SPV_EXT_descriptor_indexing"
        [ShaderStorageImageArrayNonUniformIndexing];
    InputAttachmentArrayNonUniformIndexing "SPV_EXT_descriptor_indexing"
        [ShaderInputAttachmentArrayNonUniformIndexing];
    UniformTexelBufferArrayNonUniformIndexing "SPV_EXT_descriptor_indexing"
        [ShaderUniformTexelBufferArrayNonUniformIndexing];
    StorageTexelBufferArrayNonUniformIndexing "SPV_EXT_descriptor_indexing"
        [ShaderStorageTexelBufferArrayNonUniformIndexing];
    RayTracingPositionFetchKHR "SPV_KHR_ray_tracing_position_fetch" [RayTracingPositionFetch];
    RayTracingNV "SPV_NV_ray_tracing" [];
    RayTracingMotionBlurNV "SPV_NV_ray_tracing_motion_blur" [RayTracingMotionBlur];
    VulkanMemoryModel "SPV_KHR_vulkan_memory_model" [VulkanMemoryModel];
    VulkanMemoryModelDeviceScope "SPV_KHR_vulkan_memory_model" [VulkanMemoryModelDeviceScope];
    PhysicalStorageBufferAddresses "SPV_KHR_physical_storage_buffer" "SPV_EXT_physical_storage_buffer"
        [BufferDeviceAddress];
    ComputeDerivativeGroupLinearKHR "SPV_KHR_compute_shader_derivatives" "SPV_NV_compute_shader_derivatives"
        [ComputeDerivativeGroupLinear];
    CooperativeMatrixNV "SPV_NV_cooperative_matrix" [CooperativeMatrix];
    FragmentShaderSampleInterlockEXT "SPV_EXT_fragment_shader_interlock" [FragmentShaderSampleInterlock];
    FragmentShaderShadingRateInterlockEXT "SPV_EXT_fragment_shader_interlock"
        [FragmentShaderShadingRateInterlock];
    ShaderSMBuiltinsNV "SPV_NV_shader_sm_builtins" [ShaderSmBuiltins];
    FragmentShaderPixelInterlockEXT "SPV_EXT_fragment_shader_interlock" [FragmentShaderPixelInterlock];
    DemoteToHelperInvocation "SPV_EXT_demote_to_helper_invocation" [ShaderDemoteToHelperInvocation];
    RayTracingOpacityMicromapEXT "SPV_EXT_opacity_micromap" [];
    ShaderInvocationReorderNV "SPV_NV_shader_invocation_reorder" [];
    ShaderInvocationReorderEXT "SPV_EXT_shader_invocation_reorder" [];
    RayQueryPositionFetchKHR "SPV_KHR_ray_tracing_position_fetch" [RayTracingPositionFetch];
    CooperativeVectorNV "SPV_NV_cooperative_vector" [CooperativeVector];
    AtomicFloat16VectorNV "SPV_NV_shader_atomic_fp16_vector" [ShaderFloat16VectorAtomics];
    RawAccessChainsNV "SPV_NV_raw_access_chains" [ShaderRawAccessChains];
    RayTracingSpheresGeometryNV "SPV_NV_linear_swept_spheres" [Spheres];
    RayTracingLinearSweptSpheresGeometryNV "SPV_NV_linear_swept_spheres" [LinearSweptSpheres];
    PushConstantBanksNV "SPV_NV_push_constant_bank" [PushConstantBank];
    LongVectorEXT "SPV_EXT_long_vector" [LongVector];
    Shader64BitIndexingEXT "SPV_EXT_shader_64bit_indexing" [Shader64BitIndexing];
    CooperativeMatrixReductionsNV "SPV_NV_cooperative_matrix2" [CooperativeMatrixReductions];
    CooperativeMatrixConversionsNV "SPV_NV_cooperative_matrix2" [CooperativeMatrixConversions];
    CooperativeMatrixPerElementOperationsNV "SPV_NV_cooperative_matrix2"
        [CooperativeMatrixPerElementOperations];
    CooperativeMatrixTensorAddressingNV "SPV_NV_cooperative_matrix2" [CooperativeMatrixTensorAddressing];
    CooperativeMatrixBlockLoadsNV "SPV_NV_cooperative_matrix2" [CooperativeMatrixBlockLoads];
    CooperativeVectorTrainingNV "SPV_NV_cooperative_vector" [CooperativeVectorTraining];
    RayTracingClusterAccelerationStructureNV "SPV_NV_cluster_acceleration_structure"
        [ClusterAccelerationStructure];
    TensorAddressingNV "SPV_NV_tensor_addressing" [CooperativeMatrixTensorAddressing];
    IntegerFunctions2INTEL "SPV_INTEL_shader_integer_functions2" [ShaderIntegerFunctions2];
    AtomicFloat32MinMaxEXT "SPV_EXT_shader_atomic_float_min_max" [] one_of [ShaderBufferFloat32AtomicMinMax
        ShaderSharedFloat32AtomicMinMax ShaderImageFloat32AtomicMinMax];
    AtomicFloat64MinMaxEXT "SPV_EXT_shader_atomic_float_min_max" [] one_of [ShaderBufferFloat64AtomicMinMax
        ShaderSharedFloat64AtomicMinMax];
    AtomicFloat16MinMaxEXT "SPV_EXT_shader_atomic_float_min_max" [] one_of [ShaderBufferFloat16AtomicMinMax
        ShaderSharedFloat16AtomicMinMax];
    ExpectAssumeKHR "SPV_KHR_expect_assume" [ShaderExpectAssume];
    DotProductInputAll "SPV_KHR_integer_dot_product" [ShaderIntegerDotProduct];
    DotProductInput4x8Bit "SPV_KHR_integer_dot_product" [ShaderIntegerDotProduct];
    DotProductInput4x8BitPacked "SPV_KHR_integer_dot_product" [ShaderIntegerDotProduct];
    DotProduct "SPV_KHR_integer_dot_product" [ShaderIntegerDotProduct];
    RayCullMaskKHR "SPV_KHR_ray_cull_mask" [RayTracingMaintenance1];
    CooperativeMatrixKHR "SPV_KHR_cooperative_matrix" [CooperativeMatrix];
    ReplicatedCompositesEXT "SPV_EXT_replicated_composites" [ShaderReplicatedComposites];
    GroupNonUniformRotateKHR "SPV_KHR_subgroup_rotate" [ShaderSubgroupRotate];
    FloatControls2 "SPV_KHR_float_controls2" [ShaderFloatControls2];
    FMAKHR "SPV_KHR_fma" [] one_of [ShaderFmaFloat16 ShaderFmaFloat32 ShaderFmaFloat64];
    AtomicFloat32AddEXT "SPV_EXT_shader_atomic_float_add" [] one_of [ShaderBufferFloat32AtomicAdd
        ShaderSharedFloat32AtomicAdd ShaderImageFloat32AtomicAdd];
    AtomicFloat64AddEXT "SPV_EXT_shader_atomic_float_add" [] one_of [ShaderBufferFloat64AtomicAdd
        ShaderSharedFloat64AtomicAdd];
    AtomicFloat16AddEXT "SPV_EXT_shader_atomic_float16_add" [] one_of [ShaderBufferFloat16AtomicAdd
        ShaderSharedFloat16AtomicAdd];
}

extensions! {
    "SPV_AMDX_shader_enqueue" [AmdxShaderEnqueue KhrSynchronization2 KhrSpirv14 KhrShaderFloatControls
        ExtExtendedDynamicState KhrMaintenance5 KhrDynamicRendering KhrDepthStencilResolve
        KhrCreateRenderpass2 KhrPipelineLibrary];
    "SPV_AMD_gcn_shader" [AmdGcnShader];
    "SPV_AMD_gpu_shader_half_float" [AmdGpuShaderHalfFloat];
    "SPV_AMD_gpu_shader_int16" [AmdGpuShaderInt16];
    "SPV_AMD_shader_ballot" [AmdShaderBallot];
    "SPV_AMD_shader_early_and_late_fragment_tests" [ShaderEarlyAndLateFragmentTests
        AmdShaderEarlyAndLateFragmentTests];
    "SPV_AMD_shader_explicit_vertex_parameter" [AmdShaderExplicitVertexParameter];
    "SPV_AMD_shader_fragment_mask" [AmdShaderFragmentMask];
    "SPV_AMD_shader_image_load_store_lod" [AmdShaderImageLoadStoreLod];
    "SPV_AMD_shader_trinary_minmax" [AmdShaderTrinaryMinmax];
    "SPV_AMD_texture_gather_bias_lod" [AmdTextureGatherBiasLod];
    "SPV_ARM_core_builtins" [ArmShaderCoreBuiltins];
    "SPV_ARM_graph" [ArmDataGraph];
    "SPV_ARM_tensors" [ArmTensors];
    "SPV_EXT_demote_to_helper_invocation" core(1, 6) [ExtShaderDemoteToHelperInvocation];
    "SPV_EXT_descriptor_heap" [ExtDescriptorHeap KhrMaintenance5 KhrDynamicRendering KhrDepthStencilResolve
        KhrCreateRenderpass2 KhrBufferDeviceAddress];
    "SPV_EXT_descriptor_indexing" core(1, 5) [ExtDescriptorIndexing];
    "SPV_EXT_float8" [ExtShaderFloat8];
    "SPV_EXT_fragment_fully_covered" [ExtConservativeRasterization];
    "SPV_EXT_fragment_invocation_density" [FragmentDensityMap ExtFragmentDensityMap];
    "SPV_EXT_fragment_shader_interlock" [ExtFragmentShaderInterlock];
    "SPV_EXT_long_vector" [ExtShaderLongVector];
    "SPV_EXT_mesh_shader" [ExtMeshShader KhrSpirv14 KhrShaderFloatControls];
    "SPV_EXT_opacity_micromap" [Micromap ExtOpacityMicromap KhrAccelerationStructure ExtDescriptorIndexing
        KhrBufferDeviceAddress KhrDeferredHostOperations KhrSynchronization2];
    "SPV_EXT_physical_storage_buffer" [ExtBufferDeviceAddress];
    "SPV_EXT_replicated_composites" [ExtShaderReplicatedComposites];
    "SPV_EXT_shader_64bit_indexing" [ExtShader64bitIndexing];
    "SPV_EXT_shader_atomic_float16_add" [ExtShaderAtomicFloat2 ExtShaderAtomicFloat];
    "SPV_EXT_shader_atomic_float_add" [ExtShaderAtomicFloat];
    "SPV_EXT_shader_atomic_float_min_max" [ExtShaderAtomicFloat2 ExtShaderAtomicFloat];
    "SPV_EXT_shader_image_int64" [ExtShaderImageAtomicInt64];
    "SPV_EXT_shader_invocation_reorder" [RayTracingInvocationReorder ExtRayTracingInvocationReorder
        KhrRayTracingPipeline KhrSpirv14 KhrShaderFloatControls KhrAccelerationStructure ExtDescriptorIndexing
        KhrBufferDeviceAddress KhrDeferredHostOperations];
    "SPV_EXT_shader_stencil_export" [ExtShaderStencilExport];
    "SPV_EXT_shader_subgroup_partitioned" [ShaderSubgroupPartitioned ExtShaderSubgroupPartitioned];
    "SPV_EXT_shader_tile_image" [ExtShaderTileImage];
    "SPV_EXT_shader_viewport_index_layer" [ExtShaderViewportIndexLayer];
    "SPV_GOOGLE_decorate_string" [GoogleDecorateString];
    "SPV_GOOGLE_hlsl_functionality1" [GoogleHlslFunctionality1];
    "SPV_GOOGLE_user_type" [GoogleUserType];
    "SPV_HUAWEI_cluster_culling_shader" [HuaweiClusterCullingShader];
    "SPV_HUAWEI_subpass_shading" [HuaweiSubpassShading KhrCreateRenderpass2 KhrSynchronization2];
    "SPV_INTEL_shader_integer_functions2" [IntelShaderIntegerFunctions2];
    "SPV_KHR_16bit_storage" core(1, 3) [];
    "SPV_KHR_8bit_storage" core(1, 5) [Khr8bitStorage];
    "SPV_KHR_bfloat16" [KhrShaderBfloat16];
    "SPV_KHR_compute_shader_derivatives" [KhrComputeShaderDerivatives];
    "SPV_KHR_cooperative_matrix" [KhrCooperativeMatrix];
    "SPV_KHR_device_group" core(1, 3) [];
    "SPV_KHR_expect_assume" [KhrShaderExpectAssume];
    "SPV_KHR_float_controls" core(1, 4) [KhrShaderFloatControls];
    "SPV_KHR_float_controls2" [KhrShaderFloatControls2 KhrShaderFloatControls];
    "SPV_KHR_fma" [KhrShaderFma];
    "SPV_KHR_fragment_shader_barycentric" [KhrFragmentShaderBarycentric];
    "SPV_KHR_fragment_shading_rate" [KhrFragmentShadingRate KhrCreateRenderpass2];
    "SPV_KHR_integer_dot_product" core(1, 6) [KhrShaderIntegerDotProduct];
    "SPV_KHR_maximal_reconvergence" [ShaderMaximalReconvergence KhrShaderMaximalReconvergence];
    "SPV_KHR_multiview" core(1, 3) [];
    "SPV_KHR_non_semantic_info" core(1, 6) [KhrShaderNonSemanticInfo];
    "SPV_KHR_physical_storage_buffer" core(1, 5) [KhrBufferDeviceAddress];
    "SPV_KHR_post_depth_coverage" [ExtPostDepthCoverage];
    "SPV_KHR_quad_control" [KhrShaderQuadControl KhrVulkanMemoryModel KhrShaderMaximalReconvergence];
    "SPV_KHR_ray_cull_mask" [KhrRayTracingMaintenance1 KhrAccelerationStructure ExtDescriptorIndexing
        KhrBufferDeviceAddress KhrDeferredHostOperations];
    "SPV_KHR_ray_query" [AccelerationStructure KhrRayQuery KhrSpirv14 KhrShaderFloatControls
        KhrAccelerationStructure ExtDescriptorIndexing KhrBufferDeviceAddress KhrDeferredHostOperations];
    "SPV_KHR_ray_tracing" [AccelerationStructure KhrRayTracingPipeline KhrSpirv14 KhrShaderFloatControls
        KhrAccelerationStructure ExtDescriptorIndexing KhrBufferDeviceAddress KhrDeferredHostOperations];
    "SPV_KHR_ray_tracing_position_fetch" [KhrRayTracingPositionFetch KhrAccelerationStructure
        ExtDescriptorIndexing KhrBufferDeviceAddress KhrDeferredHostOperations];
    "SPV_KHR_relaxed_extended_instruction" [ShaderRelaxedExtendedInstruction
        KhrShaderRelaxedExtendedInstruction];
    "SPV_KHR_shader_ballot" [ExtShaderSubgroupBallot];
    "SPV_KHR_shader_clock" [KhrShaderClock];
    "SPV_KHR_shader_draw_parameters" core(1, 3) [];
    "SPV_KHR_storage_buffer_storage_class" core(1, 3) [];
    "SPV_KHR_subgroup_rotate" [KhrShaderSubgroupRotate];
    "SPV_KHR_subgroup_uniform_control_flow" [ShaderSubgroupUniformControlFlow
        KhrShaderSubgroupUniformControlFlow];
    "SPV_KHR_subgroup_vote" [ExtShaderSubgroupVote];
    "SPV_KHR_terminate_invocation" core(1, 6) [ShaderTerminateInvocation KhrShaderTerminateInvocation];
    "SPV_KHR_untyped_pointers" [KhrShaderUntypedPointers];
    "SPV_KHR_variable_pointers" core(1, 3) [];
    "SPV_KHR_vulkan_memory_model" core(1, 5) [KhrVulkanMemoryModel];
    "SPV_KHR_workgroup_memory_explicit_layout" [KhrWorkgroupMemoryExplicitLayout];
    "SPV_NVX_multiview_per_view_attributes" [NvxMultiviewPerViewAttributes];
    "SPV_NV_cluster_acceleration_structure" [NvClusterAccelerationStructure KhrAccelerationStructure
        ExtDescriptorIndexing KhrBufferDeviceAddress KhrDeferredHostOperations];
    "SPV_NV_compute_shader_derivatives" [NvComputeShaderDerivatives];
    "SPV_NV_cooperative_matrix" [NvCooperativeMatrix];
    "SPV_NV_cooperative_matrix2" [NvCooperativeMatrix2 KhrCooperativeMatrix];
    "SPV_NV_cooperative_vector" [NvCooperativeVector];
    "SPV_NV_fragment_shader_barycentric" [NvFragmentShaderBarycentric];
    "SPV_NV_geometry_shader_passthrough" [NvGeometryShaderPassthrough];
    "SPV_NV_linear_swept_spheres" [NvRayTracingLinearSweptSpheres KhrRayTracingPipeline KhrSpirv14
        KhrShaderFloatControls KhrAccelerationStructure ExtDescriptorIndexing KhrBufferDeviceAddress
        KhrDeferredHostOperations];
    "SPV_NV_mesh_shader" [NvMeshShader];
    "SPV_NV_push_constant_bank" [NvPushConstantBank];
    "SPV_NV_raw_access_chains" [NvRawAccessChains];
    "SPV_NV_ray_tracing" [NvRayTracing];
    "SPV_NV_ray_tracing_motion_blur" [NvRayTracingMotionBlur KhrRayTracingPipeline KhrSpirv14
        KhrShaderFloatControls KhrAccelerationStructure ExtDescriptorIndexing KhrBufferDeviceAddress
        KhrDeferredHostOperations];
    "SPV_NV_sample_mask_override_coverage" [NvSampleMaskOverrideCoverage];
    "SPV_NV_shader_atomic_fp16_vector" [NvShaderAtomicFloat16Vector];
    "SPV_NV_shader_image_footprint" [NvShaderImageFootprint];
    "SPV_NV_shader_invocation_reorder" [RayTracingInvocationReorder NvRayTracingInvocationReorder
        KhrRayTracingPipeline KhrSpirv14 KhrShaderFloatControls KhrAccelerationStructure ExtDescriptorIndexing
        KhrBufferDeviceAddress KhrDeferredHostOperations];
    "SPV_NV_shader_sm_builtins" [NvShaderSmBuiltins];
    "SPV_NV_shader_subgroup_partitioned" [NvShaderSubgroupPartitioned];
    "SPV_NV_shading_rate" [ShadingRateImage NvShadingRateImage];
    "SPV_NV_tensor_addressing" [NvCooperativeMatrix2 KhrCooperativeMatrix];
    "SPV_NV_viewport_array2" [NvViewportArray2];
    "SPV_QCOM_image_processing" [QcomImageProcessing KhrFormatFeatureFlags2];
    "SPV_QCOM_image_processing2" [QcomImageProcessing2 QcomImageProcessing KhrFormatFeatureFlags2];
    "SPV_QCOM_tile_shading" [QcomTileShading QcomTileProperties];
}

promoted! {
    (1, 5) [ExtDescriptorIndexing ExtScalarBlockLayout KhrShaderSubgroupExtendedTypes KhrShaderFloat16Int8
        KhrShaderAtomicInt64 KhrSpirv14 KhrShaderFloatControls KhrDepthStencilResolve KhrCreateRenderpass2
        KhrBufferDeviceAddress Khr8bitStorage KhrVulkanMemoryModel];
    (1, 6) [KhrMaintenance4 ExtShaderDemoteToHelperInvocation ExtSubgroupSizeControl
        KhrZeroInitializeWorkgroupMemory KhrSynchronization2 ExtExtendedDynamicState KhrDynamicRendering
        KhrShaderIntegerDotProduct KhrShaderNonSemanticInfo KhrShaderTerminateInvocation
        KhrFormatFeatureFlags2];
}
