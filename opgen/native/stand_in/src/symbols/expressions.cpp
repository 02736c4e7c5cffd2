#include "standin/symbols.h"

#include <algorithm>
#include <functional>

namespace standin {
namespace {
using Wide = __int128;

// In lowest terms, with a positive denominator. Both parts fit 64 bits, so that no product of two overflows.
struct Fraction {
    Wide above;
    Wide below;
};
using Result = std::optional<Fraction>;

Result Reduced(Wide above, Wide below = 1)
{
    if (below == 0) {
        return std::nullopt;
    }
    Wide common = below;
    for (Wide rest = above; rest != 0;) {
        common %= rest;
        std::swap(common, rest);
    }
    common = (common < 0) == (below < 0) ? common : -common;
    const Fraction lowest{above / common, below / common};
    const bool fits = lowest.above >= INT64_MIN && lowest.above <= INT64_MAX && lowest.below <= INT64_MAX;
    return fits ? Result(lowest) : std::nullopt;
}

bool IsLess(Fraction a, Fraction b) { return a.above * b.below < b.above * a.below; }
Wide RoundedDown(Fraction a) { return a.above / a.below - (a.above % a.below < 0 ? 1 : 0); }
} // namespace

struct Formula {
    ge::ExprType type;
    std::string text;
    std::function<Result()> value;
};

namespace {
const Formula& FormulaOf(const ge::Expression& expression)
{
    if (!expression.IsValid()) {
        Abort("an expression is used before it has been given a value");
    }
    return *expression.formula;
}

ge::Expression Made(const Formula& formula) { return {std::make_shared<Formula>(formula)}; }

ge::Expression Constant(Fraction number, bool isCondition = false)
{
    const auto digits = [](Wide part) { return std::to_string(static_cast<int64_t>(part)); };
    const auto value = [number] { return number; };
    if (isCondition) {
        return Made({ge::ExprType::kExprConstantBoolean, number.above != 0 ? "True" : "False", value});
    }
    if (number.below == 1) {
        return Made({ge::ExprType::kExprConstantInteger, digits(number.above), value});
    }
    return Made({ge::ExprType::kExprConstantRation, digits(number.above) + "/" + digits(number.below), value});
}

using Operation = Result (*)(Fraction, Fraction);

ge::Expression Applied(const std::string& text, const ge::Expression& a, const ge::Expression& b, Operation operation,
                       bool isCondition = false)
{
    const auto value = [a, b, operation] {
        const Result left = a.formula->value();
        const Result right = b.formula == a.formula ? left : b.formula->value();
        return left && right ? operation(*left, *right) : std::nullopt;
    };
    if (const Result folded = a.IsConstExpr() && b.IsConstExpr() ? value() : std::nullopt) {
        return Constant(*folded, isCondition);
    }
    return Made({isCondition ? ge::ExprType::kExprOperationBoolean : ge::ExprType::kExprOperation, text, value});
}

std::string Infix(const ge::Expression& a, const char* sign, const ge::Expression& b)
{
    return "(" + Spelling(a) + " " + sign + " " + Spelling(b) + ")";
}

std::string Prefix(const char* name, const ge::Expression& a, const ge::Expression& b)
{
    return name + ("(" + Spelling(a) + ", " + Spelling(b) + ")");
}
} // namespace

std::vector<ge::Expression>& Guards()
{
    static std::vector<ge::Expression> guards;
    return guards;
}

bool Expect(const ge::Expression& condition)
{
    bool holds = false;
    if (condition.GetHint(holds) && !condition.IsConstExpr()) {
        Guards().push_back(holds ? condition : ge::sym::Not(condition));
    }
    return holds;
}

ge::Expression Variable(const std::string& name, const int64_t* value)
{
    return Made({ge::ExprType::kExprVariable, name, [value] { return Reduced(*value); }});
}

std::optional<int64_t> Evaluate(const ge::Expression& expression)
{
    const Result result = FormulaOf(expression).value();
    return result && result->below == 1 ? std::optional(static_cast<int64_t>(result->above)) : std::nullopt;
}

std::string Spelling(const ge::Expression& expression) { return FormulaOf(expression).text; }
} // namespace standin

