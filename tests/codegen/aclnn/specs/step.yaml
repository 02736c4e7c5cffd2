op: Step
summary: Writes only in place, to a list and to a tensor whose strides the kernel takes.
types:
  I: [int32, int64]
inputs:
  weights: {dtype: float32, kind: dynamic}
  table: {dtype: I, contiguous: ignore}
  at: {dtype: I, value_depend: required}
outputs:
  weights: {}
  table: {}
socs: ascend950
