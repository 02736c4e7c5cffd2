// GE's symbolic expressions, and what an InferSymbol function is given.
//
// An expression is a tree that is evaluated by substitution. Only constants are folded, so there may be more guards
// than in GE. As in the C++ that GE makes of a guard, Mod and a division by a symbol cut towards zero.
#ifndef STANDIN_SYMBOLS_H
#define STANDIN_SYMBOLS_H

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "standin/contexts.h"

namespace standin {
struct Formula;
} // namespace standin

namespace ge {
enum class ExprType : uint32_t {
    kExprConstantInteger = 0,
    kExprConstantRation = 2,
    kExprConstantBoolean = 3,
    kExprVariable = 100,
    kExprOperation = 200,
    kExprOperationBoolean,
    kExprNone = UINT32_MAX
};

class Expression {
public:
    bool IsValid() const { return formula != nullptr; }
    ExprType GetExprType() const;
    bool IsConstExpr() const { return GetExprType() < ExprType::kExprVariable; }
    bool GetConstValue(int64_t& value) const { return IsConstExpr() && GetHint(value); }
    bool GetConstValue(bool& value) const { return IsConstExpr() && GetHint(value); }
    bool GetHint(int64_t& hint) const;
    bool GetHint(bool& hint) const;
    Expression Simplify() const { return *this; }
    // It does not show its parts.
    std::vector<Expression> GetArgs() { return {}; }
    uint64_t Hash() const;

    // Whether they are written alike.
    bool operator==(const Expression& other) const;
    bool operator!=(const Expression& other) const { return !(*this == other); }
    Expression operator+(const Expression& other) const;
    Expression operator-(const Expression& other) const;
    Expression operator*(const Expression& other) const;
    Expression operator/(const Expression& other) const;

    std::shared_ptr<const standin::Formula> formula;
};

struct Symbol : Expression {
    explicit Symbol(int64_t value);
    explicit Symbol(int32_t value) : Symbol(int64_t{value}) {}
};

namespace sym {
inline Expression Add(const Expression& a, const Expression& b) { return a + b; }
inline Expression Sub(const Expression& a, const Expression& b) { return a - b; }
inline Expression Mul(const Expression& a, const Expression& b) { return a * b; }
inline Expression Div(const Expression& a, const Expression& b) { return a / b; }
inline Expression Neg(const Expression& a) { return Symbol(0) - a; }
Expression Mod(const Expression& a, const Expression& b);
Expression Min(const Expression& a, const Expression& b);
Expression Max(const Expression& a, const Expression& b);
Expression Floor(const Expression& a);
Expression Ceiling(const Expression& a);
Expression Eq(const Expression& a, const Expression& b);
Expression Lt(const Expression& a, const Expression& b);
Expression Not(const Expression& a);
inline Expression Ne(const Expression& a, const Expression& b) { return Not(Eq(a, b)); }
inline Expression Gt(const Expression& a, const Expression& b) { return Lt(b, a); }
inline Expression Le(const Expression& a, const Expression& b) { return Not(Lt(b, a)); }
inline Expression Ge(const Expression& a, const Expression& b) { return Not(Lt(a, b)); }
} // namespace sym
} // namespace ge

namespace standin {
// The hints' answer. It, or its opposite, becomes a guard.
bool Expect(const ge::Expression& condition);
std::vector<ge::Expression>& Guards();

// It stands for whatever `value` holds when it is evaluated.
ge::Expression Variable(const std::string& name, const int64_t* value);
// None for a fraction, an overflow or a division by zero. A condition gives 0 or 1.
std::optional<int64_t> Evaluate(const ge::Expression& expression);
std::string Spelling(const ge::Expression& expression);
} // namespace standin

#define EXPECT_SYMBOL_EQ(a, b) standin::Expect(ge::sym::Eq(a, b))
#define EXPECT_SYMBOL_NE(a, b) standin::Expect(ge::sym::Ne(a, b))
#define EXPECT_SYMBOL_LT(a, b) standin::Expect(ge::sym::Lt(a, b))
#define EXPECT_SYMBOL_LE(a, b) standin::Expect(ge::sym::Le(a, b))
#define EXPECT_SYMBOL_GT(a, b) standin::Expect(ge::sym::Gt(a, b))
#define EXPECT_SYMBOL_GE(a, b) standin::Expect(ge::sym::Ge(a, b))

namespace gert {
class SymbolShape {
public:
    size_t GetDimNum() const { return dims_.size(); }
    const ge::Expression& GetDim(size_t axis) const { return dims_.at(axis); }
    void Clear() { dims_.clear(); }
    SymbolShape& AppendDim(const ge::Expression& dim);
    SymbolShape& SetDimNum(size_t rank);
    SymbolShape& SetDim(size_t axis, const ge::Expression& dim);

private:
    std::vector<ge::Expression> dims_;
};

struct SymbolTensor {
    const SymbolShape& GetOriginSymbolShape() const { return shape; }
    bool HasValue() const { return values.has_value(); }
    size_t GetValueCount() const { return values ? values->size() : 0; }
    const ge::Expression& GetValue(size_t index) const { return values.value().at(index); }

    SymbolShape shape;
    std::optional<std::vector<ge::Expression>> values;
};

// These give null for a tensor that is not there, or has no symbols.
class InferSymbolContext : public ExtendedKernelContext {
public:
    explicit InferSymbolContext(standin::Node& node);
    const SymbolTensor* GetInputSymbolTensor(size_t index) const;
    const SymbolShape* GetInputSymbolShape(size_t index) const;
    SymbolShape* GetOutputSymbolShape(size_t index) { return index < outputs.size() ? &outputs[index] : nullptr; }

    std::vector<std::optional<SymbolTensor>> inputs;
    std::vector<SymbolShape> outputs;
};
} // namespace gert

#endif
