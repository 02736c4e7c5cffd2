op: Sqrt
summary: The square root.

frameworks:
  onnx: {op: Sqrt, opsets: [6, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: sqrt(x)
