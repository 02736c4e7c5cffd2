op: Legacy
category: math

inputs:
  x: {dtype: float32}
unknown_shape_format: unset

socs: [ascend950]
generate: {only: [def]}
