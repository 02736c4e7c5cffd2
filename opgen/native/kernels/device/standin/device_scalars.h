// Constants, type traits and arithmetic on scalars.
#pragma once

#include <limits>
#include <tuple>
#include <type_traits>
#include <utility>

#include "standin/device_types.h"

// The device compiler has these two built in.
template <typename A, typename B>
constexpr std::common_type_t<A, B> min(A a, B b)
{
    return b < a ? b : a;
}

template <typename A, typename B>
constexpr std::common_type_t<A, B> max(A a, B b)
{
    return a < b ? b : a;
}

namespace AscendC {
constexpr uint16_t ONE_BLK_SIZE = standin::BLOCK_BYTES;
constexpr uint32_t ONE_BLOCK_SIZE = standin::BLOCK_BYTES;
constexpr int32_t ONE_REPEAT_BYTE_SIZE = standin::REPEAT_BYTES;
constexpr int32_t BLOCK_CUBE = 16;
constexpr int32_t DEFAULT_BLK_NUM = 8;
constexpr int32_t DEFAULT_BLK_STRIDE = 1;
constexpr uint8_t DEFAULT_REPEAT_STRIDE = 8;
constexpr uint8_t DEFAULT_DATA_COPY_NBURST = 1;
constexpr uint8_t DEFAULT_DATA_COPY_STRIDE = 0;
constexpr uint8_t MAX_REPEAT_TIMES = 255;

template <typename A, typename B>
struct IsSameType : std::is_same<A, B> {};

template <typename T, typename... Types>
constexpr bool SupportType()
{
    return (std::is_same_v<T, Types> || ...);
}

namespace Std {
using ::max, ::min;
using std::bool_constant, std::false_type, std::integral_constant, std::true_type;
using std::conditional, std::conditional_t, std::enable_if, std::enable_if_t;
using std::get, std::make_tuple, std::tuple;
using std::is_const, std::is_pointer, std::is_reference, std::is_same, std::is_same_v;
using std::is_integral, std::is_integral_v, std::is_signed, std::is_signed_v, std::is_unsigned, std::is_unsigned_v;
using std::remove_const, std::remove_const_t, std::remove_cv, std::remove_cv_t;
using std::remove_reference, std::remove_reference_t;
} // namespace Std

constexpr uint32_t DivCeil(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
constexpr uint32_t Ceil(uint32_t a, uint32_t b) { return DivCeil(a, b); }
constexpr uint32_t AlignUp(uint32_t a, uint32_t b) { return DivCeil(a, b) * b; }
constexpr int32_t CeilDivision(int32_t a, int32_t b) { return b == 0 ? 0 : (a + b - 1) / b; }

template <typename T>
constexpr float ToFloat(const T& value)
{
    return static_cast<float>(value);
}

constexpr bfloat16_t ToBfloat16(const float& value)
{
    return value;
}

template <typename T, typename U = T>
U GetScalarBitcodeValue(T value)
{
    U bits{};
    std::memcpy(&bits, &value, min(sizeof(T), sizeof(U)));
    return bits;
}
} // namespace AscendC
