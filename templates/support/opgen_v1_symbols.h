// The domain of GE's symbolic expressions: an integer is a number, or an expression over the graph's symbols.
//
// An integer that GE has no symbol for is the failure NO_SYMBOLS, and never UNKNOWN. Behind an unknown condition, `If`
// may skip a branch that fails. Here that failure could be a question without an answer (see opgen_v1_guards.h), which
// must not get lost.
#ifndef OPGEN_V1_SYMBOLS_H
#define OPGEN_V1_SYMBOLS_H

#include <memory>

#include "opgen_v1_guards.h"
#include "opgen_v1_shapes.h"

namespace opgen_v1 {
namespace {
constexpr Status NO_SYMBOLS{"it depends on something that no symbol stands for"};

// An expression that is not a plain number, with what is known of its value.
struct Term {
    ge::Expression expression;
    Int hint;  // its value for GE's hints
    Int least; // a bound, if one is known. It settles tests such as `dim >= 0` without a guard.
};

// An integer of this domain. It does not derive from Integer, because an expression would then silently convert to an
// Index.
struct Symbolic {
    Symbolic(int64_t number) : value(number), status(KNOWN) {}
    Symbolic(Status missing) : value(0), status(missing.Failed() ? missing : NO_SYMBOLS) {}
    explicit Symbolic(const Term& given) : value(given.hint.value), status(KNOWN)
    {
        if (!given.hint.Known() || !given.expression.IsConstExpr()) {
            status = UNKNOWN;
            term = std::make_shared<Term>(given);
        }
    }

    bool Known() const { return status.Known(); }
    bool Is(int64_t other) const { return Known() && value == other; }

    // These three are for an integer that has not failed.
    ge::Expression Expression() const { return term ? term->expression : ge::Expression(ge::Symbol(value)); }
    Int Hint() const { return term ? term->hint : Int(value); }
    Int Least() const { return term ? term->least : Int(value); }

    // A position or a count must be a number. So an expression stands for its hint, under a guard.
    operator Index() const;

