"""Executes a call: it is checked against the spec going in, and its results against inference coming out."""

import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from opgen.infer.calls import (
    Call,
    CallError,
    CannotCompute,
    NoResult,
    TensorDesc,
    labelled,
    shape_fits,
    tensors_of,
)
from opgen.infer.inference import Inferred, infer_call
from opgen.rules import operations
from opgen.rules.evaluate import UNKNOWN_RANK
from opgen.runtime.arrays import Array, Arrays, converted, dtype_of, numpy_dtype
from opgen.runtime.describing import as_array
from opgen.runtime.memory import require_memory
from opgen.runtime.reference import call_reference, call_used_reference
from opgen.runtime.values import indexing, support
from opgen.runtime.values.functions import (
    VALUES,
    dynamic_indices,
    first_soc,
    function_source,
    outputs_read_soc,
    reads_outputs,
    values_of,
)
from opgen.spec.derived import once_per_operator
from opgen.spec.model import Operator, Port

_NUMPY_ERRORS = (ArithmeticError, LookupError, MemoryError, TypeError, ValueError)


@once_per_operator
def _compiled(op: Operator) -> Callable[..., list[Any]]:
    """The Python function that computes the operator's values.

    Its source is printed from type-checked trees, so of the spec's own text only names and literals reach it.
    """
    namespace: dict[str, Any] = vars(operations) | vars(support) | vars(indexing)
    exec(compile(function_source(op, VALUES, values_of(op)).text, "<value>", "exec"), namespace)
    function: Callable[..., list[Any]] = namespace[VALUES]
    return function


def _output_placeholders(inferred: Inferred) -> list[Any]:
    op = inferred.bound.op
    shapes = []
    for port in op.outputs:
        descs = tensors_of(inferred.outputs[port.name])
        known = [desc.shape if desc.is_concrete else () for desc in descs]
        shapes.append(known if port.kind == "dynamic" else known[0])
    dtypes = [inferred.dtype_of(port) for port in op.outputs]
    formats = [port.format_in(inferred.variables) for port in op.outputs]
    return support._placeholders(shapes, dtypes, formats, dynamic_indices(op.outputs))


def _compute_values(inferred: Inferred, arrays: Arrays, soc: str | None) -> list[Any]:
    op, descs = inferred.bound.op, inferred.bound.inputs
    formats = inferred.input_formats
    inputs = support._tensors([arrays.get(port.name) for port in op.inputs], formats, dynamic_indices(op.inputs))
    if outputs_read_soc(op) and soc is None:
        raise CannotCompute(f"{op.op} cannot run: a rule reads `soc`, but the call and the spec name none", op.position)
    attrs = [*inferred.bound.attrs.values(), *([soc] if outputs_read_soc(op) else [])]
    outputs = [_output_placeholders(inferred)] if reads_outputs(values_of(op)) else []
    invoke = [partial(call_used_reference, op, soc)] if op.composition.references else []
    function = _compiled(op)
    try:
        # NaN and infinity are results like any other.
        with np.errstate(all="ignore"), warnings.catch_warnings():
            warnings.simplefilter("ignore", RuntimeWarning)
            return function(*inputs, *attrs, *outputs, *invoke)
    except CallError:
        raise
    except _NUMPY_ERRORS as error:
        names = " and ".join(f"`{port.name}`" for port in op.outputs)
        given = ", ".join(f"{label} is {desc}" for label, desc in labelled(descs))
        raise NoResult(f"the value of {names}: {str(error).strip()} ({given})", op.outputs[0].position) from None


def _checked(port: Port, result: Any, desc: TensorDesc, source: str) -> Array:
    if result is None:
        raise CallError(f"the {source} gives nothing for `{port.name}`", port.position)
    array = converted(result, desc.dtype) if source == "value" else as_array(port, result)
    dtype = dtype_of(array)
    if dtype != desc.dtype or not shape_fits(array.shape, desc.shape):
        message = f"the {source} gives `{port.name}` as {dtype}{list(array.shape)}, but the rules infer {desc}"
        raise CallError(message, port.position)
    return array


