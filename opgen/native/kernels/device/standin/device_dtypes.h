// Names a C++ type's dtype, so that the stand-in's library need not be a template.
#pragma once

#include "standin/device_calls.h"
#include "standin/device_types.h"

// Each dtype's name here, its C++ type and its bits.
#define STANDIN_DEVICE_DTYPES(X) \
    X(BOOL, bool, 8)             \
    X(INT4, int4b_t, 4)          \
    X(INT8, int8_t, 8)           \
    X(UINT8, uint8_t, 8)         \
    X(INT16, int16_t, 16)        \
    X(UINT16, uint16_t, 16)      \
    X(INT32, int32_t, 32)        \
    X(UINT32, uint32_t, 32)      \
    X(INT64, int64_t, 64)        \
    X(UINT64, uint64_t, 64)      \
    X(HALF, half, 16)            \
    X(BFLOAT16, bfloat16_t, 16)  \
    X(FLOAT, float, 32)          \
    X(DOUBLE, double, 64)        \
    STANDIN_COMPLEX_DTYPES(X)

#if STANDIN_IS_REGBASE
#define STANDIN_COMPLEX_DTYPES(X) X(COMPLEX32, complex32, 32) X(COMPLEX64, complex64, 64)
#else
#define STANDIN_COMPLEX_DTYPES(X)
#endif

namespace standin {
using AscendC::int4b_t;

#define STANDIN_ENUMERATOR(name, Type, bits) name,
enum class Dtype : uint8_t { STANDIN_DEVICE_DTYPES(STANDIN_ENUMERATOR) OTHER };

template <typename T>
constexpr Dtype DTYPE = Dtype::OTHER;

#define STANDIN_DTYPE_OF(name, Type, bits) \
    template <>                            \
    inline constexpr Dtype DTYPE<Type> = Dtype::name;
STANDIN_DEVICE_DTYPES(STANDIN_DTYPE_OF)

const char* NameOf(Dtype dtype);

// Fails unless Ascend C's reference gives the call that dtype on this SoC.
void RequireDtype(const char* call, Dtype dtype);

template <typename T>
void RequireDtype(const char* call)
{
    RequireDtype(call, DTYPE<T>);
}
} // namespace standin
