// The part of opbase's opdev API that generated op_api code calls. Nothing computes: the executor keeps a list of
// steps, which the second phase prints. A tensor's label says where it came from.
#ifndef OPDEV_MOCK_H
#define OPDEV_MOCK_H

#include <algorithm>
#include <cstdio>
#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <vector>

#include "graph/types.h"

using aclnnStatus = int32_t;
using aclrtStream = void*;

constexpr aclnnStatus ACLNN_SUCCESS = 0;
constexpr aclnnStatus ACLNN_ERR_PARAM_NULLPTR = 161001;
constexpr aclnnStatus ACLNN_ERR_PARAM_INVALID = 161002;
constexpr aclnnStatus ACLNN_ERR_INNER = 561000;
constexpr aclnnStatus ACLNN_ERR_INNER_CREATE_EXECUTOR = 561101;
constexpr aclnnStatus ACLNN_ERR_INNER_NULLPTR = 561103;

#define MOCK_DTYPE_NAME(name, value, size) case ge::name: return #name;
#define MOCK_FORMAT_NAME(name, value) case ge::name: return #name;

namespace op {
using DataType = ge::DataType;
using Format = ge::Format;
using Strides = bool; // whether there are gaps

struct Shape {
    size_t GetDimNum() const { return dims.size(); }
    int64_t operator[](size_t axis) const { return dims.at(axis); }
    void AppendDim(int64_t dim) { dims.push_back(dim); }
    std::vector<int64_t> dims;
};

inline ge::AscendString ToString(DataType dtype)
{
    switch (dtype) { STANDIN_DTYPES(MOCK_DTYPE_NAME) default: return "?"; }
}

inline ge::AscendString ToString(Format format)
{
    switch (format) { STANDIN_FORMATS(MOCK_FORMAT_NAME) default: return "?"; }
}

inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(format & 0xffU); }
inline bool IsPrivateFormat(Format format) { return format == ge::FORMAT_NC1HWC0 || format == ge::FORMAT_FRACTAL_NZ; }

enum class SocVersion { ASCEND310P, ASCEND910B, ASCEND910_93, ASCEND950, RESERVED_VERSION };

inline ge::AscendString ToString(SocVersion soc)
{
    const char* const names[] = {"Ascend310P", "Ascend910B", "Ascend910_93", "Ascend950", "UnknownSocVersion"};
    return names[static_cast<int>(soc)];
}

struct PlatformInfo {
    SocVersion GetSocVersion() const { return soc; }
    SocVersion soc;
};

inline PlatformInfo& GetCurrentPlatformInfo()
{
    static PlatformInfo info;
    return info;
}
} // namespace op

struct aclTensor {
    const op::Shape& GetViewShape() const { return shape; }
    const op::Shape& GetStorageShape() const { return shape; }
    op::Strides GetViewStrides() const { return hasGaps; }
    int64_t GetViewOffset() const { return 0; }
    op::DataType GetDataType() const { return dtype; }
    op::Format GetStorageFormat() const { return format; }
    void SetStorageFormat(op::Format given) { format = given; }
    void SetStorageShape(const op::Shape&) const { std::printf("stored %s\n", label.c_str()); }
    void SetOriginalShape(const op::Shape&) const {}
    void SetViewFormat(op::Format) {}
    void SetOriginalFormat(op::Format) {}
    bool IsEmpty() const
    {
        for (const int64_t dim : shape.dims) {
            if (dim == 0) {
                return true;
            }
        }
        return false;
    }
    std::string label;
    op::Shape shape;
    op::DataType dtype;
    op::Format format;
    bool hasGaps = false;
};

namespace op {
inline bool IsContiguous(const aclTensor* tensor) { return !tensor->hasGaps; }
} // namespace op

template <typename T>
struct MockArray {
    MockArray(const T* given, uint64_t count) : items(new T[count]), size(count)
    {
        std::copy(given, given + count, items.get());
    }
    const T* GetData() const { return size == 0 ? nullptr : items.get(); }
    uint64_t Size() const { return size; }
    T operator[](uint64_t i) const { return items[i]; }
    std::unique_ptr<T[]> items;
    uint64_t size;
};

using aclIntArray = MockArray<int64_t>;
using aclFloatArray = MockArray<float>;
using aclBoolArray = MockArray<bool>;
using aclTensorList = MockArray<const aclTensor*>;

namespace mock {
// As opbase does, this tells a float from a double, and keeps a copy of a string but only the address of a list.
inline std::string Show(int64_t value) { return std::to_string(value); }
inline std::string Show(bool value) { return value ? "true" : "false"; }
inline std::string Show(double value) { return "double " + std::to_string(value); }
inline std::string Show(float value) { return std::to_string(value) + "f"; }
inline std::string Show(const std::string& text) { return "'" + text + "'"; }
inline std::string Show(const aclTensor* tensor);

template <typename T>
std::string Show(const MockArray<T>* array)
{
    std::string text;
    for (uint64_t i = 0; i < array->Size(); ++i) {
        text += (i == 0 ? "" : ", ") + Show((*array)[i]);
    }
    return "[" + text + "]";
}

inline std::string Show(const aclTensor* tensor)
{
    if (tensor == nullptr) {
        return "null";
    }
    const aclIntArray dims(tensor->shape.dims.data(), tensor->shape.dims.size());
    const std::string format = tensor->format == ge::FORMAT_ND ? "" : op::ToString(tensor->format).GetString();
    return tensor->label + " " + op::ToString(tensor->dtype).GetString() + Show(&dims) + format +
           (tensor->hasGaps ? " strided" : "");
}

using Step = std::function<void()>;

template <typename... T>
Step Group(const char* name, T... values)
{
    const std::tuple<std::conditional_t<std::is_same_v<T, const char*>, std::string, T>...> kept(values...);
    return [name, kept] {
        std::apply([name](const auto&... each) { (std::printf("%s %s\n", name, Show(each).c_str()), ...); }, kept);
    };
}

inline Step OutShape(std::tuple<aclTensor*, uint64_t> given)
{
    return [given] { std::printf("outshape %s %d\n", Show(std::get<0>(given)).c_str(), int(std::get<1>(given))); };
}

// Keeps objects alive for as long as it lives.
class Owner {
public:
    template <typename T>
    T* Own(T object)
    {
        const auto kept = std::make_shared<T>(std::move(object));
        objects_.push_back(kept);
        return kept.get();
    }

private:
    std::vector<std::shared_ptr<void>> objects_;
};

// The name of the one function that is to fail.
inline std::string failing;
} // namespace mock

