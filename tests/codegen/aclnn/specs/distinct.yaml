op: Distinct
summary: Has two outputs whose shapes the kernel decides, around one whose shape is known.
inputs:
  x: {dtype: float32}
outputs:
  values: {dtype: float32, shape: "(unknown,)", max_shape: "(x.size,)"}
  inverse: {dtype: int32, shape: x.shape}
  places: {dtype: int64, kind: optional, shape: "(unknown, x.rank)", max_shape: "(x.size, x.rank)"}
socs: ascend950
