"""The operator's CMakeLists.txt, a starter. The repos' macro globs the sources, so it names only SoCs and folders.

A build compiles the tiling of one arch folder: the one that stands at its SoC's place in the two lists.
"""

from collections.abc import Iterator

from opgen.cann.socs import arch_of
from opgen.codegen.build.derived_api import api_obstacles, def_stem
from opgen.codegen.comments import WIDTH, wrap
from opgen.codegen.job import File, Job


def render(job: Job) -> Iterator[File]:
    yield starter(job, "cmake", "CMakeLists.txt.j2")


def starter(job: Job, role: str, template: str) -> File:
    """One of the CMake files of an operator in a repo."""
    socs = [soc.name for soc in job.op.socs]
    # `aclnn` has `op_build` derive the API from the def, which would clash with `op_api`.
    is_wanted = bool(socs) and not job.wants("op_api")
    obstacle = next(api_obstacles(job), None) if is_wanted else None
    note = (
        f"The build cannot derive it here: {obstacle}. `generate: {{also: [op_api]}}` writes one." if obstacle else ""
    )
    return job.file(
        "cmake",
        job.path(role),
        f"cmake/{template}",
        starter=True,
        socs=socs,
        def_stem=def_stem(job),
        tiling_folders=[arch_of(soc) for soc in socs],
        aclnn_type="aclnn" if is_wanted and not obstacle else "aclnn_exclude",
        aclnn_note=wrap(note, WIDTH - 2),
    )


def starters_for_tests(job: Job) -> Iterator[File]:
    """For a repo that finds tests only through `add_subdirectory`, and tells their operator by their depth."""
    yield starter(job, "cmake_tests", "subfolders.txt.j2")
    if job.wants("ut"):
        yield starter(job, "cmake_ut", "subfolders.txt.j2")
        yield starter(job, "cmake_ut_host", "host_tests.txt.j2")
