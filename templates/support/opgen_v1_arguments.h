// A call that is made of a function's arguments, as in aclnn and PyTorch. Unlike in a graph, every shape is concrete.
//
// Those APIs are C++17, and so is this header. It needs none of CANN's.
#ifndef OPGEN_V1_ARGUMENTS_H
#define OPGEN_V1_ARGUMENTS_H

#include <utility>
#include <variant>
#include <vector>

#include "opgen_v1_variables.h"

namespace opgen_v1 {
namespace {
// All that a call has for one port. Where it has nothing, not even an empty list, this is UNKNOWN.
using PortTensors = Tuple<Tensor<Int>>;
using ConcreteShape = std::vector<int64_t>;

template <typename Dims>
Tensor<Int> TensorOf(const Dims& dims, size_t rank, int64_t dtype, int64_t format)
{
    Tensor<Int> tensor;
    tensor.SetShape(dims, rank);
    tensor.dtype = dtype;
    tensor.format = format;
    return tensor;
}

// An input whose data host code reads is passed as a list of integers. Rules see a tensor with one dim.
inline PortTensors IntegersAsTensor(const int64_t* items, size_t count, int64_t dtype)
{
    const int64_t dims[] = {static_cast<int64_t>(count)};
    Tensor<Int> tensor = TensorOf(dims, 1, dtype, ND_FORMAT);
    tensor.SetValue(items);
    return {tensor};
}

// The dtype of a required input, for a list of integers that must share it.
inline int64_t SharedDtype(const PortTensors& tensors) { return At(tensors, 0).dtype.value; }

struct PortArgument {
    const char* name;
    PortTensors tensors = UNKNOWN;
};

using AttrArgument = std::variant<Int, Float, Bool, String, Tuple<Int>, Tuple<Float>, Tuple<Bool>>;

// What the rules say of one output, with an entry for each of its tensors.
struct InferredOutput {
    std::vector<int64_t> dtypes;
    std::vector<ConcreteShape> shapes;
    bool mayShrink = false; // whether the shape is a bound, within which the kernel has a choice
};

// Holds the ports and attrs of a call for the generated rules to read, and collects what they infer of its outputs.
class ArgumentCall : public Call {
public:
    using Rules = void (*)(ArgumentCall&);

    ArgumentCall(std::initializer_list<PortArgument> inputs, std::initializer_list<PortArgument> outputs,
                 std::initializer_list<AttrArgument> attrs = {})
        : ports_(inputs), inputCount_(inputs.size()), inferred_(outputs.size()), attrs_(attrs)
    {
        ports_.insert(ports_.end(), outputs);
    }

    void Infer(Rules dtypes, Rules shapes = nullptr)
    {
        Run(dtypes);
        Run(shapes);
        // A check that reads a dynamic output is decided only once the shapes have given the number of its tensors.
        if (readsDynamicOutput_) {
            Run(shapes);
        }
    }

    const InferredOutput& Inferred(size_t output) const { return inferred_[output]; }

    const PortTensors& DynamicInput(size_t input) const { return ports_[input].tensors; }

    Tensor<Int> Input(size_t input) const
    {
        if (DynamicInput(input).Size() > 0) {
            return DynamicInput(input)[0];
        }
        Tensor<Int> absent;
        absent.SetMissing(true);
        return absent;
    }

    template <typename T>
    T Attr(size_t attr) const
    {
        return std::get<T>(attrs_[attr]);
    }

    // The value of `soc` in rules. It is unknown until SetSoc is called.
    String Soc() const { return soc_; }
    void SetSoc(const String& soc) { soc_ = soc; }

    // The caller's own tensors for an output.
    const PortTensors& Given(size_t output) const { return ports_[inputCount_ + output].tensors; }

    Tuple<Tuple<Int>> GivenShapes(size_t output) const
    {
        return Map(Given(output), [](const Tensor<Int>& tensor) { return tensor.shape; });
    }

    // An output as checks see it: its dtype alone.
    Tensor<Int> Output(size_t output, size_t instance = 0) const
    {
        Tensor<Int> tensor;
        if (instance < inferred_[output].dtypes.size()) {
            tensor.dtype = inferred_[output].dtypes[instance];
        }
        return tensor;
    }

