"""`opgen run`: executes one call of one spec, then saves its tensors or judges a kernel's against them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opgen.cases.candidates import inputs_read_by_rules
from opgen.cases.samples import inputs_without_values
from opgen.commands.run_arguments import read_compared_file, read_input
from opgen.commands.run_call import CallArguments, build_call, read_tensor_file
from opgen.diagnostics import listing
from opgen.diagnostics.wording import counted
from opgen.infer.binding import port_named
from opgen.infer.calls import Call, CallError, CannotCompute, Descs, NoResult, TensorDesc, labelled, tensors_of
from opgen.infer.inference import Inferred, infer_call
from opgen.runtime.arrays import Array, Arrays, dtype_of
from opgen.runtime.compare import Comparison, compare, tolerance_for
from opgen.runtime.execution import execute
from opgen.runtime.random_inputs import random_inputs
from opgen.runtime.summary import summary
from opgen.runtime.tensor_files import to_bin, to_npy
from opgen.runtime.weak_data import data_warnings
from opgen.spec.dims import shape_text
from opgen.spec.model import Operator, Port
from opgen.tiling.compute import tile
from opgen.workspace.discovery import SpecFile, find_specs
from opgen.workspace.errors import BadInput, CannotRun
from opgen.workspace.files import write_atomically


@dataclass(frozen=True)
class Run:
    """`inputs` and `outputs` are empty where the call was only inferred."""

    spec: SpecFile
    op: Operator
    call: Call
    inferred: Inferred
    inputs: Arrays
    outputs: Arrays
    warnings: Sequence[str] = ()
    """Why the random data could hide a fault."""

    @property
    def output_descs(self) -> Descs:
        """With the shapes that only running could tell."""
        descs = dict(self.inferred.outputs)
        for port in (port for port in self.op.outputs if port.name in self.outputs):
            tensor_format = port.format_in(self.inferred.variables)
            found = [
                TensorDesc(each.shape, str(dtype_of(each)), tensor_format)
                for each in tensors_of(self.outputs[port.name])
            ]
            descs[port.name] = tuple(found) if port.kind == "dynamic" else found[0]
        return descs


def _load(path: Path, config: Path | None) -> tuple[SpecFile, Operator]:
    if path.is_dir():
        raise CannotRun(f"{path} is a folder", "`opgen run` takes one spec")
    spec = find_specs([path], config)[0]
    loaded = spec.load()
    if loaded.op is None:
        raise BadInput(loaded.findings)
    return spec, loaded.op


def run_call(
    path: Path, config: Path | None, arguments: CallArguments, seed: int, infer_only: bool, needs_result: bool = True
) -> Run:
    """Raises CallError where the call is refused. A kernel can be watched for faults without a result to compare."""
    spec, op = _load(path, config)
    call, given = build_call(op, arguments)
    for label, desc in () if infer_only else labelled(call.inputs):
        if desc.has_names or (desc.ranges and not desc.is_concrete):
            message = f"`{label}`: {shape_text(desc.shape, desc.ranges)} is neither a shape nor a file to get data from"
            raise CannotRun(message, "give a size for each dim, or add --infer for ranges and named dims")
    inferred = infer_call(op, call)
    if infer_only:
        return Run(spec, op, call, inferred, {}, {})
    for name in sorted(inputs_read_by_rules(op).intersection(inputs_without_values(op, call)).difference(given)):
        message = f"the rules read the integers of input `{name}`, so it cannot be random; give --data {name}=[...]"
        raise CallError(message, op.input(name).position)
    inputs = random_inputs(op, call, seed, given)
    try:
        outputs = execute(op, call, inputs, path.parent)
    except (NoResult, CannotCompute) as error:
        if needs_result:
            raise
        return Run(spec, op, call, inferred, inputs, {}, [f"the kernel's outputs are not compared: {error.message}"])
    return Run(spec, op, call, inferred, inputs, outputs, data_warnings(op, call, given, outputs))


def _tensor_lines(role: str, descs: Descs, arrays: Arrays) -> Iterator[str]:
    data = dict(labelled(arrays))
    for label, desc in labelled(descs):
        yield f"{role:<6} {label}: {desc}"
        if label in data:
            yield summary(data[label])


def describe(run: Run) -> str:
    attrs = [
        f"{'attr':<6} {name}: {value!r}" for name, value in run.inferred.bound.attrs.items() if name in run.call.attrs
    ]
    inputs = _tensor_lines("input", run.call.inputs, run.inputs)
    outputs = _tensor_lines("output", run.output_descs, run.outputs)
    return "\n".join([run.op.op, *inputs, *attrs, *outputs, *(f"{'guard':<6} {each}" for each in run.inferred.guards)])


def describe_tiling(run: Run, soc: str) -> str:
    return tile(run.spec.job(run.op).op, soc, run.call, run.output_descs).describe()


def files_to_save(
    run: Run, folder: Path, raw: bool, inputs: Sequence[str], compared: Sequence[str]
) -> dict[Path, Array]:
    """Outputs go in the folder and inputs in its `inputs`, since an in-place port has one name for both.

    `inputs` and `compared` are the arguments that name files. None of those is replaced: an input that already lies
    where it would be saved is left out, and for any other this raises CannotRun.
    """

    def places(parent: Path, arrays: Arrays) -> dict[Path, Array]:
        suffix = ".bin" if raw else ".npy"
        return {parent / (re.sub(r"\[(\d+)\]", r".\1", label) + suffix): array for label, array in labelled(arrays)}

    files = places(folder / "inputs", run.inputs) | places(folder, run.outputs)
    given = [("--compare", path) for paths in _files_by_output(run.op, compared).values() for path in paths]
    for name, entry in run.inputs.items():
        sources = [tensor.file for tensor in map(read_input, inputs) if tensor.name == name]
        for source, place in zip(sources, places(folder / "inputs", {name: entry}), strict=False):
            if source and is_same_file(source, place):
                del files[place]
            elif source:
                given.append(("--input", source))
    for option, path in given:
        if any(is_same_file(path, place) for place in files):
            raise CannotRun(f"--out would overwrite {path}, which {option} reads", "save into another folder")
    return files


def is_same_file(one: Path, other: Path) -> bool:
    # A path through a folder that is yet to be made does not exist, but will lead to the same file.
    one, other = one.resolve(), other.resolve()
    return one.exists() and other.exists() and one.samefile(other)


def save(files: Mapping[Path, Array]) -> None:
    for path, array in files.items():
        write_atomically(path, to_bin(array) if path.suffix == ".bin" else to_npy(array))


def _files_by_output(op: Operator, arguments: Sequence[str]) -> dict[str, list[Path]]:
    files: dict[str, list[Path]] = {}
    for text in arguments:
        name, equals, file = text.partition("=")
        if not (equals and name.strip().isidentifier()):
            if len(op.outputs) != 1:
                outputs = listing(port.name for port in op.outputs)
                raise CannotRun(f"--compare {text}: the output's name is missing", f"write NAME=FILE, for {outputs}")
            name, file = op.outputs[0].name, text
        files.setdefault(port_named(op, op.outputs, name.strip()).name, []).append(read_compared_file(file))
    return files


def _compared(port: Port, actual: Array, expected: Array, rtol: float | None, atol: float | None) -> Comparison:
    tolerance = tolerance_for(str(dtype_of(expected)), port)
    tolerance = replace(
        tolerance,
        relative=tolerance.relative if rtol is None else rtol,
        absolute=tolerance.absolute if atol is None else atol,
    )
    return compare(actual, expected, tolerance)


def kernel_comparisons(
    run: Run, actual: Arrays, rtol: float | None, atol: float | None
) -> Iterator[tuple[str, Comparison]]:
    for port in (port for port in run.op.outputs if port.name in run.outputs):
        expected = labelled({port.name: run.outputs[port.name]})
        for (label, wanted), got in zip(expected, tensors_of(actual[port.name]), strict=True):
            yield f"{label}: the kernel's result", _compared(port, got, wanted, rtol, atol)


def comparisons(
    run: Run, arguments: Sequence[str], rtol: float | None, atol: float | None
) -> Iterator[tuple[str, Comparison]]:
    """For each file, a phrase that names it and its output, and how it compares."""
    for name, paths in _files_by_output(run.op, arguments).items():
        if name not in run.outputs:
            raise CannotRun(f"--compare has no result for `{name}` to compare with", "leave out --compare")
        expected = list(labelled({name: run.outputs[name]}))
        if len(paths) != len(expected):
            message = (
                f"output `{name}` has {counted(len(expected), 'tensor')}, but {counted(len(paths), 'file')} to compare"
            )
            raise CannotRun(message, "give --compare once for each tensor, in order")
        for path, (label, array) in zip(paths, expected, strict=True):
            found = read_tensor_file(path, TensorDesc(array.shape, str(dtype_of(array))))
            yield f"{label}: {path}", _compared(port_named(run.op, run.op.outputs, name), found, array, rtol, atol)
