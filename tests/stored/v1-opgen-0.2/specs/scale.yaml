op: Scale
category: math
inputs:
  x: {dtype: float32, sample: {range: [-4, 4], distinct: true}}
attrs:
  factor: {type: float, default: 2}
outputs:
  y: {dtype: float32, shape: x.shape, value: x * factor, tolerance: {rtol: 1e-5, atol: 1e-7}}
socs: [ascend910b]
frameworks:
  tensorflow: {op: Scale, defaults: {factor: 1}}
  onnx: {op: Scale, domain: example, opsets: [1, 2], attrs: {factor: alpha}}
opdef: {own_ports: placeholders}
binary: {variants: {unit: {attrs: {factor: 1}}, any: }}
cases:
  doubled:
    inputs: {x: {data: [1, -2]}}
    soc: ascend910b
    expect: {y: {data: [2, -4]}}
generate: {only: [def, binary, tiling, kernel]}
