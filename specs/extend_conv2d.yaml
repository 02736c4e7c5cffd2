op: ExtendConv2D
name: extend_conv2d
category: conv
summary: Convolves images in two dimensions, then scales, activates and rounds the result for one or two outputs.
generate: {also: [symbolic]}

types:
  T: &dtypes [float16, float32, int8, bfloat16, float8_e4m3fn, hifloat8]
  S: [int64, uint64]
formats:
  F: [NCHW, NHWC]
  W: [NCHW, HWCN]

inputs:
  x: {dtype: T, format: F, doc: The images.}
  filter: {dtype: T, format: W, doc: The kernels. N counts output channels and C the input channels of one group.}
  bias: {dtype: [float16, float32, int32, bfloat16], kind: optional, doc: Added to each output channel.}
  offset_w: {dtype: int8, kind: optional, doc: Reserved.}
  scale0:  # Only its bits count, so one binary serves both dtypes.  # opgen: ignore[shared-binary]
    {dtype: S, kind: optional, doc: The factors for y0. The low 32 bits of each hold a float32.}
  relu_weight0: {dtype: float32, kind: optional, doc: The slope of the ReLU of y0 below zero.}
  clip_value0: {dtype: *dtypes, kind: optional, doc: Reserved.}
  scale1: {dtype: S, kind: optional, doc: As scale0 but for y1.}
  relu_weight1: {dtype: float32, kind: optional, doc: As relu_weight0 but for y1.}
  clip_value1: {dtype: *dtypes, kind: optional, doc: Reserved.}

