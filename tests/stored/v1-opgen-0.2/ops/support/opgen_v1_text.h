// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Values as a refusal shows them.
#ifndef OPGEN_V1_TEXT_H
#define OPGEN_V1_TEXT_H

#include <cstdio>
#include <string>

#include "opgen_v1_tensor.h"

namespace opgen_v1 {
namespace {
inline std::string Text(bool value) { return value ? "true" : "false"; }
inline std::string Text(int64_t value) { return std::to_string(value); }
inline std::string Text(const Chars& value) { return std::string(value.data, value.size); }

inline std::string Text(double value)
{
    char digits[32];
    std::snprintf(digits, sizeof(digits), "%g", value);
    return digits;
}

inline void AddToList(std::string& list, const std::string& item) { list += list.empty() ? item : ", " + item; }

inline std::string DtypeText(int64_t dtype) { return DtypeName(dtype) != nullptr ? DtypeName(dtype) : Text(dtype); }

inline std::string FormatText(int64_t format)
{
    return FormatName(format) != nullptr ? FormatName(format) : Text(format);
}

// What a refusal finds fault with. NOTHING is for a fault that is not the caller's.
enum class Blame { NOTHING, SHAPES, DTYPES, FORMATS, VALUES };

template <typename T>
std::string Describe(Blame, const Scalar<T>& scalar)
{
    return scalar.Known() ? Text(scalar.value) : "?";
}

inline std::string Describe(Blame blame, const Index& number)
{
    if (!number.Known()) {
        return "?";
    }
    if (blame == Blame::DTYPES) {
        return DtypeText(number.value);
    }
    return blame == Blame::FORMATS ? FormatText(number.value) : Text(number.value);
}

template <typename T>
std::string Describe(Blame blame, const Tuple<T>& tuple)
{
    std::string items;
    for (const T& item : tuple) {
        AddToList(items, Describe(blame, item));
    }
    return tuple.Known() ? "[" + items + "]" : "?";
}

template <typename Dim>
std::string Describe(Blame blame, const Tensor<Dim>& tensor)
{
    if (tensor.isAbsent) {
        return "absent";
    }
    if (blame == Blame::DTYPES || blame == Blame::FORMATS) {
        return Describe(blame, blame == Blame::DTYPES ? tensor.dtype : tensor.format);
    }
    return Describe(blame, tensor.shape) + (tensor.value.Size() > 0 ? " holding " + Describe(blame, tensor.value) : "");
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TEXT_H
