op: Imported
category: math

inputs:
  # The kernel has no other dtype.
  x: {dtype: float32}
outputs:
  y: {dtype: float32}
unknown_shape_format: unset

socs: [ascend950]
generate: {only: [def]}
