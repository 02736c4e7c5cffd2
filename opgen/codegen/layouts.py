"""The folder conventions that operators ship in, as data.

A layout holds the path of every generated file, by the file's role. A kind asks `Job.path` for its own paths and for
those that it includes, and turns the latter into an `#include` with `relative`.
"""

import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from opgen.cann.names import op_build_name
from opgen.spec.model import KINDS, Operator

USUAL_PATHS = {
    "proto": "op_graph/{name}_proto.h",
    "graph_infer": "op_graph/{name}_graph_infer.cpp",
    "graph_infer_in_host": "op_host/{name}_infershape_dtype.cpp",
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
    # ops-cv takes `fusion_pass/*_pass.cpp`, and ops-math and ops-nn every source below `op_graph`.
    "passes": "op_graph/fusion_pass/{name}_pass.cpp",
    "passes_python": "op_graph/fusion_pass/{name}_pass.py",
    "passes_cmake": "op_graph/fusion_pass/CMakeLists.txt",
    # The project's own, which the plugin includes.
    "launch_header": "../_common/aclnn_common.h",
    # No build takes `.asc` files by a pattern, so this one may lie in any folder.
    "example": "examples/{name}_example.asc",
    "ut_infershape": "tests/ut/op_host/test_{name}_spec_infershape.cpp",
    # ops-nn finds only tests whose names end in `_tiling.cpp`.
    "ut_tiling": "tests/ut/op_host/{arch}/test_{name}_spec_tiling.cpp",
    "golden": "tests/assets/golden.py",
    "reference": "tests/assets/{name}_reference.py",
    "used_reference": "tests/assets/{name}_{used}_reference.py",
    "golden_cases": "tests/st/{arch}/ttk_kernel_{name}_spec.csv",
    "readme": "README.md",
    "cmake": "CMakeLists.txt",
    "cmake_host": "op_host/CMakeLists.txt",
    "cmake_graph": "op_graph/CMakeLists.txt",
    "cmake_tests": "tests/CMakeLists.txt",
    "cmake_ut": "tests/ut/CMakeLists.txt",
    "cmake_ut_host": "tests/ut/op_host/CMakeLists.txt",
}
"""As in the operator repos, relative to the operator's folder. `{_arch}` is the arch with an underscore before it."""

OPTIONAL_EVERYWHERE = ("example",)
"""The kinds that every layout writes when asked, and none by itself."""

PROJECT = "../../"
"""From an operator's folder in the layout `msopgen` to the top of the project."""

PROJECT_PARTS = tuple(f"{PROJECT}{part}/" for part in ("op_host", "op_graph", "op_kernel", "framework"))
"""The folders that all operators of such a project share. No other file of an operator lies outside its folder."""

# The build takes the sources that lie directly in these folders, and copies op_kernel with all that is below it.
_MSOPGEN_PATHS = {
    role: PROJECT + path
    for role, path in {
        **{role: path for role, path in USUAL_PATHS.items() if path.startswith("op_host/")},
        "graph_infer": "op_host/{name}_graph_infer.cpp",
        "tiling_data": "op_kernel/{name}/{name}_tiling_data.h",
        "tiling_key": "op_kernel/{name}/{name}_tiling_key.h",
        "kernel_entry": "op_kernel/{file}.cpp",
        "kernel": "op_kernel/{name}/{name}_{style}.h",
        "tf_plugin": "framework/tf_plugin/{name}_tf_plugin.cpp",
        "onnx_plugin": "framework/onnx_plugin/{name}_onnx_plugin.cpp",
    }.items()
}


def relative(path: str, source: str) -> str:
    """How the file at `source` names the one at `path`, as in an `#include`."""
    # Below a made-up folder, so that a path may leave the operator's folder and the working directory has no say.
    return posixpath.relpath(f"/out/category/op/{path}", posixpath.dirname(f"/out/category/op/{source}"))


def own_folder_name(name: str, host_folder: str) -> str:
    """Of an operator with a `host_folder`. Another def of its op type may lie in the folder above."""
    return "_".join([name, *host_folder.split("/")[1:]])


def _in_shared_folder(pattern: str, host_folder: str) -> str:
    """Only a file that is named after its operator can lie among those of others."""
    shared = PROJECT + pattern.removeprefix(PROJECT)
    if not shared.startswith(PROJECT_PARTS) or "{" not in posixpath.basename(pattern):
        return pattern
    if host_folder != "op_host" and posixpath.dirname(shared) in (f"{PROJECT}op_host", f"{PROJECT}op_host/{{arch}}"):
        return f"{PROJECT}{host_folder}/{posixpath.basename(shared)}"
    return shared


