op: SpaceToBatch
inputs:
  x: {dtype: float32}
attrs:
  block: {type: list_int}
  paddings: {type: list_list_int}
  perm: {type: list_int}
let:
  padded: tuple(x.shape[i + 1] + sum(paddings[i]) for i in range(3))
checks:
  - x.rank == 5 and len(block) == 3 and min(block) > 2 and len(paddings) == 3
  - all(len(pair) == 2 and min(pair) >= 0 for pair in paddings)
  - all(padded[i] % block[i] == 0 for i in range(3))
  - len(perm) == 5 and all(i in perm for i in range(5))
outputs:
  y:
    dtype: float32
    shape: (x.shape[0] * prod(block),) + tuple(padded[i] // block[i] for i in range(3)) + x.shape[4:]
