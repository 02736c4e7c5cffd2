op: Gelu
summary: The Gaussian error linear unit.

frameworks:
  onnx: {op: Gelu, opsets: [20, 22]}

types:
  T: [float16, bfloat16, float32, double]

inputs:
  x: {dtype: T}

attrs:
  approximate: {type: string, default: none, choices: [none, tanh]}

outputs:
  y:
    dtype: T
    shape: x.shape
    value: gelu_tanh(x) if approximate == 'tanh' else gelu(x)
