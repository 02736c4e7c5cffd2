"""Starters that the user has worked on. They stay theirs when a spec grows, or opgen does, and could generate them.

`Job.file` keeps every such file a starter. A kind whose other files differ beside a starter, as the tiling struct does
beside a kernel, must also go on writing what the starter needs.
"""

from dataclasses import replace

from opgen.frozen import frozen
from opgen.spec.model import Operator, Port

KEPT_TOGETHER = (("kernel", "tiling"),)
"""The kinds that have starters which opgen may come to generate. Those of a group rely on each other."""


@frozen
class Kept:
    """What an operator's folder holds. Paths are relative to it, and sorted."""

    edited: tuple[str, ...] = ()
    """The starters that are no longer as opgen wrote them."""
    has_own_kernel: bool = False
    """Whether the kernel is a starter, and it or its tiling is edited."""
    has_tiles: bool = False
    """Whether the tiling struct that they were written against has tiles."""

    def operator_for(self, kind: str, op: Operator) -> Operator:
        """The operator as the files of `kind` must see it: without the values that would displace a starter."""
        if not (self.has_own_kernel and kind in ("kernel", "tiling", "ut")):
            return op
        tiling = op.tiling
        if tiling.split is None and self.has_tiles:
            tiling = replace(tiling, split="elementwise")
        socs = tuple(replace(soc, outputs=_without_values(soc.outputs)) for soc in op.socs)
        return replace(op, outputs=_without_values(op.outputs), socs=socs, tiling=tiling, kernel=None)


def _without_values(ports: tuple[Port, ...]) -> tuple[Port, ...]:
    return tuple(replace(port, value=None) for port in ports)
