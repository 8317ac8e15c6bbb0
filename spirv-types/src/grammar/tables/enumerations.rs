// Facts from the machine-readable SPIR-V grammar, (c) The Khronos Group Inc., MIT licence.
// Written by `cargo xtask conform spirv-grammar`; do not edit.

enumerations! {
    Mask ImageOperands {
        0 "None";
        1 "Bias" Id;
        2 "Lod" Id;
        4 "Grad" Id Id;
        8 "ConstOffset" Id;
        16 "Offset" Id;
        32 "ConstOffsets" Id;
        64 "Sample" Id;
        128 "MinLod" Id;
        256 "MakeTexelAvailable" | "MakeTexelAvailableKHR" Id;
        512 "MakeTexelVisible" | "MakeTexelVisibleKHR" Id;
        1024 "NonPrivateTexel" | "NonPrivateTexelKHR";
        2048 "VolatileTexel" | "VolatileTexelKHR";
        4096 "SignExtend";
        8192 "ZeroExtend";
        16384 "Nontemporal";
        65536 "Offsets" Id;
    }
    Mask FPFastMathMode {
        0 "None";
        1 "NotNaN";
        2 "NotInf";
        4 "NSZ";
        8 "AllowRecip";
        16 "Fast";
        65536 "AllowContract" | "AllowContractFastINTEL";
        131072 "AllowReassoc" | "AllowReassocINTEL";
        262144 "AllowTransform";
    }
    Mask SelectionControl {
        0 "None";
        1 "Flatten";
        2 "DontFlatten";
    }
    Mask LoopControl {
        0 "None";
        1 "Unroll";
        2 "DontUnroll";
        4 "DependencyInfinite";
        8 "DependencyLength" Integer;
        16 "MinIterations" Integer;
        32 "MaxIterations" Integer;
        64 "IterationMultiple" Integer;
        128 "PeelCount" Integer;
        256 "PartialCount" Integer;
        65536 "InitiationIntervalALTERA" | "InitiationIntervalINTEL" Integer;
        131072 "MaxConcurrencyALTERA" | "MaxConcurrencyINTEL" Integer;
        262144 "DependencyArrayALTERA" | "DependencyArrayINTEL" Integer;
        524288 "PipelineEnableALTERA" | "PipelineEnableINTEL" Integer;
        1048576 "LoopCoalesceALTERA" | "LoopCoalesceINTEL" Integer;
        2097152 "MaxInterleavingALTERA" | "MaxInterleavingINTEL" Integer;
        4194304 "SpeculatedIterationsALTERA" | "SpeculatedIterationsINTEL" Integer;
        8388608 "NoFusionALTERA" | "NoFusionINTEL";
        16777216 "LoopCountALTERA" | "LoopCountINTEL" Integer;
        33554432 "MaxReinvocationDelayALTERA" | "MaxReinvocationDelayINTEL" Integer;
        268435456 "MultipleWaitQueuesQCOM" Integer;
    }
    Mask FunctionControl {
        0 "None";
        1 "Inline";
        2 "DontInline";
        4 "Pure";
        8 "Const";
        65536 "OptNoneEXT" | "OptNoneINTEL";
    }
    Mask MemorySemantics {
        0 "Relaxed" | "None";
        2 "Acquire";
        4 "Release";
        8 "AcquireRelease";
        16 "SequentiallyConsistent";
        64 "UniformMemory";
        128 "SubgroupMemory";
        256 "WorkgroupMemory";
        512 "CrossWorkgroupMemory";
        1024 "AtomicCounterMemory";
        2048 "ImageMemory";
        4096 "OutputMemory" | "OutputMemoryKHR";
        8192 "MakeAvailable" | "MakeAvailableKHR";
        16384 "MakeVisible" | "MakeVisibleKHR";
        32768 "Volatile";
    }
    Mask MemoryAccess {
        0 "None";
        1 "Volatile";
        2 "Aligned" Integer;
        4 "Nontemporal";
        8 "MakePointerAvailable" | "MakePointerAvailableKHR" Id;
        16 "MakePointerVisible" | "MakePointerVisibleKHR" Id;
        32 "NonPrivatePointer" | "NonPrivatePointerKHR";
        65536 "AliasScopeINTELMask" Id;
        131072 "NoAliasINTELMask" Id;
    }
    Mask KernelProfilingInfo {
        0 "None";
        1 "CmdExecTime";
    }
    Mask RayFlags {
        0 "NoneKHR";
        1 "OpaqueKHR";
        2 "NoOpaqueKHR";
        4 "TerminateOnFirstHitKHR";
        8 "SkipClosestHitShaderKHR";
        16 "CullBackFacingTrianglesKHR";
        32 "CullFrontFacingTrianglesKHR";
        64 "CullOpaqueKHR";
        128 "CullNoOpaqueKHR";
        256 "SkipTrianglesKHR" | "SkipBuiltinPrimitivesNV";
        512 "SkipAABBsKHR";
        1024 "ForceOpacityMicromap2StateKHR" | "ForceOpacityMicromap2StateEXT";
    }
    Mask FragmentShadingRate {
        1 "Vertical2Pixels";
        2 "Vertical4Pixels";
        4 "Horizontal2Pixels";
        8 "Horizontal4Pixels";
    }
    Mask RawAccessChainOperands {
        0 "None";
        1 "RobustnessPerComponentNV";
        2 "RobustnessPerElementNV";
    }
    Value SourceLanguage {
        0 "Unknown";
        1 "ESSL";
        2 "GLSL";
        3 "OpenCL_C";
        4 "OpenCL_CPP";
        5 "HLSL";
        6 "CPP_for_OpenCL";
        7 "SYCL";
        8 "HERO_C";
        9 "NZSL";
        10 "WGSL";
        11 "Slang";
        12 "Zig";
        13 "Rust";
        14 "Pred";
        15 "ApilaJai";
    }
    Value ExecutionModel {
        0 "Vertex";
        1 "TessellationControl";
        2 "TessellationEvaluation";
        3 "Geometry";
        4 "Fragment";
        5 "GLCompute";
        6 "Kernel";
        5267 "TaskNV";
        5268 "MeshNV";
        5313 "RayGenerationKHR" | "RayGenerationNV";
        5314 "IntersectionKHR" | "IntersectionNV";
        5315 "AnyHitKHR" | "AnyHitNV";
        5316 "ClosestHitKHR" | "ClosestHitNV";
        5317 "MissKHR" | "MissNV";
        5318 "CallableKHR" | "CallableNV";
        5364 "TaskEXT";
        5365 "MeshEXT";
    }
    Value AddressingModel {
        0 "Logical";
        1 "Physical32";
        2 "Physical64";
        5348 "PhysicalStorageBuffer64" | "PhysicalStorageBuffer64EXT";
    }
    Value MemoryModel {
        0 "Simple";
        1 "GLSL450";
        2 "OpenCL";
        3 "Vulkan" | "VulkanKHR";
    }
    Value ExecutionMode {
        0 "Invocations" Integer;
        1 "SpacingEqual";
        2 "SpacingFractionalEven";
        3 "SpacingFractionalOdd";
        4 "VertexOrderCw";
        5 "VertexOrderCcw";
        6 "PixelCenterInteger";
        7 "OriginUpperLeft";
        8 "OriginLowerLeft";
        9 "EarlyFragmentTests";
        10 "PointMode";
        11 "Xfb";
        12 "DepthReplacing";
        14 "DepthGreater";
        15 "DepthLess";
        16 "DepthUnchanged";
        17 "LocalSize" Integer Integer Integer;
        18 "LocalSizeHint" Integer Integer Integer;
        19 "InputPoints";
        20 "InputLines";
        21 "InputLinesAdjacency";
        22 "Triangles";
        23 "InputTrianglesAdjacency";
        24 "Quads";
        25 "Isolines";
        26 "OutputVertices" Integer;
        27 "OutputPoints";
        28 "OutputLineStrip";
        29 "OutputTriangleStrip";
        30 "VecTypeHint" Integer;
        31 "ContractionOff";
        33 "Initializer";
        34 "Finalizer";
        35 "SubgroupSize" Integer;
        36 "SubgroupsPerWorkgroup" Integer;
        37 "SubgroupsPerWorkgroupId" Id;
        38 "LocalSizeId" Id Id Id;
        39 "LocalSizeHintId" Id Id Id;
        4169 "NonCoherentColorAttachmentReadEXT";
        4170 "NonCoherentDepthAttachmentReadEXT";
        4171 "NonCoherentStencilAttachmentReadEXT";
        4421 "SubgroupUniformControlFlowKHR";
        4446 "PostDepthCoverage";
        4459 "DenormPreserve" Integer;
        4460 "DenormFlushToZero" Integer;
        4461 "SignedZeroInfNanPreserve" Integer;
        4462 "RoundingModeRTE" Integer;
        4463 "RoundingModeRTZ" Integer;
        4489 "NonCoherentTileAttachmentReadQCOM";
        4490 "TileShadingRateQCOM" Integer Integer Integer;
        5017 "EarlyAndLateFragmentTestsAMD";
        5027 "StencilRefReplacingEXT";
        5069 "CoalescingAMDX";
        5070 "IsApiEntryAMDX" Id;
        5071 "MaxNodeRecursionAMDX" Id;
        5072 "StaticNumWorkgroupsAMDX" Id Id Id;
        5073 "ShaderIndexAMDX" Id;
        5077 "MaxNumWorkgroupsAMDX" Id Id Id;
        5079 "StencilRefUnchangedFrontAMD";
        5080 "StencilRefGreaterFrontAMD";
        5081 "StencilRefLessFrontAMD";
        5082 "StencilRefUnchangedBackAMD";
        5083 "StencilRefGreaterBackAMD";
        5084 "StencilRefLessBackAMD";
        5088 "QuadDerivativesKHR";
        5089 "RequireFullQuadsKHR";
        5102 "SharesInputWithAMDX" Id Id;
        5157 "ArithmeticPoisonKHR";
        5269 "OutputLinesEXT" | "OutputLinesNV";
        5270 "OutputPrimitivesEXT" | "OutputPrimitivesNV" Integer;
        5289 "DerivativeGroupQuadsKHR" | "DerivativeGroupQuadsNV";
        5290 "DerivativeGroupLinearKHR" | "DerivativeGroupLinearNV";
        5298 "OutputTrianglesEXT" | "OutputTrianglesNV";
        5366 "PixelInterlockOrderedEXT";
        5367 "PixelInterlockUnorderedEXT";
        5368 "SampleInterlockOrderedEXT";
        5369 "SampleInterlockUnorderedEXT";
        5370 "ShadingRateInterlockOrderedEXT";
        5371 "ShadingRateInterlockUnorderedEXT";
        5427 "Shader64BitIndexingEXT";
        5618 "SharedLocalMemorySizeINTEL" Integer;
        5620 "RoundingModeRTPINTEL" Integer;
        5621 "RoundingModeRTNINTEL" Integer;
        5622 "FloatingPointModeALTINTEL" Integer;
        5623 "FloatingPointModeIEEEINTEL" Integer;
        5893 "MaxWorkgroupSizeINTEL" Integer Integer Integer;
        5894 "MaxWorkDimINTEL" Integer;
        5895 "NoGlobalOffsetINTEL";
        5896 "NumSIMDWorkitemsINTEL" Integer;
        5903 "SchedulerTargetFmaxMhzINTEL" Integer;
        6023 "MaximallyReconvergesKHR";
        6028 "FPFastMathDefault" Id Id;
        6031 "OpacityMicromapIdKHR" Id;
        6154 "StreamingInterfaceINTEL" Integer;
        6160 "RegisterMapInterfaceINTEL" Integer;
        6417 "NamedBarrierCountINTEL" Integer;
        6461 "MaximumRegistersINTEL" Integer;
        6462 "MaximumRegistersIdINTEL" Id;
        6463 "NamedMaximumRegistersINTEL" NamedMaximumNumberOfRegisters;
    }
    Value StorageClass {
        0 "UniformConstant";
        1 "Input";
        2 "Uniform";
        3 "Output";
        4 "Workgroup";
        5 "CrossWorkgroup";
        6 "Private";
        7 "Function";
        8 "Generic";
        9 "PushConstant";
        10 "AtomicCounter";
        11 "Image";
        12 "StorageBuffer";
        4172 "TileImageEXT";
        4491 "TileAttachmentQCOM";
        5068 "NodePayloadAMDX";
        5328 "CallableDataKHR" | "CallableDataNV";
        5329 "IncomingCallableDataKHR" | "IncomingCallableDataNV";
        5338 "RayPayloadKHR" | "RayPayloadNV";
        5339 "HitAttributeKHR" | "HitAttributeNV";
        5342 "IncomingRayPayloadKHR" | "IncomingRayPayloadNV";
        5343 "ShaderRecordBufferKHR" | "ShaderRecordBufferNV";
        5349 "PhysicalStorageBuffer" | "PhysicalStorageBufferEXT";
        5385 "HitObjectAttributeNV";
        5402 "TaskPayloadWorkgroupEXT";
        5411 "HitObjectAttributeEXT";
        5605 "CodeSectionINTEL";
        5936 "DeviceOnlyALTERA" | "DeviceOnlyINTEL";
        5937 "HostOnlyALTERA" | "HostOnlyINTEL";
    }
    Value Dim {
        0 "1D";
        1 "2D";
        2 "3D";
        3 "Cube";
        4 "Rect";
        5 "Buffer";
        6 "SubpassData";
        4173 "TileImageDataEXT";
    }
    Value SamplerAddressingMode {
        0 "None";
        1 "ClampToEdge";
        2 "Clamp";
        3 "Repeat";
        4 "RepeatMirrored";
    }
    Value SamplerFilterMode {
        0 "Nearest";
        1 "Linear";
    }
    Value ImageFormat {
        0 "Unknown";
        1 "Rgba32f";
        2 "Rgba16f";
        3 "R32f";
        4 "Rgba8";
        5 "Rgba8Snorm";
        6 "Rg32f";
        7 "Rg16f";
        8 "R11fG11fB10f";
        9 "R16f";
        10 "Rgba16";
        11 "Rgb10A2";
        12 "Rg16";
        13 "Rg8";
        14 "R16";
        15 "R8";
        16 "Rgba16Snorm";
        17 "Rg16Snorm";
        18 "Rg8Snorm";
        19 "R16Snorm";
        20 "R8Snorm";
        21 "Rgba32i";
        22 "Rgba16i";
        23 "Rgba8i";
        24 "R32i";
        25 "Rg32i";
        26 "Rg16i";
        27 "Rg8i";
        28 "R16i";
        29 "R8i";
        30 "Rgba32ui";
        31 "Rgba16ui";
        32 "Rgba8ui";
        33 "R32ui";
        34 "Rgb10a2ui";
        35 "Rg32ui";
        36 "Rg16ui";
        37 "Rg8ui";
        38 "R16ui";
        39 "R8ui";
        40 "R64ui";
        41 "R64i";
    }
    Value ImageChannelOrder {
        0 "R";
        1 "A";
        2 "RG";
        3 "RA";
        4 "RGB";
        5 "RGBA";
        6 "BGRA";
        7 "ARGB";
        8 "Intensity";
        9 "Luminance";
        10 "Rx";
        11 "RGx";
        12 "RGBx";
        13 "Depth";
        14 "DepthStencil";
        15 "sRGB";
        16 "sRGBx";
        17 "sRGBA";
        18 "sBGRA";
        19 "ABGR";
    }
    Value ImageChannelDataType {
        0 "SnormInt8";
        1 "SnormInt16";
        2 "UnormInt8";
        3 "UnormInt16";
        4 "UnormShort565";
        5 "UnormShort555";
        6 "UnormInt101010";
        7 "SignedInt8";
        8 "SignedInt16";
        9 "SignedInt32";
        10 "UnsignedInt8";
        11 "UnsignedInt16";
        12 "UnsignedInt32";
        13 "HalfFloat";
        14 "Float";
        15 "UnormInt24";
        16 "UnormInt101010_2";
        17 "UnormInt10X6EXT";
        19 "UnsignedIntRaw10EXT";
        20 "UnsignedIntRaw12EXT";
        21 "UnormInt2_101010EXT";
        22 "UnsignedInt10X6EXT";
        23 "UnsignedInt12X4EXT";
        24 "UnsignedInt14X2EXT";
        25 "UnormInt12X4EXT";
        26 "UnormInt14X2EXT";
    }
    Value FPRoundingMode {
        0 "RTE";
        1 "RTZ";
        2 "RTP";
        3 "RTN";
    }
    Value FPDenormMode {
        0 "Preserve";
        1 "FlushToZero";
    }
    Value QuantizationModes {
        0 "TRN";
        1 "TRN_ZERO";
        2 "RND";
        3 "RND_ZERO";
        4 "RND_INF";
        5 "RND_MIN_INF";
        6 "RND_CONV";
        7 "RND_CONV_ODD";
    }
    Value FPOperationMode {
        0 "IEEE";
        1 "ALT";
    }
    Value OverflowModes {
        0 "WRAP";
        1 "SAT";
        2 "SAT_ZERO";
        3 "SAT_SYM";
    }
    Value LinkageType {
        0 "Export";
        1 "Import";
        2 "LinkOnceODR";
        3 "WeakAMD";
    }
    Value AccessQualifier {
        0 "ReadOnly";
        1 "WriteOnly";
        2 "ReadWrite";
    }
    Value HostAccessQualifier {
        0 "NoneINTEL";
        1 "ReadINTEL";
        2 "WriteINTEL";
        3 "ReadWriteINTEL";
    }
    Value FunctionParameterAttribute {
        0 "Zext";
        1 "Sext";
        2 "ByVal";
        3 "Sret";
        4 "NoAlias";
        5 "NoCapture";
        6 "NoWrite";
        7 "NoReadWrite";
        5940 "RuntimeAlignedALTERA" | "RuntimeAlignedINTEL";
    }
    Value Decoration {
        0 "RelaxedPrecision";
        1 "SpecId" Integer;
        2 "Block";
        3 "BufferBlock";
        4 "RowMajor";
        5 "ColMajor";
        6 "ArrayStride" Integer;
        7 "MatrixStride" Integer;
        8 "GLSLShared";
        9 "GLSLPacked";
        10 "CPacked";
        11 "BuiltIn" BuiltIn;
        13 "NoPerspective";
        14 "Flat";
        15 "Patch";
        16 "Centroid";
        17 "Sample";
        18 "Invariant";
        19 "Restrict";
        20 "Aliased";
        21 "Volatile";
        22 "Constant";
        23 "Coherent";
        24 "NonWritable";
        25 "NonReadable";
        26 "Uniform";
        27 "UniformId" Id;
        28 "SaturatedConversion";
        29 "Stream" Integer;
        30 "Location" Integer;
        31 "Component" Integer;
        32 "Index" Integer;
        33 "Binding" Integer;
        34 "DescriptorSet" Integer;
        35 "Offset" Integer;
        36 "XfbBuffer" Integer;
        37 "XfbStride" Integer;
        38 "FuncParamAttr" FunctionParameterAttribute;
        39 "FPRoundingMode" FPRoundingMode;
        40 "FPFastMathMode" FPFastMathMode;
        41 "LinkageAttributes" String LinkageType;
        42 "NoContraction";
        43 "InputAttachmentIndex" Integer;
        44 "Alignment" Integer;
        45 "MaxByteOffset" Integer;
        46 "AlignmentId" Id;
        47 "MaxByteOffsetId" Id;
        4216 "SaturatedToLargestFloat8NormalConversionEXT";
        4469 "NoSignedWrap";
        4470 "NoUnsignedWrap";
        4487 "WeightTextureQCOM";
        4488 "BlockMatchTextureQCOM";
        4499 "BlockMatchSamplerQCOM";
        4999 "ExplicitInterpAMD";
        5019 "NodeSharesPayloadLimitsWithAMDX" Id;
        5020 "NodeMaxPayloadsAMDX" Id;
        5078 "TrackFinishWritingAMDX";
        5091 "PayloadNodeNameAMDX" Id;
        5098 "PayloadNodeBaseIndexAMDX" Id;
        5099 "PayloadNodeSparseArrayAMDX";
        5100 "PayloadNodeArraySizeAMDX" Id;
        5105 "PayloadDispatchIndirectAMDX";
        5124 "ArrayStrideIdEXT" Id;
        5125 "OffsetIdEXT" Id;
        5145 "UTFEncodedKHR";
        5248 "OverrideCoverageNV";
        5250 "PassthroughNV";
        5252 "ViewportRelativeNV";
        5256 "SecondaryViewportRelativeNV" Integer;
        5271 "PerPrimitiveEXT" | "PerPrimitiveNV";
        5272 "PerViewNV";
        5273 "PerTaskNV";
        5285 "PerVertexKHR" | "PerVertexNV";
        5300 "NonUniform" | "NonUniformEXT";
        5355 "RestrictPointer" | "RestrictPointerEXT";
        5356 "AliasedPointer" | "AliasedPointerEXT";
        5358 "MemberOffsetNV" Integer;
        5386 "HitObjectShaderRecordBufferNV";
        5389 "HitObjectShaderRecordBufferEXT";
        5397 "BankNV" Integer;
        5398 "BindlessSamplerNV";
        5399 "BindlessImageNV";
        5400 "BoundSamplerNV";
        5401 "BoundImageNV";
        5440 "CooperativeMatrixTransposeEXT";
        5599 "SIMTCallINTEL" Integer;
        5602 "ReferencedIndirectlyINTEL";
        5607 "ClobberINTEL" String;
        5608 "SideEffectsINTEL";
        5624 "VectorComputeVariableINTEL";
        5625 "FuncParamIOKindINTEL" Integer;
        5626 "VectorComputeFunctionINTEL";
        5627 "StackCallINTEL";
        5628 "GlobalVariableOffsetINTEL" Integer;
        5634 "CounterBuffer" | "HlslCounterBufferGOOGLE" Id;
        5635 "UserSemantic" | "HlslSemanticGOOGLE" String;
        5636 "UserTypeGOOGLE" String;
        5822 "FunctionRoundingModeINTEL" Integer FPRoundingMode;
        5823 "FunctionDenormModeINTEL" Integer FPDenormMode;
        5825 "RegisterALTERA" | "RegisterINTEL";
        5826 "MemoryALTERA" | "MemoryINTEL" String;
        5827 "NumbanksALTERA" | "NumbanksINTEL" Integer;
        5828 "BankwidthALTERA" | "BankwidthINTEL" Integer;
        5829 "MaxPrivateCopiesALTERA" | "MaxPrivateCopiesINTEL" Integer;
        5830 "SinglepumpALTERA" | "SinglepumpINTEL";
        5831 "DoublepumpALTERA" | "DoublepumpINTEL";
        5832 "MaxReplicatesALTERA" | "MaxReplicatesINTEL" Integer;
        5833 "SimpleDualPortALTERA" | "SimpleDualPortINTEL";
        5834 "MergeALTERA" | "MergeINTEL" String String;
        5835 "BankBitsALTERA" | "BankBitsINTEL" * Integer;
        5836 "ForcePow2DepthALTERA" | "ForcePow2DepthINTEL" Integer;
        5883 "StridesizeALTERA" | "StridesizeINTEL" Integer;
        5884 "WordsizeALTERA" | "WordsizeINTEL" Integer;
        5885 "TrueDualPortALTERA" | "TrueDualPortINTEL";
        5899 "BurstCoalesceALTERA" | "BurstCoalesceINTEL";
        5900 "CacheSizeALTERA" | "CacheSizeINTEL" Integer;
        5901 "DontStaticallyCoalesceALTERA" | "DontStaticallyCoalesceINTEL";
        5902 "PrefetchALTERA" | "PrefetchINTEL" Integer;
        5905 "StallEnableALTERA" | "StallEnableINTEL";
        5907 "FuseLoopsInFunctionALTERA" | "FuseLoopsInFunctionINTEL";
        5909 "MathOpDSPModeALTERA" | "MathOpDSPModeINTEL" Integer Integer;
        5914 "AliasScopeINTEL" Id;
        5915 "NoAliasINTEL" Id;
        5917 "InitiationIntervalALTERA" | "InitiationIntervalINTEL" Integer;
        5918 "MaxConcurrencyALTERA" | "MaxConcurrencyINTEL" Integer;
        5919 "PipelineEnableALTERA" | "PipelineEnableINTEL" Integer;
        5921 "BufferLocationALTERA" | "BufferLocationINTEL" Integer;
        5944 "IOPipeStorageALTERA" | "IOPipeStorageINTEL" Integer;
        6080 "FunctionFloatingPointModeINTEL" Integer FPOperationMode;
        6085 "SingleElementVectorINTEL";
        6087 "VectorComputeCallableFunctionINTEL";
        6140 "MediaBlockIOINTEL";
        6151 "StallFreeALTERA" | "StallFreeINTEL";
        6170 "FPMaxErrorDecorationINTEL" Float;
        6172 "LatencyControlLabelALTERA" | "LatencyControlLabelINTEL" Integer;
        6173 "LatencyControlConstraintALTERA" | "LatencyControlConstraintINTEL" Integer Integer Integer;
        6175 "ConduitKernelArgumentALTERA" | "ConduitKernelArgumentINTEL";
        6176 "RegisterMapKernelArgumentALTERA" | "RegisterMapKernelArgumentINTEL";
        6177 "MMHostInterfaceAddressWidthALTERA" | "MMHostInterfaceAddressWidthINTEL" Integer;
        6178 "MMHostInterfaceDataWidthALTERA" | "MMHostInterfaceDataWidthINTEL" Integer;
        6179 "MMHostInterfaceLatencyALTERA" | "MMHostInterfaceLatencyINTEL" Integer;
        6180 "MMHostInterfaceReadWriteModeALTERA" | "MMHostInterfaceReadWriteModeINTEL" AccessQualifier;
        6181 "MMHostInterfaceMaxBurstALTERA" | "MMHostInterfaceMaxBurstINTEL" Integer;
        6182 "MMHostInterfaceWaitRequestALTERA" | "MMHostInterfaceWaitRequestINTEL" Integer;
        6183 "StableKernelArgumentALTERA" | "StableKernelArgumentINTEL";
        6188 "HostAccessINTEL" HostAccessQualifier String;
        6190 "InitModeALTERA" | "InitModeINTEL" InitializationModeQualifier;
        6191 "ImplementInRegisterMapALTERA" | "ImplementInRegisterMapINTEL" Integer;
        6247 "ConditionalINTEL" Id;
        6442 "CacheControlLoadINTEL" Integer LoadCacheControl;
        6443 "CacheControlStoreINTEL" Integer StoreCacheControl;
        7040 "IntrinsicSAMSUNG" Integer;
    }
    Value BuiltIn {
        0 "Position";
        1 "PointSize";
        3 "ClipDistance";
        4 "CullDistance";
        5 "VertexId";
        6 "InstanceId";
        7 "PrimitiveId";
        8 "InvocationId";
        9 "Layer";
        10 "ViewportIndex";
        11 "TessLevelOuter";
        12 "TessLevelInner";
        13 "TessCoord";
        14 "PatchVertices";
        15 "FragCoord";
        16 "PointCoord";
        17 "FrontFacing";
        18 "SampleId";
        19 "SamplePosition";
        20 "SampleMask";
        22 "FragDepth";
        23 "HelperInvocation";
        24 "NumWorkgroups";
        25 "WorkgroupSize";
        26 "WorkgroupId";
        27 "LocalInvocationId";
        28 "GlobalInvocationId";
        29 "LocalInvocationIndex";
        30 "WorkDim";
        31 "GlobalSize";
        32 "EnqueuedWorkgroupSize";
        33 "GlobalOffset";
        34 "GlobalLinearId";
        36 "SubgroupSize";
        37 "SubgroupMaxSize";
        38 "NumSubgroups";
        39 "NumEnqueuedSubgroups";
        40 "SubgroupId";
        41 "SubgroupLocalInvocationId";
        42 "VertexIndex";
        43 "InstanceIndex";
        4160 "CoreIDARM";
        4161 "CoreCountARM";
        4162 "CoreMaxIDARM";
        4163 "WarpIDARM";
        4164 "WarpMaxIDARM";
        4416 "SubgroupEqMask" | "SubgroupEqMaskKHR";
        4417 "SubgroupGeMask" | "SubgroupGeMaskKHR";
        4418 "SubgroupGtMask" | "SubgroupGtMaskKHR";
        4419 "SubgroupLeMask" | "SubgroupLeMaskKHR";
        4420 "SubgroupLtMask" | "SubgroupLtMaskKHR";
        4424 "BaseVertex";
        4425 "BaseInstance";
        4426 "DrawIndex";
        4432 "PrimitiveShadingRateKHR";
        4438 "DeviceIndex";
        4440 "ViewIndex";
        4444 "ShadingRateKHR";
        4492 "TileOffsetQCOM";
        4493 "TileDimensionQCOM";
        4494 "TileApronSizeQCOM";
        4992 "BaryCoordNoPerspAMD";
        4993 "BaryCoordNoPerspCentroidAMD";
        4994 "BaryCoordNoPerspSampleAMD";
        4995 "BaryCoordSmoothAMD";
        4996 "BaryCoordSmoothCentroidAMD";
        4997 "BaryCoordSmoothSampleAMD";
        4998 "BaryCoordPullModelAMD";
        5014 "FragStencilRefEXT";
        5021 "RemainingRecursionLevelsAMDX";
        5073 "ShaderIndexAMDX";
        5122 "SamplerHeapEXT";
        5123 "ResourceHeapEXT";
        5253 "ViewportMaskNV";
        5257 "SecondaryPositionNV";
        5258 "SecondaryViewportMaskNV";
        5261 "PositionPerViewNV";
        5262 "ViewportMaskPerViewNV";
        5264 "FullyCoveredEXT";
        5274 "TaskCountNV";
        5275 "PrimitiveCountNV";
        5276 "PrimitiveIndicesNV";
        5277 "ClipDistancePerViewNV";
        5278 "CullDistancePerViewNV";
        5279 "LayerPerViewNV";
        5280 "MeshViewCountNV";
        5281 "MeshViewIndicesNV";
        5286 "BaryCoordKHR" | "BaryCoordNV";
        5287 "BaryCoordNoPerspKHR" | "BaryCoordNoPerspNV";
        5292 "FragSizeEXT" | "FragmentSizeNV";
        5293 "FragInvocationCountEXT" | "InvocationsPerPixelNV";
        5294 "PrimitivePointIndicesEXT";
        5295 "PrimitiveLineIndicesEXT";
        5296 "PrimitiveTriangleIndicesEXT";
        5299 "CullPrimitiveEXT";
        5319 "LaunchIdKHR" | "LaunchIdNV";
        5320 "LaunchSizeKHR" | "LaunchSizeNV";
        5321 "WorldRayOriginKHR" | "WorldRayOriginNV";
        5322 "WorldRayDirectionKHR" | "WorldRayDirectionNV";
        5323 "ObjectRayOriginKHR" | "ObjectRayOriginNV";
        5324 "ObjectRayDirectionKHR" | "ObjectRayDirectionNV";
        5325 "RayTminKHR" | "RayTminNV";
        5326 "RayTmaxKHR" | "RayTmaxNV";
        5327 "InstanceCustomIndexKHR" | "InstanceCustomIndexNV";
        5330 "ObjectToWorldKHR" | "ObjectToWorldNV";
        5331 "WorldToObjectKHR" | "WorldToObjectNV";
        5332 "HitTNV";
        5333 "HitKindKHR" | "HitKindNV";
        5334 "CurrentRayTimeNV";
        5335 "HitTriangleVertexPositionsKHR";
        5337 "HitMicroTriangleVertexPositionsNV";
        5344 "HitMicroTriangleVertexBarycentricsNV";
        5351 "IncomingRayFlagsKHR" | "IncomingRayFlagsNV";
        5352 "RayGeometryIndexKHR";
        5359 "HitIsSphereNV";
        5360 "HitIsLSSNV";
        5361 "HitSpherePositionNV";
        5374 "WarpsPerSMNV";
        5375 "SMCountNV";
        5376 "WarpIDNV";
        5377 "SMIDNV";
        5396 "HitLSSPositionsNV";
        5405 "HitKindFrontFacingMicroTriangleNV";
        5406 "HitKindBackFacingMicroTriangleNV";
        5420 "HitSphereRadiusNV";
        5421 "HitLSSRadiiNV";
        5436 "ClusterIDNV";
        6021 "CullMaskKHR";
    }
    Value Scope {
        0 "CrossDevice";
        1 "Device";
        2 "Workgroup";
        3 "Subgroup";
        4 "Invocation";
        5 "QueueFamily" | "QueueFamilyKHR";
        6 "ShaderCallKHR";
    }
    Value GroupOperation {
        0 "Reduce";
        1 "InclusiveScan";
        2 "ExclusiveScan";
        3 "ClusteredReduce";
        6 "PartitionedReduceEXT" | "PartitionedReduceNV";
        7 "PartitionedInclusiveScanEXT" | "PartitionedInclusiveScanNV";
        8 "PartitionedExclusiveScanEXT" | "PartitionedExclusiveScanNV";
    }
    Value KernelEnqueueFlags {
        0 "NoWait";
        1 "WaitKernel";
        2 "WaitWorkGroup";
    }
    Value Capability {
        0 "Matrix";
        1 "Shader";
        2 "Geometry";
        3 "Tessellation";
        4 "Addresses";
        5 "Linkage";
        6 "Kernel";
        7 "Vector16";
        8 "Float16Buffer";
        9 "Float16";
        10 "Float64";
        11 "Int64";
        12 "Int64Atomics";
        13 "ImageBasic";
        14 "ImageReadWrite";
        15 "ImageMipmap";
        17 "Pipes";
        18 "Groups";
        19 "DeviceEnqueue";
        20 "LiteralSampler";
        21 "AtomicStorage";
        22 "Int16";
        23 "TessellationPointSize";
        24 "GeometryPointSize";
        25 "ImageGatherExtended";
        27 "StorageImageMultisample";
        28 "UniformBufferArrayDynamicIndexing";
        29 "SampledImageArrayDynamicIndexing";
        30 "StorageBufferArrayDynamicIndexing";
        31 "StorageImageArrayDynamicIndexing";
        32 "ClipDistance";
        33 "CullDistance";
        34 "ImageCubeArray";
        35 "SampleRateShading";
        36 "ImageRect";
        37 "SampledRect";
        38 "GenericPointer";
        39 "Int8";
        40 "InputAttachment";
        41 "SparseResidency";
        42 "MinLod";
        43 "Sampled1D";
        44 "Image1D";
        45 "SampledCubeArray";
        46 "SampledBuffer";
        47 "ImageBuffer";
        48 "ImageMSArray";
        49 "StorageImageExtendedFormats";
        50 "ImageQuery";
        51 "DerivativeControl";
        52 "InterpolationFunction";
        53 "TransformFeedback";
        54 "GeometryStreams";
        55 "StorageImageReadWithoutFormat";
        56 "StorageImageWriteWithoutFormat";
        57 "MultiViewport";
        58 "SubgroupDispatch";
        59 "NamedBarrier";
        60 "PipeStorage";
        61 "GroupNonUniform";
        62 "GroupNonUniformVote";
        63 "GroupNonUniformArithmetic";
        64 "GroupNonUniformBallot";
        65 "GroupNonUniformShuffle";
        66 "GroupNonUniformShuffleRelative";
        67 "GroupNonUniformClustered";
        68 "GroupNonUniformQuad";
        69 "ShaderLayer";
        70 "ShaderViewportIndex";
        71 "UniformDecoration";
        4165 "CoreBuiltinsARM";
        4166 "TileImageColorReadAccessEXT";
        4167 "TileImageDepthReadAccessEXT";
        4168 "TileImageStencilReadAccessEXT";
        4174 "TensorsARM";
        4175 "StorageTensorArrayDynamicIndexingARM";
        4176 "StorageTensorArrayNonUniformIndexingARM";
        4191 "GraphARM";
        4201 "CooperativeMatrixLayoutsARM";
        4212 "Float8EXT";
        4213 "Float8CooperativeMatrixEXT";
        4228 "Float6EXT";
        4229 "Float4EXT";
        4230 "Float8UnsignedE8M0EXT";
        4231 "MXInt8EXT";
        4232 "BitcastExtractEXT";
        4422 "FragmentShadingRateKHR";
        4423 "SubgroupBallotKHR";
        4427 "DrawParameters";
        4428 "WorkgroupMemoryExplicitLayoutKHR";
        4429 "WorkgroupMemoryExplicitLayout8BitAccessKHR";
        4430 "WorkgroupMemoryExplicitLayout16BitAccessKHR";
        4431 "SubgroupVoteKHR";
        4433 "StorageBuffer16BitAccess" | "StorageUniformBufferBlock16";
        4434 "UniformAndStorageBuffer16BitAccess" | "StorageUniform16";
        4435 "StoragePushConstant16";
        4436 "StorageInputOutput16";
        4437 "DeviceGroup";
        4439 "MultiView";
        4441 "VariablePointersStorageBuffer";
        4442 "VariablePointers";
        4445 "AtomicStorageOps";
        4447 "SampleMaskPostDepthCoverage";
        4448 "StorageBuffer8BitAccess";
        4449 "UniformAndStorageBuffer8BitAccess";
        4450 "StoragePushConstant8";
        4464 "DenormPreserve";
        4465 "DenormFlushToZero";
        4466 "SignedZeroInfNanPreserve";
        4467 "RoundingModeRTE";
        4468 "RoundingModeRTZ";
        4471 "RayQueryProvisionalKHR";
        4472 "RayQueryKHR";
        4473 "UntypedPointersKHR";
        4478 "RayTraversalPrimitiveCullingKHR";
        4479 "RayTracingKHR";
        4484 "TextureSampleWeightedQCOM";
        4485 "TextureBoxFilterQCOM";
        4486 "TextureBlockMatchQCOM";
        4495 "TileShadingQCOM";
        4496 "CooperativeMatrixConversionQCOM";
        4498 "TextureBlockMatch2QCOM";
        4539 "MultipleWaitQueuesQCOM";
        4543 "ImageGatherLinearQCOM";
        4544 "ImageGatherExtendedModesQCOM";
        5008 "Float16ImageAMD";
        5009 "ImageGatherBiasLodAMD";
        5010 "FragmentMaskAMD";
        5013 "StencilExportEXT";
        5015 "ImageReadWriteLodAMD";
        5016 "Int64ImageEXT";
        5055 "ShaderClockKHR";
        5067 "ShaderEnqueueAMDX";
        5087 "QuadControlKHR";
        5112 "Int4TypeINTEL";
        5114 "Int4CooperativeMatrixINTEL";
        5116 "BFloat16TypeKHR";
        5117 "BFloat16DotProductKHR";
        5118 "BFloat16CooperativeMatrixKHR";
        5120 "AbortKHR";
        5128 "DescriptorHeapEXT";
        5146 "ConstantDataKHR";
        5156 "PoisonFreezeKHR";
        5181 "WeakLinkageAMD";
        5249 "SampleMaskOverrideCoverageNV";
        5251 "GeometryShaderPassthroughNV";
        5254 "ShaderViewportIndexLayerEXT" | "ShaderViewportIndexLayerNV";
        5255 "ShaderViewportMaskNV";
        5259 "ShaderStereoViewNV";
        5260 "PerViewAttributesNV";
        5265 "FragmentFullyCoveredEXT";
        5266 "MeshShadingNV";
        5282 "ImageFootprintNV";
        5283 "MeshShadingEXT";
        5284 "FragmentBarycentricKHR" | "FragmentBarycentricNV";
        5288 "ComputeDerivativeGroupQuadsKHR" | "ComputeDerivativeGroupQuadsNV";
        5291 "FragmentDensityEXT" | "ShadingRateNV";
        5297 "GroupNonUniformPartitionedEXT" | "GroupNonUniformPartitionedNV";
        5301 "ShaderNonUniform" | "ShaderNonUniformEXT";
        5302 "RuntimeDescriptorArray" | "RuntimeDescriptorArrayEXT";
        5303 "InputAttachmentArrayDynamicIndexing" | "InputAttachmentArrayDynamicIndexingEXT";
        5304 "UniformTexelBufferArrayDynamicIndexing" | "UniformTexelBufferArrayDynamicIndexingEXT";
        5305 "StorageTexelBufferArrayDynamicIndexing" | "StorageTexelBufferArrayDynamicIndexingEXT";
        5306 "UniformBufferArrayNonUniformIndexing" | "UniformBufferArrayNonUniformIndexingEXT";
        5307 "SampledImageArrayNonUniformIndexing" | "SampledImageArrayNonUniformIndexingEXT";
        5308 "StorageBufferArrayNonUniformIndexing" | "StorageBufferArrayNonUniformIndexingEXT";
        5309 "StorageImageArrayNonUniformIndexing" | "StorageImageArrayNonUniformIndexingEXT";
        5310 "InputAttachmentArrayNonUniformIndexing" | "InputAttachmentArrayNonUniformIndexingEXT";
        5311 "UniformTexelBufferArrayNonUniformIndexing" | "UniformTexelBufferArrayNonUniformIndexingEXT";
        5312 "StorageTexelBufferArrayNonUniformIndexing" | "StorageTexelBufferArrayNonUniformIndexingEXT";
        5336 "RayTracingPositionFetchKHR";
        5340 "RayTracingNV";
        5341 "RayTracingMotionBlurNV";
        5345 "VulkanMemoryModel" | "VulkanMemoryModelKHR";
        5346 "VulkanMemoryModelDeviceScope" | "VulkanMemoryModelDeviceScopeKHR";
        5347 "PhysicalStorageBufferAddresses" | "PhysicalStorageBufferAddressesEXT";
        5350 "ComputeDerivativeGroupLinearKHR" | "ComputeDerivativeGroupLinearNV";
        5353 "RayTracingProvisionalKHR";
        5357 "CooperativeMatrixNV";
        5363 "FragmentShaderSampleInterlockEXT";
        5372 "FragmentShaderShadingRateInterlockEXT";
        5373 "ShaderSMBuiltinsNV";
        5378 "FragmentShaderPixelInterlockEXT";
        5379 "DemoteToHelperInvocation" | "DemoteToHelperInvocationEXT";
        5380 "DisplacementMicromapNV";
        5381 "RayTracingOpacityMicromapKHR" | "RayTracingOpacityMicromapEXT";
        5383 "ShaderInvocationReorderNV";
        5388 "ShaderInvocationReorderEXT";
        5390 "BindlessTextureNV";
        5391 "RayQueryPositionFetchKHR";
        5394 "CooperativeVectorNV";
        5404 "AtomicFloat16VectorNV";
        5409 "RayTracingDisplacementMicromapNV";
        5414 "RawAccessChainsNV";
        5418 "RayTracingSpheresGeometryNV";
        5419 "RayTracingLinearSweptSpheresGeometryNV";
        5423 "PushConstantBanksNV";
        5425 "LongVectorEXT";
        5426 "Shader64BitIndexingEXT";
        5429 "CooperativeMatrixConversionsEXT";
        5430 "CooperativeMatrixReductionsEXT" | "CooperativeMatrixReductionsNV";
        5431 "CooperativeMatrixConversionsNV";
        5432 "CooperativeMatrixPerElementOperationsEXT" | "CooperativeMatrixPerElementOperationsNV";
        5433 "CooperativeMatrixTensorAddressingNV";
        5434 "CooperativeMatrixBlockLoadsNV";
        5435 "CooperativeVectorTrainingNV";
        5437 "RayTracingClusterAccelerationStructureNV";
        5438 "CooperativeMatrixGetCoordinateEXT";
        5439 "TensorAddressingNV";
        5447 "CooperativeMatrixDecodeVectorNV";
        5568 "SubgroupShuffleINTEL";
        5569 "SubgroupBufferBlockIOINTEL";
        5570 "SubgroupImageBlockIOINTEL";
        5579 "SubgroupImageMediaBlockIOINTEL";
        5582 "RoundToInfinityINTEL";
        5583 "FloatingPointModeINTEL";
        5584 "IntegerFunctions2INTEL";
        5603 "FunctionPointersINTEL";
        5604 "IndirectReferencesINTEL";
        5606 "AsmINTEL";
        5612 "AtomicFloat32MinMaxEXT";
        5613 "AtomicFloat64MinMaxEXT";
        5616 "AtomicFloat16MinMaxEXT";
        5617 "VectorComputeINTEL";
        5619 "VectorAnyINTEL";
        5629 "ExpectAssumeKHR";
        5696 "SubgroupAvcMotionEstimationINTEL";
        5697 "SubgroupAvcMotionEstimationIntraINTEL";
        5698 "SubgroupAvcMotionEstimationChromaINTEL";
        5817 "VariableLengthArrayINTEL";
        5821 "FunctionFloatControlINTEL";
        5824 "FPGAMemoryAttributesALTERA" | "FPGAMemoryAttributesINTEL";
        5837 "FPFastMathModeINTEL";
        5844 "ArbitraryPrecisionIntegersALTERA" | "ArbitraryPrecisionIntegersINTEL";
        5845 "ArbitraryPrecisionFloatingPointALTERA" | "ArbitraryPrecisionFloatingPointINTEL";
        5886 "UnstructuredLoopControlsINTEL";
        5888 "FPGALoopControlsALTERA" | "FPGALoopControlsINTEL";
        5892 "KernelAttributesINTEL";
        5897 "FPGAKernelAttributesINTEL";
        5898 "FPGAMemoryAccessesALTERA" | "FPGAMemoryAccessesINTEL";
        5904 "FPGAClusterAttributesALTERA" | "FPGAClusterAttributesINTEL";
        5906 "LoopFuseALTERA" | "LoopFuseINTEL";
        5908 "FPGADSPControlALTERA" | "FPGADSPControlINTEL";
        5910 "MemoryAccessAliasingINTEL";
        5916 "FPGAInvocationPipeliningAttributesALTERA" | "FPGAInvocationPipeliningAttributesINTEL";
        5920 "FPGABufferLocationALTERA" | "FPGABufferLocationINTEL";
        5922 "ArbitraryPrecisionFixedPointALTERA" | "ArbitraryPrecisionFixedPointINTEL";
        5935 "USMStorageClassesALTERA" | "USMStorageClassesINTEL";
        5939 "RuntimeAlignedAttributeALTERA" | "RuntimeAlignedAttributeINTEL";
        5943 "IOPipesALTERA" | "IOPipesINTEL";
        5945 "BlockingPipesALTERA" | "BlockingPipesINTEL";
        5948 "FPGARegALTERA" | "FPGARegINTEL";
        6016 "DotProductInputAll" | "DotProductInputAllKHR";
        6017 "DotProductInput4x8Bit" | "DotProductInput4x8BitKHR";
        6018 "DotProductInput4x8BitPacked" | "DotProductInput4x8BitPackedKHR";
        6019 "DotProduct" | "DotProductKHR";
        6020 "RayCullMaskKHR";
        6022 "CooperativeMatrixKHR";
        6024 "ReplicatedCompositesEXT";
        6025 "BitInstructions";
        6026 "GroupNonUniformRotateKHR";
        6029 "FloatControls2";
        6030 "FMAKHR";
        6032 "RayTracingOpacityMicromapExecutionModeKHR";
        6033 "AtomicFloat32AddEXT";
        6034 "AtomicFloat64AddEXT";
        6089 "LongCompositesINTEL";
        6094 "OptNoneEXT" | "OptNoneINTEL";
        6095 "AtomicFloat16AddEXT";
        6114 "DebugInfoModuleINTEL";
        6115 "BFloat16ConversionINTEL";
        6141 "SplitBarrierEXT" | "SplitBarrierINTEL";
        6144 "ArithmeticFenceEXT";
        6150 "FPGAClusterAttributesV2ALTERA" | "FPGAClusterAttributesV2INTEL";
        6161 "FPGAKernelAttributesv2INTEL";
        6162 "TaskSequenceALTERA" | "TaskSequenceINTEL";
        6169 "FPMaxErrorINTEL";
        6171 "FPGALatencyControlALTERA" | "FPGALatencyControlINTEL";
        6174 "FPGAArgumentInterfacesALTERA" | "FPGAArgumentInterfacesINTEL";
        6187 "GlobalVariableHostAccessINTEL";
        6189 "GlobalVariableFPGADecorationsALTERA" | "GlobalVariableFPGADecorationsINTEL";
        6220 "SubgroupBufferPrefetchINTEL";
        6228 "Subgroup2DBlockIOINTEL";
        6229 "Subgroup2DBlockTransformINTEL";
        6230 "Subgroup2DBlockTransposeINTEL";
        6236 "SubgroupMatrixMultiplyAccumulateINTEL";
        6241 "TernaryBitwiseFunctionINTEL";
        6243 "UntypedVariableLengthArrayINTEL";
        6245 "SpecConditionalINTEL";
        6246 "FunctionVariantsINTEL";
        6257 "PredicatedIOINTEL";
        6265 "RoundedDivideSqrtINTEL";
        6400 "GroupUniformArithmeticKHR";
        6425 "TensorFloat32RoundingINTEL";
        6427 "MaskedGatherScatterINTEL";
        6441 "CacheControlsINTEL";
        6460 "RegisterLimitsINTEL";
        6528 "BindlessImagesINTEL";
        6912 "DotProductFloat16AccFloat32VALVE";
        6913 "DotProductFloat16AccFloat16VALVE";
        6914 "DotProductBFloat16AccVALVE";
        6915 "DotProductFloat8AccFloat32VALVE";
        7041 "IntrinsicSAMSUNG";
    }
    Value RayQueryIntersection {
        0 "RayQueryCandidateIntersectionKHR";
        1 "RayQueryCommittedIntersectionKHR";
    }
    Value RayQueryCommittedIntersectionType {
        0 "RayQueryCommittedIntersectionNoneKHR";
        1 "RayQueryCommittedIntersectionTriangleKHR";
        2 "RayQueryCommittedIntersectionGeneratedKHR";
    }
    Value RayQueryCandidateIntersectionType {
        0 "RayQueryCandidateIntersectionTriangleKHR";
        1 "RayQueryCandidateIntersectionAABBKHR";
    }
    Value PackedVectorFormat {
        0 "PackedVectorFormat4x8Bit" | "PackedVectorFormat4x8BitKHR";
    }
    Mask CooperativeMatrixOperands {
        0 "NoneKHR";
        1 "MatrixASignedComponentsKHR";
        2 "MatrixBSignedComponentsKHR";
        4 "MatrixCSignedComponentsKHR";
        8 "MatrixResultSignedComponentsKHR";
        16 "SaturatingAccumulationKHR";
    }
    Value CooperativeMatrixLayout {
        0 "RowMajorKHR";
        1 "ColumnMajorKHR";
        4202 "RowBlockedInterleavedARM";
        4203 "ColumnBlockedInterleavedARM";
    }
    Value CooperativeMatrixUse {
        0 "MatrixAKHR";
        1 "MatrixBKHR";
        2 "MatrixAccumulatorKHR";
    }
    Mask CooperativeMatrixReduce {
        1 "Row";
        2 "Column";
        4 "2x2";
    }
    Value TensorClampMode {
        0 "Undefined";
        1 "Constant";
        2 "ClampToEdge";
        3 "Repeat";
        4 "RepeatMirrored";
    }
    Mask TensorAddressingOperands {
        0 "None";
        1 "TensorView" Id;
        2 "DecodeFunc" Id;
        4 "DecodeVectorFunc" Id;
    }
    Value InitializationModeQualifier {
        0 "InitOnDeviceReprogramALTERA" | "InitOnDeviceReprogramINTEL";
        1 "InitOnDeviceResetALTERA" | "InitOnDeviceResetINTEL";
    }
    Value LoadCacheControl {
        0 "UncachedINTEL";
        1 "CachedINTEL";
        2 "StreamingINTEL";
        3 "InvalidateAfterReadINTEL";
        4 "ConstCachedINTEL";
    }
    Value StoreCacheControl {
        0 "UncachedINTEL";
        1 "WriteThroughINTEL";
        2 "WriteBackINTEL";
        3 "StreamingINTEL";
    }
    Value NamedMaximumNumberOfRegisters {
        0 "AutoINTEL";
    }
    Mask MatrixMultiplyAccumulateOperands {
        0 "None";
        1 "MatrixASignedComponentsINTEL";
        2 "MatrixBSignedComponentsINTEL";
        4 "MatrixCBFloat16INTEL";
        8 "MatrixResultBFloat16INTEL";
        16 "MatrixAPackedInt8INTEL";
        32 "MatrixBPackedInt8INTEL";
        64 "MatrixAPackedInt4INTEL";
        128 "MatrixBPackedInt4INTEL";
        256 "MatrixATF32INTEL";
        512 "MatrixBTF32INTEL";
        1024 "MatrixAPackedFloat16INTEL";
        2048 "MatrixBPackedFloat16INTEL";
        4096 "MatrixAPackedBFloat16INTEL";
        8192 "MatrixBPackedBFloat16INTEL";
    }
    Value FPEncoding {
        0 "BFloat16KHR";
        4214 "Float8E4M3EXT";
        4215 "Float8E5M2EXT";
        4223 "Float6E2M3EXT";
        4224 "Float6E3M2EXT";
        4225 "Float4E2M1EXT";
        4226 "Float8UnsignedE8M0EXT";
        4227 "MXInt8EXT";
    }
    Value CooperativeVectorMatrixLayout {
        0 "RowMajorNV";
        1 "ColumnMajorNV";
        2 "InferencingOptimalNV";
        3 "TrainingOptimalNV";
    }
    Value ComponentType {
        0 "Float16NV";
        1 "Float32NV";
        2 "Float64NV";
        3 "SignedInt8NV";
        4 "SignedInt16NV";
        5 "SignedInt32NV";
        6 "SignedInt64NV";
        7 "UnsignedInt8NV";
        8 "UnsignedInt16NV";
        9 "UnsignedInt32NV";
        10 "UnsignedInt64NV";
        1000491000 "SignedInt8PackedNV";
        1000491001 "UnsignedInt8PackedNV";
        1000491002 "FloatE4M3NV";
        1000491003 "FloatE5M2NV";
    }
    Value GatherModes {
        0 "Gather4x1QCOM";
        1 "GatherDQCOM";
        2 "GatherH2QCOM";
        3 "GatherV2QCOM";
    }
    Mask TensorOperands {
        0 "NoneARM";
        1 "NontemporalARM";
        2 "OutOfBoundsValueARM" Id;
        4 "MakeElementAvailableARM" Id;
        8 "MakeElementVisibleARM" Id;
        16 "NonPrivateElementARM";
    }
    Mask DebugInfoFlags {
        0 "None";
        1 "FlagIsProtected";
        2 "FlagIsPrivate";
        3 "FlagIsPublic";
        4 "FlagIsLocal";
        8 "FlagIsDefinition";
        16 "FlagFwdDecl";
        32 "FlagArtificial";
        64 "FlagExplicit";
        128 "FlagPrototyped";
        256 "FlagObjectPointer";
        512 "FlagStaticMember";
        1024 "FlagIndirectVariable";
        2048 "FlagLValueReference";
        4096 "FlagRValueReference";
        8192 "FlagIsOptimized";
    }
    Value DebugBaseTypeAttributeEncoding {
        0 "Unspecified";
        1 "Address";
        2 "Boolean";
        4 "Float";
        5 "Signed";
        6 "SignedChar";
        7 "Unsigned";
        8 "UnsignedChar";
    }
    Value DebugCompositeType {
        0 "Class";
        1 "Structure";
        2 "Union";
    }
    Value DebugTypeQualifier {
        0 "ConstType";
        1 "VolatileType";
        2 "RestrictType";
    }
    Value DebugOperation {
        0 "Deref";
        1 "Plus";
        2 "Minus";
        3 "PlusUconst" Integer;
        4 "BitPiece" Integer Integer;
        5 "Swap";
        6 "Xderef";
        7 "StackValue";
        8 "Constu" Integer;
    }
    Mask OpenClDebugInfoFlags {
        0 "None";
        1 "FlagIsProtected";
        2 "FlagIsPrivate";
        3 "FlagIsPublic";
        4 "FlagIsLocal";
        8 "FlagIsDefinition";
        16 "FlagFwdDecl";
        32 "FlagArtificial";
        64 "FlagExplicit";
        128 "FlagPrototyped";
        256 "FlagObjectPointer";
        512 "FlagStaticMember";
        1024 "FlagIndirectVariable";
        2048 "FlagLValueReference";
        4096 "FlagRValueReference";
        8192 "FlagIsOptimized";
        16384 "FlagIsEnumClass";
        32768 "FlagTypePassByValue";
        65536 "FlagTypePassByReference";
    }
    Value OpenClDebugBaseTypeAttributeEncoding {
        0 "Unspecified";
        1 "Address";
        2 "Boolean";
        3 "Float";
        4 "Signed";
        5 "SignedChar";
        6 "Unsigned";
        7 "UnsignedChar";
    }
    Value OpenClDebugCompositeType {
        0 "Class";
        1 "Structure";
        2 "Union";
    }
    Value OpenClDebugTypeQualifier {
        0 "ConstType";
        1 "VolatileType";
        2 "RestrictType";
        3 "AtomicType";
    }
    Value OpenClDebugOperation {
        0 "Deref";
        1 "Plus";
        2 "Minus";
        3 "PlusUconst" Integer;
        4 "BitPiece" Integer Integer;
        5 "Swap";
        6 "Xderef";
        7 "StackValue";
        8 "Constu" Integer;
        9 "Fragment" Integer Integer;
    }
    Value OpenClDebugImportedEntity {
        0 "ImportedModule";
        1 "ImportedDeclaration";
    }
}
