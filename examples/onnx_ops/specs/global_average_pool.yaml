op: GlobalAveragePool
summary: The mean of each channel.

frameworks:
  onnx: {op: GlobalAveragePool, opsets: [1, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

let:
  axes: tuple(range(2, x.rank))

checks:
  - x.rank >= 3

outputs:
  y:
    dtype: T
    shape: reduce(x.shape, axes, True)
    value: mean(x, axis=axes, keepdims=True)
