op: TensorRedirect
category: conversion
summary: Copies a tensor to other memory, bit for bit.

types:
  T: [float16, float32, int8, int32, uint8, int64, int16, uint16, uint64, uint32, bfloat16]

inputs:
  x: {dtype: T, doc: The tensor to copy.}

checks:
  - rule: 1 <= x.rank <= 8
    message: x must have one to eight axes

outputs:
  output_x:
    dtype: T
    shape: x.shape
    value: x
    doc: The copy. NaN payloads and the sign of zero are kept.

socs: [ascend950]
config:
  dynamic_format: false
  precision_reduce: false
  extend: {op.pattern: formatAgnostic, opFile.value: tensor_redirect_apt}
proto: {guard: true}

cases:
  matrix:
    inputs: {x: [5, 7]}
    expect: {output_x: [5, 7]}
  no_axes:
    inputs: {x: []}
    expect: error
  nine_axes:
    inputs: {x: [2, 1, 1, 1, 1, 1, 1, 1, 1]}
    expect: error
  largest_int64:
    inputs:
      x: {data: [9223372036854775807, -1], dtype: int64}
    expect:
      output_x: {data: [9223372036854775807, -1]}
