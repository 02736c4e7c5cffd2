// opbase's helpers for shapes, integers and the platform.
#ifndef STANDIN_HELPERS_H
#define STANDIN_HELPERS_H

#include "standin/log.h"
#include "standin/platform.h"
#include "standin/registry.h"

namespace Ops::Base {
// These three read their inputs by position among the node's tensors, and write the first output.
ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputCount);
bool BroadcastShape(const gert::Shape* first, const gert::Shape* second, gert::Shape* result);

bool IsUnknownRank(const gert::Shape& shape);
bool IsUnknownShape(const gert::Shape& shape);
void SetUnknownRank(gert::Shape& shape);
void SetUnknownShape(int64_t rank, gert::Shape& shape);

// A divisor of 0 is no error to these. FloorDiv rounds towards zero.
template <typename T>
T FloorDiv(T number, T divisor)
{
    return divisor == 0 ? number : number / divisor;
}

template <typename T>
T FloorAlign(T number, T step)
{
    return FloorDiv(number, step) * step;
}

template <typename T>
T CeilDiv(T number, T divisor)
{
    const bool roundedDown = divisor != 0 && number % divisor != 0 && (number > 0) == (divisor > 0);
    return FloorDiv(number, divisor) + (roundedDown ? 1 : 0);
}

template <typename T>
T CeilAlign(T number, T step)
{
    T aligned;
    return __builtin_mul_overflow(CeilDiv(number, step), step, &aligned) ? std::numeric_limits<T>::max() : aligned;
}

template <typename T>
bool IsFloatEqual(T first, T second)
{
    return first == second || std::fabs(first - second) <= std::numeric_limits<T>::epsilon();
}

// A scalar counts as the shape [1].
const gert::Shape& EnsureNotScalar(const gert::Shape& shape);

// These take the context of tiling or of TilingParse.
template <typename Context>
platform_ascendc::PlatformAscendC AscendCPlatformOf(const Context* context)
{
    return platform_ascendc::PlatformAscendC(context->GetPlatformInfo());
}

template <typename Context>
uint32_t GetUbSize(const Context* context)
{
    uint64_t bytes = 0;
    AscendCPlatformOf(context).GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
    return static_cast<uint32_t>(bytes);
}

#define STANDIN_PLATFORM_FACT(name, value)        \
    template <typename Context>                   \
    auto name([[maybe_unused]] const Context* context) \
    {                                             \
        return value;                             \
    }

STANDIN_PLATFORM_FACT(GetAivCoreNum, AscendCPlatformOf(context).GetCoreNumAiv())
STANDIN_PLATFORM_FACT(GetAicCoreNum, AscendCPlatformOf(context).GetCoreNumAic())
STANDIN_PLATFORM_FACT(IsRegbaseSocVersion, AscendCPlatformOf(context).GetCurNpuArch() == NpuArch::DAV_3510)
STANDIN_PLATFORM_FACT(GetWorkspaceSize, AscendCPlatformOf(context).GetLibApiWorkSpaceSize())
STANDIN_PLATFORM_FACT(GetUbBlockSize, 32U)
STANDIN_PLATFORM_FACT(GetVRegSize, 256U)
STANDIN_PLATFORM_FACT(GetCacheLineSize, 256U)
} // namespace Ops::Base

#endif
