// OpDef. It keeps ports, rows, attrs and SoCs. The other settings are only checked for their types.
#ifndef STANDIN_OP_DEF_H
#define STANDIN_OP_DEF_H

#include <list>

#include "standin/registry.h"

namespace ge {
class Operator;
} // namespace ge

namespace ops {
enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class DependScope { ALL, TILING };
enum class FollowType { ALL, DTYPE, FORMAT, SHAPE };
enum class FormatCheckOption { DEFAULT, STRICT };
enum class HcclServerType { AICPU, AICORE, CCU };
enum class ScalarType { UINT64, INT64, UINT32, INT32, UINT16, INT16, UINT8, INT8, FLOAT32, FLOAT16 };

struct ScalarVar {
    template <typename Number>
    ScalarVar(ScalarType, Number)
    {}
};

struct OpParamDef {
    OpParamDef& ParamType(Option option);
    OpParamDef& DataType(std::vector<ge::DataType> column);
    OpParamDef& Format(std::vector<ge::Format> column);
    OpParamDef& UnknownShapeFormat(std::vector<ge::Format>) { return *this; }
    OpParamDef& DataTypeForBinQuery(std::vector<ge::DataType>) { return *this; }
    OpParamDef& FormatForBinQuery(std::vector<ge::Format>) { return *this; }
    OpParamDef& ValueDepend(Option, DependScope = DependScope::ALL) { return *this; }
    OpParamDef& AutoContiguous() { return *this; }
    OpParamDef& IgnoreContiguous() { return *this; }
    OpParamDef& Scalar() { return *this; }
    OpParamDef& ScalarList() { return *this; }
    OpParamDef& To(ge::DataType) { return *this; }
    OpParamDef& To(const char*) { return *this; }
    OpParamDef& Follow(const char*, FollowType = FollowType::ALL) { return *this; }
    OpParamDef& InitValue(uint64_t) { return *this; }
    OpParamDef& InitValue(const ScalarVar&) { return *this; }
    OpParamDef& InitValue(const std::vector<ScalarVar>&) { return *this; }
    OpParamDef& OutputShapeDependOnCompute() { return *this; }
    OpParamDef& Version(uint32_t) { return *this; }

    std::string side_;
    std::string name_;
    Option kind_ = REQUIRED;
    std::vector<ge::DataType> dtypes_;
    std::vector<ge::Format> formats_;
};

// An attr is required, default or not, until it is marked OPTIONAL.
struct OpAttrDef {
    OpAttrDef& AttrType(Option option);
    OpAttrDef& Version(uint32_t) { return *this; }
    OpAttrDef& Int(int64_t = 0) { return Typed("Int"); }
    OpAttrDef& Float(float = 0) { return Typed("Float"); }
    OpAttrDef& Bool(bool = false) { return Typed("Bool"); }
    OpAttrDef& String(const char* = "") { return Typed("String"); }
    OpAttrDef& ListInt(std::vector<int64_t> = {}) { return Typed("ListInt"); }
    OpAttrDef& ListFloat(std::vector<float> = {}) { return Typed("ListFloat"); }
    OpAttrDef& ListBool(std::vector<bool> = {}) { return Typed("ListBool"); }
    OpAttrDef& ListListInt(std::vector<std::vector<int64_t>> = {}) { return Typed("ListListInt"); }
    OpAttrDef& Typed(const char* type);

    std::string name_;
    std::string type_;
    Option kind_ = REQUIRED;
};

// A name that is given twice means the same port.
struct PortList {
    PortList();
    PortList(const PortList&);
    ~PortList();
    OpParamDef& Input(const char* name) { return Port("input", name); }
    OpParamDef& Output(const char* name) { return Port("output", name); }
    OpParamDef& Port(const std::string& side, const std::string& name);

    std::list<OpParamDef> ports_;
};

struct OpAICoreConfig : PortList {
#define STANDIN_FLAG(name) \
    OpAICoreConfig& name(bool) { return *this; }
    STANDIN_FLAGS(STANDIN_FLAG)
    OpAICoreConfig& ExtendCfgInfo(const char*, const char*) { return *this; }
};

struct OpAICoreDef {
    using Check = ge::graphStatus (*)(const ge::Operator&, ge::AscendString&);
    using Generalize = ge::graphStatus (*)(const ge::Operator&, const ge::AscendString&, ge::AscendString&);

    void AddConfig(const char* soc);
    // It takes a copy: later changes to the config do not count.
    void AddConfig(const char* soc, OpAICoreConfig& config);
    OpAICoreDef& SetCheckSupport(Check) { return *this; }
    OpAICoreDef& SetOpSelectFormat(Check) { return *this; }
    OpAICoreDef& SetOpSupportInfo(Check) { return *this; }
    OpAICoreDef& SetOpSpecInfo(Check) { return *this; }
    OpAICoreDef& SetParamGeneralize(Generalize) { return *this; }
    OpAICoreDef& LaunchWithZeroEleOutputTensors(bool) { return *this; }

    std::list<std::pair<std::string, OpAICoreConfig>> configs_;
};

struct OpAICPUDef {
    OpAICPUDef& ExtendCfgInfo(const char*, const char*) { return *this; }
};

struct OpMC2Def {
    OpMC2Def& HcclGroup(const char*) { return *this; }
    OpMC2Def& HcclGroup(std::vector<const char*>) { return *this; }
    void HcclServerType(ops::HcclServerType, const char* = nullptr) {}
};

class OpDef : public PortList {
public:
    explicit OpDef(const char* type);
    ~OpDef();
    OpAttrDef& Attr(const char* name);
    OpAICoreDef& AICore() { return aicore_; }
    OpAICPUDef& AICPU() { return aicpu_; }
    OpMC2Def& MC2() { return mc2_; }
    OpDef& FormatMatchMode(FormatCheckOption) { return *this; }
    OpDef& EnableFallBack() { return *this; }

    // Adds the def, with each SoC's own ports laid over the operator's, to `standin::Declarations()`.
    bool Declare() const;

private:
    std::string type_;
    std::list<OpAttrDef> attrs_;
    OpAICoreDef aicore_;
    OpAICPUDef aicpu_;
    OpMC2Def mc2_;
};
} // namespace ops

#define OP_ADD(type) [[maybe_unused]] static const bool standinDefOf##type = type(#type).Declare()

#endif
