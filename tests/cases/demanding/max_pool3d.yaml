op: MaxPool3D
inputs:
  x: {dtype: [float16, float32, bfloat16]}
attrs:
  ksize: {type: list_int}
  strides: {type: list_int}
  padding: {type: string, choices: [SAME, VALID, CALCULATED]}
  pads: {type: list_int, default: [0, 0, 0, 0, 0, 0]}
  dilation: {type: list_int, default: [1, 1, 1, 1, 1]}
  ceil_mode: {type: int, default: 0}
  data_format: {type: string, default: NDHWC, choices: [NDHWC, NCDHW]}
let:
  d: 1 if data_format == "NDHWC" else 2
  c: 4 if data_format == "NDHWC" else 1
  padded: pads if padding == "CALCULATED" else (0, 0, 0, 0, 0, 0)
  volume: >-
    tuple(ceil_div(x.shape[d + i], strides[d + i]) if padding == "SAME" else
    window(x.shape[d + i], ksize[d + i], strides[d + i], dilation[d + i], padded[2 * i],
    padded[2 * i + 1] + ceil_mode * (strides[d + i] - 1)) for i in range(3))
checks:
  - x.rank == 5 and len(ksize) == 5 and len(strides) == 5 and len(pads) == 6 and len(dilation) == 5
  - ksize[0] == 1 and ksize[c] == 1 and strides[0] == 1 and strides[c] == 1
  - min(ksize + strides + dilation) >= 1 and max(strides) < 64 and 1 < prod(ksize) <= 255
  - all(0 <= pads[i] < ksize[d + i // 2] for i in range(6))
  - ceil_mode == 0 or (ceil_mode == 1 and padding == "CALCULATED")
outputs:
  y:
    dtype: x
    shape: x.shape[:1] + (volume + x.shape[4:] if d == 1 else x.shape[1:2] + volume)
socs: [ascend950]
