op: FusedRmsNorm
category: math
summary: The RMS norm as PyTorch exports it, in six operators, computed by one kernel.

uses:
  - ../../onnx_ops/specs/pow.yaml
  - ../../onnx_ops/specs/reduce_mean.yaml
  - ../../onnx_ops/specs/add.yaml
  - ../../onnx_ops/specs/sqrt.yaml
  - ../../onnx_ops/specs/div.yaml
  - ../../onnx_ops/specs/mul.yaml

types:
  T: [float16, bfloat16, float32]

inputs:
  x: {dtype: T}
  weight: {dtype: T}

attrs:
  epsilon: {type: float, default: 1e-6}

let:
  mean_square: ReduceMean(Pow(x, 2), [-1], keep_dims=True)

checks:
  - weight.shape == x.shape[-1:]

outputs:
  y:
    dtype: T
    value: Mul(Div(x, Sqrt(Add(mean_square, epsilon))), weight)

socs: [ascend910b]
passes: [fuse, decompose]

cases:
  # The mean of the squares is 25.
  one_row:
    inputs:
      x: {data: [[1, 7]], dtype: float32}
      weight: {data: [5, 10]}
    attrs: {epsilon: 0}
    expect:
      y: {data: [[1, 14]]}
