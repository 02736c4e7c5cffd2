op: Maximum
category: math
summary: The larger of two broadcast tensors, element by element. NaN wins.

types:
  T: [float16, bfloat16, float32, int8, int32, int64]

inputs:
  x1: {dtype: T}
  x2: {dtype: T}

outputs:
  y:
    dtype: T
    shape: broadcast(x1.shape, x2.shape)
    value: maximum(x1, x2)

socs: [ascend910b, ascend950]  # opgen: ignore[slow-kernel]
