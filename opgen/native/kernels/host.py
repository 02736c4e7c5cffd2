"""Builds an operator's Host CPU form, and executes calls with it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice
from pathlib import Path

from opgen.cann.dtypes import DTYPE_BY_VALUE, DTYPES
from opgen.cann.formats import FORMATS
from opgen.codegen.job import Job
from opgen.infer.calls import Call, CallError, Descs, TensorDesc, labelled, shape_fits, tensors_of
from opgen.infer.inference import infer
from opgen.native.kernels.programs import KernelFailure, read_tensor, stand_in_folders, write_tensor
from opgen.native.toolchain import Program, Toolchain
from opgen.runtime.arrays import Arrays
from opgen.spec.model import AttrValue, Operator

_REFUSED = 3
_READERS = {
    "int": "Next<int64_t>",
    "float": "Next<float>",
    "bool": "Next<bool>",
    "dtype": "Next<int64_t>",
    "string": "NextText",
    "list_int": "NextList<int64_t>",
    "list_float": "NextList<float>",
    "list_bool": "NextList<bool>",
    "list_dtype": "NextList<int64_t>",
    "list_list_int": "NextList<std::vector<int64_t>, standin::NextList<int64_t>>",
    "list_string": "NextList<std::string, standin::NextText>",
}


class HostKernel:
    def __init__(self, job: Job, files: Mapping[str, str], toolchain: Toolchain) -> None:
        op, source = job.op, job.path("host_cpu")
        self._op, self._toolchain = op, toolchain
        sources = {path: text for path, text in files.items() if path == source or path.endswith(".h")}
        reads = [f"node.attrs.Append(standin::{_READERS.get(attr.type, 'Next<int64_t>')}(call));" for attr in op.attrs]
        main = [
            f'#include "{source}"',
            '#include "standin/host_main.h"',
            f"void ReadAttrs(std::FILE* call, standin::Node& node) {{ {' '.join(reads)} }}",
            f'int main() {{ return standin::Main("{op.op}", ReadAttrs); }}',
        ]
        files = {**sources, "main.cpp": "\n".join(main) + "\n"}
        self._executable = toolchain.build(
            Program(files, ["main.cpp"], ["-ffp-contract=off"], stand_in_folders("host"))
        )

    def run(self, call: Call, arrays: Arrays) -> Arrays:
        """Raises CallError where Execute refuses the call, and KernelFailure where the program does not finish."""
        op, folder = self._op, self._toolchain.folder()
        counts = dict.fromkeys((port.name for port in op.outputs), 1)
        with suppress(CallError):
            counts = {name: len(tensors_of(entry)) for name, entry in infer(op, call).items()}
        (folder / "call").write_text(" ".join(map(str, _call_numbers(op, call, counts))))
        for number, (_, array) in enumerate(labelled({port.name: arrays.get(port.name, []) for port in op.inputs})):
            write_tensor(folder / f"in{number}", array)
        finished = self._toolchain.run(self._executable, [], folder)
        if finished.status == _REFUSED:
            raise CallError(finished.output.strip().removeprefix(f"[{op.op}] "))
        if not finished.ok:
            raise KernelFailure(self._toolchain, finished)
        return self._results(folder, counts)

    def _results(self, folder: Path, counts: Mapping[str, int]) -> Arrays:
        lines = [list(map(int, line.split())) for line in (folder / "result").read_text().splitlines()]
        descs = [TensorDesc(tuple(dims), DTYPE_BY_VALUE[dtype].name) for dtype, *dims in lines]
        executed, inferred = descs[: sum(counts.values())], descs[sum(counts.values()) :]
        for made, stated in zip(executed, inferred, strict=False):
            if made.dtype != stated.dtype or not shape_fits(made.shape, stated.shape):
                raise CallError(f"Execute gives {made}, but the class infers {stated}")
        tensors = (read_tensor(folder / f"out{number}", desc) for number, desc in enumerate(executed))
        return {
            port.name: list(islice(tensors, counts[port.name])) if port.kind == "dynamic" else next(tensors)
            for port in self._op.outputs
        }


def _call_numbers(op: Operator, call: Call, output_counts: Mapping[str, int]) -> Iterator[float]:
    inputs: Descs = {port.name: call.inputs.get(port.name, ()) for port in op.inputs}
    yield from _listed(tuple(len(tensors_of(entry)) for entry in inputs.values()))
    yield from _listed(tuple(output_counts[port.name] for port in op.outputs))
    for _, desc in labelled(inputs):
        yield from (DTYPES[desc.dtype].value, FORMATS[desc.format], *_listed(desc.shape))
    for port in op.outputs:
        given = DTYPES[call.output_dtypes.get(port.name, "undefined")].value
        yield from (given, FORMATS["ND"], 0) * output_counts[port.name]
    for attr in op.attrs:
        value = call.attrs.get(attr.name, attr.when_absent)
        yield from _attr_numbers(value, attr.type) if attr.type in _READERS and value is not None else (0,)


def _listed(numbers: tuple[int, ...]) -> tuple[int, ...]:
    return (len(numbers), *numbers)


def _attr_numbers(value: AttrValue, attr_type: str) -> Iterator[float]:
    if isinstance(value, tuple | list):
        yield len(value)
        for item in value:
            yield from _attr_numbers(item, attr_type.removeprefix("list_"))
    elif isinstance(value, str):
        yield from _listed(tuple(value.encode())) if attr_type == "string" else (DTYPES[value].value,)
    else:
        yield value + 0
