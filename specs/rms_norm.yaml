op: RmsNorm
category: norm
summary: Divides the last axes of a tensor by their root mean square, then scales them.

types:
  T: [float32, float16, bfloat16]

inputs:
  x: {dtype: T, contiguous: auto, doc: The tensor to normalize.}
  gamma:
    dtype: [float32, float16, bfloat16]
    contiguous: auto
    doc: The scale. Its shape is the last axes of x, which are the ones normalized.

attrs:
  epsilon: {type: float, default: 1e-6, doc: Added to the mean square so that it is never zero.}

let:
  kept: x.rank - gamma.rank
  scale: 1 / sqrt(mean(x * x, axis=tuple(range(kept, x.rank)), keepdims=True) + epsilon)

checks:
  - rule: kept >= 0 and x.shape[kept:] == gamma.shape
    message: the shape of gamma must be the last axes of x

outputs:
  y:
    dtype: T
    shape: x.shape
    value: x * scale * gamma
    doc: The normalized tensor.
  rstd:
    dtype: float32
    shape: x.shape[:kept] + (1,) * gamma.rank
    value: scale
    doc: One over the root mean square, kept for the backward pass.

rows:
  - {T: [float16, bfloat16], gamma: float32}
  - {T: [float16, float32, bfloat16], gamma: T}
socs:
  ascend910b: {}
  ascend910_93: {}
  ascend950:
    config:
      <<: &unset {dynamic_format: null, need_check_support: null, precision_reduce: null}
      extend: {opFile.value: rms_norm_apt}
  ascend310p: &without_bfloat16
    rows: [{T: [float16, float32], gamma: T}]
    config: *unset
  ascend910: *without_bfloat16
  kirinx90: *without_bfloat16
  kirin9030: *without_bfloat16

cases:
  hidden_states:
    inputs: {x: [2, 5, 16], gamma: [16]}
    expect: {y: [2, 5, 16], rstd: [2, 5, 1]}
  two_axes:
    inputs: {x: [-1, 4, 8], gamma: [4, 8]}
    expect: {y: [-1, 4, 8], rstd: [-1, 1, 1]}
  values:
    inputs:
      x: {data: [[2, -2], [1, 7]], dtype: float32}
      gamma: {data: [1, 10]}
    attrs: {epsilon: 0}
    expect:
      y: {data: [[1, -10], [0.2, 14]]}
      rstd: {data: [[0.5], [0.2]]}
  gamma_has_more_axes:
    inputs: {x: [8], gamma: [1, 8]}
    expect: error
