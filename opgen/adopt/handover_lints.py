"""The ways in which hand-written inference and its spec may differ. `opgen adopt --accept` takes these names."""

from opgen.diagnostics import LintRule

CHANGED_RESULT = LintRule(
    "changed-result",
    "error",
    "On a call whose dims are all known, hand-written inference and the spec give an output different shapes or "
    "dtypes. One of them is wrong, and the kernel writes the output that it was made for. Correct the spec, or "
    "pass `--accept changed-result` to `opgen adopt` if the hand-written code is at fault.",
    fatal=True,
)
NEW_REFUSAL = LintRule(
    "new-refusal",
    "error",
    "The spec refuses a call that hand-written inference accepts. A graph with such a call would no longer compile. "
    "Calls with dtypes or formats that the spec does not declare do not count, nor does one that a case of the spec "
    "expects to be refused. If no kernel can run the call, pass `--accept new-refusal` to `opgen adopt`.",
    fatal=True,
)
LOST_CHECK = LintRule(
    "lost-check",
    "error",
    "Hand-written inference refuses a call that the spec accepts, so that call would go on to tiling. Add the "
    "condition to the spec's `checks`, or pass `--accept lost-check` to `opgen adopt`.",
    fatal=True,
)
CHANGED_UNKNOWNS = LintRule(
    "changed-unknowns",
    "error",
    "Hand-written inference and the spec differ on a call with unknown dims, an unknown rank or ranges. Often the "
    "hand-written code takes -1 or [-2] for a size, or gives up on dims that are known. It is only a warning where the "
    "spec knows more dims, one side refuses, or the old result is wrong for some size of the unknowns, unless the "
    "operator's own tests use such calls and may expect the old result. "
    "Pass `--accept changed-unknowns` to `opgen adopt` if the spec's result is right.",
    fatal=True,
)
