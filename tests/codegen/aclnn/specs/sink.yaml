op: Sink
summary: Has no output.
inputs:
  x: {dtype: float32}
socs: ascend950
