// Stands for the ACLNN project's aclnn_common.h. Its ACLNN_CMD writes its arguments to the file that ACLNN_CMD_LOG
// names, one a line, and zeroes the last ACLNN_CMD_OUTPUTS of them. Like the real one it takes only lvalues, calls a
// function named `call`, and needs a tensor in the first argument that can hold one.
#ifndef ACLNN_COMMON_MOCK_H
#define ACLNN_COMMON_MOCK_H

#include <cstdlib>
#include <fstream>
#include <vector>

#include <ATen/ATen.h>

struct aclFloatArray {
    std::vector<float> items;
};

inline aclFloatArray* aclCreateFloatArray(const float* items, uint64_t count)
{
    return new aclFloatArray{{items, items + count}};
}

inline int aclDestroyFloatArray(const aclFloatArray* array)
{
    delete array;
    return 0;
}

// When the stream is awaited, the kernel fills each handle's tensor, and sets its first dim to ACLNN_CMD_KEPT.
struct aclTensor {
    at::Tensor tensor;
    mutable std::vector<int64_t> dims;
};

inline std::vector<const aclTensor*> pending;

inline aclTensor* ConvertType(const at::Tensor& tensor) { return new aclTensor{tensor, tensor.sizes().vec()}; }
inline void Release(aclTensor* handle) { delete handle; }

struct aclTensorList {
    std::vector<at::Tensor> tensors;
};

inline aclTensorList* ConvertType(const at::TensorList& tensors) { return new aclTensorList{tensors.vec()}; }

namespace c10_npu {
struct NPUStream {
    void synchronize() const
    {
        for (const aclTensor* handle : std::exchange(pending, {})) {
            handle->tensor.copy_(at::arange(handle->tensor.numel()).view(handle->dims));
            handle->dims[0] = std::atoi(std::getenv("ACLNN_CMD_KEPT"));
        }
    }
};

inline NPUStream getCurrentNPUStream(c10::DeviceIndex) { return {}; }
} // namespace c10_npu

inline int aclGetViewShape(const aclTensor* handle, int64_t** dims, uint64_t* rank)
{
    *rank = handle->dims.size();
    *dims = new int64_t[*rank];
    std::copy(handle->dims.begin(), handle->dims.end(), *dims);
    return 0;
}

inline void* GetOpApiFuncAddr(const std::string& name)
{
    return name == "aclGetViewShape" ? reinterpret_cast<void*>(&aclGetViewShape) : nullptr;
}

inline const char* aclrtGetSocName() { return std::getenv("ACLNN_CMD_CHIP"); }

template <typename T>
constexpr bool IS_PASSED_AS_IT_IS = std::is_same_v<T, int64_t> || std::is_same_v<T, double> ||
                                    std::is_same_v<T, bool> || std::is_same_v<T, const char*>;

// Only the exact types that the real one converts, or that an aclnn function takes, compile.
template <typename T>
void Show(std::ostream& log, const T& value)
{
    if constexpr (std::is_same_v<T, at::Tensor>) {
        log << value.scalar_type() << value.sizes();
    } else if constexpr (std::is_same_v<T, c10::optional<at::Tensor>> ||
                         std::is_same_v<T, c10::optional<at::IntArrayRef>>) {
        value ? Show(log, *value) : void(log << "null");
    } else if constexpr (std::is_same_v<T, at::TensorList>) {
        for (const at::Tensor& tensor : value) {
            Show(log, tensor);
            log << ";";
        }
    } else if constexpr (std::is_same_v<T, const aclTensor*>) {
        Show(log << "handle ", value->tensor);
        pending.push_back(value);
    } else if constexpr (std::is_same_v<T, aclTensorList*>) {
        Show(log << "handle ", at::TensorList(value->tensors));
        delete value;
    } else if constexpr (std::is_same_v<T, const aclFloatArray*>) {
        log << at::ArrayRef<float>(value->items);
    } else {
        static_assert(IS_PASSED_AS_IT_IS<T> || std::is_same_v<T, at::IntArrayRef> ||
                      std::is_same_v<T, at::ArrayRef<bool>>);
        log << value;
    }
}

template <typename T>
c10::optional<at::TensorList> TensorsIn(const T& value)
{
    if constexpr (std::is_same_v<T, at::Tensor> || std::is_same_v<T, at::TensorList>) {
        return at::TensorList(value);
    }
    return c10::nullopt;
}

template <typename... T>
void call(const char* name, T&... arguments)
{
    const std::vector<c10::optional<at::TensorList>> tensors = {TensorsIn(arguments)...};
    const auto first = std::find_if(tensors.begin(), tensors.end(), [](const auto& each) { return each.has_value(); });
    TORCH_CHECK(first != tensors.end() && !(*first)->empty(), "ACLNN_CMD finds no device");
    const char* outputs = std::getenv("ACLNN_CMD_OUTPUTS");
    for (auto each = tensors.end() - (outputs != nullptr ? std::atoi(outputs) : 0); each != tensors.end(); ++each) {
        for (const at::Tensor& tensor : each->value_or(at::TensorList())) {
            tensor.zero_();
        }
    }
    std::ofstream log(std::getenv("ACLNN_CMD_LOG"));
    log << name << "\n";
    ((Show<std::remove_const_t<T>>(log, arguments), log << "\n"), ...);
}

#define GET_OP_API_FUNC(name) &name
#define ACLNN_CMD(name, ...) call(#name, __VA_ARGS__)

#endif
