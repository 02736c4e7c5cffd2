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


def data_header(op: Operator) -> str:
    return f"op_kernel/{op.name}_tiling_data.h"


def key_header(op: Operator) -> str:
    return f"op_kernel/{op.name}_tiling_key.h"


def _target(op: Operator, arch: str | None, socs: list[SocSpec]) -> Target:
    folder = f"op_host/{arch}" if arch else "op_host"
    suffix = f"_{arch}" if arch else ""
    return Target(
        arch,
        tuple(socs),
        source=f"{folder}/{op.name}_tiling{suffix}.cpp",
        checks_header=f"{folder}/{op.name}_tiling_checks.h",
        # ops-nn finds only tests whose names end in `_tiling.cpp`.
        test=f"tests/ut/{folder}/test_{op.name}_spec_tiling.cpp",
    )


def targets(job: Job) -> list[Target]:
    by_arch: dict[str | None, list[SocSpec]] = {}
    for soc in job.op.socs:
        by_arch.setdefault(arch_of(soc.name) if job.layout.arch_folders else None, []).append(soc)
    return [_target(job.op, arch, socs) for arch, socs in by_arch.items()]
