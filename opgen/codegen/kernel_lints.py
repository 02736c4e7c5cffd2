"""The lint rules for kernels that are compiled from `value`."""

from opgen.diagnostics import LintRule

KERNEL_NOT_GENERATED = LintRule(
    "kernel-not-generated",
    "warning",
    "A kernel that the spec seems to define is a starter, or not of the style that `kernel` names. A part of the "
    "value, a dtype or a SoC is beyond the back end, or an output has no `shape`, and the message says which.",
)

SLOW_KERNEL = LintRule(
    "slow-kernel",
    "warning",
    "The SoC has no vector call for a step of the value in some row, so the generated kernel computes that step one "
    "element at a time on the scalar unit. Or each element is a copy of its own: where a slice has a step along the "
    "last axis, or a `take` picks single elements on a SoC without SIMT. The result is right, but takes many times as "
    "long.",
)

_FILL_IN = f"fill it in and add `# opgen: ignore[{KERNEL_NOT_GENERATED.name}]`"
_STARTER_HINT = f"change the rows or the value, or {_FILL_IN}"


def starter_hint(remedy: str) -> str:
    """The hint of a warning that code is only a starter. `remedy` says how the spec could avoid that, if it can."""
    return f"{remedy}, or {_FILL_IN}" if remedy else _STARTER_HINT
