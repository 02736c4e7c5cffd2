op: TopK
summary: The largest or smallest elements along an axis, always sorted, and their places.

frameworks:
  onnx: {op: TopK, opsets: [11, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64]

inputs:
  x: {dtype: T}
  k: {dtype: int64}

attrs:
  axis: {type: int, default: -1}
  largest: {type: bool, default: true}

let:
  a: wrap(axis, x.rank)
  size: x.shape[:a] + k.value + x.shape[a + 1:]
  found: topk(x, k.value[0], a, largest)

checks:
  - k.size == 1
  - 0 <= k.value[0] and k.value[0] <= x.shape[a]

outputs:
  values: {dtype: T, shape: size, value: "found[0]"}
  indices: {dtype: int64, shape: size, value: "found[1]"}
