op: Neg
summary: Changes the sign.

frameworks:
  onnx: {op: Neg, opsets: [6, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64]

inputs:
  x: {dtype: T}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: -x
