// A PyTorch operator's inference, on sizes that may be symbolic.
//
// A call whose sizes are all numbers is inferred as in aclnn. For any other, the shape rules run over SymDim, and run
// again whenever one more of their questions is settled. That refuses only what is sure to be wrong: the NPU function
// checks each call again, with numbers.
#ifndef OPGEN_V1_TORCH_META_H
#define OPGEN_V1_TORCH_META_H

#include <exception>
#include <type_traits>

#include "opgen_v1_torch.h"
#include "opgen_v1_torch_dims.h"

namespace opgen_v1 {
namespace {
// A failure and not merely unknown, because behind an unknown condition `If` and `Decide` would skip a question.
constexpr Status LEFT_OPEN{"it is not known before the operator runs"};

using SymShape = std::vector<c10::SymInt>;

// One run of the shape rules over SymDim. It reads the call from `given`, whose integers cannot hold expressions. So a
// dim that is an expression is unknown there, and its `value` is the expression's index in `sizes`.
class SymCall : public Call {
public:
    using Rules = void (*)(SymCall&);

    SymCall(const ArgumentCall& given, const SymShape& sizes, bool isLeast)
        : given_(given), sizes_(sizes), isLeast_(isLeast)
    {}

    Tensor<SymDim> Input(size_t input) const { return Lifted(given_.Input(input)); }
    Tuple<Tensor<SymDim>> DynamicInput(size_t input) const { return Lifted(given_.DynamicInput(input)); }
    Tensor<SymDim> Output(size_t output) const { return Lifted(given_.Output(output)); }
    Tuple<Tensor<SymDim>> DynamicOutput(size_t) const { return LEFT_OPEN; }
    String Soc() const { return given_.Soc().Known() ? given_.Soc() : LEFT_OPEN; }

    template <typename T>
    T Attr(size_t attr) const
    {
        if constexpr (std::is_same_v<T, SymDim>) {
            return Lifted(given_.Attr<Int>(attr));
        } else if constexpr (std::is_same_v<T, Tuple<SymDim>>) {
            return Lifted(given_.Attr<Tuple<Int>>(attr));
        } else {
            return given_.Attr<T>(attr);
        }
    }

    template <typename... Rest>
    void CheckShapes(const Bool& holds, const Rest&... rest)
    {
        Call::CheckShapes(SoFar(holds), rest...);
    }

    template <typename... Rest>
    void CheckDtypes(const Bool& holds, const Rest&... rest)
    {
        Call::CheckDtypes(SoFar(holds), rest...);
    }

    template <typename... Rest>
    void CheckFormats(const Bool& holds, const Rest&... rest)
    {
        Call::CheckFormats(SoFar(holds), rest...);
    }

    template <typename... Rest>
    void CheckValues(const Bool& holds, const Rest&... rest)
    {
        Call::CheckValues(SoFar(holds), rest...);
    }

    // Does nothing: no shape depends on this check, and the NPU function makes it with the real call.
    void CheckFits(size_t, int64_t, int64_t) {}

    void SetShape(size_t output, const Tuple<SymDim>& shape) { SetShapes(output, {shape}); }

    void SetShapes(size_t output, const Tuple<Tuple<SymDim>>& ruled)
    {
        const char* name = given_.OutputName(output);
        if (SizeQuestion* question = SizeQuestions::Behind(ruled.status)) {
            return WaitFor(question, true);
        }
        Concrete(Len<Int>(ruled), "the shape of", name);
        for (const Tuple<SymDim>& shape : ruled) {
            shapes[output].push_back(SizesOf(shape, name));
        }
        const size_t dtypes = given_.Inferred(output).dtypes.size();
        if (dtypes != 1 && dtypes != ruled.items.Size()) {
            RefuseResult("the shape of", name, "its rules for shapes and dtypes give different numbers of tensors");
        }
    }

    // For an output whose shape the kernel decides. It gets the shape `bound` or, when the least shape is asked for, 0
    // for each dim that the kernel decides.
    void SetMaxShape(size_t output, const Tuple<SymDim>& bound, const Tuple<SymDim>& shape)
    {
        if (shape.Known() && bound.Known() && shape.Size() != bound.Size()) {
            RefuseResult("the shape of", given_.OutputName(output), "its max_shape has another rank");
        }
        Tuple<SymDim> least(shape.status.Failed() ? shape.status : bound.status);
        for (int64_t axis = 0; axis < bound.Size(); ++axis) {
            least.Append(axis < shape.Size() && shape[axis].HasSize() ? shape[axis] : 0);
        }
        SetShape(output, isLeast_ ? least : bound);
    }

    std::map<size_t, std::vector<SymShape>> shapes; // by output
    SizeQuestion* waitsFor = nullptr;               // the first question that stands in the way
    bool needsAnswer = false;                       // whether a shape waits for it, and not a check

private:
    SymDim Lifted(const Int& number) const { return SymDim(number); }

    Tuple<SymDim> Lifted(const Tuple<Int>& numbers) const
    {
        return Map(numbers, [](const Int& number) { return SymDim(number); });
    }

    Tuple<Tensor<SymDim>> Lifted(const PortTensors& tensors) const
    {
        return Map(tensors, [this](const Tensor<Int>& tensor) { return Lifted(tensor); });
    }

    Tensor<SymDim> Lifted(const Tensor<Int>& given) const
    {
        Tensor<SymDim> tensor(given.status);
        tensor.isAbsent = given.isAbsent;
        tensor.dtype = Lifted(given.dtype);
        tensor.format = Lifted(given.format);
        tensor.value = Lifted(given.value);
        tensor.shape = Map(given.shape, [this](const Int& dim) {
            return dim.Known() ? SymDim(dim) : SymDim(sizes_[static_cast<size_t>(dim.value)]);
        });
        return tensor;
    }