    int64_t value;
    Status status;
    std::shared_ptr<const Term> term; // null for a number
};

// `soc` for this domain, in which a value that is not known must be the failure NO_SYMBOLS.
inline String Told(const String& text) { return text.Known() ? text : NO_SYMBOLS; }

inline Symbolic Lifted(const Index& number) { return number.Known() ? Symbolic(number.value) : number.status; }

// The result of an operation. `OnNumbers` computes it for two numbers, and for the hints of expressions. `least` is a
// lower bound of the result, if one is known.
template <Int (*OnNumbers)(const Int&, const Int&), typename OnExpressions>
inline Symbolic Combine(const Symbolic& a, const Symbolic& b, OnExpressions onExpressions, const Int& least)
{
    if (Spread(a, b).Failed()) {
        return Spread(a, b);
    }
    const Int hint = OnNumbers(a.Hint(), b.Hint());
    if (a.Known() && b.Known()) {
        return Lifted(hint);
    }
    return Symbolic(Term{onExpressions(a.Expression(), b.Expression()), hint, least});
}

inline bool IsSurelyLess(const Symbolic& a, const Symbolic& b) { return a.Known() && (b.Least() > a.value).Is(true); }
inline bool IsSurelyAtMost(const Symbolic& a, const Symbolic& b)
{
    return a.Known() && (b.Least() >= a.value).Is(true);
}
inline bool IsNatural(const Symbolic& a) { return IsSurelyAtMost(0, a); }

inline Bool operator==(const Symbolic& a, const Symbolic& b)
{
    if (Spread(a, b).Failed() || (a.Known() && b.Known())) {
        return {a.value == b.value, Spread(a, b)};
    }
    if (IsSurelyLess(a, b) || IsSurelyLess(b, a)) {
        return false;
    }
    return Questions::Current()->Ask(a.Expression(), Relation::EQUAL, b.Expression(), a.Hint() == b.Hint());
}

inline Bool operator<(const Symbolic& a, const Symbolic& b)
{
    if (Spread(a, b).Failed() || (a.Known() && b.Known())) {
        return {a.value < b.value, Spread(a, b)};
    }
    if (IsSurelyLess(a, b) || IsSurelyAtMost(b, a)) {
        return IsSurelyLess(a, b);
    }
    return Questions::Current()->Ask(a.Expression(), Relation::LESS, b.Expression(), a.Hint() < b.Hint());
}

inline Bool operator!=(const Symbolic& a, const Symbolic& b) { return !(a == b); }
inline Bool operator>(const Symbolic& a, const Symbolic& b) { return b < a; }
inline Bool operator<=(const Symbolic& a, const Symbolic& b) { return !(b < a); }
inline Bool operator>=(const Symbolic& a, const Symbolic& b) { return !(a < b); }

inline Symbolic::operator Index() const
{
    const Status isAnother{"a position or a count is not its hint"};
    return term ? If<Index>(*this == Lifted(term->hint), term->hint, isAnother) : Index(value, status);
}

// GE's guards would compare floats in another precision than rules do.
inline Float ToFloat(const Symbolic& a) { return a.term ? Float(NO_SYMBOLS) : ToFloat(Index(a.value, a.status)); }

inline Symbolic Join(const Symbolic&, const Symbolic&) { return NO_SYMBOLS; }

inline Symbolic operator+(const Symbolic& a, const Symbolic& b)
{
    return Combine<(operator+)>(a, b, ge::sym::Add, a.Least() + b.Least());
}

inline Symbolic operator-(const Symbolic& a, const Symbolic& b)
{
    return Combine<(operator-)>(a, b, ge::sym::Sub, b.Known() ? a.Least() - b.value : UNKNOWN);
}

inline Symbolic operator*(const Symbolic& a, const Symbolic& b)
{
    return Combine<(operator*)>(a, b, ge::sym::Mul, IsNatural(a) && IsNatural(b) ? a.Least() * b.Least() : UNKNOWN);
}

inline Symbolic operator-(const Symbolic& a) { return 0 - a; }

inline Symbolic Smaller(const Symbolic& a, const Symbolic& b)
{
    if (!Spread(a, b).Failed() && (IsSurelyAtMost(a, b) || IsSurelyAtMost(b, a))) {
        return IsSurelyAtMost(a, b) ? a : b;
    }
    return Combine<NumberMin>(a, b, ge::sym::Min, NumberMin(a.Least(), b.Least()));
}

inline Symbolic Larger(const Symbolic& a, const Symbolic& b)
{
    if (!Spread(a, b).Failed() && (IsSurelyAtMost(a, b) || IsSurelyAtMost(b, a))) {
        return IsSurelyAtMost(a, b) ? b : a;
    }
    const Int least = !a.Least().Known() || (a.Least() < b.Least()).Is(true) ? b.Least() : a.Least();
    return Combine<NumberMax>(a, b, ge::sym::Max, least);
}

// The same integer, where it is certain to be at least `least`.
inline Symbolic AtLeast(const Symbolic& a, int64_t least)
{
    return a.term && !IsSurelyAtMost(least, a) ? Symbolic(Term{a.term->expression, a.term->hint, least}) : a;
}

inline Symbolic Abs(const Symbolic& a) { return IsNatural(a) ? a : AtLeast(Larger(a, -a), 0); }

// GE's division is exact, and gives a fraction.
inline ge::Expression RoundedDown(const ge::Expression& a, const ge::Expression& b) { return ge::sym::Floor(a / b); }
inline ge::Expression RoundedUp(const ge::Expression& a, const ge::Expression& b) { return ge::sym::Ceiling(a / b); }

// For a divisor that is certain to be positive. GE compiles guards as C++, where the quotient of two symbols is cut
// towards zero before Floor sees it. So only what is not negative is divided by a symbol.
inline Symbolic FloorDivByPositive(const Symbolic& a, const Symbolic& b)
{
    const auto divided = [&b](const Symbolic& natural) { return Combine<FloorDiv>(natural, b, RoundedDown, 0); };
    return If(a < 0, -divided(b - 1 - a), divided(a));
}

// Divides by an expression of either sign, given a function that divides by a positive one.
template <typename ByPositive>
inline Symbolic BySign(const Symbolic& a, const Symbolic& b, ByPositive divided)
{
    return If(b > 0, divided(a, AtLeast(b, 1)), If<Symbolic>(b < 0, divided(-a, AtLeast(-b, 1)), DIVIDES_BY_ZERO));
}

template <Int (*OnNumbers)(const Int&, const Int&), typename OnExpressions>
inline Symbolic ByNumber(const Symbolic& a, int64_t b, OnExpressions onExpressions)
{
    if (a.term && b >= -1 && b <= 1) {
        return b == 0 ? DIVIDES_BY_ZERO : a * b;
    }
    return Combine<OnNumbers>(a, b, onExpressions, b > 0 ? OnNumbers(a.Least(), b) : UNKNOWN);
}

inline Symbolic FloorDiv(const Symbolic& a, const Symbolic& b)
{
    return b.Known() ? ByNumber<FloorDiv>(a, b.value, RoundedDown) : BySign(a, b, FloorDivByPositive);
}

inline Symbolic CeilDiv(const Symbolic& a, const Symbolic& b)
{
    const auto byPositive = [](const Symbolic& x, const Symbolic& y) { return FloorDivByPositive(x + (y - 1), y); };
    return b.Known() ? ByNumber<CeilDiv>(a, b.value, RoundedUp) : BySign(a, b, byPositive);
}

// GE's Mod is C++'s %, which differs from Python's below zero, and GE simplifies the Mod of a product wrongly. So it is
// used only on a plain symbol that is not negative.
inline Symbolic Mod(const Symbolic& a, const Symbolic& b)
{
    const bool isOneDim = a.term && IsNatural(a) && a.term->expression.GetExprType() == ge::ExprType::kExprVariable;
    if (b.Known() && (a.Known() || (isOneDim && b.value > 1))) {
        return Combine<Mod>(a, b, ge::sym::Mod, 0);
    }
    const Symbolic rest = a - b * FloorDiv(a, b);
    return IsNatural(b) ? AtLeast(rest, 0) : rest;
}

// The hints say which of the three ways to broadcast is meant, so that one guard is enough.
inline Symbolic BroadcastDims(const Symbolic& a, const Symbolic& b)
{
    const Status misfit{"the shapes cannot broadcast"};
    if (a.Is(1) || b.Is(1) || a.Expression() == b.Expression()) {
        return a.Is(1) ? b : a;
    }
    if (!(a.Hint() != b.Hint()).Is(true)) {
        return If<Symbolic>(a == b, a.Known() ? a : b, misfit);
    }
    return a.Hint().Is(1) ? If<Symbolic>(a == 1, b, misfit) : If<Symbolic>(b == 1, a, misfit);
}

inline Tuple<Symbolic> Reduce(const Tuple<Symbolic>& shape, const Tuple<Symbolic>& axes, const Bool& keepDims)
{
    return Reduce<Symbolic>(shape, Map(axes, [](const Symbolic& axis) { return Lifted(axis); }), keepDims);
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_SYMBOLS_H
