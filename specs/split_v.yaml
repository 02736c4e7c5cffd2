op: SplitV
category: conversion
summary: Cuts a tensor along one axis into parts of the given sizes.

types:
  T: [BasicType, bool, string]

inputs:
  x: {dtype: T, doc: The tensor to cut.}
  size_splits: {dtype: IndexNumberType, doc: The size of each part. One may be -1 and takes what is left.}
  # Only the host reads it, so the int32 binaries serve int64 too. The build of ops-math counts on that.
  split_dim:  # opgen: ignore[shared-binary]
    dtype: [int32, int64]
    bin_query_dtype: int32
    doc: The axis to cut along. A negative one counts from the end.

attrs:
  num_split: {type: int, default: 0, doc: The number of parts.}

let:
  a: wrap(split_dim.value[0], x.rank)
  rest: x.shape[a] - sum(size for size in size_splits.value if size != -1)
  sizes: tuple(rest if size == -1 else size for size in size_splits.value)

checks:
  - rule: num_split >= 1 and size_splits.size == num_split
    message: size_splits must hold num_split sizes, and at least one
  - rule: sum(1 for size in size_splits.value if size == -1) <= 1
    message: only one of size_splits may be -1
  - rule: sum(sizes) == x.shape[a]
    message: size_splits must add up to the size of x along split_dim

outputs:
  y:
    kind: dynamic
    dtype: T
    # Dim by dim, the rank stays known where split_dim is not a constant.
    shape: tuple(tuple(sizes[i] if d == a else x.shape[d] for d in range(x.rank)) for i in range(num_split))
    value: split(x, tuple(sum(sizes[:i]) for i in range(1, num_split)), a)
    doc: The parts, in order.

socs: [ascend950]
rows:
  - T: [int32, uint32, int64, uint64, int16, uint16, float16, bfloat16, float32, int8, uint8, bool]
    size_splits: [int32, int64]
    split_dim: [int32, int64]
config:
  dynamic_format: null
  need_check_support: null
  precision_reduce: null
  extend: {opFile.value: split_v_apt}

cases:
  takes_what_is_left:
    inputs: {x: [4, 9], size_splits: {data: [2, -1, 3]}, split_dim: {data: [-1]}}
    attrs: {num_split: 3}
    expect: {y: [[4, 2], [4, 4], [4, 3]]}
  values:
    inputs: {x: {data: [1, 2, 3]}, size_splits: {data: [1, 2]}, split_dim: {data: [0]}}
    attrs: {num_split: 2}
    expect:
      y: [{data: [1]}, {data: [2, 3]}]
  sizes_do_not_add_up:
    inputs: {x: [4, 9], size_splits: {data: [2, 3]}, split_dim: {data: [1]}}
    attrs: {num_split: 2}
    expect: error
