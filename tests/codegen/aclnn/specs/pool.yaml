op: Pool
summary: Has formats that name the axes, and one that only a graph can give.
formats:
  F: [NCHW, NHWC, NC1HWC0]
inputs:
  x: {dtype: float16, format: F}
checks:
  - x.rank == 4
outputs:
  y:
    dtype: float16
    format: F
    shape: "x.shape[:2] + (1, 1) if x.format == NCHW else (x.shape[0], 1, 1, x.shape[3])"
socs: ascend950
