op: AddRmsNormDynamicQuant
category: norm
summary: Adds a residual, applies RMS normalization to the sum, and quantizes each row to int8.

types:
  T: [float16, bfloat16]

inputs:
  x1: {dtype: T}
  x2: {dtype: T}
  gamma: {dtype: T}

attrs:
  epsilon: {type: float, default: 1e-6}

let:
  total: x1 + x2
  normalized: total / sqrt(mean(total * total, axis=-1, keepdims=True) + epsilon) * gamma
  unit: maximum(max(abs(normalized), axis=-1, keepdims=True), 1e-12) / 127

checks:
  - x1.rank >= 1 and x1.shape[-1] > 0
  - x2.shape == x1.shape and gamma.shape == x1.shape[-1:]

outputs:
  y:
    dtype: int8
    shape: x1.shape
    value: clip(rint(normalized / unit), -128, 127)
  x_out:
    dtype: T
    shape: x1.shape
    value: total
  scale:
    dtype: float32
    shape: x1.shape[:-1]
    value: squeeze(unit, -1)

socs: [ascend910b, ascend950]