attrs:
  strides: {type: list_int, doc: The step along each axis of x.}
  pads: {type: list_int, default: [0, 0, 0, 0], doc: "Top, bottom, left and right, where pad_mode is SPECIFIC."}
  dilations: {type: list_int, default: [1, 1, 1, 1], doc: The spacing of a kernel's taps along each axis of x.}
  groups: {type: int, default: 1, doc: The number of channel groups that are convolved apart.}
  data_format: {type: string, default: NCHW, choices: [NCHW, NHWC], doc: Reserved. The format of x decides.}
  offset_x: {type: int, default: 0, doc: The value that padding holds.}
  round_mode: {type: string, default: rint, choices: [rint, round], doc: Whether ties go to even or away from zero.}
  pad_mode:
    type: string
    default: SPECIFIC
    choices: [SPECIFIC, VALID, SAME, SAME_UPPER, SAME_LOWER]
    doc: VALID pads nothing. The SAME modes keep size / stride, with an odd pixel last, or first for SAME_LOWER.
  enable_hf32: {type: bool, default: false, doc: Reserved.}
  enable_relu0: {type: bool, default: false, doc: Applies a ReLU to y0.}
  enable_relu1: {type: bool, default: false, doc: Applies a ReLU to y1.}
  dual_output: {type: bool, default: false, doc: Whether y1 is computed.}
  dtype0: {type: int, default: -1, doc: GE's number for the dtype of y0. -1 is the dtype of x.}
  dtype1: {type: int, default: -1, doc: As dtype0 but for y1.}
  fixed_shift_value: {type: int, default: 0, private: true, doc: For the tiling of a kernel that sums in fixed point.}

let:
  h: 1 if x.format == NHWC else 2
  channels: x.shape[3 if x.format == NHWC else 1]
  out_channels: filter.shape[3 if filter.format == HWCN else 0]
  group_channels: filter.shape[2 if filter.format == HWCN else 1]
  kernel: filter.shape[:2] if filter.format == HWCN else filter.shape[2:]
  padding: pads if pad_mode == "SPECIFIC" else (0, 0, 0, 0)
  image: >-
    tuple(window(x.shape[h + i], kernel[i], strides[h + i], dilations[h + i], padding[2 * i], padding[2 * i + 1])
    if pad_mode in ("SPECIFIC", "VALID") else ceil_div(x.shape[h + i], strides[h + i]) for i in range(2))
  result: (x.shape[0],) + (image + (out_channels,) if x.format == NHWC else (out_channels,) + image)

checks:
  - rule: x.rank == 4 and filter.rank == 4 and len(strides) == 4 and len(dilations) == 4 and len(pads) == 4
    message: x and filter must have four axes, and strides, dilations and pads four items
  - rule: data_format == "NCHW" or x.format == NHWC
    message: data_format is NHWC, so x must have that format
  - rule: min(strides + dilations) >= 1 and min(kernel) >= 1
    message: strides, dilations and the kernel's height and width must be at least 1
  # Each of the next two is left open while a dim is unknown, as GE's graphs then hold negative placeholders.
  - rule: min(padding + x.shape) >= 0
    message: pads must not be negative
  - rule: min(groups, group_channels) >= 1 and channels == groups * group_channels
    message: x must have groups times as many channels as filter
  - rule: out_channels % max(groups, 1) == 0
    message: groups must divide the output channels
  - rule: bias is None or bias.size == out_channels
    message: bias must have one element for each output channel
  - rule: (scale0 is None or scale0.size in (1, out_channels)) and (scale1 is None or scale1.size in (1, out_channels))
    message: a scale must have one element, or one for each output channel
  - rule: >-
      (relu_weight0 is None or relu_weight0.size in (1, out_channels))
      and (relu_weight1 is None or relu_weight1.size in (1, out_channels))
    message: a relu_weight must have one element, or one for each output channel
  - rule: dual_output or (scale1 is None and relu_weight1 is None and clip_value1 is None and not enable_relu1)
    message: scale1, relu_weight1, clip_value1 and enable_relu1 need dual_output
  - rule: y0.dtype not in (int8, float8_e4m3fn, hifloat8) or (round_mode == "round") == (y0.dtype == hifloat8)
    message: round_mode must be round for a hifloat8 y0, and rint for int8 and float8_e4m3fn

outputs:
  y0:
    dtype: *dtypes
    format: F
    dtype_from: x.dtype if dtype0 == -1 else dtype0
    shape: result
    doc: The first result.
  y1:
    dtype: *dtypes
    format: F
    dtype_from: x.dtype if dtype1 == -1 else dtype1
    shape: result
    doc: The second result. It means nothing without dual_output.

reference: extend_conv2d.py:extend_conv2d

socs: [ascend950]
rows:
  - &int8 {T: int8, bias: int32, F: NCHW, W: NCHW, S: int64, y0: int8, y1: float16, clip_value0: y0, clip_value1: y1}
  - {<<: *int8, y0: float16, y1: int8}
  - {<<: *int8, y1: int8}
  - &hifloat8 {<<: *int8, T: hifloat8, bias: float32, y0: [float32, float16, bfloat16, hifloat8], y1: y0}
  - &float8 {<<: *hifloat8, T: float8_e4m3fn, y0: [float32, float16, bfloat16, float8_e4m3fn]}
  - {<<: *int8, S: uint64}
  - {<<: *int8, S: uint64, y0: float16, y1: int8}
  - {<<: *int8, S: uint64, y1: int8}
  - {<<: *hifloat8, S: uint64}
  - {<<: *float8, S: uint64}
  - &nhwc {<<: *int8, F: NHWC, W: HWCN}
  - {<<: *nhwc, y0: float16, y1: int8}
  - {<<: *nhwc, y1: int8}
  - {<<: *nhwc, S: uint64}
  - {<<: *nhwc, S: uint64, y0: float16, y1: int8}
  - {<<: *nhwc, S: uint64, y1: int8}
  - &half {T: float16, bias: T, F: NCHW, W: HWCN, y0: float16, y1: [float16, int8], clip_value0: y0, clip_value1: y1}
  - {<<: *half, y0: int8, y1: [int8, float16]}
  - {<<: *half, F: NHWC}
  - {<<: *half, F: NHWC, y0: int8, y1: [int8, float16]}
config:
  extend: {opFile.value: extend_conv2d, opInterface.value: extend_conv2d, jitCompile.flag: "false"}

cases:
  two_outputs:
    inputs:
      x: [1, 4, 8, 8]
      filter: [6, 2, 3, 3]
      bias: [6]
      # The bits of float32 factors from 2^-10 to 2^-9. Random scales stay in the range that a case shows.
      scale0: {data: [0x3A800000, 0x3A900000, 0x3AA00000, 0x3AC00000, 0x3AE00000, 0x3B000000]}
      scale1: {data: [0x3B000000]}
    attrs: {strides: [1, 1, 2, 2], pads: [1, 1, 0, 0], groups: 2, dual_output: true, enable_relu1: true, dtype1: 1}
    expect: {y0: [1, 6, 4, 3], y1: {shape: [1, 6, 4, 3], dtype: float16}}
  channels_last:
    inputs: {x: {shape: [2, 9, 7, 3], format: NHWC}, filter: [3, 3, 3, 8]}
    attrs: {strides: [1, 2, 2, 1], pad_mode: SAME, data_format: NHWC}
    expect: {y0: [2, 5, 4, 8]}
  dilated:
    inputs: {x: [-1, 3, 10, -1], filter: [8, 3, 3, 3]}
    attrs: {strides: [1, 1, 1, 1], dilations: [1, 1, 2, 2], pad_mode: VALID}
    expect: {y0: [-1, 8, 6, -1]}
  odd_pixel_last:
    inputs: &row
      x: {data: [[[[1, 2, 3]]]]}
      filter: {data: [[[[10, 1]]]]}
    attrs: {strides: [1, 1, 1, 1], pad_mode: SAME_UPPER}
    expect:
      y0: {data: [[[[12, 23, 30]]]]}
  odd_pixel_first:
    inputs: *row
    attrs: {strides: [1, 1, 1, 1], pad_mode: SAME_LOWER}
    expect:
      y0: {data: [[[[1, 12, 23]]]]}
  channels_disagree:
    inputs: {x: [1, 4, 8, 8], filter: [6, 3, 3, 3]}
    attrs: {strides: [1, 1, 1, 1]}
    expect: error
