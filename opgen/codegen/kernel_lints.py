"""The lint rules for kernels that are compiled from `value`."""

from opgen.diagnostics import LintRule

KERNEL_NOT_GENERATED = LintRule(
    "kernel-not-generated",
    "warning",
    "A kernel that the spec seems to define is a starter, or not of the style that `kernel` names. A dtype, a function "
    "or a SoC is beyond the back end, or an output has no `shape`, and the message says which. A value that was never "
    "going to compile, such as a reduction, gets no warning: there, the starter's own comment gives the reason.",
)

STARTER_HINT = f"change the rows or the value, or fill it in and add `# opgen: ignore[{KERNEL_NOT_GENERATED.name}]`"
