#include "standin/registry.h"

#include <algorithm>
#include <iomanip>
#include <map>

std::map<std::string, standin::Functions>& standin::Registered()
{
    static std::map<std::string, Functions> byType;
    return byType;
}

namespace gert {
namespace {
using standin::Registered;

template <typename T>
std::string DefaultText(const char* type, const std::vector<T>& items)
{
    std::ostringstream text;
    text << type << std::setprecision(std::numeric_limits<float>::max_digits10);
    for (const T& item : items) {
        text << ' ' << item;
    }
    return text.str();
}

ge::graphStatus DtypesOfFirstInput(InferDataTypeContext* context)
{
    const ge::DataType dtype = context->GetInputDataType(0);
    for (size_t index = 0; index < context->GetComputeNodeOutputNum(); ++index) {
        context->SetOutputDataType(index, dtype);
    }
    return dtype == ge::DT_UNDEFINED ? ge::GRAPH_FAILED : ge::GRAPH_SUCCESS;
}

template <typename Function>
void SetOnce(Function& slot, Function function, const char* type, const char* role)
{
    if (slot != nullptr) {
        standin::Abort("%s registers its %s function twice", type, role);
    }
    slot = function;
}

uint64_t MaskOf(std::initializer_list<int32_t> irIndices)
{
    uint64_t mask = 0;
    for (const int32_t index : irIndices) {
        if (index < 0 || index >= 64) {
            standin::Abort("input %d cannot be a data dependency: only the first 64 can", index);
        }
        mask |= uint64_t{1} << index;
    }
    return mask;
}
} // namespace

OpImplRegisterV2::OpImplRegisterV2(const char* type) : type_(type), functions_(&Registered()[type]) {}

OpImplRegisterV2& OpImplRegisterV2::InferShape(ge::graphStatus (*function)(InferShapeContext*))
{
    SetOnce(functions_->infer_shape, function, type_, "InferShape");
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferShapeRange(ge::graphStatus (*function)(InferShapeRangeContext*))
{
    SetOnce(functions_->infer_shape_range, function, type_, "InferShapeRange");
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferSymbol(ge::graphStatus (*function)(InferSymbolContext*))
{
    SetOnce(functions_->infer_symbol, function, type_, "InferSymbol");
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name)
{
    std::vector<std::string>& names = functions_->privateAttrs;
    if (std::find(names.begin(), names.end(), name) == names.end()) {
        names.push_back(name);
    }
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttrOf(const char* name, const std::string& typeAndDefault)
{
    functions_->privateDefaults.emplace(name, typeAndDefault);
    return PrivateAttr(name);
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, int64_t value)
{
    return PrivateAttrOf(name, DefaultText<int64_t>("int", {value}));
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, float value)
{
    return PrivateAttrOf(name, DefaultText<float>("float", {value}));
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, bool value)
{
    return PrivateAttrOf(name, value ? "bool true" : "bool false");
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const char* value)
{
    return PrivateAttrOf(name, DefaultText<const char*>("string", {value}));
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const std::vector<int64_t>& value)
{
    return PrivateAttrOf(name, DefaultText("list_int", value));
}

OpImplRegisterV2& OpImplRegisterV2::PrivateAttr(const char* name, const std::vector<float>& value)
{
    return PrivateAttrOf(name, DefaultText("list_float", value));
}

OpImplRegisterV2& OpImplRegisterV2::InferOutDataTypeSameWithFirstInput() { return InferDataType(DtypesOfFirstInput); }

OpImplRegisterV2& OpImplRegisterV2::OutputShapeDependOnCompute(std::initializer_list<int32_t> irIndices)
{
    functions_->computedOutputs |= MaskOf(irIndices);
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InferDataType(ge::graphStatus (*function)(InferDataTypeContext*))
{
    SetOnce(functions_->infer_datatype, function, type_, "InferDataType");
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::Tiling(ge::graphStatus (*function)(TilingContext*), size_t)
{
    SetOnce(functions_->tiling, function, type_, "Tiling");
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::InputsDataDependency(std::initializer_list<int32_t> irIndices)
{
    functions_->dataInputs |= MaskOf(irIndices);
    return *this;
}

OpImplRegisterV2& OpImplRegisterV2::TilingInputsDataDependency(std::initializer_list<int32_t> irIndices)
{
    functions_->tilingDataInputs |= MaskOf(irIndices);
    return *this;
}

const standin::Functions* OpImplSpaceRegistryV2::GetOpImpl(const char* type) const
{
    const auto found = Registered().find(type);
    return found == Registered().end() ? nullptr : &found->second;
}

OpImplRegistry& OpImplRegistry::GetInstance()
{
    static OpImplRegistry instance;
    return instance;
}

DefaultOpImplSpaceRegistryV2& DefaultOpImplSpaceRegistryV2::GetInstance()
{
    static DefaultOpImplSpaceRegistryV2 instance;
    return instance;
}

const OpImplSpaceRegistryV2* DefaultOpImplSpaceRegistryV2::GetSpaceRegistry() const
{
    static const OpImplSpaceRegistryV2 registry;
    return &registry;
}
} // namespace gert
