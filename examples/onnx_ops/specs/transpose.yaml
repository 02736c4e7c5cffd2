op: Transpose
summary: Permutes the axes. By default it reverses them.

frameworks:
  onnx: {op: Transpose, opsets: [1, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool]

inputs:
  x: {dtype: T}

attrs:
  perm: {type: list_int, default: []}

let:
  order: perm if len(perm) > 0 else tuple(range(x.rank))[::-1]

checks:
  - len(order) == x.rank and all(i in order for i in range(x.rank))

outputs:
  y:
    dtype: T
    shape: tuple(x.shape[i] for i in order)
    value: transpose(x, order)
