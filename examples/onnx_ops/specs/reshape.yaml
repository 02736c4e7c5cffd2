op: Reshape
summary: Gives the elements another shape. In it, 0 keeps a dim and -1 takes what is left.

frameworks:
  onnx: {op: Reshape, opsets: [5, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool]

inputs:
  x: {dtype: T}
  shape: {dtype: int64}

attrs:
  allowzero: {type: bool, default: false}

let:
  wanted: shape.value
  kept: tuple(x.shape[i] if wanted[i] == 0 and not allowzero else wanted[i] for i in range(len(wanted)))
  others: prod(1 if dim < 0 else dim for dim in kept)
  result: tuple(x.size // others if dim < 0 else dim for dim in kept)

checks:
  - shape.rank == 1 and all(dim >= -1 for dim in wanted) and sum(dim < 0 for dim in wanted) <= 1
  - rule: prod(result) == x.size
    message: the shape must have as many elements as x

outputs:
  y:
    dtype: T
    shape: result
    value: reshape(x, y.shape)

cases:
  rows_of_six:
    inputs: {x: [2, 3, 4], shape: {data: [-1, 6]}}
    expect: {y: [4, 6]}
