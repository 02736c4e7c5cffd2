op: Conv
summary: A grouped convolution over one to three spatial axes.

frameworks:
  onnx: {op: Conv, opsets: [1, 22], attrs: {groups: group}}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}
  w: {dtype: T}
  bias: {dtype: T, kind: optional}

attrs:
  groups: {type: int, default: 1}
  kernel_shape: {type: list_int, default: []}
  strides: {type: list_int, default: []}
  dilations: {type: list_int, default: []}
  pads: {type: list_int, default: []}
  auto_pad: {type: string, default: NOTSET, choices: [NOTSET, VALID, SAME_UPPER, SAME_LOWER]}

let:
  # One or two spatial axes are treated as three, with axes of size 1 before them.
  n: x.rank - 2
  lead: (1,) * (3 - n)
  size: lead + x.shape[2:]
  k: lead + w.shape[2:]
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
  o: tuple(window(size[i], k[i], s[i], d[i], before[i], after[i]) for i in range(3))
  padded: >-
    pad(reshape(x, x.shape[:2] + size), ((0, 0), (0, 0)) + tuple((before[i], after[i]) for i in range(3)))
  depths: arange(o[0])[:, None] * s[0] + arange(k[0]) * d[0]
  rows: arange(o[1])[:, None] * s[1] + arange(k[1]) * d[1]
  columns: arange(o[2])[:, None] * s[2] + arange(k[2]) * d[2]
  # The batch, the channel, and for each spatial axis the window and the place in it.
  windows: take(take(take(padded, columns, 4), rows, 3), depths, 2)
  terms: w.shape[1] * prod(k)
  patches: reshape(transpose(windows, (0, 1, 3, 5, 7, 2, 4, 6)), (x.shape[0], groups, terms, prod(o)))
  summed: reshape(reshape(w, (groups, w.shape[0] // groups, terms)) @ patches, y.shape)

checks:
  - n in (1, 2, 3) and w.rank == x.rank
  - groups > 0 and x.shape[1] == w.shape[1] * groups and w.shape[0] % groups == 0
  - bias is None or bias.shape == w.shape[:1]
  - len(kernel_shape) == 0 or kernel_shape == w.shape[2:]
  - len(strides) in (0, n) and len(dilations) in (0, n) and len(pads) in (0, 2 * n)
  - all(each > 0 for each in size + k + s + d) and all(each >= 0 for each in pads)
  - all(each > 0 for each in o)

outputs:
  y:
    dtype: T
    shape: (x.shape[0], w.shape[0]) + o[3 - n:]
    value: summed if bias is None else summed + reshape(bias, bias.shape + (1,) * n)
