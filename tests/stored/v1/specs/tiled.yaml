op: Tiled
category: math
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape}
socs: [ascend910b, ascend950]
tiling:
  data:
    rowCount: {type: int64}
  key:
    isLarge: {type: bool}
generate: {only: [tiling, kernel]}
