op: Old
category: math
inputs:
  x: {dtype: float16}
socs: [ascend950]
