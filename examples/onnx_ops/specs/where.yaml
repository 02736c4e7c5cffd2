op: Where
summary: Chooses each element from one of two tensors.

frameworks:
  onnx: {op: Where, opsets: [9, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool]

inputs:
  condition: {dtype: bool}
  a: {dtype: T}
  b: {dtype: T}

outputs:
  y:
    dtype: T
    shape: broadcast(condition.shape, a.shape, b.shape)
    value: where(condition, a, b)
