//! What a module needs of a device.

crate::named_enum! {
    /// A Vulkan feature or device extension, under Vulkan's name.
    #[non_exhaustive]
    pub enum Feature {
        RobustBufferAccess = "robustBufferAccess",
        RobustBufferAccess2 = "robustBufferAccess2",
        RobustImageAccess2 = "robustImageAccess2",
        ImageCubeArray = "imageCubeArray",
        GeometryShader = "geometryShader",
        TessellationShader = "tessellationShader",
        SampleRateShading = "sampleRateShading",
        DualSrcBlend = "dualSrcBlend",
        MultiViewport = "multiViewport",
        VertexPipelineStoresAndAtomics = "vertexPipelineStoresAndAtomics",
        FragmentStoresAndAtomics = "fragmentStoresAndAtomics",
        ShaderTessellationAndGeometryPointSize = "shaderTessellationAndGeometryPointSize",
        ShaderImageGatherExtended = "shaderImageGatherExtended",
        ShaderStorageImageExtendedFormats = "shaderStorageImageExtendedFormats",
        ShaderStorageImageMultisample = "shaderStorageImageMultisample",
        ShaderStorageImageReadWithoutFormat = "shaderStorageImageReadWithoutFormat",
        ShaderStorageImageWriteWithoutFormat = "shaderStorageImageWriteWithoutFormat",
        ShaderUniformBufferArrayDynamicIndexing = "shaderUniformBufferArrayDynamicIndexing",
        ShaderSampledImageArrayDynamicIndexing = "shaderSampledImageArrayDynamicIndexing",
        ShaderStorageBufferArrayDynamicIndexing = "shaderStorageBufferArrayDynamicIndexing",
        ShaderStorageImageArrayDynamicIndexing = "shaderStorageImageArrayDynamicIndexing",
        ShaderUniformTexelBufferArrayDynamicIndexing = "shaderUniformTexelBufferArrayDynamicIndexing",
        ShaderStorageTexelBufferArrayDynamicIndexing = "shaderStorageTexelBufferArrayDynamicIndexing",
        ShaderUniformBufferArrayNonUniformIndexing = "shaderUniformBufferArrayNonUniformIndexing",
        ShaderSampledImageArrayNonUniformIndexing = "shaderSampledImageArrayNonUniformIndexing",
        ShaderStorageBufferArrayNonUniformIndexing = "shaderStorageBufferArrayNonUniformIndexing",
        ShaderStorageImageArrayNonUniformIndexing = "shaderStorageImageArrayNonUniformIndexing",
        ShaderUniformTexelBufferArrayNonUniformIndexing = "shaderUniformTexelBufferArrayNonUniformIndexing",
        ShaderStorageTexelBufferArrayNonUniformIndexing = "shaderStorageTexelBufferArrayNonUniformIndexing",
        RuntimeDescriptorArray = "runtimeDescriptorArray",
        ShaderClipDistance = "shaderClipDistance",
        ShaderCullDistance = "shaderCullDistance",
        ShaderFloat16 = "shaderFloat16",
        ShaderFloat64 = "shaderFloat64",
        ShaderInt8 = "shaderInt8",
        ShaderInt16 = "shaderInt16",
        ShaderInt64 = "shaderInt64",
        ShaderResourceResidency = "shaderResourceResidency",
        ShaderResourceMinLod = "shaderResourceMinLod",
        ShaderDrawParameters = "shaderDrawParameters",
        ShaderOutputLayer = "shaderOutputLayer",
        ShaderOutputViewportIndex = "shaderOutputViewportIndex",
        ShaderDemoteToHelperInvocation = "shaderDemoteToHelperInvocation",
        ShaderSubgroupClock = "shaderSubgroupClock",
        ShaderBufferFloat32AtomicAdd = "shaderBufferFloat32AtomicAdd",
        ShaderSharedFloat32AtomicAdd = "shaderSharedFloat32AtomicAdd",
        ShaderImageFloat32Atomics = "shaderImageFloat32Atomics",
        ShaderImageFloat32AtomicAdd = "shaderImageFloat32AtomicAdd",
        GeometryStreams = "geometryStreams",
        FragmentShaderPixelInterlock = "fragmentShaderPixelInterlock",
        FragmentShaderSampleInterlock = "fragmentShaderSampleInterlock",
        Maintenance4 = "maintenance4",
        KhrMaintenance4 = "VK_KHR_maintenance4",
        KhrShaderClock = "VK_KHR_shader_clock",
        ExtRobustness2 = "VK_EXT_robustness2",
        ExtDescriptorIndexing = "VK_EXT_descriptor_indexing",
        ExtShaderDemoteToHelperInvocation = "VK_EXT_shader_demote_to_helper_invocation",
        ExtShaderStencilExport = "VK_EXT_shader_stencil_export",
        ExtShaderViewportIndexLayer = "VK_EXT_shader_viewport_index_layer",
        ExtConservativeRasterization = "VK_EXT_conservative_rasterization",
        ExtFragmentShaderInterlock = "VK_EXT_fragment_shader_interlock",
        ExtTransformFeedback = "VK_EXT_transform_feedback",
        ExtPostDepthCoverage = "VK_EXT_post_depth_coverage",
        ExtShaderAtomicFloat = "VK_EXT_shader_atomic_float",
    }
}

impl Feature {
    /// Whether this is an extension to enable, rather than a member of a features structure.
    pub fn is_extension(self) -> bool {
        self.name().starts_with("VK_")
    }
}
