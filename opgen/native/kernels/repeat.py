"""The arguments with which `opgen run` makes the same call as a test did."""

import json
from collections.abc import Iterator

from opgen.infer.calls import TensorDesc, tensors_of
from opgen.native.kernels.runs import KernelRun
from opgen.runtime.arrays import Arrays, from_numbers, widened

_MOST_NUMBERS = 256


def run_arguments(run: KernelRun, given: Arrays) -> Iterator[str]:
    """`given` has the inputs that are not random. One that is too long to write out becomes random after all."""
    if run.case:
        yield from ("--case", run.case.name)
        return
    if run.cores:
        yield from ("--cores", str(run.cores))
    for name, entry in run.call.inputs.items():
        for desc in tensors_of(entry):
            data = given.get(name) if desc.value is None else from_numbers(desc.value, desc.shape, desc.dtype)
            arrays = [array for array in tensors_of(data) if array.size <= _MOST_NUMBERS or desc.value]
            if arrays:
                yield from ("-d", f"{name}={_written(widened(arrays[0]).tolist())}{_suffix(desc)}")
            else:
                yield from ("-i", f"{name}={'x'.join(map(str, desc.shape)) or '[]'}{_suffix(desc)}")
    for name, value in run.call.attrs.items():
        yield from ("-a", f"{name}={value if isinstance(value, str) else _written(value)}")
    for name, dtype in run.call.output_dtypes.items():
        yield from ("--output-dtype", f"{name}={dtype}")


def _written(value: object) -> str:
    return json.dumps(value, separators=(",", ":"), ensure_ascii=False).replace("Infinity", "inf").replace("NaN", "nan")


def _suffix(desc: TensorDesc) -> str:
    return f":{desc.dtype}" + ("" if desc.format == "ND" else f":{desc.format}")
