// The dtypes that Ascend C's reference gives each call on each NPU architecture. Lists are words between spaces.
#pragma once

#include "standin/device_types.h"

#define STANDIN_INTEGERS "int8_t uint8_t int16_t uint16_t int32_t uint32_t int64_t uint64_t"

namespace standin {
struct Support {
    const char* calls;
    const char* dtypes;
};

struct CastSupport {
    const char* pairs;
    const char* modes;
};

#if !STANDIN_IS_REGBASE
constexpr Support CALLS[] = {
    {"DataCopy DataCopyPad", STANDIN_INTEGERS " half bfloat16_t float double"},
    {"Add Sub Mul Max Min Adds Muls Maxs Mins", "int16_t int32_t half float"},
    {"Div Exp Ln Sqrt Abs Tanh Erf Select", "half float"},
    {"Compare", "int32_t half float"},
    {"And Or Not", "int16_t uint16_t"},
    {"Duplicate", "int16_t uint16_t int32_t uint32_t half bfloat16_t float"},
};
#else
constexpr Support CALLS[] = {
    {"DataCopy DataCopyPad", STANDIN_INTEGERS " bool half bfloat16_t float double complex32 complex64"},
    {"Add Sub Max Min Compare Select Duplicate", STANDIN_INTEGERS " half bfloat16_t float"},
    {"Mul", "int16_t uint16_t int32_t uint32_t int64_t uint64_t half bfloat16_t float"},
    {"Adds Maxs Mins", "int8_t uint8_t int16_t int32_t int64_t uint64_t half bfloat16_t float"},
    {"Muls", "int16_t int32_t int64_t uint64_t half bfloat16_t float"},
    {"Div Exp Ln Sqrt Abs Tanh Erf", "half float"},
    {"And Or Not", STANDIN_INTEGERS},
};
#endif

// Those between integers only widen: the others depend on a saturation flag, which the stand-in lacks.
constexpr CastSupport CASTS[] = {
    {"int8_t>half uint8_t>half int16_t>float int32_t>int64_t half>float bfloat16_t>float float>half", "NONE"},
    {"int16_t>half int32_t>float int64_t>float half>int8_t half>uint8_t half>int16_t half>int32_t bfloat16_t>int32_t "
     "float>int16_t float>int32_t float>int64_t float>half float>bfloat16_t float>float",
     "RINT FLOOR CEIL TRUNC"},
#if STANDIN_IS_REGBASE
    {"int8_t>int16_t int8_t>int32_t int16_t>int32_t uint8_t>uint16_t uint8_t>uint32_t uint16_t>uint32_t", "NONE"},
#endif
};

template <typename T>
constexpr const char* DTYPE = "this dtype";

#define STANDIN_DTYPE(T) \
    template <>          \
    inline constexpr const char* DTYPE<T> = #T;

STANDIN_DTYPE(bool)
STANDIN_DTYPE(int8_t)
STANDIN_DTYPE(uint8_t)
STANDIN_DTYPE(int16_t)
STANDIN_DTYPE(uint16_t)
STANDIN_DTYPE(int32_t)
STANDIN_DTYPE(uint32_t)
STANDIN_DTYPE(int64_t)
STANDIN_DTYPE(uint64_t)
STANDIN_DTYPE(half)
STANDIN_DTYPE(bfloat16_t)
STANDIN_DTYPE(float)
STANDIN_DTYPE(double)
#if STANDIN_IS_REGBASE
STANDIN_DTYPE(complex32)
STANDIN_DTYPE(complex64)
#endif

inline bool HasWord(const char* list, const char* word)
{
    const size_t length = std::strlen(word);
    for (const char* at = std::strstr(list, word); at != nullptr; at = std::strstr(at + 1, word)) {
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0')) {
            return true;
        }
    }
    return false;
}

template <typename T>
void RequireDtype(const char* call)
{
    bool isListed = false;
    for (const Support& each : CALLS) {
        isListed |= HasWord(each.calls, call) && HasWord(each.dtypes, DTYPE<T>);
    }
    Require(isListed, "%s does not take %s on this SoC", call, DTYPE<T>);
}

template <typename To, typename From>
void RequireCast(const char* mode)
{
    char pair[32];
    std::snprintf(pair, sizeof(pair), "%s>%s", DTYPE<From>, DTYPE<To>);
    bool isListed = false;
    for (const CastSupport& each : CASTS) {
        isListed |= HasWord(each.pairs, pair) && HasWord(each.modes, mode);
    }
    Require(isListed, "Cast does not turn %s into %s with CAST_%s on this SoC", DTYPE<From>, DTYPE<To>, mode);
}
} // namespace standin
