op: MaxPool
summary: The largest element of each window, over one to three spatial axes. It gives no indices.

frameworks:
  onnx: {op: MaxPool, opsets: [10, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

attrs:
  kernel_shape: {type: list_int}
  strides: {type: list_int, default: []}
  dilations: {type: list_int, default: []}
  pads: {type: list_int, default: []}
  auto_pad: {type: string, default: NOTSET, choices: [NOTSET, VALID, SAME_UPPER, SAME_LOWER]}
  ceil_mode: {type: bool, default: false}

let:
  # One or two spatial axes are treated as three, with axes of size 1 before them.
  n: x.rank - 2
  lead: (1,) * (3 - n)
  size: lead + x.shape[2:]
  k: lead + kernel_shape
  s: lead + strides if len(strides) > 0 else (1, 1, 1)
  d: lead + dilations if len(dilations) > 0 else (1, 1, 1)
  reach: tuple(d[i] * (k[i] - 1) + 1 for i in range(3))
  same: tuple(max((ceil_div(size[i], s[i]) - 1) * s[i] + reach[i] - size[i], 0) for i in range(3))
  is_same: auto_pad in ('SAME_UPPER', 'SAME_LOWER')
  before: >-
    tuple((each + (auto_pad == 'SAME_LOWER')) // 2 for each in same) if is_same
    else (0,) * (3 - n) + pads[:n] if len(pads) > 0 else (0, 0, 0)
  after: >-
    tuple(same[i] - before[i] for i in range(3)) if is_same
    else (0,) * (3 - n) + pads[n:] if len(pads) > 0 else (0, 0, 0)
  whole: tuple(window(size[i], k[i], s[i], d[i], before[i], after[i]) for i in range(3))
  # A last window may reach beyond the padding, but not start in it.
  o: >-
    tuple(
      min(ceil_div(size[i] + before[i] + after[i] - reach[i], s[i]) + 1, ceil_div(size[i] + before[i], s[i]))
      for i in range(3)
    ) if ceil_mode else whole
  padded: >-
    pad(reshape(x, x.shape[:2] + size), ((0, 0), (0, 0)) + tuple((before[i], after[i] + s[i]) for i in range(3)), -inf)
  depths: arange(o[0])[:, None] * s[0] + arange(k[0]) * d[0]
  rows: arange(o[1])[:, None] * s[1] + arange(k[1]) * d[1]
  columns: arange(o[2])[:, None] * s[2] + arange(k[2]) * d[2]
  # The batch, the channel, and for each spatial axis the window and the place in it.
  windows: take(take(take(padded, columns, 4), rows, 3), depths, 2)

checks:
  - n in (1, 2, 3) and len(kernel_shape) == n
  - len(strides) in (0, n) and len(dilations) in (0, n) and len(pads) in (0, 2 * n)
  - all(each > 0 for each in size + k + s + d) and all(each >= 0 for each in pads)
  - all(each > 0 for each in o)

outputs:
  y:
    dtype: T
    shape: x.shape[:2] + o[3 - n:]
    value: reshape(max(windows, axis=(3, 5, 7)), y.shape)

cases:
  halves:
    inputs:
      x: {data: [[[1, 5, 2, 3, 9]]]}
    attrs: {kernel_shape: [2], strides: [2], ceil_mode: true}
    expect:
      y: {data: [[[5, 3, 9]]]}
