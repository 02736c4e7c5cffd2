// Dtype inference. values.h describes the format of this file.

//# Variable
// A dtype or format that ports share: the values that the prototype accepts, and the one that it has in this call.
struct Variable {
    static constexpr int64_t UNBOUND = -1;
    Variable(std::vector<int64_t> values, int64_t fixed = UNBOUND) : accepted(std::move(values)), value(fixed) {}
    bool Bound() const { return value != UNBOUND; }
    bool Accepts(int64_t given) const { return std::find(accepted.begin(), accepted.end(), given) != accepted.end(); }
    std::vector<int64_t> accepted;
    int64_t value;
    int64_t preset = UNBOUND; // what it takes unless the rows speak against it
};

//# Bind
inline void Bind(std::string& problem, Variable& variable, int64_t dtype, const char* port)
{
    if (!variable.Accepts(dtype)) {
        Refuse(problem, port, ("the prototype does not accept ge::DataType " + std::to_string(dtype)).c_str());
    } else if (variable.Bound() && variable.value != dtype) {
        Refuse(problem, port, "its dtype differs from one that it must share");
    } else {
        variable.value = dtype;
    }
}

//# BindInput
// Inputs are read by IR index. An absent optional one binds nothing.
inline void BindInput(std::string& problem, Variable& variable, const gert::InferDataTypeContext* context,
                      size_t irIndex, const char* port)
{
    for (size_t i = 0; i < CountInputs(context, irIndex); ++i) {
        const ge::DataType dtype = context->GetDynamicInputDataType(irIndex, i);
        if (dtype != ge::DT_UNDEFINED) {
            Bind(problem, variable, dtype, port);
        }
    }
}

//# BindFormat
// A format that the prototype does not list stands in for ND.
inline void BindFormat(Variable& variable, const gert::InferDataTypeContext* context, size_t irIndex)
{
    const auto* desc = context->GetDynamicInputDesc(irIndex, 0);
    if (desc != nullptr) {
        const int64_t format = ge::GetPrimaryFormat(desc->GetOriginFormat());
        variable.value = variable.Accepts(format) ? format : static_cast<int64_t>(ge::FORMAT_ND);
    }
}

//# BindRule
inline void BindRule(std::string& problem, Variable& variable, const Int& dtype, const char* port)
{
    if (!variable.Bound()) {
        Bind(problem, variable, Concrete(problem, dtype, port), port);
    }
}

//# BindGiven
// An output always has some dtype on entry, so one that the prototype does not accept counts as none. GE presets
// float32 where the graph gives none, so that dtype may not be the caller's choice.
inline void BindGiven(Variable& variable, const gert::InferDataTypeContext* context, size_t index)
{
    const ge::DataType dtype = context->GetOutputDataType(index);
    if (!variable.Bound() && variable.Accepts(dtype)) {
        (dtype == ge::DT_FLOAT ? variable.preset : variable.value) = dtype;
    }
}

//# BindRow
// Gives the unbound variables their values in the first row that matches the bound ones. A preset comes first, unless
// some rows match and none of them has it.
inline void BindRow(const std::vector<Variable*>& variables, const std::vector<std::vector<int64_t>>& rows)
{
    const auto fits = [](const Variable* variable, int64_t value) {
        return !variable->Bound() || variable->value == value;
    };
    const auto matches = [&](const std::vector<int64_t>& row) {
        return std::equal(variables.begin(), variables.end(), row.begin(), fits);
    };
    const bool hasRow = std::any_of(rows.begin(), rows.end(), matches);
    for (Variable* variable : variables) {
        if (!variable->Bound()) {
            variable->value = variable->preset;
            if (hasRow && std::none_of(rows.begin(), rows.end(), matches)) {
                variable->value = Variable::UNBOUND;
            }
        }
    }
    const auto row = std::find_if(rows.begin(), rows.end(), matches);
    for (size_t i = 0; row != rows.end() && i < row->size(); ++i) {
        variables[i]->value = (*row)[i];
    }
}

//# WriteDtype
inline void WriteDtype(std::string& problem, gert::InferDataTypeContext* context, size_t first, size_t count,
                       const Variable& variable, const char* port)
{
    if (count > 0 && !variable.Bound()) {
        Refuse(problem, port, "no row matches the inputs, so its dtype must be given");
    }
    for (size_t i = first; problem.empty() && i < first + count; ++i) {
        if (context->SetOutputDataType(i, static_cast<ge::DataType>(variable.value)) != ge::GRAPH_SUCCESS) {
            Refuse(problem, port, "it is missing");
        }
    }
}

//# WriteDtypes
// Unless an input decides the variable, each tensor has the dtype that the rule gives it.
inline void WriteDtypes(std::string& problem, gert::InferDataTypeContext* context, size_t first, size_t count,
                        const Variable& variable, const Ints& dtypes, const char* port)
{
    if (variable.Bound()) {
        WriteDtype(problem, context, first, count, variable, port);
        return;
    }
    for (const int64_t dtype : ConcreteItems(problem, Counted(dtypes, count), port)) {
        Variable own = variable;
        Bind(problem, own, dtype, port);
        WriteDtype(problem, context, first++, 1, own, port);
    }
}
