op: MaskedScale
category: math
summary: Multiplies a tensor by a mask and by a number, as dropout does.

types:
  T: [float16, bfloat16, float32]
  M: [int8, uint8, float16, bfloat16, float32]

inputs:
  x: {dtype: T}
  mask: {dtype: M}

attrs:
  scale: {type: float, default: 1.0}

checks:
  - mask.shape == x.shape

outputs:
  y:
    dtype: T
    shape: x.shape
    value: x * mask * scale

socs: [ascend910b, ascend950]