struct aclOpExecutor : mock::Owner {
    aclTensor* AllocTensor(const op::Shape& shape, op::DataType dtype, op::Format format)
    {
        const std::string label = "new" + std::to_string(allocated++);
        return mock::failing == "AllocTensor" ? nullptr : Own(aclTensor{label, shape, dtype, format});
    }
    aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, int64_t)
    {
        return Own(aclTensor{"view(" + tensor->label + ")", shape, tensor->dtype, tensor->format});
    }
    aclTensor* CreateView(const aclTensor* tensor, const op::Shape& shape, const op::Shape&, op::Strides gaps, int64_t)
    {
        return Own(aclTensor{"view(" + tensor->label + ")", shape, tensor->dtype, tensor->format, gaps});
    }
    const aclTensor* ConvertToTensor(const aclIntArray* array, op::DataType dtype)
    {
        return Own(aclTensor{mock::Show(array), {{static_cast<int64_t>(array->Size())}}, dtype, ge::FORMAT_ND});
    }
    aclIntArray* AllocIntArray(const int64_t* items, uint64_t count) { return Own(aclIntArray(items, count)); }
    aclFloatArray* AllocFloatArray(const float* items, uint64_t count) { return Own(aclFloatArray(items, count)); }
    aclBoolArray* AllocBoolArray(const bool* items, uint64_t count) { return Own(aclBoolArray(items, count)); }
    aclTensorList* AllocTensorList(const aclTensor* const* items, uint64_t count)
    {
        return Own(aclTensorList(items, count));
    }
    uint64_t GetWorkspaceSize() const { return 512; }
    aclnnStatus Queue(const std::vector<mock::Step>& more)
    {
        steps.insert(steps.end(), more.begin(), more.end());
        return mock::failing == "Queue" ? ACLNN_ERR_INNER : ACLNN_SUCCESS;
    }
    std::vector<mock::Step> steps;
    int allocated = 0;
};

struct UniqueExecutor : std::unique_ptr<aclOpExecutor> {
    UniqueExecutor() : unique_ptr(new aclOpExecutor) {}
    void ReleaseTo(aclOpExecutor** executor) { *executor = release(); }
};

inline aclnnStatus CommonOpExecutorRun(void*, uint64_t, aclOpExecutor* executor, aclrtStream)
{
    const std::unique_ptr<aclOpExecutor> owned(executor);
    for (const mock::Step& step : executor->steps) {
        step();
    }
    return ACLNN_SUCCESS;
}

namespace l0op {
inline const aclTensor* Contiguous(const aclTensor* tensor, aclOpExecutor* executor)
{
    if (mock::failing == "Contiguous") {
        return nullptr;
    }
    const aclTensor packed{"packed(" + tensor->label + ")", tensor->shape, tensor->dtype, tensor->format};
    return tensor->hasGaps ? executor->Own(packed) : tensor;
}

// It refuses what the real one does.
inline const aclTensor* ViewCopy(const aclTensor* from, const aclTensor* to, aclOpExecutor* executor)
{
    const bool fitsFormat = from->format == to->format || from->format == ge::FORMAT_ND;
    if (mock::failing == "ViewCopy" || from->dtype != to->dtype || from->shape.dims != to->shape.dims || !fitsFormat) {
        return nullptr;
    }
    executor->steps.push_back([from, to] { std::printf("copy %s to %s\n", from->label.c_str(), to->label.c_str()); });
    return to;
}
} // namespace l0op

#define CREATE_EXECUTOR() UniqueExecutor()
#define OP_TYPE_REGISTER(name) static_assert(true)
#define L0_DFX(...)
#define L2_DFX_PHASE_1(...)
#define L2_DFX_PHASE_2(...)
#define OP_INPUT(...) mock::Group("input", __VA_ARGS__)
#define OP_OUTPUT(...) mock::Group("output", __VA_ARGS__)
#define OP_ATTR(...) mock::Group("attr", __VA_ARGS__)
#define OP_OUTSHAPE(...) mock::OutShape(__VA_ARGS__)
#define ADD_TO_LAUNCHER_LIST_AICORE(name, ...) executor->Queue({[] { std::puts("kernel " #name); }, __VA_ARGS__})
#define OP_LOGE(status, ...) (std::printf("error " __VA_ARGS__), std::puts(""))
#define OP_CHECK(holds, log, leave) do { if (!(holds)) { log; leave; } } while (false)
#define CHECK_RET(holds, result) OP_CHECK(holds, (void)0, return result)
#define CHECK_COND(holds, status, ...) OP_CHECK(holds, OP_LOGE(status, __VA_ARGS__), return status)

#endif
