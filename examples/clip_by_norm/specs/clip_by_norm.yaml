op: ClipByNorm
category: optim
summary: Scales a tensor down, so that its Euclidean norm is at most `max_norm`.

types:
  T: [float32, float16]

inputs:
  x: {dtype: T, contiguous: auto, doc: 'The tensor to clip, such as a gradient.'}

attrs:
  max_norm: {type: float, default: 1.0, doc: The largest norm that the result may have.}

let:
  length: sqrt(sum(x * x))

checks:
  - rule: max_norm > 0
    message: max_norm must be positive

outputs:
  y:
    dtype: T
    shape: x.shape
    value: x * (max_norm / maximum(length, max_norm))
    # The elements of a long tensor end up far smaller than the dtype's own atol.
    tolerance: {atol: 1e-7}
    doc: The clipped tensor.
  norm:
    dtype: float32
    shape: (1,)
    value: reshape(length, (1,))
    doc: The norm of x.

socs: [ascend910b]

tiling:
  schedule: batch
  data:
    maxNorm: {type: float32, value: max_norm}
    tileLength: {type: int64, doc: The elements that fit in UB at once.}

cases:
  too_long:
    inputs: {x: {data: [3, -4], dtype: float32}}
    attrs: {max_norm: 2.5}
    expect: {y: {data: [1.5, -2]}, norm: {data: [5]}}
  short_enough:
    inputs: {x: {data: [3, -4], dtype: float16}}
    attrs: {max_norm: 8}
    expect: {y: {data: [3, -4]}, norm: {data: [5]}}
  no_room:
    inputs: {x: [4]}
    attrs: {max_norm: 0}
    expect: error
