op: LeakyRelu
summary: Scales negative elements. A node without `alpha` gets ONNX's default, 0.01, and not this spec's.

frameworks:
  onnx: {op: LeakyRelu, opsets: [6, 22], attrs: {negative_slope: alpha}}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

attrs:
  negative_slope: {type: float, default: 0}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: where(x < 0, negative_slope * x, x)
