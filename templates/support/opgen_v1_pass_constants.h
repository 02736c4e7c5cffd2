// The numbers of a constant tensor, and their bytes in each dtype.
#ifndef OPGEN_V1_PASS_CONSTANTS_H
#define OPGEN_V1_PASS_CONSTANTS_H

#include <limits>

#include "graph/tensor.h"

#include "opgen_v1_host_elements.h"
#include "opgen_v1_pass_tables.h"

namespace opgen_v1 {
namespace passes {
namespace {
struct Numbers {
    std::vector<int64_t> shape;
    std::vector<long double> items; // a long double holds every 64-bit integer

    bool operator==(const Numbers& other) const { return shape == other.shape && items == other.items; }
};

template <typename T>
constexpr bool IS_NARROW = std::is_same_v<T, Float16> || std::is_same_v<T, BFloat16>;

// Calls `use` with an element of the dtype. False for a dtype that has no C++ type here.
template <typename Use>
bool WithElement(ge::DataType dtype, const Use& use)
{
    switch (dtype) {
        case ge::DT_FLOAT16: return use(Float16{});
        case ge::DT_BF16: return use(BFloat16{});
        case ge::DT_FLOAT: return use(float{});
        case ge::DT_DOUBLE: return use(double{});
        case ge::DT_INT8: return use(int8_t{});
        case ge::DT_INT16: return use(int16_t{});
        case ge::DT_INT32: return use(int32_t{});
        case ge::DT_INT64: return use(int64_t{});
        case ge::DT_BOOL:
        case ge::DT_UINT8: return use(uint8_t{});
        case ge::DT_UINT16: return use(uint16_t{});
        case ge::DT_UINT32: return use(uint32_t{});
        case ge::DT_UINT64: return use(uint64_t{});
        default: return false;
    }
}

// False for a number that an integer type cannot hold.
template <typename T>
bool Convert(long double number, T& converted)
{
    if constexpr (IS_NARROW<T>) {
        converted = element::Narrow<T>(static_cast<float>(number));
    } else if (!std::is_integral_v<T> ||
               (number >= std::numeric_limits<T>::lowest() && number <= std::numeric_limits<T>::max())) {
        converted = static_cast<T>(number);
    } else {
        return false;
    }
    return true;
}

inline std::optional<Numbers> NumbersOf(const ge::Tensor& tensor)
{
    Numbers numbers{tensor.GetTensorDesc().GetShape().GetDims(), {}};
    const bool isRead = WithElement(tensor.GetTensorDesc().GetDataType(), [&](auto item) {
        for (size_t offset = 0; offset + sizeof(item) <= tensor.GetSize(); offset += sizeof(item)) {
            std::memcpy(&item, tensor.GetData() + offset, sizeof(item));
            if constexpr (IS_NARROW<decltype(item)>) {
                numbers.items.push_back(element::Widen(item));
            } else {
                numbers.items.push_back(item);
            }
        }
        return true;
    });
    return isRead ? std::optional(numbers) : std::nullopt;
}

inline ge::TensorDesc Described(const std::vector<int64_t>& dims, ge::Format format, ge::DataType dtype)
{
    ge::TensorDesc desc(ge::Shape(dims), format, dtype);
    desc.SetOriginShape(ge::Shape(dims));
    desc.SetOriginFormat(format);
    return desc;
}

// The numbers, each rounded to the dtype.
inline std::optional<ge::Tensor> TensorOf(const Numbers& numbers, ge::Format format, ge::DataType dtype)
{
    std::vector<uint8_t> bytes;
    const bool isWritten = WithElement(dtype, [&](auto item) {
        for (const long double number : numbers.items) {
            if (!Convert(dtype == ge::DT_BOOL ? number != 0 : number, item)) {
                return false;
            }
            bytes.resize(bytes.size() + sizeof(item));
            std::memcpy(&bytes[bytes.size() - sizeof(item)], &item, sizeof(item));
        }
        return true;
    });
    return isWritten ? std::optional(ge::Tensor(Described(numbers.shape, format, dtype), bytes)) : std::nullopt;
}

// What a constant holds in a call with these attrs.
inline Numbers NumbersOf(const ConstantEntry& constant, const std::vector<AttrData>& attrs)
{
    const auto read = [](const auto& value) -> Numbers {
        using T = std::decay_t<decltype(value)>;
        if constexpr (std::is_arithmetic_v<T>) {
            return {{}, {static_cast<long double>(value)}};
        } else if constexpr (std::is_same_v<T, std::vector<int64_t>> || std::is_same_v<T, std::vector<float>> ||
                             std::is_same_v<T, std::vector<bool>>) {
            return {{static_cast<int64_t>(value.size())}, {value.begin(), value.end()}};
        } else {
            return {};
        }
    };
    return constant.passed ? std::visit(read, attrs[*constant.passed]) : Numbers{constant.shape, constant.numbers};
}

// Sets an attr to the numbers, as nearly as its type allows. The caller must check that nothing was lost.
inline void Approach(const Numbers& numbers, AttrData& attr)
{
    const auto write = [&](auto& value) {
        using T = std::decay_t<decltype(value)>;
        if constexpr (std::is_arithmetic_v<T>) {
            Convert(numbers.items.empty() ? 0 : numbers.items[0], value);
        } else if constexpr (std::is_same_v<T, std::vector<int64_t>> || std::is_same_v<T, std::vector<float>> ||
                             std::is_same_v<T, std::vector<bool>>) {
            value.clear();
            for (const long double number : numbers.items) {
                typename T::value_type item{};
                Convert(number, item);
                value.push_back(item);
            }
        }
    };
    std::visit(write, attr);
}
} // namespace
} // namespace passes
} // namespace opgen_v1

#endif // OPGEN_V1_PASS_CONSTANTS_H
