"""The shipped operators in NumPy, written from what each is for. They owe nothing to the specs' rules."""

import numpy as np

from opgen.runtime.arrays import numpy_dtype


def _wide(a):
    """The project's convention: what is narrower than float32 is computed in 32 bits, and rounded once."""
    if a.dtype != np.float16 and a.dtype.type.__module__ == "numpy":
        return a
    return a.astype(np.int8 if "int" in a.dtype.name else np.complex64 if "complex" in a.dtype.name else np.float32)


def _reduce_sum(x, axes, keep_dims=False, noop_with_empty_axes=True):
    summed = {axis % x.ndim for axis in axes.ravel().tolist() if x.ndim}
    return [np.sum(_wide(x), tuple(summed) if axes.size or noop_with_empty_axes else None, keepdims=keep_dims)]


def _rms_norm(x, gamma, epsilon=1e-6):
    squares = np.square(_wide(x)).mean(tuple(range(-gamma.ndim, 0)), keepdims=True)
    rstd = 1 / np.sqrt(squares + np.float32(epsilon))
    return [_wide(x) * rstd * _wide(gamma), rstd]


def _split_v(x, size_splits, split_dim, num_split):
    axis, sizes = split_dim.item(), size_splits.ravel().astype(np.int64)
    sizes[sizes == -1] = x.shape[axis] - sizes[sizes != -1].sum()
    return np.split(x, np.cumsum(sizes)[: num_split - 1], axis)


IN_NUMPY = {
    "add_custom": lambda x, y: [_wide(x) + _wide(y)],
    "add_v2": lambda x1, x2: [_wide(x1) + _wide(x2)],
    "cast": lambda x, dst_type: [x],
    "concat_d": lambda x, concat_dim, **_: [np.concatenate(np.atleast_1d(*x), concat_dim) if x[1:] else x[0]],
    "gather": lambda x, indices, axis=0: [np.take(x, indices, axis)],
    "gather_adds": lambda x, indices, addend=1.0: [_wide(x)[indices] + np.float32(addend)],
    "reduce_sum": _reduce_sum,
    "rms_norm": _rms_norm,
    "split_v": _split_v,
    "tensor_redirect": lambda x: [x],
    "transpose": lambda x, perm: [np.transpose(x, perm.tolist())],
}
"""ExtendConv2D is not here: PyTorch and arithmetic judge its reference."""


def _stored(result, dtype):
    result = np.asarray(result)
    if result.dtype == dtype:
        return result
    result = _wide(result)
    if result.dtype.kind == "c" and "complex" not in dtype.name and dtype != np.bool_:
        result = result.real
    return (result if dtype.type.__module__ == "numpy" else result.astype(_wide(np.zeros((), dtype)).dtype)).astype(
        dtype
    )


def expected_outputs(op, arrays, attrs, dtypes):
    """Each output tensor, in its dtype."""
    with np.errstate(all="ignore"):
        results = IN_NUMPY[op.name](**arrays, **attrs)
        return [_stored(result, numpy_dtype(dtype)) for result, dtype in zip(results, dtypes, strict=True)]
