"""Starters that the user has worked on, and generated files that they have ejected. These stay theirs when a spec
grows, or opgen does, and could generate them.

Every such file is rendered as a starter. A kind whose other files differ beside a starter asks `Job.kept` before it
decides to generate. For kernels, on which tiling and its tests depend, the answer is in `SocSpec.kept_split`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from opgen.cann.names import snake_case
from opgen.cann.socs import arch_of, instructions_of
from opgen.spec.model import Operator, SocSpec

KEPT_TOGETHER = (("kernel", "tiling"), ("infershape",), ("host_cpu",))
"""The kinds that have starters which opgen may come to generate. Those of a group rely on each other."""

Split = Literal["elementwise", "plain"]


class IncludeGuard(NamedTuple):
    macro: str
    label: str = ""
    """The comment after its `#endif`, where that is not just the macro."""


@dataclass(frozen=True)
class Kept:
    """What an operator's folder holds. Paths are relative to it, and sorted."""

    edited: tuple[str, ...] = ()
    """The starters that are no longer as opgen wrote them or that an ejected file relies on, and an ejected kernel."""
    split: Split | None = None
    """Where a kernel is a starter, and it or its tiling is edited: the split that they were written for."""
    generated_archs: tuple[str, ...] = ()
    """Those that have a generated kernel beside that starter."""
    generated_entries: tuple[str, ...] = ()
    """The names of the entry files that reach no starter, without their ending."""
    ejected: tuple[str, ...] = ()
    """The files that were generated until `opgen eject` made them the user's."""
    kernel_needs: Mapping[str, str] = field(default_factory=dict)
    """What `kernel_needs_of` gave when the kernel was ejected."""
    written_kernels: tuple[str, ...] = ()
    """The user's files of the kernel that hold something else than what opgen put there."""
    guards: Mapping[str, IncludeGuard] = field(default_factory=dict)
    """Those that adopted headers had, by path. Other headers may test for them."""

    def applied_to(self, op: Operator) -> Operator:
        """Tiling is left out, and so stays as it is, while it would be planned for another kernel than the ejected."""

        def marked(soc: SocSpec) -> SocSpec:
            entry = soc.config.extend.get("opFile.value", snake_case(op.op)).rpartition("/")[2]
            is_beside = arch_of(soc.name) in self.generated_archs and instructions_of(soc.name)
            is_generated = is_beside or entry in self.generated_entries
            return soc if is_generated else replace(soc, kept_split=self.split)

        if self.split:
            op = replace(op, socs=tuple(map(marked, op.socs)))
        now = kernel_needs_of(op) if self.kernel_needs else {}
        if any(now.get(subject, need) != need for subject, need in self.kernel_needs.items()):
            op = replace(op, generate=replace(op.generate, excepted=(*op.generate.excepted, "tiling")))
        return op


def kernel_needs_of(op: Operator) -> dict[str, str]:
    """What the generated kernels ask of tiling: for each SoC a split and fields, and for each of its rows some UB."""
    from opgen.kernels.device import LoopsPlan
    from opgen.kernels.plan import device_plan

    needs = {}
    for soc in op.socs:
        plan = device_plan(op, soc.name)
        if plan is None:
            needs[soc.name] = "starter"
            continue
        fields = (f"{each.dtype} {each.name}" for each in plan.fields)
        needs[soc.name] = ", ".join([plan.style, f"{plan.ub_reserved(soc)} bytes of UB reserved", *fields])
        for row in soc.rows if plan.style == "vector" else ():
            dtypes = sorted({f"{port.dtype.name}={port.dtype_in(row)}" for port in op.ports})
            need = f"{plan.ub_bytes(row)} bytes of UB an element"
            needs[" ".join([soc.name, *dtypes])] = plan.layout(row) if isinstance(plan, LoopsPlan) else need
    return needs
