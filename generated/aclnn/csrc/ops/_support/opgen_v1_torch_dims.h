// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// The domain of PyTorch's sizes: an integer is a number, or an expression over the sizes that torch.compile keeps open.
//
// Deciding a comparison of expressions adds a guard, and a call that breaks a guard is compiled anew. Rules compute
// both branches of a conditional, so they compare far more than their result depends on. So a comparison is only
// recorded, as a question. Until it is answered it gives a failure, which reaches a result only if the result uses it.
#ifndef OPGEN_V1_TORCH_DIMS_H
#define OPGEN_V1_TORCH_DIMS_H

#include <functional>
#include <map>
#include <string>
#include <utility>

#include <c10/core/SymInt.h>
#include <c10/util/Optional.h>
#include <c10/util/StringUtil.h>

#include "opgen_v1_text.h"

namespace opgen_v1 {
namespace {
// Whether a condition holds, or else which number an expression is.
struct SizeQuestion {
    c10::optional<c10::SymBool> condition;
    c10::SymInt expression;
    Index answer = UNKNOWN;
    bool isLeftOpen = false; // whether a check that waits for it passes
    char reason[1] = {};     // Its address tells this question's failure from any other.

    void Guard()
    {
        answer = condition ? condition->guard_bool(__FILE__, __LINE__) : expression.guard_int(__FILE__, __LINE__);
    }
};

// The questions of one call. The current ones are global because `==` and `<` on sizes have no argument through which
// to reach them.
class SizeQuestions {
public:
    SizeQuestions() : outer_(std::exchange(current_, this)) {}
    SizeQuestions(const SizeQuestions&) = delete;
    ~SizeQuestions() { current_ = outer_; }

    static Bool Ask(const c10::SymBool& condition)
    {
        const Index answer = current_->Answer(c10::str(condition), {condition, 0});
        return {answer.value != 0, answer.status};
    }

    static Index Ask(const c10::SymInt& expression)
    {
        return current_->Answer(c10::str(expression), {c10::nullopt, expression});
    }

    // The question that a failure stands for, if any.
    static SizeQuestion* Behind(Status status)
    {
        for (auto& each : current_->byText_) {
            if (each.second.reason == status.reason) {
                return &each.second;
            }
        }
        return nullptr;
    }

private:
    Index Answer(const std::string& text, const SizeQuestion& fresh)
    {
        const SizeQuestion& question = byText_.emplace(text, fresh).first->second;
        return question.answer.Known() ? question.answer : Index(Status{question.reason});
    }

    static inline thread_local SizeQuestions* current_ = nullptr;
    SizeQuestions* outer_;
    std::map<std::string, SizeQuestion> byText_;
};

// An integer of this domain. It does not derive from Integer, because an expression would then silently convert to an
// Index.
struct SymDim {
    SymDim(int64_t number) : value(number), status(KNOWN) {}
    SymDim(Status missing) : value(0), status(missing) {}
    explicit SymDim(const Index& number) : value(number.value), status(number.status) {}
    explicit SymDim(const c10::SymInt& size) : SymDim(UNKNOWN)
    {
        if (const auto number = size.maybe_as_int()) {
            *this = *number;
        } else {
            expression = size;
        }
    }

    bool Known() const { return status.Known(); }
    bool Is(int64_t other) const { return Known() && value == other; }
    // False for a failure, and for a dim that the kernel decides.
    bool HasSize() const { return Known() || expression; }
    c10::SymInt Size() const { return expression ? *expression : c10::SymInt(value); }
    Int Number() const { return {value, status}; }

    // A position, a count or a float must be a number.
    operator Index() const { return expression ? SizeQuestions::Ask(*expression) : Index(value, status); }

