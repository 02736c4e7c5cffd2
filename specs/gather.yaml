op: Gather
category: index
summary: Picks slices of a tensor along one axis.

types:
  T: [float32, float16, bfloat16, int32]

inputs:
  x: {dtype: T, doc: The table to pick from.}
  indices: {dtype: [int32, int64, uint32], doc: The position of each slice along the axis.}

attrs:
  axis: {type: int, default: 0, doc: The axis to pick along. A negative one counts from the end.}

let:
  a: wrap(axis, x.rank)

checks:
  - rule: x.rank >= 1
    message: x must not be a scalar

outputs:
  y:
    dtype: T
    shape: x.shape[:a] + indices.shape + x.shape[a + 1:]
    value: take(x, indices, a)
    doc: The slices, arranged as the indices are.

socs: [ascend950]

cases:
  rows_of_a_table:
    inputs: {x: [10, 6], indices: [2, 3]}
    expect: {y: [2, 3, 6]}
  embedding_table:
    inputs: {x: [100000, 128], indices: [12288]}
    expect: {y: [12288, 128]}
  unknown_batch:
    inputs: {x: [8, 5], indices: [-1, 2]}
    attrs: {axis: -1}
    expect: {y: [8, -1, 2]}
  values:
    inputs:
      x: {data: [[1, 2], [3, 4], [5, 6]]}
      indices: {data: [2, 0]}
    expect:
      y: {data: [[5, 6], [1, 2]]}
  axis_out_of_range:
    inputs: {x: [8, 5], indices: [2]}
    attrs: {axis: 2}
    expect: error
