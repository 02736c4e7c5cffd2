op: GroupedMatmul
inputs:
  x: {dtype: float16}
  weights: {dtype: float16, kind: dynamic}
  biases: {dtype: float32, kind: dynamic}
  ends: {dtype: int64}
checks:
  - x.rank == 2 and x.shape[1] % 48 == 0 and len(weights) >= 3 and len(biases) == len(weights)
  - all(w.shape == (x.shape[1], weights[0].shape[1]) and w.shape[1] > x.shape[1] for w in weights)
  - all(biases[i].shape == weights[i].shape[1:] for i in range(len(biases)))
  - ends.shape == (len(weights),) and ends.value[0] > 0 and ends.value[-1] == x.shape[0]
  - all(ends.value[i] < ends.value[i + 1] for i in range(len(weights) - 1))
outputs:
  y: {dtype: float16, shape: "(x.shape[0], weights[0].shape[1])"}
