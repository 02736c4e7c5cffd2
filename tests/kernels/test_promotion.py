import itertools

import numpy as np
import pytest

from opgen.cann.dtypes import DTYPES
from opgen.kernels.builder import Builder
from opgen.kernels.promotion import COMPUTED, promote
from opgen.runtime.arrays import dtype_of, numpy_dtype


def test_pairs_promote_as_in_numpy():
    for first, second in itertools.product(COMPUTED, repeat=2):
        expected = np.promote_types(numpy_dtype(first), numpy_dtype(second))
        assert numpy_dtype(promote(first, second)) == expected, (first, second)


@pytest.mark.skipif(np.lib.NumpyVersion(np.__version__) < "2.0.0", reason="numbers are weak from NumPy 2 on")
@pytest.mark.parametrize("function", ["add", "multiply", "divide", "equal"])
def test_numbers_are_weak_as_in_numpy(function):
    for dtype, number in itertools.product(COMPUTED, (True, 3, 0.5)):
        builder = Builder("double")
        tensor = builder.make("load", dtype, value="x")
        expected = getattr(np, function)(np.ones(1, numpy_dtype(dtype)), number)
        assert builder.apply(function, tensor, number).dtype == dtype_of(expected), (dtype, number)


@pytest.mark.parametrize("dtype", ["int8", "uint8", "int32", "uint64"])
def test_literals_wrap(dtype):
    numbers = np.array([0, -1, 127, 128, -129, 2**40 + 5, -(2**63)])
    assert [DTYPES[dtype].wrapped(int(number)) for number in numbers] == numbers.astype(dtype).tolist()
