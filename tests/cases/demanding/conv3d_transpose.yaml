op: Conv3DTranspose
inputs:
  input_size: {dtype: [int32, int64]}
  x: {dtype: float16}
  filter: {dtype: float16}
  bias: {dtype: float32, kind: optional}
attrs:
  strides: {type: list_int}
  pads: {type: list_int}
  groups: {type: int}
let:
  size: input_size.value
checks:
  - x.rank == 5 and filter.rank == 5 and input_size.shape == (5,) and len(strides) == 5 and len(pads) == 6
  - strides[:2] == (1, 1) and min(strides) >= 1 and min(pads) >= 0 and groups > 1
  - size[0] == x.shape[0] and size[1] == filter.shape[1] * groups
  - x.shape[1] == filter.shape[0] and x.shape[1] % (16 * groups) == 0
  - >-
    all(x.shape[i + 2] == window(size[i + 2], filter.shape[i + 2], strides[i + 2], 1, pads[2 * i], pads[2 * i + 1])
    for i in range(3))
  - bias is None or bias.shape == (size[1],)
outputs:
  y: {dtype: float16, shape: size}
