op: AddCustom
category: custom
summary: Adds two tensors on the host's CPU, with broadcasting.
description: |
  GE folds it into a constant where both inputs are constants, and otherwise schedules it on the host.

types:
  T: [float32, float16, double, int8, int16, int32, int64, uint8, complex64, complex128]

proto:
  symbols: [T]

inputs:
  x: {dtype: T, doc: The first addend.}
  y: {dtype: T, doc: The second addend.}

outputs:
  z:
    dtype: T
    shape: broadcast(x.shape, y.shape)
    value: x + y
    doc: The sum. Integers wrap.

host_cpu:
  languages: [cpp, python]

cases:
  four_numbers:
    inputs:
      x: {data: [1, 2, 3, 4], dtype: float32}
      y: {data: [5, 6, 7, 8], dtype: float32}
    expect:
      z: {data: [6, 8, 10, 12]}
  column_and_row:
    inputs:
      x: {data: [[10], [20]], dtype: int32}
      y: {data: [1, 2, 3], dtype: int32}
    expect:
      z: {data: [[11, 12, 13], [21, 22, 23]]}
  shapes_that_do_not_broadcast:
    inputs: {x: [2, 3], y: [4]}
    expect: error
