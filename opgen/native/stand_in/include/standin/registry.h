// Registering an operator's host functions, and finding them again.
#ifndef STANDIN_REGISTRY_H
#define STANDIN_REGISTRY_H

#include <functional>

#include "standin/ranges.h"
#include "standin/standard.h"

namespace gert {
class InferSymbolContext;
} // namespace gert

namespace standin {
struct Functions {
    ge::graphStatus (*infer_shape)(gert::InferShapeContext*) = nullptr;
    ge::graphStatus (*infer_shape_range)(gert::InferShapeRangeContext*) = nullptr;
    ge::graphStatus (*infer_symbol)(gert::InferSymbolContext*) = nullptr;
    ge::graphStatus (*infer_datatype)(gert::InferDataTypeContext*) = nullptr;
    ge::graphStatus (*tiling)(gert::TilingContext*) = nullptr;
    // Gives the compile info that TilingParse has filled, or null where it fails.
    std::function<std::shared_ptr<void>(fe::PlatFormInfos&)> parse;
    // A bit for each IR index whose data the functions may read.
    uint64_t dataInputs = 0;
    uint64_t tilingDataInputs = 0;
    // A bit for each output whose shape the kernel decides.
    uint64_t computedOutputs = 0;
    // GE appends these to the attrs of the prototype. The repos' harnesses do not: a test passes them itself.
    std::vector<std::string> privateAttrs;
    // The type and the default of each, as text.
    std::map<std::string, std::string> privateDefaults;
};

// By op type.
std::map<std::string, Functions>& Registered();

// Where it is set, the harness hands it each call that shape inference has been tested on.
inline void (*afterInferShape)(Node&, const Functions&) = nullptr;
} // namespace standin

namespace gert {
// Setting a function twice ends the program: CANN would keep whichever it happened to meet last.
class OpImplRegisterV2 {
public:
    explicit OpImplRegisterV2(const char* type);
    OpImplRegisterV2& InferShape(ge::graphStatus (*function)(InferShapeContext*));
    OpImplRegisterV2& InferShapeRange(ge::graphStatus (*function)(InferShapeRangeContext*));
    OpImplRegisterV2& InferSymbol(ge::graphStatus (*function)(InferSymbolContext*));
    OpImplRegisterV2& InferDataType(ge::graphStatus (*function)(InferDataTypeContext*));
    OpImplRegisterV2& Tiling(ge::graphStatus (*function)(TilingContext*), size_t mostDataBytes = 0);
    OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> irIndices);
    OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> irIndices);
    OpImplRegisterV2& PrivateAttr(const char* name);
    // CANN has these overloads and no others, so a plain `0` is ambiguous.
    OpImplRegisterV2& PrivateAttr(const char* name, int64_t value);
    OpImplRegisterV2& PrivateAttr(const char* name, float value);
    OpImplRegisterV2& PrivateAttr(const char* name, bool value);
    OpImplRegisterV2& PrivateAttr(const char* name, const char* value);
    OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<int64_t>& value);
    OpImplRegisterV2& PrivateAttr(const char* name, const std::vector<float>& value);
    OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
    OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> irIndices);
    template <typename CompileInfo>
    OpImplRegisterV2& TilingParse(ge::graphStatus (*function)(TilingParseContext*))
    {
        functions_->parse = [function](fe::PlatFormInfos& platform) {
            const std::shared_ptr<void> info = std::make_shared<CompileInfo>();
            standin::Node node;
            node.compileInfo = info.get();
            node.platform = &platform;
            TilingParseContext context(node);
            return function(&context) == ge::GRAPH_SUCCESS ? info : nullptr;
        };
        return *this;
    }

private:
    OpImplRegisterV2& PrivateAttrOf(const char* name, const std::string& typeAndDefault);

    const char* type_;
    standin::Functions* functions_;
};

struct OpImplSpaceRegistryV2 {
    // Null for an operator that has registered nothing.
    const standin::Functions* GetOpImpl(const char* type) const;
};

// How ops-nn's tests reach it.
struct OpImplRegistry : OpImplSpaceRegistryV2 {
    static OpImplRegistry& GetInstance();
};

struct DefaultOpImplSpaceRegistryV2 {
    static DefaultOpImplSpaceRegistryV2& GetInstance();
    const OpImplSpaceRegistryV2* GetSpaceRegistry() const;
};
} // namespace gert

#define STANDIN_PASTE(a, b) a##b
#define STANDIN_JOIN(a, b) STANDIN_PASTE(a, b)
#define STANDIN_REGISTER(variable, type) gert::OpImplRegisterV2 variable [[maybe_unused]] = gert::OpImplRegisterV2(type)

#define IMPL_OP(type) static STANDIN_REGISTER(STANDIN_JOIN(standinFunctions, __COUNTER__), #type)
// These are not static, so a second one in the same namespace fails to link.
#define IMPL_OP_INFERSHAPE(type) STANDIN_REGISTER(inferShapeOf##type, #type)
#define IMPL_OP_INFERSYMBOL(type) STANDIN_REGISTER(inferSymbolOf##type, #type)
#define IMPL_OP_OPTILING(type) STANDIN_REGISTER(tilingOf##type, #type)

#endif
