"""The lint rules for specs that call other operators."""

from opgen.diagnostics import LintRule

UNUSABLE_SPEC = LintRule(
    "unusable-spec",
    "error",
    "An entry of `uses` names a file that cannot be read, a spec that has errors, or a second spec for one op type. "
    "An entry is a path from the folder of the spec that holds it.",
    fatal=True,
)
CYCLIC_USES = LintRule(
    "cyclic-uses",
    "error",
    "A spec uses itself, directly or through other specs. An operator cannot be defined in terms of itself.",
    fatal=True,
)
INVALID_CALL = LintRule(
    "invalid-call",
    "error",
    "A `value` calls a used operator in a way that its spec refuses: with inputs or attrs that it does not have, "
    "without some that it needs, with constants that fail its checks, or with dtypes or formats outside its prototype.",
    fatal=True,
)
CALLEE_WITHOUT_ROW = LintRule(
    "callee-without-row",
    "warning",
    "In some row of a composed operator, an operator that it calls gets dtypes or formats that its prototype accepts "
    "but none of its rows has. The composition computes them all the same, but the separate operators could not.",
)
PASS_NOT_GENERATED = LintRule(
    "pass-not-generated",
    "warning",
    "The spec asks for `passes`, but its values are not a graph that a GE pass can match or build, so none is written. "
    "Every output must be the result of a call, and every argument an input, such a result, a constant or an attr. "
    "GE's patterns allow no dynamic ports.",
)
