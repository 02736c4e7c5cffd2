op: BatchMatMulV3
category: matmul
summary: Multiplies stacks of matrices, which are broadcast against each other, and adds a bias.

types:
  T: [float16, bfloat16, float32]

inputs:
  x1: {dtype: T, doc: The left matrices. A vector is one row.}
  x2: {dtype: T, doc: The right matrices. A vector is one column.}
  bias: {dtype: T, kind: optional, doc: One number for each column. Without dims or elements it counts as absent.}
  offset_w: {dtype: int8, kind: optional, doc: Reserved.}

attrs:
  adj_x1: {type: bool, default: false, doc: Transposes the matrices of x1 first.}
  adj_x2: {type: bool, default: false, doc: Transposes the matrices of x2 first.}
  offset_x: {type: int, default: 0, doc: Reserved.}
  enable_hf32: {type: bool, default: false, doc: Reserved.}

let:
  rows: () if x1.rank == 1 else (x1.shape[-1 if adj_x1 else -2],)
  columns: () if x2.rank == 1 else (x2.shape[-2 if adj_x2 else -1],)
  left_depth: x1.shape[-2 if adj_x1 and x1.rank > 1 else -1]
  right_depth: x2.shape[-1 if adj_x2 or x2.rank == 1 else -2]
  product: broadcast(x1.shape[:-2], x2.shape[:-2]) + rows + columns
  biased: bias is not None and bias.rank > 0 and bias.shape != (0,)

checks:
  - rule: left_depth == right_depth
    message: the rows of x1 must be as long as the columns of x2
  - rule: not biased or bias.shape[-1:] == columns
    message: bias must have one element for each column

outputs:
  y:
    dtype: T
    shape: broadcast(product, bias.shape) if biased else product

socs: [ascend950]
generate: {only: [infershape, graph_infer]}

cases:
  stacks:
    inputs: {x1: [2, 1, 6, 3], x2: [7, 9, 3]}
    attrs: {adj_x2: true}
    expect: {y: [2, 7, 6, 9]}
  matrix_by_vector:
    inputs: {x1: [6, 3], x2: [3]}
    expect: {y: [6]}
  # Neither stack can be 1, so they are equal.
  stacks_overlap:
    inputs: {x1: [3~12, 1~64, 32], x2: [6~20, 32, 10]}
    expect: {y: [6~12, 1~64, 10]}
  one_stack_may_be_single:
    inputs: {x1: [1~4, 6, 3], x2: [10~20, 3, 9]}
    expect: {y: [10~20, 6, 9]}
  bias_tells_the_columns:
    inputs: {x1: [1~-1, 3], x2: [3, 2~40], bias: [24]}
    expect: {y: [1~-1, 24]}
  depths_never_meet:
    inputs: {x1: [6, 1~8], x2: [9~16, 4]}
    expect: error
  named:
    inputs: {x1: [B, M, K], x2: [K, N]}
    expect: {y: [B, M, N]}
