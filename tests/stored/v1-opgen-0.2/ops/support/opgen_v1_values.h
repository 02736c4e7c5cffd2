// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The values that a spec's rules compute with: bools, floats and strings, each of which may be missing.
//
// A value is missing because it is not known yet, like a dim of -1, or because it cannot be computed. Both spread
// through every operation, so the order of evaluation does not matter, and both branches of a conditional can be
// computed before it picks one.
//
// These headers keep to C++11, because the toolkit compiles a standalone project's host code as that. All that they
// define has internal linkage: operators that were generated at different times link into one library.
#ifndef OPGEN_V1_VALUES_H
#define OPGEN_V1_VALUES_H

#include <cmath>
#include <cstddef>
#include <cstring>
#include <functional>

namespace opgen_v1 {
namespace {
constexpr char NOT_KNOWN_YET[] = "it is unknown";

// Whether a value is there, and if not, why.
struct Status {
    const char* reason;

    bool Known() const { return reason == nullptr; }
    bool Failed() const { return !Known() && reason != NOT_KNOWN_YET; }
};

constexpr Status KNOWN{nullptr};
constexpr Status UNKNOWN{NOT_KNOWN_YET};
constexpr Status DIVIDES_BY_ZERO{"a number is divided by zero"};

// The status of a result that needs all these operands: their first failure, or else unknown if one of them is.
template <typename T>
inline Status Spread(const T& only)
{
    return only.status;
}

template <typename T, typename... Others>
inline Status Spread(const T& first, const Others&... others)
{
    const Status rest = Spread(others...);
    return first.status.Known() || (!first.status.Failed() && rest.Failed()) ? rest : first.status;
}

// One value with its status. `value` means nothing unless the scalar is known.
template <typename T>
struct Scalar {
    Scalar(T given, Status state = KNOWN) : value(given), status(state) {}
    Scalar(Status missing) : value(), status(missing) {}

    bool Known() const { return status.Known(); }
    // Whether it is certain to be `other`.
    bool Is(T other) const { return Known() && value == other; }

    T value;
    Status status;
};

// Characters that belong to someone else: an attr's, or a literal's.
struct Chars {
    Chars() : Chars("") {}
    Chars(const char* text) : Chars(text, std::strlen(text)) {}
    Chars(const char* text, size_t length) : data(text), size(length) {}

    bool operator==(const Chars& other) const { return size == other.size && std::memcmp(data, other.data, size) == 0; }

