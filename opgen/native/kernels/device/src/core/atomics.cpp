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
} // namespace

void SetAtomic(Atomic mode)
{
    core->atomic = mode;
}

void SetAtomic(AtomicType type)
{
    core->atomicType = type;
}

void Combine(uint8_t* target, const uint8_t* source, size_t bytes)
{
    constexpr decltype(&Combine) byType[] = {CombineAs<int8_t>, CombineAs<int16_t>,    CombineAs<int32_t>,
                                             CombineAs<half>,   CombineAs<bfloat16_t>, CombineAs<float>};
    if (core->atomic == Atomic::NONE) {
        std::copy_n(source, bytes, target);
    } else {
        byType[static_cast<int>(core->atomicType)](target, source, bytes);
    }
}
} // namespace standin
