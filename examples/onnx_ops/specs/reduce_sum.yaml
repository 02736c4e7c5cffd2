op: ReduceSum
summary: Sums over the axes that an input names.

frameworks:
  onnx: {op: ReduceSum, opsets: [13, 22], attrs: {keep_dims: keepdims}}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}
  axes: {dtype: int64, kind: optional}

attrs:
  keep_dims: {type: bool, default: false}
  noop_with_empty_axes: {type: bool, default: false}

let:
  given: () if axes is None else axes.value
  summed: given if len(given) > 0 or noop_with_empty_axes else tuple(range(x.rank))

outputs:
  y:
    dtype: T
    shape: reduce(x.shape, summed, keep_dims)
    value: sum(x, axis=summed, keepdims=keep_dims)
