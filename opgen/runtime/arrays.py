"""NumPy arrays and CANN's dtypes."""

import math
from typing import Any, TypeAlias

import numpy as np

from opgen.cann.dtypes import DTYPES, find_dtype
from opgen.diagnostics.wording import counted, install_command
from opgen.infer.calls import CallError, CannotCompute
from opgen.runtime.values import support

Array: TypeAlias = np.ndarray[Any, np.dtype[Any]]
Arrays: TypeAlias = dict[str, Array | list[Array]]
"""By port. A dynamic port has a list, and an absent optional input is left out."""


def numpy_dtype(name: str) -> np.dtype[Any]:
    if DTYPES[name].numpy is None:
        raise CannotCompute(f"NumPy has no form of the dtype {name}")
    try:
        dtype: np.dtype[Any] = support._numpy_dtype(name)
    except ImportError:
        raise CannotCompute(f"the dtype {name} needs an extra package: {install_command('en-dtypes')}") from None
    except (AttributeError, TypeError):
        raise CannotCompute(f"the installed NumPy and ml_dtypes have no form of the dtype {name}") from None
    return dtype


def has_numpy_dtype(name: str) -> bool:
    try:
        numpy_dtype(name)
    except CannotCompute:
        return False
    return True


def dtype_of(array: Array) -> str | None:
    """None where CANN has no such dtype."""
    return find_dtype(array.dtype.name)


def converted(data: Any, dtype: str) -> Array:
    """Converts data to a dtype, in the way in which a `value` converts its result to the dtype of its output."""
    target = numpy_dtype(dtype)
    if isinstance(data, np.ndarray) and data.dtype == target:
        return data
    with np.errstate(all="ignore"):
        array: Array = support._astype(data, dtype)
    return array


def widened(array: Array) -> Array:
    """The array in the dtype that `value` computes it in, such as float32 for bfloat16. All of NumPy takes that one."""
    with np.errstate(all="ignore"):
        wide: Array = support._wide(array)
    return wide


def from_numbers(numbers: Any, shape: tuple[int, ...], dtype: str) -> Array:
    """Python's numbers as an array. Integers do not pass through floats, which would round the largest."""
    target = numpy_dtype(dtype)
    for number in numbers:
        if not DTYPES[dtype].holds(number):
            raise CallError(f"the data has {number}, which does not fit {dtype}")
    if target.kind in "iu":
        array = np.array([int(number.real) for number in numbers], target)
    else:
        array = converted(np.array(numbers, np.complex128), dtype)
    if array.size != math.prod(shape):
        raise CallError(f"the data has {counted(array.size, 'element')}, which do not fill the shape {list(shape)}")
    return array.reshape(shape)
