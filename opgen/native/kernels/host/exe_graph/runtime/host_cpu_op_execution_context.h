// A stand-in for the context of a Host CPU operator, after GE's API reference.
#pragma once

#include <cstdlib>
#include <cstring>

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/tensor.h"

namespace gert {
class HostCpuOpExecutionContext : public ExtendedKernelContext {
public:
    using ExtendedKernelContext::ExtendedKernelContext;

    const Tensor* GetInputTensor(size_t index) const { return node_.Input(index); }
    const Tensor* GetRequiredInputTensor(size_t irIndex) const { return node_.InputAt(irIndex, 0); }
    const Tensor* GetOptionalInputTensor(size_t irIndex) const { return node_.InputAt(irIndex, 0); }
    const Tensor* GetDynamicInputTensor(size_t irIndex, size_t index) const { return node_.InputAt(irIndex, index); }
    const Tensor* GetOutputTensor(size_t index) const { return node_.Output(index); }

    Tensor* MallocOutputTensor(size_t index, const StorageShape& shape, const StorageFormat& format, ge::DataType dtype)
    {
        const size_t size = ByteSize(shape, dtype);
        Tensor* output = node_.Output(index);
        void* bytes = output == nullptr ? nullptr : allocate(size);
        if (bytes == nullptr) {
            return nullptr;
        }
        *output = Tensor(shape, format, kOnHost, dtype, bytes);
        return output;
    }

    Tensor* MakeOutputRefInput(size_t outputIndex, size_t inputIndex)
    {
        Tensor* output = node_.Output(outputIndex);
        Tensor* input = node_.Input(inputIndex);
        if (output == nullptr || input == nullptr) {
            return nullptr;
        }
        *output = Tensor(input->GetShape(), input->GetFormat(), kOnHost, input->GetDataType(), input->GetAddr());
        return output;
    }

    // The rest is the stand-in's own.
    static size_t ByteSize(const StorageShape& shape, ge::DataType dtype)
    {
        return static_cast<size_t>(shape.GetStorageShape().GetShapeSize()) * ge::GetSizeByDataType(dtype);
    }

    // Fresh memory holds a pattern, so that an element which is never written shows.
    void* (*allocate)(size_t) = [](size_t size) {
        void* bytes = std::malloc(size);
        return bytes == nullptr ? nullptr : std::memset(bytes, 0xA5, size);
    };
};
} // namespace gert
