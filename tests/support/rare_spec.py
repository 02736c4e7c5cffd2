"""A spec that uses every rare key of the declarations, with text that would break C++ if it were pasted in."""

AWKWARD = 'a */ b "c" d\\\n第二行 ??/ \\'

RARE_SPEC = r"""
op: Rare
category: misc
summary: "Ends a comment */ or opens one /* with \"quotes\" \\"
description: |
  第一行：说明。
  A line that ends in a backslash \
  @par Third-party framework compatibility
  None.

types:
  T1: [float16, float32]
  T2: [float16, float32]
  T3: [float16, float32]
  Q: [int8, int32]
formats:
  F: [ND, FRACTAL_NZ]
  U: [ND, NCHW]

inputs:
  x: {dtype: T1, format: F, contiguous: auto, doc: "*/ \"x\" \\\n输入"}
  other: {dtype: T2, contiguous: ignore, unknown_shape_format: U}
  weight: {dtype: int4, bin_query_dtype: Q, bin_query_format: FRACTAL_NZ, unknown_shape_format: unset}
  sizes: {dtype: int64, kind: optional, value_depend: required, value_depend_scope: tiling, since: 1}
  alpha: {dtype: T1, scalar: single, scalar_to: x}
  betas: {dtype: float32, scalar: list, scalar_to: float32}
  many: {dtype: [NumberType], kind: dynamic}
  hidden: {dtype: [IndexNumberType, bool], kind: virtual}

attrs:
  group: {type: string}
  group_tp: {type: string, default: "a */ b \"c\" d\\\n第二行 ??/ \\"}
  count: {type: int, default: -9223372036854775808}
  ignored: {type: int, default: 3, required: true}
  epsilon: {type: float, default: 1e-6, since: 2}
  limit: {type: float, default: -.inf}
  keep: {type: bool, required: false}
  dst_type: {type: dtype, default: bfloat16}
  mode: {type: string, default: no, choices: [no, yes]}
  pads: {type: list_int, default: [0]}
  empty: {type: list_int, default: []}
  scales: {type: list_float, default: [1, 0.5]}
  flags: {type: list_bool, default: [true, false]}
  pairs: {type: list_list_int, default: [[1, 2]]}
  dtypes: {type: list_dtype, default: [float16, int8]}
  names: {type: list_string, default: [a, b]}
  table: {type: tensor, required: false}

outputs:
  y: {dtype: T3, init_value: 7, shape: x.shape}
  x: {follow: x, shape: x.shape}
  found: {dtype: int32, kind: optional, shape: "(unknown,)", init_value: {dtype: int32, value: -1}}
  parts:
    dtype: T1
    kind: dynamic
    follow: {port: alpha, aspect: dtype}
    init_value: [{dtype: float16, value: 0.5}, {dtype: float32, value: 1}, {dtype: float32, value: 1}]

rows:
  - {T1: float16, T2: T1, T3: T1, Q: int8, F: FRACTAL_NZ, U: NCHW, many: int8, hidden: bool}
  - {T1: float32, T2: [float16, float32], T3: T1, Q: int32, F: ND, U: ND, many: double, hidden: int32}

socs:
  ascend950: {}
  ascend910_93: {}
  ascend910b:
    rows:
      - {T1: float32, T2: T1, T3: T1, Q: int8, F: ND, U: ND, many: int8, hidden: int64}
    config: {dynamic_format: false, precision_reduce: unset, extend: {opFile.value: 'rare_"910b"'}}
    inputs:
      x: {contiguous: unset, unknown_shape_format: unset}
      sizes: {kind: required}
    outputs:
      parts: {init_value: unset}

proto: {promote: {T3: [T1, T2]}, guard: true}
opdef:
  strict_formats: true
  fallback: true
  launch_when_empty: true
  hccl_groups: [group, group_tp]
  hccl_servers: {default: aicpu, ascend950: ccu}
  aicpu: {opInfo.opsFlag: OPS_FLAG_OPEN}
  callbacks: {check_support: CheckRare, select_format: SelectRare, generalize: GeneralizeRare}
binary:
  simplified_key_mode: none
generate: {only: [proto, def, binary, cmake]}
"""
