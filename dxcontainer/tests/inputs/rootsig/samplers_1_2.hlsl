// rootsig_1_2
#define RS \
    "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_POINT, addressU = TEXTURE_ADDRESS_CLAMP, " \
    "    addressV = TEXTURE_ADDRESS_BORDER, maxLOD = 0, flags = NON_NORMALIZED_COORDINATES), " \
    "StaticSampler(s1, mipLODBias = -.25f, minLOD = 1e-42, maxLOD = 16777217)"
