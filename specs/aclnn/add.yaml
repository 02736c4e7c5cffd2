op: Add
summary: Adds two tensors of one shape, element by element.

types:
  T: [float32, float16, bfloat16, int32]

inputs:
  x1: {dtype: T, contiguous: auto, doc: The first operand.}
  x2: {dtype: T, contiguous: auto, doc: The second operand.}

checks:
  - rule: x1.shape == x2.shape
    message: x1 and x2 must have the same shape

outputs:
  y:
    dtype: T
    shape: x1.shape
    value: x1 + x2
    doc: The sum.

socs: [ascend910b, ascend910_93, ascend950]

cases:
  three_elements:
    inputs:
      x1: {data: [1, 2, 3]}
      x2: {data: [4, 5, 6]}
    expect:
      y: {data: [5, 7, 9]}
  shapes_differ:
    inputs: {x1: [2, 3], x2: [3]}
    expect: error
