"""A small stand-in for the parts of CANN, of its repos' test harnesses and of gtest that generated code uses.

It may be stricter than the real thing, but never more lenient. Its dtypes, formats and SoCs come from `opgen.cann`.
"""

from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

from opgen.cann import tiling_structs
from opgen.native.stand_in.tables import tables_header, tiling_structs_header

Library = Literal["cann", "harness", "declarations", "tiler", "prober", "symbols"]
"""Four have a `main`: `harness` runs gtests, `declarations` prints prototypes and defs, `tiler` tiles one call, and
`prober` prints what inference makes of many. `symbols` has GE's expressions, and makes the harness compare symbolic
inference with shape inference."""

MACRO = "OPGEN_STAND_IN"

_HIGH_LEVEL_FOLDERS = ("lib", "adv_api")
_MATH_CALLS = (
    *("acos", "acosh", "asin", "asinh", "atan", "atanh", "ceil", "cos", "cosh", "erf", "erfc", "exp", "floor", "log"),
    *("power", "round", "sign", "sin", "sinh", "tan", "tanh", "trunc"),
)
_KERNEL_HEADERS = (
    *("kernel_basic_intf.h", "kernel_common.h", "kernel_tensor.h", "kernel_tpipe.h", "kernel_type.h"),
    *("basic_api/kernel_basic_intf.h", "basic_api/kernel_vec_intf.h", "kernel_vec_intf.h"),
    *(f"{folder}/pad/broadcast.h" for folder in _HIGH_LEVEL_FOLDERS),
    *(f"{folder}/math/{call}.h" for folder in _HIGH_LEVEL_FOLDERS for call in _MATH_CALLS),
)
"""Parts of `kernel_operator.h`, which is in the device's stand-in."""

ALIASES = {
    "types.h": (
        "graph/types.h",
        "graph/ascend_string.h",
        "graph/ge_error_codes.h",
        "graph/utils/type_utils.h",
    ),
    "c_types.h": ("graph/c_types.h",),
    "standard.h": ("securec.h",),
    "tensor.h": (
        "exe_graph/runtime/shape.h",
        "exe_graph/runtime/storage_format.h",
        "exe_graph/runtime/storage_shape.h",
        "exe_graph/runtime/tensor.h",
    ),
    "buffers.h": (
        "exe_graph/runtime/continuous_vector.h",
        "exe_graph/runtime/runtime_attrs.h",
        "exe_graph/runtime/tiling_data.h",
    ),
    "contexts.h": (
        "exe_graph/runtime/extended_kernel_context.h",
        "exe_graph/runtime/infer_datatype_context.h",
        "exe_graph/runtime/infer_shape_context.h",
        "exe_graph/runtime/tiling_context.h",
        "exe_graph/runtime/tiling_parse_context.h",
    ),
    "ranges.h": ("exe_graph/runtime/range.h", "exe_graph/runtime/infer_shape_range_context.h"),
    "registry.h": ("register/op_impl_registry.h", "base/registry/op_impl_space_registry_v2.h"),
    "platform.h": (
        "platform/platform_infos_def.h",
        "platform/platform_info.h",
        "platform/platform_ascendc.h",
        "platform/soc_spec.h",
        "tiling/platform/platform_ascendc.h",
    ),
    "log.h": ("log/log.h", "op_common/log/log.h"),
    # Builds put each of these folders of opbase on the include path.
    "helpers.h": tuple(
        folder + name
        for folder in ("", "op_host/", "op_common/op_host/")
        for name in (
            "infershape_broadcast_util.h",
            "infershape_elewise_util.h",
            "infershape_reduce_util.h",
            "tiling_base_util.h",
            "util/const_util.h",
            "util/math_util.h",
            "util/platform_util.h",
            "util/shape_util.h",
        )
    ),
    "repo_helpers.h": (
        "op_host/tiling_util.h",
        "op_host/tiling_base.h",
        "op_host/tiling_templates_registry.h",
        "op_host/math_tiling_templates_registry.h",
        "torch_extension/tiling_utils_math.h",
    ),
    "tiling_def.h": ("register/tilingdata_base.h",),
    "tmp_sizes.h": (
        "tiling/tiling_api.h",
        "graph/tensor.h",
        *(f"{folder}/math/{call}_tiling.h" for folder in (*_HIGH_LEVEL_FOLDERS, "tiling") for call in _MATH_CALLS),
    ),
    "tiling_key.h": ("ascendc/host_api/tiling/template_argument.h",),
    "prototype.h": ("graph/operator_reg.h", "graph/operator.h"),
    "op_def.h": ("register/op_def.h", "register/op_def_registry.h"),
    "builders.h": (
        "base/context_builder/op_infer_datatype_context_builder.h",
        "base/context_builder/op_infer_shape_range_context_builder.h",
    ),
    "harness.h": (
        "any_value.h",
        "infershape_case_executor.h",
        "infershape_context_faker.h",
        "tiling_case_executor.h",
        "infer_shaperange_context_faker.h",
        "kernel_run_context_facker.h",
    ),
    "gtest.h": ("gtest/gtest.h",),
}
"""The paths under which code includes each of the headers in `include/standin`."""

_STANDARD_HEADERS = ("functional", "list", "optional")
_PRELUDE_HEADERS = (*_STANDARD_HEADERS, "standin/registry.h", "standin/platform.h", "standin/gtest.h")
_FOLDER = Path(__file__).parent


def includes(paths: Iterable[str]) -> str:
    return "".join(f'#include "{path}"\n' for path in paths)


PRELUDE = includes(_PRELUDE_HEADERS)


def _texts(folder: Path, pattern: str) -> dict[str, str]:
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in sorted(folder.glob(pattern))}


@cache
def headers() -> dict[str, str]:
    """The text of each header, by the path that includes it."""
    aliases = {path: includes([f"standin/{name}"]) for name, paths in ALIASES.items() for path in paths}
    # The repos' builds put this folder of metadef on the include path too.
    aliases |= {path.removeprefix("exe_graph/"): text for path, text in aliases.items()}
    aliases |= dict.fromkeys(_KERNEL_HEADERS, includes(["kernel_operator.h"]))
    derived = {"standin/tables.h": tables_header(), tiling_structs.HEADER: tiling_structs_header()}
    return {**_texts(_FOLDER / "include", "standin/*.h"), **derived, **aliases}


@cache
def source(library: Library) -> str:
    """Its files as one, which compiles several times as fast as they do apart."""
    texts = _texts(_FOLDER / "src", f"{library}/*.cpp")
    return "".join(f'#line 1 "<stand-in>/{path}"\n{text}' for path, text in texts.items())