    PortTensors DynamicOutput(size_t output)
    {
        readsDynamicOutput_ = true;
        const size_t count = inferred_[output].shapes.size();
        PortTensors tensors(inferred_[output].dtypes.size() == count ? KNOWN : UNKNOWN);
        for (size_t i = 0; i < count; ++i) {
            tensors.Append(Output(output, i));
        }
        return tensors;
    }

    // Refuses a list of integers with an item outside these limits. The list becomes a tensor whose dtype may be
    // narrower, and the kernel must find there the values that the rules saw.
    void CheckFits(size_t input, int64_t lowest, int64_t highest)
    {
        const Tensor<Int> tensor = Input(input);
        for (const Int& item : tensor.value) {
            if (item.value < lowest || item.value > highest) {
                Refuse({Blame::VALUES, ports_[input].name, Text(item.value), "a value does not fit its dtype"});
            }
        }
    }

    void SetDtype(size_t output, const Variable& variable)
    {
        inferred_[output].dtypes = {DtypeOf(*this, variable, OutputName(output))};
    }

    // For a dynamic output with a `dtype_from`.
    void SetDtypes(size_t output, const Variable& variable, const Tuple<Int>& ruled)
    {
        if (variable.Bound()) {
            return SetDtype(output, variable);
        }
        Concrete(Len<Int>(ruled), "the dtypes of", OutputName(output));
        for (const Int& dtype : ruled) {
            inferred_[output].dtypes.push_back(DtypeOf(*this, variable, OutputName(output), dtype));
        }
    }

    void SetShape(size_t output, const Tuple<Int>& shape) { SetShapes(output, {shape}); }

    void SetShapes(size_t output, const Tuple<Tuple<Int>>& shapes)
    {
        const char* name = OutputName(output);
        InferredOutput& inferred = inferred_[output];
        Concrete(Len<Int>(shapes), "the shape of", name);
        inferred.shapes.clear();
        for (const Tuple<Int>& shape : shapes) {
            inferred.shapes.push_back(DimsOf(shape, name));
        }
        if (inferred.dtypes.size() == 1) {
            inferred.dtypes.resize(inferred.shapes.size(), int64_t{inferred.dtypes.front()});
        } else if (inferred.dtypes.size() != inferred.shapes.size()) {
            RefuseResult("the shape of", name, "its rules for shapes and dtypes give different numbers of tensors");
        }
    }

    // For an output whose `shape` leaves something to the kernel. Its tensor has the shape `bound` until that has run.
    void SetMaxShape(size_t output, const Tuple<Int>& bound, const Tuple<Int>& shape)
    {
        SetShape(output, bound);
        Succeeded(StatusAsShape(shape), "the shape of", OutputName(output));
        if (shape.Known() && shape.Size() != bound.Size()) {
            RefuseResult("the shape of", OutputName(output), "its max_shape has another rank");
        }
        for (int64_t axis = 0; axis < bound.Size(); ++axis) {
            const int64_t least = axis < shape.Size() && shape[axis].Known() ? shape[axis].value : 0;
            inferred_[output].mayShrink |= least < bound[axis].value;
            if (least > bound[axis].value) {
                RefuseResult("the shape of", OutputName(output), "it exceeds its max_shape");
            }
        }
    }

    const char* OutputName(size_t output) const { return ports_[inputCount_ + output].name; }

protected:
    std::vector<PortArgument> ports_; // the inputs, then the outputs
    size_t inputCount_;
    std::vector<InferredOutput> inferred_;

private:
    void Run(Rules rules)
    {
        if (rules != nullptr && !Refused()) {
            rules(*this);
        }
    }

    ConcreteShape DimsOf(const Tuple<Int>& shape, const char* name)
    {
        Succeeded(StatusAsShape(shape), "the shape of", name);
        Concrete(Len<Int>(shape), "the shape of", name);
        ConcreteShape dims;
        for (const Int& dim : shape) {
            dims.push_back(Concrete(dim, "the shape of", name));
        }
        return dims;
    }

    std::vector<AttrArgument> attrs_;
    String soc_ = UNKNOWN;
    bool readsDynamicOutput_ = false;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_ARGUMENTS_H
