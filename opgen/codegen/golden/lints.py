"""The lint rules of the kind `golden`."""

from opgen.diagnostics import LintRule

UNREADABLE_REFERENCE = LintRule(
    "unreadable-reference",
    "error",
    """The file that `reference` names cannot be read.

golden.py must run without opgen and without the spec, so `opgen generate` copies that file beside it. The path is
relative to the spec's folder, and the file is UTF-8.""",
    fatal=True,
)
