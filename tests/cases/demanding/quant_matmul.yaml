op: GroupQuantMatmul
inputs:
  x: {dtype: [float16, bfloat16]}
  weight: {dtype: int32, doc: Eight int4 in each element.}
  scale: {dtype: x}
  offset: {dtype: x, kind: optional}
  bias: {dtype: float32, kind: optional}
attrs:
  transpose_x: {type: bool, default: true}
  group_size: {type: int}
let:
  m: x.shape[-1 if transpose_x else -2]
  k: x.shape[-2 if transpose_x else -1]
  n: 8 * weight.shape[1]
checks:
  - 3 <= x.rank <= 6 and weight.rank == 2 and weight.shape[0] == k
  - group_size >= 32 and group_size % 32 == 0 and k % group_size == 0 and k > group_size and n % 64 == 0
  - scale.shape == (k // group_size, n)
  - offset is None or offset.shape == scale.shape
  - bias is None or bias.shape in ((n,), (1, n))
outputs:
  y: {dtype: x, shape: "x.shape[:-2] + (m, n)"}
