"""Builds an operator's generated device kernel for one NPU architecture, with all its rows, and launches it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from opgen.cann.ascendc import DEVICE_TYPES
from opgen.cann.platforms import Platform, platform_of
from opgen.cann.tiling_structs import TILING_STRUCTS
from opgen.codegen.job import Job
from opgen.codegen.kernel import Entry, dtype_macro, entries, entry_ports
from opgen.infer.calls import Call, TensorDesc
from opgen.infer.inference import infer
from opgen.kernels.plan import device_plan
from opgen.native.kernels.programs import KernelFailure, device_program, read_tensor, write_tensor
from opgen.native.sources import HEADER_SUFFIXES
from opgen.native.toolchain import Toolchain
from opgen.runtime.arrays import Arrays, numpy_dtype
from opgen.spec.model import Operator, Row, TilingField
from opgen.tiling.compute import Tiled, tile_planned
from opgen.tiling.key import key_arguments
from opgen.tiling.plan import plan_tiling

_UNWRITTEN = 0xA5


class DeviceKernel:
    """Its tiling data comes from Python, which the tiling tests hold equal to the generated C++."""

    def __init__(self, job: Job, soc: str, files: Mapping[str, str], toolchain: Toolchain) -> None:
        self._op, self._soc, self._toolchain = job.op, job.op.soc(soc), toolchain
        plan = device_plan(job.op, soc)
        assert plan is not None
        self._plan, self._tiling = plan, plan_tiling(job.op)
        entry = next(entry for entry in entries(job) if self._soc in entry.socs)
        rows = {job.op.dtypes_in(row): row for row in plan.rows}
        self._rows = list(rows)
        sources = {path: text for path, text in files.items() if path == entry.file or path.endswith(HEADER_SUFFIXES)}
        main = _main(job.op, entry, list(rows.values()))
        # The entry's own includes are relative to its folder.
        unit = str(Path(entry.file).with_name("standin.main.cpp").as_posix())
        program = device_program({**sources, unit: main}, [unit], platform_of(soc).npu_arch)
        self._executable = toolchain.build(program)

    def run(self, call: Call, arrays: Arrays, platform: Platform | None = None) -> Arrays:
        """Raises CallError where tiling refuses the call, and KernelFailure where the kernel does not finish."""
        op, platform = self._op, platform or platform_of(self._soc.name)
        outputs = infer(op, call)
        tiled = tile_planned(self._tiling, self._soc.name, call, outputs, platform)
        folder = self._toolchain.folder()
        saved = {port.name: f"{'inout' if port.in_place else 'out'}{port.index}.{port.name}" for port in op.outputs}
        files = []
        for port in entry_ports(op):
            file = saved.get(port.name, f"in{port.index}.{port.name}")
            tensor = None if port.is_output else arrays.get(port.name)
            if port.is_output and not port.in_place:
                tensor = _unwritten(outputs[port.name])
            if isinstance(tensor, np.ndarray):
                write_tensor(folder / file, tensor)
            files.append(file if (folder / file).exists() else "-")
        self._pack(tiled).tofile(folder / "tiling")

        row = self._rows.index(op.dtypes_in(self._soc.rows[tiled.row]))
        # Tiling claims no UB for a SIMT kernel.
        ub_size = 0 if self._plan.style == "simt" else platform.usable_ub
        arguments = [str(row), str(tiled.blocks), str(ub_size), *files, "-", "tiling"]
        finished = self._toolchain.run(self._executable, arguments, folder)
        if not finished.ok:
            raise KernelFailure(self._toolchain, finished)
        return {port.name: read_tensor(folder / saved[port.name], outputs[port.name]) for port in op.outputs}

    def _pack(self, tiled: Tiled) -> np.ndarray[tuple[int, ...], np.dtype[np.void]]:
        declared = {field.name: _member_type(field) for field in self._tiling.fields}
        members = [(name, *declared.get(name, ("i8", ()))) for name in tiled.data]
        packed = np.zeros(1, np.dtype(members, align=True))
        for name, value in tiled.data.items():
            packed[name] = 0 if value is None else value
        return packed


def _member_type(field: TilingField) -> tuple[object, int | tuple[()]]:
    if struct := TILING_STRUCTS.get(field.dtype):
        return numpy_dtype(struct.word), struct.length * (field.length or 1)
    return numpy_dtype(field.dtype), field.length or ()


def _unwritten(desc: object) -> np.ndarray[tuple[int, ...], np.dtype[np.uint8]]:
    assert isinstance(desc, TensorDesc)
    return np.full(desc.size * numpy_dtype(desc.dtype).itemsize, _UNWRITTEN, np.uint8)


def _main(op: Operator, entry: Entry, rows: Sequence[Row]) -> str:
    """The build compiles the entry once per row. Here each row has a namespace."""
    lines = []
    include = f'#include "{Path(entry.file).name}"'
    key = ", ".join("float" if argument.type == "dtype" else "0" for argument in key_arguments(op))
    arguments = ", ".join(f"arguments[{index}]" for index in range(len(entry_ports(op)) + 2))
    for number, row in enumerate(rows):
        macros = {dtype_macro(port): DEVICE_TYPES.get(port.dtype_in(row), "unknown") for port in op.ports}
        lines += [f"#define {macro} {cpp_type}" for macro, cpp_type in macros.items()]
        # A first copy brings in the entry's headers, which must stay outside the namespaces.
        lines += [*([] if number else [include]), f"namespace row{number} {{", include]
        lines += [f"void Enter(uint8_t** arguments) {{ {entry.function}<{key}>({arguments}); }}", "}"]
        lines += [f"#undef {macro}" for macro in macros]
    enters = ", ".join(f"row{number}::Enter" for number in range(len(rows)))
    lines += ['#include "standin/device_main.h"', f"const standin::Entry ENTRIES[] = {{{enters}}};"]
    return "\n".join([*lines, "int main(int argc, char** argv) { return standin::Main(argc, argv, ENTRIES); }", ""])
