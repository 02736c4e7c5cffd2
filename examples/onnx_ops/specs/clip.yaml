op: Clip
summary: Limits the elements to the bounds that are given.

frameworks:
  onnx: {op: Clip, opsets: [11, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64]

inputs:
  x: {dtype: T}
  low: {dtype: T, kind: optional}
  high: {dtype: T, kind: optional}

let:
  raised: x if low is None else maximum(x, low)

checks:
  - low is None or low.rank == 0
  - high is None or high.rank == 0

outputs:
  y:
    dtype: T
    shape: x.shape
    value: raised if high is None else minimum(raised, high)
