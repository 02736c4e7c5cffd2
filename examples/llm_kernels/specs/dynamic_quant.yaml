op: DynamicQuant
category: quant
summary: Quantizes each row to int8, with a scale that takes its largest magnitude to 127.

types:
  T: [float16, bfloat16]

inputs:
  x: {dtype: T}

let:
  # The floor keeps a row of zeros from being divided by zero.
  unit: maximum(max(abs(x), axis=-1, keepdims=True), 1e-12) / 127

checks:
  - x.rank >= 1 and x.shape[-1] > 0

outputs:
  y:
    dtype: int8
    shape: x.shape
    value: clip(rint(x / unit), -128, 127)
  scale:
    dtype: float32
    shape: x.shape[:-1]
    value: squeeze(unit, -1)

socs: [ascend910b, ascend950]
