// A registry that keeps each parse function under its origins.
#pragma once

#include <functional>

#include "graph/operator.h"

namespace google {
namespace protobuf {
class Message {};
} // namespace protobuf
} // namespace google

namespace domi {
using Status = uint32_t;
constexpr Status SUCCESS = 0;
constexpr Status FAILED = 1;
enum Framework { TENSORFLOW, ONNX };
enum class ImplyType { TVM };
enum DynamicType { kInput, kOutput };

struct DynamicInputOutputInfo {
    DynamicType side;
    const char* port;
    int64_t portLength;
    const char* attr;
    int64_t attrLength;
};

inline Status AutoMappingByOpFn(const ge::Operator& source, ge::Operator& target) { return target = source, SUCCESS; }

inline Status AutoMappingByOpFnDynamic(
    const ge::Operator& source, ge::Operator& target, const std::vector<DynamicInputOutputInfo>& counts)
{
    target = source;
    for (const auto& each : counts) {
        target.shown[std::string(each.port, each.portLength)] =
            std::string(each.attr, each.attrLength) + (each.side == kInput ? " inputs" : " outputs");
    }
    return SUCCESS;
}

struct Registration {
    static std::map<std::string, Registration>& All()
    {
        static std::map<std::string, Registration> all;
        return all;
    }

    explicit Registration(const char* type) : op(type) {}
    Registration& FrameworkType(Framework) { return *this; }
    Registration& OriginOpType(const char* origin) { return origins = {origin}, *this; }
    Registration& OriginOpType(const std::vector<ge::AscendString>& all) { return origins = all, *this; }

    std::function<Status(const google::protobuf::Message*, ge::Operator&)> byMessage;
    std::function<Status(const ge::Operator&, ge::Operator&)> byOperator;
    Registration& ParseParamsFn(decltype(byMessage) function) { return byMessage = function, *this; }
    Registration& ParseParamsByOperatorFn(decltype(byOperator) function) { return byOperator = function, *this; }

    bool ImplyType(domi::ImplyType)
    {
        for (const auto& origin : origins) {
            All().emplace(origin.GetString(), *this);
        }
        return true;
    }

    std::string op;
    std::vector<ge::AscendString> origins;
};
} // namespace domi

#define JOINED(a, b) a##b
#define NUMBERED(number) JOINED(registered, number)
#define REGISTER_CUSTOM_OP(type) static bool NUMBERED(__COUNTER__) = Registration(type)
