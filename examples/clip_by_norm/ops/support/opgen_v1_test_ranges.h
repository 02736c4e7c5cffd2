// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Runs a case whose inputs have ranges through an operator's registered InferShapeRange function.
#ifndef OPGEN_V1_TEST_RANGES_H
#define OPGEN_V1_TEST_RANGES_H

#include "opgen_v1_test_inference.h"

#include "base/context_builder/op_infer_shape_range_context_builder.h"

namespace opgen_v1 {
namespace test {
namespace {
inline bool HasRanges(SpecTensors tensors)
{
    for (const SpecTensor& tensor : tensors) {
        for (const SpecDim& dim : tensor.dims) {
            if (dim.isRange) {
                return true;
            }
        }
    }
    return false;
}

inline void ExpectEnd(const gert::Shape* shape, const SpecTensor& output, End end)
{
    ASSERT_NE(shape, nullptr);
    std::vector<int64_t> dims;
    for (size_t axis = 0; axis < shape->GetDimNum(); ++axis) {
        dims.push_back(shape->GetDim(axis));
    }
    std::vector<int64_t> expected = DimsOf(output, end);
    if (expected == std::vector<int64_t>{-2}) {
        expected.clear(); // an unknown rank has no ranges
    }
    EXPECT_EQ(dims, expected) << (end == &SpecDim::least ? "the minima of " : "the maxima of ") << output.port;
}

template <typename Case>
void CheckRanges(const Signature& op, const Case& test, ge::graphStatus (*infer)(gert::InferShapeRangeContext*))
{
    Constants constants;
    std::list<gert::Tensor> ends;
    std::list<gert::Range<gert::Tensor>> ranges;
    std::vector<gert::Range<gert::Tensor>*> inputs;
    for (const SpecTensor& input : test.inputs) {
        const gert::StorageFormat format(input.format, input.format, {});
        const auto at = [&](End end) {
            return &ends.emplace_back(ShapeOf(input, end), format, gert::kOnHost, input.dtype, constants.DataOf(input));
        };
        inputs.push_back(&ranges.emplace_back(at(&SpecDim::least), at(&SpecDim::most)));
    }
    gert::OpInferShapeRangeContextBuilder builder;
    builder.OpType(op.type).OpName(test.name);
    builder.IOInstanceNum(CountInstances(op.inputs, test.inputs), CountInstances(op.outputs, test.outputs));
    builder.InputTensorsRange(inputs);
    size_t index = 0;
    for (const SpecTensor& output : test.outputs) {
        builder.OutputTensorDesc(index++, output.dtype, output.format, output.format);
    }
    AppendAttrs(builder, test.attrs);
    auto holder = builder.Build();
    gert::InferShapeRangeContext* context = holder.GetContext();
    ASSERT_NE(context, nullptr);

    const bool accepted = test.verdict == ACCEPTED;
    ASSERT_EQ(infer(context), accepted ? ge::GRAPH_SUCCESS : ge::GRAPH_FAILED) << "from range inference";
    for (index = 0; accepted && index < test.outputs.size() - test.unstatedShapes; ++index) {
        const gert::Range<gert::Shape>* range = context->GetOutputShapeRange(index);
        ASSERT_NE(range, nullptr);
        ExpectEnd(range->GetMin(), test.outputs.begin()[index], &SpecDim::least);
        ExpectEnd(range->GetMax(), test.outputs.begin()[index], &SpecDim::most);
    }
}
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_RANGES_H
