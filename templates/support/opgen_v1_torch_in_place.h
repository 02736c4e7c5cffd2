// Autograd for a PyTorch operator that writes to its inputs.
#ifndef OPGEN_V1_TORCH_IN_PLACE_H
#define OPGEN_V1_TORCH_IN_PLACE_H

#include <torch/csrc/autograd/VariableTypeUtils.h>
#include <torch/csrc/autograd/custom_function.h>

#include "opgen_v1_torch.h"

namespace opgen_v1 {
namespace {
// Autograd tells by its version that a tensor which it saved has been written to since.
inline void RaiseVersions(at::TensorList tensors)
{
    for (const at::Tensor& tensor : tensors) {
        tensor.unsafeGetTensorImpl()->bump_version();
    }
}

// The history of a tensor that the operator wrote.
struct Overwritten : torch::autograd::Function<Overwritten> {
    static at::Tensor forward(torch::autograd::AutogradContext* context, const at::Tensor& tensor, at::TensorList,
                              const std::string& name)
    {
        context->saved_data["name"] = name;
        context->mark_dirty({tensor});
        return tensor;
    }
    static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                   torch::autograd::variable_list)
    {
        TORCH_CHECK(false, "derivative for ", context->saved_data["name"].toStringRef(), " is not implemented");
    }
};

inline std::vector<at::Tensor> FloatTensors(const c10::IValue& value)
{
    std::vector<at::Tensor> tensors;
    value.visit([&tensors](const c10::IValue& item) {
        if (item.isTensor() && item.toTensor().defined() &&
            (item.toTensor().is_floating_point() || item.toTensor().is_complex())) {
            tensors.push_back(item.toTensor());
        }
        return false;
    });
    return tensors;
}

// PyTorch's own kernel gives a history only to returned tensors, so gradients would flow past a write in place.
inline void RunWithoutFormula(const c10::OperatorHandle& op, c10::DispatchKeySet keys, torch::jit::Stack* stack)
{
    const std::vector<c10::Argument>& arguments = op.schema().arguments();
    std::vector<at::Tensor> sources;
    std::vector<at::Tensor> written;
    for (size_t i = 0; i < arguments.size(); ++i) {
        for (const at::Tensor& tensor : FloatTensors(torch::jit::peek(*stack, i, arguments.size()))) {
            if ((at::GradMode::is_enabled() && tensor.requires_grad()) || tensor._fw_grad(0).defined()) {
                sources.push_back(tensor);
            }
            if (arguments[i].alias_info() != nullptr) {
                written.push_back(tensor);
            }
        }
    }
    torch::autograd::check_inplace(written, !sources.empty());
    {
        const at::AutoDispatchBelowAutograd below;
        op.redispatchBoxed(keys & c10::after_autograd_keyset, stack);
    }
    for (const c10::IValue& result : torch::jit::last(*stack, op.schema().returns().size())) {
        const std::vector<at::Tensor> tensors = FloatTensors(result);
        written.insert(written.end(), tensors.begin(), tensors.end());
    }
    const std::string& name = op.schema().name();
    for (size_t i = 0; !sources.empty() && i < written.size(); ++i) {
        Overwritten::apply(written[i], at::TensorList(sources), name.substr(name.rfind(':') + 1));
    }
}

inline torch::CppFunction NoFormula()
{
    return torch::CppFunction::makeFromBoxedFunction<&RunWithoutFormula>();
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TORCH_IN_PLACE_H
