op: Tanh
summary: The hyperbolic tangent.

frameworks:
  onnx: {op: Tanh, opsets: [6, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: tanh(x)
