op: Hosted
category: math
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, shape: x.shape}
host_cpu: true
generate: {only: [host_cpu]}
reference: hosted.py:doubled
