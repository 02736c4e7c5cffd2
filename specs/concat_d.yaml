op: ConcatD
category: conversion
summary: Joins tensors along one axis.

types:
  T: [bfloat16, float16, float32, uint8, int8, uint16, int16, uint32, int32, uint64, int64, bool, double, complex64,
      float8_e4m3fn, float8_e5m2, hifloat8, float8_e8m0, float4_e1m2, float4_e2m1]

inputs:
  x: {dtype: T, kind: dynamic, doc: The tensors to join.}

attrs:
  concat_dim: {type: int, doc: The axis to join along. A negative one counts from the end.}
  N: {type: int, default: 1, doc: The number of tensors. GE sets it and the result does not depend on it.}

let:
  # Scalars join as if each had one axis.
  shapes: tuple((1,) if t.rank == 0 and len(x) > 1 else t.shape for t in x)
  first: shapes[0]
  a: wrap(concat_dim, len(first))

checks:
  - rule: all(len(s) == len(first) for s in shapes)
    message: the tensors of x must have one rank
  - rule: all(s[:a] == first[:a] and s[a + 1:] == first[a + 1:] for s in shapes)
    message: the tensors of x may differ only along concat_dim

outputs:
  y:
    dtype: T
    shape: first[:a] + (sum(s[a] for s in shapes),) + first[a + 1:]
    value: concatenate(tuple(reshape(x[i], shapes[i]) for i in range(len(x))), a)
    doc: The tensors of x, one after the other.

socs: [ascend950]  # opgen: ignore[kernel-not-generated]
config:
  dynamic_format: false
  extend: {opFile.value: concat_d_apt, aclnnSupport.value: support_aclnn}

cases:
  last_axis:
    inputs: {x: [[2, 3], [2, 5]]}
    attrs: {concat_dim: -1, N: 2}
    expect: {y: [2, 8]}
  unknown_length:
    inputs: {x: [[2, 3], [-1, 3], [1, 3]]}
    attrs: {concat_dim: 0, N: 3}
    expect: {y: [-1, 3]}
  values:
    inputs:
      x: [{data: [[1], [2]]}, {data: [[3, 4], [5, 6]]}]
    attrs: {concat_dim: 1, N: 2}
    expect:
      y: {data: [[1, 3, 4], [2, 5, 6]]}
  other_axes_differ:
    inputs: {x: [[2, 3], [4, 5]]}
    attrs: {concat_dim: 0, N: 2}
    expect: error
