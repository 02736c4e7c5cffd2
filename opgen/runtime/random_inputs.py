"""The data of a call: a case's own, and seeded random data for the rest."""

import zlib

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.cases.integers import Range, integer_ranges
from opgen.infer.calls import Call, CallError, TensorDesc, labelled, tensors_of
from opgen.runtime.arrays import Array, Arrays, converted, from_numbers, numpy_dtype
from opgen.runtime.memory import require_memory
from opgen.spec.model import Case, CaseTensor, Operator


def _random(desc: TensorDesc, integers: Range | None, generator: np.random.Generator) -> Array:
    if desc.value is not None:
        return from_numbers(desc.value, desc.shape, desc.dtype)
    if integers:
        return converted(generator.integers(*integers, desc.shape, endpoint=True), desc.dtype)
    if DTYPES[desc.dtype].family == "complex":
        parts = generator.standard_normal((*desc.shape, 2))
        return converted(parts.view(np.complex128).reshape(desc.shape), desc.dtype)
    if desc.dtype == "double":
        return np.asarray(generator.standard_normal(desc.shape))
    normal = generator.standard_normal(desc.shape, np.float32)
    # float8_e8m0 is an exponent without a sign.
    return converted(np.abs(normal) if desc.dtype == "float8_e8m0" else normal, desc.dtype)


def _bytes_to_draw(desc: TensorDesc) -> int:
    """Each tensor is drawn in a wider dtype first."""
    drawn = {"float": 4, "complex": 16}.get(DTYPES[desc.dtype].family, 8)
    return desc.size * (numpy_dtype(desc.dtype).itemsize + drawn)


def case_arrays(case: Case) -> Arrays:
    """The inputs to which a case gives data."""

    def array(tensor: CaseTensor) -> Array:
        return from_numbers(tensor.data, tensor.shape or (), str(tensor.dtype))

    return {
        name: list(map(array, entry)) if isinstance(entry, tuple) else array(entry)
        for name, entry in case.inputs.items()
        if all(tensor.data is not None for tensor in tensors_of(entry))
    }


def random_inputs(op: Operator, call: Call, seed: int = 0, given: Arrays | None = None) -> Arrays:
    """The arrays in `given`, and random ones for the other inputs: floats are normal and indices in range.

    An input's data depends on the seed and its own name, so it stays the same when other inputs change.
    """
    arrays = dict(given or {})
    wanted = {name: entry for name, entry in call.inputs.items() if name not in arrays}
    for label, desc in labelled(wanted):
        if not desc.is_concrete:
            raise CallError(f"input `{label}` has shape {list(desc.shape)}, but data needs every dim to be known")
    require_memory(sum(_bytes_to_draw(desc) for _, desc in labelled(wanted)), "the random inputs")
    ranges = integer_ranges(op, call)
    for name, entry in wanted.items():
        generator = np.random.default_rng([seed, zlib.crc32(name.encode())])
        try:
            drawn = [_random(desc, ranges.get(name), generator) for desc in tensors_of(entry)]
        except (MemoryError, ValueError) as error:
            raise CallError(f"input `{name}` cannot be made: {error}") from None
        arrays[name] = drawn if isinstance(entry, tuple) else drawn[0]
    return {name: arrays[name] for name in call.inputs}
