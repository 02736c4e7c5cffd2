op: Transpose
category: conversion
summary: Reorders the axes of a tensor.

types:
  T: [BasicType, bool, hifloat8, float8_e5m2, float8_e4m3fn]

inputs:
  x: {dtype: T, doc: The tensor to reorder.}
  perm: {dtype: IndexNumberType, doc: The axis of x that each axis of y comes from. Negative ones count from the end.}

attrs:
  _inserted_by_fe:
    type: int
    default: 0
    private: true
    doc: Not 0 on a node that GE added to change a storage format. In the graph's own terms, y is then x.

let:
  order: tuple(wrap(axis, x.rank) for axis in perm.value)

checks:
  - rule: perm.dtype in (int32, int64)
    message: perm must be int32 or int64
  - rule: perm.size == x.rank and all(axis in order for axis in range(x.rank))
    message: perm must name each axis of x once

outputs:
  y:
    dtype: T
    shape: tuple(x.shape[axis] for axis in order) if _inserted_by_fe == 0 else x.shape
    value: transpose(x, order) if _inserted_by_fe == 0 else x
    doc: The elements of x, in the new order.

socs: [ascend950]  # opgen: ignore[kernel-not-generated]
rows:
  - perm: [int32, int64]
    T: [int8, uint8, int16, uint16, int32, uint32, int64, uint64, float32, float16, bfloat16, bool,
        hifloat8, float8_e5m2, float8_e4m3fn]
config:
  dynamic_format: false
  precision_reduce: null
  extend: {opFile.value: transpose_apt}
cases:
  channels_last:
    inputs: {x: [2, 3, 4, 5], perm: {data: [0, -2, -1, 1]}}
    expect: {y: [2, 4, 5, 3]}
  matrix:
    inputs:
      x: {data: [[1, 2, 3], [4, 5, 6]]}
      perm: {data: [1, 0]}
    expect:
      y: {data: [[1, 4], [2, 5], [3, 6]]}
  perm_is_not_constant:
    inputs: {x: [2, 3, 4], perm: [3]}
    expect: {y: [-1, -1, -1]}
  inserted_by_fe:
    inputs: {x: [2, 3, 4], perm: [3]}
    attrs: {_inserted_by_fe: 1}
    expect: {y: [2, 3, 4]}
  repeated_axis:
    inputs: {x: [2, 3], perm: {data: [0, 0]}}
    expect: error
