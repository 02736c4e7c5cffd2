import io

import ml_dtypes
import numpy as np
import pytest

from opgen.cann.dtypes import DTYPES
from opgen.infer.calls import CallError, TensorDesc
from opgen.runtime.arrays import converted, has_numpy_dtype
from opgen.runtime.compare import compare
from opgen.runtime.tensor_files import from_bin, from_npy, to_bin, to_npy
from tests.support.arrays import assert_same_bits


def test_one_step_of_a_narrow_float_passes_and_two_do_not():
    expected = np.array([1, 1, 1], ml_dtypes.bfloat16)
    comparison = compare(np.array([1, 1 + 2**-7, 1 + 2**-6], ml_dtypes.bfloat16), expected)
    assert (comparison.wrong, [each.index for each in comparison.worst]) == (1, [(2,)])


def test_nan_and_infinity_match_only_themselves():
    expected = np.float32([np.nan, np.inf, -np.inf, 0])
    assert compare(expected.copy(), expected).passed
    assert compare(np.float32([0, 3e38, np.inf, np.nan]), expected).wrong == 4


def test_the_largest_integers_are_compared_exactly():
    comparison = compare(np.int64([2**63 - 1, -(2**63)]), np.int64([2**63 - 2, 2**63 - 1]))
    assert [each.index for each in comparison.worst] == [(1,), (0,)]
    assert "got 9223372036854775807, expected 9223372036854775806, off by 1" in comparison.describe()


def test_another_shape_or_dtype_does_not_pass():
    comparison = compare(np.zeros(2, np.float16), np.zeros((1, 2), np.float32))
    assert (comparison.passed, comparison.describe()) == (False, "is float16[2], but float32[1, 2] is expected")


@pytest.mark.parametrize("dtype", [name for name in DTYPES if has_numpy_dtype(name)])
@pytest.mark.parametrize("numbers", [[[1, 0, 1], [1, 1, 0]], 1, []])
def test_files_reload_with_their_dtype(dtype, numbers):
    array = converted(numbers, dtype).T
    assert_same_bits(np.load(io.BytesIO(to_npy(array))), array)
    assert_same_bits(from_npy(to_npy(array), ()), array)
    assert_same_bits(from_bin(to_bin(array), TensorDesc(array.shape, dtype)), array)
    assert compare(array, array).passed


def test_int4_is_packed_low_half_first():
    array = np.array([1, -1, -8], ml_dtypes.int4)
    assert to_bin(array) == b"\xf1\x08"
    assert from_bin(b"\xf1\x08", TensorDesc((3,), "int4")).tolist() == [1, -1, -8]


@pytest.mark.parametrize("dtype", [ml_dtypes.bfloat16, ml_dtypes.float8_e5m2])
def test_a_dtype_that_plain_saving_lost_is_restored(dtype):
    array, file = np.array([1.5, -2], dtype), io.BytesIO()
    np.save(file, array)
    assert_same_bits(from_npy(file.getvalue(), ("float16", "bfloat16", "float8_e5m2")), array)
    with pytest.raises(CallError, match="has dropped"):
        from_npy(file.getvalue(), ("float8_e5m2", "int4"))


def test_a_match_that_zeros_would_give_too_says_so():
    small = np.full(8, 1e-4, ml_dtypes.bfloat16)
    assert "within atol of zero" in compare(np.zeros_like(small), small).describe()
    for expected in (np.float32([0, 0, 0, 1]), np.float32([0]), np.int8([0, 1])):
        assert "within atol" not in compare(expected, expected).describe()
