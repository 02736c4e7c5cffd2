// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Runs a case through an operator's dtype inference.
#ifndef OPGEN_V1_TEST_INFER_DTYPE_H
#define OPGEN_V1_TEST_INFER_DTYPE_H

#include "opgen_v1_test_inference.h"

#include "base/context_builder/op_infer_datatype_context_builder.h"

namespace opgen_v1 {
namespace test {
namespace {
template <typename Case>
void CheckDtypes(const Signature& op, const Case& test, ge::graphStatus (*infer)(gert::InferDataTypeContext*))
{
    gert::OpInferDataTypeContextBuilder builder;
    builder.OpType(op.type).OpName(test.name);
    builder.IOInstanceNum(CountInstances(op.inputs, test.inputs), CountInstances(op.outputs, test.outputs));
    size_t index = 0;
    for (const SpecTensor& input : test.inputs) {
        builder.InputTensorDesc(index++, input.dtype, input.format, input.format);
    }
    index = 0;
    for (const SpecTensor& output : test.outputs) {
        builder.OutputTensorDesc(index++, output.format, output.format);
    }
    AppendAttrs(builder, test.attrs);
    auto holder = builder.Build();
    gert::InferDataTypeContext* context = holder.GetContext();
    ASSERT_NE(context, nullptr);
    for (index = 0; index < test.outputs.size(); ++index) {
        for (const SpecTensor& given : test.givenDtypes) {
            if (std::strcmp(given.port, test.outputs.begin()[index].port) == 0) {
                context->SetOutputDataType(index, given.dtype);
            }
        }
    }

    const bool refused = test.verdict == DTYPES_REFUSED;
    const ge::graphStatus status = infer(context);
    ASSERT_EQ(status, refused ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS) << "from dtype inference";
    for (index = 0; !refused && index < test.outputs.size(); ++index) {
        const SpecTensor& output = test.outputs.begin()[index];
        EXPECT_EQ(context->GetOutputDataType(index), output.dtype) << "the dtype of " << output.port;
    }
}
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_INFER_DTYPE_H
