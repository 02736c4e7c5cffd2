"""Warns where an operator's kernels are not what its spec leads one to expect."""

from collections.abc import Iterator

from opgen.cann.socs import INSTRUCTIONS, instructions_of
from opgen.codegen.kernel_lints import KERNEL_NOT_GENERATED, SLOW_KERNEL, starter_hint
from opgen.diagnostics import Finding, listing
from opgen.kernels.device import LoopsPlan
from opgen.kernels.elements import has_plain_values
from opgen.kernels.expr import Unsupported
from opgen.kernels.plan import Kernels
from opgen.spec.model import SocSpec

_GAPS_HINT = f"lay the data out so that the last axis is sliced whole, or add `# opgen: ignore[{SLOW_KERNEL.name}]`"
_SLOW_HINT = f"convert to float32 with `astype`, leave out those rows, or add `# opgen: ignore[{SLOW_KERNEL.name}]`"
_TAKE_HINT = f"take whole rows, use a SoC with SIMT, or add `# opgen: ignore[{SLOW_KERNEL.name}]`"


def kernel_findings(kernels: Kernels) -> Iterator[Finding]:
    op = kernels.op
    if (
        op.kernel == "simt"
        and op.socs
        and not kernels.obstacles
        and all(p.style != "simt" for p in kernels.plans.values())
    ):
        message = "`kernel: simt` has no effect: none of the operator's SoCs has SIMT"
        with_simt = " or ".join(soc for soc, instructions in INSTRUCTIONS.items() if instructions.has_simt)
        yield KERNEL_NOT_GENERATED.at(op.socs[0].position, message, f"remove `kernel`, or add {with_simt}")
    for plan in dict.fromkeys(kernels.plans.values()):
        names = listing(soc.name for soc in plan.socs)
        if isinstance(plan, LoopsPlan) and plan.single_takes:
            message = f"the kernel for {names} copies element by element, which is slow: a `take` picks single elements"
            yield SLOW_KERNEL.at(plan.socs[0].position, message, _TAKE_HINT)
        if isinstance(plan, LoopsPlan) and plan.has_gaps:
            message = f"the kernel for {names} copies element by element, which is slow: a slice has a step"
            yield SLOW_KERNEL.at(plan.socs[0].position, message, _GAPS_HINT)
        if plan.slow:
            message = f"the kernel for {names} computes element by element, which is slow: {listing(plan.slow, most=3)}"
            yield SLOW_KERNEL.at(plan.socs[0].position, message, _SLOW_HINT)
    by_reason: dict[str, list[SocSpec]] = {}
    for soc in (soc for soc in op.socs if soc.name in kernels.obstacles):
        by_reason.setdefault(kernels.obstacles[soc.name].reason, []).append(soc)
    for socs in by_reason.values():
        yield from _of_obstacle(kernels, socs, kernels.obstacles[socs[0].name])


def _of_obstacle(kernels: Kernels, socs: list[SocSpec], obstacle: Unsupported) -> Iterator[Finding]:
    names, position = listing(soc.name for soc in socs), socs[0].position
    if plan := kernels.plans.get(socs[0].name):
        if kernels.op.kernel:
            message = f"{names} gets a {plan.style} kernel: {obstacle.reason}"
            yield KERNEL_NOT_GENERATED.at(position, message, "remove `kernel`, or change the value")
    elif obstacle.hint:
        yield KERNEL_NOT_GENERATED.at(position, f"the kernel is a starter: {obstacle.reason}", obstacle.hint)
    elif kernels.op.kernel or _may_surprise(kernels, socs):
        hint = starter_hint(obstacle.remedy)
        yield KERNEL_NOT_GENERATED.at(position, f"the kernel for {names} is a starter: {obstacle.reason}", hint)


def _may_surprise(kernels: Kernels, socs: list[SocSpec]) -> bool:
    """Whether the author is likely to have expected a generated kernel, so that a starter is worth a warning.

    An element-wise value always is. Any other is only on a SoC whose Ascend C calls opgen knows.
    """
    if not isinstance(kernels.by_element, Unsupported):
        return True
    return has_plain_values(kernels.op) and any(instructions_of(soc.name) for soc in socs)
