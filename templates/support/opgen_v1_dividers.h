// Lets a SIMT kernel divide by a number that tiling knows, with a multiplication and a shift.
//
// A *divider* is two numbers: a fraction in units of 2^-63, rounded down, and a shift, such that 1 / divisor is
// (1 + fraction) / 2^shift. Both are 0 for a divisor of 0, by which no kernel divides.
#ifndef OPGEN_V1_DIVIDERS_H
#define OPGEN_V1_DIVIDERS_H

#include <cstddef>
#include <cstdint>

namespace opgen_v1 {
namespace {
inline void SetDivider(int64_t* divider, int64_t divisor)
{
    const auto whole = static_cast<uint64_t>(divisor > 1 ? divisor : 1);
    const int shift = whole > 1 ? 64 - __builtin_clzll(whole - 1) : 0;
    __extension__ const unsigned __int128 excess = (uint64_t{1} << shift) - whole;
    divider[0] = static_cast<int64_t>((excess << 63) / whole);
    divider[1] = shift;
}

template <size_t COUNT>
inline void SetDivider(int64_t (&dividers)[2 * COUNT], const int64_t (&divisors)[COUNT])
{
    for (size_t i = 0; i < COUNT; ++i) {
        SetDivider(dividers + 2 * i, divisors[i]);
    }
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_DIVIDERS_H
