"""The folder conventions that operators ship in, as data."""

from dataclasses import dataclass
from typing import Literal

from opgen.spec.model import Operator


@dataclass(frozen=True)
class Layout:
    name: str
    folder_pattern: str
    kinds: tuple[str, ...]
    """Written unless a spec or the settings leave them out."""
    optional_kinds: tuple[str, ...]
    """Written only when asked for."""
    harness: Literal["ops-math", "ops-nn"]
    """The repo whose unit test harness the gtest files are written for."""
    has_opbase: bool = True
    """Whether the build offers opbase's `log/log.h` and its inference helpers."""
    arch_folders: bool = True
    """Whether tiling and kernels live under `arch22` and `arch35`."""
    cmake_module: str = "cmake"
    """The module that writes the CMake starter."""
    category: str = "math"
    """What `opgen new` gives a spec: one that the repo's build lists."""

    def folder(self, op: Operator) -> str:
        """The operator's folder, relative to the output folder."""
        return self.folder_pattern.format(folder=op.folder, name=op.name)


_OPS_KINDS = (
    "proto",
    "graph_infer",
    "def",
    "binary",
    "infershape",
    "tiling",
    "kernel",
    "host_cpu",
    "ut",
    "golden",
    "readme",
    "cmake",
)

LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("ops-math", "{folder}", _OPS_KINDS, ("op_api",), harness="ops-math"),
        Layout("ops-nn", "{folder}", _OPS_KINDS, ("op_api",), harness="ops-nn", category="activation"),
        # The project derives the prototype and the binaries from the def, and has no test harness of its own.
        Layout(
            "aclnn-launch",
            "csrc/ops/{name}",
            (
                "graph_infer",
                "def",
                "infershape",
                "tiling",
                "kernel",
                "host_cpu",
                "op_api",
                "op_plugin",
                "readme",
                "cmake",
            ),
            ("ut", "golden"),
            harness="ops-math",
            has_opbase=False,
            arch_folders=False,
            cmake_module="cmake_self_registering",
        ),
    )
}
