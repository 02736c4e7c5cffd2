op: MaxPoolGrad
types: {T: [float16, float32]}
formats: {F: [NCHW, NHWC]}
inputs:
  x: {dtype: T, format: F}
  pooled: {dtype: T, format: F}
  grad: {dtype: T, format: F}
attrs:
  ksize: {type: list_int}
  strides: {type: list_int}
  pads: {type: list_int}
let:
  h: 2 if x.format == NCHW else 1
  image: tuple(window(x.shape[h + i], ksize[i], strides[i], 1, pads[i], pads[i]) for i in range(2))
checks:
  - x.rank == 4 and len(ksize) == 2 and len(strides) == 2 and len(pads) == 2
  - min(ksize) >= 3 and min(strides) >= 2 and all(0 <= 2 * pads[i] <= ksize[i] for i in range(2))
  - pooled.shape == x.shape[:h] + image + x.shape[h + 2:] and grad.shape == pooled.shape
outputs:
  y: {dtype: T, format: F, shape: x.shape}
