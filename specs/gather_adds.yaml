op: GatherAdds
category: index
summary: Picks elements of a vector by index and adds a number to each.

types:
  T: [float32, float16, bfloat16]

inputs:
  x: {dtype: T, doc: The vector to pick from.}
  indices:
    dtype: [int32, int64, uint32]
    doc: Positions in x. A negative one counts from the end.

attrs:
  addend: {type: float, default: 1.0, doc: What is added to each element that is picked.}

checks:
  - rule: x.rank == 1
    message: x must be a vector

outputs:
  y:
    dtype: T
    shape: indices.shape
    value: take(x, indices) + addend
    doc: One element for each index.

socs: [ascend950]
generate: {also: [example]}

cases:
  values:
    inputs:
      x: {data: [10, 20, 30, 40], dtype: float32}
      indices: {data: [3, 0, -1], dtype: int32}
    attrs: {addend: 0.5}
    expect:
      y: {data: [40.5, 10.5, 40.5]}
  long_vector:
    inputs: {x: [100000], indices: {shape: [8192], dtype: uint32}}
    expect: {y: [8192]}
  matrix:
    inputs: {x: [4, 4], indices: [2]}
    expect: error
