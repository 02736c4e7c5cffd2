// The unit test harnesses of the operator repos.
#ifndef STANDIN_HARNESS_H
#define STANDIN_HARNESS_H

#include <functional>

#include "standin/builders.h"

namespace standin {
struct AnyValue {
    template <typename T>
    static AnyValue CreateFrom(const T& value);

    std::function<void(gert::RuntimeAttrs&)> append;
};
} // namespace standin

namespace Ops::Math {
using standin::AnyValue;
} // namespace Ops::Math

namespace Ops::NN {
using standin::AnyValue;
} // namespace Ops::NN

namespace Ops::Cv {
using standin::AnyValue;
} // namespace Ops::Cv

namespace Ops::Transformer {
using standin::AnyValue;
} // namespace Ops::Transformer

namespace gert {
struct InfershapeContextPara {
    struct TensorDescription {
        TensorDescription(const StorageShape& shape, ge::DataType dtype, ge::Format format, bool isConstant = false,
                          void* data = nullptr);
        Tensor tensor;
    };

    struct OpAttr {
        OpAttr(const std::string& name, const standin::AnyValue& given);
        standin::AnyValue value;
    };

    using Tensors = std::vector<TensorDescription>;
    using Counts = std::vector<uint32_t>;

    // Without counts, each tensor is a port of its own.
    InfershapeContextPara(const std::string& type, const Tensors& inputs, const Tensors& outputs,
                          const std::vector<OpAttr>& attrs = {}, const Counts& inputCounts = {},
                          const Counts& outputCounts = {});
    ~InfershapeContextPara();

    standin::Node node;
};

// Only ops-nn has it. Like the real one, it ignores IrInstanceNum and the ranges given for outputs.
class InferShapeRangeContextFaker : public OpInferShapeRangeContextBuilder {
public:
    using Self = InferShapeRangeContextFaker;
    Self& SetOpType(const std::string& type);
    Self& NodeIoNum(size_t inputs, size_t outputs);
    Self& IrInstanceNum(const std::vector<uint32_t>&) { return *this; }
    Self& NodeInputTd(int32_t index, ge::DataType dtype, ge::Format origin, ge::Format storage);
    Self& NodeOutputTd(int32_t index, ge::DataType dtype, ge::Format origin, ge::Format storage);
    Self& NodeAttrs(const std::vector<std::pair<std::string, standin::AnyValue>>& attrs);
    Self& InputShapeRanges(const std::vector<Range<Shape>*>& ranges);
    Self& OutputShapeRanges(const std::vector<Range<Shape>*>&) { return *this; }
};
} // namespace gert

// Runs the registered InferShape function, and compares as many output shapes as are given.
void ExecuteTestCase(gert::InfershapeContextPara& call, ge::graphStatus expectedStatus = ge::GRAPH_FAILED,
                     const std::vector<std::vector<int64_t>>& expectedShapes = {});

#endif
