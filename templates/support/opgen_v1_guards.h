// The comparisons of symbols that rules ask for, and which of them become guards.
//
// GE compiles a graph for hints: the sizes that it has seen for its symbols. A guard is a condition on symbols that the
// compiled graph relies on, and a call that breaks one is compiled anew. So each needless guard costs compilations.
//
// Rules compute both branches of a conditional, so they make far more comparisons, called questions here, than their
// result depends on. The rules first run with every question answered by the hints. Each answer is then withdrawn in
// turn, and stays withdrawn if the result is the same without it. The answers that are left become guards.
//
// A question without an answer gives a failure. Like any failure, that reaches the result only if the result uses it.
#ifndef OPGEN_V1_GUARDS_H
#define OPGEN_V1_GUARDS_H

#include <cstdint>
#include <cstdlib>
#include <unordered_map>
#include <utility>
#include <vector>

#include "graph/symbolizer/symbolic.h"

#include "opgen_v1_dims.h"

namespace opgen_v1 {
namespace {
// Unknown unless it is an integer that fits. GE throws where it is asked for one that does not.
inline Int ConstantOf(const ge::Expression& expression)
{
    bool fits = false;
    if (expression.GetExprType() == ge::ExprType::kExprConstantInteger) {
        const ge::Symbol most(static_cast<int64_t>(INT64_MAX));
        ge::sym::Le(ge::sym::Max(expression, ge::sym::Neg(expression)), most).GetConstValue(fits);
    }
    int64_t number = 0;
    return fits && expression.GetConstValue(number) ? Int(number) : Int(UNKNOWN);
}

// The greatest common divisor of a sum's coefficients. It is positive for any other expression too.
inline int64_t CommonFactor(ge::Expression sum)
{
    int64_t common = 0;
    for (ge::Expression& term : sum.GetArgs()) {
        const Int coefficient = ConstantOf(term.GetArgs().empty() ? term : term.GetArgs()[0]);
        for (int64_t rest = coefficient.Known() ? std::abs(coefficient.value) : 1; rest != 0;) {
            common %= rest;
            std::swap(common, rest);
        }
    }
    return common == 0 ? 1 : common;
}

enum class Relation { EQUAL, LESS };

// Records the comparisons that the rules make in one call, and turns those that matter into guards.
class Questions {
public:
    // The questions of the call that this thread is inferring. It is global because `==` and `<` on symbols have no
    // argument through which to reach it. GE keeps its own symbols for each thread too.
    static Questions*& Current()
    {
        static thread_local Questions* current = nullptr;
        return current;
    }

    Questions() { Current() = this; }
    Questions(const Questions&) = delete;
    ~Questions() { Current() = nullptr; }

    Bool Ask(const ge::Expression& a, Relation relation, const ge::Expression& b, const Bool& byHints)
    {
        ++asked_;
        const ge::Expression condition = relation == Relation::EQUAL ? ge::sym::Eq(a, b) : ge::sym::Lt(a, b);
        const auto alike = byHash_.equal_range(condition.Hash());
        for (auto each = alike.first; each != alike.second; ++each) {
            if (each->second.condition == condition) {
                return each->second.Answer();
            }
        }
        // This also knows which symbols the guards of earlier nodes have made equal.
        const bool isSettled = byHints.Known() && (a - b).Simplify().IsConstExpr();
        const Question fresh{a, relation, b, condition, isSettled || !isPruning_ ? byHints : Bool(UNKNOWN), {}};
        Question& question = byHash_.emplace(condition.Hash(), fresh)->second;
        if (!isSettled) {
            open_.push_back(&question);
        }
        return question.Answer();
    }

    // Takes back each answer that the result does not depend on. `rerun` runs the rules again, and gives their
    // failure, or else KNOWN if the result is as before and UNKNOWN if it is not.
    template <typename Rerun>
    void Prune(Rerun rerun)
    {
        isPruning_ = true;
        for (size_t left = open_.size(); left > 0; --left) {
            Question& question = *open_[left - 1];
            const Bool byHints = question.answer;
            question.answer = UNKNOWN;
            if (byHints.Known() && !IsSameForAllAnswers(rerun)) {
                question.answer = byHints;
            }
        }
    }

    // Hands GE the answers as guards, and says whether it agrees with them. Equalities go first: GE substitutes those
    // into the others, and drops one that they settle.
    bool Guard() const
    {
        bool agrees = true;
        for (const bool equalities : {true, false}) {
            for (const Question* each : open_) {
                const bool isEquality = each->relation == Relation::EQUAL && each->answer.Is(true);
                if (each->answer.Known() && isEquality == equalities) {
                    agrees = agrees && each->Expect() == each->answer.value;
                }
            }
        }
        return agrees;
    }

private:
    // Bounds the work on a node with thousands of tensors. The answers that are left then stay guards, which is safe.
    static constexpr size_t MOST_ASKED = 100000;

    struct Question {
        ge::Expression a;
        Relation relation;
        ge::Expression b;
        ge::Expression condition;
        Bool answer;
        char reason[1]; // Its address tells this question's failure from any other.

        Bool Answer() const { return answer.Known() ? answer : Bool(Status{reason}); }

        // Registers the guard with GE, and gives its answer. GE loses a sign where it cancels a factor: it stores
        // `4 * n < 2 * m` as `-2 * n < m`. So the common factor is cancelled here first.
        bool Expect() const
        {
            const ge::Expression difference = (a - b).Simplify();
            const int64_t factor = CommonFactor(difference);
            const ge::Expression left = factor == 1 ? a : (difference / ge::Symbol(factor)).Simplify();
            const ge::Expression right = factor == 1 ? b : ge::Expression(ge::Symbol(0));
            return relation == Relation::EQUAL ? EXPECT_SYMBOL_EQ(left, right) : EXPECT_SYMBOL_LT(left, right);
        }
    };

    // Whether the rules give the same result however the withdrawn questions are answered. A run that fails on such a
    // question is repeated with each of its two answers.
    template <typename Rerun>
    bool IsSameForAllAnswers(Rerun rerun)
    {
        const Status status = asked_ < MOST_ASKED ? rerun() : UNKNOWN;
        for (Question* question : open_) {
            if (status.reason == question->reason) {
                const auto isSameIf = [&](bool answer) {
                    question->answer = answer;
                    return IsSameForAllAnswers(rerun);
                };
                const bool isSame = isSameIf(true) && isSameIf(false);
                question->answer = UNKNOWN;
                return isSame;
            }
        }
        return status.Known();
    }

    std::unordered_multimap<uint64_t, Question> byHash_;
    std::vector<Question*> open_; // those whose answer depends on the symbols, in the order of asking
    size_t asked_ = 0;
    bool isPruning_ = false;
};
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_GUARDS_H
