"""Infers and executes the call of `opgen run`, and describes the result."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from opgen.cases.candidates import inputs_read_by_rules
from opgen.cases.samples import inputs_without_values
from opgen.commands.run.call import CallArguments, build_call
from opgen.infer.calls import Call, CallError, CannotCompute, Descs, NoResult, TensorDesc, labelled, tensors_of
from opgen.infer.inference import Inferred, infer_call
from opgen.runtime.arrays import Arrays, dtype_of
from opgen.runtime.execution import execute
from opgen.runtime.random_inputs import random_inputs
from opgen.runtime.summary import summary
from opgen.runtime.weak_data import data_warnings
from opgen.spec.dims import shape_text
from opgen.spec.model import Operator
from opgen.tiling.compute import tile
from opgen.workspace.discovery import SpecFile, find_specs
from opgen.workspace.errors import BadInput, CannotRun


@dataclass(frozen=True)
class Run:
    """One call and its result. `inputs` and `outputs` are empty where it was only inferred."""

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
        """The inferred outputs, with their real shapes where the call was executed."""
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
    """Loads the spec and executes the call. Raises CallError where the call is refused.

    Without `needs_result`, a call that the spec cannot compute gives a warning and no outputs, so that a kernel can
    still be run on it and watched for faults.
    """
    spec, op = _load(path, config)
    call, given = build_call(op, arguments)
    for label, desc in () if infer_only else labelled(call.inputs):
        if desc.has_names or (desc.ranges and not desc.is_concrete):
            message = f"`{label}`: {shape_text(desc.shape, desc.ranges)} is neither a shape nor a file to get data from"
            raise CannotRun(message, "give a size for each dim, or add --infer for ranges and named dims")
    inferred = infer_call(op, call)
    if infer_only:
        return Run(spec, op, call, inferred, {}, {})
    if lacking := inputs_read_by_rules(op).intersection(inputs_without_values(op, call)).difference(given):
        name = min(lacking)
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
