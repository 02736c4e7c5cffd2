op: Reciprocal
summary: One divided by each element.

frameworks:
  onnx: {op: Reciprocal, opsets: [6, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: 1 / x
