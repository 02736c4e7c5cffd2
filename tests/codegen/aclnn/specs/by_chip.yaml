op: ByChip
summary: Reads the SoC, and a private attr of each type.
inputs:
  x: {dtype: float32}
attrs:
  times: {type: int, default: 1}
  _more: {type: int, default: 2, private: true}
  _on: {type: bool, default: true, private: true}
  _ratio: {type: float, default: 0.1, private: true}
  _mode: {type: string, default: a, choices: [a, b], private: true}
  _dims: {type: list_int, default: [5], private: true}
  _weights: {type: list_float, default: [], private: true}
let:
  n: 950 if soc == 'ascend950' else 93 if soc == 'ascend910_93' else 9 if soc == 'ascend910b' else 0
checks:
  - _on and _ratio == 0.1 and len(_weights) == 0
outputs:
  y: {dtype: float32, shape: "(n, times + _more) + _dims"}
socs: [ascend950, ascend910_93, ascend910b]
