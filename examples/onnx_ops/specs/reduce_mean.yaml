op: ReduceMean
summary: The mean over the axes that an attr names or, from opset 18, an input.

frameworks:
  onnx: {op: ReduceMean, opsets: [11, 22], attrs: {keep_dims: keepdims, fixed_axes: axes}}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}
  axes: {dtype: int64, kind: optional}

attrs:
  fixed_axes: {type: list_int, default: []}
  keep_dims: {type: bool, default: false}
  noop_with_empty_axes: {type: bool, default: false}

let:
  given: fixed_axes if axes is None else axes.value
  averaged: given if len(given) > 0 or noop_with_empty_axes else tuple(range(x.rank))

outputs:
  y:
    dtype: T
    shape: reduce(x.shape, averaged, keep_dims)
    value: mean(x, axis=averaged, keepdims=keep_dims)
