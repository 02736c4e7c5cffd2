"""Takes arrays as a user gives them, and describes them as a call that inference can check."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.cases.candidates import constant_inputs
from opgen.infer.binding import complete_variables, port_named
from opgen.infer.calls import (
    Call,
    CallError,
    TensorDesc,
    format_named,
    tensors_of,
)
from opgen.rules.limits import MAX_LENGTH
from opgen.runtime.arrays import Array, Arrays, dtype_of
from opgen.spec.model import Operator, Port


def as_array(port: Port, given: Any) -> Array:
    """An input, or what a reference gives for an output, as an array of a dtype of CANN's. Raises CallError."""
    subject = f"what the reference gives for `{port.name}`" if port.is_output else f"input `{port.name}`"
    try:
        array = np.asarray(given)
    except (RuntimeError, TypeError, ValueError) as error:
        raise CallError(f"{subject} is not an array: {error}", port.position) from None
    if dtype_of(array) is None:
        message = f"{subject} has the NumPy dtype {array.dtype}, which is none of CANN's"
        raise CallError(message, port.position)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder())


def as_arrays(op: Operator, given: Mapping[str, Any]) -> Arrays:
    """The inputs by port. One that is given as None is absent, and left out."""
    arrays: Arrays = {}
    for name, entry in given.items():
        port = port_named(op, op.inputs, name)
        if entry is not None:
            is_list = port.kind == "dynamic" and isinstance(entry, list | tuple)
            arrays[name] = [as_array(port, each) for each in entry] if is_list else as_array(port, entry)
    return arrays


def describe_array(array: Array, tensor_format: str, is_constant: bool) -> TensorDesc:
    """With `is_constant`, the description also holds the integers of a small array, for rules to read."""
    dtype = str(dtype_of(array))
    has_value = is_constant and DTYPES[dtype].is_integer and array.size <= MAX_LENGTH
    return TensorDesc(array.shape, dtype, tensor_format, tuple(map(int, array.flat)) if has_value else None)


def describe_call(
    op: Operator, arrays: Arrays, attrs: Mapping[str, Any], formats: Mapping[str, str], output_dtypes: Mapping[str, str]
) -> Call:
    """The call that has these inputs. A format that is not given comes from the first row that fits."""
    stated = {name: format_named(spelling) for name, spelling in formats.items()}
    known = {port_named(op, op.inputs, name).format.name: tensor_format for name, tensor_format in stated.items()}
    dtypes = {op.input(name).dtype.name: str(dtype_of(each)) for name in arrays for each in tensors_of(arrays[name])}
    variables = complete_variables(op, known | dtypes)
    constants = constant_inputs(op)

    def described(name: str, array: Array) -> TensorDesc:
        return describe_array(array, stated.get(name) or op.input(name).format_in(variables), name in constants)

    inputs = {
        name: tuple(described(name, each) for each in entry) if isinstance(entry, list) else described(name, entry)
        for name, entry in arrays.items()
    }
    return Call(inputs, attrs, output_dtypes)
