"""The lint rules for what a spec says about the data of its tests."""

from opgen.diagnostics import LintRule

UNMET_SAMPLE = LintRule(
    "unmet-sample",
    "warning",
    "An input's `sample` cannot be drawn as written: its range is empty or passes what a dtype holds, it has too few "
    "values for `distinct`, or its bounds depend on themselves. Of a range that is too wide, the part that fits is "
    "drawn. Otherwise the tests that need this data are skipped.",
)
LAX_TOLERANCE = LintRule(
    "lax-tolerance",
    "warning",
    "An output's `tolerance` is so wide that a kernel which writes only zeros would pass.",
)
