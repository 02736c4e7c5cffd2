op: MatMul
summary: NumPy's matrix product.

frameworks:
  onnx: {op: MatMul, opsets: [1, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  a: {dtype: T}
  b: {dtype: T}

checks:
  - a.rank >= 1 and b.rank >= 1
  - a.shape[-1] == b.shape[-2 if b.rank > 1 else 0]

outputs:
  y:
    dtype: T
    shape: broadcast(a.shape[:-2], b.shape[:-2]) + a.shape[-2:-1] + (b.shape[-1:] if b.rank > 1 else ())
    value: a @ b
