"""Starters that the user has worked on. They stay theirs when a spec grows, or opgen does, and could generate them.

`Job.file` keeps every such file a starter. A kind whose other files differ beside a starter asks `Job.kept` before it
decides to generate. For kernels, on which tiling and its tests depend, the answer is in `SocSpec.kept_split`.
"""

from dataclasses import dataclass, replace
from typing import Literal

from opgen.cann.socs import arch_of
from opgen.spec.model import Operator, SocSpec

KEPT_TOGETHER = (("kernel", "tiling"), ("infershape",), ("host_cpu",))
"""The kinds that have starters which opgen may come to generate. Those of a group rely on each other."""

Split = Literal["elementwise", "plain"]


@dataclass(frozen=True)
class Kept:
    """What an operator's folder holds. Paths are relative to it, and sorted."""

    edited: tuple[str, ...] = ()
    """The starters that are no longer as opgen wrote them."""
    split: Split | None = None
    """Where a kernel is a starter, and it or its tiling is edited: the split that they were written for."""
    generated_archs: tuple[str, ...] = ()
    """Those that have a generated kernel beside that starter."""

    def applied_to(self, op: Operator) -> Operator:
        def marked(soc: SocSpec) -> SocSpec:
            return soc if arch_of(soc.name) in self.generated_archs else replace(soc, kept_split=self.split)

        return replace(op, socs=tuple(map(marked, op.socs))) if self.split else op
