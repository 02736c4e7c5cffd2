// Reads nodes from standard input, and prints what an operator's InferShape and range inference give for each.
#include <iostream>

#include "register/op_impl_registry.h"

namespace driver {
template <typename T = int64_t>
T Next()
{
    T value{};
    std::cin >> value;
    return value;
}

template <typename T = int64_t>
std::vector<T> List()
{
    std::vector<T> items(Next<size_t>());
    for (T& item : items) {
        item = Next<T>();
    }
    return items;
}

gert::Tensor TensorOf(const std::vector<int64_t>& dims, int64_t dtype, int64_t format = ge::FORMAT_ND, void* data = nullptr)
{
    gert::StorageShape shape;
    for (int64_t dim : dims) {
        shape.MutableOriginShape().AppendDim(dim);
        shape.MutableStorageShape().AppendDim(dim);
    }
    const auto origin = static_cast<ge::Format>(format);
    return gert::Tensor(shape, gert::StorageFormat(origin, origin, {}), gert::kOnHost, ge::DataType(dtype), data);
}

void ReadAttr(gert::RuntimeAttrs& attrs)
{
    const std::string type = Next<std::string>();
    if (type == "list_list_int") {
        std::vector<std::vector<int64_t>> lists(Next<size_t>());
        for (auto& list : lists) {
            list = List();
        }
        attrs.Append(lists);
    } else if (type == "list_int") {
        attrs.Append(List());
    } else if (type == "string") {
        attrs.Append(Next<std::string>());
    } else if (type == "float") {
        attrs.Append(Next<float>());
    } else if (type == "bool") {
        attrs.Append(Next<bool>());
    } else {
        attrs.Append(Next());
    }
}

std::string Text(const gert::Shape& shape)
{
    std::string text = "[";
    for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
        text += (axis == 0 ? "" : ", ") + std::to_string(shape.GetDim(axis));
    }
    return text + "],";
}

template <typename Functions>
std::string Shapes(const Functions* op, standin::Node& node, const std::vector<gert::Tensor>& inputs)
{
    node.inputs = inputs;
    gert::InferShapeContext context(node);
    if (op->infer_shape(&context) != ge::GRAPH_SUCCESS) {
        return "None,";
    }
    std::string text;
    for (size_t index = 0; index < node.outputs.size(); ++index) {
        text += Text(*context.GetOutputShape(index));
    }
    return "[" + text + "],";
}

// The outputs' minima, then their maxima. Without a range function, it does what GE does.
template <typename Functions>
std::string Ranges(const Functions* op, standin::Node& node, const std::vector<gert::Tensor>& least)
{
    if (op->infer_shape_range == nullptr) {
        const std::string minima = Shapes(op, node, least);
        return minima + Shapes(op, node, node.largestInputs);
    }
    node.inputs = least;
    gert::InferShapeRangeContext context(node);
    if (op->infer_shape_range(&context) != ge::GRAPH_SUCCESS) {
        return "None,None,";
    }
    std::string minima;
    std::string maxima;
    for (size_t index = 0; index < node.outputs.size(); ++index) {
        minima += Text(*context.GetOutputShapeRange(index)->GetMin());
        maxima += Text(*context.GetOutputShapeRange(index)->GetMax());
    }
    return "[" + minima + "],[" + maxima + "],";
}

void Serve(const std::string& type)
{
    standin::Node node;
    std::vector<gert::Tensor> inputs;
    std::vector<gert::Tensor> least;
    std::vector<std::vector<int64_t>> constants;
    for (int64_t count : List()) {
        node.AddInput(count);
        while (count-- > 0) {
            const int64_t dtype = Next();
            const int64_t format = Next();
            constants.push_back(List());
            void* data = constants.back().empty() ? nullptr : constants.back().data();
            for (auto* tensors : {&inputs, &least, &node.largestInputs}) {
                tensors->push_back(TensorOf(List(), dtype, format, data));
            }
        }
    }
    for (int64_t count : List()) {
        node.AddOutput(count);
        node.outputs.insert(node.outputs.end(), count, TensorOf({}, Next()));
    }
    for (int64_t count = Next(); count > 0; --count) {
        ReadAttr(node.attrs);
    }
    const auto* op = gert::DefaultOpImplSpaceRegistryV2::GetInstance().GetSpaceRegistry()->GetOpImpl(type.c_str());
    const std::string shapes = Shapes(op, node, inputs);
    const std::string ranges = Ranges(op, node, least);
    std::cout << "result " << shapes << ranges << std::endl;
}
} // namespace driver

int main(int, char** arguments)
{
    if (std::freopen(arguments[1], "r", stdin) == nullptr) {
        return 1;
    }
    for (std::string type; std::cin >> type;) {
        driver::Serve(type);
    }
}
