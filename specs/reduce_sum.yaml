op: ReduceSum
category: math
summary: Sums a tensor along the given axes.

inputs:
  x: {dtype: [NumberType, bool], doc: The tensor to sum.}
  axes: {dtype: IndexNumberType, doc: The axes to sum along. Negative ones count from the end.}

attrs:
  keep_dims: {type: bool, default: false, doc: Keeps each summed axis with size 1.}
  noop_with_empty_axes: {type: bool, default: true, doc: Whether no axes means no sum. If false it means all axes.}

let:
  summed: axes.value if axes.size > 0 or noop_with_empty_axes else tuple(range(x.rank))

outputs:
  y:
    dtype: [NumberType]
    dtype_from: int64 if x.dtype == bool else x.dtype
    shape: reduce(x.shape, summed, keep_dims)
    value: sum(x, axis=summed, keepdims=keep_dims)
    doc: The sums. Booleans are counted in int64.

# Integers are summed by the scalar unit.
socs: [ascend950]  # opgen: ignore[slow-kernel]
rows:
  - {axes: int32, x: [float16, float32, bfloat16, int32, int64], y: x}
  - {axes: int32, x: bool, y: int64}
  - {axes: int64, x: [float16, float32, bfloat16, int32, int64], y: x}
  - {axes: int64, x: bool, y: int64}
config:
  dynamic_format: null
  need_check_support: null
  precision_reduce: null
  extend: {opFile.value: reduce_sum_apt}

cases:
  inner_axes:
    inputs: {x: [3, 5, 4, 6], axes: {data: [1, -2]}}
    expect: {y: [3, 6]}
  keeps_dims:
    inputs: {x: [-1, 5, 4], axes: {data: [1]}}
    attrs: {keep_dims: true}
    expect: {y: [-1, 1, 4]}
  everything:
    inputs: {x: [3, 5], axes: {data: []}}
    attrs: {noop_with_empty_axes: false}
    expect: {y: []}
  counts_booleans:
    inputs:
      x: {data: [[true, true], [false, true]], dtype: bool}
      axes: {data: [1]}
    expect:
      y: {data: [2, 1], dtype: int64}
  axis_out_of_range:
    inputs: {x: [3, 5], axes: {data: [2]}}
    expect: error
