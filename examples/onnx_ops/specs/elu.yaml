op: Elu
summary: The exponential linear unit.

frameworks:
  onnx: {op: Elu, opsets: [6, 22], attrs: {slope: alpha}}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

attrs:
  slope: {type: float, default: 1}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: where(x < 0, slope * expm1(x), x)
