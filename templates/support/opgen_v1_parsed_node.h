// What the plugins for TensorFlow and ONNX share: the operator that a node becomes, and the reasons to refuse it.
#ifndef OPGEN_V1_PARSED_NODE_H
#define OPGEN_V1_PARSED_NODE_H

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <string>
#include <vector>

#include "graph/operator.h"
#include "register/register.h"

namespace opgen_v1 {
namespace {
// A dtype attr of a prototype that was derived from the def, which can only declare an int.
struct DtypeNumber {
    DtypeNumber(ge::DataType given = ge::DT_FLOAT) : dtype(given) {}
    ge::DataType dtype;
};

class ParsedNode {
public:
    explicit ParsedNode(ge::Operator& target) : target_(target) {}

    domi::Status Result() const { return refused_ ? domi::FAILED : domi::SUCCESS; }

    // GE reports only which node failed, and not every plugin library links CANN's log.
    void Refuse(const std::string& reason)
    {
        ge::AscendString name("");
        static_cast<void>(target_.GetName(name));
        std::fprintf(stderr, "[%s] %s\n", name.GetString(), reason.c_str());
        refused_ = true;
    }

    // For an attr that is not read from the node.
    template <typename T>
    void Give(const char* ours, const T& value)
    {
        Set(ours, value);
    }

protected:
    void RefuseAttr(const char* name, const char* reason) { Refuse(std::string("the attr ") + name + " " + reason); }

    template <typename T>
    void Set(const char* name, const T& value)
    {
        target_.SetAttr(name, value);
    }

    void Set(const char* name, DtypeNumber value) { Set(name, static_cast<int64_t>(value.dtype)); }

    void Set(const char* name, const std::vector<DtypeNumber>& values)
    {
        std::vector<int64_t> numbers;
        for (DtypeNumber value : values) {
            numbers.push_back(value.dtype);
        }
        Set(name, numbers);
    }

    ge::Operator& target_;
    bool refused_ = false;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_PARSED_NODE_H
