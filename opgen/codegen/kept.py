"""The user's work in an operator's folder: starters that they have edited, and files that they have ejected.

Such a file stays theirs, even once the spec or a newer opgen could generate it, and so is rendered as a starter. Where
a kind's other files differ beside a starter, its module asks `Job.kept` what to write. Tiling and its tests depend on
the kernel, and learn of a kept one from `SocSpec.kept_split`.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from opgen.cann.names import snake_case
from opgen.cann.socs import arch_of, instructions_of
from opgen.spec.model import Operator, SocSpec

KEPT_TOGETHER = (("kernel", "tiling"), ("infershape",), ("host_cpu",))
"""The kinds whose starters opgen may later be able to generate. The files of one group rely on each other."""

Split = Literal["elementwise", "plain"]


class IncludeGuard(NamedTuple):
    macro: str
    label: str = ""
    """The comment after its `#endif`, where that is not just the macro."""


@dataclass(frozen=True)
class Kept:
    """What an operator's folder holds. Paths are relative to it, and sorted."""

    edited: tuple[str, ...] = ()
    """The starters that must stay: those that were edited or that an ejected file needs, and an ejected kernel."""
    split: Split | None = None
    """Where a kernel is a starter, and it or its tiling is edited: the split that they were written for."""
    generated_archs: tuple[str, ...] = ()
    """The archs that have a generated kernel beside that starter."""
    generated_entries: tuple[str, ...] = ()
    """The entry files that include no starter, by their names without the ending."""
    ejected: tuple[str, ...] = ()
    """The files that were generated until `opgen eject` made them the user's."""
    kernel_needs: Mapping[str, str] = field(default_factory=dict)
    """What `kernel_needs_of` gave when the kernel was ejected."""
    written_kernels: tuple[str, ...] = ()
    """The user's files of the kernel that hold something else than what opgen put there."""
    guards: Mapping[str, IncludeGuard] = field(default_factory=dict)
    """The include guards that adopted headers had, by path. They are kept, as other headers may test for them."""

    def applied_to(self, op: Operator) -> Operator:
        """The operator as it must be rendered beside the user's work.

        Each SoC whose kernel is the user's gets `kept_split`. If the spec now asks for other tiling than an ejected
        kernel was made for, the kind `tiling` is left out, so that its files stay as they are.
        """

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
    """What the generated kernels ask of tiling, as text that a record can keep and a later run can compare.

    Each SoC has an entry with its split and its fields, and each of its rows one with the UB that it takes.
    """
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
