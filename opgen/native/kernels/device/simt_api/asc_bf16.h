// SIMT's conversions between float and bfloat16.
#pragma once

#include "standin/device_types.h"

inline float __bfloat162float(bfloat16_t value)
{
    return value.Value();
}

inline bfloat16_t __float2bfloat16_rn(float value)
{
    return bfloat16_t(value);
}
