op: Cast
summary: Converts to another dtype. The narrow floats, which ONNX saturates, are left out.

frameworks:
  onnx: {op: Cast, opsets: [6, 25], attrs: {dst_type: to}}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

attrs:
  dst_type: {type: dtype, choices: [float16, bfloat16, float32, double]}

outputs:
  y:
    dtype: [float16, bfloat16, float32, double]
    dtype_from: dst_type
    shape: x.shape
    value: astype(x, y.dtype)
