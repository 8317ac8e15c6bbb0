//! The `dx.op.` operations.

use std::fmt;

/// An operation's row in the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpInfo {
    /// The name in DXC's documentation.
    pub name: &'static str,
    /// What follows `dx.op.` in the name of its function, before the overload.
    pub function: &'static str,
    /// The minor number of the first shader model that has it.
    pub first_model: u8,
    /// How many arguments follow its number.
    pub argument_count: usize,
    arguments: &'static str,
}

impl OpInfo {
    /// The names of the arguments that follow its number.
    pub fn arguments(&self) -> impl Iterator<Item = &'static str> + use<> {
        self.arguments.split_ascii_whitespace()
    }
}

const fn count_words(text: &str) -> usize {
    let mut count = !text.is_empty() as usize;
    let mut rest = text.as_bytes();
    while let [letter, after @ ..] = rest {
        count += (*letter == b' ') as usize;
        rest = after;
    }
    count
}

macro_rules! operations {
    ($($model:literal $function:literal $arguments:literal { $($constant:ident = $number:literal $name:literal,)* })*) => {
        impl Op {
            $($(#[doc = concat!("`", $name, "(", $arguments, ")`.")] pub const $constant: Self = Self($number);)*)*

            /// Every operation that has a row.
            pub const KNOWN: &[Self] = &[$($(Self::$constant,)*)*];

            /// Its row, if it has one.
            #[inline]
            pub const fn info(self) -> Option<&'static OpInfo> {
                match self.0 {
                    $($($number => Some(&const { OpInfo {
                        name: $name,
                        function: $function,
                        first_model: $model,
                        argument_count: count_words($arguments),
                        arguments: $arguments,
                    } }),)*)*
                    _ => None,
                }
            }
        }
    };
}

/// An operation: the first argument in a call of a function whose name starts with `dx.op.`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Op(pub u32);

impl Op {
    /// The operation with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::KNOWN
            .iter()
            .copied()
            .find(|op| op.info().is_some_and(|info| info.name == name))
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.info() {
            Some(info) => f.pad(info.name),
            None => write!(f, "operation {}", self.0),
        }
    }
}

impl fmt::Debug for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

