op: GroupNorm
category: norm
summary: Normalizes each group of channels of each sample, then scales and shifts each channel.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T, doc: "[batch, channels, ...]"}
  gamma: {dtype: T}
  beta: {dtype: T}

attrs:
  num_groups: {type: int}
  epsilon: {type: float, default: 1e-5}

let:
  members: x.shape[1] // num_groups
  groups: reshape(x, (x.shape[0], num_groups, members, prod(x.shape[2:])))
  centre: mean(groups, axis=(2, 3), keepdims=True)
  deviation: sqrt(mean(square(groups - centre), axis=(2, 3), keepdims=True) + epsilon)
  # Factored as in PyTorch, so that an infinite gamma gives NaN in the same places.
  weight: reshape(gamma, (num_groups, members, 1)) / deviation
  bias: reshape(beta, (num_groups, members, 1)) - centre * weight

checks:
  - x.rank >= 2 and num_groups > 0 and x.shape[1] % num_groups == 0
  - gamma.shape == beta.shape == x.shape[1:2]

outputs:
  y:
    dtype: T
    shape: x.shape
    value: reshape(groups * weight + bias, x.shape)

socs: [ascend910b, ascend950]
