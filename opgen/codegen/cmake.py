"""The operator's CMakeLists.txt, a starter. The repos' macro globs the sources, so it names only SoCs and folders.

A build compiles the tiling of one arch folder: the one that stands at its SoC's place in the two lists.
"""

from collections.abc import Iterator

from opgen.cann.socs import arch_of
from opgen.codegen.job import File, Job


def _aclnn_type(job: Job) -> str:
    """`aclnn` has `op_build` derive the API from the def. That fails on nested lists, and clashes with `op_api`."""
    can_derive = job.op.socs and all(attr.type != "list_list_int" for attr in job.op.attrs)
    return "aclnn" if can_derive and not job.wants("op_api") else "aclnn_exclude"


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
