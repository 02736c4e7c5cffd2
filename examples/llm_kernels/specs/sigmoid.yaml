op: Sigmoid
category: activation
summary: The logistic function of each element.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: sigmoid(x)

socs: [ascend910b, ascend950]
