// Compares InferSymbol with InferShape. A test's call gives the hints. Other numbers are then put in for the symbols,
// and wherever they meet the guards, the two functions must give the same shapes.
//
// Each trial prints one line: `@symbols declined`, `@symbols differs`, which also fails the test, or
// `@symbols agrees <calls compared> <calls that InferShape refused> <shapes> if <guards>`.
#include <cstdio>
#include <cstring>
#include <deque>
#include <random>

#include "standin/gtest.h"
#include "standin/registry.h"
#include "standin/symbols.h"

namespace standin {
namespace {
constexpr int SUBSTITUTIONS = 40;

// Which of a call's integers become symbols.
enum class Choice { DIMS, DIMS_AND_DATA, SOME };

struct Unknown {
    std::string name;
    int64_t hint;
    int64_t value;
    int64_t least;
};

std::string Listed(size_t count, const std::function<std::string(size_t)>& item)
{
    std::string text;
    for (size_t i = 0; i < count; ++i) {
        text += (i == 0 ? "" : ", ") + item(i);
    }
    return "[" + text + "]";
}

std::string Differs(const std::string& why)
{
    Fail("symbolic inference " + why);
    return "differs";
}

// GE has no symbols for the data of other integers.
std::optional<std::vector<int64_t>> DataOf(const gert::Tensor& tensor)
{
    const auto items = [&](auto* data) { return std::vector<int64_t>(data, data + tensor.GetShapeSize()); };
    switch (tensor.GetAddr() == nullptr ? ge::DT_UNDEFINED : tensor.GetDataType()) {
        case ge::DT_INT32: return items(tensor.GetData<int32_t>());
        case ge::DT_UINT32: return items(tensor.GetData<uint32_t>());
        case ge::DT_INT64:
        case ge::DT_UINT64: return items(tensor.GetData<int64_t>());
        default: return std::nullopt;
    }
}

class Trial {
public:
    Trial(Node& node, const Functions& functions, Choice choice)
        : node_(node), functions_(functions), choice_(choice), inputs_(node.inputs), context_(node)
    {
        for (size_t port = 0; port < node.inputPorts.size(); ++port) {
            const gert::AnchorInstanceInfo& tensors = node.inputPorts[port];
            for (size_t index = tensors.start_; index < tensors.start_ + tensors.count_; ++index) {
                AddInput(index, port < 64 && (functions.dataInputs >> port & 1) != 0);
            }
        }
    }
    ~Trial() { node_.inputs = inputs_; }

    std::string Run()
    {
        Guards().clear();
        const ge::graphStatus status = functions_.infer_symbol(&context_);
        if (status != ge::GRAPH_SUCCESS) {
            const bool mayEnd = status == ge::GRAPH_NOT_CHANGED || !InferShapes();
            return mayEnd ? "declined" : Differs("fails, and so ends compilation, for a call that is valid");
        }
        const auto guard = [](size_t i) { return Spelling(Guards()[i]); };
        const std::string result = Shapes(Spelling) + " if " + Listed(Guards().size(), guard);
        int compared = 0;
        int refused = 0;
        for (int round = 0; round < SUBSTITUTIONS; ++round, Vary()) {
            if (!std::all_of(Guards().begin(), Guards().end(), [](auto& each) { return Evaluate(each) == 1; })) {
                continue;
            }
            const std::optional<std::string> expected = InferShapes();
            const std::string found = Shapes([](const ge::Expression& dim) {
                return Evaluate(dim) ? std::to_string(*Evaluate(dim)) : "no integer";
            });
            if (expected && expected != found) {
                const std::string given = Listed(unknowns_.size(), [this](size_t i) {
                    return unknowns_[i].name + " = " + std::to_string(unknowns_[i].value);
                });
                return Differs("gives " + result + ". For " + given + " that is " + found +
                               ", but shape inference gives " + *expected);
            }
            ++(expected ? compared : refused);
        }
        return "agrees " + std::to_string(compared) + " " + std::to_string(refused) + " " + result;
    }

private:
    ge::Expression Integer(int64_t hint, bool isSymbol, int64_t least)
    {
        if (!isSymbol || (choice_ == Choice::SOME && random_() % 2 == 0)) {
            return ge::Symbol(hint);
        }
        Unknown& unknown = unknowns_.emplace_back(Unknown{"s" + std::to_string(unknowns_.size()), hint, hint, least});
        return Variable(unknown.name, &unknown.value);
    }

