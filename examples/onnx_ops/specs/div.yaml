op: Div
summary: Divides with broadcasting. A quotient of integers is rounded towards 0.

frameworks:
  onnx: {op: Div, opsets: [7, 22]}

types:
  T: [float16, bfloat16, float32, double, int32, int64]

inputs:
  a: {dtype: T}
  b: {dtype: T}

outputs:
  y:
    dtype: T
    shape: broadcast(a.shape, b.shape)
    value: (a - fmod(a, b)) // b if a.dtype in (int32, int64) else a / b
