// Outputs of a PyTorch operator whose shapes the kernel decides.
#ifndef OPGEN_V1_TORCH_RESIZED_H
#define OPGEN_V1_TORCH_RESIZED_H

#include "opgen_v1_torch.h"

namespace opgen_v1 {
namespace {
// An aclTensor that outlives the launch, since opbase leaves the kernel's shape in it. ACLNN_CMD destroys the handles
// that it makes itself, but passes a pointer to a const one through.
inline std::shared_ptr<const aclTensor> KeptHandle(const at::Tensor& tensor)
{
    return std::shared_ptr<aclTensor>(ConvertType(tensor), [](aclTensor* handle) { Release(handle); });
}

// Waits for the kernel, which the launch has only queued, and gives the tensor the shape that the kernel reported. The
// tensor keeps the memory of its max_shape.
inline void Shrink(const at::Tensor& tensor, const aclTensor* handle)
{
    using GetViewShape = int (*)(const aclTensor*, int64_t**, uint64_t*);
    static const auto getViewShape = reinterpret_cast<GetViewShape>(GetOpApiFuncAddr("aclGetViewShape"));
    c10_npu::getCurrentNPUStream(tensor.device().index()).synchronize();
    int64_t* dims = nullptr;
    uint64_t rank = 0;
    TORCH_CHECK(getViewShape != nullptr && getViewShape(handle, &dims, &rank) == 0, "aclGetViewShape failed");
    const std::unique_ptr<int64_t[]> owner(dims);
    const at::IntArrayRef shape(dims, rank);
    TORCH_CHECK(c10::multiply_integers(shape) <= tensor.numel(), "the kernel reports the shape ", shape,
                ", but the output's max_shape is ", tensor.sizes());
    tensor.resize_(shape);
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TORCH_RESIZED_H
