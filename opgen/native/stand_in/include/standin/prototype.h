// REG_OP. CANN turns a port's dtypes into a string, so that a misspelt one compiles; here it does not.
#ifndef STANDIN_PROTOTYPE_H
#define STANDIN_PROTOTYPE_H

#include "standin/types.h"

namespace ge {
class Operator;
class Tensor {};

struct TensorType {
    explicit TensorType(DataType dtype) : dtypes{dtype} {}
    TensorType(std::initializer_list<DataType> listed) : dtypes(listed) {}
#define STANDIN_GROUP(name, ...) \
    static TensorType name() { return {__VA_ARGS__}; }
    STANDIN_GROUPS(STANDIN_GROUP)

    std::vector<DataType> dtypes;
};

struct Promote {
    Promote(std::initializer_list<const char*>) {}
};

using OpInt = int64_t;
using OpFloat = float;
using OpBool = bool;
using OpString = std::string;
using OpType = DataType;
using OpTensor = Tensor;
using OpListInt = std::vector<int64_t>;
using OpListFloat = std::vector<float>;
using OpListBool = std::vector<bool>;
using OpListString = std::vector<std::string>;
using OpListType = std::vector<DataType>;
using OpListListInt = std::vector<std::vector<int64_t>>;
} // namespace ge

namespace standin {
// Each clause adds a line to `Declarations()`.
class Prototype {
public:
    Prototype& Port(const char* side, const char* kind, const char* name, const ge::TensorType& type);
    Prototype& Port(const char* side, const char* kind, const char* name, const char* symbol);
    Prototype& Symbol(const char* name, const ge::TensorType& type);
    Prototype& Symbol(const char*, const ge::Promote&) { return *this; }
    template <typename T>
    Prototype& Attr(const char* name, const char* kind, const char* type, const T&)
    {
        return Attr(name, kind, type);
    }
    bool End(const char* type, const char* endType);

private:
    Prototype& Attr(const char* name, const char* kind, const char* type);

    std::string lines_;
};

// What the program's prototypes and defs have declared, as lines of words.
std::string& Declarations();
} // namespace standin

#define REG_OP(type)                                \
    namespace standin_##type                        \
    {                                               \
        constexpr const char* STANDIN_TYPE = #type; \
        inline const bool STANDIN_IS_DECLARED = ::standin::Prototype()
#define INPUT(name, type) Port("input", "required", #name, type)
#define OPTIONAL_INPUT(name, type) Port("input", "optional", #name, type)
#define DYNAMIC_INPUT(name, type) Port("input", "dynamic", #name, type)
#define OUTPUT(name, type) Port("output", "required", #name, type)
#define DYNAMIC_OUTPUT(name, type) Port("output", "dynamic", #name, type)
#define DATATYPE(name, type) Symbol(#name, type)
#define ATTR(name, type, ...) Attr<::ge::Op##type>(#name, "optional", #type, __VA_ARGS__)
#define REQUIRED_ATTR(name, type) Attr<::ge::Op##type>(#name, "required", #type, {})
#define OP_END_FACTORY_REG(type) \
    End(STANDIN_TYPE, #type);    \
    }

#endif
