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

template <typename Run>
ge::graphStatus Measure(const char* stage, Run run)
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
        std::printf("@probe %s %zu %f\n", stage, made, time.count() / std::max(REPEATS, 1));
    }
    return status;
}

// Dims and values are unknown only while a graph is compiled, and not at each launch.
bool HasUnknowns(const gert::InferShapeContext& context)
{
    bool found = false;
    for (size_t input = 0; const gert::Shape* shape = context.GetInputShape(input); ++input) {
        for (size_t axis = 0; axis < shape->GetDimNum(); ++axis) {
            found = found || shape->GetDim(axis) < 0;
        }
    }
    for (size_t port = 0; port < 64; ++port) {
        const gert::Tensor* tensor = real.dataInputs >> port & 1 ? context.GetOptionalInputTensor(port) : nullptr;
        found = found || (tensor != nullptr && tensor->GetShapeSize() > 0 && tensor->GetAddr() == nullptr);
    }
    return found;
}

ge::graphStatus InferShape(gert::InferShapeContext* context)
{
    return Measure(HasUnknowns(*context) ? "unknown" : "inference", [context] { return real.infer_shape(context); });
}

ge::graphStatus Tiling(gert::TilingContext* context)
{
    // The stand-in's record of what was set is not the operator's cost.
    context->keysSet.reserve(8);
    context->blockDimsSet.reserve(8);
    const bool isParsed = *context->GetCompileInfo<const void*>() != nullptr;
    return Measure(isParsed ? "tiling" : "unparsed", [context] {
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
