op: Shaped
category: math
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape}
  count: {dtype: float32}
socs: [ascend950]
generate: {only: [infershape]}
