op: Softplus
summary: A smooth rectifier.

frameworks:
  onnx: {op: Softplus, opsets: [1, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: relu(x) + log1p(exp(-abs(x)))
