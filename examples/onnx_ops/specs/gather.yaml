op: Gather
summary: Takes slices along an axis.

frameworks:
  onnx: {op: Gather, opsets: [1, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool]

inputs:
  x: {dtype: T}
  indices:
    dtype: [int32, int64]
    sample: {range: [0, "x.shape[a] - 1"]}

attrs:
  axis: {type: int, default: 0}

let:
  a: wrap(axis, x.rank)

outputs:
  y:
    dtype: T
    shape: x.shape[:a] + indices.shape + x.shape[a + 1:]
    value: take(x, indices, a)
