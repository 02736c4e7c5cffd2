"""The data of a call: a case's own, and seeded random data for the rest."""

import zlib

import numpy as np

from opgen.cann.dtypes import DTYPES
from opgen.cases.draws import CannotDraw, Draw, draws
from opgen.infer.calls import Call, CallError, TensorDesc, labelled, tensors_of
from opgen.runtime.arrays import Array, Arrays, converted, from_numbers, numpy_dtype, widened
from opgen.runtime.memory import require_memory
from opgen.spec.model import Case, CaseTensor, Operator, Port

_NORMAL_RANGE = (-4.0, 4.0)
_POOL = 4
"""How many times as many floats are drawn as must be distinct, since rounding makes some equal."""


def _normal(shape: tuple[int, ...], dtype: str, generator: np.random.Generator) -> Array:
    if DTYPES[dtype].family == "complex":
        return converted(generator.standard_normal((*shape, 2)).view(np.complex128).reshape(shape), dtype)
    if dtype == "double":
        return np.asarray(generator.standard_normal(shape))
    normal = generator.standard_normal(shape, np.float32)
    return converted(np.abs(normal) if DTYPES[dtype].extremes[0] > 0 else normal, dtype)


def _uniform(shape: tuple[int, ...], dtype: str, low: float, high: float, generator: np.random.Generator) -> Array:
    if DTYPES[dtype].family == "complex":
        return converted(generator.uniform(low, high, (*shape, 2)).view(np.complex128).reshape(shape), dtype)
    rounded = converted(generator.uniform(low, high, shape), dtype).astype(np.float64)
    # Rounding may cross a bound, as it takes 1e-8 to a float16 0.
    inside = rounded[(low <= rounded) & (rounded <= high)]
    return converted(np.clip(rounded, inside.min(), inside.max()) if inside.size else rounded, dtype)


def _floats(shape: tuple[int, ...], dtype: str, draw: Draw, generator: np.random.Generator) -> Array:
    return _uniform(shape, dtype, *draw.range, generator) if draw.range else _normal(shape, dtype, generator)


def _distinct_floats(desc: TensorDesc, draw: Draw, generator: np.random.Generator) -> Array | None:
    """Random floats that all differ, or None where the range has too few.

    For a float of 16 bits or fewer, every value in the range is a candidate, since chance would hardly draw the last
    ones.
    """
    pool = widened(_floats((_POOL * desc.size + 64,), desc.dtype, draw, generator))
    bits = DTYPES[desc.dtype].bits or 64
    if bits <= 16:
        low, high = draw.range or _NORMAL_RANGE
        patterns = np.arange(1 << bits, dtype=np.uint16 if bits > 8 else np.uint8)
        with np.errstate(invalid="ignore"):
            every = patterns.view(numpy_dtype(desc.dtype)).astype(np.float64)
        pool = np.concatenate([pool, generator.permutation(every[(low <= every) & (every <= high)])])
    firsts = np.sort(np.unique(pool, return_index=True)[1])[: desc.size]
    if firsts.size < desc.size:
        return None
    return converted(generator.permutation(pool[firsts]).reshape(desc.shape), desc.dtype)


def _integers(desc: TensorDesc, low: int, high: int, distinct: bool, generator: np.random.Generator) -> Array:
    wide = np.uint64 if high >= 2**63 else np.int64
    if distinct:
        offsets = generator.choice(min(high - low + 1, 2**63 - 1), desc.shape or 1, replace=False)
        return converted((offsets.astype(wide) + wide(low)).reshape(desc.shape), desc.dtype)
    return converted(generator.integers(low, high, desc.shape, wide, endpoint=True), desc.dtype)


def _random(desc: TensorDesc, draw: Draw, generator: np.random.Generator) -> Array | None:
    """None where the dtype has too few values for the elements to be distinct."""
    if desc.value is not None:
        return from_numbers(desc.value, desc.shape, desc.dtype)
    if draw.range and DTYPES[desc.dtype].is_discrete:
        return _integers(desc, int(draw.range[0]), int(draw.range[1]), draw.distinct, generator)
    return (
        _distinct_floats(desc, draw, generator) if draw.distinct else _floats(desc.shape, desc.dtype, draw, generator)
    )


def _bytes_to_draw(port: Port, desc: TensorDesc) -> int:
    """The memory that drawing a tensor takes, which is more than its own, as it is drawn in a wider dtype."""
    drawn = {"float": 4, "complex": 16}.get(DTYPES[desc.dtype].family, 8)
    if port.sample:
        drawn = 32 * (_POOL if port.sample.distinct else 1)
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


def generator_for(name: str, seed: int) -> np.random.Generator:
    """Each input has a generator of its own, so that its data stays the same when other inputs change."""
    return np.random.default_rng([seed, zlib.crc32(name.encode())])


def random_inputs(op: Operator, call: Call, seed: int = 0, given: Arrays | None = None) -> Arrays:
    """The arrays in `given`, and random ones for the other inputs. Raises CannotDraw where a `sample` is not met."""
    arrays = dict(given or {})
    wanted = {name: entry for name, entry in call.inputs.items() if name not in arrays}
    for label, desc in labelled(wanted):
        if not desc.is_concrete:
            raise CallError(f"input `{label}` has shape {list(desc.shape)}, but data needs every dim to be known")
    sizes = (_bytes_to_draw(op.input(name), desc) for name, entry in wanted.items() for desc in tensors_of(entry))
    require_memory(sum(sizes), "the random inputs")

    def integers_of(name: str) -> list[list[int]]:
        return [[int(item) for item in array.flat] for array in tensors_of(arrays[name])]

    for name, each in draws(op, call, integers_of, skipped=list(arrays)):
        generator = generator_for(name, seed)
        drawn = []
        for desc, draw in zip(tensors_of(wanted[name]), each, strict=True):
            try:
                array = _random(desc, draw, generator)
            except (MemoryError, ValueError) as error:
                raise CallError(f"input `{name}` cannot be made: {error}") from None
            if array is None:
                raise CannotDraw(op.input(name), f"its range has too few values for {desc} to be distinct")
            drawn.append(array)
        arrays[name] = drawn if isinstance(wanted[name], tuple) else drawn[0]
    return {name: arrays[name] for name in call.inputs}
