op: Told
summary: Leaves its outputs to the caller, and runs even where they are empty.
outputs:
  y: {dtype: [float32, int8], format: [NCHW, NHWC]}
  z: {dtype: int8, kind: dynamic}
opdef: {launch_when_empty: true}
socs: ascend950
