op: LayerNormalization
summary: Standardises over the axes from `axis` on, then scales and shifts.

frameworks:
  onnx: {op: LayerNormalization, opsets: [17, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}
  scale: {dtype: T}
  bias: {dtype: T, kind: optional}

attrs:
  axis: {type: int, default: -1}
  epsilon: {type: float, default: 1e-5}

let:
  axes: tuple(range(wrap(axis, x.rank), x.rank))
  centre: mean(x, axis=axes, keepdims=True)
  factor: rsqrt(var(x, axis=axes, keepdims=True) + epsilon)
  scaled: (x - centre) * factor * scale

checks:
  - broadcast(scale.shape, x.shape) == x.shape
  - bias is None or broadcast(bias.shape, x.shape) == x.shape

outputs:
  y:
    dtype: T
    shape: x.shape
    value: scaled if bias is None else scaled + bias
  mean:
    dtype: float32
    shape: reduce(x.shape, axes, True)
    value: centre
  inv_std_dev:
    dtype: float32
    shape: reduce(x.shape, axes, True)
    value: factor
