// Part of opgen's support library. Do not edit: `opgen generate` keeps it up to date.
// clang-format off

// Dtype inference. Ports share a dtype or a format through a variable, which each call binds to one value.
#ifndef OPGEN_V1_VARIABLES_H
#define OPGEN_V1_VARIABLES_H

#include <algorithm>
#include <bitset>
#include <initializer_list>

#include "opgen_v1_call.h"

namespace opgen_v1 {
namespace {
constexpr int64_t UNBOUND = -1;

class Variable {
public:
    // The values that the prototype accepts. If there is only one, the variable is bound to it.
    Variable(std::initializer_list<int64_t> values) : value(values.size() == 1 ? *values.begin() : UNBOUND)
    {
        for (const int64_t each : values) {
            accepted_.set(static_cast<size_t>(each));
        }
    }

    bool Bound() const { return value != UNBOUND; }
    bool Accepts(int64_t given) const
    {
        return given >= 0 && given < VALUE_COUNT && accepted_[static_cast<size_t>(given)];
    }

    std::string AcceptedDtypes() const
    {
        std::string names;
        for (int64_t dtype = 0; dtype < VALUE_COUNT; ++dtype) {
            if (Accepts(dtype)) {
                AddToList(names, DtypeText(dtype));
            }
        }
        return names;
    }

    int64_t value;
    int64_t preset = UNBOUND; // what it takes unless the rows speak against it

private:
    // GE keeps a dtype, and the primary part of a format, in one byte.
    static constexpr int64_t VALUE_COUNT = 256;
    std::bitset<VALUE_COUNT> accepted_;
};

inline void Bind(Call& call, Variable& variable, const char* port, int64_t dtype)
{
    if (!variable.Accepts(dtype)) {
        call.Refuse({Blame::DTYPES, port, DtypeText(dtype), "its dtype must be one of " + variable.AcceptedDtypes()});
    } else if (variable.Bound() && variable.value != dtype) {
        const std::string reason = "it must share its dtype with another tensor, which is " + DtypeText(variable.value);
        call.Refuse({Blame::DTYPES, port, DtypeText(dtype), reason});
    } else {
        variable.value = dtype;
    }
}

// An absent tensor binds nothing.
inline void Bind(Call& call, Variable& variable, const char* port, const Tensor<Int>& tensor)
{
    if (tensor.dtype.Known()) {
        Bind(call, variable, port, tensor.dtype.value);
    }
}

inline void Bind(Call& call, Variable& variable, const char* port, const Tuple<Tensor<Int>>& tensors)
{
    call.Succeeded(tensors.status, "the dtype of", port);
    for (const Tensor<Int>& tensor : tensors) {
        Bind(call, variable, port, tensor);
    }
}

// A format that the prototype does not list stands in for ND.
inline void BindFormat(Variable& variable, const Tensor<Int>& tensor)
{
    if (tensor.format.Known()) {
        variable.value = variable.Accepts(tensor.format.value) ? tensor.format.value : ND_FORMAT;
    }
}

inline void BindFormat(Variable& variable, const Tuple<Tensor<Int>>& tensors)
{
    BindFormat(variable, At(tensors, 0));
}

// An output's `dtype_from`, which counts only where no input has decided.
inline void BindRule(Call& call, Variable& variable, const char* port, const Int& dtype)
{
    if (!variable.Bound()) {
        Bind(call, variable, port, call.Concrete(dtype, "the dtype of", port));
    }
}

// Binds the variable to the dtype that the caller gave an output. An output always has some dtype on entry, so one that
// the prototype does not accept is ignored. GE presets float32 where the graph gives none, so float32 may not be the
// caller's choice, and only becomes the variable's preset.
inline void BindGiven(Variable& variable, const Tensor<Int>& output)
{
    if (!variable.Bound() && output.dtype.Known() && variable.Accepts(output.dtype.value)) {
        (output.dtype.value == FLOAT32_DTYPE ? variable.preset : variable.value) = output.dtype.value;
    }
}

// Gives the unbound variables their values in the first row that matches the bound ones. A variable with a preset takes
// that instead, unless some rows match and none of them has it.
inline void BindRow(std::initializer_list<Variable*> variables,
                    std::initializer_list<std::initializer_list<int64_t>> rows)
{
    const auto fits = [](const Variable* variable, int64_t value) {
        return !variable->Bound() || variable->value == value;
    };
    const auto matches = [&](std::initializer_list<int64_t> row) {
        return std::equal(variables.begin(), variables.end(), row.begin(), fits);
    };
    const bool hasRow = std::any_of(rows.begin(), rows.end(), matches);
    for (Variable* variable : variables) {
        if (!variable->Bound()) {
            variable->value = variable->preset;
            if (hasRow && std::none_of(rows.begin(), rows.end(), matches)) {
                variable->value = UNBOUND;
            }
        }
    }
    const auto* row = std::find_if(rows.begin(), rows.end(), matches);
    for (size_t i = 0; row != rows.end() && i < row->size(); ++i) {
        variables.begin()[i]->value = row->begin()[i];
    }
}

inline int64_t DtypeOf(Call& call, const Variable& variable, const char* port)
{
    if (!variable.Bound()) {
        call.Refuse({Blame::DTYPES, port, "none", "no row matches the inputs, so its dtype must be given"});
    }
    return variable.value;
}

// The dtype of one tensor of a dynamic output. Unless an input decides the variable, each has its own by the rule.
inline int64_t DtypeOf(Call& call, Variable variable, const char* port, const Int& ruled)
{
    BindRule(call, variable, port, ruled);
    return variable.value;
}
} // namespace
} // namespace opgen_v1

#endif // OPGEN_V1_VARIABLES_H
