op: Erf
summary: The error function.

frameworks:
  onnx: {op: Erf, opsets: [9, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: erf(x)
