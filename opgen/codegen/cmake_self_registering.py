"""The operator's CMakeLists.txt in the standalone ACLNN project, a starter.

That project adds every folder under `csrc/ops`, and each registers its own sources. They are globbed, so that the
starter stays right as kinds of file come and go.
"""

from collections.abc import Iterator
from posixpath import dirname

from opgen.codegen.job import File, Job
from opgen.codegen.kernel import entries
from opgen.codegen.layouts import relative

_HOST_ROLES = ("def", "infershape", "infershape_starter", "symbolic", "tiling", "tiling_starter", "graph_infer")


def render(job: Job) -> Iterator[File]:
    def folder(role: str) -> str:
        return dirname(relative(job.path(role, file="any"), job.path("cmake")))

    by_soc = {soc.name: f"{entry.stem}.cpp" for entry in entries(job) if entry.is_valid for soc in entry.socs}
    usual = next(iter(by_soc.values()), None)
    yield job.file(
        "cmake",
        job.path("cmake"),
        "cmake/self_registering.txt.j2",
        starter=True,
        host_folders=dict.fromkeys(map(folder, _HOST_ROLES)),
        api_folder=folder("l2"),
        plugin_folder=folder("op_plugin"),
        kernel_folder=folder("kernel_entry"),
        kernel_entry=usual,
        other_entries={soc: file for soc, file in by_soc.items() if file != usual},
    )
