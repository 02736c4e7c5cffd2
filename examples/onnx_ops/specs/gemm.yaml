op: Gemm
summary: A scaled product of two matrices, plus a scaled third.

frameworks:
  onnx: {op: Gemm, opsets: [11, 22], attrs: {transpose_a: transA, transpose_b: transB}}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  a: {dtype: T}
  b: {dtype: T}
  c: {dtype: T, kind: optional}

attrs:
  alpha: {type: float, default: 1}
  beta: {type: float, default: 1}
  transpose_a: {type: bool, default: false}
  transpose_b: {type: bool, default: false}

let:
  size: (a.shape[1 if transpose_a else 0], b.shape[0 if transpose_b else 1])
  product: alpha * ((a.T if transpose_a else a) @ (b.T if transpose_b else b))

checks:
  - a.rank == 2 and b.rank == 2
  - a.shape[0 if transpose_a else 1] == b.shape[1 if transpose_b else 0]
  - c is None or broadcast(c.shape, size) == size

outputs:
  y:
    dtype: T
    shape: size
    value: product if c is None else product + beta * c
