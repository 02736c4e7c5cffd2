"""The tensors of one launch: how much is allocated for the outputs, and the files that carry them to and fro."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from opgen.codegen.kernel import entry_ports
from opgen.infer.calls import Descs, TensorDesc, labelled, tensors_of
from opgen.infer.inference import Inferred
from opgen.native.kernels.errors import KernelFailure, NotRunnable
from opgen.runtime.arrays import Array, Arrays, from_numbers, numpy_dtype
from opgen.runtime.tensor_files import from_bin, to_bin
from opgen.spec.model import Operator, Port

_SHAPES = "inout.shapes"
_SHAPE_WORDS = 9
"""A kernel reports a shape as that many uint64: the rank, and then the dims."""
_RANK_BITS = 0x7FFFFFFF
"""The bit above them says that the dims are 64 bits wide."""
_NOT_REPORTED = 2**64 - 1


def allocated_outputs(inferred: Inferred, expected: Arrays | None) -> Descs:
    """The outputs in the sizes that CANN would allocate. Raises NotRunnable where nothing gives a size."""
    outputs = {}
    for port in inferred.bound.op.outputs:
        descs = tensors_of(inferred.outputs[port.name])
        shapes = inferred.max_shapes(port) or [desc.shape for desc in descs]
        if expected is not None and port.shape is None and not port.depends_on_compute:
            shapes = [array.shape for array in tensors_of(expected[port.name])]
        dtypes = (
            [desc.dtype for desc in descs] if len(descs) == len(shapes) else [inferred.dtype_of(port)] * len(shapes)
        )
        tensor_format = port.format_in(inferred.variables)
        made = tuple(TensorDesc(shape, dtype, tensor_format) for shape, dtype in zip(shapes, dtypes, strict=True))
        if not all(desc.is_concrete for desc in made):
            rule = "max_shape" if port.depends_on_compute else "shape"
            raise NotRunnable(f"nothing says how much to allocate for `{port.name}`: give it a `{rule}`")
        outputs[port.name] = made if port.kind == "dynamic" else made[0]
    return outputs


def parameter_count(op: Operator) -> int:
    """How many the entry function has: the ports, any tensor for reported shapes, workspace and tiling data."""
    return len(entry_ports(op)) + any(port.depends_on_compute for port in op.outputs) + 2


class LaunchTensors:
    """The files of one launch's tensors. `row` is the number of the call's row, which may pick an `init_value`."""

    def __init__(self, op: Operator, outputs: Descs, row: int, folder: Path) -> None:
        self._op, self._outputs, self._row, self._folder = op, outputs, row, folder
        self._reporting = [port for port in op.outputs if port.depends_on_compute]

    def arguments(self, arrays: Arrays) -> Iterator[str]:
        """Writes the files, and names them as the launcher takes them."""
        for port in entry_ports(self._op):
            if port.is_output and not port.in_place:
                tensors = [self._initial(port, desc) for desc in tensors_of(self._outputs[port.name])]
            else:
                tensors = list(tensors_of(arrays.get(port.name)))
            files = self._files(port, len(tensors))
            for file, tensor in zip(files, tensors, strict=True):
                (self._folder / file).write_bytes(to_bin(tensor))
            if port.kind == "dynamic":
                shapes = ("x".join(map(str, tensor.shape)) for tensor in tensors)
                yield "list:" + ",".join(map("@".join, zip(files, shapes, strict=True)))
            else:
                yield files[0] if files else "-"
        if self._reporting:
            np.full((len(self._reporting), _SHAPE_WORDS), _NOT_REPORTED, np.uint64).tofile(self._folder / _SHAPES)
            yield _SHAPES

    def results(self) -> Arrays:
        """The outputs after the launch. Raises KernelFailure where the kernel reports an impossible shape."""
        results: Arrays = {}
        for port in self._op.outputs:
            descs = tensors_of(self._outputs[port.name])
            files = self._files(port, len(descs))
            tensors = [from_bin((self._folder / f).read_bytes(), desc) for f, desc in zip(files, descs, strict=True)]
            results[port.name] = tensors if port.kind == "dynamic" else tensors[0]
        if self._reporting:
            reports = np.fromfile(self._folder / _SHAPES, np.uint64).reshape(-1, _SHAPE_WORDS).tolist()
            for port, report in zip(self._reporting, reports, strict=True):
                for label, whole in labelled({port.name: results[port.name]}):
                    results[port.name] = _as_reported(label, whole, report)
        return results

    def _files(self, port: Port, count: int) -> list[str]:
        """The names of a port's files. By their start, the launcher knows whether the kernel must write every byte."""
        output = next((each for each in self._op.outputs if each.in_place and each.name == port.name), port)
        keeps = output.in_place or output.init_value is not None or output.depends_on_compute
        role = "inout" if keeps else "out" if port.is_output else "in"
        labels = (
            [f"{port.name}[{number}]" for number in range(count)] if port.kind == "dynamic" else [port.name] * count
        )
        return [f"{role}{output.index}.{label}" for label in labels]

    def _initial(self, port: Port, desc: TensorDesc) -> Array:
        """What an output holds before the launch: its `init_value`, or else bytes that stand out as unwritten."""
        dtype = numpy_dtype(desc.dtype)
        start = (
            port.init_value[self._row % len(port.init_value)] if isinstance(port.init_value, tuple) else port.init_value
        )
        pattern = from_numbers([start.value], (1,), start.dtype or "uint64").tobytes() if start else b"\xa5"
        size = desc.size * dtype.itemsize
        return np.frombuffer((pattern * (size // len(pattern) + 1))[:size], dtype).reshape(desc.shape)


def _as_reported(label: str, whole: Array, report: list[int]) -> Array:
    """Cuts an output down to the shape that the kernel reports. Its elements lie at the start of `whole`."""
    rank = report[0] & _RANK_BITS
    if report[0] == _NOT_REPORTED or _NOT_REPORTED in report[1 : 1 + rank]:
        raise KernelFailure(f"the kernel does not report the shape of `{label}`: its rank, then each dim, as uint64")
    shape = report[1 : 1 + rank]
    if rank != whole.ndim or any(dim > most for dim, most in zip(shape, whole.shape, strict=False)):
        found = shape if rank < _SHAPE_WORDS else f"of rank {rank}"
        raise KernelFailure(f"the kernel gives `{label}` a shape {found}, but its `max_shape` is {list(whole.shape)}")
    return whole.ravel()[: int(np.prod(shape))].reshape(shape)
