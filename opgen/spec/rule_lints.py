"""The lint rules for rules that are valid, but do something other than they seem to."""

from opgen.diagnostics import LintRule

AMBIGUOUS_EXTREME = LintRule(
    "ambiguous-extreme",
    "warning",
    "`max(x, 0)` or `min(x, 0)` of a tensor reduces along axis 0, as in NumPy, though it reads like a comparison with "
    "0. Write `maximum(x, 0)` to compare each element, or `max(x, axis=0)` to reduce.",
)
DEAD_RULE = LintRule(
    "dead-rule",
    "warning",
    "An output's `dtype_from` is never used, because its dtype is fixed, is that of a required input, or comes from "
    "the `dtype_from` of an earlier output with the same variable. Or its `max_shape` is never used, because the "
    "kernel decides nothing about its shape.",
)
BITS_OF_FLOAT = LintRule(
    "bits-of-float",
    "warning",
    "A bit operator is applied to floats, so no call has a result. Mostly `x ^ 2` was meant as a power, which is "
    "written `x ** 2`.",
)
UNBOUNDED_OUTPUT = LintRule(
    "unbounded-output",
    "warning",
    "The kernel decides an output's shape, and nothing bounds it. GE allocates an output before the kernel runs, so it "
    "cannot run this operator. Give the output a `max_shape`: a rule for the most that each dim can be.",
)