@dataclass(frozen=True)
class Layout:
    name: str
    folder_pattern: str
    kinds: tuple[str, ...]
    """Written unless a spec or the settings leave them out."""
    optional_kinds: tuple[str, ...]
    """Written only when asked for."""
    harness: Literal["ops-math", "ops-nn", "ops-cv", "ops-transformer"]
    """The repo whose unit test harness the gtest files are written for."""
    is_repo: bool = True
    """Whether that repo's scripts build the kernel too. Otherwise the toolkit's do."""
    has_opbase: bool = True
    """Whether the build offers opbase's `log/log.h`."""
    links_opbase: bool = True
    """Whether inference may then call opbase's helpers too."""
    arch_folders: bool = True
    """Whether tiling and kernels live in a folder for each arch. Otherwise `{arch}` and `{_arch}` are empty."""
    builds_passes: bool = True
    """Whether the build takes GE passes, and links GE's compiler. Otherwise they are a project of their own."""
    cmake_module: str = "cmake"
    """The module that writes the CMake starter."""
    project_files: str = ""
    """The folder of templates that `opgen init` copies, where the layout is a whole project."""
    category: str = "math"
    """What `opgen new` gives a spec: one that the repo's build lists."""
    torch_package: str = ""
    """The Python package of a project that builds PyTorch plugins itself, and has a header to launch them with."""
    moved: Mapping[str, str] = field(default_factory=dict)
    """The paths that differ from `USUAL_PATHS`."""

    def path(self, role: str, op: Operator, arch: str | None = None, **parts: str) -> str:
        """Relative to the operator's folder. Without an arch, it is the file that all archs share."""
        arch = arch if arch and self.arch_folders else ""
        pattern = self.moved.get(role, USUAL_PATHS[role])
        pattern = _in_shared_folder(pattern, op.host_folder) if op.host_folder else pattern
        parts |= {"name": op.name, "arch": arch, "_arch": arch and f"_{arch}"}
        if "{op_build_name}" in pattern:
            parts["op_build_name"] = op_build_name(op.op)
        return posixpath.normpath("./" + pattern.format(**parts))

    def folder(self, op: Operator) -> str:
        """The operator's folder, relative to the output folder."""
        if op.host_folder:
            return posixpath.join(op.category, "ops", own_folder_name(op.name, op.host_folder))
        return self.folder_pattern.format(folder=op.folder, name=op.name)


def _all_kinds_but(*left_out: str) -> tuple[str, ...]:
    return tuple(kind for kind in KINDS if kind not in (*left_out, *OPTIONAL_EVERYWHERE))


_OPS_KINDS = _all_kinds_but("symbolic", "op_api", "op_plugin")
_OPS_OPTIONAL = _all_kinds_but(*_OPS_KINDS)

LAYOUTS = {
    layout.name: layout
    for layout in (
        Layout("ops-math", "{folder}", _OPS_KINDS, _OPS_OPTIONAL, harness="ops-math"),
        Layout("ops-nn", "{folder}", _OPS_KINDS, _OPS_OPTIONAL, harness="ops-nn", category="activation"),
        # The project derives the prototype and the binaries from the def, and has no test harness of its own.
        Layout(
            "aclnn-launch",
            "csrc/ops/{name}",
            _all_kinds_but("proto", "binary", "symbolic", "tf_plugin", "onnx_plugin", "ut", "golden"),
            ("symbolic", "ut", "golden"),
            harness="ops-math",
            is_repo=False,
            has_opbase=False,
            arch_folders=False,
            builds_passes=False,
            cmake_module="cmake_self_registering",
            torch_package="cann_bench",
        ),
        Layout(
            "ops-cv", "{folder}", _OPS_KINDS, _OPS_OPTIONAL, harness="ops-cv", cmake_module="cmake_cv", category="image"
        ),
        # Its build and vllm-ascend's look in no arch folder, take no `*_graph_infer.cpp` and read no binary.json.
        Layout(
            "ops-transformer",
            "{folder}",
            _all_kinds_but(*_OPS_OPTIONAL, "binary", "tf_plugin"),
            (*_OPS_OPTIONAL, "binary", "tf_plugin"),
            harness="ops-transformer",
            links_opbase=False,
            arch_folders=False,
            builds_passes=False,
            cmake_module="cmake_transformer",
            category="moe",
            moved={
                # From this name the build expects those of the files that `op_build` writes.
                "def": "op_host/{op_build_name}_def.cpp",
                "graph_infer": USUAL_PATHS["graph_infer_in_host"],
                **{role: f"op_host/{path}" for role, path in USUAL_PATHS.items() if path.startswith("op_api/")},
            },
        ),
        # The toolkit derives the prototype and the binaries from the def, and the project finds sources by itself.
        Layout(
            "msopgen",
            "ops/{name}",
            _all_kinds_but("proto", "binary", "symbolic", "ut", "golden", "cmake"),
            ("symbolic", "ut", "golden"),
            harness="ops-math",
            is_repo=False,
            has_opbase=False,
            arch_folders=False,
            builds_passes=False,
            project_files="msopgen",
            moved=_MSOPGEN_PATHS,
        ),
    )
}
