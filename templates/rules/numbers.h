// Arithmetic and comparisons. values.h describes the format of this file.

//# Int+
inline Int operator+(const Int& a, const Int& b)
{
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    int64_t result = 0;
    return __builtin_add_overflow(a.value, b.value, &result) ? Int(OVERFLOWS) : Int(result);
}

//# Int-
inline Int operator-(const Int& a, const Int& b)
{
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    int64_t result = 0;
    return __builtin_sub_overflow(a.value, b.value, &result) ? Int(OVERFLOWS) : Int(result);
}

//# Int*
inline Int operator*(const Int& a, const Int& b)
{
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    int64_t result = 0;
    return __builtin_mul_overflow(a.value, b.value, &result) ? Int(OVERFLOWS) : Int(result);
}

//# Mod
// The remainder has the sign of b, as in Python.
inline Int Mod(const Int& a, const Int& b)
{
    if (a.error == nullptr && b.known && b.value == 0) {
        return DIVIDES_BY_ZERO;
    }
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    const int64_t rest = b.value == -1 ? 0 : a.value % b.value;
    return rest != 0 && (rest < 0) != (b.value < 0) ? rest + b.value : rest;
}

//# FloorDiv
inline Int FloorDiv(const Int& a, const Int& b)
{
    if (a.error == nullptr && b.known && b.value == 0) {
        return DIVIDES_BY_ZERO;
    }
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    if (a.value == INT64_MIN && b.value == -1) {
        return OVERFLOWS;
    }
    const int64_t quotient = a.value / b.value;
    return a.value % b.value != 0 && (a.value < 0) != (b.value < 0) ? quotient - 1 : quotient;
}

//# CeilDiv
inline Int CeilDiv(const Int& a, const Int& b)
{
    if (a.error == nullptr && b.known && b.value == 0) {
        return DIVIDES_BY_ZERO;
    }
    if (!a.known || !b.known) {
        return Spread(a, b);
    }
    if (a.value == INT64_MIN && b.value == -1) {
        return OVERFLOWS;
    }
    const int64_t quotient = a.value / b.value;
    return a.value % b.value != 0 && (a.value < 0) == (b.value < 0) ? quotient + 1 : quotient;
}

//# NegateInt: Int-
inline Int NegateInt(const Int& a)
{
    return Int(0) - a;
}

//# AbsInt
inline Int AbsInt(const Int& a)
{
    return a.known && a.value < 0 ? NegateInt(a) : a;
}

//# Float+
inline Float operator+(const Float& a, const Float& b)
{
    return a.known && b.known ? Float(a.value + b.value) : Float(Spread(a, b));
}

//# Float-
inline Float operator-(const Float& a, const Float& b)
{
    return a.known && b.known ? Float(a.value - b.value) : Float(Spread(a, b));
}

//# Float*
inline Float operator*(const Float& a, const Float& b)
{
    return a.known && b.known ? Float(a.value * b.value) : Float(Spread(a, b));
}

//# Float/
inline Float operator/(const Float& a, const Float& b)
{
    if (a.error == nullptr && b.known && b.value == 0) {
        return DIVIDES_BY_ZERO;
    }
    return a.known && b.known ? Float(a.value / b.value) : Float(Spread(a, b));
}

//# NegateFloat
inline Float NegateFloat(const Float& a)
{
    return a.known ? Float(-a.value) : a;
}

//# AbsFloat
inline Float AbsFloat(const Float& a)
{
    return a.known ? Float(std::fabs(a.value)) : a;
}

//# ToInt
inline Int ToInt(const Bool& a)
{
    return a.known ? Int(a.value ? 1 : 0) : Int(Spread(a));
}

//# ToFloat
inline Float ToFloat(const Int& a)
{
    return a.known ? Float(static_cast<double>(a.value)) : Float(Spread(a));
}

//# ToDtype
inline Int ToDtype(const Int& a)
{
    // One value in the middle of ge::DataType is unused.
    const bool isDtype = a.value >= 0 && a.value <= $LAST_DTYPE && a.value != $UNUSED_DTYPE;
    return !a.known || isDtype ? a : Int(Missing{"an integer is not a value of ge::DataType"});
}

//# Int==
inline Bool operator==(const Int& a, const Int& b)
{
    return a.known && b.known ? Bool(a.value == b.value) : Bool(Spread(a, b));
}

//# Int<
inline Bool operator<(const Int& a, const Int& b)
{
    return a.known && b.known ? Bool(a.value < b.value) : Bool(Spread(a, b));
}

//# Int<=
inline Bool operator<=(const Int& a, const Int& b)
{
    return a.known && b.known ? Bool(a.value <= b.value) : Bool(Spread(a, b));
}

//# Int>
inline Bool operator>(const Int& a, const Int& b)
{
    return a.known && b.known ? Bool(a.value > b.value) : Bool(Spread(a, b));
}

//# Int>=
inline Bool operator>=(const Int& a, const Int& b)
{
    return a.known && b.known ? Bool(a.value >= b.value) : Bool(Spread(a, b));
}

//# Bool==
inline Bool operator==(const Bool& a, const Bool& b)
{
    return a.known && b.known ? Bool(a.value == b.value) : Bool(Spread(a, b));
}

//# String==
inline Bool operator==(const String& a, const String& b)
{
    return a.known && b.known ? Bool(a.value == b.value) : Bool(Spread(a, b));
}

//# Narrow
// Floats are compared in the 32 bits in which CANN stores an attr.
inline float Narrow(const Float& a)
{
    return static_cast<float>(a.value);
}

//# Float==
inline Bool operator==(const Float& a, const Float& b)
{
    return a.known && b.known ? Bool(Narrow(a) == Narrow(b)) : Bool(Spread(a, b));
}

//# Float<
inline Bool operator<(const Float& a, const Float& b)
{
    return a.known && b.known ? Bool(Narrow(a) < Narrow(b)) : Bool(Spread(a, b));
}

//# Float<=
inline Bool operator<=(const Float& a, const Float& b)
{
    return a.known && b.known ? Bool(Narrow(a) <= Narrow(b)) : Bool(Spread(a, b));
}

//# Float>
inline Bool operator>(const Float& a, const Float& b)
{
    return a.known && b.known ? Bool(Narrow(a) > Narrow(b)) : Bool(Spread(a, b));
}

//# Float>=
inline Bool operator>=(const Float& a, const Float& b)
{
    return a.known && b.known ? Bool(Narrow(a) >= Narrow(b)) : Bool(Spread(a, b));
}

//# Int!=: Int== !
inline Bool operator!=(const Int& a, const Int& b)
{
    return !(a == b);
}

//# !=: !
template <typename T, typename = decltype(T::known)>
Bool operator!=(const T& a, const T& b)
{
    return !(a == b);
}