    int64_t value;
    Status status;
    c10::optional<c10::SymInt> expression;
};

inline bool NeedsSizes(const SymDim& a, const SymDim& b)
{
    return a.HasSize() && b.HasSize() && !(a.Known() && b.Known());
}

template <Int (*OnNumbers)(const Int&, const Int&), typename OnSizes>
inline SymDim Combine(const SymDim& a, const SymDim& b, OnSizes onSizes)
{
    return NeedsSizes(a, b) ? SymDim(onSizes(a.Size(), b.Size())) : SymDim(OnNumbers(a.Number(), b.Number()));
}

inline Bool operator==(const SymDim& a, const SymDim& b)
{
    return NeedsSizes(a, b) ? SizeQuestions::Ask(a.Size().sym_eq(b.Size())) : a.Number() == b.Number();
}

inline Bool operator<(const SymDim& a, const SymDim& b)
{
    return NeedsSizes(a, b) ? SizeQuestions::Ask(a.Size().sym_lt(b.Size())) : a.Number() < b.Number();
}

inline Bool operator!=(const SymDim& a, const SymDim& b) { return !(a == b); }
inline Bool operator>(const SymDim& a, const SymDim& b) { return b < a; }
inline Bool operator<=(const SymDim& a, const SymDim& b) { return !(b < a); }
inline Bool operator>=(const SymDim& a, const SymDim& b) { return !(a < b); }

inline SymDim operator+(const SymDim& a, const SymDim& b) { return Combine<(operator+)>(a, b, std::plus<>()); }
inline SymDim operator-(const SymDim& a, const SymDim& b) { return Combine<(operator-)>(a, b, std::minus<>()); }
inline SymDim operator*(const SymDim& a, const SymDim& b) { return Combine<(operator*)>(a, b, std::multiplies<>()); }
inline SymDim operator-(const SymDim& a) { return 0 - a; }

inline SymDim Smaller(const SymDim& a, const SymDim& b)
{
    return Combine<NumberMin>(a, b, std::mem_fn(&c10::SymInt::min));
}

inline SymDim Larger(const SymDim& a, const SymDim& b)
{
    return Combine<NumberMax>(a, b, std::mem_fn(&c10::SymInt::max));
}

inline SymDim Abs(const SymDim& a) { return Larger(a, -a); }
inline SymDim Join(const SymDim& a, const SymDim& b) { return SymDim(Join(a.Number(), b.Number())); }

// Expressions divide as Python does, and raise where the divisor is zero in the call that is being compiled.
template <Int (*OnNumbers)(const Int&, const Int&), typename OnSizes>
inline SymDim Divided(const SymDim& a, const SymDim& b, OnSizes onSizes)
{
    const Bool isZero = b == 0;
    return isZero.Is(false) ? Combine<OnNumbers>(a, b, onSizes) : isZero.Known() ? DIVIDES_BY_ZERO : Spread(isZero, a);
}

inline SymDim FloorDiv(const SymDim& a, const SymDim& b) { return Divided<FloorDiv>(a, b, std::divides<>()); }
inline SymDim Mod(const SymDim& a, const SymDim& b) { return Divided<Mod>(a, b, std::modulus<>()); }

inline SymDim CeilDiv(const SymDim& a, const SymDim& b)
{
    if (!NeedsSizes(a, b)) {
        return SymDim(CeilDiv(a.Number(), b.Number()));
    }
    return If(b > 0, FloorDiv(a + b - 1, b), FloorDiv(a + b + 1, b));
}

// Nothing can tell whether a size that comes from data is 1. As in PyTorch's own operators, it is taken not to stretch.
inline SymDim BroadcastDims(const SymDim& a, const SymDim& b)
{
    if (!NeedsSizes(a, b) || a.Is(1) || b.Is(1) || (a.Size().has_hint() && b.Size().has_hint())) {
        return BroadcastDims<SymDim>(a, b);
    }
    return If<SymDim>(a == b, a.Size().has_hint() ? a : b, Status{"the shapes cannot broadcast"});
}

inline Tuple<SymDim> Reduce(const Tuple<SymDim>& shape, const Tuple<SymDim>& axes, const Bool& keepDims)
{
    const auto asNumber = [](const SymDim& axis) { return SymDim(axis.operator Index()); };
    return Reduce<SymDim>(shape, Map(axes, asNumber), keepDims);
}

inline std::string Describe(Blame blame, const SymDim& dim)
{
    return dim.expression ? c10::str(*dim.expression) : Describe(blame, Index(dim.value, dim.status));
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_TORCH_DIMS_H