    void WaitFor(SizeQuestion* question, bool isNeeded)
    {
        if (waitsFor == nullptr && (isNeeded || !question->isLeftOpen)) {
            waitsFor = question;
            needsAnswer = isNeeded;
        }
    }

    // A check that waits for an answer is unknown, and so passes.
    Bool SoFar(const Bool& holds)
    {
        SizeQuestion* question = SizeQuestions::Behind(holds.status);
        if (question != nullptr) {
            WaitFor(question, false);
        }
        return question != nullptr || holds.status.reason == LEFT_OPEN.reason ? UNKNOWN : holds;
    }

    SymShape SizesOf(const Tuple<SymDim>& shape, const char* name)
    {
        if (Concrete(Len<Int>(shape), "the shape of", name) > MAX_RANK) {
            RefuseResult("the shape of", name, "it has more dims than CANN allows");
        }
        SymShape sizes;
        for (const SymDim& dim : shape) {
            if (!dim.HasSize() || SoFar(dim >= 0).Is(false)) {
                RefuseResult("the shape of", name, dim.HasSize() ? "it has a negative dim" : dim.status.reason);
            }
            sizes.push_back(dim.Size());
        }
        return sizes;
    }

    const ArgumentCall& given_;
    const SymShape& sizes_;
    bool isLeast_;
};

// What a plugin's shape rules take, over Int or SymDim.
template <typename Dim>
using CallOver = std::conditional_t<std::is_same_v<Dim, SymDim>, SymCall, ArgumentCall>;

// Reads the tensors of one call, infers its outputs and allocates them.
class TorchInference {
public:
    explicit TorchInference(const TorchOperator& op, bool isLeast = false) : op_(op), isLeast_(isLeast) {}

    PortTensors Read(at::TensorList list, int64_t format = ND_FORMAT)
    {
        PortTensors tensors;
        for (const at::Tensor& given : list) {
            Tensor<Int> tensor;
            tensor.dtype = op_.GeDtype(given.scalar_type());
            tensor.format = format;
            tensor.shape.Reset(KNOWN);
            for (const c10::SymInt& size : given.sym_sizes()) {
                const auto number = size.maybe_as_int();
                tensor.shape.Append(number ? Int(*number) : Int(static_cast<int64_t>(sizes_.size()), UNKNOWN));
                if (!number) {
                    sizes_.push_back(size);
                }
            }
            tensors.Append(tensor);
        }
        return tensors;
    }

    void Run(ArgumentCall& call, ArgumentCall::Rules dtypes, ArgumentCall::Rules shapes = nullptr,
             SymCall::Rules symbolic = nullptr)
    {
        op_.Infer(call, dtypes, HasOnlyNumbers() ? shapes : nullptr);
        if (HasOnlyNumbers() || symbolic == nullptr) {
            return;
        }
        SizeQuestions questions;
        const auto run = [&] {
            SymCall attempt(call, sizes_, isLeast_);
            symbolic(attempt);
            return attempt;
        };
        while (true) {
            SymCall attempt = run();
            op_.RaiseIfRefused(attempt);
            if (attempt.waitsFor == nullptr) {
                shapes_ = std::move(attempt.shapes);
                return;
            }
            Settle(*attempt.waitsFor, attempt.needsAnswer, run);
        }
    }

    std::vector<at::Tensor> Allocate(const ArgumentCall& call, size_t output, at::Device device)
    {
        const InferredOutput& inferred = call.Inferred(output);
        if (HasOnlyNumbers()) {
            return op_.Allocate(inferred, device);
        }
        std::vector<at::Tensor> tensors;
        for (const SymShape& shape : shapes_[output]) {
            const int64_t dtype = inferred.dtypes[inferred.dtypes.size() == 1 ? 0 : tensors.size()];
            tensors.push_back(at::empty_symint(shape, at::device(device).dtype(op_.ScalarTypeOf(dtype))));
        }
        return tensors;
    }

private:
    bool HasOnlyNumbers() const { return sizes_.empty() && !isLeast_; }

    // Deals with one question. Where one answer would refuse the call, PyTorch is told to expect the other, as by
    // torch._check: no valid call breaks that. Any other question needs a guard, so it is answered only if a shape
    // depends on it. A check that depends on it passes.
    template <typename Rerun>
    static void Settle(SizeQuestion& question, bool needsAnswer, Rerun run)
    {
        for (const bool answer : {true, false}) {
            if (question.condition && IsRefusedIf(question, answer, run)) {
                const c10::SymBool other = answer ? question.condition->sym_not() : *question.condition;
                question.answer = other.expect_true(__FILE__, __LINE__) ? !answer : answer;
                return;
            }
        }
        question.isLeftOpen = true;
        if (needsAnswer) {
            question.Guard();
        }
    }

    template <typename Rerun>
    static bool IsRefusedIf(SizeQuestion& question, bool answer, Rerun run)
    {
        bool isRefused = false;
        question.answer = answer;
        try {
            isRefused = run().Refused();
        } catch (const std::exception&) {
            // The answer is only supposed. If it is wrong, the rules may divide by a size that is zero.
        }
        question.answer = UNKNOWN;
        return isRefused;
    }

    const TorchOperator& op_;
    bool isLeast_;
    SymShape sizes_;
    std::map<size_t, std::vector<SymShape>> shapes_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TORCH_META_H
