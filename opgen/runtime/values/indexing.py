"""The functions of a `value` that find or follow indices. Generated Python gets copies, as it does from `support`."""

from __future__ import annotations

from typing import Any

import numpy as np

from opgen.rules.dims import _wrap
from opgen.runtime.values.support import _alike, _promoted, _wide


def _argsort(a: Any, axis: int = -1) -> Any:
    """The order in which NumPy's default leaves equal elements depends on the processor."""
    return np.argsort(a, axis, kind="stable")


def _topk(a: Any, k: int, axis: int = -1, largest: bool = True) -> tuple[Any, Any]:
    """Of equal elements the earlier comes first, and NaN is the largest."""
    a = np.asarray(a)
    size = a.shape[_wrap(axis, a.ndim)]
    if not 0 <= k <= size:
        raise ValueError(f"topk cannot take {k} elements from an axis of size {size}")
    keys = _wide(a)
    order = size - 1 - np.flip(_argsort(np.flip(keys, axis), axis), axis) if largest else _argsort(keys, axis)
    indices = np.take(order, np.arange(k), axis)
    return np.take_along_axis(a, indices, axis), indices


def _indices(indices: Any, size: int) -> Any:
    indices = np.asarray(_wide(indices))
    if indices.size and indices.dtype.kind not in "iu":
        raise TypeError(f"indices must be integers, not {indices.dtype}")
    for index in (int(indices.min()), int(indices.max())) if indices.size else ():
        if not -size <= index < size:
            raise IndexError(f"index {index} is out of range for an axis of size {size}")
    return indices.astype(np.intp, copy=False)


def _take(a: Any, indices: Any, axis: int | None = None) -> Any:
    size = np.size(a) if axis is None else np.shape(a)[_wrap(axis, np.ndim(a))]
    return np.take(a, _indices(indices, size), axis)


def _take_along_axis(a: Any, indices: Any, axis: int) -> Any:
    return np.take_along_axis(a, _indices(indices, np.shape(a)[_wrap(axis, np.ndim(a))]), axis)


def _indexed(a: Any, key: Any) -> Any:
    """`a[key]`. NumPy would wrap a huge uint64, and some releases let any index pass where the result is empty."""
    a, parts = np.asarray(a), list(key) if isinstance(key, tuple) else [key]
    is_mask = [getattr(part, "dtype", None) == np.bool_ for part in parts]
    spans = [part.ndim if mask else int(part is not None and part is not ...) for part, mask in zip(parts, is_mask)]  # noqa: B905
    if sum(spans) > a.ndim:
        raise IndexError(f"{sum(spans)} axes are indexed, but the tensor has {a.ndim}")
    axis = 0
    for place, part in enumerate(parts):
        if hasattr(part, "dtype") and not is_mask[place]:
            parts[place] = _indices(part, a.shape[axis])
        axis += a.ndim - sum(spans) if part is ... else spans[place]
    return a[tuple(parts)]


def _scatter_places(shape: Any, indices: Any, updates: Any, axis: int) -> tuple[Any, Any]:
    """The updates in row-major order, and for each its place in a flat tensor of this shape."""
    indices = _indices(indices, shape[axis]) % max(shape[axis], 1)
    if indices.ndim == 1:
        indices = indices.reshape([len(indices) if each == axis else 1 for each in range(len(shape))])
    if indices.ndim != len(shape):
        raise ValueError(f"the indices of scatter have rank {indices.ndim}, not 1 or {len(shape)}")
    indices, updates = np.broadcast_arrays(indices, updates)
    if indices.ndim != len(shape) or any(dim > shape[each] for each, dim in enumerate(indices.shape) if each != axis):
        raise ValueError(f"updates of shape {indices.shape} do not fit into {shape} along axis {axis}")
    places = np.zeros(indices.shape, np.intp)
    for each, coordinates in enumerate(np.indices(indices.shape, sparse=True)):
        places = places * shape[each] + (indices if each == axis else coordinates)
    return places.ravel(), updates.ravel()


def _scatter(a: Any, indices: Any, updates: Any, axis: int = 0, reduce: str = "none", include_self: bool = True) -> Any:
    """A copy of `a`, with the updates applied one by one."""
    combine = {"add": np.add, "mul": np.multiply, "max": np.maximum, "min": np.minimum, "mean": np.add}.get(reduce)
    if combine is None and reduce != "none":
        raise ValueError(f"scatter has no reduction {reduce!r}")
    a, updates = _promoted(*((_wide(a), _wide(updates)) if combine else _alike((a, updates))))
    places, updates = _scatter_places(a.shape, indices, updates, _wrap(axis, a.ndim))
    result = a.flatten()
    if combine is None or not include_self:
        result[places] = updates if combine is None or combine.identity is None else combine.identity
    if combine is not None:
        combine.at(result, places, updates)
    if reduce == "mean":
        counts = np.maximum(np.bincount(places, minlength=a.size) + include_self, 1)
        result = (result // counts if a.dtype.kind in "biu" else result / counts).astype(a.dtype)
    return result.reshape(a.shape)
