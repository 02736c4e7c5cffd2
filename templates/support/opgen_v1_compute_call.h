// A call for which the host's CPU computes the spec's value: in a Host CPU operator, or to judge an example's kernel.
#ifndef OPGEN_V1_COMPUTE_CALL_H
#define OPGEN_V1_COMPUTE_CALL_H

#include <vector>
#include "opgen_v1_context.h"

namespace opgen_v1 {
namespace {

template <typename Context>
class ComputeCall : public ContextCall<Int, Context> {
public:
    using ContextCall<Int, Context>::ContextCall;

    // Puts the result of a rule into a parameter of the computation.
    template <typename T>
    void Store(T& parameter, const char* name, const Scalar<T>& result)
    {
        parameter = this->Concrete(result, "the parameter", name);
    }

    void Store(std::vector<int64_t>& parameter, const char* name, const Tuple<Int>& result)
    {
        this->Concrete(Len<Int>(result), "the parameter", name);
        for (const Int& item : result) {
            parameter.push_back(this->Concrete(item, "the parameter", name));
        }
    }
};

} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_COMPUTE_CALL_H
