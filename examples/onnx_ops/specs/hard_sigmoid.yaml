op: HardSigmoid
summary: A straight line, cut off at 0 and 1.

frameworks:
  onnx: {op: HardSigmoid, opsets: [6, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

attrs:
  alpha: {type: float, default: 0.2}
  beta: {type: float, default: 0.5}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: clip(alpha * x + beta, 0, 1)
