// As much of GE's operator as a plugin uses. It keeps each attr as text, with its type.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <typeinfo>
#include <vector>

namespace ge {
enum DataType : int { DT_FLOAT = 0, DT_FLOAT16 = 1, DT_INT64 = 9, DT_UNDEFINED = 28 };
enum Format { FORMAT_NCHW = 0, FORMAT_NHWC = 1, FORMAT_ND = 2 };
using graphStatus = uint32_t;
constexpr graphStatus GRAPH_SUCCESS = 0;

struct TensorDesc {
    void SetFormat(Format given) { format = given; }
    void SetOriginFormat(Format given) { origin = given; }
    std::string Shown() const { return std::to_string(format) + " from " + std::to_string(origin); }

    Format format = FORMAT_ND;
    Format origin = FORMAT_ND;
};

class AscendString {
public:
    AscendString(const char* text = "") : text_(text) {}
    const char* GetString() const { return text_.c_str(); }

private:
    std::string text_;
};

inline std::string Shown(int64_t value) { return std::to_string(value); }
inline std::string Shown(bool value) { return value ? "true" : "false"; }
inline std::string Shown(DataType value) { return "dtype " + std::to_string(value); }
inline std::string Shown(const AscendString& value) { return std::string("'") + value.GetString() + "'"; }

inline std::string Shown(float value)
{
    std::ostringstream text;
    text << value << "f";
    return text.str();
}

template <typename T>
std::string Shown(const std::vector<T>& values)
{
    std::string text;
    for (const T& value : values) {
        text += (text.empty() ? "" : ",") + Shown(value);
    }
    return "[" + text + "]";
}

class Operator {
public:
    uint32_t GetName(AscendString& name) const { return name = "node", GRAPH_SUCCESS; }
    void DynamicInputRegister(const char* port, uint32_t count) { shown[port] = std::to_string(count) + " inputs"; }
    void DynamicOutputRegister(const char* port, uint32_t count) { shown[port] = std::to_string(count) + " outputs"; }
    TensorDesc GetInputDescByName(const char*) const { return {}; }
    TensorDesc GetOutputDescByName(const char*) const { return {}; }
    graphStatus UpdateInputDesc(const char* port, const TensorDesc& desc) { return shown[port] = "in " + desc.Shown(), 0; }
    graphStatus UpdateOutputDesc(const char* port, const TensorDesc& desc) { return shown[port] = "out " + desc.Shown(), 0; }

    template <typename T>
    Operator& SetAttr(const char* name, const T& value)
    {
        shown[name] = Shown(value);
        held_[name + std::string(typeid(T).name())] = std::make_shared<T>(value);
        return *this;
    }

    template <typename T>
    uint32_t GetAttr(const char* name, T& value) const
    {
        const auto found = held_.find(name + std::string(typeid(T).name()));
        return found == held_.end() ? 1 : (value = *static_cast<T*>(found->second.get()), GRAPH_SUCCESS);
    }

    std::map<std::string, std::string> shown;

private:
    std::map<std::string, std::shared_ptr<void>> held_;
};
} // namespace ge
