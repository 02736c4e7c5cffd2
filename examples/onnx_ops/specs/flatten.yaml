op: Flatten
summary: Makes a matrix, whose rows are the axes before `axis`.

frameworks:
  onnx: {op: Flatten, opsets: [11, 22]}

types:
  T: [float16, bfloat16, float32, double, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bool]

inputs:
  x: {dtype: T}

attrs:
  axis: {type: int, default: 1}

checks:
  - -x.rank <= axis and axis <= x.rank

outputs:
  y:
    dtype: T
    shape: (prod(x.shape[:axis]), prod(x.shape[axis:]))
    value: reshape(x, y.shape)
