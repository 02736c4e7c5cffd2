// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// How the tables of the gtest files state a call, and what turns one into the harnesses' own types.
#ifndef OPGEN_V1_TEST_CALLS_H
#define OPGEN_V1_TEST_CALLS_H

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <list>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

// gtest comes before any harness, as ops-nn's redefines `private`.
#include <gtest/gtest.h>

#include "exe_graph/runtime/storage_shape.h"
#include "graph/ascend_string.h"
#include "graph/types.h"

namespace opgen_v1 {
namespace test {
namespace {
constexpr bool CONSTANT = true;

// A size, or `{least, most}` for a dim of -1 that has a range. A `most` of -1 is unbounded.
struct SpecDim {
    constexpr SpecDim(int64_t dim) : size(dim), least(dim == -1 ? 0 : dim), most(dim), isRange(false) {}
    constexpr SpecDim(int64_t from, int64_t to) : size(-1), least(from), most(to), isRange(true) {}

    int64_t size;
    int64_t least;
    int64_t most;
    bool isRange;
};

// Which of a dim's three numbers is meant.
using End = int64_t SpecDim::*;

struct SpecTensor {
    const char* port;
    std::initializer_list<SpecDim> dims;
    ge::DataType dtype;
    ge::Format format = ge::FORMAT_ND;
    bool isConstant = false;
    std::initializer_list<int64_t> values = {};
};

// In the order of the ports. A dynamic port has several, and an absent optional input has none.
using SpecTensors = std::initializer_list<SpecTensor>;

struct Signature {
    const char* type;
    std::initializer_list<const char*> inputs;
    std::initializer_list<const char*> outputs;
};

// An operator with attrs has a struct of them instead, and its own ForEachAttr.
struct NoAttrs {};

template <typename Visit>
void ForEachAttr(const NoAttrs&, Visit)
{}

// What every case begins with. gtest reports the case by it.
struct Named {
    const char* name;
};

inline std::ostream& operator<<(std::ostream& stream, const Named& test)
{
    return stream << test.name;
}

template <typename Case>
std::string NameOf(const testing::TestParamInfo<Case>& info)
{
    return info.param.name;
}

inline std::vector<uint32_t> CountInstances(std::initializer_list<const char*> ports, SpecTensors tensors)
{
    std::vector<uint32_t> counts;
    for (const char* port : ports) {
        counts.push_back(0);
        for (const SpecTensor& tensor : tensors) {
            counts.back() += std::strcmp(tensor.port, port) == 0 ? 1 : 0;
        }
    }
    // CANN's context builders refuse an operator without inputs or outputs, but not a port without tensors.
    return counts.empty() ? std::vector<uint32_t>{0} : counts;
}

inline std::vector<int64_t> DimsOf(const SpecTensor& tensor, End end)
{
    std::vector<int64_t> dims;
    for (const SpecDim& dim : tensor.dims) {
        dims.push_back(dim.*end);
    }
    return dims;
}

inline gert::StorageShape ShapeOf(const SpecTensor& tensor, End end = &SpecDim::size)
{
    gert::StorageShape shape;
    for (const int64_t dim : DimsOf(tensor, end)) {
        shape.MutableOriginShape().AppendDim(dim);
        shape.MutableStorageShape().AppendDim(dim);
    }
    return shape;
}

// Holds the data of constant inputs, each in its own dtype, while a test runs.
class Constants {
public:
    void* DataOf(const SpecTensor& tensor)
    {
        if (!tensor.isConstant) {
            return nullptr;
        }
        // The spare word gives an empty constant an address too.
        auto* data = reinterpret_cast<char*>(buffers_.emplace_back(tensor.values.size() + 1).data());
        const size_t width = static_cast<size_t>(ge::GetSizeByDataType(tensor.dtype));
        for (size_t i = 0; i < tensor.values.size(); ++i) {
            std::memcpy(data + i * width, tensor.values.begin() + i, width); // CANN's hosts are little-endian
        }
        return data;
    }

private:
    std::list<std::vector<int64_t>> buffers_;
};

// Converts an attr from its type in a table of cases to the type that the harnesses take.
template <typename T>
T Passed(T value)
{
    return value;
}

inline std::string Passed(const char* text)
{
    return text;
}

template <typename T>
std::vector<T> Passed(std::initializer_list<T> items)
{
    return items;
}

template <typename T>
std::vector<std::vector<T>> Passed(std::initializer_list<std::initializer_list<T>> lists)
{
    return {lists.begin(), lists.end()};
}

// Attrs are read by position, so all are given.
template <typename Builder, typename Attrs>
void AppendAttrs(Builder& builder, const Attrs& attrs)
{
    ForEachAttr(attrs, [&builder](const char*, auto value) {
        if constexpr (std::is_same_v<decltype(value), const char*>) {
            builder.AppendAttr(ge::AscendString(value));
        } else {
            builder.AppendAttr(Passed(value));
        }
    });
}
} // namespace
} // namespace test
} // namespace opgen_v1

#endif // OPGEN_V1_TEST_CALLS_H
