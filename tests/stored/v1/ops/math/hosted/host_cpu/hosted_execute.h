/**
 * An example licence.
 */

// Started by opgen from specs/hosted.yaml. This file is yours: opgen will not write it again.

#ifndef HOSTED_EXECUTE_H_
#define HOSTED_EXECUTE_H_

#include <string>

#include "graph/custom_op.h"

namespace {
namespace HostedHostCpu {
// opgen could not write this function: `y` has no `value`.
// Gives the reason to refuse the call, or nothing. The call already fits a row and meets the spec's checks.
// The outputs are allocated: context->GetOutputTensor(index) has each one's shape, dtype and address.
inline std::string Compute([[maybe_unused]] gert::HostCpuOpExecutionContext* context)
{
    const gert::Tensor* x = context->GetRequiredInputTensor(0);
    auto* y = static_cast<float*>(const_cast<void*>(context->GetOutputTensor(0)->GetAddr()));
    for (int64_t i = 0; i < x->GetShapeSize(); ++i) {
        y[i] = x->GetData<float>()[i] * 2;
    }
    return "";
}
} // namespace HostedHostCpu
} // namespace

#endif // HOSTED_EXECUTE_H_
