op: Every
summary: Has a port and an attr of each form, */ and names that C++, Python or a macro has taken.
types:
  T: [float32, float16, uint16]
inputs:
  x: {dtype: T}
  bias: {dtype: T, kind: optional}
  from: {dtype: T, kind: dynamic}
  axes: {dtype: [int32, int64]}
  more: {dtype: int64, kind: optional}
  state: {dtype: float32}
attrs:
  call: {type: int, default: 2}
  eps: {type: float, default: 1e-6}
  device: {type: float, default: .inf}
  keep: {type: bool, default: false}
  mode: {type: string, default: "a\"b\\", choices: ["a\"b\\", same]}
  args: {type: string, default: same}
  to: {type: dtype, default: int32}
  pads: {type: list_int, default: [1, 2]}
  scales: {type: list_float, default: [0.5, .inf]}
  flags: {type: list_bool, default: [true, false]}
  count: {type: int}
  kinds: {type: list_dtype, default: [float16, int64]}
checks:
  - bias is None or bias.shape == x.shape[-1:]
  - more is None or more.value[0] > 0
  - eps > 0 and len(scales) == 2 and flags[0]
  - cast.dtype != bool
  - count != 9 or all(part.dtype == float16 for part in parts)
outputs:
  y: {dtype: T, shape: "reduce(x.shape, axes.value, keep)"}
  cast: {dtype: [int32, float16, bool], dtype_from: to, shape: "pads + (call,)"}
  state: {}
  parts: {dtype: T, kind: dynamic, shape: "tuple(t.shape + (count,) for t in from_)"}
  open: {dtype: [int64, int8], kind: optional, shape: "(len(from_),)"}
socs:
  ascend950:
  ascend910b: {rows: [{T: float32}]}
cases:
  plain:
    inputs: {x: [2, 3], from: [[4], [5]], axes: {data: [0]}, state: [6]}
    attrs: {count: 7}
