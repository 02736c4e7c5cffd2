// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The integers of rules, which are mostly dims.
//
// Every helper takes their type as the template parameter `Dim`. That type is a domain: it says how much is known of
// an integer. A domain derives from Integer, and supplies three things:
//   arithmetic   +, -, *, FloorDiv, CeilDiv and Mod
//   comparison   == and <
//   join         Join, which gives what holds for either of two integers
// A Dim is `Known` if it is exactly one number. A domain may keep more about the others, such as their bounds.
#ifndef OPGEN_V1_DIMS_H
#define OPGEN_V1_DIMS_H

#include <cstdint>

#include "opgen_v1_names.h"
#include "opgen_v1_values.h"

namespace opgen_v1 {
namespace {
constexpr Status OVERFLOWS{"a result overflows a 64-bit integer"};

// A position in a tuple, or a count. A Dim of any domain converts to it.
using Index = Scalar<int64_t>;

// The base of every domain. It derives the other comparisons, and negation, from what the domain supplies.
template <typename Dim>
struct Integer : Index {
    using Index::Index;

    friend Bool operator!=(const Dim& a, const Dim& b) { return !(a == b); }
    friend Bool operator>(const Dim& a, const Dim& b) { return b < a; }
    friend Bool operator<=(const Dim& a, const Dim& b) { return !(b < a); }
    friend Bool operator>=(const Dim& a, const Dim& b) { return !(a < b); }
    friend Dim operator-(const Dim& a) { return Dim(0) - a; }
};

// These functions also follow from what a domain supplies. A domain that can be more precise may overload them.
template <typename Dim>
inline Dim Abs(const Dim& a)
{
    return If(a < 0, -a, a);
}

template <typename Dim>
inline Dim Smaller(const Dim& a, const Like<Dim>& b)
{
    return If(b < a, b, a);
}

template <typename Dim>
inline Dim Larger(const Dim& a, const Like<Dim>& b)
{
    return If(a < b, b, a);
}

// Merges what is known of two integers, given that they are equal.
template <typename Dim>
inline Dim Meet(const Dim& a, const Like<Dim>& b)
{
    return b.Known() ? b : a;
}

template <typename Dim>
inline Dim ToInt(const Bool& a)
{
    return If<Dim>(a, 1, 0);
}

inline Float ToFloat(const Index& a) { return {static_cast<double>(a.value), a.status}; }

template <typename Dim>
inline Dim ToDtype(const Dim& a)
{
    return a.Known() && DtypeName(a.value) == nullptr ? Dim(Status{"an integer is not a value of ge::DataType"}) : a;
}

// The domain of GE's shapes: an integer is one number, or else nothing is known of it.
struct Int : Integer<Int> {
    using Integer<Int>::Integer;
};

// An arithmetic result. `operands` is the status of what it was computed from, and an overflow of known ones fails.
inline Int Checked(int64_t result, bool overflows, Status operands)
{
    return {result, overflows && operands.Known() ? OVERFLOWS : operands};
}

inline Int operator+(const Int& a, const Int& b)
{
    int64_t sum = 0;
    const bool overflows = __builtin_add_overflow(a.value, b.value, &sum);
    return Checked(sum, overflows, Spread(a, b));
}

inline Int operator-(const Int& a, const Int& b)
{
    int64_t difference = 0;
    const bool overflows = __builtin_sub_overflow(a.value, b.value, &difference);
    return Checked(difference, overflows, Spread(a, b));
}

inline Int operator*(const Int& a, const Int& b)
{
    int64_t product = 0;
    const bool overflows = __builtin_mul_overflow(a.value, b.value, &product);
    return Checked(product, overflows, Spread(a, b));
}

// The status of a / b: KNOWN only where C++ can safely divide. The lowest integer divided by -1 traps.
inline Status Divisible(const Int& a, const Int& b)
{
    if (b.Is(0)) {
        return DIVIDES_BY_ZERO;
    }
    return a.Is(INT64_MIN) && b.Is(-1) ? OVERFLOWS : Spread(a, b);
}

inline Int FloorDiv(const Int& a, const Int& b)
{
    const Status status = Divisible(a, b);
    if (!status.Known()) {
        return status;
    }
    const bool wasRoundedUp = a.value % b.value != 0 && (a.value < 0) != (b.value < 0);
    return a.value / b.value - (wasRoundedUp ? 1 : 0);
}

inline Int CeilDiv(const Int& a, const Int& b)
{
    const Status status = Divisible(a, b);
    if (!status.Known()) {
        return status;
    }
    const bool wasRoundedDown = a.value % b.value != 0 && (a.value < 0) == (b.value < 0);
    return a.value / b.value + (wasRoundedDown ? 1 : 0);
}

// The remainder has the sign of b, as in Python.
inline Int Mod(const Int& a, const Int& b)
{
    if (b.Is(-1)) {
        return {0, a.status};
    }
    const Status status = Divisible(a, b);
    if (!status.Known()) {
        return status;
    }
    const int64_t rest = a.value % b.value;
    return rest != 0 && (rest < 0) != (b.value < 0) ? rest + b.value : rest;
}

inline Bool operator==(const Int& a, const Int& b) { return {a.value == b.value, Spread(a, b)}; }
inline Bool operator<(const Int& a, const Int& b) { return {a.value < b.value, Spread(a, b)}; }
inline Int Join(const Int& a, const Int& b) { return a.Known() && b.Is(a.value) ? a : Int(UNKNOWN); }

// What a `value` computes from plain integers. Only a concrete call gets that far, so no other domain has these.
template <typename Combination>
inline Int Bits(const Int& a, const Int& b)
{
    return {Combination()(a.value, b.value), Spread(a, b)};
}

inline Int Invert(const Int& a) { return {~a.value, a.status}; }
inline Int NumberMin(const Int& a, const Int& b) { return {b.value < a.value ? b.value : a.value, Spread(a, b)}; }
inline Int NumberMax(const Int& a, const Int& b) { return {b.value > a.value ? b.value : a.value, Spread(a, b)}; }
inline Int Fmod(const Int& a, const Int& b) { return {Divisible(a, b).Known() ? a.value % b.value : 0, Spread(a, b)}; }

// As in NumPy, a count outside 0 to 63 shifts every bit out.
inline Int ShiftedLeft(const Int& a, const Int& count)
{
    const uint64_t by = static_cast<uint64_t>(count.value);
    return {by < 64 ? static_cast<int64_t>(static_cast<uint64_t>(a.value) << by) : 0, Spread(a, count)};
}

inline Int ShiftedRight(const Int& a, const Int& count)
{
    return {a.value >> (static_cast<uint64_t>(count.value) < 64 ? count.value : 63), Spread(a, count)};
}

inline Int Power(const Int& base, const Int& exponent)
{
    const Status operands = Spread(base, exponent);
    if (!operands.Known() || exponent.value < 0) {
        return operands.Known() ? Status{"an integer is raised to a negative power"} : operands;
    }
    // Any base but 0, 1 and -1 overflows within 64 factors, and for those three only odd or even matters.
    const int64_t factors = exponent.value > 64 ? 64 + exponent.value % 2 : exponent.value;
    Int power = 1;
    for (int64_t i = 0; i < factors; ++i) {
        power = power * base;
    }
    return power;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_DIMS_H
