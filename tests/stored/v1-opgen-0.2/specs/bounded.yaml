op: Bounded
category: math
inputs:
  x: {dtype: float32}
attrs:
  spare: {type: int, default: 0}
  _limit: {type: int, default: 8, private: true}
let:
  unread: spare + 1
outputs:
  y: {dtype: float32, shape: "(unknown,)", max_shape: "(min(x.size, _limit),)"}
socs: [ascend910b]
tiling: {schedule: batch}
cases:
  ranged:
    inputs: {x: [1~4, 4]}
  named:
    inputs: {x: [N, 4]}
  known_to_fail:
    inputs: {x: [4]}
    expect: error
generate: {only: [def], graph_infer_in: op_host}
