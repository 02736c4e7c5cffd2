op: Pow
summary: Raises to a power of the same dtype, with broadcasting.

frameworks:
  onnx: {op: Pow, opsets: [7, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  a: {dtype: T}
  b: {dtype: T}

outputs:
  y:
    dtype: T
    shape: broadcast(a.shape, b.shape)
    value: a ** b
