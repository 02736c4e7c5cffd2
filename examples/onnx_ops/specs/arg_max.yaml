op: ArgMax
summary: The place of the largest element along an axis.

frameworks:
  onnx: {op: ArgMax, opsets: [12, 22], attrs: {keep_dims: keepdims}}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64]

inputs:
  x: {dtype: T}

attrs:
  axis: {type: int, default: 0}
  keep_dims: {type: bool, default: false}
  select_last_index: {type: bool, default: false}

checks:
  - x.shape[axis] > 0

outputs:
  y:
    dtype: int64
    shape: reduce(x.shape, (axis,), keep_dims)
    value: >-
      x.shape[axis] - 1 - argmax(flip(x, axis), axis, keep_dims) if select_last_index
      else argmax(x, axis, keep_dims)
