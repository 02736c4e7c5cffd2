// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// An operator in PyTorch: its arguments as rules see them, its outputs, and what ACLNN_CMD needs of both.
//
// Include the project's aclnn_common.h first, or else opgen_v1_torch_launch.h.
#ifndef OPGEN_V1_TORCH_H
#define OPGEN_V1_TORCH_H

#include <memory>
#include <tuple>

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <torch/csrc/autograd/autograd_not_implemented_fallback.h>
#include <torch/library.h>

#include "opgen_v1_arguments.h"
#include "opgen_v1_torch_dtypes.h"

namespace opgen_v1 {
namespace {
// An optional tensor as a list of one or none.
inline at::TensorList Present(const c10::optional<at::Tensor>& tensor)
{
    return tensor && tensor->defined() ? at::TensorList(*tensor) : at::TensorList();
}

inline PortTensors ReadIntegerList(const c10::optional<at::IntArrayRef>& items, int64_t dtype)
{
    return items ? IntegersAsTensor(items->data(), items->size(), dtype) : PortTensors(UNKNOWN);
}

template <typename T, typename Item>
Tuple<T> ReadList(at::ArrayRef<Item> items)
{
    return TupleOf<T>(items.data(), items.size());
}

// Each member raises c10::Error, with the operator's name, for a call that it refuses.
class TorchOperator {
public:
    explicit TorchOperator(const char* name, std::initializer_list<TorchDtype> laterDtypes = {})
        : name_(name), dtypes_(std::begin(PASSABLE_DTYPES), std::end(PASSABLE_DTYPES))
    {
        dtypes_.insert(dtypes_.end(), laterDtypes);
    }

    int64_t GeDtype(at::ScalarType type) const
    {
        const auto matches = [type](const TorchDtype& each) { return each.type == type; };
        const auto found = std::find_if(dtypes_.begin(), dtypes_.end(), matches);
        TORCH_CHECK(found != dtypes_.end(), name_, " does not accept ", type);
        return found->dtype;
    }

    int64_t GeDtype(c10::optional<at::ScalarType> type, int64_t otherwise) const
    {
        return type ? GeDtype(*type) : otherwise;
    }

    at::ScalarType ScalarTypeOf(int64_t dtype) const
    {
        const auto matches = [dtype](const TorchDtype& each) { return each.dtype == dtype; };
        const auto found = std::find_if(dtypes_.begin(), dtypes_.end(), matches);
        TORCH_CHECK(found != dtypes_.end(), name_, ": PyTorch has no dtype for ", DtypeText(dtype));
        return found->type;
    }

    // Reads tensors with plain numbers for sizes, which fixes a size that torch.compile keeps open.
    // TorchInference::Read keeps it open.
    PortTensors ReadTensors(at::TensorList list, int64_t format = ND_FORMAT) const
    {
        PortTensors tensors;
        for (const at::Tensor& tensor : list) {
            tensors.Append(TensorOf(tensor.sizes(), tensor.sizes().size(), GeDtype(tensor.scalar_type()), format));
        }
        return tensors;
    }

    void Infer(ArgumentCall& call, ArgumentCall::Rules dtypes, ArgumentCall::Rules shapes = nullptr) const
    {
        call.Infer(dtypes, shapes);
        RaiseIfRefused(call);
    }

    void RaiseIfRefused(const Call& call) const { TORCH_CHECK(!call.Refused(), name_, ": ", call.Why().Sentence()); }

    at::Device DeviceOf(at::TensorList tensors, const char* port) const
    {
        TORCH_CHECK(!tensors.empty(), name_, ": ", port, " must hold a tensor");
        return tensors.front().device();
    }

    std::vector<at::Tensor> Allocate(const InferredOutput& output, at::Device device) const
    {
        std::vector<at::Tensor> tensors;
        for (size_t i = 0; i < output.shapes.size(); ++i) {
            tensors.push_back(at::empty(output.shapes[i], at::device(device).dtype(ScalarTypeOf(output.dtypes[i]))));
        }
        return tensors;
    }

    // Refuses tensors on another device, since aclnn would hand any address to the kernel.
    void CheckDevices(at::Device device, std::initializer_list<at::TensorList> ports) const
    {
        for (const at::TensorList& tensors : ports) {
            for (const at::Tensor& tensor : tensors) {
                const at::Device own = tensor.device();
                TORCH_CHECK(own == device, name_, ": the tensors are on both ", device, " and ", own);
            }
        }
    }

    void CheckContiguous(at::TensorList tensors, const char* port) const
    {
        for (const at::Tensor& tensor : tensors) {
            TORCH_CHECK(tensor.is_contiguous(), name_, ": ", port, " is written in place, and must be contiguous");
        }
    }

    // ACLNN_CMD's table of dtypes ends at bfloat16, and would pass a later one off as float32.
    void CheckPassable(at::Device device, std::initializer_list<at::TensorList> ports) const
    {
        CheckDevices(device, ports);
        for (const at::TensorList& tensors : ports) {
            for (const at::Tensor& tensor : tensors) {
                const at::ScalarType type = tensor.scalar_type();
                TORCH_CHECK(type <= at::ScalarType::BFloat16, name_, ": ACLNN_CMD cannot pass a tensor of ", type);
            }
        }
    }

#ifdef GET_OP_API_FUNC
    // ACLNN_CMD does not convert lists of floats.
    std::shared_ptr<aclFloatArray> ToFloatArray(at::ArrayRef<float> items) const
    {
        static const auto create = GET_OP_API_FUNC(aclCreateFloatArray);
        static const auto destroy = GET_OP_API_FUNC(aclDestroyFloatArray);
        TORCH_CHECK(create != nullptr && destroy != nullptr, name_, ": the aclnn library is not loaded");
        return {create(items.data(), items.size()), destroy};
    }
#endif

    // PyTorch's default only warns in backward(), and leaves the operator out of the gradients. With `kernel` it raises
    // instead. A formula wins, whether it is registered earlier or later.
    void RefuseBackward(torch::Library& library, const std::string& space,
                        torch::CppFunction kernel = torch::autograd::autogradNotImplementedFallback()) const
    {
        const auto op = c10::Dispatcher::singleton().findSchemaOrThrow((space + "::" + name_).c_str(), "");
        if (!op.hasKernelForDispatchKey(c10::DispatchKey::Autograd)) {
            library.impl(name_, c10::DispatchKey::Autograd, std::move(kernel));
        }
    }

private:
    const char* name_;
    std::vector<TorchDtype> dtypes_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TORCH_H