// Shader model 6.x, function, arguments, and the operations that share these.
operations! {
    0 "tempRegLoad" "index" { TEMP_REG_LOAD = 0 "TempRegLoad", }
    0 "tempRegStore" "index value" { TEMP_REG_STORE = 1 "TempRegStore", }
    0 "minPrecXRegLoad" "register index component" { MIN_PREC_X_REG_LOAD = 2 "MinPrecXRegLoad", }
    0 "minPrecXRegStore" "register index component value" { MIN_PREC_X_REG_STORE = 3 "MinPrecXRegStore", }
    0 "loadInput" "element row column vertex" { LOAD_INPUT = 4 "LoadInput", }
    0 "storeOutput" "element row column value" { STORE_OUTPUT = 5 "StoreOutput", }
    0 "unary" "value" { FABS = 6 "FAbs", SATURATE = 7 "Saturate", }
    0 "isSpecialFloat" "value" {
        IS_NAN = 8 "IsNaN", IS_INF = 9 "IsInf", IS_FINITE = 10 "IsFinite", IS_NORMAL = 11 "IsNormal",
    }
    0 "unary" "value" {
        COS = 12 "Cos", SIN = 13 "Sin", TAN = 14 "Tan", ACOS = 15 "Acos", ASIN = 16 "Asin", ATAN = 17 "Atan",
        HCOS = 18 "Hcos", HSIN = 19 "Hsin", HTAN = 20 "Htan", EXP = 21 "Exp", FRC = 22 "Frc", LOG = 23 "Log",
        SQRT = 24 "Sqrt", RSQRT = 25 "Rsqrt", ROUND_NE = 26 "Round_ne", ROUND_NI = 27 "Round_ni",
        ROUND_PI = 28 "Round_pi", ROUND_Z = 29 "Round_z", BFREV = 30 "Bfrev",
    }
    0 "unaryBits" "value" {
        COUNTBITS = 31 "Countbits", FIRSTBIT_LO = 32 "FirstbitLo", FIRSTBIT_HI = 33 "FirstbitHi",
        FIRSTBIT_SHI = 34 "FirstbitSHi",
    }
    0 "binary" "a b" {
        FMAX = 35 "FMax", FMIN = 36 "FMin", IMAX = 37 "IMax", IMIN = 38 "IMin", UMAX = 39 "UMax",
        UMIN = 40 "UMin",
    }
    0 "binaryWithTwoOuts" "a b" { IMUL = 41 "IMul", UMUL = 42 "UMul", UDIV = 43 "UDiv", }
    0 "binaryWithCarryOrBorrow" "a b" { UADDC = 44 "UAddc", USUBB = 45 "USubb", }
    0 "tertiary" "a b c" {
        FMAD = 46 "FMad", FMA = 47 "Fma", IMAD = 48 "IMad", UMAD = 49 "UMad", MSAD = 50 "Msad",
    }
    0 "tertiary" "width offset value" { IBFE = 51 "Ibfe", UBFE = 52 "Ubfe", }
    0 "quaternary" "width offset value replaced" { BFI = 53 "Bfi", }
    0 "dot2" "ax ay bx by" { DOT2 = 54 "Dot2", }
    0 "dot3" "ax ay az bx by bz" { DOT3 = 55 "Dot3", }
    0 "dot4" "ax ay az aw bx by bz bw" { DOT4 = 56 "Dot4", }
    0 "createHandle" "class range index nonUniform" { CREATE_HANDLE = 57 "CreateHandle", }
    0 "cbufferLoad" "handle byteOffset alignment" { CBUFFER_LOAD = 58 "CBufferLoad", }
    0 "cbufferLoadLegacy" "handle row" { CBUFFER_LOAD_LEGACY = 59 "CBufferLoadLegacy", }
    0 "sample" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 clamp" {
        SAMPLE = 60 "Sample",
    }
    0 "sampleBias" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 bias clamp" {
        SAMPLE_BIAS = 61 "SampleBias",
    }
    0 "sampleLevel" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 level" {
        SAMPLE_LEVEL = 62 "SampleLevel",
    }
    0 "sampleGrad" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp" {
        SAMPLE_GRAD = 63 "SampleGrad",
    }
    0 "sampleCmp" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 reference clamp" {
        SAMPLE_CMP = 64 "SampleCmp",
    }
    0 "sampleCmpLevelZero" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 reference" {
        SAMPLE_CMP_LEVEL_ZERO = 65 "SampleCmpLevelZero",
    }
    0 "textureLoad" "srv levelOrSample coord0 coord1 coord2 offset0 offset1 offset2" {
        TEXTURE_LOAD = 66 "TextureLoad",
    }
    0 "textureStore" "uav coord0 coord1 coord2 value0 value1 value2 value3 mask" {
        TEXTURE_STORE = 67 "TextureStore",
    }
    0 "bufferLoad" "srv index offset" { BUFFER_LOAD = 68 "BufferLoad", }
    0 "bufferStore" "uav index offset value0 value1 value2 value3 mask" { BUFFER_STORE = 69 "BufferStore", }
    0 "bufferUpdateCounter" "uav step" { BUFFER_UPDATE_COUNTER = 70 "BufferUpdateCounter", }
    0 "checkAccessFullyMapped" "status" { CHECK_ACCESS_FULLY_MAPPED = 71 "CheckAccessFullyMapped", }
    0 "getDimensions" "handle level" { GET_DIMENSIONS = 72 "GetDimensions", }
    0 "textureGather" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 channel" {
        TEXTURE_GATHER = 73 "TextureGather",
    }
    0 "textureGatherCmp" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 channel reference" {
        TEXTURE_GATHER_CMP = 74 "TextureGatherCmp",
    }
    0 "texture2DMSGetSamplePosition" "srv index" {
        TEXTURE_GET_SAMPLE_POSITION = 75 "Texture2DMSGetSamplePosition",
    }
    0 "renderTargetGetSamplePosition" "index" {
        RENDER_TARGET_GET_SAMPLE_POSITION = 76 "RenderTargetGetSamplePosition",
    }
    0 "renderTargetGetSampleCount" "" { RENDER_TARGET_GET_SAMPLE_COUNT = 77 "RenderTargetGetSampleCount", }
    0 "atomicBinOp" "handle operation coord0 coord1 coord2 value" { ATOMIC_BIN_OP = 78 "AtomicBinOp", }
    0 "atomicCompareExchange" "handle coord0 coord1 coord2 expected value" {
        ATOMIC_COMPARE_EXCHANGE = 79 "AtomicCompareExchange",
    }
    0 "barrier" "mode" { BARRIER = 80 "Barrier", }
    0 "calculateLOD" "srv sampler coord0 coord1 coord2 clamped" { CALCULATE_LOD = 81 "CalculateLOD", }
    0 "discard" "condition" { DISCARD = 82 "Discard", }
    0 "unary" "value" {
        DERIV_COARSE_X = 83 "DerivCoarseX", DERIV_COARSE_Y = 84 "DerivCoarseY",
        DERIV_FINE_X = 85 "DerivFineX", DERIV_FINE_Y = 86 "DerivFineY",
    }
    0 "evalSnapped" "element row column offsetX offsetY" { EVAL_SNAPPED = 87 "EvalSnapped", }
    0 "evalSampleIndex" "element row column sample" { EVAL_SAMPLE_INDEX = 88 "EvalSampleIndex", }
    0 "evalCentroid" "element row column" { EVAL_CENTROID = 89 "EvalCentroid", }
    0 "sampleIndex" "" { SAMPLE_INDEX = 90 "SampleIndex", }
    0 "coverage" "" { COVERAGE = 91 "Coverage", }
    0 "innerCoverage" "" { INNER_COVERAGE = 92 "InnerCoverage", }
    0 "threadId" "component" { THREAD_ID = 93 "ThreadId", }
    0 "groupId" "component" { GROUP_ID = 94 "GroupId", }
    0 "threadIdInGroup" "component" { THREAD_ID_IN_GROUP = 95 "ThreadIdInGroup", }
    0 "flattenedThreadIdInGroup" "" { FLATTENED_THREAD_ID_IN_GROUP = 96 "FlattenedThreadIdInGroup", }
    0 "emitStream" "stream" { EMIT_STREAM = 97 "EmitStream", }
    0 "cutStream" "stream" { CUT_STREAM = 98 "CutStream", }
    0 "emitThenCutStream" "stream" { EMIT_THEN_CUT_STREAM = 99 "EmitThenCutStream", }
    0 "gsInstanceID" "" { GS_INSTANCE_ID = 100 "GSInstanceID", }
    0 "makeDouble" "low high" { MAKE_DOUBLE = 101 "MakeDouble", }
    0 "splitDouble" "value" { SPLIT_DOUBLE = 102 "SplitDouble", }
    0 "loadOutputControlPoint" "element row column controlPoint" {
        LOAD_OUTPUT_CONTROL_POINT = 103 "LoadOutputControlPoint",
    }
    0 "loadPatchConstant" "element row column" { LOAD_PATCH_CONSTANT = 104 "LoadPatchConstant", }
    0 "domainLocation" "component" { DOMAIN_LOCATION = 105 "DomainLocation", }
    0 "storePatchConstant" "element row column value" { STORE_PATCH_CONSTANT = 106 "StorePatchConstant", }
    0 "outputControlPointID" "" { OUTPUT_CONTROL_POINT_ID = 107 "OutputControlPointID", }
    0 "primitiveID" "" { PRIMITIVE_ID = 108 "PrimitiveID", }
    0 "cycleCounterLegacy" "" { CYCLE_COUNTER_LEGACY = 109 "CycleCounterLegacy", }
    0 "waveIsFirstLane" "" { WAVE_IS_FIRST_LANE = 110 "WaveIsFirstLane", }
    0 "waveGetLaneIndex" "" { WAVE_GET_LANE_INDEX = 111 "WaveGetLaneIndex", }
    0 "waveGetLaneCount" "" { WAVE_GET_LANE_COUNT = 112 "WaveGetLaneCount", }
    0 "waveAnyTrue" "condition" { WAVE_ANY_TRUE = 113 "WaveAnyTrue", }
    0 "waveAllTrue" "condition" { WAVE_ALL_TRUE = 114 "WaveAllTrue", }
    0 "waveActiveAllEqual" "value" { WAVE_ACTIVE_ALL_EQUAL = 115 "WaveActiveAllEqual", }
    0 "waveActiveBallot" "condition" { WAVE_ACTIVE_BALLOT = 116 "WaveActiveBallot", }
    0 "waveReadLaneAt" "value lane" { WAVE_READ_LANE_AT = 117 "WaveReadLaneAt", }
    0 "waveReadLaneFirst" "value" { WAVE_READ_LANE_FIRST = 118 "WaveReadLaneFirst", }
    0 "waveActiveOp" "value operation unsigned" { WAVE_ACTIVE_OP = 119 "WaveActiveOp", }
    0 "waveActiveBit" "value operation" { WAVE_ACTIVE_BIT = 120 "WaveActiveBit", }
    0 "wavePrefixOp" "value operation unsigned" { WAVE_PREFIX_OP = 121 "WavePrefixOp", }
    0 "quadReadLaneAt" "value lane" { QUAD_READ_LANE_AT = 122 "QuadReadLaneAt", }
    0 "quadOp" "value direction" { QUAD_OP = 123 "QuadOp", }
    0 "bitcastI16toF16" "value" { BITCAST_I16_TO_F16 = 124 "BitcastI16toF16", }
    0 "bitcastF16toI16" "value" { BITCAST_F16_TO_I16 = 125 "BitcastF16toI16", }
    0 "bitcastI32toF32" "value" { BITCAST_I32_TO_F32 = 126 "BitcastI32toF32", }
    0 "bitcastF32toI32" "value" { BITCAST_F32_TO_I32 = 127 "BitcastF32toI32", }
    0 "bitcastI64toF64" "value" { BITCAST_I64_TO_F64 = 128 "BitcastI64toF64", }
    0 "bitcastF64toI64" "value" { BITCAST_F64_TO_I64 = 129 "BitcastF64toI64", }
    0 "legacyF32ToF16" "value" { LEGACY_F32_TO_F16 = 130 "LegacyF32ToF16", }
    0 "legacyF16ToF32" "value" { LEGACY_F16_TO_F32 = 131 "LegacyF16ToF32", }
    0 "legacyDoubleToFloat" "value" { LEGACY_DOUBLE_TO_FLOAT = 132 "LegacyDoubleToFloat", }
    0 "legacyDoubleToSInt32" "value" { LEGACY_DOUBLE_TO_SINT32 = 133 "LegacyDoubleToSInt32", }
    0 "legacyDoubleToUInt32" "value" { LEGACY_DOUBLE_TO_UINT32 = 134 "LegacyDoubleToUInt32", }
    0 "waveAllOp" "condition" { WAVE_ALL_BIT_COUNT = 135 "WaveAllBitCount", }
    0 "wavePrefixOp" "condition" { WAVE_PREFIX_BIT_COUNT = 136 "WavePrefixBitCount", }
    1 "attributeAtVertex" "element row column vertex" { ATTRIBUTE_AT_VERTEX = 137 "AttributeAtVertex", }
    1 "viewID" "" { VIEW_ID = 138 "ViewID", }
    2 "rawBufferLoad" "srv index offset mask alignment" { RAW_BUFFER_LOAD = 139 "RawBufferLoad", }
    2 "rawBufferStore" "uav index offset value0 value1 value2 value3 mask alignment" {
        RAW_BUFFER_STORE = 140 "RawBufferStore",
    }
    3 "instanceID" "" { INSTANCE_ID = 141 "InstanceID", }
    3 "instanceIndex" "" { INSTANCE_INDEX = 142 "InstanceIndex", }
    3 "hitKind" "" { HIT_KIND = 143 "HitKind", }
    3 "rayFlags" "" { RAY_FLAGS = 144 "RayFlags", }
    3 "dispatchRaysIndex" "component" { DISPATCH_RAYS_INDEX = 145 "DispatchRaysIndex", }
    3 "dispatchRaysDimensions" "component" { DISPATCH_RAYS_DIMENSIONS = 146 "DispatchRaysDimensions", }
    3 "worldRayOrigin" "component" { WORLD_RAY_ORIGIN = 147 "WorldRayOrigin", }
    3 "worldRayDirection" "component" { WORLD_RAY_DIRECTION = 148 "WorldRayDirection", }
    3 "objectRayOrigin" "component" { OBJECT_RAY_ORIGIN = 149 "ObjectRayOrigin", }
    3 "objectRayDirection" "component" { OBJECT_RAY_DIRECTION = 150 "ObjectRayDirection", }
    3 "objectToWorld" "row column" { OBJECT_TO_WORLD = 151 "ObjectToWorld", }
    3 "worldToObject" "row column" { WORLD_TO_OBJECT = 152 "WorldToObject", }
    3 "rayTMin" "" { RAY_T_MIN = 153 "RayTMin", }
    3 "rayTCurrent" "" { RAY_T_CURRENT = 154 "RayTCurrent", }
    3 "ignoreHit" "" { IGNORE_HIT = 155 "IgnoreHit", }
    3 "acceptHitAndEndSearch" "" { ACCEPT_HIT_AND_END_SEARCH = 156 "AcceptHitAndEndSearch", }
    3 "traceRay" "accelerationStructure rayFlags instanceMask hitGroupOffset hitGroupStride missShader originX originY originZ tMin directionX directionY directionZ tMax payload" {
        TRACE_RAY = 157 "TraceRay",
    }
    3 "reportHit" "t kind attributes" { REPORT_HIT = 158 "ReportHit", }
    3 "callShader" "shader parameter" { CALL_SHADER = 159 "CallShader", }
    3 "createHandleForLib" "resource" { CREATE_HANDLE_FOR_LIB = 160 "CreateHandleForLib", }
    3 "primitiveIndex" "" { PRIMITIVE_INDEX = 161 "PrimitiveIndex", }
    4 "dot2AddHalf" "sum ax ay bx by" { DOT2_ADD_HALF = 162 "Dot2AddHalf", }
    4 "dot4AddPacked" "sum a b" {
        DOT4_ADD_I8_PACKED = 163 "Dot4AddI8Packed", DOT4_ADD_U8_PACKED = 164 "Dot4AddU8Packed",
    }
    5 "waveMatch" "value" { WAVE_MATCH = 165 "WaveMatch", }
    5 "waveMultiPrefixOp" "value mask0 mask1 mask2 mask3 operation unsigned" {
        WAVE_MULTI_PREFIX_OP = 166 "WaveMultiPrefixOp",
    }
    5 "waveMultiPrefixBitCount" "condition mask0 mask1 mask2 mask3" {
        WAVE_MULTI_PREFIX_BIT_COUNT = 167 "WaveMultiPrefixBitCount",
    }
    5 "setMeshOutputCounts" "vertices primitives" { SET_MESH_OUTPUT_COUNTS = 168 "SetMeshOutputCounts", }
    5 "emitIndices" "primitive vertex0 vertex1 vertex2" { EMIT_INDICES = 169 "EmitIndices", }
    5 "getMeshPayload" "" { GET_MESH_PAYLOAD = 170 "GetMeshPayload", }
    5 "storeVertexOutput" "element row column value vertex" { STORE_VERTEX_OUTPUT = 171 "StoreVertexOutput", }
    5 "storePrimitiveOutput" "element row column value primitive" {
        STORE_PRIMITIVE_OUTPUT = 172 "StorePrimitiveOutput",
    }
    5 "dispatchMesh" "groupsX groupsY groupsZ payload" { DISPATCH_MESH = 173 "DispatchMesh", }
    5 "writeSamplerFeedback" "feedbackTexture sampledTexture sampler coord0 coord1 coord2 coord3 clamp" {
        WRITE_SAMPLER_FEEDBACK = 174 "WriteSamplerFeedback",
    }
    5 "writeSamplerFeedbackBias" "feedbackTexture sampledTexture sampler coord0 coord1 coord2 coord3 bias clamp" {
        WRITE_SAMPLER_FEEDBACK_BIAS = 175 "WriteSamplerFeedbackBias",
    }
    5 "writeSamplerFeedbackLevel" "feedbackTexture sampledTexture sampler coord0 coord1 coord2 coord3 level" {
        WRITE_SAMPLER_FEEDBACK_LEVEL = 176 "WriteSamplerFeedbackLevel",
    }
    5 "writeSamplerFeedbackGrad" "feedbackTexture sampledTexture sampler coord0 coord1 coord2 coord3 ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp" {
        WRITE_SAMPLER_FEEDBACK_GRAD = 177 "WriteSamplerFeedbackGrad",
    }
    5 "allocateRayQuery" "rayFlags" { ALLOCATE_RAY_QUERY = 178 "AllocateRayQuery", }
    5 "rayQuery_TraceRayInline" "query accelerationStructure rayFlags instanceMask originX originY originZ tMin directionX directionY directionZ tMax" {
        RAY_QUERY_TRACE_RAY_INLINE = 179 "RayQuery_TraceRayInline",
    }
    5 "rayQuery_Proceed" "query" { RAY_QUERY_PROCEED = 180 "RayQuery_Proceed", }
    5 "rayQuery_Abort" "query" { RAY_QUERY_ABORT = 181 "RayQuery_Abort", }
    5 "rayQuery_CommitNonOpaqueTriangleHit" "query" {
        RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT = 182 "RayQuery_CommitNonOpaqueTriangleHit",
    }
    5 "rayQuery_CommitProceduralPrimitiveHit" "query t" {
        RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT = 183 "RayQuery_CommitProceduralPrimitiveHit",
    }
    5 "rayQuery_StateScalar" "query" {
        RAY_QUERY_COMMITTED_STATUS = 184 "RayQuery_CommittedStatus",
        RAY_QUERY_CANDIDATE_TYPE = 185 "RayQuery_CandidateType",
    }
    5 "rayQuery_StateMatrix" "query row column" {
        RAY_QUERY_CANDIDATE_OBJECT_TO_WORLD3X4 = 186 "RayQuery_CandidateObjectToWorld3x4",
        RAY_QUERY_CANDIDATE_WORLD_TO_OBJECT3X4 = 187 "RayQuery_CandidateWorldToObject3x4",
        RAY_QUERY_COMMITTED_OBJECT_TO_WORLD3X4 = 188 "RayQuery_CommittedObjectToWorld3x4",
        RAY_QUERY_COMMITTED_WORLD_TO_OBJECT3X4 = 189 "RayQuery_CommittedWorldToObject3x4",
    }
    5 "rayQuery_StateScalar" "query" {

        RAY_QUERY_CANDIDATE_PROCEDURAL_PRIMITIVE_NON_OPAQUE = 190 "RayQuery_CandidateProceduralPrimitiveNonOpaque",
        RAY_QUERY_CANDIDATE_TRIANGLE_FRONT_FACE = 191 "RayQuery_CandidateTriangleFrontFace",
        RAY_QUERY_COMMITTED_TRIANGLE_FRONT_FACE = 192 "RayQuery_CommittedTriangleFrontFace",
    }
    5 "rayQuery_StateVector" "query component" {
        RAY_QUERY_CANDIDATE_TRIANGLE_BARYCENTRICS = 193 "RayQuery_CandidateTriangleBarycentrics",
        RAY_QUERY_COMMITTED_TRIANGLE_BARYCENTRICS = 194 "RayQuery_CommittedTriangleBarycentrics",
    }
    5 "rayQuery_StateScalar" "query" { RAY_QUERY_RAY_FLAGS = 195 "RayQuery_RayFlags", }
    5 "rayQuery_StateVector" "query component" {
        RAY_QUERY_WORLD_RAY_ORIGIN = 196 "RayQuery_WorldRayOrigin",
        RAY_QUERY_WORLD_RAY_DIRECTION = 197 "RayQuery_WorldRayDirection",
    }
    5 "rayQuery_StateScalar" "query" {
        RAY_QUERY_RAY_T_MIN = 198 "RayQuery_RayTMin",
        RAY_QUERY_CANDIDATE_TRIANGLE_RAY_T = 199 "RayQuery_CandidateTriangleRayT",
        RAY_QUERY_COMMITTED_RAY_T = 200 "RayQuery_CommittedRayT",
        RAY_QUERY_CANDIDATE_INSTANCE_INDEX = 201 "RayQuery_CandidateInstanceIndex",
        RAY_QUERY_CANDIDATE_INSTANCE_ID = 202 "RayQuery_CandidateInstanceID",
        RAY_QUERY_CANDIDATE_GEOMETRY_INDEX = 203 "RayQuery_CandidateGeometryIndex",
        RAY_QUERY_CANDIDATE_PRIMITIVE_INDEX = 204 "RayQuery_CandidatePrimitiveIndex",
    }
    5 "rayQuery_StateVector" "query component" {
        RAY_QUERY_CANDIDATE_OBJECT_RAY_ORIGIN = 205 "RayQuery_CandidateObjectRayOrigin",
        RAY_QUERY_CANDIDATE_OBJECT_RAY_DIRECTION = 206 "RayQuery_CandidateObjectRayDirection",
    }
    5 "rayQuery_StateScalar" "query" {
        RAY_QUERY_COMMITTED_INSTANCE_INDEX = 207 "RayQuery_CommittedInstanceIndex",
        RAY_QUERY_COMMITTED_INSTANCE_ID = 208 "RayQuery_CommittedInstanceID",
        RAY_QUERY_COMMITTED_GEOMETRY_INDEX = 209 "RayQuery_CommittedGeometryIndex",
        RAY_QUERY_COMMITTED_PRIMITIVE_INDEX = 210 "RayQuery_CommittedPrimitiveIndex",
    }
    5 "rayQuery_StateVector" "query component" {
        RAY_QUERY_COMMITTED_OBJECT_RAY_ORIGIN = 211 "RayQuery_CommittedObjectRayOrigin",
        RAY_QUERY_COMMITTED_OBJECT_RAY_DIRECTION = 212 "RayQuery_CommittedObjectRayDirection",
    }
    5 "geometryIndex" "" { GEOMETRY_INDEX = 213 "GeometryIndex", }
    5 "rayQuery_StateScalar" "query" {

        RAY_QUERY_CANDIDATE_INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX = 214 "RayQuery_CandidateInstanceContributionToHitGroupIndex",
        RAY_QUERY_COMMITTED_INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX = 215 "RayQuery_CommittedInstanceContributionToHitGroupIndex",
    }
    6 "annotateHandle" "handle properties" { ANNOTATE_HANDLE = 216 "AnnotateHandle", }
    6 "createHandleFromBinding" "binding index nonUniform" {
        CREATE_HANDLE_FROM_BINDING = 217 "CreateHandleFromBinding",
    }
    6 "createHandleFromHeap" "index samplerHeap nonUniform" {
        CREATE_HANDLE_FROM_HEAP = 218 "CreateHandleFromHeap",
    }
    6 "unpack4x8" "signed packed" { UNPACK4X8 = 219 "Unpack4x8", }
    6 "pack4x8" "mode x y z w" { PACK4X8 = 220 "Pack4x8", }
    6 "isHelperLane" "" { IS_HELPER_LANE = 221 "IsHelperLane", }
    7 "quadVote" "condition operation" { QUAD_VOTE = 222 "QuadVote", }
    7 "textureGatherRaw" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1" {
        TEXTURE_GATHER_RAW = 223 "TextureGatherRaw",
    }
    7 "sampleCmpLevel" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 reference level" {
        SAMPLE_CMP_LEVEL = 224 "SampleCmpLevel",
    }
    7 "textureStoreSample" "uav coord0 coord1 coord2 value0 value1 value2 value3 mask sample" {
        TEXTURE_STORE_SAMPLE = 225 "TextureStoreSample",
    }
    8 "allocateNodeOutputRecords" "output count perThread" {
        ALLOCATE_NODE_OUTPUT_RECORDS = 238 "AllocateNodeOutputRecords",
    }
    8 "getNodeRecordPtr" "record index" { GET_NODE_RECORD_PTR = 239 "GetNodeRecordPtr", }
    8 "incrementOutputCount" "output count perThread" { INCREMENT_OUTPUT_COUNT = 240 "IncrementOutputCount", }
    8 "outputComplete" "output" { OUTPUT_COMPLETE = 241 "OutputComplete", }
    8 "getInputRecordCount" "input" { GET_INPUT_RECORD_COUNT = 242 "GetInputRecordCount", }
    8 "finishedCrossGroupSharing" "input" { FINISHED_CROSS_GROUP_SHARING = 243 "FinishedCrossGroupSharing", }
    8 "barrierByMemoryType" "memory semantics" { BARRIER_BY_MEMORY_TYPE = 244 "BarrierByMemoryType", }
    8 "barrierByMemoryHandle" "handle semantics" { BARRIER_BY_MEMORY_HANDLE = 245 "BarrierByMemoryHandle", }
    8 "barrierByNodeRecordHandle" "record semantics" {
        BARRIER_BY_NODE_RECORD_HANDLE = 246 "BarrierByNodeRecordHandle",
    }
    8 "createNodeOutputHandle" "index" { CREATE_NODE_OUTPUT_HANDLE = 247 "CreateNodeOutputHandle", }
    8 "indexNodeHandle" "output index" { INDEX_NODE_HANDLE = 248 "IndexNodeHandle", }
    8 "annotateNodeHandle" "node properties" { ANNOTATE_NODE_HANDLE = 249 "AnnotateNodeHandle", }
    8 "createNodeInputRecordHandle" "index" {
        CREATE_NODE_INPUT_RECORD_HANDLE = 250 "CreateNodeInputRecordHandle",
    }
    8 "annotateNodeRecordHandle" "record properties" {
        ANNOTATE_NODE_RECORD_HANDLE = 251 "AnnotateNodeRecordHandle",
    }
    8 "nodeOutputIsValid" "output" { NODE_OUTPUT_IS_VALID = 252 "NodeOutputIsValid", }
    8 "getRemainingRecursionLevels" "" { GET_REMAINING_RECURSION_LEVELS = 253 "GetRemainingRecursionLevels", }
    8 "sampleCmpGrad" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 reference ddx0 ddx1 ddx2 ddy0 ddy1 ddy2 clamp" {
        SAMPLE_CMP_GRAD = 254 "SampleCmpGrad",
    }
    8 "sampleCmpBias" "srv sampler coord0 coord1 coord2 coord3 offset0 offset1 offset2 reference bias clamp" {
        SAMPLE_CMP_BIAS = 255 "SampleCmpBias",
    }
    8 "startVertexLocation" "" { START_VERTEX_LOCATION = 256 "StartVertexLocation", }
    8 "startInstanceLocation" "" { START_INSTANCE_LOCATION = 257 "StartInstanceLocation", }
    9 "allocateRayQuery2" "rayFlags queryFlags" { ALLOCATE_RAY_QUERY2 = 258 "AllocateRayQuery2", }
    9 "hitObject_TraceRay" "accelerationStructure rayFlags instanceMask hitGroupOffset hitGroupStride missShader originX originY originZ tMin directionX directionY directionZ tMax payload" {
        HIT_OBJECT_TRACE_RAY = 262 "HitObject_TraceRay",
    }
    9 "hitObject_FromRayQuery" "query" { HIT_OBJECT_FROM_RAY_QUERY = 263 "HitObject_FromRayQuery", }
    9 "hitObject_FromRayQueryWithAttrs" "query kind attributes" {
        HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS = 264 "HitObject_FromRayQueryWithAttrs",
    }
    9 "hitObject_MakeMiss" "rayFlags missShader originX originY originZ tMin directionX directionY directionZ tMax" {
        HIT_OBJECT_MAKE_MISS = 265 "HitObject_MakeMiss",
    }
    9 "hitObject_MakeNop" "" { HIT_OBJECT_MAKE_NOP = 266 "HitObject_MakeNop", }
    9 "hitObject_Invoke" "hit payload" { HIT_OBJECT_INVOKE = 267 "HitObject_Invoke", }
    9 "maybeReorderThread" "hit hint hintBits" { MAYBE_REORDER_THREAD = 268 "MaybeReorderThread", }
    9 "hitObject_StateScalar" "hit" {
        HIT_OBJECT_IS_MISS = 269 "HitObject_IsMiss", HIT_OBJECT_IS_HIT = 270 "HitObject_IsHit",
        HIT_OBJECT_IS_NOP = 271 "HitObject_IsNop", HIT_OBJECT_RAY_FLAGS = 272 "HitObject_RayFlags",
        HIT_OBJECT_RAY_T_MIN = 273 "HitObject_RayTMin",
        HIT_OBJECT_RAY_T_CURRENT = 274 "HitObject_RayTCurrent",
    }
    9 "hitObject_StateVector" "hit component" {
        HIT_OBJECT_WORLD_RAY_ORIGIN = 275 "HitObject_WorldRayOrigin",
        HIT_OBJECT_WORLD_RAY_DIRECTION = 276 "HitObject_WorldRayDirection",
        HIT_OBJECT_OBJECT_RAY_ORIGIN = 277 "HitObject_ObjectRayOrigin",
        HIT_OBJECT_OBJECT_RAY_DIRECTION = 278 "HitObject_ObjectRayDirection",
    }
    9 "hitObject_StateMatrix" "hit row column" {
        HIT_OBJECT_OBJECT_TO_WORLD3X4 = 279 "HitObject_ObjectToWorld3x4",
        HIT_OBJECT_WORLD_TO_OBJECT3X4 = 280 "HitObject_WorldToObject3x4",
    }
    9 "hitObject_StateScalar" "hit" {
        HIT_OBJECT_GEOMETRY_INDEX = 281 "HitObject_GeometryIndex",
        HIT_OBJECT_INSTANCE_INDEX = 282 "HitObject_InstanceIndex",
        HIT_OBJECT_INSTANCE_ID = 283 "HitObject_InstanceID",
        HIT_OBJECT_PRIMITIVE_INDEX = 284 "HitObject_PrimitiveIndex",
        HIT_OBJECT_HIT_KIND = 285 "HitObject_HitKind",
        HIT_OBJECT_SHADER_TABLE_INDEX = 286 "HitObject_ShaderTableIndex",
    }
    9 "hitObject_SetShaderTableIndex" "hit index" {
        HIT_OBJECT_SET_SHADER_TABLE_INDEX = 287 "HitObject_SetShaderTableIndex",
    }
    9 "hitObject_LoadLocalRootTableConstant" "hit offset" {
        HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT = 288 "HitObject_LoadLocalRootTableConstant",
    }
    9 "hitObject_Attributes" "hit attributes" { HIT_OBJECT_ATTRIBUTES = 289 "HitObject_Attributes", }
    9 "rawBufferVectorLoad" "srv index offset alignment" {
        RAW_BUFFER_VECTOR_LOAD = 303 "RawBufferVectorLoad",
    }
    9 "rawBufferVectorStore" "uav index offset value alignment" {
        RAW_BUFFER_VECTOR_STORE = 304 "RawBufferVectorStore",
    }
}
