op: Cast
category: math
summary: Converts a tensor to another dtype.

inputs:
  x:
    dtype: [BasicType, bool, uint1, hifloat8, float8_e5m2, float8_e4m3fn, float4_e1m2, float4_e2m1]
    doc: The tensor to convert.

attrs:
  dst_type: {type: dtype, doc: The dtype of y.}

outputs:
  y:
    dtype: [BasicType, bool, int4, hifloat8, float8_e5m2, float8_e4m3fn, float4_e1m2, float4_e2m1]
    dtype_from: dst_type
    shape: x.shape
    value: x
    doc: The converted tensor. Floats round to the nearest float, and towards zero to an integer.

socs: [ascend950]  # opgen: ignore[kernel-not-generated]
rows:
  - x: bfloat16
    y: [float32, int32, float16, bool, int8, uint8, hifloat8, float8_e4m3fn, float8_e5m2, complex64, float4_e1m2,
        float4_e2m1, int64, int16]
  - x: float16
    y: [float32, int32, uint8, bfloat16, int8, bool, int16, hifloat8, float8_e4m3fn, float8_e5m2, complex32,
        float4_e1m2, float4_e2m1, int64]
  - x: float32
    y: [float16, int32, int64, bfloat16, bool, uint8, int16, int8, complex64, float8_e4m3fn, float8_e5m2, hifloat8,
        float4_e1m2, float4_e2m1]
  - {x: [hifloat8, float8_e5m2, float8_e4m3fn], y: [float32, float16, bfloat16, float4_e1m2, float4_e2m1]}
  - {x: int8, y: [float16, float32, int32, bfloat16, bool, int64, uint32, int16, uint16, uint8]}
  - {x: int16, y: [float16, float32, int64, int32, uint32, uint16, int8, uint8, bool, bfloat16]}
  - {x: int32, y: [float16, float32, int8, uint8, bool, int64, bfloat16, uint32, int16, uint16, int4]}
  - {x: int64, y: [float32, int32, float16, uint8, bool, bfloat16, uint32, int16, uint16, int8]}
  - {x: uint1, y: float16}
  - {x: uint8, y: [float16, float32, int32, int64, bfloat16, uint32, int16, uint16, int8, bool]}
  - {x: uint16, y: [int64, int32, uint32, int16, int8, uint8, bfloat16, float32, float16, bool]}
  - {x: uint32, y: [int64, int32, int16, uint16, int8, uint8, bfloat16, float32, float16, bool]}
  - {x: bool, y: [float16, float32, int32, uint8, int64, bfloat16, int8, int16]}
  - {x: complex64, y: [bfloat16, float32]}
  - {x: complex32, y: float16}
  - {x: [float4_e1m2, float4_e2m1], y: [hifloat8, float8_e5m2, float8_e4m3fn, float16, float32, bfloat16]}
  - {x: double, y: [float32, bfloat16, int32, int64]}
  - {x: int64, y: double}
  - {x: complex64, y: complex32}
  - {x: complex32, y: complex64}
config:
  dynamic_format: false
  extend: {opFile.value: cast_apt}

cases:
  to_half:
    inputs:
      x: {shape: [4, -1], dtype: float32}
    attrs: {dst_type: float16}
    expect:
      y: {shape: [4, -1], dtype: float16}
  towards_zero:
    inputs:
      x: {data: [-1.75, 0.5, 2.5], dtype: float32}
    attrs: {dst_type: int32}
    expect:
      y: {data: [-1, 0, 2], dtype: int32}
