// The mask register. In normal mode its bits choose the lanes of each repeat; in counter mode it counts the elements of
// the whole call.
#pragma once

#include "standin/vector/operands.h"

namespace standin {
void SetMask(Mask mask);
void SetCounterMode(bool counts);
} // namespace standin

namespace AscendC {
enum class MaskMode : uint8_t { NORMAL, COUNTER };

constexpr uint64_t FULL_MASK = UINT64_MAX;
constexpr uint64_t MASK_PLACEHOLDER = 0;
constexpr uint64_t MASK_PLACEHOLDER_LIST[2] = {0, 0};

inline void SetMaskCount()
{
    standin::SetCounterMode(true);
}

inline void SetMaskNorm()
{
    standin::SetCounterMode(false);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(uint64_t high, uint64_t low)
{
    const uint64_t bits[] = {low, high};
    standin::SetMask(bits);
}

template <typename T, MaskMode mode = MaskMode::NORMAL>
void SetVectorMask(int32_t length)
{
    mode == MaskMode::COUNTER ? SetVectorMask<T>(0, length) : standin::SetMask(length);
}

inline void ResetMask()
{
    SetVectorMask<half>(UINT64_MAX, UINT64_MAX);
}

// Ascend C does not document this class, but kernels use it.
struct AscendCUtils {
    template <typename T, typename... Words>
    static void SetMask(Words... words)
    {
        SetVectorMask<T>(words...);
    }
};
} // namespace AscendC
