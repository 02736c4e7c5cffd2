op: RmsNorm
category: norm
summary: Divides each row by its root mean square, then scales each column.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}
  gamma: {dtype: T}

attrs:
  epsilon: {type: float, default: 1e-6}

let:
  rms: sqrt(mean(x * x, axis=-1, keepdims=True) + epsilon)

checks:
  - x.rank >= 1 and gamma.shape == x.shape[-1:]

outputs:
  y:
    dtype: T
    shape: x.shape
    value: x / rms * gamma

socs: [ascend910b, ascend950]