    // As in GE, a data dependency without data has no symbols at all, and a constant scalar has the shape [1].
    void AddInput(size_t index, bool isDependency)
    {
        const gert::Shape& shape = inputs_[index].GetOriginShape();
        const std::optional<std::vector<int64_t>> data = DataOf(inputs_[index]);
        if (isDependency && inputs_[index].GetAddr() == nullptr) {
            return;
        }
        gert::SymbolTensor& tensor = context_.inputs[index].emplace();
        for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
            tensor.shape.AppendDim(Integer(shape[axis], !isDependency, 0));
        }
        if (data) {
            const ge::DataType dtype = inputs_[index].GetDataType();
            const bool isSigned = dtype == ge::DT_INT32 || dtype == ge::DT_INT64;
            tensor.values.emplace();
            for (const int64_t item : *data) {
                tensor.values->push_back(Integer(item, choice_ != Choice::DIMS, isSigned ? INT64_MIN : 0));
            }
            if (shape.IsScalar() && tensor.GetValue(0).IsConstExpr()) {
                tensor.shape.AppendDim(ge::Symbol(1));
            }
        }
    }

    // Guards often tie symbols together, so those with the same hint mostly move together.
    void Vary()
    {
        for (Unknown& unknown : unknowns_) {
            unknown.value = unknown.hint;
        }
        for (size_t changes = unknowns_.empty() ? 0 : 1 + random_() % 3; changes > 0; --changes) {
            const Unknown picked = unknowns_[random_() % unknowns_.size()];
            const bool isSmall = random_() % 2 == 0 || picked.hint > INT32_MAX - 8 || picked.hint < INT32_MIN + 8;
            const int64_t value = (isSmall ? 2 : picked.hint) + static_cast<int64_t>(random_() % 11) - 5;
            const bool together = random_() % 3 != 0;
            for (Unknown& unknown : unknowns_) {
                if (together ? unknown.hint == picked.hint : unknown.name == picked.name) {
                    unknown.value = std::max(value, unknown.least);
                }
            }
        }
    }

    std::string Shapes(const std::function<std::string(const ge::Expression&)>& show) const
    {
        return Listed(context_.outputs.size(), [&](size_t index) {
            const gert::SymbolShape& shape = context_.outputs[index];
            return Listed(shape.GetDimNum(), [&](size_t axis) { return show(shape.GetDim(axis)); });
        });
    }

    // For the present values of the symbols. None where the call is refused.
    std::optional<std::string> InferShapes()
    {
        std::deque<std::vector<int64_t>> buffers;
        for (size_t index = 0; index < inputs_.size(); ++index) {
            const std::optional<gert::SymbolTensor>& symbols = context_.inputs[index];
            gert::Tensor& input = node_.inputs[index] = inputs_[index];
            for (size_t axis = 0; symbols && axis < input.GetOriginShape().GetDimNum(); ++axis) {
                input.MutableOriginShape()[axis] = *Evaluate(symbols->shape.GetDim(axis));
            }
            if (symbols && symbols->HasValue()) {
                auto* data = reinterpret_cast<char*>(buffers.emplace_back(symbols->GetValueCount() + 1).data());
                const auto width = static_cast<size_t>(ge::GetSizeByDataType(input.GetDataType()));
                for (size_t i = 0; i < symbols->GetValueCount(); ++i) {
                    const int64_t item = *Evaluate(symbols->GetValue(i));
                    std::memcpy(data + i * width, &item, width);
                }
                input = {input.GetShape(), input.GetFormat(), gert::kOnHost, input.GetDataType(), data};
            }
        }
        gert::InferShapeContext context(node_);
        if (functions_.infer_shape(&context) != ge::GRAPH_SUCCESS) {
            return std::nullopt;
        }
        return Listed(node_.outputs.size(), [this](size_t index) {
            const gert::Shape& shape = node_.outputs[index].GetOriginShape();
            return Listed(shape.GetDimNum(), [&](size_t axis) { return std::to_string(shape[axis]); });
        });
    }

    Node& node_;
    const Functions& functions_;
    Choice choice_;
    std::vector<gert::Tensor> inputs_;
    gert::InferSymbolContext context_;
    std::deque<Unknown> unknowns_;
    std::minstd_rand random_;
};

void TrySymbols(Node& node, const Functions& functions)
{
    for (const gert::Tensor& input : node.inputs) {
        for (size_t axis = 0; axis < input.GetOriginShape().GetDimNum(); ++axis) {
            if (input.GetOriginShape()[axis] < 0) {
                return;
            }
        }
    }
    for (const Choice choice : {Choice::DIMS, Choice::DIMS_AND_DATA, Choice::SOME}) {
        const bool isThere = functions.infer_symbol != nullptr;
        const std::string line = isThere ? Trial(node, functions, choice).Run() : Differs("is not registered");
        std::printf("@symbols %s\n", line.c_str());
    }
}

const bool IS_INSTALLED = (afterInferShape = TrySymbols) != nullptr;
} // namespace
} // namespace standin
