"""The operator's CMakeLists.txt in the standalone ACLNN project, a starter.

That project adds every folder under `csrc/ops`, and each registers its own sources. They are globbed, so that the
starter stays right as kinds of file come and go.
"""

from collections.abc import Iterator

from opgen.codegen.job import File, Job
from opgen.codegen.kernel import entries


def render(job: Job) -> Iterator[File]:
    by_soc = {soc.name: f"{entry.stem}.cpp" for entry in entries(job) if entry.is_valid for soc in entry.socs}
    usual = next(iter(by_soc.values()), None)
    yield job.file(
        "cmake",
        job.path("cmake"),
        "cmake/self_registering.txt.j2",
        starter=True,
        kernel_entry=usual,
        other_entries={soc: file for soc, file in by_soc.items() if file != usual},
    )
