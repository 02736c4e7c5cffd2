// opbase's arithmetic for kernels. It is meant for numbers that are not negative.
#pragma once

#include <cstdint>

namespace Ops::Base {
template <typename T>
constexpr T FloorDiv(T number, T divisor) { return number / divisor; }

template <typename T>
constexpr T FloorAlign(T number, T step) { return number - number % step; }

template <typename T>
constexpr T CeilDiv(T number, T divisor) { return number / divisor + (number % divisor != 0); }

template <typename T>
constexpr T CeilAlign(T number, T step) { return CeilDiv(number, step) * step; }
} // namespace Ops::Base
