"""Builds the call that `opgen run` makes: a case or a derived call, with what the arguments say laid over it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opgen.cann.socs import find_soc
from opgen.cases.candidates import constant_inputs
from opgen.cases.samples import Sampler, call_of
from opgen.commands.run.arguments import TensorArgument, read_attr, read_data, read_input, split_assignment
from opgen.diagnostics import did_you_mean
from opgen.infer.attr_values import attr_named
from opgen.infer.binding import complete_variables, matching_rows, port_named
from opgen.infer.calls import Call, CallError, TensorDesc, soc_named, tensors_of
from opgen.runtime.arrays import Array, Arrays, dtype_of, from_numbers
from opgen.runtime.describing import describe_array
from opgen.runtime.random_inputs import case_arrays
from opgen.runtime.tensor_files import from_bin, from_bits, from_npy
from opgen.spec.model import Operator, Port, Row, SocSpec
from opgen.workspace.errors import CannotRun


@dataclass(frozen=True)
class CallArguments:
    """The options of `opgen run` that describe the call, as they were typed."""

    inputs: Sequence[str] = ()
    data: Sequence[str] = ()
    attrs: Sequence[str] = ()
    output_dtypes: Sequence[str] = ()
    case: str | None = None
    soc: str | None = None


def _is_npy(path: Path) -> bool:
    return path.suffix.lower() == ".npy"


def _bytes_of(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from None


def _read_npy(path: Path, dtype: str | None, candidates: tuple[str, ...] = ()) -> Array:
    """A file from plain `np.save` may have lost its dtype. It then has `dtype`, or else the candidate that fits."""
    try:
        array = from_npy(_bytes_of(path), (dtype,) if dtype else candidates)
    except CallError as error:
        raise CannotRun(f"{path}: {error}") from None
    return from_bits(array, dtype) if dtype else array


def read_tensor_file(path: Path, desc: TensorDesc) -> Array:
    """Reads a .bin file as `desc` describes it. A .npy file has its own shape and dtype, which may differ."""
    if _is_npy(path):
        return _read_npy(path, desc.dtype)
    try:
        return from_bin(_bytes_of(path), desc)
    except CallError as error:
        raise type(error)(f"{path}: {error}") from None


def _soc(op: Operator, name: str | None) -> SocSpec | None:
    return next((each for each in op.socs if name and each.name == find_soc(name)), None)


def _starting_point(op: Operator, arguments: CallArguments) -> tuple[Call, Arrays]:
    """The call that the arguments change: the named case, nothing if they give tensors, or else a derived call."""
    if arguments.case is not None:
        cases = {case.name: case for case in op.cases}
        if arguments.case not in cases:
            hint = did_you_mean(arguments.case, cases) if cases else "the spec has no `cases`"
            raise CannotRun(f"{op.op} has no case `{arguments.case}`", hint)
        return call_of(op, cases[arguments.case]), case_arrays(cases[arguments.case])
    if arguments.inputs or arguments.data:
        return Call({}), {}
    sampler, soc = Sampler(op), _soc(op, arguments.soc)
    sample = next(filter(None, (sampler.for_row(row, soc.name if soc else None) for row in (soc or op).rows)), None)
    if sample is None:
        raise CannotRun(
            f"found no call that the rules of {op.op} accept", "give the inputs with --input, or use --case"
        )
    return sample.call, {}


def _loaded_npy(port: Port, tensor: TensorArgument) -> Array | None:
    if tensor.file is None or not _is_npy(tensor.file):
        return None
    array = _read_npy(tensor.file, tensor.dtype, port.dtype.values)
    dtype = dtype_of(array)
    holds = f"input `{port.name}`: {tensor.file} holds {dtype or array.dtype}{list(array.shape)}"
    if dtype is None:
        raise CallError(f"{holds}, which is no dtype of CANN's")
    if tensor.dtype not in (None, dtype) or tensor.shape not in (None, array.shape):
        raise CallError(f"{holds}, but the argument says otherwise; a file is neither converted nor reshaped")
    return array


def _open_variables(op: Operator, soc: SocSpec | None, base: Call, tensors: Sequence[TensorArgument]) -> dict[str, str]:
    """A value for each dtype and format variable: the arguments', else the kept inputs', else a fitting row's."""
    stated: dict[str, str] = {}
    for name, entry in base.inputs.items():
        for desc in tensors_of(entry):
            stated |= {op.input(name).dtype.name: desc.dtype, op.input(name).format.name: desc.format}
    for tensor in tensors:
        port = op.input(tensor.name)
        pairs = ((port.dtype, tensor.dtype), (port.format, tensor.format))
        stated |= {variable.name: value for variable, value in pairs if value and not variable.fixed}
    return {**next(matching_rows(op, stated, soc), complete_variables(op, stated)), **stated}


