"""The folder conventions that operators ship in, as data.

A layout holds the path of every generated file, by the file's role. A kind asks `Job.path` for its own paths and for
those that it includes, and turns the latter into an `#include` with `relative`.

Generated .cpp files that have the same path are merged. A file is wholly opgen's or wholly the user's, so a starter has
a role of its own, and is never merged.
"""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from opgen.spec.model import KINDS, Operator

USUAL_PATHS = {
    "proto": "op_graph/{name}_proto.h",
    "graph_infer": "op_graph/{name}_graph_infer.cpp",
    "def": "op_host/{name}_def.cpp",
    "binary": "op_host/config/{soc}/{name}_binary.json",
    "simplified_key": "op_host/config/{soc}/{name}_simplified_key.ini",
    "infershape": "op_host/{name}_infershape.cpp",
    "infershape_starter": "op_host/{name}_infershape.cpp",
    "shape_rules": "op_host/{name}_shape_rules.h",
    # The repos' builds take `*_infershape*.cpp`.
    "symbolic": "op_host/{name}_infershape_symbolic.cpp",
    "tiling": "op_host/{arch}/{name}_tiling{_arch}.cpp",
    "tiling_starter": "op_host/{arch}/{name}_tiling{_arch}.cpp",
    "tiling_checks": "op_host/{arch}/{name}_tiling_checks.h",
    "tiling_data": "op_kernel/{name}_tiling_data.h",
    "tiling_key": "op_kernel/{name}_tiling_key.h",
    "kernel_entry": "op_kernel/{file}.cpp",
    "kernel": "op_kernel/{arch}/{name}_{style}.h",
    "host_cpu": "host_cpu/{name}_host_cpu.cpp",
    "host_cpu_compute": "host_cpu/{name}_compute.h",
    "host_cpu_starter": "host_cpu/{name}_execute.h",
    "host_cpu_python": "host_cpu/{name}_op.py",
    "host_cpu_cmake": "host_cpu/CMakeLists.txt",
    "api_common": "op_api/{name}_api_common.h",
    "l0_header": "op_api/{name}.h",
    "l0": "op_api/{name}.cpp",
    "l2_header": "op_api/aclnn_{name}.h",
    "l2": "op_api/aclnn_{name}.cpp",
    "op_plugin": "op_plugin/{name}_plugin.cpp",
    "tf_plugin": "framework/{name}_tf_plugin.cpp",
    "onnx_plugin": "framework/{name}_onnx_plugin.cpp",
    # The project's own, which the plugin includes.
    "launch_header": "../_common/aclnn_common.h",
    # No build takes `.asc` files by a pattern, so this one may lie in any folder.
    "example": "examples/{name}_example.asc",
    "ut_infershape": "tests/ut/op_host/test_{name}_spec_infershape.cpp",
    # ops-nn finds only tests whose names end in `_tiling.cpp`.
    "ut_tiling": "tests/ut/op_host/{arch}/test_{name}_spec_tiling.cpp",
    "golden": "tests/assets/golden.py",
    "reference": "tests/assets/{name}_reference.py",
    "golden_cases": "tests/st/{arch}/ttk_kernel_{name}_spec.csv",
    "readme": "README.md",
    "cmake": "CMakeLists.txt",
}
"""As in the operator repos, relative to the operator's folder. `{_arch}` is the arch with an underscore before it."""

OPTIONAL_EVERYWHERE = ("example",)
"""The kinds that every layout writes when asked, and none by itself."""


def relative(path: str, source: str) -> str:
    """How the file at `source` names the one at `path`, as in an `#include`."""
    # Below a made-up folder, so that a path may leave the operator's folder and the working directory has no say.
    return posixpath.relpath(f"/out/category/op/{path}", posixpath.dirname(f"/out/category/op/{source}"))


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
    """Whether tiling and kernels live in a folder for each arch. Otherwise `{arch}` and `{_arch}` are empty."""
    cmake_module: str = "cmake"
    """The module that writes the CMake starter."""
    category: str = "math"
    """What `opgen new` gives a spec: one that the repo's build lists."""
    moved: Mapping[str, str] = field(default_factory=dict)
    """The paths that differ from `USUAL_PATHS`."""

    def path(self, role: str, op: Operator, arch: str | None = None, **parts: str) -> str:
        """Relative to the operator's folder. Without an arch, it is the file that all archs share."""
        arch = arch if arch and self.arch_folders else ""
        pattern = self.moved.get(role, USUAL_PATHS[role])
        return posixpath.normpath("./" + pattern.format(name=op.name, arch=arch, _arch=arch and f"_{arch}", **parts))

    def folder(self, op: Operator) -> str:
        """The operator's folder, relative to the output folder."""
        return self.folder_pattern.format(folder=op.folder, name=op.name)


def _all_kinds_but(*left_out: str) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if kind not in (*left_out, *OPTIONAL_EVERYWHERE))


_OPS_KINDS = _all_kinds_but("symbolic", "op_api", "op_plugin")

LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("ops-math", "{folder}", _OPS_KINDS, ("symbolic", "op_api"), harness="ops-math"),
        Layout("ops-nn", "{folder}", _OPS_KINDS, ("symbolic", "op_api"), harness="ops-nn", category="activation"),
        # The project derives the prototype and the binaries from the def, and has no test harness of its own.
        Layout(
            "aclnn-launch",
            "csrc/ops/{name}",
            _all_kinds_but("proto", "binary", "symbolic", "tf_plugin", "onnx_plugin", "ut", "golden"),
            ("symbolic", "ut", "golden"),
            harness="ops-math",
            has_opbase=False,
            arch_folders=False,
            cmake_module="cmake_self_registering",
        ),
    )
}
