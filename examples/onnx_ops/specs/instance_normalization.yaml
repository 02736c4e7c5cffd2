op: InstanceNormalization
summary: Standardises each channel of each sample, then scales and shifts.

frameworks:
  onnx: {op: InstanceNormalization, opsets: [6, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}
  scale: {dtype: T}
  bias: {dtype: T}

attrs:
  epsilon: {type: float, default: 1e-5}

let:
  axes: tuple(range(2, x.rank))
  by_channel: (x.shape[1],) + (1,) * (x.rank - 2)
  standard: (x - mean(x, axis=axes, keepdims=True)) * rsqrt(var(x, axis=axes, keepdims=True) + epsilon)

checks:
  - x.rank >= 3
  - scale.shape == (x.shape[1],) and bias.shape == scale.shape

outputs:
  y:
    dtype: T
    shape: x.shape
    value: standard * reshape(scale, by_channel) + reshape(bias, by_channel)
