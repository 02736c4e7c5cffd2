"""The lint rules for kernels that are compiled from `value`."""

from opgen.diagnostics import LintRule

KERNEL_NOT_GENERATED = LintRule(
    "kernel-not-generated",
    "warning",
    "A kernel that the spec seems to define is a starter, or not of the style that `kernel` names. A dtype, a function "
    "or a SoC is beyond the back end, and the message says which. A value that was never going to compile, such as a "
    "reduction, gets no warning: there, the starter's own comment gives the reason.",
)
