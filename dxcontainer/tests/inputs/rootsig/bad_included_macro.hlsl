#include "common.hlsli"
#define RS COMMON_FLAGS ", CBV(b0)"
