# Every kind of port and attr that inference can read, under names that C++ or Python would trip over.
op: Awkward
category: test
types:
  T: [float16, float32, int8]
inputs:
  from: {dtype: T, format: [ND, NCHW, NHWC]}
  context: {dtype: [float16, float32], kind: optional}
  Tensor: {dtype: [int8, int32], kind: dynamic}
  problem: {dtype: [int8, uint16, int32, int64, uint64]}
attrs:
  max: {type: int, default: -9223372036854775807}
  Int: {type: list_int, default: [], choices: [1, 2, 3]}
  scale: {type: float, default: 0.1}
  scales: {type: list_float, default: [0.5]}
  keep: {type: bool, default: true}
  keeps: {type: list_bool, default: [true, false]}
  mode: {type: string, default: "a\"b\\ %s */", choices: ["a\"b\\ %s */", 模式]}
  pads: {type: list_list_int, default: [[1, 2], [3]]}
  to: {type: dtype, default: float16}
let:
  i: len(Tensor)
  item: tuple(i + max_ for max_ in Int)
  Len: sum(sum(item) for item in pads)
checks:
  - scale <= 0.1 and all(s > 0 for s in scales)
  - rule: context is None or context.rank < 3
    message: 第二个输入的维数必须小于三，第二个输入的维数必须小于三，第二个输入的维数必须小于三，第二个输入的维数必须小于三 %s %n "??/
  - rule: picked.dtype != int8 or mode == "模式"
outputs:
  picked:
    dtype: [float16, float32, int8]
    dtype_from: to if context is None else context.dtype
    shape: from_.shape + item + (Len, sum(keeps), keep + (max < 0))
  each:
    kind: dynamic
    dtype: [int8, int32]
    dtype_from: tuple(t.dtype for t in Tensor)
    shape: tuple(t.shape for t in Tensor)
  by_row:
    dtype: [float16, float32, int32]
    shape: problem.value + (unknown,)
  pair:
    kind: dynamic
    dtype: int64
    shape: ((i,), (from_.format == NHWC, 1)[1:])
  from: {}
socs: [ascend950]
rows:
  - {T: float16, from.format: NHWC, by_row: int32, context: float16, problem: [int8, int64], each: Tensor}
  - {T: [float16, float32], from.format: ND, by_row: T, context: T, problem: [int8, uint16, int64], each: Tensor}
