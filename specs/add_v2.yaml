op: AddV2
category: math
summary: Adds two tensors element by element, with broadcasting.

types:
  T: [float32, int32, int64, float16, int16, int8, uint8, double, complex64, bfloat16, complex128]

inputs:
  x1: {dtype: T, contiguous: auto, doc: The first addend.}
  x2: {dtype: T, contiguous: auto, doc: The second addend.}

outputs:
  y:
    dtype: T
    contiguous: auto
    shape: broadcast(x1.shape, x2.shape)
    value: x1 + x2
    doc: The sum. Integers wrap around.

socs: [ascend950]
rows:
  - T: [bfloat16, float16, float32, int32, int16, uint8, int8, int64, complex64]
config:
  dynamic_format: false
  extend: {opFile.value: add_v2}

cases:
  rows_and_columns:
    inputs: {x1: [3, 1], x2: [1, 4]}
    expect: {y: [3, 4]}
  unknown_batch:
    inputs: {x1: [-1, 8], x2: [8]}
    expect: {y: [-1, 8]}
  integers_wrap:
    inputs:
      x1: {data: [1, 127], dtype: int8}
      x2: {data: [1]}
    expect:
      y: {data: [2, -128]}
  shapes_do_not_broadcast:
    inputs: {x1: [2, 3], x2: [4]}
    expect: error
