// How a copy to GM combines with what is there.
#include <algorithm>

#include "src/core/state.h"

namespace standin {
namespace {
template <typename T>
T Combined(T old, T added)
{
    if (core->atomic == Atomic::ADD) {
        using Wide = std::conditional_t<std::is_integral_v<T>, int64_t, float>;
        return static_cast<T>(static_cast<Wide>(old) + static_cast<Wide>(added));
    }
    const bool keepsOld = old != old || (core->atomic == Atomic::MAX ? old > added : old < added);
    return keepsOld ? old : added;
}

template <typename T>
void CombineAs(uint8_t* target, const uint8_t* source, size_t bytes)
{
    if (reinterpret_cast<uintptr_t>(target) % sizeof(T) != 0) {
        Fail(Fault::MISALIGNED, "an atomic copy's address in GM is not %zu-byte aligned", sizeof(T));
    }
    auto* elements = reinterpret_cast<T*>(target);
    std::transform(elements, elements + bytes / sizeof(T), reinterpret_cast<const T*>(source), elements, Combined<T>);
}

// Null for a dtype that the atomic modes do not take.
decltype(&Combine) CombinerOf(Dtype dtype)
{
    switch (dtype) {
        case Dtype::INT8: return CombineAs<int8_t>;
        case Dtype::INT16: return CombineAs<int16_t>;
        case Dtype::INT32: return CombineAs<int32_t>;
        case Dtype::HALF: return CombineAs<half>;
        case Dtype::BFLOAT16: return CombineAs<bfloat16_t>;
        case Dtype::FLOAT: return CombineAs<float>;
        default: return nullptr;
    }
}
} // namespace

void SetAtomicMode(Atomic mode)
{
    core->atomic = mode;
}

void SetAtomicDtype(Dtype dtype)
{
    Require(CombinerOf(dtype) != nullptr, "an atomic mode does not take this dtype");
    core->atomicDtype = dtype;
}

void Combine(uint8_t* target, const uint8_t* source, size_t bytes)
{
    if (core->atomic == Atomic::NONE) {
        std::copy_n(source, bytes, target);
    } else {
        CombinerOf(core->atomicDtype)(target, source, bytes);
    }
}
} // namespace standin
