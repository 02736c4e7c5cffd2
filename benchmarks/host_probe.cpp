// Linked into a generated gtest program, it stands between the cases and the operator OPERATOR's registered functions.
// For each accepted call it prints the allocations of the first run, and the mean time of REPEATS more.
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <new>

#include "register/op_impl_registry.h"

namespace {
size_t allocations = 0;
standin::Functions real;

template <typename Stage, typename Run>
ge::graphStatus Measure(Stage stage, Run run)
{
    const size_t before = allocations;
    const ge::graphStatus status = run();
    const size_t made = allocations - before;
    if (status == ge::GRAPH_SUCCESS) {
        const auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < REPEATS; ++i) {
            run();
        }
        const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
        std::printf("@probe %s %zu %f\n", stage(), made, time.count() / std::max(REPEATS, 1));
    }
    return status;
}

template <typename ShapeAt>
bool HasUnknownDims(ShapeAt shapeAt)
{
    for (size_t index = 0; const gert::Shape* shape = shapeAt(index); ++index) {
        for (size_t axis = 0; axis < shape->GetDimNum(); ++axis) {
            if (shape->GetDim(axis) < 0) {
                return true;
            }
        }
    }
    return false;
}

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    // Dims and values are unknown only while a graph is compiled, and not at each launch.
    const auto stage = [context] {
        const bool isUnknown = HasUnknownDims([context](size_t index) { return context->GetInputShape(index); }) ||
                               HasUnknownDims([context](size_t index) { return context->GetOutputShape(index); });
        return isUnknown ? "unknown" : "inference";
    };
    return Measure(stage, [context] { return real.infer_shape(context); });
}

ge::graphStatus Tiling(gert::TilingContext* context)
{
    // The stand-in's record of what was set is not the operator's cost.
    context->keysSet.reserve(8);
    context->blockDimsSet.reserve(8);
    const bool isParsed = *context->GetCompileInfo<const void*>() != nullptr;
    return Measure([isParsed] { return isParsed ? "tiling" : "unparsed"; }, [context] {
        context->keysSet.clear();
        context->blockDimsSet.clear();
        return real.tiling(context);
    });
}

// This file is linked after the operator's, which have therefore registered.
[[maybe_unused]] const bool IS_INSTALLED = [] {
    const auto* registry = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry();
    auto* functions = const_cast<standin::Functions*>(registry->GetOpImpl(OPERATOR));
    real = *functions;
    functions->infer_shape = InferShape;
    functions->tiling = Tiling;
    return true;
}();
} // namespace

void* operator new(size_t size)
{
    ++allocations;
    if (void* memory = std::malloc(std::max<size_t>(size, 1))) {
        return memory;
    }
    throw std::bad_alloc();
}

void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
