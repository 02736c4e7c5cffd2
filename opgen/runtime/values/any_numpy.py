"""NumPy 2's results on NumPy 1.26, which CANN's repos pin. Generated Python gets copies, as it does from `support`."""

from __future__ import annotations

from typing import Any

import numpy as np

from opgen.runtime.values.support import _promoted


def _binary(function: Any, a: Any, b: Any) -> Any:
    """Integers are compared and divided as they are, whichever dtype could hold both."""
    is_exact = function in (np.equal, np.not_equal, np.less, np.less_equal, np.greater, np.greater_equal, np.divide)
    if is_exact and all(np.asarray(each).dtype.kind in "biu" for each in (a, b)):
        return function(a, b)
    return function(*_promoted(a, b))


def _power(a: Any, b: Any) -> Any:
    """Only the operator takes the square root for an exponent of 0.5 in every NumPy. It squares bools in int8."""
    if np.asarray(a).dtype.kind != "b" or type(b) is not int:
        a, b = _promoted(a, b)
    return a**b


def _rounded(function: Any, a: Any) -> Any:
    """Before 2.1, NumPy turned integers into floats here."""
    return np.copy(a) if np.asarray(a).dtype.kind in "biu" else function(a)


def _clip(a: Any, low: Any, high: Any) -> Any:
    """An integer bound beyond the dtype's range clips nothing."""
    a = np.asarray(a)
    if a.dtype.kind in "iu":
        low = max(low, np.iinfo(a.dtype).min) if type(low) is int else low
        high = min(high, np.iinfo(a.dtype).max) if type(high) is int else high
    return np.clip(*_promoted(a, low, high))


def _sign(a: Any) -> Any:
    """Of a complex number, NumPy 1 gave the sign of one part."""
    if not np.iscomplexobj(a):
        return np.sign(a)
    size, result = np.hypot(a.real, a.imag), np.empty_like(a)
    for part, own in ((result.real, a.real), (result.imag, a.imag)):
        part[...] = np.where(np.isinf(own) & (np.isinf(a.real) != np.isinf(a.imag)), np.sign(own), own / size)
    return np.where(size == 0, np.zeros_like(a), result)


def _rsqrt(a: Any) -> Any:
    return _binary(np.divide, 1, np.sqrt(a))


def _sigmoid(a: Any) -> Any:
    return _binary(np.divide, 1, _binary(np.add, 1, np.exp(-a)))


def _full_like(a: Any, fill_value: Any) -> Any:
    """Refuses an integer that the dtype cannot hold."""
    return np.full_like(a, _promoted(np.asarray(a), fill_value)[1] if type(fill_value) is int else fill_value)
