op: DequantSwigluQuant
category: quant
summary: Scales an integer product back to floats, applies SwiGLU, and quantizes each row to int8.

types:
  T: [int32, float16, bfloat16]

inputs:
  x: {dtype: T, doc: "[tokens, 2 * width]"}
  weight_scale: {dtype: float32, kind: optional, doc: "[1, 2 * width], given exactly when x is int32."}
  activation_scale: {dtype: float32, kind: optional, doc: "[tokens], given exactly when x is int32."}
  quant_scale: {dtype: float32, kind: optional, doc: "[1, width]: smooths the columns before they are quantized."}

attrs:
  activate_left: {type: bool, default: false, doc: Whether the first half is the gate.}

let:
  width: x.shape[1] // 2
  floats: x.astype(float32) * weight_scale * activation_scale[:, None] if x.dtype == int32 else x
  halves: split(floats, 2, -1)
  gate: halves[0 if activate_left else 1]
  gated: silu(gate) * halves[1 if activate_left else 0]
  smoothed: gated if quant_scale is None else gated * quant_scale
  unit: maximum(max(abs(smoothed), axis=-1, keepdims=True) / 127, 1e-12)

checks:
  - x.rank == 2 and x.shape[1] > 0 and x.shape[1] % 2 == 0
  - rule: (weight_scale is not None) == (activation_scale is not None) == (x.dtype == int32)
    message: weight_scale and activation_scale go with an int32 x, and with no other
  - weight_scale is None or weight_scale.shape == (1, x.shape[1])
  - activation_scale is None or activation_scale.shape == x.shape[:1]
  - quant_scale is None or quant_scale.shape == (1, width)

outputs:
  y:
    dtype: int8
    shape: (x.shape[0], width)
    value: clip(rint(smoothed / unit), -128, 127)
  scale:
    dtype: float32
    shape: x.shape[:1]
    value: squeeze(unit, -1)

socs: [ascend910b, ascend950]
