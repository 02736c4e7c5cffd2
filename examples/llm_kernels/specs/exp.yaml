op: Exp
category: math
summary: Raises a base to the power of a scaled and shifted tensor.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}

attrs:
  base: {type: float, default: -1.0, doc: One that is not positive stands for e.}
  scale: {type: float, default: 1.0}
  shift: {type: float, default: 0.0}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: exp((x * scale + shift) * (log(base) if base > 0 else 1.0))

socs: [ascend910b, ascend950]
