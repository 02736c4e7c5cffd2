op: ArgMax
category: math
summary: The index of the first largest element along an axis. NaN is the largest of all.

types:
  T: [float16, bfloat16, float32, int32, int64]

inputs:
  x: {dtype: T}

attrs:
  dim: {type: int}
  keepdim: {type: bool, default: false}

checks:
  - x.shape[dim] > 0

outputs:
  indices:
    dtype: int64
    shape: reduce(x.shape, (dim,), keepdim)
    value: argmax(x, dim, keepdim)

socs: [ascend910b, ascend950]  # opgen: ignore[slow-kernel]
