#include "standin/prototype.h"

#include <cstring>

namespace standin {
namespace {
std::string Listed(const ge::TensorType& type)
{
    std::string text;
    for (const ge::DataType dtype : type.dtypes) {
        text += " " + ge::TypeUtils::DataTypeToSerialString(dtype);
    }
    return text;
}
} // namespace

std::string& Declarations()
{
    static std::string lines;
    return lines;
}

Prototype& Prototype::Port(const char* side, const char* kind, const char* name, const ge::TensorType& type)
{
    return Port(side, kind, name, Listed(type).erase(0, 1).c_str());
}

Prototype& Prototype::Port(const char* side, const char* kind, const char* name, const char* symbol)
{
    lines_ += std::string("proto ") + side + " " + name + " " + kind + " " + symbol + "\n";
    return *this;
}

Prototype& Prototype::Symbol(const char* name, const ge::TensorType& type)
{
    lines_ += std::string("proto symbol ") + name + Listed(type) + "\n";
    return *this;
}

Prototype& Prototype::Attr(const char* name, const char* kind, const char* type)
{
    lines_ += std::string("proto attr ") + name + " " + kind + " " + type + "\n";
    return *this;
}

bool Prototype::End(const char* type, const char* endType)
{
    if (std::strcmp(type, endType) != 0) {
        Abort("REG_OP(%s) ends with OP_END_FACTORY_REG(%s)", type, endType);
    }
    Declarations() += std::string("proto op ") + type + "\n" + lines_;
    return true;
}
} // namespace standin