    const char* data;
    size_t size;
};

using Bool = Scalar<bool>;
using Float = Scalar<double>;
using String = Scalar<Chars>;

// Keeps a parameter out of the deduction of T, so that a literal converts to the type of the arguments beside it.
template <typename T>
struct Identity {
    using Type = T;
};

template <typename T>
using Like = typename Identity<T>::Type;

// What two possible results agree on.
template <typename T>
inline Scalar<T> Join(const Scalar<T>& a, const Scalar<T>& b)
{
    return a.Known() && b.Is(a.value) ? a : Scalar<T>(UNKNOWN);
}

template <typename T>
inline T If(const Bool& condition, const T& then, const T& otherwise)
{
    if (condition.Known()) {
        return condition.value ? then : otherwise;
    }
    if (condition.status.Failed()) {
        return condition.status;
    }
    // No call that succeeds takes a branch that fails.
    if (then.status.Failed() || otherwise.status.Failed()) {
        return then.status.Failed() ? otherwise : then;
    }
    return Join(then, otherwise);
}

// `or` where true is decisive, and `and` where false is. As in Python, b counts only where a leaves the answer open.
inline Bool Decide(const Bool& a, const Bool& b, bool decisive)
{
    if (a.Known()) {
        return a.value == decisive ? a : b;
    }
    const bool onlyDecisiveSucceeds = b.status.Failed() || b.Is(decisive);
    return !a.status.Failed() && onlyDecisiveSucceeds ? Bool(decisive) : a;
}

inline Bool operator&&(const Bool& a, const Bool& b) { return Decide(a, b, false); }
inline Bool operator||(const Bool& a, const Bool& b) { return Decide(a, b, true); }
inline Bool operator!(const Bool& a) { return {!a.value, a.status}; }
inline Bool operator==(const Bool& a, const Bool& b) { return {a.value == b.value, Spread(a, b)}; }
inline Bool operator!=(const Bool& a, const Bool& b) { return !(a == b); }

inline Bool operator==(const String& a, const String& b) { return {a.value == b.value, Spread(a, b)}; }
inline Bool operator!=(const String& a, const String& b) { return !(a == b); }

inline Float operator-(const Float& a) { return {-a.value, a.status}; }
inline Float operator+(const Float& a, const Float& b) { return {a.value + b.value, Spread(a, b)}; }
inline Float operator-(const Float& a, const Float& b) { return {a.value - b.value, Spread(a, b)}; }
inline Float operator*(const Float& a, const Float& b) { return {a.value * b.value, Spread(a, b)}; }

inline Float operator/(const Float& a, const Float& b)
{
    if (b.Is(0)) {
        return DIVIDES_BY_ZERO;
    }
    return b.Known() ? Float(a.value / b.value, a.status) : Float(Spread(a, b));
}

inline Float Abs(const Float& a) { return {std::fabs(a.value), a.status}; }
inline Float Smaller(const Float& a, const Float& b) { return {b.value < a.value ? b.value : a.value, Spread(a, b)}; }
inline Float Larger(const Float& a, const Float& b) { return {b.value > a.value ? b.value : a.value, Spread(a, b)}; }

// CANN stores a float attr in 32 bits, and `epsilon >= 1e-6` must hold for an epsilon of 1e-6. So floats are compared
// in that precision.
inline float AsStored(const Float& a) { return static_cast<float>(a.value); }
inline Bool operator==(const Float& a, const Float& b) { return {AsStored(a) == AsStored(b), Spread(a, b)}; }
inline Bool operator<(const Float& a, const Float& b) { return {AsStored(a) < AsStored(b), Spread(a, b)}; }
inline Bool operator<=(const Float& a, const Float& b) { return {AsStored(a) <= AsStored(b), Spread(a, b)}; }
inline Bool operator!=(const Float& a, const Float& b) { return !(a == b); }
inline Bool operator>(const Float& a, const Float& b) { return b < a; }
inline Bool operator>=(const Float& a, const Float& b) { return b <= a; }

// What a `value` computes from plain floats. As in NumPy, NaN and infinity are results like any other.
template <double (*Function)(double)>
inline Float Math(const Float& a)
{
    return {Function(a.value), a.status};
}

template <double (*Function)(double, double)>
inline Float Math(const Float& a, const Float& b)
{
    return {Function(a.value, b.value), Spread(a, b)};
}

template <typename Comparison>
inline Bool Compare(const Float& a, const Float& b)
{
    return {Comparison()(a.value, b.value), Spread(a, b)};
}

inline Float Power(const Float& a, const Float& b) { return Math<std::pow>(a, b); }
inline Float Fmod(const Float& a, const Float& b) { return Math<std::fmod>(a, b); }
inline Float Quotient(const Float& a, const Float& b) { return {a.value / b.value, Spread(a, b)}; }
inline Float NumberMin(const Float& a, const Float& b) { return std::isnan(a.value) ? Smaller(a, b) : Smaller(b, a); }
inline Float NumberMax(const Float& a, const Float& b) { return std::isnan(a.value) ? Larger(a, b) : Larger(b, a); }

// Has the sign of b.
inline Float Modulus(const Float& a, const Float& b)
{
    const double rest = std::fmod(a.value, b.value);
    const bool hasOtherSign = rest != 0 && (rest < 0) != (b.value < 0);
    return {std::copysign(hasOtherSign ? rest + b.value : rest, b.value), Spread(a, b)};
}

// Goes through the exact remainder, because a / b may already have been rounded up to a whole number.
inline Float FloorQuotient(const Float& a, const Float& b)
{
    const double rest = std::fmod(a.value, b.value);
    const double whole = (a.value - rest) / b.value - (rest != 0 && (rest < 0) != (b.value < 0) ? 1 : 0);
    const double nearest = std::floor(whole) + (whole - std::floor(whole) > 0.5 ? 1 : 0);
    return {b.value == 0 ? a.value / b.value : std::copysign(nearest, a.value / b.value), Spread(a, b)};
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_VALUES_H
