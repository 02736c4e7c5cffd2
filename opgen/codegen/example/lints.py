"""The lint rule for the program that launches a kernel directly."""

from opgen.diagnostics import LintRule

EXAMPLE_NOT_GENERATED = LintRule(
    "example-not-generated",
    "warning",
    "The kind `example` is asked for, but there is none for a SoC, or none at all. It needs a generated kernel, a "
    "value that also compiles for the host's CPU, and a valid call on real numbers, integers or bools. The message "
    "says what is missing.",
)
