op: Cast
summary: Converts to another dtype. The narrow floats, which ONNX saturates, are left out.

frameworks:
  onnx: {op: Cast, opsets: [6, 25], attrs: {dst_type: to}}

types:
  T: &dtypes [float16, bfloat16, float32, double, int32, int64, bool]

inputs:
  x: {dtype: T}

attrs:
  dst_type: {type: dtype, choices: *dtypes}

outputs:
  y:
    dtype: *dtypes
    dtype_from: dst_type
    shape: x.shape
    value: astype(x, y.dtype)
