"""Calls generated Python, in this process or, through `serve`, in one that has another NumPy.

Arrays travel as their dtype, shape and bytes, since NumPy 1 cannot read the pickles of NumPy 2.
"""

import pickle
import runpy
import sys
import warnings
from typing import NamedTuple

import numpy as np
import pytest

from opgen.runtime.arrays import dtype_of, numpy_dtype
from tests.support.ge_python import PythonOp


class Packed(NamedTuple):
    dtype: str
    shape: tuple
    data: bytes


def packed(entry):
    if isinstance(entry, list):
        return [packed(each) for each in entry]
    return None if entry is None else Packed(dtype_of(entry), entry.shape, entry.tobytes())


def unpacked(entry):
    if isinstance(entry, list):
        return [unpacked(each) for each in entry]
    return None if entry is None else np.frombuffer(entry.data, numpy_dtype(entry.dtype)).reshape(entry.shape).copy()


def _function(path):
    if path.name != "golden.py":
        return PythonOp(path.read_text("utf-8"), pytest.MonkeyPatch())
    module = runpy.run_path(str(path))
    [name] = module["__spec__"].values()
    return module[name].golden


def outcome(function, *inputs, **keywords):
    """The packed outputs, or None where the call is refused."""
    try:
        with warnings.catch_warnings(), np.errstate(all="ignore"):
            warnings.simplefilter("ignore")
            return packed(list(function(*inputs, **keywords)))
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return None


def outcomes(jobs):
    """A job is a golden.py or a Host CPU op, and its calls: packed inputs, and keywords."""
    results = []
    for path, calls in jobs:
        function = _function(path)
        results.append([outcome(function, *unpacked(inputs), **keywords) for inputs, keywords in calls])
    return results


def serve():
    pickle.dump((np.__version__, outcomes(pickle.load(sys.stdin.buffer))), sys.stdout.buffer)
