version: 1
op: EveryKey
name: every
category: math
summary: Uses every section of the format.
description: It computes nothing of use.
x-shared: &shared {contiguous: auto}
types: {A: [float16, float32], B: IndexNumberType, C: [float16, float32]}
formats: {F: [NCHW, NHWC]}
inputs:
  a: {<<: *shared, dtype: A, format: F, unknown_shape_format: unset, doc: A tensor.}
  b: {dtype: B, value_depend: required, value_depend_scope: tiling, bin_query_dtype: int64, bin_query_format: ND}
  c: {dtype: A, kind: optional, scalar: single, scalar_to: a, since: 2}
outputs:
  y:
    dtype: C
    dtype_from: a.dtype
    follow: {port: a, aspect: shape}
    init_value: {dtype: float32, value: 0.5}
    shape: same
    value: a * scale
attrs:
  group: {type: string, required: true, default: all, choices: [all, one], doc: A group.}
  scale: {type: float, default: 1e-6, since: 2}
let: {same: a.shape}
checks: [{rule: a.rank > 0, message: a must not be a scalar}]
rows: [{A: [float32, float16], C: A, B: int64, F: NCHW}]
unknown_shape_format: same
config: {dynamic_format: off, precision_reduce: unset, extend: {opFile.value: every}}
binary:
  format_match: agnostic
  ports: {a: {dtype_match: bytes, shape: [-2]}}
  attrs: {group: all}
  optional_input_mode: gen_placeholder
  simplified_key_mode: 1
  files:
    Every_half: {A: float16, with: {absent: [c], simplified_key: "diy,1"}}
socs:
  ascend950:
  ascend910b:
    rows: [{A: float16, C: A, B: int64, F: NHWC}]
    config: {}
    binary: {}
    inputs: {a: {contiguous: unset}}
tiling:
  data:
    rank: a.rank
    dims: {type: int32, length: 8, value: a.shape, doc: The shape.}
  key:
    mode: {bits: 4, values: [1, 2], value: 1}
  select: [{mode: 1}]
  workspace: a.size
  split: custom
kernel: vector
host_cpu: {builtin: false, languages: [cpp, python]}
proto: {symbols: [A], guard: true}
opdef:
  strict_formats: true
  fallback: true
  launch_when_empty: true
  hccl_groups: [group]
  hccl_servers: {default: aicpu}
  callbacks: {check_support: CheckEvery}
  aicpu: {opInfo.engine: DNN_VM_AICPU}
cases:
  one:
    inputs: {a: {data: [1, 2], dtype: float32}, b: [1]}
    attrs: {group: all, scale: 2}
    output_dtypes: {y: float32}
    expect: {y: {data: [2, 4]}}
generate: {except: [binary/ascend910b]}