def _results(port: Port, entry: Any, inferred: Inferred, source: str) -> list[Array]:
    descs = tensors_of(inferred.outputs[port.name])
    if port.kind != "dynamic":
        return [_checked(port, entry, descs[0], source)]
    if not isinstance(entry, list | tuple):
        raise CallError(f"the {source} must give the dynamic output `{port.name}` a list", port.position)
    if not descs and (port.shape is None or port.depends_on_compute):
        descs = (TensorDesc(UNKNOWN_RANK, inferred.dtype_of(port)),) * len(entry)
    if len(entry) != len(descs):
        message = f"the {source} gives `{port.name}` {len(entry)} tensors, but the rules infer {len(descs)}"
        raise CallError(message, port.position)
    return [_checked(port, result, desc, source) for result, desc in zip(entry, descs, strict=True)]


def _is_within(shape: tuple[int, ...], bound: tuple[int, ...]) -> bool:
    """Whether a shape fits a bound. An unknown dim or rank in the bound allows any."""
    if bound == UNKNOWN_RANK:
        return True
    return len(shape) == len(bound) and all(most < 0 or dim <= most for dim, most in zip(shape, bound, strict=True))


def _beyond_max_shape(inferred: Inferred, output: Port, shapes: Sequence[tuple[int, ...]]) -> str | None:
    """Says how an output exceeds its `max_shape`, which is what CANN allocates. None if it does not."""
    bounds = inferred.max_shapes(output)
    if bounds and len(bounds) != len(shapes):
        return f"`{output.name}` {len(shapes)} tensors, but its `max_shape` bounds {len(bounds)}"
    for shape, bound in zip(shapes, bounds or (), strict=False):
        if not _is_within(shape, bound):
            return f"`{output.name}` the shape {list(shape)}, but its `max_shape` is {list(bound)}"
    return None


def _check_room(inferred: Inferred) -> None:
    descs = [desc for _, desc in labelled(inferred.outputs)]
    sizes = [math.prod(max(dim, 1) if dim else 0 for dim in desc.shape) for desc in descs]
    needed = sum(size * numpy_dtype(desc.dtype).itemsize for size, desc in zip(sizes, descs, strict=True))
    require_memory(needed, "the outputs")


def execute(op: Operator, call: Call, arrays: Arrays, spec_dir: Path) -> Arrays:
    """The outputs of `call`, whose data is `arrays`. No input is written to, and no result shares its memory."""
    if not op.is_executable:
        missing = next(
            (f"output `{port.name}` has no `value`" for port in op.outputs if not port.value), "it has no outputs"
        )
        raise CannotCompute(f"{op.op} cannot run: {missing}, and the spec names no `reference`", op.position)
    soc = call.soc or first_soc(op)
    inferred = infer_call(op, replace(call, soc=soc) if outputs_read_soc(op) else call)
    _check_room(inferred)
    source = "value" if op.has_values and not op.reference else "reference"
    if source == "value":
        entries = _compute_values(inferred, arrays, soc)
    else:
        entries = call_reference(inferred, arrays, spec_dir, soc)
    others = [array for _, array in labelled(arrays)]
    outputs: Arrays = {}
    for port, entry in zip(op.outputs, entries, strict=True):
        owned = []
        for array in _results(port, entry, inferred, source):
            is_own = array.flags.writeable and not any(np.may_share_memory(array, other) for other in others)
            owned.append(array if is_own else array.copy())
            others.append(owned[-1])
        if excess := _beyond_max_shape(inferred, port, [array.shape for array in owned]):
            raise CallError(f"the {source} gives {excess}", port.position)
        outputs[port.name] = owned if port.kind == "dynamic" else owned[0]
    return outputs
