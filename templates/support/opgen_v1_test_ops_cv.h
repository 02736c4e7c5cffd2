// What is particular to the unit test harness of ops-cv.
#ifndef OPGEN_V1_TEST_OPS_CV_H
#define OPGEN_V1_TEST_OPS_CV_H

#include "opgen_v1_test_calls.h"

#include "any_value.h"
#include "exe_graph/runtime/tiling_context.h"

namespace opgen_v1 {
namespace test {
namespace {
struct OpsCv {
    using AnyValue = Ops::Cv::AnyValue;

    template <typename Holder>
    static gert::TilingContext* ContextOf(Holder& holder)
    {
        return holder.GetContext();
    }
};
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_OPS_CV_H
