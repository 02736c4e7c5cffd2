op: Softmax
category: activation
summary: Turns the elements along an axis into probabilities.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}

attrs:
  dim: {type: int, default: -1}

checks:
  - -x.rank <= dim < x.rank

outputs:
  y:
    dtype: T
    shape: x.shape
    value: softmax(x, dim)

socs: [ascend910b, ascend950]
