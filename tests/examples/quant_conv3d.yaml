op: QuantConv3D
name: quant_conv3d
category: conv
summary: Convolves volumes of 8-bit numbers, and scales each output channel.

formats:
  F: [NCDHW]

inputs:
  x: {dtype: int8, format: F, doc: The volumes.}
  filter: {dtype: int8, format: F, doc: The kernels. N counts output channels and C the input channels of one group.}
  scale: {dtype: [int64, uint64], doc: The factor of each output channel.}
  bias: {dtype: int32, kind: optional, doc: Added to each output channel.}
  offset: {dtype: float32, kind: optional, doc: Reserved.}

attrs:
  dtype: {type: int, doc: GE's number for the dtype of y.}
  strides: {type: list_int, doc: The step along each axis of x.}
  pads: {type: list_int, default: [0, 0, 0, 0, 0, 0], doc: "Before and after depth, height and width."}
  dilations: {type: list_int, default: [1, 1, 1, 1, 1], doc: The spacing of a kernel's taps along each axis of x.}
  groups: {type: int, default: 1, doc: The number of channel groups that are convolved apart.}
  data_format: {type: string, default: NCDHW, doc: Reserved.}
  offset_x: {type: int, default: 0, doc: The value that padding holds.}
  round_mode: {type: string, default: rint, doc: Reserved.}
  pad_mode: {type: string, default: SPECIFIC, choices: [SPECIFIC, VALID, SAME, SAME_UPPER, SAME_LOWER]}

let:
  padding: pads if pad_mode == "SPECIFIC" else (0, 0, 0, 0, 0, 0)
  volume: >-
    tuple(window(x.shape[i], filter.shape[i], strides[i], dilations[i], padding[2 * i - 4], padding[2 * i - 3])
    if pad_mode in ("SPECIFIC", "VALID") else ceil_div(x.shape[i], strides[i]) for i in range(2, 5))

checks:
  - rule: x.rank == 5 and filter.rank == 5 and len(strides) == 5 and len(dilations) == 5 and len(pads) == 6
    message: x and filter must have five axes, strides and dilations five items, and pads six
  - rule: min(strides + dilations) >= 1 and min(filter.shape[2:]) >= 1
    message: strides, dilations and the kernel's sizes must be at least 1
  # Each of the next two is left open while a dim is unknown, as GE's graphs then hold negative placeholders.
  - rule: min(padding + x.shape) >= 0
    message: pads must not be negative
  - rule: min(groups, filter.shape[1]) >= 1 and x.shape[1] == groups * filter.shape[1]
    message: x must have groups times as many channels as filter

outputs:
  y:
    dtype: [float16, float32, bfloat16]
    format: F
    dtype_from: dtype
    shape: (x.shape[0], filter.shape[0]) + volume

socs: [ascend950]
generate: {only: [infershape, graph_infer]}

cases:
  strided:
    inputs: {x: [2, 3, 8, 9, 10], filter: [4, 3, 1, 3, 3], scale: [4]}
    attrs: {dtype: 1, strides: [1, 1, 1, 2, 2]}
    expect: {y: [2, 4, 8, 4, 4]}
  # The largest result comes from the smallest kernel.
  kernel_in_a_range:
    inputs: {x: [1, 3, 16, 16, 8~16], filter: [4, 3, 1~5, 3, 1~5], scale: [4]}
    attrs: {dtype: 1, strides: [1, 1, 1, 1, 1]}
    expect: {y: [1, 4, 12~16, 14, 4~16]}
  same:
    inputs: {x: [1~8, 3, 1~-1, 5~9, 7], filter: [4, 3, 3, 3, 3], scale: [4]}
    attrs: {dtype: 1, strides: [1, 1, 2, 2, 2], pad_mode: SAME}
    expect: {y: [1~8, 4, 1~-1, 3~5, 4]}
