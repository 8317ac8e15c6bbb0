// A whole source file: guards, spliced macros, a stringized count and the attribute.
#ifndef FORWARD_PASS_HLSL
#define FORWARD_PASS_HLSL
#include "lighting.hlsli"

#define QUALITY 2
#define QUOTE_(x) #x
#define QUOTE(x) QUOTE_(x)
#if defined(MOBILE) || QUALITY < 2
#define TEXTURES 4
#else
#define TEXTURES 12
#endif
#define PIXEL_ONLY "visibility = SHADER_VISIBILITY_PIXEL"
#define SAMPLER(n, kind) "StaticSampler(s" #n ", filter = " QUOTE(FILTER_##kind) ", " PIXEL_ONLY ")"
#define TITLE "Forward pass"

#define ForwardRS \
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS), " \
    "RootConstants(b0, num32BitConstants = 4), " /* per draw */ \
    "CBV(b1, flags = DATA_STATIC), " \
    "DescriptorTable(SRV(t0, numDescriptors = " QUOTE(TEXTURES) "), " PIXEL_ONLY "), " \
    SAMPLER(0, ANISOTROPIC) ", " SAMPLER(1, MIN_MAG_MIP_POINT)

[RootSignature(ForwardRS)]
float4 vertex(float3 position : POSITION) : SV_Position { return float4(position, 1); }

[RootSignature(ForwardRS)]
float4 pixel() : SV_Target { return 1; }
#endif
