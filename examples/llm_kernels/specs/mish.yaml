op: Mish
category: activation
summary: Multiplies each element by the tanh of its softplus.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}

let:
  # tanh(log(1 + e)) is n / (n + 2), which stays accurate near zero, where Ascend C's Tanh does not.
  # From 20 on it is 1 in float32.
  e: exp(minimum(x, 20))
  n: e * (e + 2)

outputs:
  y:
    dtype: T
    shape: x.shape
    value: x * (n / (n + 2))

socs: [ascend910b, ascend950]
