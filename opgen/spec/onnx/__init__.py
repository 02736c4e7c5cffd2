"""What ONNX defines, and how a node of one of its operators becomes a call of a spec's."""
