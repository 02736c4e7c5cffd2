"""ONNX models, read with a project's specs: inferred, folded, placed, fused, run and saved."""
