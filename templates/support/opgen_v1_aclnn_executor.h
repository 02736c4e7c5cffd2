// What an aclnn function asks of its executor around the kernel: views, copies and lists. Null or false is a failure.
#ifndef OPGEN_V1_ACLNN_EXECUTOR_H
#define OPGEN_V1_ACLNN_EXECUTOR_H

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "aclnn_kernels/contiguous.h"
#include "opdev/make_op_executor.h"
#include "opdev/op_dfx.h"
#include "opdev/op_executor.h"

namespace opgen_v1 {
namespace {
// Whether the list is there, and none of its tensors is null.
inline bool IsWhole(const aclTensorList* list)
{
    return list != nullptr && std::count(list->GetData(), list->GetData() + list->Size(), nullptr) == 0;
}

// The list of what `make` gives for each index.
template <typename Make>
const aclTensorList* MakeList(size_t count, aclOpExecutor* executor, Make make)
{
    std::vector<const aclTensor*> tensors;
    for (size_t i = 0; i < count; ++i) {
        tensors.push_back(make(i));
        if (tensors.back() == nullptr) {
            return nullptr;
        }
    }
    return executor->AllocTensorList(tensors.data(), tensors.size());
}

inline const aclTensorList* ContiguousList(const aclTensorList* list, aclOpExecutor* executor)
{
    return MakeList(list->Size(), executor, [&](size_t i) { return l0op::Contiguous((*list)[i], executor); });
}

inline const aclTensor* Relabel(aclTensor* view, op::Format format)
{
    if (view != nullptr) {
        view->SetViewFormat(format);
        view->SetOriginalFormat(format);
        view->SetStorageFormat(format);
    }
    return view;
}

// A view of a contiguous tensor that has the same data and another format. The tensor itself must keep its format.
inline const aclTensor* WithFormat(const aclTensor* tensor, op::Format format, aclOpExecutor* executor)
{
    if (tensor->GetStorageFormat() == format) {
        return tensor;
    }
    return Relabel(executor->CreateView(tensor, tensor->GetViewShape(), tensor->GetViewOffset()), format);
}

inline const aclTensorList* WithFormat(const aclTensorList* list, op::Format format, aclOpExecutor* executor)
{
    return MakeList(list->Size(), executor, [&](size_t i) { return WithFormat((*list)[i], format, executor); });
}

// A view for a kernel that takes strides. Only through it does tiling see the shape and the strides that the caller
// gave.
inline const aclTensor* WithStrides(const aclTensor* tensor, op::Format format, aclOpExecutor* executor)
{
    aclTensor* view = executor->CreateView(
        tensor, tensor->GetViewShape(), tensor->GetStorageShape(), tensor->GetViewStrides(), tensor->GetViewOffset());
    return format == ge::FORMAT_ND ? view : Relabel(view, format);
}

inline const aclTensorList* WithStrides(const aclTensorList* list, op::Format format, aclOpExecutor* executor)
{
    return MakeList(list->Size(), executor, [&](size_t i) { return WithStrides((*list)[i], format, executor); });
}

// The executor's own copy of a list attr or of its default. The caller's may be gone by the second phase.
inline const aclIntArray* Keep(const aclIntArray* given, std::initializer_list<int64_t> otherwise,
                               aclOpExecutor* executor)
{
    return given != nullptr ? executor->AllocIntArray(given->GetData(), given->Size())
                            : executor->AllocIntArray(otherwise.begin(), otherwise.size());
}

inline const aclFloatArray* Keep(const aclFloatArray* given, std::initializer_list<float> otherwise,
                                 aclOpExecutor* executor)
{
    return given != nullptr ? executor->AllocFloatArray(given->GetData(), given->Size())
                            : executor->AllocFloatArray(otherwise.begin(), otherwise.size());
}

inline const aclBoolArray* Keep(const aclBoolArray* given, std::initializer_list<bool> otherwise,
                                aclOpExecutor* executor)
{
    return given != nullptr ? executor->AllocBoolArray(given->GetData(), given->Size())
                            : executor->AllocBoolArray(otherwise.begin(), otherwise.size());
}

// Queues a copy of the kernel's result into the caller's tensor `out`, which may be strided or absent.
inline bool CopyOut(const aclTensor* result, const aclTensor* out, aclOpExecutor* executor)
{
    if (out == nullptr || out == result || out->IsEmpty()) {
        return true;
    }
    // ViewCopy refuses a result that is neither ND nor of the output's format.
    if (result->GetStorageFormat() != ge::FORMAT_ND) {
        result = WithFormat(result, out->GetStorageFormat(), executor);
    }
    return result != nullptr && l0op::ViewCopy(result, out, executor) != nullptr;
}

inline bool CopyOut(const aclTensorList* results, const aclTensorList* outs, aclOpExecutor* executor)
{
    for (uint64_t i = 0; i < outs->Size(); ++i) {
        if (!CopyOut((*results)[i], (*outs)[i], executor)) {
            return false;
        }
    }
    return true;
}

// Ends the first phase, and hands the executor to the caller.
inline aclnnStatus Finish(UniqueExecutor& owner, uint64_t* workspaceSize, aclOpExecutor** executor)
{
    *workspaceSize = owner->GetWorkspaceSize();
    owner.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}

inline aclnnStatus FinishWithoutKernel(UniqueExecutor& owner, uint64_t* workspaceSize, aclOpExecutor** executor)
{
    *workspaceSize = 0;
    owner.ReleaseTo(executor);
    return ACLNN_SUCCESS;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_ACLNN_EXECUTOR_H
