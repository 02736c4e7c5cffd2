// Runs a case through an operator's registered shape inference, or its range inference.
#ifndef OPGEN_V1_TEST_INFERSHAPE_H
#define OPGEN_V1_TEST_INFERSHAPE_H

#include "opgen_v1_test_ranges.h"

#include "base/registry/op_impl_space_registry_v2.h"
#if __has_include("infer_shape_case_executor.h") // as ops-transformer names it
#include "infer_shape_case_executor.h"
#else
#include "infershape_case_executor.h"
#endif

namespace opgen_v1 {
namespace test {
namespace {
template <typename Harness, typename Case>
void CheckShapesAt(const Signature& op, const Case& test, End end)
{
    Constants constants;
    std::vector<gert::InfershapeContextPara::TensorDescription> inputs;
    for (const SpecTensor& input : test.inputs) {
        inputs.emplace_back(ShapeOf(input, end), input.dtype, input.format, input.isConstant, constants.DataOf(input));
    }
    std::vector<gert::InfershapeContextPara::TensorDescription> outputs;
    std::vector<std::vector<int64_t>> expected;
    for (const SpecTensor& output : test.outputs) {
        outputs.emplace_back(gert::StorageShape(), output.dtype, output.format);
        expected.push_back(DimsOf(output, end));
    }
    expected.resize(expected.size() - test.unstatedShapes);
    std::vector<gert::InfershapeContextPara::OpAttr> opAttrs;
    ForEachAttr(test.attrs, [&opAttrs](const char* name, auto value) {
        opAttrs.emplace_back(name, Harness::AnyValue::CreateFrom(Passed(value)));
    });

    gert::InfershapeContextPara para(op.type, inputs, outputs, opAttrs,
                                     CountInstances(op.inputs, test.inputs),
                                     CountInstances(op.outputs, test.outputs));
    ExecuteTestCase(para, test.verdict == ACCEPTED ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED, expected);
}

template <typename Harness, typename Case>
void CheckShapes(const Signature& op, const Case& test)
{
    if (test.verdict != ACCEPTED && test.verdict != SHAPES_REFUSED) {
        return;
    }
    if (!HasRanges(test.inputs)) {
        return CheckShapesAt<Harness>(op, test, &SpecDim::size);
    }
    const auto* functions = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl(op.type);
    ASSERT_NE(functions, nullptr);
    if (functions->infer_shape_range != nullptr) {
        return CheckRanges(op, test, functions->infer_shape_range);
    }
    // Without a range function, GE infers the shapes of the minima and, unless that fails, of the maxima.
    CheckShapesAt<Harness>(op, test, &SpecDim::least);
    if (test.verdict == ACCEPTED) {
        CheckShapesAt<Harness>(op, test, &SpecDim::most);
    }
}
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_INFERSHAPE_H
