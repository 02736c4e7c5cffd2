// An example's tensors on the host: how its inputs are made, and how its outputs are judged.
#ifndef OPGEN_V1_EXAMPLE_OPERANDS_H
#define OPGEN_V1_EXAMPLE_OPERANDS_H

#include <cstdio>
#include <random>

#include "exe_graph/runtime/tensor.h"

#include "opgen_v1_host_elements.h"

namespace opgen_v1 {
namespace {
namespace example {
using Bytes = std::vector<uint8_t>;
using Dims = std::vector<int64_t>;

struct Operand {
    const char* name = nullptr; // null for an absent input
    gert::StorageShape shape;
    ge::DataType dtype = ge::DT_UNDEFINED;
    ge::Format format = ge::FORMAT_ND;
    Bytes bytes; // an input's data, or what is expected of an output
    // The rest is an output's.
    double relative = 0;
    double absolute = 0;
    int inPlaceOf = -1;
    bool (*matches)(const Operand&, const Bytes& actual) = nullptr;

    int64_t Size() const { return shape.GetOriginShape().GetShapeSize(); }

    template <typename T>
    T* Data()
    {
        return name == nullptr ? nullptr : reinterpret_cast<T*>(bytes.data());
    }
};

inline Operand Absent() { return {}; }

// An empty tensor gets room for one element, since a null address stands for an absent input.
template <typename T>
Operand Allocated(const char* name, ge::DataType dtype, ge::Format format, const Dims& dims)
{
    Operand operand;
    operand.name = name;
    operand.dtype = dtype;
    operand.format = format;
    for (const int64_t dim : dims) {
        operand.shape.MutableOriginShape().AppendDim(dim);
        operand.shape.MutableStorageShape().AppendDim(dim);
    }
    operand.bytes.resize(std::max<size_t>(operand.Size(), 1) * sizeof(T));
    return operand;
}

template <typename T>
Operand Given(const char* name, ge::DataType dtype, ge::Format format, const Dims& dims, const Dims& values)
{
    Operand input = Allocated<T>(name, dtype, format, dims);
    std::copy(values.begin(), values.end(), input.Data<T>());
    return input;
}

// The same on every run.
inline uint64_t RandomBits()
{
    static std::mt19937_64 engine;
    return engine();
}

// Both ends are included.
template <typename T>
Operand Drawn(const char* name, ge::DataType dtype, ge::Format format, const Dims& dims, double low, double high)
{
    Operand input = Allocated<T>(name, dtype, format, dims);
    std::generate_n(input.Data<T>(), input.Size(), [low, high] {
        if constexpr (std::is_integral_v<T>) {
            const auto step = static_cast<int64_t>(RandomBits() % (static_cast<uint64_t>(high - low) + 1));
            return static_cast<T>(static_cast<int64_t>(low) + step);
        } else {
            const double fraction = static_cast<double>(RandomBits() >> 11) * 0x1p-53;
            return element::Narrow<T>(static_cast<float>(low + (high - low) * fraction));
        }
    });
    return input;
}

// A long double holds every 64-bit integer on the hosts that CANN runs on.
template <typename T>
long double NumberAt(const Bytes& bytes, int64_t place)
{
    // Not as a bool, since a kernel may have left any byte there.
    std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> number;
    std::memcpy(&number, bytes.data() + place * sizeof(T), sizeof(T));
    if constexpr (std::is_integral_v<T>) {
        return number;
    } else {
        return element::Widen(number);
    }
}

// Prints the verdict, with the first few elements that differ.
template <typename T>
bool Matches(const Operand& output, const Bytes& actual)
{
    constexpr long long SHOWN = 5;
    long long wrong = 0;
    const long long size = output.Size();
    for (long long place = 0; place < size; ++place) {
        const long double got = NumberAt<T>(actual, place);
        const long double wanted = NumberAt<T>(output.bytes, place);
        const bool isClose =
            std::isfinite(wanted) && std::fabs(got - wanted) <= output.absolute + output.relative * std::fabs(wanted);
        if (!(isClose || got == wanted || (std::isnan(got) && std::isnan(wanted))) && ++wrong <= SHOWN) {
            std::printf("  %s at %lld: got %.9Lg, expected %.9Lg\n", output.name, place, got, wanted);
        }
    }
    std::printf("  %s: %lld of %lld elements differ (rtol %g, atol %g)\n", output.name, wrong, size, output.relative,
                output.absolute);
    return wrong == 0;
}

template <typename T>
Operand Checked(const char* name, ge::DataType dtype, ge::Format format, const Dims& dims, double relative,
                double absolute, int inPlaceOf = -1)
{
    Operand output = Allocated<T>(name, dtype, format, dims);
    output.relative = relative;
    output.absolute = absolute;
    output.inPlaceOf = inPlaceOf;
    output.matches = Matches<T>;
    return output;
}
} // namespace example
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_EXAMPLE_OPERANDS_H
