"""Builds the call that `opgen run` makes: a case or a derived call, with what the arguments say laid over it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from opgen.cann.socs import find_soc
from opgen.diagnostics import did_you_mean
from opgen.project.errors import CannotRun
from opgen.project.run_arguments import TensorArgument, read_attr, read_data, read_input, split_assignment
from opgen.runtime.arrays import Array, Arrays, dtype_of, from_numbers
from opgen.runtime.attr_values import attr_named
from opgen.runtime.binding import complete_variables, matching_rows, port_named
from opgen.runtime.calls import Call, CallError, TensorDesc, tensors_of
from opgen.runtime.candidates import constant_inputs
from opgen.runtime.execution import describe_array
from opgen.runtime.random_inputs import case_arrays
from opgen.runtime.samples import Sampler, call_of
from opgen.runtime.tensor_files import from_bin, from_npy
from opgen.spec.model import Operator, Port, Row


@dataclass(frozen=True)
class CallArguments:
    """As typed."""

    inputs: Sequence[str] = ()
    data: Sequence[str] = ()
    attrs: Sequence[str] = ()
    output_dtypes: Sequence[str] = ()
    case: str | None = None
    soc: str | None = None


def read_tensor_file(path: Path, candidates: tuple[str, ...], raw: Callable[[], TensorDesc]) -> Array:
    """`raw` says what a .bin file holds."""
    try:
        data = path.read_bytes()
        return from_npy(data, candidates) if path.suffix.lower() == ".npy" else from_bin(data, raw())
    except OSError as error:
        raise CannotRun(f"cannot read {path}: {error.strerror}") from None
    except CallError as error:
        raise type(error)(f"{path}: {error}") from None


def _rows(op: Operator, soc: str | None) -> Sequence[Row]:
    return next((each.rows for each in op.socs if soc and each.name == find_soc(soc)), op.rows)


def _starting_point(op: Operator, arguments: CallArguments) -> tuple[Call, Arrays]:
    if arguments.case is not None:
        cases = {case.name: case for case in op.cases}
        if arguments.case not in cases:
            hint = did_you_mean(arguments.case, cases) if cases else "the spec has no `cases`"
            raise CannotRun(f"{op.op} has no case `{arguments.case}`", hint)
        return call_of(op, cases[arguments.case]), case_arrays(cases[arguments.case])
    if arguments.inputs or arguments.data:
        return Call({}), {}
    sample = next(filter(None, map(Sampler(op).for_row, _rows(op, arguments.soc))), None)
    if sample is None:
        raise CannotRun(
            f"found no call that the rules of {op.op} accept", "give the inputs with --input, or use --case"
        )
    return sample.call, {}


def _loaded_npy(port: Port, tensor: TensorArgument) -> Array | None:
    if tensor.file is None or tensor.file.suffix.lower() != ".npy":
        return None
    array = read_tensor_file(tensor.file, (tensor.dtype,) if tensor.dtype else port.dtype.values, _no_raw_file)
    dtype = dtype_of(array)
    if dtype is None or tensor.dtype not in (None, dtype) or tensor.shape not in (None, array.shape):
        wanted = "which is no dtype of CANN's" if dtype is None else "but the argument says otherwise"
        raise CallError(f"input `{port.name}`: {tensor.file} holds {dtype or array.dtype}{list(array.shape)}, {wanted}")
    return array


def _no_raw_file() -> TensorDesc:
    raise CallError("raw data needs its shape after the file's name, as in x.bin:4x8:float16")


def _open_variables(op: Operator, rows: Sequence[Row], base: Call, tensors: Sequence[TensorArgument]) -> dict[str, str]:
    """What the arguments leave open comes from the inputs that are kept, then from the first row that fits."""
    stated: dict[str, str] = {}
    for name, entry in base.inputs.items():
        for desc in tensors_of(entry):
            stated |= {op.input(name).dtype.name: desc.dtype, op.input(name).format.name: desc.format}
    for tensor in tensors:
        port = op.input(tensor.name)
        pairs = ((port.dtype, tensor.dtype), (port.format, tensor.format))
        stated |= {variable.name: value for variable, value in pairs if value and not variable.fixed}
    return {**next(matching_rows(op, rows, stated), complete_variables(op, stated)), **stated}


def _tensor(
    op: Operator, tensor: TensorArgument, array: Array | None, variables: Row
) -> tuple[TensorDesc, Array | None]:
    port = op.input(tensor.name)
    dtype, tensor_format = tensor.dtype or port.dtype_in(variables), tensor.format or port.format_in(variables)
    if array is None and tensor.file:
        shape = tensor.shape
        array = read_tensor_file(tensor.file, (), lambda: _no_raw_file() if shape is None else TensorDesc(shape, dtype))
    elif tensor.numbers is not None:
        array = from_numbers(tensor.numbers, tensor.shape or (), dtype)
    if array is None:
        return TensorDesc(tensor.shape or (), dtype, tensor_format), None
    return describe_array(array, tensor_format, is_constant=port.name in constant_inputs(op)), array


def _with_tensors(op: Operator, base: Call, arrays: Arrays, arguments: CallArguments) -> tuple[Call, Arrays]:
    tensors = [*map(read_input, arguments.inputs), *map(read_data, arguments.data)]
    loaded = [_loaded_npy(port_named(op, op.inputs, tensor.name), tensor) for tensor in tensors]
    tensors = [
        tensor if array is None else replace(tensor, dtype=dtype_of(array))
        for tensor, array in zip(tensors, loaded, strict=True)
    ]
    names = {tensor.name for tensor in tensors}
    inputs = {name: entry for name, entry in base.inputs.items() if name not in names}
    arrays = {name: entry for name, entry in arrays.items() if name not in names}
    variables = _open_variables(op, _rows(op, arguments.soc), Call(inputs), tensors)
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
    return Call(call.inputs, {**call.attrs, **given}, {**call.output_dtypes, **dtypes}), arrays
