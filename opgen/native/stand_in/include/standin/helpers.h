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
bool BroadcastShape(const std::vector<const gert::Shape*>& shapes, gert::Shape* result);

// Reduces input 0 over the axes in input 1, and keeps them as dims of 1 if attr 0 says so. No axes leave it as it is.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);
} // namespace Ops::Base

namespace standin {
ge::graphStatus Reduce(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepsDims, gert::Shape& result);

// False for an input that is not there, shows no data, or has no integers of 32 or 64 bits.
bool IntegersOf(const gert::Tensor* tensor, std::vector<int64_t>& integers);
} // namespace standin

namespace Ops::Base {
template <typename T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result)
{
    return standin::Reduce(*shape, {axes, axes + count}, true, *result);
}

template <typename T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* shape, const T* axes, int32_t count, gert::Shape* result)
{
    return standin::Reduce(*shape, {axes, axes + count}, false, *result);
}

template <typename T>
ge::graphStatus ReduceDims(const gert::Shape* shape, const gert::Tensor* axes, int32_t count, bool keepsDims,
                           gert::Shape* result)
{
    return standin::Reduce(*shape, {axes->GetData<T>(), axes->GetData<T>() + count}, keepsDims, *result);
}

// A scalar has the one axis 0.
template <typename Rank, typename Axis>
bool CheckAxisBounds(Rank rank, Axis axis)
{
    const int64_t count = rank, given = axis;
    return count == 0 ? given == 0 : -count <= given && given < count;
}

template <typename Context, typename T>
bool GetConstInt(const Context* context, int64_t index, T& first)
{
    std::vector<int64_t> integers;
    if (!standin::IntegersOf(context->GetInputTensor(index), integers) || integers.empty()) {
        return false;
    }
    first = static_cast<T>(integers[0]);
    return true;
}

template <typename Context>
bool GetConstIntToShape(const Context* context, int64_t index, gert::Shape& shape)
{
    std::vector<int64_t> integers;
    if (!standin::IntegersOf(context->GetInputTensor(index), integers)) {
        return false;
    }
    shape.SetScalar();
    for (const int64_t dim : integers) {
        shape.AppendDim(dim);
    }
    return true;
}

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
