op: Lstm
inputs:
  x: {dtype: float16}
  w: {dtype: float16}
  b: {dtype: float16}
  h: {dtype: float16, kind: optional}
  c: {dtype: float16, kind: optional}
attrs:
  direction: {type: string, choices: [BIDIRECTIONAL, UNIDIRECTIONAL]}
let:
  hidden: w.shape[2] // 4
  ways: 2 if direction == "BIDIRECTIONAL" else 1
checks:
  - x.rank == 3 and w.rank == 3 and w.shape[0] == ways and w.shape[2] % 64 == 0
  - w.shape[1] == x.shape[2] + hidden and b.shape == (ways, 4 * hidden)
  - (h is None) == (c is None)
  - h is None or h.shape == c.shape == (ways, x.shape[1], hidden)
outputs:
  y: {dtype: float16, shape: "x.shape[:2] + (ways * hidden,)"}
