"""Where tiling's files go, relative to the operator's folder.

The operator repos compile `op_host/*_tiling*.cpp` and the same in one arch folder, which the build's SoC picks. So each
arch folder has its own tiling function, and a build registers exactly one.
"""

from typing import NamedTuple

from opgen.cann.socs import arch_of
from opgen.codegen.job import Job
from opgen.spec.model import Operator, SocSpec


class Target(NamedTuple):
    """The SoCs that share one tiling function."""

    arch: str | None
    """None in a layout without arch folders."""
    socs: tuple[SocSpec, ...]
    source: str
    checks_header: str
    test: str


def data_struct(op: Operator) -> str:
    return f"{op.op}TilingData"


def targets(job: Job) -> list[Target]:
    by_arch: dict[str | None, list[SocSpec]] = {}
    for soc in job.op.socs:
        by_arch.setdefault(arch_of(soc.name) if job.layout.arch_folders else None, []).append(soc)
    return [
        Target(arch, tuple(socs), *(job.path(role, arch) for role in ("tiling", "tiling_checks", "ut_tiling")))
        for arch, socs in by_arch.items()
    ]
