op: SwiGlu
category: activation
summary: Cuts a tensor in two along an axis, and gates the second half by the SiLU of the first.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}

attrs:
  dim: {type: int, default: -1}

let:
  axis: wrap(dim, x.rank)
  halves: split(x, 2, axis)

checks:
  - rule: x.shape[axis] % 2 == 0
    message: the axis to cut must have an even size

outputs:
  y:
    dtype: T
    shape: x.shape[:axis] + (x.shape[axis] // 2,) + x.shape[axis + 1:]
    value: silu(halves[0]) * halves[1]

socs: [ascend910b, ascend950]