namespace ge {
using standin::Applied, standin::Fraction, standin::Infix, standin::Prefix, standin::Reduced, standin::Result;

Symbol::Symbol(int64_t value) : Expression(standin::Constant({value, 1})) {}

ExprType Expression::GetExprType() const { return IsValid() ? formula->type : ExprType::kExprNone; }

uint64_t Expression::Hash() const { return std::hash<std::string>()(standin::Spelling(*this)); }

bool Expression::operator==(const Expression& other) const
{
    return standin::Spelling(*this) == standin::Spelling(other);
}

bool Expression::GetHint(int64_t& hint) const
{
    const std::optional<int64_t> value = standin::Evaluate(*this);
    hint = value.value_or(0);
    return value.has_value();
}

bool Expression::GetHint(bool& hint) const
{
    const std::optional<int64_t> value = standin::Evaluate(*this);
    hint = value == 1;
    const ExprType type = GetExprType();
    return value && (type == ExprType::kExprConstantBoolean || type == ExprType::kExprOperationBoolean);
}

Expression Expression::operator+(const Expression& other) const
{
    const auto add = [](Fraction a, Fraction b) {
        return Reduced(a.above * b.below + b.above * a.below, a.below * b.below);
    };
    if (*this == Symbol(0) || other == Symbol(0)) {
        return other == Symbol(0) ? *this : other;
    }
    return Applied(Infix(*this, "+", other), *this, other, add);
}

Expression Expression::operator-(const Expression& other) const
{
    const auto subtract = [](Fraction a, Fraction b) {
        return Reduced(a.above * b.below - b.above * a.below, a.below * b.below);
    };
    if (*this == other || other == Symbol(0)) {
        return other == Symbol(0) ? *this : Symbol(0);
    }
    return Applied(Infix(*this, "-", other), *this, other, subtract);
}

Expression Expression::operator*(const Expression& other) const
{
    const auto multiply = [](Fraction a, Fraction b) { return Reduced(a.above * b.above, a.below * b.below); };
    if (*this == Symbol(1) || other == Symbol(1)) {
        return other == Symbol(1) ? *this : other;
    }
    return Applied(Infix(*this, "*", other), *this, other, multiply);
}

Expression Expression::operator/(const Expression& other) const
{
    const auto exact = [](Fraction a, Fraction b) { return Reduced(a.above * b.below, a.below * b.above); };
    const auto cut = [](Fraction a, Fraction b) {
        return b.above == 0 ? std::nullopt : Reduced(a.above * b.below / (a.below * b.above));
    };
    return Applied(Infix(*this, "/", other), *this, other, other.IsConstExpr() ? +exact : +cut);
}

namespace sym {
Expression Mod(const Expression& a, const Expression& b)
{
    return Applied(Prefix("Mod", a, b), a, b, [](Fraction x, Fraction y) {
        return y.above == 0 ? std::nullopt : Reduced(x.above * y.below % (y.above * x.below), x.below * y.below);
    });
}

Expression Min(const Expression& a, const Expression& b)
{
    return Applied(Prefix("Min", a, b), a, b, [](Fraction x, Fraction y) -> Result { return IsLess(x, y) ? x : y; });
}

Expression Max(const Expression& a, const Expression& b)
{
    return Applied(Prefix("Max", a, b), a, b, [](Fraction x, Fraction y) -> Result { return IsLess(x, y) ? y : x; });
}

Expression Floor(const Expression& a)
{
    return Applied("Floor" + standin::Spelling(a), a, a, [](Fraction x, Fraction) { return Reduced(RoundedDown(x)); });
}

Expression Ceiling(const Expression& a)
{
    const auto up = [](Fraction x, Fraction) { return Reduced(-standin::RoundedDown({-x.above, x.below})); };
    return Applied("Ceiling" + standin::Spelling(a), a, a, up);
}

Expression Eq(const Expression& a, const Expression& b)
{
    const auto equal = [](Fraction x, Fraction y) { return Reduced(x.above == y.above && x.below == y.below); };
    const bool isInOrder = standin::Spelling(a) <= standin::Spelling(b);
    return Applied(isInOrder ? Infix(a, "==", b) : Infix(b, "==", a), a, b, equal, true);
}

Expression Lt(const Expression& a, const Expression& b)
{
    return Applied(Infix(a, "<", b), a, b, [](Fraction x, Fraction y) { return Reduced(IsLess(x, y)); }, true);
}

Expression Not(const Expression& a)
{
    return Applied("!" + standin::Spelling(a), a, a, [](Fraction x, Fraction) { return Reduced(x.above == 0); }, true);
}
} // namespace sym
} // namespace ge

namespace gert {
SymbolShape& SymbolShape::AppendDim(const ge::Expression& dim)
{
    dims_.push_back(dim);
    return *this;
}

SymbolShape& SymbolShape::SetDimNum(size_t rank)
{
    dims_.resize(rank);
    return *this;
}

SymbolShape& SymbolShape::SetDim(size_t axis, const ge::Expression& dim)
{
    dims_.at(axis) = dim;
    return *this;
}

InferSymbolContext::InferSymbolContext(standin::Node& node)
    : ExtendedKernelContext(node), inputs(node.inputs.size()), outputs(node.outputs.size())
{}

const SymbolTensor* InferSymbolContext::GetInputSymbolTensor(size_t index) const
{
    return index < inputs.size() && inputs[index] ? &*inputs[index] : nullptr;
}

const SymbolShape* InferSymbolContext::GetInputSymbolShape(size_t index) const
{
    const SymbolTensor* tensor = GetInputSymbolTensor(index);
    return tensor == nullptr ? nullptr : &tensor->shape;
}
} // namespace gert
