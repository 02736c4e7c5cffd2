// Inference for a call that is a function's arguments, not one of GE's contexts. There, each port is read as a tuple
// of tensors, which is empty where the port is absent. values.h describes the format of this file.

//# OnlyTensor
inline Tensor OnlyTensor(const Tuple<Tensor>& tensors)
{
    return tensors.items.empty() ? Absent() : tensors.items.front();
}

//# IntegersAsTensor
// An input whose data host code reads is passed as a list of integers.
inline Tuple<Tensor> IntegersAsTensor(const int64_t* items, size_t count, int64_t dtype)
{
    Tensor tensor(Ints{Int(static_cast<int64_t>(count))}, dtype, ge::FORMAT_ND);
    tensor.value = ReadData(tensor.shape, items);
    return {tensor};
}

//# RequireWithin
// A list of integers becomes a tensor of a narrower dtype, where the kernel must find the values that rules saw.
inline void RequireWithin(std::string& problem, const Tuple<Tensor>& tensors, int64_t low, int64_t high,
                          const char* port)
{
    for (const Tensor& tensor : tensors.items) {
        for (const Int& item : tensor.value.items) {
            if (item.value < low || item.value > high) {
                Refuse(problem, port, (std::to_string(item.value) + " does not fit its dtype").c_str());
            }
        }
    }
}

//# BindTensors
inline void BindTensors(std::string& problem, Variable& variable, const Tuple<Tensor>& tensors, const char* port)
{
    for (const Tensor& tensor : tensors.items) {
        Bind(problem, variable, tensor.dtype.value, port);
    }
}

//# BindTensorFormat
// A format that the prototype does not list stands in for ND.
inline void BindTensorFormat(Variable& variable, const Tuple<Tensor>& tensors)
{
    for (const Tensor& tensor : tensors.items) {
        const int64_t format = tensor.format.value;
        variable.value = variable.Accepts(format) ? format : static_cast<int64_t>(ge::FORMAT_ND);
    }
}

//# Inferred
// What the spec says of one output, with an entry for each of its tensors.
struct Inferred {
    std::vector<int64_t> dtypes;
    std::vector<std::vector<int64_t>> shapes;
};

//# InferredTensors
// A dynamic output as checks see it: its dtypes, once it has one for each tensor.
inline Tuple<Tensor> InferredTensors(const Inferred& output)
{
    if (output.dtypes.size() != output.shapes.size()) {
        return Missing{};
    }
    Tuple<Tensor> tensors;
    for (const int64_t dtype : output.dtypes) {
        tensors.Append(Tensor(Missing{}, dtype, Missing{}));
    }
    return tensors;
}

//# SetDtype
inline void SetDtype(std::string& problem, Inferred& output, const Variable& variable, const char* port)
{
    if (!variable.Bound()) {
        Refuse(problem, port, "no row matches the inputs");
    }
    output.dtypes = {variable.value};
}

//# SetDtypes
// Unless an input decides the variable, each tensor has the dtype that the rule gives it.
inline void SetDtypes(std::string& problem, Inferred& output, const Variable& variable, const Ints& dtypes,
                      const char* port)
{
    output.dtypes = variable.Bound() ? std::vector<int64_t>{variable.value} : ConcreteItems(problem, dtypes, port);
    for (const int64_t dtype : output.dtypes) {
        Variable own = variable;
        Bind(problem, own, dtype, port);
    }
}

//# GivenShapes
inline Shapes GivenShapes(const Tuple<Tensor>& tensors)
{
    Shapes shapes;
    for (const Tensor& tensor : tensors.items) {
        shapes.Append(tensor.shape);
    }
    return shapes;
}

//# SetShapes
inline void SetShapes(std::string& problem, Inferred& output, const Shapes& shapes, const char* what)
{
    output.shapes = EncodeShapes(problem, shapes, what);
    if (output.dtypes.size() == 1) {
        output.dtypes.resize(output.shapes.size(), int64_t{output.dtypes.front()});
    } else if (output.dtypes.size() != output.shapes.size()) {
        Refuse(problem, what, "its rules for shapes and dtypes give different numbers of tensors");
    }
}
