#define RS \
    "CBV(b0, flags = DATA_STATIC | DATA_VOLATILE), " \
    "RootConstants(b0, num32BitConstants = 63), " \
    "DescriptorTable(SRV(t0, numDescriptors = unbounded), SRV(t9), Sampler(s0, offset = 0)), " \
    "StaticSampler(s0, maxAnisotropy = 32, visibility = SHADER_VISIBILITY_PIXEL)"
