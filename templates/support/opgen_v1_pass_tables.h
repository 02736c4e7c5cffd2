// A composed operator as its passes see it: a graph of steps, each a call of another operator. Passes are C++17.
#ifndef OPGEN_V1_PASS_TABLES_H
#define OPGEN_V1_PASS_TABLES_H

#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "graph/ascend_string.h"
#include "graph/types.h"

namespace opgen_v1 {
namespace passes {
namespace {
using AttrData = std::variant<int64_t, float, bool, ge::AscendString, ge::DataType, std::vector<int64_t>,
                              std::vector<float>, std::vector<bool>, std::vector<ge::AscendString>,
                              std::vector<ge::DataType>, std::vector<std::vector<int64_t>>>;

constexpr bool REQUIRED = true;

struct Declared {
    const char* name;
    AttrData usual; // what a node that lacks the attr has; of a required one, only the type counts
    bool isRequired = false;
};

// A step's attr has a fixed value, or else that of one of the operator's attrs.
struct StepAttr {
    Declared declared;
    AttrData value;
    std::optional<size_t> passed;
};

inline StepAttr Fixed(const Declared& declared, const AttrData& value) { return {declared, value, std::nullopt}; }
inline StepAttr Passed(const Declared& declared, size_t attr) { return {declared, declared.usual, attr}; }

// Where a tensor comes from.
struct Edge {
    enum class Kind { NOTHING, INPUT, CONSTANT, RESULT };

    Kind kind;
    size_t number; // of the input, the constant or the step
    int32_t output;
};

constexpr Edge ABSENT{Edge::Kind::NOTHING, 0, 0};
constexpr Edge Input(size_t index) { return {Edge::Kind::INPUT, index, 0}; }
constexpr Edge Constant(size_t index) { return {Edge::Kind::CONSTANT, index, 0}; }
constexpr Edge Result(size_t step, int32_t output) { return {Edge::Kind::RESULT, step, output}; }

// A fixed format, or that of one of the operator's inputs.
struct FormatSource {
    FormatSource(ge::Format given, std::optional<size_t> index = std::nullopt) : fixed(given), input(index) {}

    ge::Format fixed;
    std::optional<size_t> input;
};

inline FormatSource FormatOfInput(size_t index) { return {ge::FORMAT_ND, index}; }

struct Step {
    const char* type;
    std::vector<Edge> inputs;
    std::vector<FormatSource> formats; // of its outputs
    std::vector<StepAttr> attrs;
};

struct ConstantEntry {
    FormatSource format;
    std::vector<int64_t> shape;
    std::vector<long double> numbers;
    std::optional<size_t> passed = std::nullopt; // in place of those two: the attr that holds the numbers
};

inline ConstantEntry ConstantOfAttr(FormatSource format, size_t attr) { return {format, {}, {}, attr}; }

constexpr const char* ANY_SOC = nullptr;

struct Row {
    const char* soc;
    std::vector<ge::DataType> dtypes; // of the inputs, then of the outputs
    std::vector<ge::Format> formats;
    std::vector<ge::DataType> constants;
    std::vector<ge::DataType> results; // of every step's outputs; DT_UNDEFINED where an attr chooses
};

class PassCall;

struct Composition {
    const char* type = "";
    void (*check)(PassCall&) = nullptr;
    std::vector<bool> optional; // for each input
    std::vector<Declared> attrs;
    std::vector<ConstantEntry> constants;
    std::vector<Step> steps; // each after those whose results it takes
    std::vector<Edge> outputs;
    std::vector<Row> rows;
};
} // namespace
} // namespace passes
} // namespace opgen_v1

#endif // OPGEN_V1_PASS_TABLES_H
