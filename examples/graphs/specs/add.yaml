op: Add
summary: A Host CPU form for CANN's own Add, which keeps its device kernel.

types:
  T: [float32, int32, int64]

inputs:
  x1: {dtype: T}
  x2: {dtype: T}

outputs:
  y:
    dtype: T
    shape: broadcast(x1.shape, x2.shape)
    value: x1 + x2

host_cpu: {builtin: true}
