// SIMT's conversions between float and half.
#pragma once

#include "standin/device_types.h"

inline float __half2float(half value)
{
    return value.Value();
}

inline half __float2half_rn(float value)
{
    return half(value);
}
