op: Gelu
category: activation
summary: Weights each element by the normal distribution's share below it, or by an approximation of that.

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}

attrs:
  approximate: {type: string, default: none, choices: [none, tanh]}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: gelu_tanh(x) if approximate == 'tanh' else gelu(x)

socs: [ascend910b, ascend950]
