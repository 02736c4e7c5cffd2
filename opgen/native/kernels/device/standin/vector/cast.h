// Conversions between dtypes.
#pragma once

#include "standin/vector/operands.h"

namespace AscendC {
enum class RoundMode : uint8_t { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

// The factor by which Cast multiplies an int32_t that it turns into half.
void SetDeqScale(half scale);
} // namespace AscendC

namespace standin {
void Convert(Site site, const Lanes& lanes, const Operand& dst, const Operand& src, AscendC::RoundMode mode);
void ConvertScalar(Site site, Dtype to, void* result, float value, AscendC::RoundMode mode);
} // namespace standin

namespace AscendC {
template <typename T, typename U>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, uint32_t count, STANDIN_SITE)
{
    standin::Convert(site, standin::Counted(count), dst, src, mode);
}

template <typename T, typename U, bool isSetMask = true>
void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, RoundMode mode, standin::Mask mask, uint8_t repeats,
          const UnaryRepeatParams& params, STANDIN_SITE)
{
    standin::Convert(site, {mask, repeats, isSetMask}, STANDIN_STRIDED(dst), STANDIN_STRIDED(src), mode);
}

template <typename From, typename To, RoundMode mode>
To Cast(From value, STANDIN_SITE)
{
    To result;
    standin::ConvertScalar(site, standin::DTYPE<To>, &result, value, mode);
    return result;
}

template <typename From, typename To, RoundMode mode>
To ScalarCast(From value, STANDIN_SITE)
{
    return Cast<From, To, mode>(value, site);
}

inline bfloat16_t Cast(float value)
{
    return value;
}

inline float Cast(bfloat16_t value)
{
    return value;
}
} // namespace AscendC
