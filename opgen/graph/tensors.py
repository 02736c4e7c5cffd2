"""What is known of a model's tensor before the model runs, and how specs and ONNX each say that."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import onnx

from opgen.cann.dtypes import DTYPES
from opgen.infer.calls import TensorDesc
from opgen.rules.evaluate import UNKNOWN_DIM, UNKNOWN_RANK
from opgen.runtime.arrays import Array, dtype_of
from opgen.spec.dims import ANY_SIZE, Range, range_text, shape_and_ranges
from opgen.spec.onnx.operators import DTYPE_BY_NUMBER

Dim: TypeAlias = int | str | Range
"""A number, a name or an `Expression` over names, or else the range of an unknown size."""
Item: TypeAlias = Dim | float | None
"""An element of a small tensor. None where nothing is known of it, not even its sign."""

_MOST_INTEGERS = 1024
"""The largest tensor of integers whose elements are followed as items, since they may become a shape."""
_MOST_FLOATS = 8
"""Floats decide a shape only as scales and bounds, of which there are few."""

_NUMBER_BY_DTYPE = {dtype: number for number, dtype in DTYPE_BY_NUMBER.items()}


@dataclass(frozen=True)
class Tensor:
    dtype: str | None = None
    shape: tuple[Dim, ...] | None = None
    """None for an unknown rank."""
    format: str | None = None
    """ONNX has no formats, so it is None until `--input` or a spec gives one."""
    items: tuple[Item, ...] | None = None
    """The elements of a small tensor in row-major order, as far as they are known."""
    foreign: bytes | None = None
    """ONNX's serialised type, for what CANN has no dtype for, such as a sequence."""

    def __str__(self) -> str:
        dims = ("?" if dim == ANY_SIZE else range_text(dim) if isinstance(dim, tuple) else dim for dim in self.dims)
        return f"{self.dtype or '?'}[{'...' if self.shape is None else ', '.join(map(str, dims))}]"

    @property
    def dims(self) -> tuple[Dim, ...]:
        return self.shape or ()

    @property
    def sizes(self) -> tuple[int, ...] | None:
        """The shape, if it is all numbers."""
        sizes = tuple(dim for dim in self.dims if isinstance(dim, int))
        return sizes if sizes == self.shape else None

    @property
    def size(self) -> int | None:
        return None if (sizes := self.sizes) is None else math.prod(sizes)

    @property
    def is_open(self) -> bool:
        """Whether the rank is unknown, or a dim is neither a number nor an expression over names."""
        return self.shape is None or any(isinstance(dim, tuple) for dim in self.shape)

    @property
    def has_all_items(self) -> bool:
        return self.items is not None and all(isinstance(item, int | float) for item in self.items)

    def without_names(self) -> "Tensor":
        return replace(self, shape=self.shape and tuple(ANY_SIZE if isinstance(d, str) else d for d in self.shape))

    def as_desc(self, tensor_format: str = "ND") -> TensorDesc:
        """The tensor as inference takes it. It must have a dtype."""
        dims = [UNKNOWN_DIM if dim == ANY_SIZE else dim for dim in self.dims]
        shape, ranges = (UNKNOWN_RANK, None) if self.shape is None else shape_and_ranges(dims)
        value: Any = self.items if self.has_all_items and DTYPES[str(self.dtype)].is_integer else None
        return TensorDesc(shape, str(self.dtype), tensor_format, value, ranges)

    def as_onnx(self, name_of: Callable[[Dim], str | None]) -> onnx.TypeProto:
        """The tensor's type in ONNX. `name_of` spells a dim that is no number."""
        if self.dtype not in _NUMBER_BY_DTYPE:
            return onnx.TypeProto.FromString(self.foreign or b"")
        dims = [dim if isinstance(dim, int) else name_of(dim) for dim in self.dims]
        return onnx.helper.make_tensor_type_proto(_NUMBER_BY_DTYPE[self.dtype], None if self.shape is None else dims)


def from_desc(desc: TensorDesc) -> Tensor:
    ranges = desc.ranges or (ANY_SIZE,) * len(desc.shape)
    dims = tuple(bounds if dim == UNKNOWN_DIM else dim for dim, bounds in zip(desc.shape, ranges, strict=True))
    return Tensor(
        desc.dtype, None if desc.shape == UNKNOWN_RANK else dims, None if desc.format == "ND" else desc.format
    )


def from_onnx(declared: onnx.TypeProto, dim_named: Callable[[str], Dim]) -> Tensor:
    tensor = declared.tensor_type
    dtype = DTYPE_BY_NUMBER.get(tensor.elem_type)
    foreign = None if dtype else declared.SerializeToString() or None
    if not tensor.HasField("shape"):
        return Tensor(dtype, foreign=foreign)
    # Some exporters write -1 for an unknown dim.
    dims = (
        dim.dim_value if dim.HasField("dim_value") and dim.dim_value >= 0 else dim_named(dim.dim_param)
        for dim in tensor.shape.dim
    )
    return Tensor(dtype, tuple(dims), foreign=foreign)


def can_have_items(tensor: Tensor) -> bool:
    """Whether the tensor is small enough, for its dtype, that its elements are followed as items."""
    if tensor.dtype is None or (size := tensor.size) is None:
        return False
    dtype = DTYPES[tensor.dtype]
    return size <= (_MOST_INTEGERS if dtype.is_discrete else _MOST_FLOATS if dtype.family == "float" else -1)


def from_array(array: Array, tensor_format: str | None = None) -> Tensor:
    tensor = Tensor(dtype_of(array), array.shape, tensor_format)
    return replace(tensor, items=tuple(array.ravel().tolist())) if can_have_items(tensor) else tensor


def refined(tensor: Tensor, other: Tensor) -> Tensor:
    """`tensor`, with what it leaves open taken from `other`."""
    shape = other.shape if tensor.shape is None else tensor.shape
    if tensor.shape and len(other.dims) == len(tensor.shape):
        shape = tuple(
            theirs if ours == ANY_SIZE or (isinstance(ours, tuple) and not isinstance(theirs, tuple)) else ours
            for ours, theirs in zip(tensor.shape, other.dims, strict=True)
        )
    typed = tensor if tensor.dtype or tensor.foreign else other
    return replace(tensor, dtype=typed.dtype, shape=shape, foreign=typed.foreign)


def contradicts(tensor: Tensor, other: Tensor) -> bool:
    if tensor.dtype and other.dtype and tensor.dtype != other.dtype:
        return True
    if tensor.shape is None or other.shape is None:
        return False
    pairs = zip(tensor.shape, other.shape, strict=False)
    return len(tensor.shape) != len(other.shape) or any(
        isinstance(ours, int) and isinstance(theirs, int) and ours != theirs for ours, theirs in pairs
    )
