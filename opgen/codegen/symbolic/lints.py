"""The lint rule for symbolic inference."""

from opgen.diagnostics import LintRule

SYMBOLS_DECLINED = LintRule(
    "symbols-declined",
    "warning",
    "The kind `symbolic` is asked for, but GE's symbols cannot express a part of an output's shape. The generated "
    "function then declines: GE compiles the graph without symbolic shapes from this operator on, and fuses less.",
)
