// A TensorFlow node on its way to an operator. GE copies its attrs under their own names; this copies them to ours.
#ifndef OPGEN_V1_TF_NODE_H
#define OPGEN_V1_TF_NODE_H

#include <cstring>

#include "opgen_v1_parsed_node.h"

namespace opgen_v1 {
namespace {
// A dynamic port, and the node's attr that says how many tensors it has.
inline domi::DynamicInputOutputInfo Counted(domi::DynamicType side, const char* port, const char* attr)
{
    return {side, port, static_cast<int64_t>(std::strlen(port)), attr, static_cast<int64_t>(std::strlen(attr))};
}

class TfNode : public ParsedNode {
public:
    TfNode(const ge::Operator& source, ge::Operator& target) : ParsedNode(target), source_(source)
    {
        refused_ = domi::AutoMappingByOpFn(source, target) != domi::SUCCESS;
    }

    TfNode(const ge::Operator& source, ge::Operator& target, const std::vector<domi::DynamicInputOutputInfo>& counts)
        : ParsedNode(target), source_(source)
    {
        refused_ = domi::AutoMappingByOpFnDynamic(source, target, counts) != domi::SUCCESS;
    }

    // Sets the operator's attr `ours` from the node's attr `theirs`, and tells whether the node has it. If not, ours
    // keeps its default.
    template <typename T>
    bool Take(const char* ours, const char* theirs)
    {
        T value{};
        const bool found = Get(theirs, value);
        if (found) {
            Set(ours, value);
        }
        return found;
    }

    template <typename T>
    void Take(const char* ours, const char* theirs, const T& otherwise)
    {
        if (!Take<T>(ours, theirs)) {
            Set(ours, otherwise);
        }
    }

    template <typename T>
    void Require(const char* ours, const char* theirs)
    {
        if (!Take<T>(ours, theirs)) {
            RefuseAttr(theirs, "is missing, or has another type");
        }
    }

    // A TensorFlow graph does not say what the axes of a tensor mean.
    void InputFormat(const char* port, ge::Format format)
    {
        CheckUpdate(port, target_.UpdateInputDesc(port, WithFormat(target_.GetInputDescByName(port), format)));
    }

    void OutputFormat(const char* port, ge::Format format)
    {
        CheckUpdate(port, target_.UpdateOutputDesc(port, WithFormat(target_.GetOutputDescByName(port), format)));
    }

private:
    static ge::TensorDesc WithFormat(ge::TensorDesc tensor, ge::Format format)
    {
        tensor.SetOriginFormat(format);
        tensor.SetFormat(format);
        return tensor;
    }

    void CheckUpdate(const char* port, ge::graphStatus status)
    {
        if (status != ge::GRAPH_SUCCESS) {
            Refuse(std::string("the prototype has no port ") + port);
        }
    }

    template <typename T>
    bool Get(const char* name, T& value) const
    {
        return source_.GetAttr(name, value) == ge::GRAPH_SUCCESS;
    }

    // Many prototypes hold a dtype as an int.
    bool Get(const char* name, int64_t& value) const
    {
        ge::DataType dtype = ge::DT_UNDEFINED;
        if (Get<int64_t>(name, value)) {
            return true;
        }
        const bool found = Get(name, dtype);
        value = dtype;
        return found;
    }

    bool Get(const char* name, DtypeNumber& value) const { return Get(name, value.dtype); }

    bool Get(const char* name, std::vector<DtypeNumber>& values) const
    {
        std::vector<ge::DataType> dtypes;
        const bool found = Get(name, dtypes);
        values.assign(dtypes.begin(), dtypes.end());
        return found;
    }

    const ge::Operator& source_;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TF_NODE_H
