specs:
  - specs
  - ../../specs/add_custom.yaml
  - ../../specs/extend_conv2d.yaml
  - ../onnx_ops/specs/mul.yaml
  - ../onnx_ops/specs/relu.yaml
