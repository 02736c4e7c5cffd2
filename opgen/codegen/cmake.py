"""The operator's CMakeLists.txt, a starter. The repos' macro globs the sources, so it names only SoCs and folders.

A build compiles the tiling of one arch folder: the one that stands at its SoC's place in the two lists.
"""

from collections.abc import Iterator

from opgen.cann.socs import arch_of
from opgen.codegen.job import File, Job


def _aclnn_type(job: Job) -> str:
    """`aclnn` has `op_build` derive the aclnn API from the def, which would clash with an API in `op_api`."""
    return "aclnn" if job.op.socs and not job.wants("op_api") else "aclnn_exclude"


def render(job: Job) -> Iterator[File]:
    socs = [soc.name for soc in job.op.socs]
    yield job.file(
        "cmake",
        "CMakeLists.txt",
        "cmake/CMakeLists.txt.j2",
        starter=True,
        socs=socs,
        tiling_folders=[arch_of(soc) for soc in socs],
        aclnn_type=_aclnn_type(job),
    )
