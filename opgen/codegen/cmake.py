"""The operator's CMakeLists.txt, a starter. The repos' macro globs the sources, so it names only SoCs and folders.

A build compiles the tiling of one arch folder: the one that stands at its SoC's place in the two lists.
"""

from collections.abc import Iterator

from opgen.cann.socs import arch_of
from opgen.codegen.build.derived_api import api_obstacles
from opgen.codegen.comments import WIDTH, wrap
from opgen.codegen.job import File, Job


def render(job: Job) -> Iterator[File]:
    socs = [soc.name for soc in job.op.socs]
    # `aclnn` has `op_build` derive the API from the def, which would clash with `op_api`.
    is_wanted = bool(socs) and not job.wants("op_api")
    obstacle = next(api_obstacles(job), None) if is_wanted else None
    note = (
        f"The build cannot derive it here: {obstacle}. `generate: {{also: [op_api]}}` writes one." if obstacle else ""
    )
    yield job.file(
        "cmake",
        job.path("cmake"),
        "cmake/CMakeLists.txt.j2",
        starter=True,
        socs=socs,
        tiling_folders=[arch_of(soc) for soc in socs],
        aclnn_type="aclnn" if is_wanted and not obstacle else "aclnn_exclude",
        aclnn_note=wrap(note, WIDTH - 2),
    )
