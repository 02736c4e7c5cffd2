"""Specs that between them use every part of `tiling`."""

KEYED = """
op: Keyed
inputs:
  x: {dtype: [float16, float32]}
outputs:
  y: {dtype: x, shape: x.shape, value: x}
socs: [ascend950]
tiling:
  key:
    schMode:
      bits: 16
      values: [1, 2, 101, 102, 103, 104, 109, 201, 202, 301, 302, 303, 304, 305, 999]
      value: 999 if x.size == 0 else 1 if x.rank < 2 else 201
    userDef:
      bits: 8
      values: [0, 1]
      value: x.size == 0
      doc: 1 selects the kernel that does nothing.
  select:
    - {schMode: 999, userDef: 1}
    - {schMode: [1, 2, 201], userDef: 0}
cases:
  nothing: {inputs: {x: [0, 3]}, expect: {y: [0, 3]}}
"""

WHOLE = """
op: Whole
types:
  T: [float32, float16, int8, int64]
inputs:
  x: {dtype: T}
  other: {dtype: T}
attrs:
  alpha: {type: float, default: 0.1}
  extra: {type: int, default: 0}
  fast: {type: bool, default: false}
checks:
  - x.shape == other.shape
outputs:
  y: {dtype: T, shape: x.shape}
socs:
  ascend950: {}
  ascend910b:
    rows: [{T: [float32, float16, int8]}]
  ascend910_93:
    rows: [{T: [float32, int64]}]
  ascend310p:
    rows: [{T: float16}]
tiling:
  split: elementwise
  ub_scratch: 3
  data:
    columns: x.shape[-1] if x.rank > 0 else 1
    rank: {type: uint8, value: x.rank + extra}
    dims: {type: int32, length: 3, value: x.shape}
    scale: {type: float32, value: alpha}
  key:
    D_T: {type: dtype, value: x.dtype}
    isFast: {type: bool, value: fast}
    layout: {type: format, values: [ND, NCHW], value: x.format}
    width: {bits: 2, values: [64, 8, 32], value: 8 if y.size < 1000 else 32 if y.size < 100000 else 64}
  workspace: x.size % 1000 * 4 - extra
"""

STARTED = """
op: Started
inputs:
  x: {dtype: [float16, float32], format: [NCHW, NHWC]}
  bias: {dtype: float32, kind: optional}
  axes: {dtype: [int32, int64]}
attrs:
  mode: {type: string, default: sum, choices: [sum, mean]}
  pads: {type: list_list_int, default: [[0, 1], []]}
  weights: {type: list_float, default: [0.5]}
  flags: {type: list_bool, default: [true]}
checks:
  - bias is None or bias.rank == 1
outputs:
  y:
    dtype: x
    shape: reduce(x.shape, axes.value, False)
socs: [ascend910b, ascend950]
tiling:
  data:
    reduced: x.size // max(y.size, 1)
    rowsPerCore: {type: uint32}
  key:
    algorithm: {values: [10, 20, 30]}
    hasBias: {type: bool, value: bias is not None}
  select:
    - {algorithm: 10, hasBias: false}
    - {algorithm: [20, 30]}
cases:
  with_bias:
    inputs: {x: [4, 6], bias: [4], axes: {data: [1]}}
    expect: {y: [4]}
  without_bias:
    inputs: {x: [4, 6], axes: {data: [0]}}
    expect: {y: [6]}
  matrix_bias:
    inputs: {x: [4, 6], bias: [4, 1], axes: {data: [1]}}
    expect: error
  unknown_mode:
    inputs: {x: [4, 6], axes: {data: [1]}}
    attrs: {mode: max}
    expect: error
"""
