op: ScaleTwice
category: math
uses: [scale.yaml]
inputs:
  x: {dtype: float32}
outputs:
  y: {dtype: float32, value: "Scale(Scale(x), factor=3)"}
socs: [ascend910b]
passes: [fuse, decompose]
cases:
  sixfold:
    inputs: {x: {data: [1, -2]}}
    expect: {y: {data: [6, -12]}}
