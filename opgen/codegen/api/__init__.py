"""What the aclnn API and the PyTorch plugin share: the order of their parameters, and inference on those."""