def _tensor(
    op: Operator, tensor: TensorArgument, array: Array | None, variables: Row
) -> tuple[TensorDesc, Array | None]:
    """One tensor's description, and its data unless that is to be random."""
    port = op.input(tensor.name)
    dtype, tensor_format = tensor.dtype or port.dtype_in(variables), tensor.format or port.format_in(variables)
    if array is None and tensor.file:
        if tensor.shape is None:
            raise CannotRun(f"{tensor.file}: raw data needs its shape", f"write {port.name}={tensor.file}:4x8:{dtype}")
        array = read_tensor_file(tensor.file, TensorDesc(tensor.shape, dtype))
    elif tensor.numbers is not None:
        try:
            array = from_numbers(tensor.numbers, tensor.shape or (), dtype)
        except CallError as error:
            raise type(error)(f"input `{port.name}`: {error}", port.position) from None
    if array is None:
        return TensorDesc(tensor.shape or (), dtype, tensor_format, ranges=tensor.ranges), None
    return describe_array(array, tensor_format, is_constant=port.name in constant_inputs(op)), array


def _with_tensors(op: Operator, base: Call, arrays: Arrays, arguments: CallArguments) -> tuple[Call, Arrays]:
    """Replaces inputs of `base`, and their `arrays`, by those that the arguments give."""
    tensors = [*map(read_input, arguments.inputs), *map(read_data, arguments.data)]
    loaded = [_loaded_npy(port_named(op, op.inputs, tensor.name), tensor) for tensor in tensors]
    tensors = [
        tensor if array is None else replace(tensor, dtype=dtype_of(array))
        for tensor, array in zip(tensors, loaded, strict=True)
    ]
    names = {tensor.name for tensor in tensors}
    inputs = {name: entry for name, entry in base.inputs.items() if name not in names}
    arrays = {name: entry for name, entry in arrays.items() if name not in names}
    variables = _open_variables(op, _soc(op, arguments.soc), Call(inputs), tensors)
    for port in (port for port in op.inputs if port.name in names):
        made = [
            _tensor(op, each, array, variables)
            for each, array in zip(tensors, loaded, strict=True)
            if each.name == port.name
        ]
        descs, data = [desc for desc, _ in made], [array for _, array in made if array is not None]
        if port.kind != "dynamic" and len(made) > 1:
            raise CallError(f"input `{port.name}` is given {len(made)} times, but takes one tensor", port.position)
        if 0 < len(data) < len(made):
            raise CallError(f"the tensors of input `{port.name}` must all have data, or all be random", port.position)
        inputs[port.name] = tuple(descs) if port.kind == "dynamic" else descs[0]
        if data:
            arrays[port.name] = data if port.kind == "dynamic" else data[0]
    ordered = {port.name: inputs[port.name] for port in op.inputs if port.name in inputs}
    return replace(base, inputs=ordered), arrays


def build_call(op: Operator, arguments: CallArguments) -> tuple[Call, Arrays]:
    """The call, and the data of those inputs that are not random."""
    call, arrays = _with_tensors(op, *_starting_point(op, arguments), arguments)
    attrs = [split_assignment(text, "--attr", "NAME=VALUE") for text in arguments.attrs]
    dtypes = dict(split_assignment(text, "--output-dtype", "NAME=DTYPE") for text in arguments.output_dtypes)
    given = {name: read_attr(attr_named(op, name), text) for name, text in attrs}
    soc = soc_named(arguments.soc) if find_soc(arguments.soc or "") else call.soc
    return Call(call.inputs, {**call.attrs, **given}, {**call.output_dtypes, **dtypes}, soc), arrays
