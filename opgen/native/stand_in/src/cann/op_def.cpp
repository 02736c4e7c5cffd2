// What a def declares.
#include "standin/op_def.h"

#include "standin/prototype.h"

namespace ops {
namespace {
const char* const KIND_NAMES[] = {"ignored", "optional", "required", "dynamic", "virtual"};

void DeclarePort(const std::string& soc, const OpParamDef& port)
{
    const size_t rows = port.dtypes_.size();
    if (!port.formats_.empty() && port.formats_.size() != rows) {
        standin::Abort("%s has %zu dtypes, but %zu formats", port.name_.c_str(), rows, port.formats_.size());
    }
    std::string& lines = standin::Declarations();
    lines += "def " + soc + " " + port.side_ + " " + port.name_ + " " + KIND_NAMES[port.kind_];
    for (size_t row = 0; row < rows; ++row) {
        lines += " " + ge::TypeUtils::DataTypeToSerialString(port.dtypes_[row]) + "/";
        lines += ge::TypeUtils::FormatToSerialString(port.formats_.empty() ? ge::FORMAT_ND : port.formats_[row]);
    }
    lines += "\n";
}
} // namespace

OpParamDef& OpParamDef::ParamType(Option option)
{
    kind_ = option;
    return *this;
}

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> column)
{
    dtypes_ = column;
    return *this;
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> column)
{
    formats_ = column;
    return *this;
}

OpAttrDef& OpAttrDef::AttrType(Option option)
{
    kind_ = option;
    return *this;
}

OpAttrDef& OpAttrDef::Typed(const char* type)
{
    type_ = type;
    return *this;
}

PortList::PortList() = default;
PortList::PortList(const PortList&) = default;
PortList::~PortList() = default;

OpParamDef& PortList::Port(const std::string& side, const std::string& name)
{
    for (OpParamDef& port : ports_) {
        if (port.side_ == side && port.name_ == name) {
            return port;
        }
    }
    return ports_.emplace_back(OpParamDef{side, name, REQUIRED, {}, {}});
}

void OpAICoreDef::AddConfig(const char* soc) { configs_.emplace_back(soc, OpAICoreConfig()); }

void OpAICoreDef::AddConfig(const char* soc, OpAICoreConfig& config)
{
    for (const OpParamDef& port : config.ports_) {
        if (port.formats_.empty()) {
            standin::Abort("%s has no Format on %s, which crashes op_build", port.name_.c_str(), soc);
        }
    }
    configs_.emplace_back(soc, config);
}

OpDef::OpDef(const char* type) : type_(type) {}
OpDef::~OpDef() = default;

OpAttrDef& OpDef::Attr(const char* name) { return attrs_.emplace_back(OpAttrDef{name, "", REQUIRED}); }

bool OpDef::Declare() const
{
    standin::Declarations() += "def op " + type_ + "\n";
    for (const OpAttrDef& attr : attrs_) {
        standin::Declarations() += "def attr " + attr.name_ + " " + KIND_NAMES[attr.kind_] + " " + attr.type_ + "\n";
    }
    for (const auto& [soc, config] : aicore_.configs_) {
        PortList merged = *this;
        for (const OpParamDef& own : config.ports_) {
            merged.Port(own.side_, own.name_) = own;
        }
        for (const OpParamDef& port : merged.ports_) {
            DeclarePort(soc, port);
        }
    }
    return true;
}
} // namespace ops
