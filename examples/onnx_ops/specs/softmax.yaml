op: Softmax
summary: Normalises the exponentials along an axis.

frameworks:
  onnx: {op: Softmax, opsets: [13, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

attrs:
  axis: {type: int, default: -1}

checks:
  - -x.rank <= axis and axis < x.rank

outputs:
  y:
    dtype: T
    shape: x.shape
    value: softmax(x, axis)
