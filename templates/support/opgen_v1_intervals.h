// The domain of ranges: an integer lies between two bounds.
//
// Each operation gives the least and the greatest result that its operands allow.
#ifndef OPGEN_V1_INTERVALS_H
#define OPGEN_V1_INTERVALS_H

#include <limits>

#include "opgen_v1_text.h"

namespace opgen_v1 {
namespace {
// Holds every 64-bit integer, and has infinities for where there is no bound.
using Bound = long double;
static_assert(std::numeric_limits<Bound>::digits >= 64, "a long double must hold every 64-bit integer");
constexpr Bound NO_BOUND = std::numeric_limits<Bound>::infinity();

struct Interval : Integer<Interval> {
    Interval(int64_t exactly) : Integer(exactly), low(exactly), high(exactly) {}
    Interval(Status missing) : Integer(missing), low(-NO_BOUND), high(NO_BOUND) {}

    Bound low;
    Bound high;
};

// The interval with these bounds. One that no 64-bit integer holds becomes an infinity.
inline Interval Between(Bound low, Bound high)
{
    if (low == high) {
        return low < INT64_MIN || low > INT64_MAX ? Interval(OVERFLOWS) : Interval(static_cast<int64_t>(low));
    }
    Interval interval(UNKNOWN);
    interval.low = low < INT64_MIN ? -NO_BOUND : std::min<Bound>(low, INT64_MAX);
    interval.high = high > INT64_MAX ? NO_BOUND : std::max<Bound>(high, INT64_MIN);
    return interval;
}

// The result of an operation on a and b, unless one of them has failed.
inline Interval Between(Bound low, Bound high, const Interval& a, const Interval& b)
{
    return Spread(a, b).Failed() ? Interval(Spread(a, b)) : Between(low, high);
}

// The least and the greatest of some results.
struct Hull {
    // Adds the results at the bounds of `a`, each with `from` and `to`. For a function that only rises or only falls
    // with each of its operands, the extremes are among these.
    void AddCorners(const Interval& a, Bound from, Bound to, Bound (*function)(Bound, Bound))
    {
        for (const Bound each : {a.low, a.high}) {
            low = std::min({low, function(each, from), function(each, to)});
            high = std::max({high, function(each, from), function(each, to)});
        }
    }

    Bound low = NO_BOUND;
    Bound high = -NO_BOUND;
};

inline Bound Times(Bound a, Bound b) { return a == 0 || b == 0 ? 0 : a * b; }
inline Bound Floored(Bound a, Bound b) { return std::isinf(b) ? (Times(a, b) < 0 ? -1 : 0) : std::floor(a / b); }
inline Bound Ceiled(Bound a, Bound b) { return -Floored(-a, b); }

// The extremes of a / b. A divisor of 0 would fail the call, so only the parts of b below and above zero count.
inline Hull Quotients(const Interval& a, const Interval& b, Bound (*divide)(Bound, Bound))
{
    Hull quotients;
    if (b.low < 0) {
        quotients.AddCorners(a, b.low, std::min<Bound>(b.high, -1), divide);
    }
    if (b.high > 0) {
        quotients.AddCorners(a, std::max<Bound>(b.low, 1), b.high, divide);
    }
    return quotients;
}

inline Interval Divided(const Interval& a, const Interval& b, Bound (*divide)(Bound, Bound))
{
    const Hull quotients = Quotients(a, b, divide);
    return b.Is(0) ? Interval(DIVIDES_BY_ZERO) : Between(quotients.low, quotients.high, a, b);
}

inline Interval FloorDiv(const Interval& a, const Interval& b) { return Divided(a, b, Floored); }
inline Interval CeilDiv(const Interval& a, const Interval& b) { return Divided(a, b, Ceiled); }

inline Interval operator+(const Interval& a, const Interval& b)
{
    return Between(a.low + b.low, a.high + b.high, a, b);
}

inline Interval operator-(const Interval& a, const Interval& b)
{
    return Between(a.low - b.high, a.high - b.low, a, b);
}

inline Interval operator*(const Interval& a, const Interval& b)
{
    Hull products;
    products.AddCorners(a, b.low, b.high, Times);
    return Between(products.low, products.high, a, b);
}

inline Interval Mod(const Interval& a, const Interval& b)
{
    if (b.Is(0)) {
        return DIVIDES_BY_ZERO;
    }
    const Bound low = std::min<Bound>(b.low + 1, 0);
    const Bound high = std::max<Bound>(b.high - 1, 0);
    const Hull quotients = Quotients(a, b, Floored);
    if (quotients.low != quotients.high) {
        return Between(low, a.low >= 0 ? std::min(high, a.high) : high, a, b);
    }
    const std::pair<Bound, Bound> taken = std::minmax({Times(quotients.low, b.low), Times(quotients.low, b.high)});
    return Between(std::max(low, a.low - taken.second), std::min(high, a.high - taken.first), a, b);
}

inline Bool Answer(bool mayHold, bool mayFail, const Interval& a, const Interval& b)
{
    return Spread(a, b).Failed() ? Bool(Spread(a, b)) : Bool(mayHold, mayHold && mayFail ? UNKNOWN : KNOWN);
}

inline Bool operator<(const Interval& a, const Interval& b) { return Answer(a.low < b.high, a.high >= b.low, a, b); }

inline Bool operator==(const Interval& a, const Interval& b)
{
    return Answer(a.low <= b.high && b.low <= a.high, !a.Known() || !b.Known(), a, b);
}

inline Interval Join(const Interval& a, const Interval& b)
{
    return Between(std::min(a.low, b.low), std::max(a.high, b.high));
}

inline Interval Meet(const Interval& a, const Interval& b)
{
    return Between(std::max(a.low, b.low), std::min(a.high, b.high), a, b);
}

inline Interval Smaller(const Interval& a, const Interval& b)
{
    return Between(std::min(a.low, b.low), std::min(a.high, b.high), a, b);
}

inline Interval Larger(const Interval& a, const Interval& b)
{
    return Between(std::max(a.low, b.low), std::max(a.high, b.high), a, b);
}

inline Interval Abs(const Interval& a)
{
    return Between(std::max({a.low, -a.high, Bound(0)}), std::max(-a.low, a.high), a, a);
}

// A dim's range in GE's encoding, where a maximum of -1 means that there is none. No call that succeeds has a negative
// dim.
inline int64_t Minimum(const Interval& dim) { return static_cast<int64_t>(std::max<Bound>(dim.low, 0)); }
inline int64_t Maximum(const Interval& dim) { return std::isinf(dim.high) ? -1 : static_cast<int64_t>(dim.high); }

inline Interval DimBetween(int64_t minimum, int64_t maximum)
{
    if (maximum >= 0 && minimum > maximum) {
        return Status{"an input has a range with its minimum above its maximum"};
    }
    return Between(std::max<int64_t>(minimum, 0), maximum < 0 ? NO_BOUND : maximum);
}

inline std::string Describe(Blame blame, const Interval& dim)
{
    const bool isRange = !dim.Known() && dim.low >= 0;
    return isRange ? Text(Minimum(dim)) + "~" + Text(Maximum(dim)) : Describe(blame, static_cast<const Index&>(dim));
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_INTERVALS_H
