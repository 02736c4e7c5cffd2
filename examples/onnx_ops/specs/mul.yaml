op: Mul
summary: Multiplies with broadcasting.

frameworks:
  onnx: {op: Mul, opsets: [7, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64]

inputs:
  a: {dtype: T}
  b: {dtype: T}

outputs:
  y:
    dtype: T
    shape: broadcast(a.shape, b.shape)
    value: a * b
