op: Concat
summary: Joins tensors along an axis.

frameworks:
  onnx: {op: Concat, opsets: [4, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool]

inputs:
  x: {dtype: T, kind: dynamic}

attrs:
  axis: {type: int}

let:
  a: wrap(axis, x[0].rank)
  before: x[0].shape[:a]
  after: x[0].shape[a + 1:]

checks:
  - len(x) > 0
  - all(t.rank == x[0].rank and t.shape[:a] == before and t.shape[a + 1:] == after for t in x)

outputs:
  y:
    dtype: T
    shape: before + (sum(t.shape[a] for t in x),) + after
    value: concatenate(x, a)
